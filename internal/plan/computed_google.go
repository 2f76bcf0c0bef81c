package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/plan/policy"
)

// A googleBinding is what the bindings of one role and condition share. They are written in the order of its fields.
type googleBinding struct {
	role                           string
	expression, title, description string
}

func (b googleBinding) compare(other googleBinding) int {
	return cmp.Or(cmp.Compare(b.role, other.role), cmp.Compare(b.expression, other.expression), cmp.Compare(b.title, other.title), cmp.Compare(b.description, other.description))
}

// googlePolicy joins the bindings of one role and condition, and sorts them and their members.
func googlePolicy(_ *eval.Evaluator, in *eval.Instance) cty.Value {
	blocks := valueIn(in.Arguments(), "binding")
	if !blocks.IsKnown() || !valueIn(in.Arguments(), "audit_config").IsNull() {
		return cty.NilVal
	}
	marks := cty.ValueMarks{}
	known := true
	textOf := func(v cty.Value) string {
		v = eval.Unmark(v, marks)
		known = known && v.IsKnown() && (v.IsNull() || v.Type() == cty.String)
		if !known || v.IsNull() {
			return ""
		}
		return v.AsString()
	}
	members := map[googleBinding]map[string]cty.Value{}
	for _, block := range elementsOf(blocks) {
		arguments := membersOf(block)
		conditions, given := valueIn(arguments, "condition"), valueIn(arguments, "members")
		condition := membersOf(elementAt(elementsOf(conditions), 0))
		b := googleBinding{
			textOf(valueIn(arguments, "role")),
			textOf(valueIn(condition, "expression")), textOf(valueIn(condition, "title")), textOf(valueIn(condition, "description")),
		}
		known = known && conditions.IsKnown() && len(elementsOf(given)) > 0
		if members[b] == nil {
			members[b] = map[string]cty.Value{}
		}
		for _, member := range elementsOf(given) {
			if member = eval.Unmark(member, marks); member.IsKnown() {
				members[b][textOf(member)] = member
			} else {
				members[b][eval.Identity(member)] = member
			}
		}
	}
	if !known {
		return cty.NilVal
	}
	var bindings []cty.Value
	for _, b := range slices.SortedFunc(maps.Keys(members), googleBinding.compare) {
		bindings = append(bindings, b.value(members[b]))
	}
	whole := cty.EmptyObjectVal
	if len(bindings) > 0 {
		whole = cty.ObjectVal(map[string]cty.Value{"bindings": cty.TupleVal(bindings)})
	}
	if !whole.IsWhollyKnown() {
		return eval.BlockedText(policy.GoogleData, whole).WithMarks(marks)
	}
	text, err := funcs.Call("jsonencode", []cty.Value{whole})
	if err != nil {
		return cty.NilVal
	}
	return text.WithMarks(marks)
}

func (b googleBinding) value(members map[string]cty.Value) cty.Value {
	var sorted []cty.Value
	for _, key := range slices.Sorted(maps.Keys(members)) {
		sorted = append(sorted, members[key])
	}
	binding := map[string]cty.Value{"role": cty.StringVal(b.role), "members": cty.TupleVal(sorted)}
	condition := map[string]cty.Value{}
	for name, text := range map[string]string{"expression": b.expression, "title": b.title, "description": b.description} {
		if text != "" {
			condition[name] = cty.StringVal(text)
		}
	}
	if len(condition) > 0 {
		binding["condition"] = cty.ObjectVal(condition)
	}
	return cty.ObjectVal(binding)
}
