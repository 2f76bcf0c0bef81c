package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
)

// A Proviso marks a part of an unknown that is only there for some values of another.
type Proviso struct {
	// On is a condition, or the keys of a collection that may have none.
	On cty.Value
	// Otherwise says that the part is there where the condition fails.
	Otherwise bool
}

// Provisos returns those that v is marked with, in no order.
func Provisos(v cty.Value) []*Proviso { return slices.Collect(cty.ValueMarksOfType[*Proviso](v)) }

// A Member is an attribute of an object or an element of a map. Its key may be unknown.
type Member struct{ Key, Value cty.Value }

// Alternatives returns what v may be, where unknown conditions choose, and else v alone.
// It leaves out null. Like [Elements] and [Members], it gives each result the
// marks of what held it, and a [Proviso] for each unknown that it hangs on.
func Alternatives(v cty.Value) []cty.Value { return new(opener).branches(v) }

// Elements returns those that a list, a set or some blocks may have. What is no
// such thing, or is an unknown of which no element can be told, stands for itself.
func Elements(v cty.Value) []cty.Value { return new(opener).elements(v, false) }

// Members returns those that an object or a map may have, and the parts of v of which none can be told.
func Members(v cty.Value) (members []Member, rest []cty.Value) { return new(opener).members(v) }

// An opener counts the terms that it has opened, as shared ones could be reached in very many ways.
type opener struct{ opened int }

const maxOpened = 1000

// term returns that of v, or nil where no more may be opened.
func (o *opener) term(v cty.Value) *Term {
	t := TermOf(v)
	if t == nil || o.opened >= maxOpened {
		return nil
	}
	o.opened++
	return t
}

// passesOn reports whether a term is, as far as it can be read, its first operand.
func (t *Term) passesOn() bool {
	isWrapper := t.op == opCall && slices.Contains([]string{awaits, mayAwait, numberOrText, "filled"}, t.name)
	return isWrapper || t.op == opConversion && len(t.operands) == 1
}

func (o *opener) branches(v cty.Value) []cty.Value {
	if v == cty.NilVal || v.IsNull() {
		return nil
	}
	v = open(v)
	switch t := o.term(v); {
	case t == nil:
	case t.passesOn():
		if inner := o.branches(t.operands[0].WithMarks(marksOf(v))); len(inner) != 1 || TermOf(inner[0]) == nil || TermOf(inner[0]).op > opBound {
			return inner
		}
	case t.op == opConditional:
		then := t.operands[1].WithMarks(marksOf(v)).Mark(&Proviso{On: t.operands[0]})
		otherwise := t.operands[2].WithMarks(marksOf(v)).Mark(&Proviso{On: t.operands[0], Otherwise: true})
		return slices.Concat(o.branches(then), o.branches(otherwise))
	}
	return []cty.Value{v}
}

// gatherers holds the functions whose result has the elements of their arguments.
var gatherers = []string{"concat", "setunion", "flatten", "distinct", "compact", "sort", "reverse", "tolist", "toset"}

func (o *opener) elements(whole cty.Value, flat bool) (all []cty.Value) {
	for _, v := range o.branches(whole) {
		var found []cty.Value
		v = callBehind(v)
		plain, _ := v.Unmark()
		switch t := o.term(v); {
		case v.IsKnown() && (isIndexed(v.Type()) || v.Type().IsSetType()):
			found = plain.AsValueSlice()
		case t != nil && t.op == opSet:
			found = t.operands
		case t != nil && t.op == opFor && (t.name == sequence || t.name == nestedBlocks):
			for _, i := range t.iterations {
				found = append(found, t.provided(i))
			}
		case t != nil && t.op == opCall && slices.Contains(gatherers, t.name):
			for _, operand := range t.operands {
				all = append(all, o.elements(operand.WithMarks(marksOf(v)), flat || t.name == "flatten")...)
			}
		case t.isCall("formatlist") && len(t.operands) == 2 && formatParts(t.operands, cty.ValueMarks{}) != nil:
			for _, element := range o.elements(t.operands[1], false) {
				marks := cty.ValueMarks{}
				found = append(found, Join(formatParts([]cty.Value{t.operands[0], element}, marks)).WithMarks(marks))
			}
		default:
			all = append(all, v)
		}
		for _, element := range found {
			if element = element.WithMarks(marksOf(v)); flat {
				all = append(all, o.elements(element, flat)...)
			} else {
				all = append(all, o.branches(element)...)
			}
		}
	}
	return all
}

// callBehind returns the call whose result is v, where that has a known length and no known element. Otherwise it returns v.
func callBehind(v cty.Value) cty.Value {
	plain, _ := v.Unmark()
	if !v.IsKnown() || !isIndexed(v.Type()) || plain.LengthInt() == 0 {
		return v
	}
	var call *Term
	for i, element := range plain.AsValueSlice() {
		t := TermOf(element)
		if t == nil || t.op != opSelection || t.selector != (selector{step: addrs.Index(i)}) || i > 0 && TermOf(t.operands[0]) != call {
			return v
		}
		call = TermOf(t.operands[0])
	}
	if call == nil || call.op != opCall || call.name != "formatlist" && !slices.Contains(gatherers, call.name) {
		return v
	}
	return cty.DynamicVal.Mark(call).WithMarks(marksOf(append(plain.AsValueSlice(), v)...))
}

// provided returns the value of one of a loop's iterations, marked with what it hangs on.
func (t *Term) provided(i iteration) cty.Value {
	v := i.value
	for _, on := range []cty.Value{t.operands[0], i.condition} {
		if !on.IsKnown() {
			v = v.Mark(&Proviso{On: on})
		}
	}
	return v
}

func (o *opener) members(whole cty.Value) (members []Member, rest []cty.Value) {
	for _, v := range o.branches(whole) {
		plain, _ := v.Unmark()
		marks := marksOf(v)
		switch t := o.term(v); {
		case v.IsKnown() && isMapping(v.Type()):
			for key, value := range plain.Elements() {
				members = append(members, Member{key.WithMarks(marks), value.WithMarks(marks)})
			}
		case t != nil && t.op == opFor && t.name == mapping:
			for _, i := range t.iterations {
				key := t.provided(iteration{condition: i.condition, value: i.key}).WithMarks(marks)
				value := i.value.WithMarks(marks)
				for _, proviso := range Provisos(key) {
					value = value.Mark(proviso)
				}
				members = append(members, Member{key, value})
			}
		case t.isCall("merge"):
			for _, operand := range t.operands {
				later, unread := o.members(operand.WithMarks(marks))
				members = slices.DeleteFunc(members, func(earlier Member) bool {
					return slices.ContainsFunc(later, func(m Member) bool {
						return Same(m.Key, earlier.Key) && len(Provisos(m.Key)) == len(Provisos(v))
					})
				})
				members = append(members, later...)
				rest = append(rest, unread...)
			}
		default:
			rest = append(rest, v)
		}
	}
	return members, rest
}

// ReadOf returns the attribute, or the fixed part of one, that v is as a whole.
func ReadOf(v cty.Value) (Read, bool) {
	var path addrs.Path
	for t := TermOf(v); t != nil; t = TermOf(t.operands[0]) {
		switch {
		case t.op == opAttribute:
			return Read{t.attribute.Instance, t.attribute.Path.Join(path...), true}, true
		case t.op == opSelection && t.selector.depth == 0 && t.selector != shape && t.selector != isNull:
			path = append(addrs.Path{t.selector.step}, path...)
		case !t.passesOn():
			return Read{}, false
		}
	}
	return Read{}, false
}

// Picks returns the attributes of which v is one as a whole, where an unknown key may pick which. It reports false if v may be anything else.
func Picks(v cty.Value) (reads []Read, ok bool) {
	if read, isWhole := ReadOf(v); isWhole {
		return []Read{read}, true
	}
	t := TermOf(v)
	if t != nil && t.passesOn() {
		return Picks(t.operands[0])
	}
	if t == nil || t.op != opSelection && t.op != opIndex || t.op == opSelection && t.selector.depth > 0 {
		return nil, false
	}
	reads = Reads(v)
	return reads, len(reads) > 0 && holdsOnlyAttributes(narrowed(v))
}

func holdsOnlyAttributes(v cty.Value) bool {
	v = open(v)
	if _, isWhole := ReadOf(v); isWhole {
		return true
	}
	var parts []cty.Value
	switch t := TermOf(v); {
	case t != nil && (t.op == opIndex || t.op == opSelection || t.passesOn()):
		parts = []cty.Value{narrowed(t.operands[0])}
	case t != nil && t.op == opFor:
		for _, i := range t.iterations {
			parts = append(parts, i.value)
		}
	case v.IsKnown() && !v.IsNull() && (isMapping(v.Type()) || isIndexed(v.Type())):
		plain, _ := v.Unmark()
		parts = plain.AsValueSlice()
	default:
		return false
	}
	return !slices.ContainsFunc(parts, func(part cty.Value) bool { return !holdsOnlyAttributes(part) })
}
