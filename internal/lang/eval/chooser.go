package eval

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/inside"
)

// Chosen says what some unknowns are taken to be. It comes from [Choice.Split], is
// never altered, and means the same in both revisions. Nil takes nothing for granted.
type Chosen map[string]chosen

// A chosen is a value, or else the values that an unknown does not have.
type chosen struct {
	value    cty.Value
	excluded []cty.Value
	// isEarly says that it may bear on how the root module and its inputs are made.
	isEarly bool
}

// Early returns those that may bear on how the root module and its inputs are made, or nil, and a text that tells them from others.
func (c Chosen) Early() (early Chosen, identity string) {
	var e encoder
	for _, key := range slices.Sorted(maps.Keys(c)) {
		if made := c[key]; made.isEarly {
			early = early.with(key, made)
			e.text('k', key)
			e.value(cty.TupleVal(made.excluded))
			e.value(cmp.Or(made.value, none))
		}
	}
	return early, string(e.data)
}

func (c chosen) excludes(v cty.Value) bool { return slices.ContainsFunc(c.excluded, v.RawEquals) }

func (c Chosen) with(key string, more chosen) Chosen {
	all := Chosen{}
	maps.Copy(all, c)
	all[key] = more
	return all
}

// A Chooser gives unknowns their chosen values, and records where the others
// pick among things in the source. It is not safe for concurrent use.
type Chooser struct {
	Chosen Chosen

	forks []fork
	keys  map[*Term]string
}

func (c *Chooser) meet(k fork) (picksNothing bool) {
	c.forks = append(c.forks, k)
	made := c.chosenFor(k)
	if made.excluded == nil {
		return false
	}
	values := k.values()
	// With no file to pick, the files are not committed.
	mayLieOutside := k.among == Files && len(values) == 0
	return !mayLieOutside && !slices.ContainsFunc(values, func(v cty.Value) bool { return !made.excludes(v) })
}

func (c *Chooser) chosenFor(k fork) chosen {
	if len(c.Chosen) == 0 {
		return chosen{}
	}
	return c.Chosen[c.keyOfFork(k)]
}

// valueOf returns the value that is chosen for an unknown, or else the unknown.
func (c *Chooser) valueOf(v cty.Value) cty.Value {
	value := c.Chosen[c.key(v)].value
	if value == cty.NilVal {
		return v
	}
	converted, err := funcs.Convert(value, v.Type())
	if err != nil {
		return v
	}
	return converted.WithMarks(marksOf(v))
}

// keyOfFork keeps a condition apart from its subject, which need not be a bool.
func (c *Chooser) keyOfFork(k fork) string {
	key := c.key(k.subject)
	if key != "" && k.among == Branches {
		return "if " + key
	}
	return key
}

// key names an unknown by how it is made. Unlike a digest it asks nothing of the
// planner, so it can be had while instances are still being listed. It is empty
// for what is not one value throughout a plan, such as the key of a loop.
func (c *Chooser) key(v cty.Value) string {
	t := TermOf(v)
	if t == nil {
		return ""
	}
	key, found := c.keys[t]
	if !found {
		key = c.keyOfTerm(t)
		put(&c.keys, t, key)
	}
	return key
}

func (c *Chooser) keyOfTerm(t *Term) string {
	var e encoder
	e.text(byte(t.op), t.name)
	switch t.op {
	case opNamed:
		if t == TermOf(failedOperand) {
			return ""
		}
		d := t.sum()
		return string(d[:])
	case opAttribute:
		in := t.attribute.Instance
		if in.Addr.Key == (addrs.AnyKey{}) || slices.ContainsFunc(in.Addr.Module, func(c addrs.Call) bool { return c.Key == (addrs.AnyKey{}) }) {
			return ""
		}
		e.text('.', in.Addr.String()+t.attribute.Path.String())
	case opSelection:
		e.selector(t.selector)
	case opConversion:
		e.constraint(t.constraint.Type, t.constraint.Defaults)
	case opCall, opTemplate, opConditional, opIndex:
	default:
		return ""
	}
	for _, operand := range t.operands {
		if inside.IsWhollyKnown(operand) && !holdsLazy(operand.Type()) {
			e.value(operand)
		} else if key := c.key(operand); key != "" {
			e.text('?', key)
		} else {
			return ""
		}
	}
	d := e.sum()
	return string(d[:])
}
