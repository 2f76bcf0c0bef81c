package file

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/testutil"
)

const twoFiles = "-- a.tf --\na\n-- z.tf --\nz\n"

var replacements = []Replacement{
	{Name: "a.tf", Before: []byte("a\n"), After: []byte("b\n")},
	{Name: "new/dir/m.tf", After: []byte("m\n")},
	{Name: "z.tf", Before: []byte("z\n")},
}

// snapshot returns the mode and the content of all below a directory.
func snapshot(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil {
			info, _ := entry.Info()
			data, _ := os.ReadFile(filepath.Join(dir, name))
			all[name] = info.Mode().String() + " " + string(data)
		}
		return err
	})
	must(t, err)
	return all
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestReplaceAll(t *testing.T) {
	dir := testutil.Dir(t, twoFiles)
	must(t, os.Chmod(filepath.Join(dir, "a.tf"), 0o750))
	mode := strings.Fields(snapshot(t, dir)["a.tf"])[0]
	must(t, ReplaceAll(t.Context(), dir, replacements))
	got := snapshot(t, dir)
	if len(got) != 5 || got["a.tf"] != mode+" b\n" || !strings.HasSuffix(got["new/dir/m.tf"], " m\n") {
		t.Errorf("got %q", got)
	}
}

func TestReplaceAllWritesNone(t *testing.T) {
	outside := t.TempDir()
	for want, spoil := range map[string]func(dir string, interrupt func()){
		"read-only":   func(dir string, _ func()) { must(t, os.Chmod(filepath.Join(dir, "z.tf"), 0o444)) },
		"has changed": func(dir string, _ func()) { must(t, os.WriteFile(filepath.Join(dir, "z.tf"), nil, 0o644)) },
		"escapes":     func(dir string, _ func()) { must(t, os.Symlink(outside, filepath.Join(dir, "new"))) },
		"canceled":    func(_ string, interrupt func()) { interrupt() },
	} {
		dir := testutil.Dir(t, twoFiles)
		ctx, interrupt := context.WithCancel(t.Context())
		spoil(dir, interrupt)
		before := snapshot(t, dir)
		if err := ReplaceAll(ctx, dir, replacements); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
		if after := snapshot(t, dir); !maps.Equal(before, after) || len(snapshot(t, outside)) > 1 {
			t.Errorf("%s: got %q, want %q", want, after, before)
		}
		interrupt()
	}
}

func TestFailedRenameIsUndone(t *testing.T) {
	dir := testutil.Dir(t, twoFiles+"-- last.tf --\n")
	before := snapshot(t, dir)
	root, err := os.OpenRoot(dir)
	must(t, err)
	defer root.Close()
	all := &transaction{root: root}
	for _, r := range append(replacements, Replacement{Name: "last.tf", Before: []byte{}, After: []byte("x")}) {
		must(t, all.stage(r))
	}
	must(t, root.Remove(all.staged[3].after))
	err = all.commit()
	all.cleanUp()
	if after := snapshot(t, dir); err == nil || !maps.Equal(before, after) {
		t.Errorf("got %v and %q, want an error and %q", err, after, before)
	}
}
