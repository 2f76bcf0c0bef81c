package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/inside"
)

// A Read is an attribute that a provider or an unresolved module gives an instance.
type Read struct {
	Instance *Instance
	Path     addrs.Path
	// Certain is false where an unknown condition, key or filter may choose something else.
	Certain bool
}

// Reads returns the attributes that v is made of. It leaves out those that only choose.
func Reads(v cty.Value) []Read { return ReadsAssuming(v, nil) }

// ReadsAssuming is [Reads] for a caller that knows, of some terms, which operand they give.
func ReadsAssuming(v cty.Value, chosen func(*Term) (operand cty.Value, ok bool)) (reads []Read) {
	s := search{results: true, chosen: chosen, found: func(t *Term, path addrs.Path, certain bool) {
		if t.op == opAttribute {
			reads = append(reads, Read{t.attribute.Instance, t.attribute.Path.Join(path...), certain})
		}
	}}
	s.value(v, true)
	return reads
}

// AttributeOf returns the instance of which v is, as a whole, an argument that
// its provider fills in. The instance is nil for any other value.
func AttributeOf(v cty.Value) (in *Instance, name string) {
	if a := TermOf(v).Attribute(); len(a.Path) == 1 && a.Field != nil && a.Field.Argument {
		step, _ := a.Path[0].(addrs.Name)
		return a.Instance, string(step)
	}
	return nil, ""
}

// Origins names where the unknowns in some values come from, such as var.team and
// aws_vpc.main.id, sorted. It does not look into what is [Hidden].
func Origins(values ...cty.Value) (origins []string) {
	s := search{shown: true, found: func(t *Term, path addrs.Path, _ bool) {
		switch {
		case t.origins != nil:
			origins = append(origins, t.origins...)
		case t.failure != nil:
			origins = append(origins, "an error")
		case t.op == opAttribute:
			origins = append(origins, t.attribute.Instance.Addr.String()+t.attribute.Path.Join(path...).String())
		case t.op != opBound && t.name != "":
			origins = append(origins, t.name+path.String())
		}
	}}
	for _, v := range values {
		s.value(v, true)
	}
	slices.Sort(origins)
	return slices.Compact(origins)
}

// Failures returns the errors and spent budgets that v depends on, but not the [Evaluator.Bugs].
func Failures(v cty.Value) (failures []*Failure) {
	s := search{found: func(t *Term, _ addrs.Path, _ bool) {
		if t.failure != nil && !isBug(t.failure) {
			failures = append(failures, t.failure)
		}
	}}
	s.value(v, true)
	return failures
}

// A search visits the terms that have no operands, each with the path taken from it.
type search struct {
	results bool                          // only operands that can be part of the result
	shown   bool                          // only what may be printed
	chosen  func(*Term) (cty.Value, bool) // may be nil
	found   func(t *Term, path addrs.Path, certain bool)
	passed  func(cty.Value) // sees each value on the way; may be nil
	seen    map[*Term]bool  // whether it was reached for certain
}

func (s *search) value(v cty.Value, certain bool) {
	if v == cty.NilVal || s.shown && Hidden(v) {
		return
	}
	if s.passed != nil {
		s.passed(v)
	}
	if v.Type().IsPrimitiveType() && inside.IsKnown(v) {
		return
	}
	if l, _, ok := asLazy(v); ok {
		if b, isBody := l.(*body); isBody {
			s.found(&Term{op: opAttribute, attribute: Attribute{Instance: b.instance, Path: b.path}}, nil, certain)
			return
		}
	}
	v, t := narrowedTerm(open(v))
	if t != nil {
		if was, seen := s.seen[t]; !seen || certain && !was {
			put(&s.seen, t, certain)
			s.term(t, certain)
		}
	} else if plain, _ := inside.Unmark(v); plain.IsKnown() && !plain.IsNull() && plain.CanIterateElements() && (!s.shown || !Hidden(v)) {
		for _, element := range plain.Elements() {
			s.value(element, certain)
		}
	}
}

func (s *search) term(t *Term, certain bool) {
	var path addrs.Path
	for t.op == opSelection && TermOf(t.operands[0]) != nil && (!s.shown || !Hidden(t.operands[0])) {
		if _, isShape := t.selector.step.(addrs.Shape); isShape || t.selector.step == nil || t.selector.depth > 0 {
			path = nil
		} else {
			path = append(addrs.Path{t.selector.step}, path...)
		}
		t = TermOf(t.operands[0])
	}
	if t.op <= opBound {
		s.found(t, path, certain)
		return
	}
	if s.chosen != nil {
		if operand, ok := s.chosen(t); ok {
			s.value(operand, certain)
			return
		}
	}
	visit := func(operand cty.Value, isResult, always bool) {
		if (isResult || !s.results) && !t.ev.IsLargeAndKnown(operand) {
			s.value(operand, certain && always)
		}
	}
	for i, operand := range t.operands {
		isResult, always := t.role(i)
		visit(operand, isResult, always)
	}
	for _, i := range t.iterations {
		visit(i.condition, false, false)
		visit(i.key, false, false)
		visit(i.value, true, t.name == nestedBlocks || i.condition.IsKnown())
	}
}

// role says whether an operand can be part of the term's value, and whether it always is.
func (t *Term) role(operand int) (isResult, always bool) {
	switch t.op {
	case opConditional:
		return operand > 0, false
	case opIndex:
		collection := TermOf(narrowed(t.operands[0]))
		return operand == 0, collection != nil && collection.op != opSet
	case opFor:
		return false, false
	case opCall:
		switch flow := funcs.Lookup(t.name).Flow; {
		case flow == funcs.Counts || t.name == "==":
			return false, false
		case t.name == "default" || t.name == "filled" || t.name == awaits || t.name == mayAwait || t.name == numberOrText:
			return operand == 0, true
		case flow == funcs.LooksUp:
			return operand != 1, false
		case flow == funcs.FirstValid || flow == funcs.FirstPresent:
			return true, operand == 0
		case flow == funcs.Indexes || flow == funcs.Slices:
			return operand == 0, !t.operands[0].IsKnown()
		}
	}
	return true, true
}

// Parts returns the known and unknown parts of a string that a template made, and else v alone.
func Parts(v cty.Value) []cty.Value {
	if t := TermOf(v); t != nil && t.op == opTemplate {
		return t.operands
	}
	return []cty.Value{v}
}
