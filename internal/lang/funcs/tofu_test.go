package funcs

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"golang.org/x/crypto/ssh"

	"github.com/refgraph/refgraph/internal/testutil"
)

type tofuCase struct {
	expr  string
	fails bool
}

func tofuCases(t *testing.T) []tofuCase {
	t.Helper()
	data, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	var cases []tofuCase
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			expr, fails := strings.CutPrefix(line, "! ")
			cases = append(cases, tofuCase{expr, fails})
		}
	}
	return cases
}

// caseScope returns a scope with the locals that the cases use.
func caseScope(t *testing.T) *scope {
	t.Helper()
	key := must(rsa.GenerateKey(rand.Reader, 1024))
	ciphertext := must(rsa.EncryptPKCS1v15(rand.Reader, &key.PublicKey, []byte("message"))) //nolint:staticcheck // The language fixes the padding.
	pkcs1 := &pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}
	return &scope{vars: map[string]cty.Value{"local": cty.ObjectVal(map[string]cty.Value{
		"ciphertext":  cty.StringVal(base64.StdEncoding.EncodeToString(ciphertext)),
		"pkcs1_key":   cty.StringVal(string(pem.EncodeToMemory(pkcs1))),
		"openssh_key": cty.StringVal(string(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(key, ""))))),
	})}}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// described pairs a result with whether it, and any part of it, is sensitive.
func described(expr string) string {
	return fmt.Sprintf("[%[1]s, issensitive(%[1]s), issensitive(jsonencode(%[1]s))]", expr)
}

func TestAgreesWithTofu(t *testing.T) {
	cases, s := tofuCases(t), caseScope(t)
	var config strings.Builder
	config.WriteString("-- main.tf --\n")
	for name, v := range s.vars["local"].AsValueMap() {
		fmt.Fprintf(&config, "locals { %s = %q }\n", name, v.AsString())
	}
	for i, c := range cases {
		fmt.Fprintf(&config, "output \"c%d\" {\nsensitive = true\nvalue = can(%s)\n}\n", i, c.expr)
		fmt.Fprintf(&config, "output \"v%d\" {\nsensitive = true\nvalue = try(%s, [])\n}\n", i, described(c.expr))
	}
	dir := testutil.Dir(t, config.String())
	testutil.Tofu(t, dir, "apply", "-auto-approve", "-no-color")
	var outputs map[string]struct{ Type, Value json.RawMessage }
	if err := json.Unmarshal(testutil.Tofu(t, dir, "output", "-json"), &outputs); err != nil {
		t.Fatal(err)
	}

	for i, c := range cases {
		out := outputs[fmt.Sprint("v", i)]
		if tofuFails := string(outputs[fmt.Sprint("c", i)].Value) == "false"; tofuFails != c.fails {
			t.Errorf("%s\ntofu fails = %t, want %t; it gives %s", c.expr, tofuFails, c.fails, out.Value)
			continue
		}
		if _, ok := s.eval(t, c.expr); ok == c.fails || errors.Is(s.lastErr, ErrTooLarge) {
			t.Errorf("%s\nerror = %v, want failure = %t", c.expr, s.lastErr, c.fails)
			continue
		}
		if c.fails {
			continue
		}
		got, _ := s.eval(t, described(c.expr))
		got, _ = got.UnmarkDeep()
		gotText := must(ctyjson.MarshalType(got.Type()))
		gotText = append(gotText, must(ctyjson.SimpleJSONValue{Value: got}.MarshalJSON())...)
		if want := compact(out.Type) + compact(out.Value); string(gotText) != want {
			t.Errorf("%s\n got %s\nwant %s", c.expr, gotText, want)
		}
	}
}

func compact(raw json.RawMessage) string { return string(must(json.Marshal(raw))) }

// succeedingCalls returns the arguments of every call in the cases that succeed.
func succeedingCalls(t *testing.T) map[string][][]cty.Value {
	t.Helper()
	s := caseScope(t)
	for _, c := range tofuCases(t) {
		if !c.fails {
			s.eval(t, c.expr)
		}
	}
	return s.called
}

func TestEveryFunctionHasACase(t *testing.T) {
	s := caseScope(t)
	for _, c := range tofuCases(t) {
		s.eval(t, c.expr)
	}
	// No release of tofu has the assume functions to compare with.
	for _, c := range assumeCases {
		if name, _, _ := strings.Cut(c.expr, "("); strings.HasPrefix(name, "assume") {
			s.called[name] = append(s.called[name], nil)
		}
	}
	for name, f := range table() {
		if f.Needs == Nothing && s.called[name] == nil {
			t.Errorf("%s has no case", name)
		}
	}
}
