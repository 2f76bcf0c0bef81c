package plan_test

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/testutil"
)

func TestABugIsAnErrorAndNoAllClear(t *testing.T) {
	for _, input := range []string{"data.d.d.x", "try(data.d.d.x, 1)", "can(data.d.d.x)", "can(local.l)"} {
		root := load(t, testutil.FS(`-- main.tf --
data "d" "d" {}
locals { l = data.d.d.x }
resource "terraform_data" "r" { input = `+input+` }
`))
		root.Values.Read = func(*eval.Instance, string) (cty.Value, bool) { panic("broken") }
		p := plan.New(root, root)
		if len(p.Changes) != 1 || p.Changes[0].Certain || len(p.Diagnostics) == 0 {
			t.Errorf("%s: got %s, want a possible change and an error", input, summary(p))
		}
		for _, d := range p.Diagnostics {
			isLocated := d.Range.Filename == "main.tf" && strings.Contains(d.Detail, "bug_test.go:")
			if d.Warning || !d.Incomplete || !strings.Contains(d.Summary, "bug in refgraph") || !isLocated {
				t.Errorf("%s: got %+v, want a located error that leaves the answer incomplete", input, d)
			}
		}
	}
}
