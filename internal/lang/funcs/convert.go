package funcs

import (
	"maps"
	"math/big"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/refgraph/refgraph/internal/lang/inside"
)

// maxUnified bounds the elements for which cty is asked to find one common
// type, which takes it quadratic time.
const maxUnified = 10_000

// converter returns tostring, tolist or one of their kin.
func converter(want cty.Type) impl {
	return unary(func(v cty.Value) (cty.Value, error) {
		e := measure(v)
		if e.tooLarge() {
			return cty.NilVal, ErrTooLarge
		}
		v, err := convertTo(v, want)
		if err == nil && !v.IsKnown() {
			v = v.WithMarks(e.marks)
		}
		return v, err
	})
}

// Convert converts a value, whose size the caller has checked, to a declared
// type. It fails with ErrTooLarge where that would run away.
func Convert(v cty.Value, want cty.Type) (cty.Value, error) {
	// A set prints its numbers to hash them.
	if holdsNumberInSet(want, false) {
		for _, part := range cty.DeepValues(v) {
			part, _ = part.Unmark()
			if isRunawayNumber(part) && len(part.AsString()) <= 2*maxDigits {
				return cty.NilVal, ErrTooLarge
			}
		}
	}
	return convertTo(v, want)
}

// Unify converts v to the type that it shares with w.
func Unify(v, w cty.Value) (cty.Value, error) {
	if v.Type() == cty.DynamicPseudoType {
		return convertTo(v, w.Type())
	}
	if measure(v, w).elements > maxUnified {
		return cty.NilVal, ErrTooLarge
	}
	if ty, _ := convert.UnifyUnsafe([]cty.Type{v.Type(), w.Type()}); ty != cty.NilType {
		return Convert(v, ty)
	}
	return cty.NilVal, errType
}

func holdsNumberInSet(ty cty.Type, inSet bool) bool {
	var parts []cty.Type
	switch {
	case ty.IsCollectionType():
		parts = []cty.Type{ty.ElementType()}
	case ty.IsObjectType():
		parts = slices.Collect(maps.Values(ty.AttributeTypes()))
	case ty.IsTupleType():
		parts = ty.TupleElementTypes()
	}
	return inSet && ty == cty.Number || slices.ContainsFunc(parts, func(part cty.Type) bool { return holdsNumberInSet(part, inSet || ty.IsSetType()) })
}

// convertTo is convert.Convert for a value within the limits, made linear
// where the elements are alike and refused where it would run away.
func convertTo(v cty.Value, want cty.Type) (cty.Value, error) {
	if want == cty.DynamicPseudoType || want.IsPrimitiveType() && v.Type() == want {
		return v, nil
	}
	if n, isNumber := inside.Held(v).(*big.Float); isNumber && want == cty.String && n.Sign() > 0 {
		// cty searches for the shortest digits at its full precision, even of a port's number.
		if whole, accuracy := n.Int64(); accuracy == big.Exact && n.Prec() >= 64 {
			return cty.StringVal(strconv.FormatInt(whole, 10)), nil
		}
	}
	v, marks := v.Unmark()
	if present(v) {
		if want == cty.Number && isRunawayNumber(v) {
			return cty.NilVal, ErrTooLarge
		}
		if want.IsSetType() && isIndexed(v.Type()) && v.LengthInt() > fewElements && collisions(v) > maxComparisons {
			return cty.NilVal, ErrTooLarge
		}
		if collection, ok := collect(v, want); ok {
			return collection.WithMarks(marks), nil
		}
		if !want.IsPrimitiveType() && measure(v).elements > maxUnified {
			return cty.NilVal, ErrTooLarge
		}
	}
	v, err := convert.Convert(v, want)
	if err != nil {
		return cty.NilVal, errType
	}
	return v.WithMarks(marks), nil
}

// collect converts v to a collection type if its elements, each converted on
// its own, all have one type.
func collect(v cty.Value, want cty.Type) (cty.Value, bool) {
	ty := v.Type()
	switch {
	case ty.IsCollectionType() && !ty.HasDynamicTypes() && ty.TestConformance(want) == nil:
		return v, true
	case want.IsMapType() && isMapping(ty):
	case want.IsSetType() && isIndexed(ty):
	case want.IsListType() && (isIndexed(ty) || ty.IsSetType() && inside.IsWhollyKnown(v)):
	default:
		return cty.NilVal, false
	}
	var elems []cty.Value
	byName := map[string]cty.Value{}
	for key, elem := range v.Elements() {
		elem, err := convertTo(elem, want.ElementType())
		if err != nil || len(elems) > 0 && !elem.Type().Equals(elems[0].Type()) {
			return cty.NilVal, false
		}
		elems = append(elems, elem)
		if want.IsMapType() {
			byName[key.AsString()] = elem
		}
	}
	switch {
	case len(elems) == 0 || elems[0].Type() == cty.DynamicPseudoType:
		return cty.NilVal, false
	case want.IsMapType():
		return cty.MapVal(byName), true
	case want.IsSetType():
		return cty.SetVal(elems), true
	}
	return cty.ListVal(elems), true
}

// isRunawayNumber reports whether v is a string that spells a number which is
// slow to read or to print.
func isRunawayNumber(v cty.Value) bool {
	return present(v) && v.Type() == cty.String && isRunawayNumeral(v.AsString())
}

func isRunawayNumeral(s string) bool {
	if len(s) > 2*maxDigits {
		return true
	}
	n, err := cty.ParseNumberVal(s)
	return err == nil && digits(n) > maxDigits
}

// toInteger converts an unmarked value to a whole number, if it is one.
func toInteger(v cty.Value) (*big.Int, bool) {
	if !present(v) {
		return nil, false
	}
	v, err := convertTo(v, cty.Number)
	if err != nil || digits(v) > maxDigits || !v.AsBigFloat().IsInt() {
		return nil, false
	}
	n, _ := v.AsBigFloat().Int(nil)
	return n, true
}

// toCount converts an unmarked value to an int that is not negative.
func toCount(v cty.Value) (int, bool) {
	n, ok := toInteger(v)
	if !ok || n.Sign() < 0 || n.BitLen() > 31 {
		return 0, false
	}
	return int(n.Int64()), true
}

// toFloat returns the float64 nearest to a known number.
func toFloat(v cty.Value) float64 {
	f, _ := v.AsBigFloat().Float64()
	return f
}
