package modsource

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/testutil"
	"github.com/refgraph/refgraph/internal/testutil/registrytest"
)

// A fixture is an empty cache and home, and a registry that stands in for the public ones.
type fixture struct {
	t *testing.T
	*registrytest.Server
	home string
}

func newFixture(t *testing.T) fixture {
	f := fixture{t, registrytest.New(t), t.TempDir()}
	for _, entry := range testutil.GitEnvironment {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	for _, name := range []string{"TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG", "NETRC", "XDG_CONFIG_HOME", "APPDATA"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", f.home)
	t.Setenv("XDG_CACHE_HOME", filepath.Join(f.home, "cache"))
	return f
}

// online returns a new run's store, which may ask only the registry and the given hosts.
func (f fixture) online(hosts ...string) *Store {
	s := NewStore(f.t.Context(), Options{Fetch: true})
	s.hosts, s.registries, s.transport = append(hosts, f.Host), []string{f.Host}, f.Client().Transport
	s.retryWait = 0
	return s
}

func (f fixture) offline() *Store {
	s := f.online()
	s.online = false
	return s
}

// module returns one whose main.tf holds a word.
func module(word string) fs.FS { return testutil.FS("-- main.tf --\n" + word) }

// gives checks the word in main.tf, and what the source resolved to.
func (f fixture) gives(s *Store, source, constraint, word, resolved string) {
	f.t.Helper()
	p, err := s.Open(source, constraint)
	if err != nil {
		f.t.Errorf("%s %s: %v", source, constraint, err)
		return
	}
	data, err := fs.ReadFile(p.FS, path.Join(p.Subdir, "main.tf"))
	if strings.TrimSpace(string(data)) != word || p.Resolved != resolved {
		f.t.Errorf("%s %s: got %q, %v, resolved to %q; want %q, resolved to %q", source, constraint, data, err, p.Resolved, word, resolved)
	}
}

func (f fixture) fails(s *Store, source, constraint, want string) {
	f.t.Helper()
	if _, err := s.Open(source, constraint); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
		f.t.Errorf("%s %s: got error %v, want one with %q and no secret", source, constraint, err, want)
	}
}

// holds checks the number of packages, and that no work in progress is left.
func (f fixture) holds(packages int) {
	f.t.Helper()
	for dir, want := range map[string]int{"packages": packages, "partial": 0} {
		if entries, _ := os.ReadDir(filepath.Join(string(userCache()), dir)); len(entries) != want {
			f.t.Errorf("%s holds %v, want %d entries", dir, entries, want)
		}
	}
}

func (f fixture) write(name, content string) string {
	f.t.Helper()
	name = filepath.Join(f.home, name)
	must(f.t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(f.t, os.WriteFile(name, []byte(content), 0o755))
	return name
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
