package plan

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/inside"
)

var null = cty.NullVal(cty.DynamicPseudoType)

func valueIn(values map[string]cty.Value, name string) cty.Value {
	if v, ok := values[name]; ok {
		return v
	}
	return null
}

func namesIn(a, b map[string]cty.Value) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.Compact(names)
}

func isPresent(v cty.Value) bool { return v.IsKnown() && !v.IsNull() }

func isMapping(v cty.Value) bool {
	return isPresent(v) && (v.Type().IsMapType() || v.Type().IsObjectType())
}

func isSequence(v cty.Value) bool { return isPresent(v) && !isMapping(v) && v.CanIterateElements() }

// membersOf returns a new map, which is empty for what is no mapping. Members take the marks of v.
func membersOf(v cty.Value) map[string]cty.Value {
	members := map[string]cty.Value{}
	if isMapping(v) {
		v, marks := v.Unmark()
		for key, member := range v.Elements() {
			members[key.AsString()] = member.WithMarks(marks)
		}
	}
	return members
}

// elementsOf is membersOf for a sequence.
func elementsOf(v cty.Value) (elements []cty.Value) {
	if isSequence(v) {
		v, marks := v.Unmark()
		for _, element := range v.Elements() {
			elements = append(elements, element.WithMarks(marks))
		}
	}
	return elements
}

// same is [eval.Same]. With typed, as for an argument that takes any type, a list is not a tuple, nor one type of null another.
func same(a, b cty.Value, typed bool) bool {
	return eval.Same(a, b) && (!typed || eval.SameTypes(a, b))
}

// differ reports whether two values differ whatever their unknowns are. Unless
// typed, it allows for a provider that converts primitives and drops nulls.
func differ(a, b cty.Value, typed bool) bool {
	if isOtherName(a, b) || isOtherName(b, a) {
		return true
	}
	a, _ = a.Unmark()
	b, _ = b.Unmark()
	switch {
	case !a.IsKnown() || !b.IsKnown():
		return a.IsNull() && b.Range().DefinitelyNotNull() || b.IsNull() && a.Range().DefinitelyNotNull()
	case typed && inside.IsWhollyKnown(a) && inside.IsWhollyKnown(b):
		return !same(a, b, true)
	case a.IsNull() || b.IsNull():
		return a.IsNull() != b.IsNull()
	case isMapping(a) && isMapping(b):
		x, y := membersOf(a), membersOf(b)
		return slices.ContainsFunc(namesIn(x, y), func(name string) bool {
			_, inX := x[name]
			_, inY := y[name]
			return typed && inX != inY || differ(valueIn(x, name), valueIn(y, name), typed)
		})
	case isSequence(a) && isSequence(b):
		return !slices.EqualFunc(elementsOf(a), elementsOf(b), func(x, y cty.Value) bool { return !differ(x, y, typed) })
	case typed:
		return true
	}
	x, y := asText(a), asText(b)
	return x != cty.NilVal && y != cty.NilVal && !x.RawEquals(y) && !sameDocument(x.AsString(), y.AsString())
}

// differInAnyType is differ for an argument of which nothing is known: a list
// may be a set, and what is absent from a block may have a default. Only the keys
// of an outermost mapping, which is no block, are sure to count.
func differInAnyType(a, b cty.Value, outermost bool) bool {
	switch {
	case isMapping(a) && isMapping(b):
		x, y := membersOf(a), membersOf(b)
		return slices.ContainsFunc(namesIn(x, y), func(name string) bool {
			old, now := valueIn(x, name), valueIn(y, name)
			return outermost && differ(old, now, false) && (old.IsNull() || now.IsNull()) || differInAnyType(old, now, false)
		})
	case isSequence(a) && isSequence(b):
		x, y := elementsOf(a), elementsOf(b)
		return len(x)+len(y) <= 2*maxUnmatched && (hasOneUnlike(x, y) || hasOneUnlike(y, x))
	}
	return isPresent(a) && isPresent(b) && differ(a, b, false)
}

func hasOneUnlike(members, others []cty.Value) bool {
	return slices.ContainsFunc(members, func(member cty.Value) bool {
		return !slices.ContainsFunc(others, func(other cty.Value) bool { return !differInAnyType(member, other, false) })
	})
}

func asText(v cty.Value) cty.Value {
	if text, err := funcs.Convert(v, cty.String); err == nil {
		return text
	}
	return cty.NilVal
}

// sameDocument reports whether two texts spell one JSON object or array.
func sameDocument(a, b string) bool {
	var x, y any
	return strings.ContainsAny(a, "{[") && json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil && reflect.DeepEqual(x, y)
}

// sameSensitivity reports whether two values that are the same are sensitive in
// the same parts. A real plan updates an instance for no more than that.
func sameSensitivity(a, b cty.Value) bool {
	if a.HasMark(funcs.Sensitive) || b.HasMark(funcs.Sensitive) {
		return a.HasMark(funcs.Sensitive) == b.HasMark(funcs.Sensitive)
	}
	if !a.HasMarkDeep(funcs.Sensitive) && !b.HasMarkDeep(funcs.Sensitive) || !isPresent(a) || !isPresent(b) {
		return true
	}
	return maps.EqualFunc(membersOf(a), membersOf(b), sameSensitivity) && slices.EqualFunc(elementsOf(a), elementsOf(b), sameSensitivity)
}
