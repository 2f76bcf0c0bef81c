package roots

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/refgraph/refgraph/internal/config"
)

// files maps a path to its content, or with a content of "-> TARGET" to a link.
type files map[string]string

func (f files) with(more files) files {
	joined := files{}
	for _, part := range []files{f, more} {
		for name, content := range part {
			joined[name] = content
		}
	}
	return joined
}

func (f files) layout(t *testing.T) *Layout {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, content := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			fsys[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	l, err := Around(config.NewLoader(config.Source{FS: fsys}, nil), ".", ".", "")
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// load reads the root app.
func (f files) load(t *testing.T, environment string) *Loaded {
	t.Helper()
	root, err := f.layout(t).LoadChosen("app", Choice{Environment: environment, Required: true}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func settings(pattern string, arguments ...string) string {
	return "format_version = 1\nroot \"" + pattern + "\" {\n" + strings.Join(arguments, "\n") + "\n}\n"
}

func backendBlock(typ string, arguments ...string) string {
	header := `backend "` + typ + `"`
	if typ == "cloud" {
		header = typ
	}
	return "terraform {\n" + header + " {\n" + strings.Join(arguments, "\n") + "\n}\n}\n"
}

const declaresX = "variable \"x\" {}\n"
