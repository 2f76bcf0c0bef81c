package syntaxdiff

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
)

// A field is what a body holds under one name.
type field struct {
	attr   *config.Attr
	blocks []*config.Block
}

func fieldsOf(body config.Body) map[string]field {
	fields := map[string]field{}
	for _, a := range body.Attrs {
		fields[a.Name] = field{attr: a}
	}
	for _, b := range body.Blocks {
		fields[b.Type] = field{fields[b.Type].attr, append(fields[b.Type].blocks, b)}
	}
	return fields
}

// like reads a JSON property as blocks if the other version has blocks there.
func (f field) like(other field) field {
	if f.attr != nil && f.attr.AsBlocks != nil && other.attr == nil && len(other.blocks) > 0 {
		return field{blocks: append(f.attr.AsBlocks(len(other.blocks[0].Labels)), f.blocks...)}
	}
	return f
}

// eachField pairs the fields of two bodies by name.
func eachField(a, b config.Body, compare func(name string, a, b field)) {
	old, new := fieldsOf(a), fieldsOf(b)
	for _, name := range keysOf(old, new) {
		compare(name, old[name].like(new[name]), new[name].like(old[name]))
	}
}

// body compares two bodies, at the paths that the graph gives their parts. The
// schema may be nil.
func (w walk) body(a, b config.Body, fields *schema.Block) {
	eachField(a.WithSchema(fields), b.WithSchema(fields), func(name string, a, b field) {
		w.into(addrs.Name(name)).field(a, b, fields.Field(name))
	})
}

func (w walk) field(a, b field, described *schema.Field) {
	w.argument(a.attr, b.attr, walk.value)
	w.blocks(a.blocks, b.blocks, described)
}

// argument compares two arguments, of which either or both may be nil.
func (w walk) argument(a, b *config.Attr, compare func(w walk, a, b config.Expr)) {
	switch {
	case a != nil && b != nil:
		compare(w, a.Expr, b.Expr)
	case a != nil:
		w.note(Removed, a.Range)
	case b != nil:
		w.note(Added, b.Range)
	}
}

// whole compares two expressions without descending.
func (w walk) whole(a, b config.Expr) {
	if !w.same(a, b) {
		w.note(Changed, b.Range())
	}
}

// blocks compares the blocks of one type. Their order counts, unless a schema
// says that they are a set.
func (w walk) blocks(old, new []*config.Block, described *schema.Field) {
	before, after := blockTexts(w.old, old), blockTexts(w.new, new)
	isSet := described != nil && described.Nesting == schema.SetOf
	switch {
	case slices.Equal(before, after), isSet && slices.Equal(slices.Sorted(slices.Values(before)), slices.Sorted(slices.Values(after))):
		return
	case len(old) == 0:
		w.note(Added, new[0].Range)
		return
	case len(new) == 0:
		w.note(Removed, old[0].Range)
		return
	}
	aligned := align(before, after)
	action, longer := Added, new
	if len(old) > len(new) {
		action, longer = Removed, old
	}
	for i := aligned.start; i < aligned.paired; i++ {
		w.block(old[i], new[i], position(new, i, described), described)
	}
	for i := aligned.paired; i < aligned.end; i++ {
		w.into(position(longer, i, described)...).note(action, longer[i].Range, w.displaced(aligned.end, len(longer))...)
	}
}

func blockTexts(p printer, blocks []*config.Block) []string {
	texts := make([]string, len(blocks))
	for i, b := range blocks {
		texts[i] = p.block(b)
	}
	return texts
}

// position returns the steps from the blocks of a type to one of them.
func position(blocks []*config.Block, i int, described *schema.Field) (steps addrs.Path) {
	switch b := blocks[i]; {
	case described != nil && described.Nesting == schema.Single:
		return nil
	case len(b.Labels) > 0 && b.Type != "provisioner":
		for _, label := range b.Labels {
			steps = append(steps, addrs.Name(label))
		}
		return steps
	case slices.ContainsFunc(blocks[:i+1], func(b *config.Block) bool { return b.Dynamic != nil }):
		return addrs.Path{addrs.Wildcard{}}
	}
	return addrs.Path{addrs.Index(i)}
}

// block compares two blocks at one position.
func (w walk) block(a, b *config.Block, at addrs.Path, described *schema.Field) {
	x, y := a.Dynamic, b.Dynamic
	if !slices.Equal(a.Labels, b.Labels) || (x == nil) != (y == nil) || x != nil && x.Iterator != y.Iterator {
		w.note(Changed, b.Range)
		return
	}
	if x != nil && (!w.same(x.ForEach, y.ForEach) || !w.same(x.Labels, y.Labels)) {
		w.into(addrs.Shape{}).note(Changed, y.ForEach.Range(), w.into(at...).at.Place)
	}
	var nested *schema.Block
	if described != nil {
		nested = described.Block
	}
	w.into(at...).body(a.Body, b.Body, nested)
}
