package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/inside"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
)

// A Term says which unknown a value is. It travels as a cty mark: every unknown
// has exactly one, and no known value has any. An unknown that has lost its
// term is the same as nothing.
type Term struct {
	op       operation
	name     string
	operands []cty.Value
	// later gives further operands, which are evaluated only if the term is compared.
	later func() []cty.Value

	selector   selector          // of a selection
	constraint config.Constraint // of a conversion; of a branch that is unified, the other's type
	attribute  Attribute
	iterations []iteration // of a loop
	failure    *Failure
	unknowns   []unknowns.Unknown          // of a term that is named or volatile
	isItself   bool                        // it is its one unknown, and not just made from that
	origins    []string                    // of a term that is detached
	members    func(name string) cty.Value // of one from [UnknownObject]
	shown      string                      // of one from [ForShow]

	ev       *Evaluator // nil once the digest is fixed
	narrowed cty.Value
	digest   digest
	digested bool
}

type operation uint8

const (
	opNamed       operation = iota // a variable with no value, or something else from outside
	opAttribute                    // what a provider or an unresolved module gives an instance
	opFailure                      // an error or a spent budget, over all that the expression reads
	opVolatile                     // another value in every plan, such as timestamp()
	opBound                        // the key of a loop or an instance whose keys are unknown
	opCall                         // a function or an operator
	opTemplate                     // strings joined; no two known ones are adjacent
	opSet                          // a set of which some member is unknown
	opConditional                  // the condition and both results
	opFor                          // the keys of an unknown collection, or null; and iterations
	opIndex                        // a collection and a key
	opSelection                    // a fixed part of an unknown
	opConversion                   // an unknown given a declared type; then perhaps its default
)

// TermOf returns the term of an unknown value, and nil for any other.
func TermOf(v cty.Value) (term *Term) {
	if !v.IsMarked() || inside.IsKnown(v) {
		return nil
	}
	for t := range cty.ValueMarksOfType[*Term](v) {
		if term != nil {
			return nil
		}
		term = t
	}
	return term
}

// The operators that [Term.Operation] gives beside those of the language and the names of functions.
const (
	Conditional = "?:"     // of a condition and both results
	Index       = "[]"     // of a collection and a key
	Conversion  = "(type)" // of a value, and perhaps its default
)

// Operation returns what an unknown has blocked, and on which operands. Those
// of lookup are the element, the shape of the map, and the default. It returns
// "" for any other term and for nil. The caller must not change the operands.
func (t *Term) Operation() (operator string, operands []cty.Value) {
	switch {
	case t == nil:
	case t.op == opCall:
		return t.name, t.operands
	case t.op == opConditional:
		return Conditional, t.operands
	case t.op == opIndex:
		return Index, t.operands
	case t.op == opConversion:
		return Conversion, t.operands
	}
	return "", nil
}

func (t *Term) isCall(name string) bool { return t != nil && t.op == opCall && t.name == name }

// Attribute returns the attribute that a term is. It is zero for any other term and for nil.
func (t *Term) Attribute() Attribute {
	if t == nil {
		return Attribute{}
	}
	return t.attribute
}

// failedOperand stands for an operand that fails, where it may not be needed.
var failedOperand = cty.DynamicVal.Mark(&Term{op: opNamed, digested: true})

// none fills the place of an operand that a term does not have.
var none = cty.NullVal(cty.DynamicPseudoType)

// unknown returns the value of a new term, and counts it as something that may yet fail.
func (ev *Evaluator) unknown(ty cty.Type, t Term) cty.Value {
	ev.blocked++
	t.ev = ev
	return cty.UnknownVal(ty).Mark(&t)
}

func (ev *Evaluator) blockedCall(ty cty.Type, name string, operands ...cty.Value) cty.Value {
	return ev.unknown(ty, Term{op: opCall, name: name, operands: operands})
}

// retyped returns an unknown of another type, with the term and the marks of v.
func retyped(v cty.Value, ty cty.Type) cty.Value {
	u := cty.UnknownVal(ty)
	if ty != cty.DynamicPseudoType && neverNull(v) {
		u = u.RefineNotNull()
	}
	return u.WithSameMarks(v)
}

func neverNull(v cty.Value) bool {
	v, _ = inside.Unmark(v)
	return v.Range().DefinitelyNotNull()
}

// resultOf gives the term of a call to what a library returned for it. The
// library has passed on the terms of the operands, which are not the result's.
func (ev *Evaluator) resultOf(call, result cty.Value) cty.Value {
	result, marks := result.UnmarkDeep()
	return ev.partsOf(call, result).WithMarks(withoutTerms(marks))
}

func (ev *Evaluator) partsOf(whole, v cty.Value) cty.Value {
	switch ty := v.Type(); {
	case inside.IsWhollyKnown(v):
		return v
	case !v.IsKnown():
		return v.WithSameMarks(whole)
	case ty.IsSetType():
		return retyped(whole, ty)
	}
	return mapElements(v, func(step addrs.Step, element cty.Value) cty.Value {
		return ev.partsOf(ev.selection(whole, selector{step: step}), element)
	})
}

// mapElements rebuilds a known, unmarked collection as a tuple or an object.
func mapElements(v cty.Value, f func(addrs.Step, cty.Value) cty.Value) cty.Value {
	if isMapping(v.Type()) {
		object := make(map[string]cty.Value, v.LengthInt())
		for key, element := range v.Elements() {
			object[key.AsString()] = f(addrs.Name(key.AsString()), element)
		}
		return cty.ObjectVal(object)
	}
	tuple := v.AsValueSlice()
	for i, element := range tuple {
		tuple[i] = f(addrs.Index(i), element)
	}
	return cty.TupleVal(tuple)
}

func isMapping(ty cty.Type) bool { return ty.IsMapType() || ty.IsObjectType() }
func isIndexed(ty cty.Type) bool { return ty.IsListType() || ty.IsTupleType() }
