package architecture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/text"
)

// A View says what to draw.
type View struct {
	Title string
	// Focus keeps the nodes that hold these resources, what lies in them, and
	// what arrows lead to and from in at most Depth hops: any number for 0, and
	// none for a negative one.
	Focus Selection
	Depth int
	// Exclude leaves out these resources. The arrows that pass through them stay.
	Exclude Selection
	// NoValues leaves ranges, ports, sizes and other values out of the labels.
	NoValues bool
	// All draws what an overview folds or merges for size, and every arrow.
	All bool
	// Base is the revision that a change is compared with, as the user named it.
	Base string
	// Diagnostics holds what was met in reading the roots. The picture says what leaves it incomplete.
	Diagnostics graph.Diagnostics

	severalRoots bool
}

// New returns the picture of a system.
func New(s *system.System, view View) *Diagram {
	view.severalRoots = len(s.Roots) > 1
	b := build(s, view)
	return finish(b.nodes, b.edges, b.notes(), view)
}

// A builder holds the steps from instances to nodes and edges.
type builder struct {
	system *system.System
	view   View

	resources []*item // the managed instances, by address
	modules   []*item // the calls of unresolved modules
	items     map[*system.Thing]*item

	nodes  []*Node
	merged map[mergeKey]*Node
	edges  []Edge
	drawn  map[[2]*Node]int // indexes in edges

	unplaced  []*item            // those with an argument that names a box that was not found
	ambiguous map[[2]string]bool // the blocks between which a link may run, or to another
}

func build(s *system.System, view View) *builder {
	b := &builder{
		system: s, view: view, items: map[*system.Thing]*item{},
		merged: map[mergeKey]*Node{}, drawn: map[[2]*Node]int{}, ambiguous: map[[2]string]bool{},
	}
	b.resources, b.modules = b.itemsOf(s.Resources), b.itemsOf(s.Modules)
	b.fold()
	b.place()
	b.drawArrows()
	b.gatherLoose()
	b.label()
	return b
}

func (b *builder) notes() (notes []string) {
	some := func(items []*item) string {
		return text.SomeOf(items, 3, ", ", func(it *item) string { return diagram.Title(b.id(it.Thing)) })
	}
	if len(b.resources) == 0 {
		notes = append(notes, "With these values, the root has no resource that could be read.")
	}
	if len(b.modules) > 0 {
		notes = append(notes, "Not on disk, so their resources are missing: "+some(b.modules)+". Try --fetch, or run init.")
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
	return notes
}

// finish narrows a picture to its focus, and puts it in order.
func finish(nodes []*Node, edges []Edge, notes []string, view View) *Diagram {
	d := &Diagram{Title: diagram.Title(view.Title), Nodes: nodes, Edges: edges, Notes: notes, Base: diagram.Title(view.Base)}
	d.order()
	if len(view.Focus) > 0 {
		d = d.focus(view.Focus, view.Depth)
	}
	return d
}

// order sorts and numbers the nodes, fills in their children, and sorts the edges.
func (d *Diagram) order() {
	slices.SortStableFunc(d.Nodes, func(a, b *Node) int { return cmp.Or(cmp.Compare(a.Column, b.Column), strings.Compare(a.ID, b.ID)) })
	children := map[*Node][]*Node{}
	for _, n := range d.Nodes {
		children[n.Parent] = append(children[n.Parent], n)
	}
	d.Nodes = nil
	var visit func(nodes []*Node)
	visit = func(nodes []*Node) {
		for _, n := range nodes {
			n.Index, n.Children = len(d.Nodes), children[n]
			d.Nodes = append(d.Nodes, n)
			visit(n.Children)
		}
	}
	visit(children[nil])
	slices.SortStableFunc(d.Edges, func(a, b Edge) int { return cmp.Or(a.From.Index-b.From.Index, a.To.Index-b.To.Index) })
}
