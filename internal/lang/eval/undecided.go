package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config/convention"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

// KnownAfterApply reports whether a real plan is sure not to know the keys, given
// the attributes that it is sure not to know. [Evaluator.Pending] asks less: that
// some part of a value is not known.
func (in *Instances) KnownAfterApply(isLate func(Attribute) bool) bool {
	if in.Known {
		return false
	}
	u := undecided{isLate, map[*Term]bool{}}
	if in.object.ForEach != nil && in.value.Type().IsSetType() {
		return u.part(in.value)
	}
	return u.whole(in.value)
}

// An undecided finds what a real plan cannot know, whatever the other unknowns are.
type undecided struct {
	isLate func(Attribute) bool
	found  map[*Term]bool
}

// whole reports whether v itself is unknown there.
func (u undecided) whole(v cty.Value) bool {
	t := TermOf(v)
	if t == nil {
		return false
	}
	found, done := u.found[t]
	if !done {
		u.found[t] = false
		found = u.term(t)
		u.found[t] = found
	}
	return found
}

func (u undecided) term(t *Term) bool {
	switch t.op {
	case opAttribute:
		return len(t.attribute.Path) > 0 && u.isLate(t.attribute)
	case opTemplate:
		return slices.ContainsFunc(t.operands, u.whole)
	case opConversion:
		return u.whole(t.operands[0])
	case opSelection:
		if inner := TermOf(t.operands[0]); t.selector == shape && inner != nil && inner.op == opCall {
			return u.whole(t.operands[0])
		}
		return u.unrefined(t.operands[0]) && (t.selector != isNull || !isBuiltInAttribute(t.operands[0]))
	case opConditional:
		return u.whole(t.operands[0]) && t.operands[1].IsKnown() && t.operands[2].IsKnown()
	case opFor:
		return u.whole(t.operands[0]) || t.operands[0].IsNull() && slices.ContainsFunc(t.iterations, func(i iteration) bool {
			return u.whole(i.condition) || i.condition.IsKnown() && u.whole(i.key)
		})
	case opCall:
		return u.call(t.name, t.operands)
	}
	return false
}

func (u undecided) call(name string, operands []cty.Value) bool {
	function := funcs.Lookup(name)
	switch {
	case name == awaits:
		return true
	case name == "&&" || name == "||":
		return !slices.ContainsFunc(operands, func(v cty.Value) bool { return !u.whole(v) })
	case name == "==":
		return slices.ContainsFunc(operands, u.unrefined)
	case name == ">":
		return u.unrefined(operands[0]) && operands[1].RawEquals(cty.Zero)
	case name == "!" || name == "+" || name == "[*]" || function.Flow == funcs.Counts || function.Flow == funcs.ListsKeys || function.PropagatesFirst:
		return len(operands) > 0 && u.whole(operands[0])
	case function.Propagates && (function.Result == funcs.Primitive || name == "compact" || name == "distinct"):
		return slices.ContainsFunc(operands, u.part)
	}
	return function.Propagates && slices.ContainsFunc(operands, u.whole)
}

// unrefined is whole for a value of which Terraform knows nothing at all, not even
// a prefix or that it is not null.
func (u undecided) unrefined(v cty.Value) bool {
	t := TermOf(v)
	isLength := t != nil && t.op == opCall && funcs.Lookup(t.name).Flow == funcs.Counts
	return (isLength || isPartOfAttribute(t)) && u.whole(v)
}

func isPartOfAttribute(t *Term) bool {
	for t != nil && (t.op == opSelection || t.op == opConversion) {
		t = TermOf(t.operands[0])
	}
	return t != nil && t.op == opAttribute
}

func isBuiltInAttribute(v cty.Value) bool {
	in := TermOf(v).Attribute().Instance
	return in != nil && convention.IsBuiltIn(in.Object.Type)
}

// part reports whether v or something in it is unknown there.
func (u undecided) part(v cty.Value) bool {
	t := TermOf(v)
	if t == nil {
		v, _ = v.Unmark()
		return v.IsKnown() && !v.IsNull() && v.CanIterateElements() && slices.ContainsFunc(v.AsValueSlice(), u.part)
	}
	keepsElements := t.op == opConversion && t.constraint.Type.IsCollectionType() && !t.constraint.Type.ElementType().IsObjectType()
	holdsOperands := t.op == opSet || keepsElements || t.op == opCall && funcs.Lookup(t.name).Propagates
	return u.whole(v) || holdsOperands && slices.ContainsFunc(t.operands, u.part)
}
