package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

// A selector takes one step into a value or, at a depth above zero, into each
// of its elements so many levels down. A nil step asks whether it is null.
type selector struct {
	depth int
	step  addrs.Step
}

var (
	shape  = selector{step: addrs.Shape{}}
	isNull = selector{}
)

func (s selector) deeper(by int) selector { return selector{s.depth + by, s.step} }

type selectionKey struct {
	of *Term
	selector
}

// selection returns a part of a value, as an operand: it does not fail.
func (ev *Evaluator) selection(v cty.Value, s selector) cty.Value {
	if v.IsKnown() {
		return ev.selectKnown(v, s)
	}
	key := selectionKey{TermOf(v), s}
	part, found := ev.selections[key]
	if !found || key.of == nil {
		part = ev.unknown(cty.DynamicPseudoType, Term{op: opSelection, operands: []cty.Value{v}, selector: s})
		ev.selections[key] = part
	}
	return part
}

func (ev *Evaluator) selectKnown(v cty.Value, s selector) cty.Value {
	if s == isNull {
		return cty.BoolVal(v.IsNull())
	}
	if s.depth == 0 && s != shape {
		part, err := ev.member(v, hcl.TraverseIndex{Key: keyOf(s.step)})
		if err != nil {
			return failedOperand
		}
		return part
	}
	v = open(v)
	if !v.IsKnown() {
		return ev.selection(v, s)
	}
	v, marks := v.Unmark()
	if v.IsNull() || !v.CanIterateElements() || s == shape && v.Type().IsSetType() || ev.spend(v.LengthInt()) != nil {
		return v.WithMarks(marks)
	}
	return mapElements(v, func(_ addrs.Step, element cty.Value) cty.Value {
		if s == shape {
			return none
		}
		return ev.selection(element, s.deeper(-1))
	}).WithMarks(marks)
}

func keyOf(step addrs.Step) cty.Value {
	if i, ok := step.(addrs.Index); ok {
		return cty.NumberIntVal(int64(i))
	}
	return cty.StringVal(string(step.(addrs.Name)))
}

// narrowed returns v in terms of only what can decide it: (c ? a : b).x is
// c ? a.x : b.x, so that an edit to a.y leaves it the same. It is put off until
// a term is compared or searched, which most never are.
func narrowed(v cty.Value) cty.Value {
	if t := TermOf(v); t.canNarrow() {
		return t.narrow(v)
	}
	return v
}

// narrowedTerm is narrowed, with the term of the result.
func narrowedTerm(v cty.Value) (cty.Value, *Term) {
	t := TermOf(v)
	if !t.canNarrow() {
		return v, t
	}
	v = t.narrow(v)
	return v, TermOf(v)
}

func (t *Term) canNarrow() bool {
	return t != nil && t.ev != nil && (t.op == opSelection || t.op == opConditional)
}

// narrow is narrowed for a value that has the term.
func (t *Term) narrow(v cty.Value) cty.Value {
	marks := cty.ValueMarks{}
	v = unmark(v, marks)
	if t.narrowed == cty.NilVal {
		t.narrowed = v
		if w, err := t.ev.budgeted(hcl.Range{}, func() (cty.Value, error) { return t.ev.narrowTerm(t, v), nil }); err == nil {
			t.narrowed = w
		}
	}
	return withMarks(t.narrowed, marks)
}

func (ev *Evaluator) narrowTerm(t *Term, v cty.Value) cty.Value {
	if t.op == opConditional {
		if Same(t.operands[1], t.operands[2]) && ev.awaitedIn(t.operands[0]).cause() == nil {
			return narrowed(t.operands[1])
		}
		return v
	}
	of := narrowed(t.operands[0])
	if !of.IsKnown() && TermOf(of) == nil {
		return v // each selection from it is a new term, so narrowing would never end
	}
	if inner := TermOf(of); inner != nil {
		if part, ok := ev.selectWithin(inner, t.selector); ok {
			return narrowed(part).WithMarks(marksOf(of))
		}
	}
	return narrowed(ev.selection(of, t.selector)).WithMarks(marksOf(of))
}

// selectWithin moves a selection to the operands of t, where it can.
func (ev *Evaluator) selectWithin(t *Term, s selector) (cty.Value, bool) {
	if t.op == opConversion {
		return ev.selectConverted(t, s)
	}
	if t.op == opFor {
		return ev.selectWithinLoop(t, s)
	}
	if t.keepsElements() && (s.step == nil || s.step == addrs.Shape{}) {
		return ev.selection(t.operands[0], s), true
	}
	operands, moved := slices.Clone(t.operands), false
	for i, operand := range operands {
		if into, ok := t.passes(i, s); ok {
			operands[i] = ev.selection(operand, into)
			moved = true
		}
	}
	if !moved {
		return cty.NilVal, false
	}
	return ev.unknown(cty.DynamicPseudoType, Term{op: t.op, name: t.name, operands: operands, constraint: t.constraint}), true
}

func (ev *Evaluator) selectWithinLoop(t *Term, s selector) (cty.Value, bool) {
	if s.depth == 0 && s != isNull && s != shape {
		// As an index, it lets further steps reach the loop's values.
		return ev.unknown(cty.DynamicPseudoType, Term{op: opIndex, operands: []cty.Value{cty.DynamicVal.Mark(t), keyOf(s.step)}}), true
	}
	entersValues := s.depth > 0 && t.name != grouping
	narrows := entersValues || s == shape
	if !narrows || len(t.iterations) == 0 {
		return cty.NilVal, false
	}
	iterations := slices.Clone(t.iterations)
	for i := range iterations {
		if entersValues {
			iterations[i].value = ev.selection(iterations[i].value, s.deeper(-1))
		} else {
			iterations[i].value = none
		}
	}
	return ev.loopTerm(t.name, t.operands[0], iterations...), true
}

// passes returns what a selection from t wants of one operand, where the rest
// of that operand cannot matter.
func (t *Term) passes(operand int, s selector) (selector, bool) {
	switch {
	case t.op == opConditional:
		return s, operand > 0
	case t.op == opIndex:
		return s.deeper(1), operand == 0
	case t.op != opCall:
		return s, false
	case t.name == awaits || t.name == mayAwait || t.keepsElements():
		return s, operand == 0
	}
	ignoresPositions := s.depth > 0 || s == shape
	switch funcs.Lookup(t.name).Flow {
	case funcs.FirstValid:
		return s, true
	case funcs.Merges, funcs.Moves:
		return s, ignoresPositions
	case funcs.Slices:
		return s, operand == 0 && ignoresPositions
	case funcs.Indexes, funcs.Unwraps:
		return s.deeper(1), operand == 0
	case funcs.LooksUp: // the element, the shape of the map, the default
		return s, operand != 1
	}
	return s, false
}
