package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/inside"
)

// A loop's body, and a block's arguments, are evaluated for each element or instance.
// What is costly in them and comes out the same each time is evaluated, and charged for, once.

const (
	// costly is the number of steps from which a result is kept.
	costly = 64
	// maxKeptCalls bounds the results that are kept of one function.
	maxKeptCalls = 32
)

// A kept is a result that stands in for evaluating it again.
type kept struct {
	value   cty.Value
	blocked int // as in [Evaluator]
}

// A setting is all that a result which can be kept has taken from its frame.
type setting struct {
	loops     int
	inAttempt bool
}

func (f *frame) setting() setting { return setting{f.loops, f.scope.ev.attempts > 0} }

// metered also reports whether a result is worth keeping, and can be kept.
func (ev *Evaluator) metered(compute func() (cty.Value, error)) (k kept, isWorthKeeping bool, err error) {
	fuel, blocked, situated := ev.fuel, ev.blocked, ev.situated
	k.value, err = compute()
	k.blocked = ev.blocked - blocked
	// A context's names and functions are its own, and need not give the same twice.
	isPure := ev.situated == situated && ev.context == nil
	return k, err == nil && isPure && fuel-ev.fuel >= costly, err
}

func (ev *Evaluator) reuse(k kept) (cty.Value, error) {
	ev.blocked += k.blocked
	return k.value, nil
}

type loopKey struct {
	loop config.Expr
	setting
}

// loopOnce evaluates a for or a splat, once in a module's instance if it reads no key or element from around it.
func (f *frame) loopOnce(e config.Expr, compute func() (cty.Value, error)) (cty.Value, error) {
	s, key := f.scope, loopKey{e, f.setting()}
	mayRepeat := f.key != nil || f.outer != nil
	if !mayRepeat {
		return compute()
	}
	if k, found := s.loops[key]; found {
		return s.ev.reuse(k)
	}
	k, isWorthKeeping, err := s.ev.metered(compute)
	if isWorthKeeping && !f.varies(e) {
		put(&s.loops, key, k)
	}
	return k.value, err
}

// varies reports whether e may read count, each or a name that is bound around it.
func (f *frame) varies(e config.Expr) bool {
	if _, inSplat := f.lookup(splatItem); inSplat || f.templates > 0 {
		return true
	}
	return config.Contains(e, func(e config.Expr) bool {
		t, isReference := e.(*hclsyntax.ScopeTraversalExpr)
		if !isReference {
			return false
		}
		name := t.Traversal.RootName()
		_, isBound := f.lookup(name)
		return isBound || name == "count" || name == "each"
	})
}

type callKey struct {
	function string
	setting
}

type keptCall struct {
	args []cty.Value
	kept
}

// applyOnce is apply, once for the same arguments where that is costly.
func (f *frame) applyOnce(call *hclsyntax.FunctionCallExpr, args []cty.Value) (cty.Value, error) {
	ev, key := f.scope.ev, callKey{config.FunctionName(call), f.setting()}
	// To compare small arguments in depth would cost such a function more than to call it.
	if funcs.Lookup(key.function).Shallow && !slices.ContainsFunc(args, isLarge) {
		return f.apply(call, args)
	}
	earlier := ev.calls[key]
	for _, c := range slices.Backward(earlier) {
		if slices.EqualFunc(c.args, args, isIdentical) {
			return ev.reuse(c.kept)
		}
	}
	k, isWorthKeeping, err := ev.metered(func() (cty.Value, error) { return f.apply(call, slices.Clone(args)) })
	if isWorthKeeping {
		latest := ev.calls[key]
		put(&ev.calls, key, append(latest[max(len(latest)-maxKeptCalls+1, 0):], keptCall{args, k}))
	}
	return k.value, err
}

func isLarge(v cty.Value) bool {
	v, _ = v.Unmark()
	_, is := inside.ContentsOf(v)
	return is
}

// isIdentical reports whether nothing can tell two values apart, their marks and terms included.
// It does not look into what is large, so of that it knows only the copies.
func isIdentical(a, b cty.Value) bool {
	steps := maxCompared
	return isIdenticalWithin(&steps, a, b)
}

// maxCompared bounds the parts of two arguments that are compared, which sharing can make countless.
const maxCompared = 2000

func isIdenticalWithin(steps *int, a, b cty.Value) bool {
	*steps--
	if *steps < 0 || !a.HasSameMarks(b) {
		return false
	}
	a, _ = a.Unmark()
	b, _ = b.Unmark()
	if contents, isLarge := inside.ContentsOf(a); isLarge {
		other, _ := inside.ContentsOf(b)
		return contents == other
	}
	if !hasParts(a) || !hasParts(b) {
		return hasParts(a) == hasParts(b) && a.RawEquals(b)
	}
	x, y := a.Type(), b.Type()
	isOneKind := isMapping(x) == isMapping(y) && x.IsCollectionType() == y.IsCollectionType()
	if !isOneKind || a.LengthInt() != b.LengthInt() {
		return false
	}
	others := b.ElementIterator()
	for key, element := range a.Elements() {
		others.Next()
		otherKey, other := others.Element()
		if isMapping(x) && key.AsString() != otherKey.AsString() || !isIdenticalWithin(steps, element, other) {
			return false
		}
	}
	return true
}

// hasParts reports whether an unmarked value is a list, a tuple, a map or an object that holds something.
func hasParts(v cty.Value) bool {
	return (isMapping(v.Type()) || isIndexed(v.Type())) && v.IsKnown() && !v.IsNull() && v.LengthInt() > 0
}
