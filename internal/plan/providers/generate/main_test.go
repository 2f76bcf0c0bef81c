package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/testutil"
)

// embeddedTable returns the version and the types of a provider's newest table.
func embeddedTable(t *testing.T, name string) (string, providers.Texts) {
	t.Helper()
	dir := filepath.Join("..", "tables", name)
	version := tablesIn(dir).Versions()[0].Original()
	return version, mustRead(t, dir, version)
}

func mustRead(t *testing.T, dir, version string) providers.Texts {
	t.Helper()
	texts, err := read(dir, version)
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

func compare(t *testing.T, got, want providers.Texts) {
	t.Helper()
	if len(got) != len(want) {
		t.Errorf("got %d types, want %d", len(got), len(want))
	}
	for typ := range want {
		if !bytes.Equal(got[typ], want[typ]) {
			t.Errorf("%s: got\n%s\nwant\n%s", typ, got[typ], want[typ])
		}
	}
}

// The two providers are written with the two SDKs.
func TestRegeneratedTablesAreTheEmbeddedOnes(t *testing.T) {
	for _, name := range []string{"random", "github"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			version, want := embeddedTable(t, name)
			g := generator{dir: t.TempDir(), log: t.Output()}
			if err := g.generate(t.Context(), testutil.ProviderProgram(t, name, version)); err != nil {
				t.Fatal(err)
			}
			compare(t, mustRead(t, filepath.Join(g.dir, name), version), want)
		})
	}
}

func TestStudyingSomeTypesKeepsTheOthers(t *testing.T) {
	version, want := embeddedTable(t, "random")
	g := generator{dir: t.TempDir(), log: io.Discard}
	for _, typ := range []string{"random_id", "random_pet"} {
		g.only = regexp.MustCompile(typ)
		if err := g.generate(t.Context(), testutil.ProviderProgram(t, "random", version)); err != nil {
			t.Fatal(err)
		}
	}
	compare(t, mustRead(t, filepath.Join(g.dir, "random"), version), providers.Texts{"random_id": want["random_id"], "random_pet": want["random_pet"]})
}

func TestAnInterruptedStudyGoesOn(t *testing.T) {
	version, want := embeddedTable(t, "random")
	g := generator{dir: t.TempDir(), log: io.Discard}
	dir := filepath.Join(g.dir, "random")
	want["random_id"] = []byte("done before\n")
	if err := providers.Save(filepath.Join(dir, unfinished), version, providers.Texts{"random_id": want["random_id"]}.Whole()); err != nil {
		t.Fatal(err)
	}
	if err := g.generate(t.Context(), testutil.ProviderProgram(t, "random", version)); err != nil {
		t.Fatal(err)
	}
	compare(t, mustRead(t, dir, version), want)
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("left %v", left)
	}
}

func TestEachMajorVersionKeepsOneTable(t *testing.T) {
	dir := t.TempDir()
	for _, version := range []string{"2.1.0", "1.0.0", "10.0.0", "2.2.0"} {
		if err := store(dir, version, providers.Texts{"a": []byte("of " + version)}); err != nil {
			t.Fatal(err)
		}
	}
	if got := fmt.Sprint(tablesIn(dir).Versions()); got != "[10.0.0 2.2.0 1.0.0]" {
		t.Errorf("got tables of %s", got)
	}
	for _, version := range []string{"1.0.0", "2.2.0", "10.0.0"} {
		compare(t, mustRead(t, dir, version), providers.Texts{"a": []byte("of " + version)})
	}
}

func TestAProgramThatIsNoProviderWritesNothing(t *testing.T) {
	g := generator{dir: t.TempDir(), log: io.Discard}
	silent := filepath.Join(t.TempDir(), "terraform-provider-silent_v1.0.0")
	if err := os.Symlink(testutil.Program(t, "true"), silent); err != nil {
		t.Fatal(err)
	}
	for program, want := range map[string]string{"main.go": "its name is not", silent: "is not a provider"} {
		if err := g.generate(t.Context(), program); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want %q", program, err, want)
		}
	}
	if written, _ := os.ReadDir(g.dir); len(written) > 0 {
		t.Errorf("wrote %v", written)
	}
}
