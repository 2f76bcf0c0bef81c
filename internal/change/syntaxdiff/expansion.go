package syntaxdiff

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// Expansion returns "count", "for_each", "enabled" or "".
func Expansion(o *config.Object) string {
	switch {
	case o.Count != nil:
		return "count"
	case o.ForEach != nil:
		return "for_each"
	case o.Enabled != nil:
		return "enabled"
	}
	return ""
}

// expansion compares count, for_each and enabled.
func (w walk) expansion(a, b *config.Object) {
	instances := w.into(addrs.Shape{}).as(Flows, Expansion(b))
	switch {
	case a.ForEach != nil && b.ForEach != nil:
		w.forEach(a, b)
	case a.Expansion() == nil && b.Expansion() == nil:
	case b.Expansion() == nil:
		instances.as(Flows, Expansion(a)).noteChange(Edit{Range: a.Expansion().Range(), InOld: true})
	case Expansion(a) != Expansion(b) || !w.same(a.Expansion(), b.Expansion()):
		instances.note(Changed, b.Expansion().Range())
	}
}

// forEach tells an edit of the keys from one of the values, which reaches only
// the arguments that read that part of each.value.
func (w walk) forEach(a, b *config.Object) {
	for _, e := range w.apart(func(w walk) { w.value(a.ForEach, b.ForEach) }) {
		changed := append([]Place{e.Place}, e.Also...)
		readers := slices.Concat(eachValueReaders(w.old.module, a, changed), eachValueReaders(w.new.module, b, changed))
		if len(e.Path) == 0 || len(e.Path) == 1 && e.Action != Changed {
			w.into(addrs.Shape{}).as(Flows, "for_each").noteChange(e, readers...)
		} else {
			w.into(addrs.Name("for_each")).into(e.Path...).note(e.Action, e.Range, readers...)
		}
	}
}

// eachValueReaders returns the parts of an object that read any of the given
// places in its for_each.
func eachValueReaders(m *config.Module, o *config.Object, changed []Place) (readers []Place) {
	reads := func(body config.Body) bool {
		return slices.ContainsFunc(m.UsesIn(body), func(use config.Use) bool {
			wanted := addrs.Path{addrs.Wildcard{}}.Join(config.PathOf(use.Rest)...)
			return use.Root == config.Each && use.Attr == "value" &&
				slices.ContainsFunc(changed, func(p Place) bool { return p.Path.Overlaps(wanted) })
		})
	}
	for _, a := range o.Args.Attrs {
		switch {
		case !reads(config.Body{Attrs: []*config.Attr{a}}):
		case o.Call != nil:
			readers = append(readers, Place{Input: a.Name})
		default:
			readers = append(readers, Place{Path: addrs.Path{addrs.Name(a.Name)}})
		}
	}
	for _, b := range o.Args.Blocks {
		if reads(config.Body{Blocks: []*config.Block{b}}) {
			readers = append(readers, Place{Path: addrs.Path{addrs.Name(b.Type)}})
		}
	}
	for _, meta := range o.Meta {
		if reads(meta.Body) {
			readers = append(readers, Place{Path: meta.Path})
		}
	}
	return readers
}
