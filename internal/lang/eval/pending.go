package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

// Pending reports whether a real plan would show part of v as "known after
// apply", because it comes from an instance that ev's planner makes anew.
func (ev *Evaluator) Pending(v cty.Value) bool {
	if ev.Planner == nil || ev.IsLargeAndKnown(v) {
		return false
	}
	return ev.pendingIn(v, map[*Term]pendency{}) > notPending
}

// A pendency is how much of a value a real plan is sure not to know.
type pendency int

const (
	notPending pendency = iota
	// partlyPending is also for an unknown of which a plan may know something, such as how it starts.
	partlyPending
	whollyPending
)

func (ev *Evaluator) pendingIn(v cty.Value, seen map[*Term]pendency) pendency {
	t := TermOf(v)
	if l, _, ok := asLazy(v); ok {
		b, isBody := l.(*body)
		if isBody {
			return min(ev.pendingIn(cty.DynamicVal.Mark(b.term()), seen), partlyPending)
		}
		return ev.pendingIn(open(v), seen)
	}
	if t == nil {
		v, _ = v.Unmark()
		if !v.IsKnown() || v.IsNull() || !v.CanIterateElements() {
			return notPending
		}
		return ev.pendingInAny(v.AsValueSlice(), seen)
	}
	found, done := seen[t]
	if !done && t.ev == ev {
		seen[t] = notPending
		found = ev.pendingTerm(t, seen)
		seen[t] = found
	}
	return found
}

// pendingInAny returns that of a collection of some values.
func (ev *Evaluator) pendingInAny(values []cty.Value, seen map[*Term]pendency) pendency {
	if slices.ContainsFunc(values, func(v cty.Value) bool { return ev.pendingIn(v, seen) > notPending }) {
		return partlyPending
	}
	return notPending
}

func (ev *Evaluator) pendingTerm(t *Term, seen map[*Term]pendency) pendency {
	isOpaque := func(v cty.Value) bool { return ev.pendingIn(v, seen) == whollyPending }
	when := func(condition bool, then pendency) pendency {
		if condition {
			return then
		}
		return notPending
	}
	switch t.op {
	case opAttribute:
		return when(ev.Planner.KnownAfterApply(t.attribute), whollyPending)
	case opTemplate, opSet:
		return ev.pendingInAny(t.operands, seen)
	case opSelection:
		mayBeRuledOut := t.selector == isNull && t.operands[0].Type() != cty.DynamicPseudoType
		return when(t.selector != shape && !mayBeRuledOut && isOpaque(t.operands[0]), whollyPending)
	case opIndex:
		return when(slices.ContainsFunc(t.operands, isOpaque), whollyPending)
	case opConversion:
		ty := t.constraint.Type
		keepsAll := ty.IsPrimitiveType() || ty.IsCollectionType() && ty.ElementType().IsPrimitiveType()
		operand := ev.pendingIn(t.operands[0], seen)
		return when(keepsAll || operand == whollyPending, operand)
	case opConditional:
		return when(isOpaque(t.operands[0]) && slices.ContainsFunc(t.operands[1:], isLostToCondition), partlyPending)
	case opFor:
		return when(t.name != nestedBlocks && t.operands[0].IsNull() && slices.ContainsFunc(t.iterations, func(i iteration) bool {
			return isOpaque(i.condition) || i.condition.IsKnown() && isOpaque(i.key)
		}), whollyPending)
	case opCall:
		return ev.pendingCall(t, seen)
	}
	return notPending
}

// isLostToCondition reports whether a conditional with this branch is unknown where its
// condition is. It need not be with two nulls, equal numbers or collections of one length.
func isLostToCondition(branch cty.Value) bool {
	ty := branch.Type()
	return neverNull(branch) && (ty == cty.String || ty == cty.Bool || ty.IsObjectType() || ty.IsTupleType() && ty.Length() > 0)
}

func (ev *Evaluator) pendingCall(t *Term, seen map[*Term]pendency) pendency {
	switch function := funcs.Lookup(t.name); {
	case t.name == awaits:
		return whollyPending
	case t.name == "!" || t.name == unifiedWith:
		return ev.pendingIn(t.operands[0], seen)
	case t.name == "==":
		return ev.pendingComparison(t.operands[0], t.operands[1], seen)
	case function.Strict && ev.pendingIn(t.operands[0], seen) > notPending:
		return whollyPending
	case function.PropagatesFirst:
		return ev.pendingInAny(t.operands[:1], seen)
	case function.Propagates:
		return ev.pendingInAny(t.operands, seen)
	}
	return notPending
}

// pendingComparison holds only for a string against what may be one, as a plan can tell values apart by their types.
func (ev *Evaluator) pendingComparison(known, unknown cty.Value, seen map[*Term]pendency) pendency {
	mayBeText := unknown.Type() == cty.String || TermOf(unknown).isCall(awaits) && unknown.Type() == cty.DynamicPseudoType
	if known.Type() == cty.String && mayBeText && ev.pendingIn(unknown, seen) == whollyPending {
		return whollyPending
	}
	return notPending
}

// term returns what stands for all that a provider sets in a body: of an instance that is made anew, its id.
func (b *body) term() *Term {
	if b.unset == nil {
		a := Attribute{Instance: b.instance, Path: b.path}
		if len(b.path) == 0 && b.instance.Object.Kind == addrs.Resource && b.instance.outcome().Effect == Created {
			a.Path = addrs.Path{addrs.Name("id")}
		}
		b.unset = &Term{ev: b.frame.scope.ev, op: opAttribute, attribute: a}
	}
	return b.unset
}
