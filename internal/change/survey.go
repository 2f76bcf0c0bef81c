package change

import (
	"context"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// Survey visits each environment of each root of the head, affected or not, and
// loads none. Roots are visited from several goroutines. It fails only if ctx ends.
func Survey(ctx context.Context, pair *roots.Pair, options Options, visit func(*Environment)) error {
	r := newRevisions(pair, options)
	dirs := r.pairRoots()
	r.Progress.begin("Looking for conflicts in other roots", len(dirs))
	return analysis.OnEachCore(ctx, len(dirs), func(i int) {
		defer r.Progress.done.Add(1)
		for _, e := range r.newLoader(dirs[i], nil).environments() {
			if e.Head.Environment != nil {
				visit(e)
			}
		}
	})
}

// Evaluate returns one side of an environment as if it were applied, and does not keep it.
// It returns nil where the side does not exist, cannot be read, or has no resource of a wanted type.
func (e *Environment) Evaluate(side *Side, wanted func(typ string) bool) *eval.Evaluator {
	s := *side
	e.loader.load(e, &s)
	if s.Root == nil || len(s.unread)+len(s.invalid) > 0 {
		return nil
	}
	hasWanted := slices.ContainsFunc(s.Root.Config.Modules, func(m *config.Module) bool {
		return slices.ContainsFunc(m.OfKind(addrs.Resource), func(o *config.Object) bool { return wanted(o.Type) })
	})
	if !hasWanted {
		return nil
	}
	return s.evaluator()
}

// evaluator returns a loaded side as if it were applied, or nil where it does not exist.
func (s *Side) evaluator() *eval.Evaluator {
	if s.Root == nil {
		return nil
	}
	values := s.Root.Values
	values.Facts = s.Facts.Resource
	return eval.New(s.Tree(), values)
}
