package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
)

// blocks holds the nested blocks of one type, static and dynamic.
type blocks struct {
	ev     *Evaluator
	rounds []round
	marks  cty.ValueMarks // of the collections that they repeat over
}

// A round is one block, or all that a dynamic block makes of an unknown collection.
type round struct {
	body   *body
	label  cty.Value // null for none
	domain cty.Value // null for one block

	dynamic    *config.Dynamic // nil for a static block
	collection cty.Value       // of its for_each
}

// nested returns nil where the body has no block of that type.
func (b *body) nested(name string) *blocks {
	if found, ok := b.blocks[name]; ok {
		return found
	}
	written := b.config.BlocksOf(name)
	if len(written) == 0 {
		return nil
	}
	all := &blocks{ev: b.frame.scope.ev, marks: cty.ValueMarks{}}
	put(&b.blocks, name, all)
	var inner *schema.Block
	if field := b.schema.Field(name); field != nil {
		inner = field.Block
	}
	for _, block := range written {
		frames, collection := b.frame.repeat(block.Dynamic, all.marks)
		domain := all.ev.domainOf(collection)
		for _, f := range frames {
			path := b.path.Join(addrs.Name(name), addrs.Index(len(all.rounds)))
			all.rounds = append(all.rounds, round{newBody(f, b.instance, path, block.Body, inner, b.exact), f.label(block, all.marks), domain, block.Dynamic, collection})
		}
	}
	return all
}

// repeat returns a frame for each block that a dynamic block makes, and its
// collection. For an unknown collection it returns one frame.
func (f *frame) repeat(d *config.Dynamic, marks cty.ValueMarks) (frames []*frame, collection cty.Value) {
	if d == nil {
		return []*frame{f}, none
	}
	ev := f.scope.ev
	collection = ev.within(d.ForEach.Range(), func() []cty.Value { return f.inputs(d.ForEach) }, func() (cty.Value, error) {
		v, err := f.collection(d.ForEach, marks)
		if err == nil && v.IsKnown() {
			err = ev.spend(v.LengthInt())
		}
		return v, err
	})
	for inner, element := range f.elements(collection) {
		frames = append(frames, inner.binding(d.Iterator, cty.ObjectVal(map[string]cty.Value{"key": element.key, "value": element.value})))
	}
	return frames, collection
}

func (f *frame) label(block *config.Block, marks cty.ValueMarks) cty.Value {
	switch {
	case block.Dynamic != nil && block.Dynamic.Labels != nil:
		label := f.scope.ev.selection(f.value(block.Dynamic.Labels), selector{step: addrs.Index(0)})
		return unmark(label, marks)
	case len(block.Labels) > 0:
		return cty.StringVal(block.Labels[0])
	}
	return none
}

// configured returns the blocks as objects of their arguments.
func (all *blocks) configured(field *schema.Field) cty.Value {
	return all.value(field, func(b *body) cty.Value { return cty.ObjectVal(b.arguments()) })
}

// read returns the blocks as a reference gives them.
func (all *blocks) read(field *schema.Field) cty.Value {
	v := all.value(field, func(b *body) cty.Value { return lazyValue(b) })
	if plain, marks := v.Unmark(); field == nil && plain.IsKnown() && plain.Type().IsTupleType() && plain.LengthInt() <= 1 {
		return lazyValue(loneBlock{all.ev, plain.AsValueSlice()}).WithMarks(marks)
	}
	return v
}

// value returns a tuple, or an object where the blocks have labels or the schema allows only one.
func (all *blocks) value(field *schema.Field, each func(*body) cty.Value) cty.Value {
	var values []cty.Value
	var iterations []iteration
	labelled, known := map[string]cty.Value{}, true
	for _, r := range all.rounds {
		v := each(r.body)
		values = append(values, v)
		iterations = append(iterations, iteration{condition: r.domain, key: r.label, value: v})
		known = known && r.domain.IsNull() && r.label.IsKnown()
		if known && r.label.Type() == cty.String && !r.label.IsNull() {
			labelled[r.label.AsString()] = v
		}
	}
	v := cty.TupleVal(values)
	switch {
	case !known:
		v = all.ev.loopTerm(nestedBlocks, none, iterations...)
	case len(labelled) > 0:
		v = cty.ObjectVal(labelled)
	case field != nil && field.Nesting == schema.Single && len(values) == 1:
		v = values[0]
	case field != nil && field.Nesting == schema.Single && len(values) == 0:
		v = none
	}
	return v.WithMarks(all.marks)
}

// A loneBlock is at most one block whose nesting no schema gives, so that it
// can be read with or without [0].
type loneBlock struct {
	ev     *Evaluator
	blocks []cty.Value
}

func (l loneBlock) all() cty.Value { return cty.TupleVal(l.blocks) }

func (l loneBlock) attr(name string) (cty.Value, error) {
	if len(l.blocks) == 0 {
		return l.ev.blockedCall(cty.DynamicPseudoType, "absent"), nil
	}
	return l.ev.member(l.blocks[0], hcl.TraverseAttr{Name: name})
}
