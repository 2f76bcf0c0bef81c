package cachedir

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

func TestChoose(t *testing.T) {
	home, temporary, chosen := t.TempDir(), t.TempDir(), t.TempDir()
	own := filepath.Join(temporary, "refgraph-"+strconv.Itoa(os.Getuid()))
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("TMPDIR", temporary)
	for _, c := range []struct {
		name, variable, home string
		prepare              func() error
		want                 string
	}{
		{name: "the variable wins", variable: chosen, home: home, want: chosen},
		{name: "the user's cache", home: home, want: filepath.Join(home, ".cache", "refgraph")},
		{name: "no usable home", variable: os.DevNull, home: filepath.Join(home, "missing"), want: own},
		{name: "others can write there", prepare: func() error { return os.Chmod(own, 0o777) }, want: os.DevNull},
		{name: "a link to elsewhere", prepare: func() error { return errors.Join(os.RemoveAll(own), os.Symlink(chosen, own)) }, want: os.DevNull},
	} {
		t.Setenv(Variable, c.variable)
		t.Setenv("HOME", c.home)
		if c.prepare != nil {
			if err := c.prepare(); err != nil {
				t.Fatal(err)
			}
		}
		if got := choose(); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
