package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// SameTypes reports whether two values that are the [Same] have the same types too, as far as those are known.
func SameTypes(a, b cty.Value) bool { return sameTypes(a, b, map[[2]*Term]bool{}) }

func sameTypes(a, b cty.Value, seen map[[2]*Term]bool) bool {
	a, b = narrowed(a), narrowed(b)
	x, y := a.Type(), b.Type()
	if !a.IsKnown() || !b.IsKnown() {
		return sameTypesOfChoices(TermOf(a), TermOf(b), seen)
	}
	isStructure := x.IsObjectType() && y.IsObjectType() || x.IsTupleType() && y.IsTupleType()
	if x.Equals(y) && !x.HasDynamicTypes() || holdsLazy(x) || holdsLazy(y) {
		return true
	}
	if !isStructure || a.IsNull() || b.IsNull() {
		return x.Equals(y)
	}
	a, _ = a.Unmark()
	b, _ = b.Unmark()
	return slices.EqualFunc(a.AsValueSlice(), b.AsValueSlice(), func(a, b cty.Value) bool { return sameTypes(a, b, seen) })
}

// sameTypesOfChoices compares what an unknown condition or key chooses among.
func sameTypesOfChoices(s, t *Term, seen map[[2]*Term]bool) bool {
	if s == nil || t == nil || s.op != t.op || seen[[2]*Term{s, t}] {
		return true
	}
	seen[[2]*Term{s, t}] = true
	switch s.op {
	case opConditional:
		return sameTypes(s.operands[1], t.operands[1], seen) && sameTypes(s.operands[2], t.operands[2], seen)
	case opIndex:
		a, _ := s.operands[0].Unmark()
		b, _ := t.operands[0].Unmark()
		if a.IsKnown() && b.IsKnown() && !a.IsNull() && !b.IsNull() && a.CanIterateElements() && b.CanIterateElements() {
			return slices.EqualFunc(a.AsValueSlice(), b.AsValueSlice(), func(a, b cty.Value) bool { return sameTypes(a, b, seen) })
		}
	}
	return true
}

// holdsType reports whether a type, or that of any of its parts, passes a test.
func holdsType(ty cty.Type, test func(cty.Type) bool) bool {
	switch {
	case test(ty):
		return true
	case ty.IsCollectionType():
		return holdsType(ty.ElementType(), test)
	case ty.IsObjectType():
		for _, attribute := range ty.AttributeTypes() {
			if holdsType(attribute, test) {
				return true
			}
		}
	case ty.IsTupleType():
		return slices.ContainsFunc(ty.TupleElementTypes(), func(element cty.Type) bool { return holdsType(element, test) })
	}
	return false
}
