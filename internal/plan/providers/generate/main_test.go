package main

import (
	"archive/zip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/testutil"
)

// entries returns a table's version and the text of each type.
func entries(t *testing.T, file string) (string, map[string]string) {
	t.Helper()
	archive, err := zip.OpenReader(file)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	texts := map[string]string{}
	for _, entry := range archive.File {
		text, err := fs.ReadFile(archive, entry.Name)
		if err != nil {
			t.Fatal(err)
		}
		texts[entry.Name] = string(text)
	}
	return archive.Comment, texts
}

// The two providers are written with the two SDKs.
func TestRegeneratedTablesAreTheEmbeddedOnes(t *testing.T) {
	for _, name := range []string{"random", "github"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			version, want := entries(t, filepath.Join("..", "tables", name+".zip"))
			g := generator{dir: t.TempDir(), workers: 2, log: t.Output()}
			if err := g.generate(t.Context(), testutil.ProviderProgram(t, name, version)); err != nil {
				t.Fatal(err)
			}
			_, got := entries(t, filepath.Join(g.dir, name+".zip"))
			if len(got) != len(want) {
				t.Errorf("got %d types, want %d", len(got), len(want))
			}
			for typ := range want {
				if got[typ] != want[typ] {
					t.Errorf("%s: got\n%s\nwant\n%s", typ, got[typ], want[typ])
				}
			}
		})
	}
}

func TestStudyingSomeTypesKeepsTheOthers(t *testing.T) {
	version, want := entries(t, filepath.Join("..", "tables", "random.zip"))
	g := generator{dir: t.TempDir(), log: io.Discard}
	for _, typ := range []string{"random_id", "random_pet"} {
		g.only = regexp.MustCompile(typ)
		if err := g.generate(t.Context(), testutil.ProviderProgram(t, "random", version)); err != nil {
			t.Fatal(err)
		}
	}
	_, got := entries(t, filepath.Join(g.dir, "random.zip"))
	if len(got) != 2 || got["random_id"] != want["random_id"] || got["random_pet"] != want["random_pet"] {
		t.Errorf("got %v, want the embedded random_id and random_pet", got)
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

func TestConditionalFieldsAreInTheTables(t *testing.T) {
	for typ, paths := range conditional {
		provider, _, _ := strings.Cut(typ, "_")
		for _, path := range paths {
			f := &schema.Field{Block: providers.Embedded().For(nil).Resource("hashicorp/"+provider, typ)}
			for name := range strings.SplitSeq(path, ".") {
				if f != nil {
					f = f.Block.Field(name)
				}
			}
			if f == nil || f.Replaces != schema.Sometimes {
				t.Errorf("%s.%s is missing, or does not replace sometimes", typ, path)
			}
		}
	}
}

func TestSamplesMeetComplaints(t *testing.T) {
	for complaint, want := range map[string][]string{
		`expected sku to be one of ["Standard" "Basic" ""], got alpha`:    {"Basic", "Standard"},
		`Attribute mode value must be one of: ["\"b\"" "\"a\""], got: ""`: {"a", "b"},
		`expected days to be one of [7 1], got 2`:                         {"1", "7"},
		"Expected a Subnet ID that matched:\n\n> /subnets/name\n\nBut":    {"/subnets/name", "/subnets/name2"},
		`expected length of key to be in the range (7 - 9), got alpha`:    {"alphaaa", "bravoaa"},
		`"alpha" is not a valid CIDR block`:                               {"10.1.0.0/16", "10.2.0.0/16"},
	} {
		s := guess("x")
		if amended := s.amend(complaint); !amended || !slices.Equal(s.texts, want) {
			t.Errorf("after %q got %q, want %q", complaint, s.texts, want)
		}
	}
}
