package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/refgraph/refgraph/internal/lang/inside"
)

// containsString searches a sequence of known strings for a known string.
func containsString(args []cty.Value) (cty.Value, bool) {
	if len(args) != 2 || !present(args...) || !isSequence(args[0].Type()) || args[1].Type() != cty.String {
		return cty.NilVal, false
	}
	found, want := false, args[1].AsString()
	for _, v := range args[0].Elements() {
		if v.IsMarked() || !present(v) || v.Type() != cty.String {
			return cty.NilVal, false
		}
		found = found || v.AsString() == want
	}
	return cty.BoolVal(found), true
}

// guardSearch allows for cty walking the value sought at every comparison.
func guardSearch(args []cty.Value) error {
	return refuseIf(present(args[0]) && isSequence(args[0].Type()) &&
		exceeds(args[0].LengthInt(), measure(args[1]).elements, maxComparisons))
}

func index(args []cty.Value) (cty.Value, error) {
	if !isIndexed(args[0].Type()) {
		return cty.NilVal, errType
	}
	for i, v := range args[0].Elements() {
		if equal := v.Equals(args[1]); !equal.IsKnown() {
			return cty.UnknownVal(cty.Number), nil
		} else if equal.True() {
			return i, nil
		}
	}
	return cty.NilVal, reason("the value is not in the list")
}

func distinct(args []cty.Value) (cty.Value, error) {
	list := args[0]
	if !inside.IsWhollyKnown(list) {
		return cty.UnknownVal(list.Type()), nil
	}
	var seen valueSet
	var kept []cty.Value
	for _, v := range list.Elements() {
		if seen.add(v) {
			kept = append(kept, v)
		}
	}
	return listOf(list.Type().ElementType(), kept), seen.err()
}

func matchKeys(args []cty.Value) (cty.Value, error) {
	values := args[0]
	ty, _ := convert.UnifyUnsafe([]cty.Type{args[1].Type(), args[2].Type()})
	if ty == cty.NilType {
		return cty.NilVal, errType
	}
	if values.LengthInt() != args[1].LengthInt() {
		return cty.NilVal, reason("the keys and the values differ in number")
	}
	keys, err := convertTo(args[1], ty)
	if err != nil {
		return cty.NilVal, err
	}
	wanted, err := convertTo(args[2], ty)
	if err != nil {
		return cty.NilVal, err
	}
	if wanted.LengthInt() == 0 {
		return cty.ListValEmpty(values.Type().ElementType()), nil
	}
	if !inside.IsWhollyKnown(keys) || !inside.IsWhollyKnown(wanted) {
		return cty.UnknownVal(values.Type()), nil
	}
	var set valueSet
	for _, v := range wanted.Elements() {
		set.add(v)
	}
	var kept []cty.Value
	for i, key := range keys.Elements() {
		if _, ok := set.find(key); ok {
			kept = append(kept, values.Index(i))
		}
	}
	return listOf(values.Type().ElementType(), kept), set.err()
}

// A valueSet holds wholly known, unmarked values of one type. Once too many
// hashes have collided its answers are void, and err says so.
type valueSet struct {
	buckets map[any][]cty.Value
	misses  int
}

// add reports whether v is new.
func (s *valueSet) add(v cty.Value) bool {
	hash, found := s.find(v)
	if !found {
		if s.buckets == nil {
			s.buckets = map[any][]cty.Value{}
		}
		s.buckets[hash] = append(s.buckets[hash], v)
	}
	return !found
}

func (s *valueSet) find(v cty.Value) (hash any, found bool) {
	switch {
	case v.IsNull():
	case v.Type() == cty.String:
		hash = v.AsString()
		return hash, len(s.buckets[hash]) > 0
	case v.Type() == cty.Number:
		// cty hashes only ten digits, and tells 0 from -0.
		hash = toFloat(v)
	default:
		hash = v.Hash()
	}
	for _, other := range s.buckets[hash] {
		if s.err() != nil || other.Equals(v).True() {
			return hash, true
		}
		s.misses += collisionCost(v)
	}
	return hash, false
}

func (s *valueSet) err() error { return refuseIf(s.misses > maxComparisons) }
