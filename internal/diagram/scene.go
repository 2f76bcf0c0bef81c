package diagram

import (
	"cmp"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
)

// A scene is all that a picture could show, with every module open.
type scene struct {
	view        View
	tree        *moduleTree
	items       []*item
	links       []link // between items
	hidden      [visibilities]int
	complete    bool
	summary     string // in place of the count of items
	notes       []string
	keepImplied bool
}

// An item is a unit that is drawn.
type item struct {
	unit
	module    addrs.Module // whose box it is in
	resources int
	marked    bool
	detail    string
}

func newScene(g *graph.Graph, view View, tree *moduleTree, treatments []treatment) *scene {
	s := &scene{view: view, tree: tree, complete: g.Diagnostics().Complete()}
	places, numbers, hidden := make([]int, len(treatments)), map[unit]int{}, map[unit]visibility{}
	var lastResource *graph.Object
	for id, n := range g.AllNodes() {
		t := treatments[id]
		u := view.unit(t.owner, n)
		if t.visibility != drawn {
			places[id] = through
			if t.visibility >= disabled {
				places[id] = nowhere
			}
			if _, known := hidden[u]; t.owner != nil && !known {
				hidden[u] = t.visibility
			}
			continue
		}
		if _, known := numbers[u]; !known {
			numbers[u], s.items = len(s.items), append(s.items, s.newItem(u))
		}
		places[id] = numbers[u]
		it := s.items[places[id]]
		it.marked = it.marked || t.marked
		if n.Object != lastResource && n.Object.Addr.Kind == addrs.Resource {
			lastResource = n.Object
			it.resources++
		}
	}
	for u, why := range hidden {
		if _, shown := numbers[u]; shown {
			continue
		}
		if why == disabled && u.object.Addr.Kind == addrs.Data && !view.isFine() {
			why = dataSource
		}
		s.hidden[why]++
	}
	s.links = connect(g, places, view.follows)
	return s
}

func (s *scene) newItem(u unit) *item {
	it := &item{unit: u, module: u.object.Addr.Module}
	if s.view.Level == graph.ModuleLevel && s.tree.parents[u.object] {
		it.module = madeBy(u.object)
	}
	return it
}

func (it *item) ref() addrs.Ref {
	if it.node != nil {
		return it.node.Ref()
	}
	return addrs.Ref{Object: it.object.Addr}
}

// A drawing is items, some of which stand for folded modules, and their edges.
type drawing struct {
	items  []*item
	folded map[*item]bool
	arrows []arrow
}

// An arrow joins two items of a drawing, by their numbers.
type arrow struct {
	reader, read int
	stroke       Stroke
}

// regroup returns the drawing in which each item is replaced as into says, or
// left out for nil. Items are in address order, and two have at most one arrow.
func (d drawing) regroup(into func(*item) *item) drawing {
	next := drawing{folded: d.folded}
	targets, numbers := make([]*item, len(d.items)), map[*item]int{}
	for i, it := range d.items {
		targets[i] = into(it)
		if _, known := numbers[targets[i]]; !known && targets[i] != nil {
			numbers[targets[i]], next.items = 0, append(next.items, targets[i])
		}
	}
	slices.SortFunc(next.items, func(a, b *item) int { return a.ref().Compare(b.ref()) })
	for i, it := range next.items {
		numbers[it] = i
	}
	for _, a := range d.arrows {
		if reader, read := targets[a.reader], targets[a.read]; reader != nil && read != nil && reader != read {
			next.arrows = append(next.arrows, arrow{numbers[reader], numbers[read], a.stroke})
		}
	}
	slices.SortFunc(next.arrows, func(a, b arrow) int {
		return cmp.Or(a.reader-b.reader, a.read-b.read, cmp.Compare(a.stroke, b.stroke))
	})
	next.arrows = slices.CompactFunc(next.arrows, func(a, b arrow) bool { return a.reader == b.reader && a.read == b.read })
	return next
}
