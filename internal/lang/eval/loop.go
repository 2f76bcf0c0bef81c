package eval

import (
	"errors"
	"iter"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
)

// collection evaluates something to iterate over, and moves its marks to marks.
func (f *frame) collection(e config.Expr, marks cty.ValueMarks) (cty.Value, error) {
	v, err := f.eval(e)
	if err != nil {
		return v, err
	}
	v = unmark(open(v), marks)
	switch {
	case !v.IsKnown():
		return v, nil
	case v.IsNull():
		return v, errNull
	case !v.CanIterateElements():
		return v, errType
	}
	if _, named := e.(*hclsyntax.ScopeTraversalExpr); named {
		return v, nil
	}
	return v, f.scope.ev.weigh(v)
}

type element struct{ key, value cty.Value }

// elements yields those of a collection, each with the frame to go on in. An
// unknown collection has one, which stands for any.
func (f *frame) elements(collection cty.Value) iter.Seq2[*frame, element] {
	return func(yield func(*frame, element) bool) {
		if !collection.IsKnown() {
			inner := *f
			inner.loops++
			yield(&inner, f.scope.ev.anyElement(collection, "loop "+strconv.Itoa(f.loops)))
			return
		}
		for key, value := range collection.Elements() {
			if !yield(f, element{key, value}) {
				return
			}
		}
	}
}

// anyElement names the key by where it is bound, so that renaming a loop's variable changes nothing.
func (ev *Evaluator) anyElement(collection cty.Value, binder string) element {
	key, value := cty.DynamicPseudoType, cty.DynamicPseudoType
	switch ty := collection.Type(); {
	case ty.IsMapType():
		key, value = cty.String, ty.ElementType()
	case ty.IsListType():
		key, value = cty.Number, ty.ElementType()
	case ty.IsSetType():
		key, value = ty.ElementType(), ty.ElementType()
	}
	bound := ev.unknown(key, Term{op: opBound, name: binder})
	return element{bound, ev.unknown(value, Term{op: opIndex, operands: []cty.Value{collection, bound}})}
}

// domainOf returns the keys of an unknown collection, and null for a known one.
func (ev *Evaluator) domainOf(collection cty.Value) cty.Value {
	if collection.IsKnown() {
		return none
	}
	return ev.selection(collection, shape)
}

// The names of the terms that loops leave.
const (
	sequence     = "sequence"
	mapping      = "mapping"
	grouping     = "grouping"
	nestedBlocks = "blocks"
)

// An iteration is what a loop makes of one element. Its key is null in a sequence.
type iteration struct{ condition, key, value cty.Value }

// loopTerm returns the unknown result of a loop. The domain is null where the collection is known.
func (ev *Evaluator) loopTerm(kind string, domain cty.Value, iterations ...iteration) cty.Value {
	return ev.unknown(cty.DynamicPseudoType, Term{op: opFor, name: kind, operands: []cty.Value{domain}, iterations: iterations})
}

// A gathering is the result of a loop or an object's constructor, as it grows.
type gathering struct {
	kind       string
	domain     cty.Value
	iterations []iteration
	blocked    bool
}

func gather(kind string, domain cty.Value) *gathering {
	return &gathering{kind: kind, domain: domain, blocked: !domain.IsNull()}
}

func (g *gathering) add(i iteration) {
	g.iterations = append(g.iterations, i)
	g.blocked = g.blocked || !i.condition.IsKnown() || !i.key.IsKnown()
}

// result lets the last of equal keys win, unless they must be distinct.
func (g *gathering) result(ev *Evaluator, distinct bool) (cty.Value, error) {
	if g.blocked {
		return ev.loopTerm(g.kind, g.domain, g.iterations...), nil
	}
	var tuple []cty.Value
	object, groups := map[string]cty.Value{}, map[string][]cty.Value{}
	for _, i := range g.iterations {
		switch g.kind {
		case sequence:
			tuple = append(tuple, i.value)
		case grouping:
			groups[i.key.AsString()] = append(groups[i.key.AsString()], i.value)
		default:
			if _, repeated := object[i.key.AsString()]; repeated && distinct {
				return cty.NilVal, rejection("two elements have the same key")
			}
			object[i.key.AsString()] = i.value
		}
	}
	if g.kind == sequence {
		return cty.TupleVal(tuple), nil
	}
	for key, group := range groups {
		object[key] = cty.TupleVal(group)
	}
	return cty.ObjectVal(object), nil
}

func (f *frame) loop(e *hclsyntax.ForExpr) (cty.Value, error) {
	ev, marks := f.scope.ev, cty.ValueMarks{}
	collection, err := f.collection(e.CollExpr, marks)
	if err != nil {
		return collection, err
	}
	kind := sequence
	if e.Group {
		kind = grouping
	} else if e.KeyExpr != nil {
		kind = mapping
	}
	g := gather(kind, ev.domainOf(collection))
	for inner, element := range f.elements(collection) {
		i, err := inner.binding(e.KeyVar, element.key).binding(e.ValVar, element.value).iterate(e, marks)
		mayNeverRun := !collection.IsKnown() || !i.condition.IsKnown()
		if errors.Is(err, errFailed) && mayNeverRun {
			i = iteration{i.condition, failedOperand, failedOperand}
		} else if err != nil {
			return cty.NilVal, err
		}
		if i.condition != cty.False {
			g.add(i)
		}
	}
	v, err := g.result(ev, true)
	if err != nil {
		return v, err
	}
	return v.WithMarks(marks), nil
}

func (f *frame) iterate(e *hclsyntax.ForExpr, marks cty.ValueMarks) (i iteration, err error) {
	i = iteration{cty.True, none, none}
	if e.CondExpr != nil {
		condition, err := f.evalAs(e.CondExpr, cty.Bool, marks)
		if err != nil {
			return i, err
		}
		i.condition = condition
	}
	if i.condition == cty.False {
		return i, nil
	}
	if e.KeyExpr != nil {
		i.key, err = f.evalAs(e.KeyExpr, cty.String, marks)
	}
	if err == nil {
		i.value, err = f.eval(e.ValExpr)
	}
	return i, err
}

func (f *frame) splat(e *hclsyntax.SplatExpr) (cty.Value, error) {
	source, err := f.eval(e.Source)
	if err != nil {
		return source, err
	}
	if l, _, ok := asLazy(source); ok {
		if _, isBlocks := l.(loneBlock); isBlocks {
			source = open(source)
		}
	}
	marks := cty.ValueMarks{}
	source = unmark(source, marks)
	ty := source.Type()
	isSequence := isIndexed(ty) || ty.IsSetType()
	var items []cty.Value
	switch {
	case !source.IsKnown():
		return f.splatUnknown(e, source, marks)
	case source.IsNull() && isSequence:
		return source, errNull
	case isSequence:
		items = source.AsValueSlice()
	case !source.IsNull():
		items = []cty.Value{source}
	}
	for i, item := range items {
		if items[i], err = f.binding(splatItem, item).eval(e.Each); err != nil {
			return cty.NilVal, err
		}
	}
	if ty.IsCollectionType() && isSequence && len(items) == 0 {
		if item, err := f.binding(splatItem, cty.UnknownVal(ty.ElementType())).eval(e.Each); err == nil {
			return cty.ListValEmpty(item.Type()).WithMarks(marks), nil
		}
	}
	if ty.IsCollectionType() && isSequence && len(items) > 0 && cty.CanListVal(items) {
		return cty.ListVal(items).WithMarks(marks), nil
	}
	return cty.TupleVal(items).WithMarks(marks), nil
}

// splatUnknown gives the term of the equivalent for, once what may be no sequence is wrapped.
func (f *frame) splatUnknown(e *hclsyntax.SplatExpr, source cty.Value, marks cty.ValueMarks) (cty.Value, error) {
	ev, ty, t := f.scope.ev, source.Type(), TermOf(source)
	if !isIndexed(ty) && !ty.IsSetType() && (t == nil || t.op != opFor || t.name != sequence) {
		source = ev.blockedCall(cty.DynamicPseudoType, "[*]", source)
	}
	g := gather(sequence, ev.domainOf(source))
	for inner, element := range f.elements(source) {
		item, err := inner.binding(splatItem, element.value).operand(e.Each)
		if err != nil {
			return item, err
		}
		g.add(iteration{cty.True, none, item})
	}
	v, _ := g.result(ev, false)
	return v.WithMarks(marks), nil
}
