package eval

import (
	"reflect"

	"github.com/zclconf/go-cty/cty"
)

// A lazy is an object whose attributes are worked out as they are read: an
// instance of a resource or a module, or a nested block. It travels through
// tuples, objects and loops inside a capsule.
type lazy interface {
	attr(name string) (cty.Value, error)
	// all returns the whole object, whose attributes may be lazy in turn. It is
	// unknown where they cannot be listed.
	all() cty.Value
}

var lazyType = cty.Capsule("object", reflect.TypeFor[lazy]())

func lazyValue(l lazy) cty.Value { return cty.CapsuleVal(lazyType, &l) }

func asLazy(v cty.Value) (lazy, cty.ValueMarks, bool) {
	if v.Type() != lazyType || !v.IsKnown() || v.IsNull() {
		return nil, nil, false
	}
	v, marks := v.Unmark()
	return *v.EncapsulatedValue().(*lazy), marks, true
}

// open returns a lazy object as a plain one, and any other value as it is.
func open(v cty.Value) cty.Value {
	if l, marks, ok := asLazy(v); ok {
		return l.all().WithMarks(marks)
	}
	return v
}

// force opens every lazy object in v, for something that looks at all of it.
func (ev *Evaluator) force(v cty.Value) (cty.Value, error) {
	if err := ev.weigh(v); err != nil {
		return cty.NilVal, err
	}
	return ev.openAll(v)
}

func (ev *Evaluator) openAll(v cty.Value) (cty.Value, error) {
	if ev.IsLargeAndKnown(v) || !holdsLazy(v.Type()) {
		return v, nil
	}
	v, marks := open(v).Unmark()
	switch {
	case !v.IsKnown():
		return cty.DynamicVal.WithMarks(marks), nil
	case v.IsNull():
		return cty.NullVal(cty.DynamicPseudoType).WithMarks(marks), nil
	}
	var tuple []cty.Value
	object, isObject := map[string]cty.Value{}, v.Type().IsObjectType() || v.Type().IsMapType()
	for key, element := range v.Elements() {
		element, err := ev.openAll(element)
		if err == nil {
			err = ev.spend(1)
		}
		if err != nil {
			return cty.NilVal, err
		}
		if isObject {
			object[key.AsString()] = element
		} else {
			tuple = append(tuple, element)
		}
	}
	if isObject {
		return cty.ObjectVal(object).WithMarks(marks), nil
	}
	return cty.TupleVal(tuple).WithMarks(marks), nil
}

func holdsLazy(ty cty.Type) bool { return holdsType(ty, cty.Type.IsCapsuleType) }
