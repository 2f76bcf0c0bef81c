package testenv

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Tofu runs tofu in dir and returns its standard output, failing the test if
// tofu fails. The caller's CLI configuration and TF_ variables do not reach it.
func Tofu(t testing.TB, dir string, args ...string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), Program(t, "tofu"), args...)
	cmd.Dir = dir
	config := filepath.Join(t.TempDir(), "tofurc")
	write(t, config, nil)
	cmd.Env = []string{"TF_CLI_CONFIG_FILE=" + config, "TF_IN_AUTOMATION=1", "TF_INPUT=0"}
	for _, v := range os.Environ() {
		if !strings.HasPrefix(v, "TF_") {
			cmd.Env = append(cmd.Env, v)
		}
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("tofu %s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return out
}

// ProviderSchema returns what "tofu providers schema -json" prints for the
// named providers of the hashicorp namespace, such as "tls". They must be
// conda-forge's packages, installed in the same prefix as tofu.
func ProviderSchema(t testing.TB, names ...string) []byte {
	t.Helper()
	tofu, err := filepath.EvalSymlinks(Program(t, "tofu"))
	if err != nil {
		t.Fatal(err)
	}
	plugins := filepath.Join(filepath.Dir(tofu), "..", "plugins")
	var required strings.Builder
	for _, name := range names {
		source := "registry.terraform.io/hashicorp/" + name
		if _, err := os.Stat(filepath.Join(plugins, filepath.FromSlash(source))); err != nil {
			Missing(t, "terraform-provider-"+name+" is not installed beside tofu")
		}
		fmt.Fprintf(&required, "%s = { source = %q }\n", name, source)
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "main.tf"), fmt.Appendf(nil, "terraform {\nrequired_providers {\n%s}\n}\n", &required))
	Tofu(t, dir, "init", "-no-color", "-plugin-dir="+plugins)
	return Tofu(t, dir, "providers", "schema", "-json")
}
