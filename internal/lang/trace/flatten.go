package trace

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

// maxFlatten is how deep flatten looks into a value whose making it cannot see.
const maxFlatten = 4

// flatten follows a member or the shape of flatten(e), down through the
// sequences that it can see to the leaves, which keep their own paths.
func (w *walker) flatten(e config.Expr, want addrs.Path, env *Env) {
	if !canIndex(want[0]) {
		return
	}
	switch e := config.Unwrap(e).(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range e.Exprs {
			w.flatten(element, want, env)
		}
		return
	case *hclsyntax.ForExpr:
		if e.KeyExpr == nil {
			w.flatten(e.ValExpr, want, w.enter(e, anyElement, env))
			return
		}
	case *hclsyntax.ConditionalExpr:
		if !w.holdsSet(e, shape, env) {
			w.control(e.Condition, nil, env)
			w.flatten(e.TrueResult, want, env)
			w.flatten(e.FalseResult, want, env)
			return
		}
	case *callExpr:
		f := functionOf(e)
		concatenates := f.Flow == funcs.Moves && f.Arity == 0
		if concatenates || f.Flow == funcs.Flattens {
			for _, arg := range e.Args {
				w.flatten(arg, want, env)
			}
			return
		}
	}
	w.flattenValue(e, nil, want, env)
}

// flattenValue follows the part of e at a path, by what kinds of value it can be.
func (w *walker) flattenValue(e config.Expr, at, want addrs.Path, env *Env) {
	kinds := w.kindsOf(e, at, env)
	switch {
	case kinds.Only(primitive | mapping):
		if isMember(want) {
			w.flow(e, at.Join(want[1:]...), env)
		}
	case kinds.Only(list) && len(at) < maxFlatten:
		w.control(e, at.Join(shape...), env)
		w.flattenValue(e, at.Join(anyElement...), want, env)
	case w.controls:
		w.flow(e, at, env)
	default:
		// A text may be the value itself, or lie in a sequence.
		w.opaque()
		if isMember(want) && len(at) < 2 {
			w.flow(e, at.Join(Moved(want)...), env)
		}
	}
}
