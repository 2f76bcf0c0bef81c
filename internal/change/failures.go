package change

import (
	"slices"
	"strings"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/text"
)

// A failure is a reason why plans fail, with the environments that show it.
type failure struct {
	config.Diagnostic
	environments []string
}

// failures holds those of one root that its base did not have.
type failures []*failure

// add takes the failures of one plan. Those of a run that is only a guess are warnings.
func (all *failures) add(ev *Evaluation) {
	if ev.passesNewFile() {
		return // a failure is then a sign that the file is for another environment
	}
	isGuess := ev.IsAssumed()
	for _, d := range ev.Result.NewFailures() {
		if isGuess && slices.ContainsFunc(*all, func(f *failure) bool { return f.Range == d.Range }) {
			continue
		}
		if isGuess {
			d = plan.Doubted(d, "It may not be run with this workspace or var file.")
		}
		i := slices.IndexFunc(*all, func(f *failure) bool { return f.Diagnostic == d })
		if i < 0 {
			i = len(*all)
			*all = append(*all, &failure{Diagnostic: d})
		}
		if f := (*all)[i]; !slices.Contains(f.environments, ev.Name) {
			f.environments = append(f.environments, ev.Name)
		}
	}
}

// diagnostics returns each failure once. It says where, since roots share modules.
func (all failures) diagnostics(c *Comparison) (diagnostics graph.Diagnostics) {
	for _, f := range all {
		where := c.Dir
		if !slices.Equal(f.environments, []string{"default"}) {
			where += " (" + text.Some(f.environments, 5, ", ") + ")"
		}
		d := f.Diagnostic
		if where != "." {
			d.Detail = strings.TrimSpace("In " + strings.TrimPrefix(where, ". ") + ". " + d.Detail)
		}
		diagnostics = append(diagnostics, c.Diagnostic(d))
	}
	return diagnostics
}
