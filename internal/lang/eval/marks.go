package eval

import (
	"maps"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/ctymarks"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/inside"
)

type mark string

const (
	// machine marks a value that would differ from one machine to the next, as it
	// holds an absolute path. The repository's own path has a stand-in there.
	machine mark = "machine"
	// private marks a value from --var, from TF_VAR_ or of an ephemeral variable.
	// Unlike a sensitive one it can give instances their keys.
	private mark = "private"
	// withheld marks text of which no schema says whether it is sensitive.
	withheld mark = "withheld"
	// sensitiveInOther marks what only the other revision declares sensitive.
	sensitiveInOther mark = "sensitive in the other revision"
)

// Hidden reports whether v must not be printed, nor its keys. Its parts have
// their own answers.
func Hidden(v cty.Value) bool {
	return countsAsSensitive(v) || v.HasMark(private) || v.HasMark(machine)
}

func countsAsSensitive(v cty.Value) bool {
	return v.HasMark(funcs.Sensitive) || v.HasMark(withheld) || v.HasMark(sensitiveInOther)
}

// Showable reports whether v is wholly known, and all of it may be printed.
func Showable(v cty.Value) bool {
	return v != cty.NilVal && inside.IsWhollyKnown(v) && !v.ContainsMarked()
}

// unmark moves the marks of v to marks, all but its term.
func unmark(v cty.Value, marks cty.ValueMarks) cty.Value {
	others := false
	for m := range cty.ValueMarksOfType[any](v) {
		if _, isTerm := m.(*Term); !isTerm {
			marks[m], others = struct{}{}, true
		}
	}
	if !others {
		return v
	}
	plain, _ := v.Unmark()
	for t := range cty.ValueMarksOfType[*Term](v) {
		plain = plain.Mark(t)
	}
	return plain
}

// withMarks is [cty.Value.WithMarks], which copies a value's own marks twice even to add none.
func withMarks(v cty.Value, marks cty.ValueMarks) cty.Value {
	if len(marks) == 0 {
		return v
	}
	return v.WithMarks(marks)
}

// marksOf returns the outermost marks of some values, without their terms.
func marksOf(values ...cty.Value) cty.ValueMarks {
	marks := cty.ValueMarks{}
	for _, v := range values {
		unmark(v, marks)
	}
	return marks
}

func withoutTerms(marks cty.ValueMarks) cty.ValueMarks {
	maps.DeleteFunc(marks, func(m any, _ struct{}) bool { _, isTerm := m.(*Term); return isTerm })
	return marks
}

// withoutMarks drops those of one type, at any depth.
func withoutMarks[Mark any](v cty.Value) cty.Value {
	v, _ = v.WrangleMarksDeep(func(mark any, _ cty.Path) (ctymarks.WrangleAction, error) {
		if _, ok := mark.(Mark); ok {
			return ctymarks.WrangleDrop, nil
		}
		return nil, nil
	})
	return v
}

// misplacedTerm reports whether a library has moved a part's term to the whole.
func misplacedTerm(v cty.Value) bool {
	if !v.IsKnown() {
		return TermOf(v) == nil
	}
	for range cty.ValueMarksOfType[*Term](v) {
		return true
	}
	return false
}

// withoutEphemeral does the work of ephemeralasnull on the unknowns, which the function leaves alone.
func (ev *Evaluator) withoutEphemeral(v cty.Value) cty.Value {
	v, _ = cty.Transform(v, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if part.IsKnown() {
			return part, nil
		}
		if part.HasMark(funcs.Ephemeral) {
			return ev.perhapsIfKnown(cty.NullVal(part.Type()).WithMarks(marksOf(part)), part), nil
		}
		holds := false
		s := search{found: func(*Term, addrs.Path, bool) {}, passed: func(v cty.Value) { holds = holds || v.HasMark(funcs.Ephemeral) }}
		s.value(part, true)
		if !holds {
			return part, nil
		}
		return ev.blockedCall(part.Type(), "ephemeralasnull", part).WithMarks(marksOf(part)), nil
	})
	return v
}
