package eval

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/inside"
)

// A digest identifies a value or a term. A term keeps its own, so comparing
// stays linear however much is shared, and works between evaluators.
type digest [sha256.Size]byte

// Same reports whether two values must be equal: they are known and equal, or
// the same terms. It tells neither a list from a tuple nor a map from an
// object, and ignores marks. False does not mean that they differ.
func Same(a, b cty.Value) bool {
	if a == cty.NilVal || b == cty.NilVal {
		return a == b
	}
	if a.Type() == cty.String && b.Type() == cty.String && !a.IsMarked() && !b.IsMarked() && a.IsKnown() && b.IsKnown() {
		return a.RawEquals(b)
	}
	return digestOf(a) == digestOf(b)
}

// Identity returns a text that is equal for values that are the [Same].
func Identity(v cty.Value) string {
	d := digestOf(v)
	return string(d[:])
}

func digestOf(v cty.Value) digest {
	var e encoder
	e.value(v)
	return e.sum()
}

// An encoder writes values so that no two give the same bytes.
type encoder struct {
	ev    *Evaluator // may be nil
	data  []byte
	steps int
}

func (e *encoder) sum() digest {
	if e.steps > 4*maxSize {
		e.unique() // part of the value was left out
	}
	return sha256.Sum256(e.data)
}

var uniques atomic.Uint64

// unique makes what is being written the same as nothing else.
func (e *encoder) unique() { e.text('!', strconv.FormatUint(uniques.Add(1), 10)) }

func (e *encoder) text(tag byte, s string) {
	e.data = append(binary.AppendUvarint(append(e.data, tag), uint64(len(s))), s...)
	e.steps += len(s) / 64
}

func (e *encoder) value(v cty.Value) {
	e.steps++
	if e.steps > 4*maxSize {
		return
	}
	ty := v.Type()
	v, t := narrowedTerm(open(v))
	if t != nil || !v.IsKnown() {
		e.unknown(t, ty)
		return
	}
	v, _ = v.Unmark()
	switch ty := v.Type(); {
	case v.IsNull():
		e.text('0', "")
	case ty == cty.String:
		e.text('s', v.AsString())
	case ty == cty.Bool:
		e.text('b', strconv.FormatBool(v.True()))
	case ty == cty.Number && v.AsBigFloat().IsInt():
		e.text('n', v.AsBigFloat().Text('p', 0))
	case ty == cty.Number:
		e.text('n', v.AsBigFloat().Text('g', -1))
	case ty.IsCapsuleType():
		e.value(v)
	case v.LengthInt() < inside.ManyElements:
		e.elements(v)
	default:
		d := e.digestOfLarge(v)
		e.data = append(append(e.data, '#'), d[:]...)
	}
}

func (e *encoder) elements(v cty.Value) {
	keyed := isMapping(v.Type())
	e.text('[', strconv.FormatBool(keyed)+strconv.FormatBool(v.Type().IsSetType()))
	for key, element := range v.Elements() {
		if keyed {
			e.text('k', key.AsString())
		}
		e.value(element)
	}
	e.text(']', "")
}

func (e *encoder) digestOfLarge(v cty.Value) digest {
	l := e.ev.large(v)
	if l != nil && l.digest != nil {
		return *l.digest
	}
	inner := encoder{ev: e.ev, steps: e.steps}
	inner.elements(v)
	e.steps = inner.steps
	d := inner.sum()
	if l != nil && l.isKnown() && e.steps <= 4*maxSize {
		l.digest = &d
	}
	return d
}

// unknown tells a string from the same term before it became one, since it may
// have been a number.
func (e *encoder) unknown(t *Term, ty cty.Type) {
	if t == nil {
		e.unique()
		return
	}
	d := t.sum()
	e.data = append(append(e.data, '?'), d[:]...)
	if ty == cty.String {
		e.data = append(e.data, '$')
	}
}

func (t *Term) sum() digest {
	if t.digested {
		return t.digest
	}
	e := encoder{ev: t.ev}
	// A term that is part of itself lies on a cycle, and meets this digest.
	e.unique()
	t.digest, t.digested = e.sum(), true
	if t.op == opVolatile || t.ev != nil && t.ev.exhausted() {
		return t.digest
	}
	e.data = e.data[:0]
	e.term(t)
	if t.ev != nil {
		t.ev.spent += e.steps / 8
	}
	t.digest = e.sum()
	return t.digest
}

func (e *encoder) term(t *Term) {
	e.text(byte(t.op), t.name)
	switch t.op {
	case opSet:
		var members []digest
		for _, member := range t.operands {
			members = append(members, digestOf(member))
		}
		slices.SortFunc(members, func(a, b digest) int { return bytes.Compare(a[:], b[:]) })
		for _, d := range slices.Compact(members) {
			e.data = append(e.data, d[:]...)
		}
		return
	case opSelection:
		e.selector(t.selector)
	case opConversion:
		e.constraint(t.constraint.Type, t.constraint.Defaults)
	case opAttribute:
		e.text('.', t.attribute.Path.String())
		e.value(t.attribute.identity())
	}
	for _, operand := range t.operands {
		e.value(operand)
	}
	for _, i := range t.iterations {
		e.value(i.condition)
		e.value(i.key)
		e.value(i.value)
	}
	if t.later != nil {
		for _, operand := range t.later() {
			e.value(operand)
		}
	}
}

func (e *encoder) selector(s selector) {
	e.text('d', strconv.Itoa(s.depth))
	if s.step != nil {
		e.text('.', s.step.String())
	}
}
