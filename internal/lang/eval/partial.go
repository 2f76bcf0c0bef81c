package eval

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/convention"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

// partial answers a call with unknown arguments where there is a better answer
// than a term for the call: one that another spelling would give too.
func (ev *Evaluator) partial(name string, args []cty.Value) (v cty.Value, ok bool) {
	var err error
	marks := cty.ValueMarks{}
	switch function := funcs.Lookup(name); {
	case len(args) == 0:
	case function.Converts != cty.NilType && len(args) == 1:
		v, err = ev.convert(args[0], config.Constraint{Type: function.Converts})
	case name == "format":
		if parts := formatParts(args, marks); parts != nil {
			if v, err = ev.join(parts, marks); err == nil {
				v = startingWith(v, parts[:1])
			}
		}
	case name == "join" && len(args) == 2 && isKnownList(args[1]):
		var parts []cty.Value
		for _, part := range unmark(args[1], marks).AsValueSlice() {
			parts = append(parts, args[0], part)
		}
		v, err = ev.join(parts[min(1, len(parts)):], marks)
	case name == "coalesce":
		v = firstOf(args, marks, isBlank, isNamed)
	case name == "coalescelist":
		v = firstOf(args, marks, func(v cty.Value) bool { return isKnownList(v) && v.LengthInt() == 0 }, isKnownList)
	case function.Flow == funcs.Unwraps && len(args) == 1 && isKnownList(args[0]) && args[0].LengthInt() == 1:
		v = unmark(args[0], marks).AsValueSlice()[0]
	case name == "compact" && len(args) == 1 && isKnownList(args[0]):
		kept := slices.DeleteFunc(unmark(args[0], marks).AsValueSlice(), func(v cty.Value) bool { return isBlank(unmark(v, marks)) })
		if !slices.ContainsFunc(kept, func(v cty.Value) bool { return !isNamed(v) }) {
			v = cty.ListVal(kept)
		}
	}
	if v == cty.NilVal || err != nil {
		return cty.NilVal, false
	}
	return v.WithMarks(marks), true
}

func isKnownList(v cty.Value) bool { return v.IsKnown() && !v.IsNull() && isIndexed(v.Type()) }

func isBlank(v cty.Value) bool { return v.IsNull() || v.RawEquals(cty.StringVal("")) }

// isNamed reports whether v is a string that cannot be null or empty.
func isNamed(v cty.Value) bool {
	if v.Type() != cty.String || !neverNull(v) {
		return false
	}
	t := TermOf(v)
	if t == nil {
		return v.IsKnown() && !isBlank(unmark(v, cty.ValueMarks{}))
	}
	if t.op == opTemplate {
		return slices.ContainsFunc(t.operands, isNamed)
	}
	return convention.IsIdentity(t.attribute.Path)
}

// firstOf returns the first argument that is not passed over, if it is sure to be taken.
func firstOf(args []cty.Value, marks cty.ValueMarks, passed, taken func(cty.Value) bool) cty.Value {
	for _, arg := range args {
		arg = unmark(arg, marks)
		if !passed(arg) && taken(arg) {
			return arg
		} else if !passed(arg) {
			break
		}
	}
	return cty.NilVal
}

// formatParts reads a format whose only verb is %s as a template. It returns nil for any other.
func formatParts(args []cty.Value, marks cty.ValueMarks) (parts []cty.Value) {
	format := unmark(args[0], marks)
	if format.Type() != cty.String || !format.IsKnown() || format.IsNull() {
		return nil
	}
	texts := strings.Split(format.AsString(), "%s")
	if len(texts) != len(args) || strings.Count(format.AsString(), "%") != len(args)-1 {
		return nil
	}
	for i, text := range texts {
		if i > 0 {
			parts = append(parts, args[i])
		}
		parts = append(parts, cty.StringVal(text))
	}
	return parts
}

// termOfCall returns the term of a call that unknown arguments block, over as little of them as decides it.
func (ev *Evaluator) termOfCall(name string, args []cty.Value) cty.Value {
	switch function := funcs.Lookup(name); {
	case function.Needs == funcs.Moment:
		ev.situated++
		if !ev.Timeless {
			return ev.unknown(cty.DynamicPseudoType, Term{op: opVolatile, name: name + "()"})
		}
	case (function.Flow == funcs.Counts || function.Flow == funcs.ListsKeys) && len(args) == 1:
		args = []cty.Value{ev.selection(args[0], shape)}
	case function.Flow == funcs.LooksUp && len(args) == 2:
		return ev.index(args[0], args[1])
	case function.Flow == funcs.LooksUp && len(args) == 3:
		args = []cty.Value{ev.index(args[0], args[1]), ev.selection(args[0], shape), args[2]}
	}
	return ev.blockedCall(cty.DynamicPseudoType, name, args...)
}
