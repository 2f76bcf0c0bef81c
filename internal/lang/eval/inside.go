package eval

import (
	"reflect"

	"github.com/zclconf/go-cty/cty"
)

// inside returns what a value holds, for two questions that cty has no quick way to answer.
func inside(v *cty.Value) reflect.Value { return reflect.ValueOf(v).Elem().Field(1).Elem() }

var unknownInside = inside(&cty.DynamicVal).Type()

// isMarkedUnknown is asked of nearly every value. [cty.Value.IsKnown] copies the marks to look beneath them.
func isMarkedUnknown(v cty.Value) bool {
	if !v.IsMarked() {
		return false
	}
	beneath := inside(&v).Field(0).Elem()
	return beneath.IsValid() && beneath.Type() == unknownInside
}

// Contents is equal for the copies of one large collection, and for nothing else.
type Contents struct {
	elements any // a pointer, which keeps them from being collected
	length   int
	kind     [2]bool // whether it is a list, and a map
}

// ContentsOf reports false for what is small, marked, or no list, tuple, map or object.
func ContentsOf(v cty.Value) (Contents, bool) {
	if v == cty.NilVal {
		return Contents{}, false
	}
	inner := inside(&v)
	if kind := inner.Kind(); kind != reflect.Map && kind != reflect.Slice || inner.Len() < manyElements {
		return Contents{}, false
	}
	kept := v // so that only a large value is moved to the heap
	return Contents{inside(&kept).UnsafePointer(), inner.Len(), [2]bool{v.Type().IsListType(), v.Type().IsMapType()}}, true
}
