package policy

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/refgraph/refgraph/internal/lang/eval"
)

// A reader takes values apart, and remembers their marks and whether all could be read.
type reader struct {
	marks  cty.ValueMarks
	failed bool

	// partly says that it goes on past what it cannot read, and leaves marks where they are.
	partly bool
	unread []cty.Value
	names  map[string]cty.Value
	depth  int
}

func newReader() *reader { return &reader{marks: cty.ValueMarks{}, names: map[string]cty.Value{}} }

// fail notes a value that cannot be read.
func (r *reader) fail(v cty.Value) {
	r.failed = true
	r.unread = append(r.unread, v)
}

func (r *reader) plain(v cty.Value) cty.Value {
	if r.partly {
		return v
	}
	return eval.Unmark(v, r.marks)
}

// named is members for an object whose keys the user chooses.
func (r *reader) named(v cty.Value) map[string]cty.Value {
	if r.partly {
		return r.possibleMembers(v, true)
	}
	return r.members(v)
}

// members leaves out those that are null.
func (r *reader) members(v cty.Value) map[string]cty.Value {
	if r.partly {
		return r.possibleMembers(v, false)
	}
	members := map[string]cty.Value{}
	if v == cty.NilVal {
		return members
	}
	v = r.plain(v)
	if !v.IsKnown() || v.IsNull() || !v.Type().IsObjectType() && !v.Type().IsMapType() {
		r.failed = true
		return members
	}
	for key, member := range v.Elements() {
		if !member.IsNull() {
			members[key.AsString()] = member
		}
	}
	return members
}

func isSequence(v cty.Value) bool {
	ty := v.Type()
	return v.IsKnown() && !v.IsNull() && (ty.IsTupleType() || ty.IsListType() || ty.IsSetType())
}

func (r *reader) elements(v cty.Value) []cty.Value {
	if v == cty.NilVal {
		return nil
	}
	if r.partly {
		return eval.Elements(v)
	}
	if v = r.plain(v); !isSequence(v) {
		r.failed = true
		return nil
	}
	return v.AsValueSlice()
}

// text converts a primitive to a string. An unknown stays as it is, and so does cty.NilVal.
func (r *reader) text(v cty.Value) cty.Value {
	if v == cty.NilVal {
		return v
	}
	if v = r.plain(v); !v.IsKnown() {
		return v
	}
	text, err := convert.Convert(v, cty.String)
	if err != nil || v.IsNull() {
		r.fail(v)
		return cty.StringVal("")
	}
	return text
}

// name is text for a Sid or an Id, which is absent where it is empty.
func (r *reader) name(v cty.Value) cty.Value {
	if v = r.text(v); v != cty.NilVal && v.IsKnown() && textOf(v) == "" {
		return cty.NilVal
	}
	return v
}

// known is text for what must be known, or else have a stand-in.
func (r *reader) known(v cty.Value) string {
	if r.partly && v != cty.NilVal {
		return r.standIn(v)
	}
	if v = r.text(v); v == cty.NilVal || !v.IsKnown() {
		r.failed = true
		return ""
	}
	return v.AsString()
}

// values takes one string, or a sequence of them.
func (r *reader) values(v cty.Value) (values Values) {
	if v == cty.NilVal {
		return values
	}
	if !isSequence(v) && !r.partly {
		return Values{Items: []cty.Value{r.text(v)}}
	}
	for _, item := range r.elements(v) {
		values.Items = append(values.Items, r.text(item))
	}
	values.IsList = true
	return values
}

// only fails unless all of some members have one of the names.
func (r *reader) only(members map[string]cty.Value, names ...string) map[string]cty.Value {
	for name, member := range members {
		if !slices.Contains(names, name) {
			r.fail(member)
		}
	}
	return members
}
