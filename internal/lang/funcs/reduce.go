package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/refgraph/refgraph/internal/lang/inside"
)

func allTrue(args []cty.Value) (cty.Value, error) {
	for _, v := range args[0].Elements() {
		if !v.IsKnown() {
			return cty.UnknownVal(cty.Bool), nil
		}
		if v.IsNull() || v.False() {
			return cty.False, nil
		}
	}
	return cty.True, nil
}

func anyTrue(args []cty.Value) (cty.Value, error) {
	result := cty.False
	for _, v := range args[0].Elements() {
		if !v.IsKnown() {
			result = cty.UnknownVal(cty.Bool)
		} else if !v.IsNull() && v.True() {
			return cty.True, nil
		}
	}
	return result, nil
}

func sum(args []cty.Value) (cty.Value, error) {
	if !isSequence(args[0].Type()) || args[0].LengthInt() == 0 {
		return cty.NilVal, reason("the argument is not a sequence of numbers, or is empty")
	}
	if !inside.IsWhollyKnown(args[0]) {
		return cty.UnknownVal(cty.Number), nil
	}
	terms := args[0].AsValueSlice()
	for i, v := range terms {
		if v.IsNull() {
			return cty.NilVal, errNull
		}
		var err error
		if terms[i], err = convertTo(v, cty.Number); err != nil {
			return cty.NilVal, err
		}
	}
	total := terms[0]
	for _, v := range terms[1:] {
		total = total.Add(v)
	}
	return total, nil
}

const errNotOne reason = "the argument is not a sequence of at most one element"

func oneFunc() function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.DynamicPseudoType}},
		Type:   oneType,
		Impl:   one,
	})
}

func oneType(args []cty.Value) (cty.Type, error) {
	switch ty := args[0].Type(); {
	case ty.IsListType() || ty.IsSetType():
		return ty.ElementType(), nil
	case !ty.IsTupleType() || ty.Length() > 1:
		return cty.NilType, errNotOne
	case ty.Length() == 1:
		return ty.TupleElementType(0), nil
	}
	return cty.DynamicPseudoType, nil
}

func one(args []cty.Value, ty cty.Type) (_ cty.Value, err error) {
	defer rescue(&err)
	switch v := args[0]; {
	case !v.Length().IsKnown():
		return cty.UnknownVal(ty), nil
	case v.LengthInt() == 0:
		return cty.NullVal(ty), nil
	case v.LengthInt() == 1:
		return v.AsValueSlice()[0], nil
	}
	return cty.NilVal, errNotOne
}

// coalesceStrings answers where every argument is a known string or a null.
func coalesceStrings(args []cty.Value) (cty.Value, bool) {
	first, found := cty.NilVal, false
	for _, v := range args {
		if !v.IsKnown() || v.Type() != cty.String && v.Type() != cty.DynamicPseudoType {
			return cty.NilVal, false
		}
		if !found && !v.IsNull() && v.AsString() != "" {
			first, found = v, true
		}
	}
	return first, found
}

// guardUnify is for functions that find one type for all their arguments.
func guardUnify(args []cty.Value) error {
	return refuseIf(unifiedElements(args) > maxUnified)
}

// unifiedElements bounds how many types cty unifies for args. A collection
// has one element type, however long it is.
func unifiedElements(args []cty.Value) int {
	n := 0
	for _, v := range args {
		if ty := v.Type(); ty.IsCollectionType() && ty.ElementType().IsPrimitiveType() {
			n++
		} else {
			n += measure(v).elements
		}
	}
	return n
}
