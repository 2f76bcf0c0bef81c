package eval

import (
	"errors"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
)

// A term lets the evaluator see through an unknown: try({ a = 1, b = x.id }).a
// is 1 whatever the id is. A real plan does not, so where it knows the id only
// after apply, it does not know that 1 either. The value is said to await the id.
//
// What surely awaits something is a term. What only may do so keeps its value
// under a mark, since a count or a for_each that did would fail the plan, and
// becomes a term where it is given to an argument.

// The names of the terms. Their operands are the value, and what it awaits.
const (
	awaits   = "after apply"
	mayAwait = "perhaps after apply"
)

// An awaiting marks a value that may await a term.
type awaiting struct{ cause *Term }

// awaited says what a value is made of that a real plan may not know.
type awaited struct {
	source *Term // an attribute or a volatile function; may be nil
	marked *Term // the cause in some mark; may be nil
}

func (a awaited) cause() *Term {
	if a.source != nil {
		return a.source
	}
	return a.marked
}

func (a *awaited) add(other awaited) {
	if a.source == nil {
		a.source = other.source
	}
	if a.marked == nil {
		a.marked = other.marked
	}
}

// onlyIfKnown returns v for an operation that a real plan carries out only if it knows all of an operand.
func (ev *Evaluator) onlyIfKnown(v, operand cty.Value) cty.Value {
	cause := ev.awaitedIn(operand).cause()
	switch {
	case cause == nil:
		return v
	case ev.Pending(operand):
		return ev.blockedCall(cty.DynamicPseudoType, awaits, v, cty.DynamicVal.Mark(cause)).WithMarks(marksOf(v))
	}
	return ev.markAwaiting(v, cause)
}

// typedLike gives a value that has become unknown the type that it had.
func typedLike(was, is cty.Value) cty.Value {
	if is.IsKnown() {
		return is
	}
	return retyped(is, was.Type())
}

// perhapsIfKnown is onlyIfKnown where a real plan may know enough of the operand.
func (ev *Evaluator) perhapsIfKnown(v, operand cty.Value) cty.Value {
	return ev.markAwaiting(v, ev.awaitedIn(operand).cause())
}

// markAwaiting returns v as it is for a nil cause.
func (ev *Evaluator) markAwaiting(v cty.Value, cause *Term) cty.Value {
	if cause == nil {
		return v
	}
	ev.marksAwaiting = true
	return v.Mark(awaiting{cause})
}

// tried returns what try makes of an argument that succeeds. An unknown has
// neither a type nor a promise not to be null after it.
func (ev *Evaluator) tried(v cty.Value) cty.Value {
	t := TermOf(v)
	isAtom := t != nil && (t.op == opAttribute || t.op == opTemplate)
	if isAtom && ev.Pending(v) {
		return cty.DynamicVal.WithSameMarks(v)
	}
	return ev.onlyIfKnown(v, v)
}

// An awaitingRejection is a step that fails in a value that a real plan may not know.
type awaitingRejection struct {
	error
	awaiting
}

func (r awaitingRejection) Unwrap() error { return r.error }

func rejectionIn(marks cty.ValueMarks, err error) error {
	for m := range marks {
		if a, ok := m.(awaiting); ok {
			return awaitingRejection{err, a}
		}
	}
	return err
}

// despite returns v, which takes the place of an expression that failed.
func (ev *Evaluator) despite(err error, v cty.Value) cty.Value {
	r, _ := errors.AsType[awaitingRejection](err)
	return ev.markAwaiting(v, r.cause)
}

func (ev *Evaluator) awaitedIn(v cty.Value) (found awaited) {
	if ev.Planner == nil || ev.IsLargeAndKnown(v) && !ev.marksAwaiting {
		return found
	}
	for m := range cty.ValueMarksOfType[awaiting](v) {
		found.marked = m.cause
	}
	if l, _, ok := asLazy(v); ok {
		if b, isBody := l.(*body); isBody {
			found.add(ev.awaitedByTerm(b.term()))
			return found
		}
	}
	v = narrowed(open(v))
	if t := TermOf(v); t != nil {
		found.add(ev.awaitedByTerm(t))
	} else if v.IsKnown() && !v.IsNull() && v.CanIterateElements() && !ev.exhausted() {
		v, _ = v.Unmark()
		ev.spent += v.LengthInt() / 4
		for _, element := range v.Elements() {
			found.add(ev.awaitedIn(element))
		}
	}
	return found
}

func (ev *Evaluator) awaitedByTerm(t *Term) awaited {
	found, seen := ev.awaited[t]
	if seen || t.ev != ev {
		return found
	}
	put(&ev.awaited, t, found)
	switch in := t.attribute.Instance; {
	case t.op == opVolatile && t.failure == nil, in != nil && !ev.Planner.Stays(t.attribute):
		found.source = t
	case in != nil && in.Object.Kind != addrs.Resource:
		found = ev.awaitedIn(cty.ObjectVal(in.Arguments()))
	}
	for _, operand := range t.operands {
		found.add(ev.awaitedIn(operand))
	}
	for _, i := range t.iterations {
		found.add(ev.awaitedIn(cty.TupleVal([]cty.Value{i.condition, i.key, i.value})))
	}
	ev.awaited[t] = found
	return found
}

// asPlanned returns a value that holds nothing lazy, with a term for each part that may await something.
func (ev *Evaluator) asPlanned(v cty.Value) cty.Value {
	if !ev.marksAwaiting || !v.ContainsMarked() {
		return v
	}
	v, _ = cty.Transform(v, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if part.IsKnown() && !isAwaiting(part) {
			return part, nil
		}
		found := ev.awaitedIn(part)
		part = ev.onceApplied(part)
		if found.source != nil || found.marked == nil {
			return part, nil
		}
		term := &Term{ev: ev, op: opCall, name: mayAwait, operands: []cty.Value{part, cty.DynamicVal.Mark(found.marked)}}
		_, marks := part.UnmarkDeep()
		return cty.UnknownVal(part.Type()).Mark(term).WithMarks(withoutTerms(marks)), nil
	})
	return v
}

func isAwaiting(v cty.Value) bool {
	return slices.Collect(cty.ValueMarksOfType[awaiting](v)) != nil
}

// withoutAwaiting is onceApplied for the outermost marks.
func withoutAwaiting(v cty.Value) cty.Value {
	v, marks := v.Unmark()
	maps.DeleteFunc(marks, func(m any, _ struct{}) bool { _, is := m.(awaiting); return is })
	return v.WithMarks(marks)
}

// onceApplied returns v without the marks that say what it may await.
func (ev *Evaluator) onceApplied(v cty.Value) cty.Value {
	if !ev.marksAwaiting {
		return v
	}
	return withoutMarks[awaiting](v)
}
