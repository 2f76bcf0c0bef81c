package testutil

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"testing"
)

// Update is the -update flag: rewrite expected output in place of comparing it.
var Update = flag.Bool("update", false, "rewrite golden files")

// Path returns the absolute path of a slash-separated name in the repository.
func Path(name string) string {
	return filepath.Join(top, filepath.FromSlash(name))
}

// top is the module's directory. It is found from the package's, where a test
// starts, since -trimpath hides the paths of source files.
var top = func() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}()

// Golden compares got with the file of that name under golden/.
func Golden(t testing.TB, name string, got []byte) {
	t.Helper()
	path := Path("golden/" + name)
	if *Update {
		write(t, path, got)
		return
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Errorf("golden/%s differs; rerun with -update and read the diff\n--- got\n%s\n--- want\n%s", name, got, want)
	}
}

func write(t testing.TB, path string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
}
