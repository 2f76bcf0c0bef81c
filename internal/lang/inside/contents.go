package inside

import (
	"reflect"
	"unsafe"

	"github.com/zclconf/go-cty/cty"
)

// ManyElements is the length from which a collection is large.
const ManyElements = 64

// Contents is equal for the copies of one large collection, and for nothing else.
type Contents struct {
	elements unsafe.Pointer // which keeps them from being collected
	length   int
	kind     [2]bool // whether it is a list, and a map
}

// ContentsOf reports false for what is small, marked, or no list, tuple, map or object.
func ContentsOf(v cty.Value) (Contents, bool) {
	held := reflect.ValueOf(Held(v))
	if kind := held.Kind(); kind != reflect.Map && kind != reflect.Slice || held.Len() < ManyElements {
		return Contents{}, false
	}
	return Contents{held.UnsafePointer(), held.Len(), [2]bool{v.Type().IsListType(), v.Type().IsMapType()}}, true
}
