// Package layouttest makes repositories in memory, for the tests of roots and of what links them.
package layouttest

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// Files maps a path to its content, or with a content of "-> TARGET" to a link.
type Files map[string]string

// With returns the files and some more.
func (f Files) With(more Files) Files {
	joined := Files{}
	for _, part := range []Files{f, more} {
		for name, content := range part {
			joined[name] = content
		}
	}
	return joined
}

// Layout returns that of the files.
func (f Files) Layout(t *testing.T) *roots.Layout {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, content := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			fsys[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	l, err := roots.Around(config.NewLoader(config.Source{FS: fsys}, nil), ".", ".", "")
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// Load reads a root in an environment, or with none in its only one.
func (f Files) Load(t *testing.T, dir, environment string) *roots.Loaded {
	t.Helper()
	root, err := f.Layout(t).LoadChosen(dir, roots.Choice{Environment: environment, Required: true}, roots.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// Settings returns a settings file with one root block.
func Settings(pattern string, arguments ...string) string {
	return "format_version = 1\nroot \"" + pattern + "\" {\n" + strings.Join(arguments, "\n") + "\n}\n"
}

// Backend returns a terraform block with a backend, or with cloud.
func Backend(typ string, arguments ...string) string {
	header := `backend "` + typ + `"`
	if typ == "cloud" {
		header = typ
	}
	return "terraform {\n" + header + " {\n" + strings.Join(arguments, "\n") + "\n}\n}\n"
}

// DeclaresX declares the variable x.
const DeclaresX = "variable \"x\" {}\n"
