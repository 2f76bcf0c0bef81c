package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/unknowns"
)

// Unknown returns an unknown that is the same as any other of an equal label
// and equal operands. The label is shown, so it must hold no value. It is put
// down to what its operands are, or where they are known, to something unsupported.
func Unknown(label string, operands ...cty.Value) cty.Value {
	return cty.DynamicVal.Mark(labelled(label, orUnsupported(namedIn(operands...), label), operands))
}

// UnknownOf is [Unknown] for what is itself one named thing, such as an environment variable.
func UnknownOf(u unknowns.Unknown, label string, operands ...cty.Value) cty.Value {
	t := labelled(label, []unknowns.Unknown{u}, operands)
	t.isItself = true
	return cty.DynamicVal.Mark(t)
}

// Derived is [Unknown] for the result of an operation, labelled with the [Origins] of its operands.
func Derived(operation string, operands ...cty.Value) cty.Value {
	label := cmp.Or(strings.Join(Origins(operands...), ", "), operation)
	return Unknown(label, append([]cty.Value{cty.StringVal(operation)}, operands...)...)
}

func orUnsupported(named []unknowns.Unknown, label string) []unknowns.Unknown {
	if named == nil {
		return []unknowns.Unknown{{Kind: unknowns.Unsupported, Name: label}}
	}
	return named
}

// labelled returns a term that keeps nothing of its operands but their digest.
func labelled(label string, named []unknowns.Unknown, operands []cty.Value) *Term {
	t := &Term{op: opNamed, name: label, operands: operands, unknowns: slices.Clip(named)}
	e := encoder{data: make([]byte, 0, 256)}
	e.term(t)
	t.digest = e.sum()
	t.digested = true
	t.operands = nil
	return t
}

// UnknownObject returns an unknown that is made from whole, and whose members a
// function gives: each can be the same in two objects that are not. The function must be pure.
func UnknownObject(whole cty.Value, member func(name string) cty.Value) cty.Value {
	v := Derived("object", whole)
	TermOf(v).members = member
	return v
}

// MemberOf reports false for anything but an [UnknownObject].
func MemberOf(v cty.Value, name string) (member cty.Value, ok bool) {
	t := TermOf(v)
	if t == nil || t.members == nil {
		return cty.NilVal, false
	}
	return withMarks(t.members(name), marksOf(v)), true
}
