package plan_test

import (
	"io/fs"
	"testing"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/plan/providers"
)

// load reads the root module at the top of a file system.
func load(t testing.TB, files fs.FS, inputs ...eval.Input) plan.Input {
	t.Helper()
	root, err := analysis.Load(config.NewLoader(config.Source{FS: files}, nil), ".", analysis.Options{Boundary: ".", Inputs: inputs})
	if err != nil {
		t.Fatal(err)
	}
	return plan.Input{Tree: root.Config.Root, Values: root.Values, Facts: providers.Embedded().For(root.Config)}
}
