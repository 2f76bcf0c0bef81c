package eval

import (
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/inside"
	"github.com/refgraph/refgraph/internal/text"
)

// Show returns a value on one line, in the language's syntax. It leaves out
// what is [Hidden], and says where each unknown comes from.
func Show(v cty.Value) string {
	var b strings.Builder
	show(&b, v)
	return b.String()
}

func show(b *strings.Builder, v cty.Value) {
	switch {
	case v == cty.NilVal:
		b.WriteString("null")
	case countsAsSensitive(v):
		b.WriteString("(sensitive value)")
	case v.HasMark(private):
		b.WriteString("(not shown)")
	case v.HasMark(machine):
		b.WriteString("(a path on this machine)")
	case !v.IsKnown() || v.Type() == lazyType:
		showUnknown(b, v)
	case v.IsNull():
		b.WriteString("null")
	case v.Type() == cty.String:
		b.WriteString(quote(v.AsString()))
	case v.Type() == cty.Number:
		b.WriteString(v.AsBigFloat().Text('f', -1))
	case v.Type() == cty.Bool:
		b.WriteString(strconv.FormatBool(v.True()))
	default:
		showElements(b, v)
	}
}

func quote(s string) string {
	key := addrs.StringKey(s).String()
	return key[1 : len(key)-1]
}

// ShowName returns a key of an object as it would be written.
func ShowName(name string) string {
	if bare, ok := strings.CutPrefix(addrs.Name(name).String(), "."); ok {
		return bare
	}
	return quote(name)
}

func showElements(b *strings.Builder, v cty.Value) {
	start, end := "[", "]"
	if isMapping(v.Type()) && v.LengthInt() > 0 {
		start, end = "{ ", " }"
	} else if isMapping(v.Type()) {
		start, end = "{", "}"
	}
	b.WriteString(start)
	separator := ""
	for key, element := range v.Elements() {
		b.WriteString(separator)
		if isMapping(v.Type()) {
			b.WriteString(ShowName(key.AsString()) + " = ")
		}
		show(b, element)
		separator = ", "
	}
	b.WriteString(end)
}

// ForShow returns a value that no longer holds on to its evaluator, and is fit only
// for [Show]. Without origins, which take a search, an unknown is shown as no more than that.
func ForShow(v cty.Value, origins bool) cty.Value {
	if v == cty.NilVal || inside.IsWhollyKnown(v) {
		return v
	}
	marks := cty.ValueMarks{}
	v = unmark(v, marks)
	switch {
	case !origins:
		v = cty.DynamicVal
	case v.IsKnown():
		v = mapElements(v, func(_ addrs.Step, element cty.Value) cty.Value { return ForShow(element, origins) })
	default:
		v = cty.DynamicVal.Mark(&Term{op: opVolatile, shown: Show(v)})
	}
	return v.WithMarks(marks)
}

func showUnknown(b *strings.Builder, v cty.Value) {
	if t := TermOf(v); t != nil && t.shown != "" {
		b.WriteString(t.shown)
		return
	}
	if t := TermOf(v); t != nil && t.op == opSet {
		showElements(b, cty.TupleVal(t.operands))
		return
	}
	parts := Parts(v)
	if len(parts) == 1 {
		b.WriteString("(" + describe(v, "unknown: ", "unknown, from ") + ")")
		return
	}
	b.WriteByte('"')
	for _, part := range parts {
		if part.IsKnown() {
			quoted := quote(part.AsString())
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteString("${" + describe(part, "", "from ") + "}")
		}
	}
	b.WriteByte('"')
}

// describe tells an unknown that is its origin from one that is made of some.
func describe(v cty.Value, is, from string) string {
	origins, t := Origins(v), TermOf(narrowed(v))
	if t != nil && t.op == opBound {
		return "unknown key"
	} else if len(origins) == 0 {
		return "unknown"
	}
	for t != nil && (t.op == opConversion || t.op == opSelection && t.selector.depth == 0 && t.selector != shape && t.selector != isNull) {
		t = TermOf(t.operands[0])
	}
	if t != nil && t.op <= opVolatile && len(origins) == 1 {
		return is + origins[0]
	}
	return from + text.Some(origins, 3, ", ")
}
