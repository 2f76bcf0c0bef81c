package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config/convention"
	"github.com/refgraph/refgraph/internal/lang/inside"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
)

// Detach returns v with terms that no longer depend on their evaluator, so that
// other roots and goroutines can share it. It holds nothing lazy.
func Detach(v cty.Value) cty.Value {
	return DetachAs(v, func(part cty.Value) []unknowns.Unknown { return namedIn(part) })
}

// namedIn returns what the [Sources] of some values stand for.
func namedIn(values ...cty.Value) (named []unknowns.Unknown) {
	eachSource(values, func(t *Term) { named = append(named, t.named()...) })
	return unknowns.Distinct(named)
}

// DetachAs is [Detach] for a caller that says what each unknown part stands for.
func DetachAs(v cty.Value, name func(part cty.Value) []unknowns.Unknown) cty.Value {
	if v == cty.NilVal || inside.IsWhollyKnown(v) {
		return v
	}
	marks := cty.ValueMarks{}
	ty := v.Type()
	v = unmark(narrowed(unmark(v, marks)), marks)
	if a := TermOf(v).Attribute(); len(a.Path) == 1 {
		if argument, echoes := convention.Echoed(a.Instance.Addr, a.Path[0]); echoes {
			return DetachAs(a.Instance.Attribute(argument), name).WithMarks(marks)
		}
	}
	if v.IsKnown() && !holdsLazy(v.Type()) {
		if inside.IsWhollyKnown(v) {
			return v.WithMarks(marks)
		}
		return mapElements(v, func(_ addrs.Step, element cty.Value) cty.Value { return DetachAs(element, name) }).WithMarks(marks)
	}
	detached := &Term{op: opNamed, digest: digestOfTerm(v), digested: true, origins: append([]string{}, Origins(v)...), unknowns: name(v)}
	plain, _ := retyped(v, ty).Unmark()
	return plain.Mark(detached).WithMarks(marks)
}

// digestOfTerm returns the digest that keeps a detached value the [Same] as the original.
func digestOfTerm(v cty.Value) digest {
	if t := TermOf(v); t != nil {
		return t.sum()
	}
	return digestOf(v)
}
