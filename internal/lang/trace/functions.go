package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

type callExpr = hclsyntax.FunctionCallExpr

// call follows the functions that pass parts of their arguments on.
func (w *walker) call(e *callExpr, want addrs.Path, env *Env) {
	args := e.Args
	switch flow := flowOf(e); {
	case flow == funcs.FirstValid && !e.ExpandFinal:
		w.try(args, want, env)
	case flow == funcs.FirstPresent:
		w.coalesce(e, want, env)
	case flow == funcs.LooksUp && !e.ExpandFinal && (len(args) == 2 || len(args) == 3):
		w.lookup(args, want, env)
	case flow == funcs.Indexes:
		w.element(args[0], args[1], want, env)
	case flow == funcs.Unwraps:
		w.sink.Made(e, want, env)
		w.control(args[0], shape, env)
		w.flow(args[0], anyElement.Join(want...), env)
	case flow == funcs.Succeeds:
		w.sink.Made(e, want, env)
		w.failures(args[0], env)
	case flow == funcs.Counts || flow == funcs.ListsKeys:
		w.sink.Made(e, want, env)
		w.control(args[0], shape, env)
	case flow == funcs.Passes:
		w.flow(args[0], want, env)
	case len(want) == 0:
		w.whole(e, want, env)
	case flow == funcs.Merges:
		w.merge(e, want, env)
	case flow == funcs.Flattens:
		w.flatten(args[0], want, env)
	case flow == funcs.Lists && w.areLists(args, env):
		w.flow(args[0], want, env)
	case flow == funcs.Moves || flow == funcs.Lists:
		if canIndex(want[0]) {
			w.eachArgument(e, func(arg config.Expr, at addrs.Path) { w.rearranged(arg, at, want, env) }, env)
		}
	case flow == funcs.Slices:
		w.control(args[1], nil, env)
		w.control(args[2], nil, env)
		w.rearranged(args[0], nil, want, env)
	case flow == funcs.Zips:
		w.control(args[0], nil, env)
		w.rearranged(args[1], nil, want, env)
	case flow == funcs.Combines && !e.ExpandFinal && w.areLists(args, env):
		w.product(args, want, env)
	default:
		w.whole(e, want, env)
	}
}

func functionOf(e *callExpr) *funcs.Function { return funcs.Lookup(config.FunctionName(e)) }

// flowOf returns a function's flow, if the call has the arguments for it.
func flowOf(e *callExpr) funcs.Flow {
	f := functionOf(e)
	fits := len(e.Args) == f.Arity && !e.ExpandFinal
	if f.Arity == 0 || fits {
		return f.Flow
	}
	return funcs.Whole
}

func (w *walker) areLists(args []config.Expr, env *Env) bool {
	return !slices.ContainsFunc(args, func(arg config.Expr) bool { return !w.kindsOf(arg, nil, env).Only(list) })
}

// eachArgument visits a call's arguments. Those that "..." spreads are at [*] in the last.
func (w *walker) eachArgument(e *callExpr, visit func(arg config.Expr, at addrs.Path), env *Env) {
	for i, arg := range e.Args {
		if e.ExpandFinal && i == len(e.Args)-1 {
			w.control(arg, shape, env)
			visit(arg, anyElement)
		} else {
			visit(arg, nil)
		}
	}
}

// rearranged follows a collection, at a place in arg, whose elements may all have moved.
func (w *walker) rearranged(arg config.Expr, at, want addrs.Path, env *Env) {
	w.control(arg, at.Join(shape...), env)
	if isMember(want) {
		w.flow(arg, at.Join(Moved(want)...), env)
	}
}

// candidate follows a value that is used only if it is there. Its shape says
// whether it is, even where its type rules the wanted path out.
func (w *walker) candidate(arg config.Expr, at, want addrs.Path, env *Env) {
	w.flow(arg, at.Join(want...), env)
	if isMember(want) {
		w.control(arg, at.Join(shape...), env)
	}
}

func (w *walker) coalesce(e *callExpr, want addrs.Path, env *Env) {
	if w.controls && slices.ContainsFunc(e.Args, func(arg config.Expr) bool { return w.holdsSet(arg, want, env) }) {
		want = w.upToSet(e, want, env)
	}
	w.eachArgument(e, func(arg config.Expr, at addrs.Path) { w.candidate(arg, at, want, env) }, env)
}

func (w *walker) lookup(args []config.Expr, want addrs.Path, env *Env) {
	at := w.index(args[0], args[1], env)
	if len(args) == 2 {
		w.flow(args[0], at.Join(want...), env)
		return
	}
	w.candidate(args[0], at, want, env)
	w.flow(args[2], want, env)
}

// element's index wraps around, so only 0 is certain. Over the instances of a
// resource any index will do, as a key that no instance has stands for all.
func (w *walker) element(collection, index config.Expr, want addrs.Path, env *Env) {
	w.control(index, nil, env)
	step := w.constant(index, env)
	if step != addrs.Index(0) && (step == addrs.Wildcard{} || !w.listsInstances(collection, env)) {
		step = addrs.Wildcard{}
		w.control(collection, shape, env)
	}
	w.flow(collection, addrs.Path{step}.Join(want...), env)
}

// listsInstances reports whether e is x[*].a, where x has count.
func (w *walker) listsInstances(e config.Expr, env *Env) bool {
	if splat, ok := config.Unwrap(e).(*hclsyntax.SplatExpr); ok {
		if t, ok := splat.Source.(*hclsyntax.ScopeTraversalExpr); ok && env.lookup(t.Traversal.RootName(), nil) == nil {
			ref := w.tracer.module.Reference(t.Traversal)
			o := w.tracer.module.Lookup(ref.Name)
			return o != nil && o.Count != nil && len(ref.Rest) == 0
		}
	}
	return false
}

// merge goes from the last argument to the first, which cannot win over any
// other, and stops at one that certainly has the wanted key.
func (w *walker) merge(e *callExpr, want addrs.Path, env *Env) {
	for i, arg := range slices.Backward(e.Args) {
		var at addrs.Path
		if object, isLiteral := config.Unwrap(arg).(*hclsyntax.ObjectConsExpr); isLiteral {
			if w.members(object, want, env) {
				return
			}
			continue
		}
		if e.ExpandFinal && i == len(e.Args)-1 {
			w.control(arg, shape, env)
			at = anyElement
		}
		if i > 0 || at != nil {
			w.candidate(arg, at, want, env)
		} else {
			w.flow(arg, want, env)
		}
	}
}

// product follows setproduct of lists: item i of each combination comes from list i.
func (w *walker) product(lists []config.Expr, want addrs.Path, env *Env) {
	if len(want) == 1 && isMember(want) {
		w.opaque()
	}
	for i, arg := range lists {
		w.control(arg, shape, env)
		switch {
		case isShape(want):
		case len(want) == 1:
			w.control(arg, nil, env)
		case Selects(asIndex(want[1]), addrs.Index(i)):
			w.flow(arg, anyElement.Join(want[2:]...), env)
		}
	}
}
