package eval

import (
	"errors"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/convention"
)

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
	if t := TermOf(v); t.isCall("!") {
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
		if !v.IsKnown() && f.isTakenToDiffer(operands[0], operands[1], e) {
			v = cty.False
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
	if a.IsNull() || b.IsNull() {
		a, b = inEitherType(a), inEitherType(b)
	}
	// One order gives one term: null last, and else the known operand first.
	if a.IsNull() || !a.IsKnown() && b.IsKnown() && !b.IsNull() {
		a, b = b, a
	}
	switch {
	case b.IsNull() && (a.IsKnown() || neverNull(a) && !isPromisedByUs(a)):
		return cty.BoolVal(a.IsNull()), nil
	case b.IsNull() && neverNull(a):
		return typedLike(cty.False, ev.onlyIfKnown(cty.False, a)), nil
	case b.IsNull():
		return retyped(ev.selection(a, isNull), cty.Bool), nil
	case isBlank(a) && isNamed(b) && knownStart(b) == "":
		return typedLike(cty.False, ev.onlyIfKnown(cty.False, b)), nil
	}
	if a, err = ev.force(a); err != nil {
		return a, err
	}
	if b, err = ev.force(b); err != nil {
		return b, err
	}
	return ev.operate(hclsyntax.OpEqual, a, b)
}

// isPromisedByUs reports whether an unknown is an attribute that a real plan allows to be null, though it never is.
func isPromisedByUs(v cty.Value) bool {
	in := TermOf(v).Attribute().Instance
	return in != nil && !convention.IsBuiltIn(in.Object.Type)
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
		case v == deciding:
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
