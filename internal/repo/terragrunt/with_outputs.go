package terragrunt

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// WithOutputs returns the root as it is under options that add only other units' outputs to its
// own. Nearly always those feed nothing but the inputs, so the module need not be made again.
// It reports false where they may bear on more.
func (r *Root) WithOutputs(options Options) (*Root, bool) {
	if !r.unit.outputsFeedOnlyInputs() {
		return nil, false
	}
	fed := r.repository.Read(r.unit.Dir, options)
	fed.checkValues()
	isNew := func(d config.Diagnostic) bool { return !slices.Contains(r.unit.diagnostics, d) }
	meetsMore := fed.fatal != nil || fed.isVolatile || len(fed.unmodelled.Attrs) > 0 || slices.ContainsFunc(fed.diagnostics, isNew)
	hasNoMoreMocks := func(now, alone *dependency) bool { return !now.usesMocks || alone.usesMocks }
	if meetsMore || !slices.EqualFunc(fed.main.dependencies(), r.unit.main.dependencies(), hasNoMoreMocks) {
		return nil, false
	}
	if !eval.Same(fed.main.nullInputs(), r.unit.main.nullInputs()) {
		return nil, false // those are passed in a var file
	}
	same := *r
	same.givenOnce = sync.OnceValue(func() map[string]eval.Given { return same.given(fed) })
	same.choices = slices.Concat(r.choices, fed.chooser.Choices())
	return &same, true
}

// outputsFeedOnlyInputs needs the unit's root to be made, and then changes nothing in the unit.
func (u *Unit) outputsFeedOnlyInputs() bool {
	isOthers := func(t *target) bool { return !slices.Contains(u.main.dependencies(), t.of) }
	dropsInputs := u.leftOut != (hcl.Range{}) || config.Contains(u.main.body.Expr("inputs"), isUnknownCall)
	if dropsInputs || u.madeBy != nil || slices.ContainsFunc(u.sources, isOthers) {
		return false
	}
	readsOutputs := func(e config.Expr) bool { return refersTo(e, "dependency") }
	return !slices.ContainsFunc(u.files, func(f *file) bool {
		if f == u.main {
			return f.body.Without("inputs").Contains(readsOutputs)
		}
		return f.body.Contains(readsOutputs) || len(f.body.BlocksOf("dependency")) > 0
	})
}
