package eval

import (
	"errors"
	"maps"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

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
	if v, err = f.unified(v, other); err != nil {
		return v, err
	}
	return v.WithMarks(marks), nil
}

// eitherBranch is the result under an unknown condition.
func (f *frame) eitherBranch(e *hclsyntax.ConditionalExpr, condition cty.Value, marks cty.ValueMarks) (cty.Value, error) {
	a, err := f.operand(e.TrueResult)
	if err != nil {
		return a, err
	}
	b, err := f.operand(e.FalseResult)
	if err != nil {
		return b, err
	}
	if t := TermOf(condition); t != nil && t.op == opCall && t.name == "!" {
		condition, a, b = t.operands[0], b, a
	}
	maps.Copy(marks, marksOf(a, b))
	ty := cty.DynamicPseudoType
	if a.Type().IsPrimitiveType() && a.Type() == b.Type() {
		ty = a.Type()
	}
	if a.IsKnown() && b.IsKnown() && (ty != cty.DynamicPseudoType || a.IsNull() || b.IsNull()) && Same(a, b) {
		return a.WithMarks(marks), nil
	}
	return f.scope.ev.unknown(ty, Term{op: opConditional, operands: []cty.Value{condition, a, b}}).WithMarks(marks), nil
}

// unified converts a conditional's result to the type that it shares with the
// other branch, whose errors do not count.
func (f *frame) unified(v cty.Value, other config.Expr) (cty.Value, error) {
	ev, ty := f.scope.ev, v.Type()
	if ty == cty.String || !v.IsKnown() || holdsLazy(ty) {
		return v, nil
	}
	fuel, blocked := ev.fuel, ev.blocked
	defer func() { ev.fuel, ev.blocked = fuel, blocked }()
	w, err := f.eval(other)
	if err != nil || w.Type() == cty.DynamicPseudoType {
		w = cty.UnknownVal(evidentType(other))
	}
	if w.Type() == cty.DynamicPseudoType || w.Type().Equals(ty) || holdsLazy(w.Type()) || ev.weigh(cty.TupleVal([]cty.Value{v, w})) != nil {
		return v, nil
	}
	converted, err := funcs.Unify(v, w)
	if err == nil && !v.IsWhollyKnown() {
		converted, err = ev.convert(v, config.Constraint{Type: converted.Type()})
	}
	if err != nil && (errors.Is(err, errBudget) || !v.IsWhollyKnown() || !w.IsWhollyKnown()) {
		return v, nil // the types that Terraform sees may agree
	}
	return outcome(converted, err)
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

func (f *frame) unary(e *hclsyntax.UnaryOpExpr) (cty.Value, error) {
	marks := cty.ValueMarks{}
	v, err := f.evalAs(e.Val, e.Op.Type, marks)
	switch {
	case err != nil:
		return v, err
	case e.Op == hclsyntax.OpLogicalNot:
		return f.scope.ev.not(v).WithMarks(marks), nil
	case !v.IsKnown():
		return f.scope.ev.blockedCall(cty.Number, operators[e.Op], v).WithMarks(marks), nil
	}
	return v.Negate().WithMarks(marks), nil
}

// not negates a bool that has no marks but its term.
func (ev *Evaluator) not(v cty.Value) cty.Value {
	if v.IsKnown() {
		return v.Not()
	}
	if t := TermOf(v); t != nil && t.op == opCall && t.name == "!" {
		return t.operands[0]
	}
	return ev.blockedCall(cty.Bool, "!", v)
}

var operators = map[*hclsyntax.Operation]string{
	hclsyntax.OpLogicalOr: "||", hclsyntax.OpLogicalAnd: "&&", hclsyntax.OpLogicalNot: "!",
	hclsyntax.OpEqual: "==", hclsyntax.OpNotEqual: "!=",
	hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=", hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=",
	hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-", hclsyntax.OpMultiply: "*", hclsyntax.OpDivide: "/", hclsyntax.OpModulo: "%",
	hclsyntax.OpNegate: "-",
}

func (f *frame) binary(e *hclsyntax.BinaryOpExpr) (cty.Value, error) {
	if e.Op == hclsyntax.OpLogicalAnd || e.Op == hclsyntax.OpLogicalOr {
		return f.logical(e, cty.BoolVal(e.Op == hclsyntax.OpLogicalOr))
	}
	ev, marks := f.scope.ev, cty.ValueMarks{}
	operands, err := f.evalAll(e.LHS, e.RHS)
	if err != nil {
		return cty.NilVal, err
	}
	if e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual {
		v, err := ev.equal(unmark(operands[0], marks), unmark(operands[1], marks))
		if err != nil {
			return v, err
		}
		if e.Op == hclsyntax.OpNotEqual {
			v = ev.not(unmark(v, marks))
		}
		return v.WithMarks(marks), nil
	}
	for i := range operands {
		if operands[i], err = number(operands[i]); err != nil {
			return cty.NilVal, err
		}
	}
	return ev.operate(e.Op, operands...)
}

func (ev *Evaluator) operate(op *hclsyntax.Operation, operands ...cty.Value) (cty.Value, error) {
	v, err := op.Impl.Call(operands)
	switch {
	case err != nil:
		return v, errFailed
	case misplacedTerm(v) || !v.IsKnown():
		return ev.resultOf(ev.blockedCall(v.Type(), operators[op], operands...), v), nil
	}
	return v, nil
}

func (ev *Evaluator) equal(a, b cty.Value) (_ cty.Value, err error) {
	// One order gives one term: null last, and else the known operand first.
	if a.IsNull() || !a.IsKnown() && b.IsKnown() && !b.IsNull() {
		a, b = b, a
	}
	switch {
	case b.IsNull() && (a.IsKnown() || neverNull(a)):
		return cty.BoolVal(a.IsNull()), nil
	case b.IsNull():
		return retyped(ev.selection(a, isNull), cty.Bool), nil
	case isBlank(a) && isNamed(b):
		return cty.False, nil
	}
	if a, err = ev.force(a); err != nil {
		return a, err
	}
	if b, err = ev.force(b); err != nil {
		return b, err
	}
	return ev.operate(hclsyntax.OpEqual, a, b)
}

// logical gives the deciding value as soon as either side has it, even if the other fails.
func (f *frame) logical(e *hclsyntax.BinaryOpExpr, deciding cty.Value) (cty.Value, error) {
	marks := cty.ValueMarks{}
	var undecided []cty.Value
	var failure error
	anyUnknown := false
	for _, side := range []config.Expr{e.LHS, e.RHS} {
		v, err := f.evalAs(side, cty.Bool, marks)
		switch {
		case errors.Is(err, errBudget):
			return v, err
		case err != nil:
			undecided, failure = append(undecided, failedOperand), err
		case !v.IsKnown():
			undecided, anyUnknown = append(undecided, v), true
		case v.RawEquals(deciding):
			return deciding.WithMarks(marks), nil
		}
	}
	switch {
	case !anyUnknown:
		return deciding.Not().WithMarks(marks), failure
	case len(undecided) == 1:
		return undecided[0].WithMarks(marks), nil
	}
	return f.scope.ev.blockedCall(cty.Bool, operators[e.Op], undecided...).WithMarks(marks), nil
}
