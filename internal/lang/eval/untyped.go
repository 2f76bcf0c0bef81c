package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/inside"
)

// The branch that a conditional does not take still decides the result's type. Where its
// own is not known, a null may get any, and a tuple may become a list, or a set, which has another order.
// That is nearly always so in both revisions alike. So the value stays known, under a
// mark, and an instance notes the branches that its arguments hang on.

// A besideUntyped marks a value whose other branch is a term of no known type.
type besideUntyped struct {
	other *Term
	// mayReorder says that it would not stay as it is in a set.
	mayReorder bool
}

// markBeside marks a branch, in a comparison of two revisions.
func (ev *Evaluator) markBeside(v cty.Value, other *Term) cty.Value {
	if ev.Other == nil || ev.Cautious || !takesAnotherType(v) {
		return v
	}
	ev.marksUntyped = true
	return v.Mark(besideUntyped{other, mayReorder(v)})
}

func takesAnotherType(v cty.Value) bool {
	ty := v.Type()
	return inside.IsKnown(v) && (ty == cty.DynamicPseudoType || ty.IsTupleType() || ty.IsObjectType())
}

func mayReorder(v cty.Value) bool {
	v, _ = v.Unmark()
	if !v.Type().IsTupleType() || v.IsNull() {
		return false
	}
	elements := v.AsValueSlice()
	for i := 1; i < len(elements); i++ {
		a, isText := inside.Held(elements[i-1]).(string)
		b, _ := inside.Held(elements[i]).(string)
		if !isText || a >= b {
			return true
		}
	}
	return false
}

// noteUntyped returns an argument's value without such marks.
func (b *body) noteUntyped(name string, v cty.Value) cty.Value {
	if !b.frame.scope.ev.marksUntyped {
		return v
	}
	field := b.schema.Field(name)
	keepsType := field != nil && field.Type == cty.DynamicPseudoType
	argument := string(b.path.Join(addrs.Name(name))[0].(addrs.Name))
	for _, part := range cty.DeepValues(v) {
		for m := range cty.ValueMarksOfType[besideUntyped](part) {
			counts := m.mayReorder || keepsType && takesAnotherType(part)
			if noted := b.instance.untyped[argument]; counts && !slices.Contains(noted, m.other) {
				put(&b.instance.untyped, argument, append(noted, m.other))
			}
		}
	}
	return b.frame.scope.ev.withoutUntyped(v)
}

func (ev *Evaluator) withoutUntyped(v cty.Value) cty.Value {
	if !ev.marksUntyped {
		return v
	}
	return withoutMarks[besideUntyped](v)
}

// UnlikeBranches returns, by argument, a branch of no known type that may convert
// it in one of two instances, and has no counterpart in the other.
func UnlikeBranches(a, b *Instance) (branches map[string]cty.Value) {
	for _, pair := range [][2]*Instance{{a, b}, {b, a}} {
		for argument, terms := range pair[0].untyped {
			for _, t := range terms {
				if !slices.ContainsFunc(pair[1].untyped[argument], t.hasTypeOf) {
					put(&branches, argument, cty.DynamicVal.Mark(t))
				}
			}
		}
	}
	return branches
}

// hasTypeOf takes two terms that come from the same places to have one type, whatever their values.
func (t *Term) hasTypeOf(other *Term) bool {
	return slices.Equal(Origins(cty.DynamicVal.Mark(t)), Origins(cty.DynamicVal.Mark(other))) || t.sum() == other.sum()
}
