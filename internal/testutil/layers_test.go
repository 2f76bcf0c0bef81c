package testutil_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/testutil"
)

const module = "github.com/refgraph/refgraph/"

// layers holds the folders of internal/ and the public packages, in the order
// of the pipeline. Each may import only itself and those before it.
var layers = []string{
	"addrs", "graph", "internal/memo", "internal/usercache", "internal/text", "internal/config", "internal/lang", "internal/analysis", "internal/plan", "internal/repo",
	"internal/change", "internal/system", "globalref", "internal/diagram", "export", "internal/review", "internal/refactor", "internal/output", "internal/testutil", "cmd",
}

func layerOf(name string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return name == layer || strings.HasPrefix(name, layer+"/") })
}

// Tests may import anything, so that they can start from files and end in text.
func TestImportsPointOneWay(t *testing.T) {
	top, checked := os.DirFS(testutil.Path(".")), 0
	err := fs.WalkDir(top, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (slices.Contains([]string{"node_modules", "testdata"}, entry.Name()) || name != "." && entry.Name()[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		case layerOf(name) < 0:
			t.Errorf("%s is in none of %v", name, layers)
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), testutil.Path(name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if own, ok := strings.CutPrefix(imported, module); ok {
				checked++
				if layerOf(own) > layerOf(name) {
					t.Errorf("%s imports %s, which comes later in the pipeline", name, own)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
