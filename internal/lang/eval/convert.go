package eval

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/inside"
)

// conform fills in optional attributes, then converts.
func (ev *Evaluator) conform(v cty.Value, c config.Constraint) (cty.Value, error) {
	if c.Type == cty.DynamicPseudoType {
		return v, nil
	}
	v, err := ev.force(declaredOnly(v, c.Type))
	if err != nil {
		return v, err
	}
	return ev.convert(v, c)
}

// declaredOnly takes from lazy objects only the attributes that a type declares.
func declaredOnly(v cty.Value, ty cty.Type) cty.Value {
	l, marks, isLazy := asLazy(v)
	switch {
	case isLazy && ty.IsObjectType():
		object := map[string]cty.Value{}
		for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			if attribute, err := l.attr(name); err == nil {
				object[name] = attribute
			}
		}
		return cty.ObjectVal(object).WithMarks(marks)
	case !isLazy && ty.IsCollectionType() && v.IsKnown() && !v.IsNull() && v.CanIterateElements():
		v, marks = v.Unmark()
		if isLazyCollection(v) {
			v = mapElements(v, func(_ addrs.Step, element cty.Value) cty.Value { return declaredOnly(element, ty.ElementType()) })
		}
		return v.WithMarks(marks)
	}
	return v
}

func isLazyCollection(v cty.Value) bool {
	for _, element := range v.Elements() {
		return element.Type() == lazyType
	}
	return false
}

// convert is conform for a value that holds nothing lazy. It goes down to the
// unknown parts itself, as cty would move their terms or forget the defaults.
func (ev *Evaluator) convert(v cty.Value, c config.Constraint) (cty.Value, error) {
	ty := v.Type()
	switch {
	case c.Type == cty.DynamicPseudoType:
		return v, nil
	case TermOf(v).isCall(numberOrText):
		return ev.convert(inEitherType(v), c)
	case !v.IsKnown():
		return ev.convertUnknown(v, c), nil
	case inside.IsWhollyKnown(v):
		if c.Defaults != nil && !v.IsNull() {
			v = c.Defaults.Apply(v)
		}
		return outcome(funcs.Convert(v, c.Type))
	case isMapping(ty) != isMapping(c.Type) || c.Type.IsPrimitiveType():
		return cty.NilVal, errType
	}
	v, marks := v.Unmark()
	var err error
	if c.Type.IsObjectType() {
		v, err = ev.convertObject(v.AsValueMap(), c)
	} else {
		v, err = ev.convertCollection(v, c)
	}
	if err != nil {
		return cty.NilVal, err
	}
	return v.WithMarks(marks), nil
}

func (ev *Evaluator) convertObject(members map[string]cty.Value, c config.Constraint) (_ cty.Value, err error) {
	object := map[string]cty.Value{}
	for name := range c.Type.AttributeTypes() {
		member, given := members[name]
		if !given && !c.Type.AttributeOptional(name) {
			return cty.NilVal, errType
		} else if !given {
			member = none
		}
		inner, fallback := partOf(c, addrs.Name(name))
		if object[name], err = ev.convert(ev.orDefault(member, fallback), inner); err != nil {
			return cty.NilVal, err
		}
	}
	return cty.ObjectVal(object), nil
}

// orDefault returns v, or where that is null the fallback, which may be cty.NilVal.
func (ev *Evaluator) orDefault(v, fallback cty.Value) cty.Value {
	switch {
	case fallback == cty.NilVal || fallback.IsNull() || neverNull(inEitherType(v)):
		return v
	case v.IsKnown():
		return fallback
	}
	if t := TermOf(v); t.isCall("default") {
		return v
	}
	return ev.blockedCall(v.Type(), "default", v, fallback).WithMarks(marksOf(v))
}

func (ev *Evaluator) convertCollection(v cty.Value, c config.Constraint) (_ cty.Value, err error) {
	if c.Type.IsTupleType() && c.Type.Length() != v.LengthInt() {
		return cty.NilVal, errType
	}
	v = mapElements(v, func(step addrs.Step, element cty.Value) cty.Value {
		if err == nil {
			inner, _ := partOf(c, step)
			element, err = ev.convert(element, inner)
		}
		return element
	})
	if err != nil {
		return cty.NilVal, err
	}
	if inside.IsWhollyKnown(v) {
		return outcome(funcs.Convert(v, c.Type))
	}
	if c.Type.IsSetType() {
		_, marks := v.UnmarkDeep()
		set := ev.unknown(c.Type.WithoutOptionalAttributesDeep(), Term{op: opSet, operands: v.AsValueSlice()})
		return set.WithMarks(withoutTerms(marks)), nil
	}
	// Where the elements' types cannot be told yet, it stays a tuple or an object.
	if collection, err := funcs.Convert(v, c.Type); err == nil && keepsTerms(v, collection) {
		return collection, nil
	}
	return v, nil
}

// keepsTerms reports whether a conversion left every unknown in its place.
func keepsTerms(before, after cty.Value) bool {
	if !before.IsKnown() || !after.IsKnown() {
		return TermOf(before) == TermOf(after) && before.IsKnown() == after.IsKnown()
	}
	if misplacedTerm(after) {
		return false
	}
	before, _ = before.Unmark()
	after, _ = after.Unmark()
	if before.IsNull() || !before.CanIterateElements() || after.Type().IsSetType() {
		return true
	}
	return slices.EqualFunc(before.AsValueSlice(), after.AsValueSlice(), keepsTerms)
}

func (ev *Evaluator) convertUnknown(v cty.Value, c config.Constraint) cty.Value {
	ty, t := c.Type.WithoutOptionalAttributesDeep(), TermOf(v)
	switch {
	case t.keepsElements() && !ty.HasDynamicTypes(): // the declared type undoes it
		return ev.convertUnknown(t.operands[0], c).WithMarks(marksOf(v))
	case c.Defaults == nil && v.Type().Equals(ty):
		return v
	case ty == cty.String:
		return retyped(v, ty)
	case t != nil && t.op == opConversion && sameConstraint(t.constraint, c):
		return retyped(v, ty)
	case t != nil && t.op == opSet && ty.IsSetType():
		if set, err := ev.convertCollection(cty.TupleVal(t.operands), c); err == nil {
			return set.WithMarks(marksOf(v))
		}
	}
	return ev.unknown(ty, Term{op: opConversion, operands: []cty.Value{v}, constraint: c}).WithMarks(marksOf(v))
}

// partOf returns the constraint on one member or element, and its default or cty.NilVal.
func partOf(c config.Constraint, step addrs.Step) (inner config.Constraint, fallback cty.Value) {
	key := ""
	switch {
	case c.Type.IsObjectType():
		key = string(step.(addrs.Name))
		inner.Type = c.Type.AttributeType(key)
	case c.Type.IsTupleType():
		key = strconv.Itoa(int(step.(addrs.Index)))
		inner.Type = c.Type.TupleElementType(int(step.(addrs.Index)))
	default:
		inner.Type = c.Type.ElementType()
	}
	if c.Defaults != nil {
		inner.Defaults, fallback = c.Defaults.Children[key], c.Defaults.DefaultValues[key]
	}
	return inner, fallback
}

// selectConverted takes a part first and converts it after, so that a change
// to the rest of the type leaves the part the same.
func (ev *Evaluator) selectConverted(t *Term, s selector) (cty.Value, bool) {
	c := t.constraint
	for range s.depth {
		if !keepsElements(c.Type) {
			return cty.NilVal, false
		}
		c, _ = partOf(c, nil)
	}
	part := ev.selection(t.operands[0], s)
	name, isName := s.step.(addrs.Name)
	switch {
	case len(t.operands) > 1 && !t.operands[1].IsNull():
		return cty.NilVal, false
	case s.step == nil || s.step == addrs.Shape{} && (c.Type.IsListType() || c.Type.IsMapType()):
		return part, true
	case !keepsElements(c.Type) && (!isName || !c.Type.IsObjectType() || !c.Type.HasAttribute(string(name))):
		return cty.NilVal, false
	}
	inner, fallback := partOf(c, s.step)
	if s.depth == 0 {
		converted, err := ev.conform(ev.orDefault(part, fallback), inner)
		return converted, err == nil
	}
	for range s.depth {
		inner = config.Constraint{Type: cty.List(inner.Type), Defaults: &typeexpr.Defaults{Children: map[string]*typeexpr.Defaults{"": inner.Defaults}}}
	}
	if fallback == cty.NilVal {
		fallback = none
	}
	return ev.unknown(cty.DynamicPseudoType, Term{op: opConversion, operands: []cty.Value{part, fallback}, constraint: inner}), true
}

// keepsElements reports whether converting to ty converts each element by itself, in its place.
func keepsElements(ty cty.Type) bool {
	return (ty.IsListType() || ty.IsMapType()) && !ty.HasDynamicTypes()
}

func sameConstraint(a, b config.Constraint) bool {
	var x, y encoder
	x.constraint(a.Type, a.Defaults)
	y.constraint(b.Type, b.Defaults)
	return slices.Equal(x.data, y.data)
}

func (e *encoder) constraint(ty cty.Type, defaults *typeexpr.Defaults) {
	e.text('t', typeexpr.TypeString(ty))
	e.defaults(defaults)
}

func (e *encoder) defaults(d *typeexpr.Defaults) {
	if d == nil {
		return
	}
	e.value(cty.ObjectVal(d.DefaultValues))
	for _, name := range slices.Sorted(maps.Keys(d.Children)) {
		e.text('(', name)
		e.defaults(d.Children[name])
		e.text(')', "")
	}
}
