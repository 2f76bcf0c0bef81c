package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
)

func (f *frame) eval(e config.Expr) (cty.Value, error) {
	ev := f.scope.ev
	if err := ev.spend(1); err != nil || ev.depth > maxDepth {
		return cty.NilVal, errBudget
	}
	ev.depth++
	v, err := f.dispatch(config.Unwrap(e))
	ev.depth--
	if err != nil {
		return v, located(err, e.Range())
	}
	if len(ev.chooser.Chosen) > 0 && !v.IsKnown() {
		return ev.chooser.valueOf(v), nil
	}
	return v, nil
}

// whole is eval, with nothing lazy left in the value.
func (f *frame) whole(e config.Expr) (cty.Value, error) {
	v, err := f.eval(e)
	if err != nil {
		return v, err
	}
	return f.scope.ev.force(v)
}

// value is whole on a budget of its own. Whatever goes wrong, the value is unknown.
func (f *frame) value(e config.Expr) cty.Value {
	return f.scope.ev.within(e.Range(), func() []cty.Value { return f.inputs(e) }, func() (cty.Value, error) { return f.whole(e) })
}

func (f *frame) dispatch(e config.Expr) (cty.Value, error) {
	switch e := e.(type) {
	case *hclsyntax.LiteralValueExpr:
		if config.HugeNumber(e.Val) {
			return cty.NilVal, errBudget
		}
		return e.Val, nil
	case *hclsyntax.ScopeTraversalExpr:
		return f.traversal(e)
	case *hclsyntax.AnonSymbolExpr:
		item, _ := f.lookup(splatItem)
		return item, nil
	case *hclsyntax.RelativeTraversalExpr:
		source, err := f.eval(e.Source)
		if err != nil {
			return source, err
		}
		return f.scope.ev.traverse(source, e.Traversal)
	case *hclsyntax.IndexExpr:
		operands, err := f.evalAll(e.Collection, e.Key)
		if err != nil {
			return cty.NilVal, err
		}
		if f.isNoKey(operands[0], operands[1], e) {
			return cty.NilVal, errMember
		}
		return f.scope.ev.member(operands[0], hcl.TraverseIndex{Key: operands[1]})
	case *hclsyntax.TupleConsExpr:
		elements, err := f.evalAll(e.Exprs...)
		return cty.TupleVal(elements), err
	case *hclsyntax.ObjectConsExpr:
		return f.constructObject(e)
	case *hclsyntax.ObjectConsKeyExpr:
		if key, ok := config.Literal(e); ok {
			return key, nil
		}
		return f.eval(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		if text, ok := config.Literal(e); ok {
			return text, nil
		}
		parts, err := f.evalAll(e.Parts...)
		if err != nil {
			return cty.NilVal, err
		}
		v, err := f.scope.ev.join(parts, cty.ValueMarks{})
		if err != nil {
			return v, err
		}
		return startingWith(v, parts), nil
	case *hclsyntax.TemplateJoinExpr:
		marks := cty.ValueMarks{}
		parts, err := f.collection(e.Tuple, marks)
		if err != nil {
			return parts, err
		} else if !parts.IsKnown() {
			return f.scope.ev.blockedCall(cty.String, "join", cty.StringVal(""), parts).WithMarks(marks), nil
		}
		return f.scope.ev.join(parts.AsValueSlice(), marks)
	case *hclsyntax.ConditionalExpr:
		return f.conditional(e)
	case *hclsyntax.BinaryOpExpr:
		return f.binary(e)
	case *hclsyntax.UnaryOpExpr:
		return f.unary(e)
	case *hclsyntax.ForExpr:
		return f.loopOnce(e, func() (cty.Value, error) { return f.loop(e) })
	case *hclsyntax.SplatExpr:
		return f.loopOnce(e, func() (cty.Value, error) { return f.splat(e) })
	case *hclsyntax.FunctionCallExpr:
		return f.call(e)
	}
	return cty.DynamicVal, nil
}

func (f *frame) evalAll(exprs ...config.Expr) ([]cty.Value, error) {
	values := make([]cty.Value, len(exprs))
	for i, e := range exprs {
		var err error
		if values[i], err = f.eval(e); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// evalAs is eval, then primitive.
func (f *frame) evalAs(e config.Expr, ty cty.Type, marks cty.ValueMarks) (cty.Value, error) {
	v, err := f.eval(e)
	if err != nil {
		return v, err
	}
	v, err = primitive(v, ty, marks)
	if err == nil && ty == cty.Bool && !v.IsKnown() {
		return f.branch(v, e), nil
	}
	return v, err
}

func (f *frame) constructObject(e *hclsyntax.ObjectConsExpr) (cty.Value, error) {
	g, marks := gather(mapping, none), cty.ValueMarks{}
	g.iterations = make([]iteration, 0, len(e.Items))
	for _, item := range e.Items {
		key, err := f.evalAs(item.KeyExpr, cty.String, marks)
		if err != nil {
			return key, err
		}
		value, err := f.eval(item.ValueExpr)
		if err != nil {
			return value, err
		}
		g.add(iteration{cty.True, key, value})
	}
	v, _ := g.result(f.scope.ev, false)
	return v.WithMarks(marks), nil
}

// join makes a string of parts. However they were grouped, equal parts give one term.
func (ev *Evaluator) join(parts []cty.Value, marks cty.ValueMarks) (cty.Value, error) {
	var operands []cty.Value
	var text strings.Builder
	flush := func() {
		if text.Len() > 0 {
			operands = append(operands, cty.StringVal(text.String()))
			text.Reset()
		}
	}
	blocked, mayFail := ev.blocked, false
	for _, part := range parts {
		part, err := primitive(part, cty.String, marks)
		if err != nil {
			return cty.NilVal, err
		}
		mayFail = mayFail || !neverNull(part)
		for _, piece := range Parts(part) {
			cost := 1
			if piece.IsKnown() {
				cost = len(piece.AsString()) / 16
				text.WriteString(piece.AsString())
			} else {
				flush()
				operands = append(operands, piece)
			}
			if err := ev.spend(cost); err != nil {
				return cty.NilVal, err
			}
		}
	}
	if operands == nil {
		return cty.StringVal(text.String()).WithMarks(marks), nil
	}
	flush()
	term := ev.unknown(cty.String, Term{op: opTemplate, operands: operands})
	if len(operands) == 1 {
		term = operands[0]
	}
	if !mayFail {
		ev.blocked = blocked
	}
	return cty.UnknownVal(cty.String).RefineNotNull().WithSameMarks(term).WithMarks(marks), nil
}

// maxStart is how many bytes a real plan keeps of the start of an unknown string.
const maxStart = 128

// startingWith notes on an unknown string how it starts: with those of its parts that come before the first unknown.
func startingWith(v cty.Value, parts []cty.Value) cty.Value {
	if v.IsKnown() {
		return v
	}
	start := ""
	for _, part := range parts {
		part, err := primitive(part, cty.String, cty.ValueMarks{})
		if err != nil || !part.IsKnown() || len(start) >= maxStart {
			break
		}
		start += part.AsString()
	}
	if start == "" {
		return v
	}
	return v.Refine().StringPrefix(strings.ToValidUTF8(start[:min(len(start), maxStart)], "")).NewValue()
}

func knownStart(v cty.Value) string {
	v, _ = v.Unmark()
	return v.Range().StringPrefix()
}
