package eval

import (
	"errors"
	"maps"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/inside"
)

// unifiedWith names the term of a branch whose type is not known. Its operands
// are the branch, and the name of the other branch's type.
const unifiedWith = "unified"

func (f *frame) conditional(e *hclsyntax.ConditionalExpr) (cty.Value, error) {
	marks := cty.ValueMarks{}
	condition, err := f.evalAs(e.Condition, cty.Bool, marks)
	if err != nil {
		return condition, err
	}
	if !condition.IsKnown() {
		return f.eitherBranch(e, condition, marks)
	}
	taken, other := e.TrueResult, e.FalseResult
	if condition.False() {
		taken, other = other, taken
	}
	v, err := f.eval(taken)
	if err != nil {
		return v, err
	}
	ev := f.scope.ev
	fuel, blocked := ev.fuel, ev.blocked
	defer func() { ev.fuel, ev.blocked = fuel, blocked }()
	w := f.untaken(other)
	if ev.Cautious && v.Type().IsTupleType() && w.Type() == cty.DynamicPseudoType {
		v = ev.blockedCall(cty.DynamicPseudoType, "perhaps a set", v)
	}
	if v, err = ev.unified(v, w); err != nil {
		return v, err
	}
	v = ev.allowForUntyped(v, w)
	for _, m := range []funcs.Mark{funcs.Sensitive, funcs.Ephemeral} {
		if w.HasMark(m) {
			marks[m] = struct{}{}
		}
	}
	return v.WithMarks(marks), nil
}

// untaken evaluates a branch for its type and its marks. Its errors do not count.
func (f *frame) untaken(e config.Expr) cty.Value {
	v, err := f.eval(e)
	switch {
	case err != nil:
		return cty.UnknownVal(evidentType(e))
	case v.Type() == cty.DynamicPseudoType && evidentType(e) != cty.DynamicPseudoType:
		return cty.UnknownVal(evidentType(e)).WithMarks(marksOf(v))
	}
	return v
}

// numberOrText names the term of a number or a bool that is a string if the other branch is. Its operands are both.
const numberOrText = "or its text"

// allowForUntyped allows, in a plan, for another branch whose type is not known.
func (ev *Evaluator) allowForUntyped(v, other cty.Value) cty.Value {
	t := TermOf(other)
	isUntyped := t != nil && t.failure == nil && other.Type() == cty.DynamicPseudoType
	if ev.Facts == nil || !isUntyped || holdsLazy(v.Type()) {
		return v
	}
	if holdsType(v.Type(), isNumberOrBool) && !ev.Pending(other) {
		v = ev.eachOrItsText(v, other)
	}
	return ev.markBeside(v, t)
}

// eachOrItsText doubts the type of each number and bool in v. Those of a set are its keys, and stay.
func (ev *Evaluator) eachOrItsText(v, other cty.Value) cty.Value {
	switch ty := v.Type(); {
	case !v.IsKnown() || v.IsNull() || ty.IsSetType() || !holdsType(ty, isNumberOrBool):
		return v
	case isNumberOrBool(ty):
		return cty.DynamicVal.Mark(&Term{ev: ev, op: opCall, name: numberOrText, operands: []cty.Value{v, other}}).WithMarks(marksOf(v))
	}
	v, marks := v.Unmark()
	return mapElements(v, func(_ addrs.Step, element cty.Value) cty.Value { return ev.eachOrItsText(element, other) }).WithMarks(marks)
}

func isNumberOrBool(ty cty.Type) bool { return ty == cty.Number || ty == cty.Bool }

// inEitherType returns v for a use that converts it, and so cannot tell a number or a bool from its text.
func inEitherType(v cty.Value) cty.Value {
	if t := TermOf(v); t.isCall(numberOrText) {
		return t.operands[0].WithMarks(marksOf(v))
	}
	return v
}

// eitherBranch is the result under an unknown condition.
func (f *frame) eitherBranch(e *hclsyntax.ConditionalExpr, condition cty.Value, marks cty.ValueMarks) (cty.Value, error) {
	ev := f.scope.ev
	a, err := f.operand(e.TrueResult)
	if err != nil {
		return a, err
	}
	b, err := f.operand(e.FalseResult)
	if err != nil {
		return b, err
	}
	if t := TermOf(condition); t.isCall("!") {
		condition, a, b = t.operands[0], b, a
	}
	maps.Copy(marks, marksOf(a, b))
	x, errA := ev.unified(a, b)
	y, errB := ev.unified(b, a)
	if errA == nil && errB == nil {
		a, b = x, y
	}
	ty := cty.DynamicPseudoType
	if a.Type().IsPrimitiveType() && a.Type() == b.Type() {
		ty = a.Type()
	}
	switch {
	case a.IsNull() && b.IsNull():
		return a.WithMarks(marks), nil
	case a.IsKnown() && b.IsKnown() && ty != cty.DynamicPseudoType && Same(a, b):
		return ev.onlyIfDecided(a, condition).WithMarks(marks), nil
	}
	return ev.unknown(ty, Term{op: opConditional, operands: []cty.Value{condition, a, b}}).WithMarks(marks), nil
}

// onlyIfDecided returns the value that both branches have. A real plan that
// does not know the condition knows its type, and for a number its bounds, which meet.
func (ev *Evaluator) onlyIfDecided(v, condition cty.Value) cty.Value {
	if v.Type() == cty.Number {
		return v
	}
	if w := ev.onlyIfKnown(v, condition); w.IsKnown() {
		return w
	}
	return ev.unknown(v.Type(), Term{op: opConditional, operands: []cty.Value{condition, v, v}})
}

// unified converts a branch to the type that it shares with the other.
func (ev *Evaluator) unified(v, other cty.Value) (cty.Value, error) {
	ty, otherType := v.Type(), other.Type()
	switch {
	case ty == cty.String || otherType == cty.DynamicPseudoType || otherType.Equals(ty) || holdsLazy(ty) || holdsLazy(otherType):
		return v, nil
	case ty == cty.DynamicPseudoType && !v.IsKnown():
		return ev.unifiedUnknown(v, otherType), nil
	}
	if isAffordable := ev.weigh(cty.TupleVal([]cty.Value{v, other})) == nil; !isAffordable {
		return v, nil
	}
	converted, err := funcs.Unify(v, other)
	if err == nil && !inside.IsWhollyKnown(v) {
		converted, err = ev.convert(v, config.Constraint{Type: converted.Type()})
	}
	if err != nil && (errors.Is(err, errBudget) || !inside.IsWhollyKnown(v) || !inside.IsWhollyKnown(other)) {
		return v, nil // the types that Terraform sees may agree
	}
	return outcome(converted, err)
}

// unifiedUnknown is unified for a branch whose type is not known.
func (ev *Evaluator) unifiedUnknown(v cty.Value, other cty.Type) cty.Value {
	switch t := TermOf(v); {
	case t == TermOf(failedOperand), t.isCall(awaits): // a real plan has no type for these either
		return v
	case other == cty.String && t.isCall(numberOrText):
		text, _ := funcs.Convert(inEitherType(v), cty.String)
		return text
	case other == cty.String:
		return retyped(v, cty.String)
	case other.IsPrimitiveType():
		return v // only the other is converted
	}
	term := &Term{ev: ev, op: opCall, name: unifiedWith, operands: []cty.Value{v, cty.StringVal(typeexpr.TypeString(other))}}
	term.constraint.Type = other
	return cty.DynamicVal.Mark(term).WithMarks(marksOf(v))
}

// keepsElements reports whether t is a branch that unifying leaves with its keys, in their order.
func (t *Term) keepsElements() bool {
	return t.isCall(unifiedWith) && !holdsType(t.constraint.Type, cty.Type.IsSetType)
}

// evidentType is the type that an expression has whatever its operands are.
func evidentType(e config.Expr) cty.Type {
	switch e := config.Unwrap(e).(type) {
	case *hclsyntax.TemplateExpr:
		return cty.String
	case *hclsyntax.FunctionCallExpr:
		if ty := funcs.Lookup(config.FunctionName(e)).Converts; ty.IsSetType() {
			return ty
		}
	}
	return cty.DynamicPseudoType
}
