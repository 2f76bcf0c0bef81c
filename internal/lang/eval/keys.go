package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/inside"
)

// Covers reports whether in stands for the unknown keys of a set, and those
// surely hold the key of another revision's instance, or all that it stands for.
func (in *Instance) Covers(other *Instance) bool {
	if !in.isOverUnknownSet() || !Same(in.body.frame.scope.call.expansion(), other.body.frame.scope.call.expansion()) {
		return false
	}
	var wanted []string
	switch key, isKnown := other.Addr.Key.(addrs.StringKey); {
	case isKnown:
		wanted = membersOf(cty.TupleVal([]cty.Value{cty.StringVal(string(key))}))
	case other.isOverUnknownSet():
		wanted = membersOf(other.forEach())
	default:
		return false
	}
	held := membersOf(in.forEach())
	return !slices.ContainsFunc(wanted, func(member string) bool { return !slices.Contains(held, member) })
}

func (in *Instance) forEach() cty.Value { return in.Scope().Instances(in.Object).value }

func (in *Instance) isOverUnknownSet() bool {
	if in.Addr.Key != (addrs.AnyKey{}) || in.Object.Count != nil {
		return false
	}
	return in.forEach().Type().IsSetType() && !inside.IsWhollyKnown(in.forEach())
}

// anyMember is the same in every revision.
var anyMember = retyped(cty.DynamicVal.Mark(&Term{op: opBound, name: "member", digest: digest{1}, digested: true}), cty.String)

// At returns an instance of an unknown set as it is for one key, which may be
// unknown: two revisions can be compared so, though their sets differ. Any other instance stays as it is.
func (in *Instance) At(key addrs.InstanceKey) *Instance {
	if !in.isOverUnknownSet() {
		return in
	}
	member := anyMember
	if name, isKnown := key.(addrs.StringKey); isKnown {
		member = cty.StringVal(string(name))
	}
	member = member.WithMarks(marksOf(in.forEach()))
	f := *in.body.frame
	f.member = &member
	one := &Instance{Addr: in.Addr, Object: in.Object, Tree: in.Tree}
	one.Addr.Key = key
	one.body = newBody(&f, in, nil, in.Object.Args, in.body.schema, in.body.exact)
	return one
}

// membersOf returns the identities of a collection's elements. An unknown that
// holds any number of them has one for all.
func membersOf(v cty.Value) (members []string) {
	v = narrowed(open(v))
	t := TermOf(v)
	ofEach := func(elements []cty.Value) []string {
		for _, element := range elements {
			members = append(members, Identity(element))
		}
		return members
	}
	switch plain, _ := v.Unmark(); {
	case v.IsKnown() && !v.IsNull() && (isIndexed(v.Type()) || v.Type().IsSetType()):
		return ofEach(plain.AsValueSlice())
	case t == nil:
	case t.op == opSet:
		return ofEach(t.operands)
	case t.op == opConversion && len(t.operands) == 1, t.isCall(awaits), t.isCall(mayAwait):
		return membersOf(t.operands[0])
	case t.op == opCall && slices.Contains(keepingMembers, t.name):
		for _, operand := range t.operands {
			members = append(members, membersOf(operand)...)
		}
		return members
	}
	return []string{"all of " + Identity(v)}
}

// keepingMembers holds the functions whose result has each element of each argument, and no other.
var keepingMembers = []string{"concat", "distinct", "reverse", "setunion", "sort"}
