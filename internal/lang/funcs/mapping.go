package funcs

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/inside"
)

const errNoKey reason = "the key is absent and there is no default"

func lookup(args []cty.Value) (cty.Value, error) {
	if len(args) != 2 && len(args) != 3 {
		return cty.NilVal, errArity
	}
	plain, marks := unmarkEach(args[:2])
	m, key, ty := plain[0], plain[1], args[0].Type()
	if m.IsNull() || key.IsNull() {
		return cty.NilVal, errNull
	}
	if !isMapping(ty) && ty != cty.DynamicPseudoType {
		return cty.NilVal, errType
	}
	key, err := safelyConvert(key, cty.String)
	if err != nil {
		return cty.NilVal, err
	}
	result := cty.DynamicPseudoType
	if ty.IsMapType() {
		result = ty.ElementType()
	}
	var fallback cty.Value
	if len(args) == 3 {
		if fallback, err = safelyConvert(args[2], result); err != nil {
			return cty.NilVal, err
		}
	}
	switch {
	case !m.IsKnown() || !key.IsKnown():
		return unknownFrom(result, args...), nil
	case ty.IsObjectType() && ty.HasAttribute(key.AsString()):
		return m.GetAttr(key.AsString()).WithMarks(marks...), nil
	case ty.IsMapType() && m.HasIndex(key).True():
		return m.Index(key).WithMarks(marks...), nil
	case len(args) == 3:
		return fallback.WithMarks(marks...), nil
	}
	return cty.NilVal, errNoKey
}

// safelyConvert is convertTo for a value that has not been measured.
func safelyConvert(v cty.Value, want cty.Type) (cty.Value, error) {
	if want != cty.DynamicPseudoType && measure(v).tooLarge() {
		return cty.NilVal, ErrTooLarge
	}
	return convertTo(v, want)
}

// mergeKnown merges known mappings. The result is a map only if all of them
// are maps of one type.
func mergeKnown(args []cty.Value) (cty.Value, bool) {
	total, sameMaps := 0, true
	for _, arg := range args {
		ty := arg.Type()
		if !arg.IsKnown() || !isMapping(ty) && ty != cty.DynamicPseudoType {
			return cty.NilVal, false
		}
		sameMaps = sameMaps && ty.IsMapType() && ty.Equals(args[0].Type())
		if !arg.IsNull() {
			total += arg.LengthInt()
		}
	}
	if total == 0 || total > maxElements {
		return cty.NilVal, false
	}
	merged := make(map[string]cty.Value, total)
	for _, arg := range args {
		switch {
		case arg.IsNull():
		case arg.Type().IsObjectType():
			for name := range arg.Type().AttributeTypes() {
				merged[name] = arg.GetAttr(name)
			}
		default:
			for key, v := range arg.Elements() {
				merged[key.AsString()] = v
			}
		}
	}
	if sameMaps {
		return cty.MapVal(merged), true
	}
	return cty.ObjectVal(merged), true
}

func keysKnown(args []cty.Value) (cty.Value, bool) {
	return projectMapping(args, func(key, _ cty.Value) cty.Value { return key })
}

func valuesKnown(args []cty.Value) (cty.Value, bool) {
	return projectMapping(args, func(_, v cty.Value) cty.Value { return v })
}

// projectMapping makes a list from a known map, or a tuple from a known object.
func projectMapping(args []cty.Value, pick func(key, v cty.Value) cty.Value) (cty.Value, bool) {
	if len(args) != 1 || !present(args[0]) || !isMapping(args[0].Type()) || args[0].LengthInt() == 0 {
		return cty.NilVal, false
	}
	picked := make([]cty.Value, 0, args[0].LengthInt())
	for key, v := range args[0].Elements() {
		picked = append(picked, pick(key, v))
	}
	if args[0].Type().IsMapType() {
		return cty.ListVal(picked), true
	}
	return cty.TupleVal(picked), true
}

func transpose(args []cty.Value) (cty.Value, error) {
	if !inside.IsWhollyKnown(args[0]) {
		return cty.UnknownVal(args[0].Type()), nil
	}
	owners := map[string][]cty.Value{}
	for key, list := range args[0].Elements() {
		if list.IsNull() {
			return cty.NilVal, errNull
		}
		for _, v := range list.Elements() {
			if v.IsNull() {
				return cty.NilVal, errNull
			}
			owners[v.AsString()] = append(owners[v.AsString()], key)
		}
	}
	if len(owners) == 0 {
		return cty.MapValEmpty(cty.List(cty.String)), nil
	}
	result := make(map[string]cty.Value, len(owners))
	for name, keys := range owners {
		result[name] = cty.ListVal(keys)
	}
	return bounded(cty.MapVal(result), nil)
}
