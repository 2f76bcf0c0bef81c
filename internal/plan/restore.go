package plan

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/text"
)

// A form says which parts of an argument are maps, which its value does not always show.
type form struct {
	ty    cty.Type      // dynamic where the value shows it, and nil where nothing does
	field *schema.Field // of blocks; else nil
	// inBlock says that it is one of the field's blocks.
	inBlock bool
}

func formOf(field *schema.Field) form {
	switch {
	case field == nil:
		return form{}
	case field.Block != nil:
		return form{field: field, inBlock: field.Nesting == schema.Single}
	}
	return form{ty: field.Type}
}

// isMap reports whether a value of this form is a map, and whether that is known.
func (f form) isMap(v cty.Value) (is, known bool) {
	switch {
	case f.field != nil:
		return !f.inBlock && f.field.Nesting == schema.Map, true
	case f.ty == cty.NilType:
		return true, false
	case f.ty == cty.DynamicPseudoType:
		return v.Type().IsMapType(), true
	}
	return f.ty.IsMapType(), true
}

// part returns the form of a member, or for "" of an element.
func (f form) part(name string) form {
	switch {
	case f.inBlock && f.field != nil:
		return formOf(f.field.Block.Field(name))
	case f.field != nil || f.ty == cty.NilType:
		return form{field: f.field, inBlock: f.field != nil || name == ""}
	case f.ty.IsCollectionType():
		return form{ty: f.ty.ElementType()}
	case f.ty.IsObjectType() && f.ty.HasAttribute(name):
		return form{ty: f.ty.AttributeType(name)}
	}
	return form{ty: cty.DynamicPseudoType}
}

// restore returns after, with the part at a path taken from before. Both tools
// follow .name only into an object and ["name"] only into a map, and ignore
// nothing otherwise. But a last ["name"] on what is no map ignores all of that.
func restore(before, after cty.Value, path hcl.Traversal, f form) cty.Value {
	if len(path) == 0 {
		return before
	}
	if !before.IsKnown() || !after.IsKnown() {
		return after
	}
	step := config.PathOf(path[:1])[0]
	name, isName := step.(addrs.Name)
	_, isIndex := path[0].(hcl.TraverseIndex)
	switch isMap, known := f.isMap(after); {
	case !isName:
		return restoreElement(before, after, step, path[1:], f)
	case isIndex && len(path) == 1 && isMap:
		return restoreKey(before, after, string(name), f)
	case isIndex && len(path) == 1:
		return before
	case !isIndex && f.inBlock: // where an argument that is absent is null
		return restoreArgument(before, after, string(name), path[1:], f)
	case isIndex == isMap:
		return restoreMember(before, after, string(name), func(was, is cty.Value) cty.Value { return restore(was, is, path[1:], f.part(string(name))) })
	case !known:
		return restoreMember(before, after, string(name), func(was, is cty.Value) cty.Value { return perhaps(restore(was, is, path[1:], form{}), is) })
	}
	return after
}

// perhaps returns a value that may be either of two, as only a provider's schema would tell.
func perhaps(kept, written cty.Value) cty.Value {
	if eval.Same(kept, written) {
		return written
	}
	u := unknowns.Unknown{Kind: unknowns.Provider, Name: "ignore_changes"}
	u.Summary = text.Sentencef("%s names a part with a dot, which ignores nothing if that is the key of a map", u.Name)
	u.Remedy = text.Sentencef("Write a key as %s.", `["key"]`)
	return eval.UnknownOf(u, u.Name, kept, written)
}

func restoreElement(before, after cty.Value, step addrs.Step, rest hcl.Traversal, f form) cty.Value {
	index, isIndex := step.(addrs.Index)
	now, marks := after.Unmark()
	olds, nows := elementsOf(before), elementsOf(now)
	if !isIndex || int(index) >= min(len(olds), len(nows)) || now.Type().IsSetType() {
		return after
	}
	nows[index] = restore(olds[index], nows[index], rest, f.part(""))
	return like(now, cty.TupleVal(nows)).WithMarks(marks)
}

func restoreArgument(before, after cty.Value, name string, rest hcl.Traversal, f form) cty.Value {
	if !isMapping(before) || !isMapping(after) {
		return after
	}
	now, marks := after.Unmark()
	nows := membersOf(now)
	nows[name] = restore(valueIn(membersOf(before), name), valueIn(nows, name), rest, f.part(name))
	if _, had := membersOf(before)[name]; !had && nows[name].IsNull() {
		delete(nows, name)
	}
	return cty.ObjectVal(nows).WithMarks(marks)
}

// restoreMember does nothing unless both sides have the member.
func restoreMember(before, after cty.Value, name string, merge func(was, is cty.Value) cty.Value) cty.Value {
	now, marks := after.Unmark()
	nows := membersOf(now)
	was, had := membersOf(before)[name]
	is, has := nows[name]
	if !had || !has {
		return after
	}
	nows[name] = merge(was, is)
	return like(now, cty.ObjectVal(nows)).WithMarks(marks)
}

// restoreKey lets the key of a map neither come, go nor change.
func restoreKey(before, after cty.Value, key string, f form) cty.Value {
	now, marks := after.Unmark()
	nows := membersOf(now)
	delete(nows, key)
	if was, had := membersOf(before)[key]; had {
		nows[key] = was
	}
	switch {
	case len(nows) == 0 && now.IsNull():
		return after
	case len(nows) == 0 && before.IsNull() && f.ty != cty.DynamicPseudoType: // to a provider, no map is an empty one
		return before
	}
	return like(now, cty.ObjectVal(nows)).WithMarks(marks)
}

// like returns a tuple or an object as a list or a map, if the model is one and the elements allow it.
func like(model, v cty.Value) cty.Value {
	switch ty := model.Type(); {
	case ty.IsCollectionType() && v.LengthInt() == 0:
		return cty.MapValEmpty(ty.ElementType())
	case ty.IsListType() && cty.CanListVal(v.AsValueSlice()):
		return cty.ListVal(v.AsValueSlice())
	case ty.IsMapType() && cty.CanMapVal(v.AsValueMap()):
		return cty.MapVal(v.AsValueMap())
	}
	return v
}
