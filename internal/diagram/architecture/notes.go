package architecture

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/text"
)

// notes say what leaves the picture incomplete, each once, and then what is left out of it.
func (b *builder) notes() []string {
	some := func(items []*item) string {
		return text.SomeOf(items, 3-oneIf(len(items) > 3), ", ", func(it *item) string { return diagram.Title(b.id(it.Thing)) })
	}
	notes := b.errorNotes()
	if len(b.resources) == 0 {
		notes = append(notes, "With these values, the root has no resource that could be read.")
	}
	if len(b.modules) > 0 {
		notes = append(notes, "Not on disk, so their resources are missing: "+some(b.modules)+". Try --fetch, or run init.")
	}
	for _, u := range b.doubts {
		notes = append(notes, diagram.Printable(u))
	}
	if len(b.unplaced) > 0 {
		notes = append(notes, "Could not tell the network or subnet of "+some(b.unplaced)+".")
	}
	if len(b.ambiguous) > 0 {
		notes = append(notes, fmt.Sprintf("Not drawn: %s whose ends depend on unknown values.", text.Count(len(b.ambiguous), "possible link")))
	}
	excluded := slices.DeleteFunc(slices.Clone(b.resources), func(it *item) bool { return it.listed })
	if len(excluded) > 0 {
		notes = append(notes, "Left out: "+text.Count(len(excluded), "excluded resource")+".")
	}
	return append(notes, b.summary.notes()...)
}

func (b *builder) errorNotes() []string {
	failures := slices.DeleteFunc(slices.Clone(b.view.Diagnostics), func(d graph.Diagnostic) bool { return d.Severity != graph.Error })
	if len(failures) == 0 {
		return nil
	}
	first := failures[0].Summary
	if at := failures[0].Range; at != nil {
		first = fmt.Sprintf("%s:%d: %s", at.File, at.Line, first)
	}
	return []string{fmt.Sprintf("The configuration has %s, so resources may be missing (%s). refgraph check lists them.", text.Count(len(failures), "error"), diagram.Title(first))}
}

func (s summary) notes() []string {
	var parts []string
	if s.mixed {
		parts = append(parts, "like cards are merged, and an arrow may be for only some in a card")
	}
	for _, kind := range kinds {
		if n := s.dropped[kind]; n > 0 {
			parts = append(parts, text.Count(n, strconv.Quote(kind.Meaning())+" arrow")+" left out")
		}
	}
	if parts == nil {
		return nil
	}
	return []string{"An overview: " + strings.Join(parts, "; ") + ". --focus and --all give the detail."}
}

// sharedDoubt is the fewest cards whose existence hangs on one unknown for it to be said once.
const sharedDoubt = 3

// findDoubts words what the roots are taken for granted under, and the unknowns that leave
// the existence of many cards open. Those cards are dashed, and say no more.
func (b *builder) findDoubts() {
	var granted []unknowns.Unknown
	for _, root := range b.system.Roots {
		if root.Assumed != nil {
			granted = append(granted, root.Assumed.Worded())
		}
	}
	if len(granted) > 0 {
		note := fmt.Sprintf("%s, so the source at hand is assumed for %s. %s", sentence(granted[0].Summary), text.Count(len(granted), "root"), granted[0].Remedy)
		b.doubts = append(b.doubts, note)
	}
	cards, byName := map[string][]*Node{}, map[string]unknowns.Unknown{}
	for _, n := range b.nodes {
		if n.mayNotExist() {
			for _, u := range n.items[0].UnknownsOfExistence() {
				cards[u.Name], byName[u.Name] = append(cards[u.Name], n), u.Worded()
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(cards)) {
		if u := byName[name]; len(cards[name]) >= sharedDoubt || u.Kind == unknowns.Environment {
			b.doubts = append(b.doubts, fmt.Sprintf("%s, so %s may not exist. %s", sentence(u.Summary), text.Count(len(cards[name]), "dashed card"), u.Remedy))
			for _, n := range cards[name] {
				n.isDoubtSaid = true
			}
		}
	}
}

func sentence(s text.Sentence) string { return strings.TrimSuffix(s.String(), ".") }

func (n *Node) mayNotExist() bool {
	return !slices.ContainsFunc(n.items, func(it *item) bool { return it.Certain })
}
