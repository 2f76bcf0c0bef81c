package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
)

// Withhold hides the text in a value that a field holds, wherever no schema says
// that it is not sensitive. The field may be nil. Numbers, bools and keys stay.
func Withhold(v cty.Value, field *schema.Field) cty.Value {
	switch {
	case field != nil && (field.Block == nil || field.Nesting == schema.Map), v.IsNull():
		return v
	case field == nil && mayShowText(v):
		return v.Mark(withheld)
	case !v.IsKnown() || !v.CanIterateElements():
		return v
	}
	plain, marks := v.Unmark()
	changed := false
	rebuilt := mapElements(plain, func(step addrs.Step, element cty.Value) cty.Value {
		inner := field
		if name, isMember := step.(addrs.Name); isMember && field != nil {
			inner = field.Block.Field(string(name))
		}
		hidden := Withhold(element, inner)
		changed = changed || hidden.HasMarkDeep(withheld)
		return hidden
	})
	switch ty := plain.Type(); {
	case !changed:
		return v
	case ty.IsSetType():
		return v.Mark(withheld)
	case ty.IsListType():
		rebuilt = cty.ListVal(rebuilt.AsValueSlice())
	case ty.IsMapType():
		rebuilt = cty.MapVal(rebuilt.AsValueMap())
	}
	return rebuilt.WithMarks(marks)
}

func mayShowText(v cty.Value) bool {
	if v.IsKnown() {
		return v.Type() == cty.String
	}
	t := TermOf(v)
	return t != nil && t.op > opBound && v.Type() != cty.Number && v.Type() != cty.Bool
}

// asRead returns an attribute as a reference gives it: what is made from a
// possible secret is one too.
func (b *body) asRead(field *schema.Field, v cty.Value) cty.Value {
	if field == nil && b.frame.scope.ev.Facts != nil && b.instance.Object.Kind == addrs.Resource {
		return Withhold(v, nil)
	}
	return sensitiveBy(field, v)
}

// isSensitiveInOther reports whether the other revision declares a variable or an output sensitive.
func (s *Scope) isSensitiveInOther(o *config.Object) bool {
	if s.ev.Other == nil || o.Kind != addrs.Variable && o.Kind != addrs.Output {
		return false
	}
	other := s.ev.Other.Descend(s.tree.Addr)
	if other == nil {
		return false
	}
	counterpart := other.Module.Lookup(o.Name)
	return counterpart != nil && counterpart.Sensitive
}
