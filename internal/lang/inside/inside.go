// Package inside reads a cty value as it lies in memory, for the questions that
// evaluation asks of nearly every value. On each step into a value, cty's own methods
// copy marks, sort keys and normalise names, which takes ten times as long as the step.
//
// Nothing here changes a value, and a test compares each answer with cty's.
package inside

import (
	"reflect"
	"unsafe"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/set"
)

// These mirror cty.Value, and what a marked one holds.
type (
	value struct {
		ty   cty.Type
		held any
	}
	marker struct {
		held  any
		marks cty.ValueMarks
	}
)

var (
	markerType  = reflect.TypeOf(Held(cty.True.Mark(0)))
	unknownType = reflect.TypeOf(Held(cty.DynamicVal))
)

// A program that imports refgraph may be built with a later cty.
func init() {
	if !isLaidOutAs[value](reflect.TypeFor[cty.Value]()) || !isLaidOutAs[marker](markerType) {
		panic("refgraph cannot read the values of this version of go-cty")
	}
}

func isLaidOutAs[T any](other reflect.Type) bool {
	ours := reflect.TypeFor[T]()
	if other.Kind() != reflect.Struct || other.NumField() != ours.NumField() {
		return false
	}
	for i := range ours.NumField() {
		if other.Field(i).Type != ours.Field(i).Type {
			return false
		}
	}
	return true
}

// Held returns what a value holds: nil for a null; a string, a bool or a *big.Float; an
// []any, a map[string]any or a set.Set[any] of what its parts hold; or else something opaque.
// Where it is marked, [Beneath] gives that. The caller must not change it.
func Held(v cty.Value) any { return (*value)(unsafe.Pointer(&v)).held }

// Beneath takes the marks off what a value holds. The caller must not change them.
func Beneath(held any) (any, cty.ValueMarks) {
	if reflect.TypeOf(held) != markerType {
		return held, nil
	}
	type iface struct {
		_    unsafe.Pointer
		data *marker
	}
	m := (*iface)(unsafe.Pointer(&held)).data
	return m.held, m.marks
}

func valueOf(ty cty.Type, held any) cty.Value { return *(*cty.Value)(unsafe.Pointer(&value{ty, held})) }

// Unmark is [cty.Value.Unmark], but the caller must not change the marks.
func Unmark(v cty.Value) (cty.Value, cty.ValueMarks) {
	held, marks := Beneath(Held(v))
	return valueOf(v.Type(), held), marks
}

// IsKnown is [cty.Value.IsKnown].
func IsKnown(v cty.Value) bool {
	held, _ := Beneath(Held(v))
	return reflect.TypeOf(held) != unknownType
}

// IsWhollyKnown is [cty.Value.IsWhollyKnown].
func IsWhollyKnown(v cty.Value) bool { return isWhollyKnown(Held(v)) }

func isWhollyKnown(held any) bool {
	held, _ = Beneath(held)
	switch held := held.(type) {
	case set.Set[any]:
		return isWhollyKnown(held.Values())
	case []any:
		for _, element := range held {
			if !isWhollyKnown(element) {
				return false
			}
		}
	case map[string]any:
		for _, member := range held {
			if !isWhollyKnown(member) {
				return false
			}
		}
	}
	return reflect.TypeOf(held) != unknownType
}

// Member returns that of a known object or map, if it has one of just that spelling and is not marked.
func Member(v cty.Value, name string) (cty.Value, bool) {
	members, _ := Held(v).(map[string]any)
	held, found := members[name]
	switch ty := v.Type(); {
	case !found:
		return cty.NilVal, false
	case ty.IsMapType():
		return valueOf(ty.ElementType(), held), true
	default:
		return valueOf(ty.AttributeTypes()[name], held), true
	}
}
