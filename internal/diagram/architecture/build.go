package architecture

import (
	"cmp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/access"
	"github.com/refgraph/refgraph/internal/system/tables"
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
	b := newBuilder(s, view)
	b.arrange()
	return b.finish()
}

// A builder holds the steps from instances to nodes and edges.
type builder struct {
	system *system.System
	view   View

	resources []*item // the managed instances, by address
	modules   []*item // the calls of unresolved modules
	items     map[*system.Thing]*item

	allowed  []*system.Access
	footnote *system.Thing // the host of what has no other

	nodes  []*Node
	merged map[mergeKey]*Node
	edges  []Edge
	drawn  map[edgeKey]int // indexes in edges

	unplaced  []*item            // those with an argument that names a box that was not found
	ambiguous map[[2]string]bool // the blocks between which a link may run, or to another
	doubts    []string
	summary   summary
}

// newBuilder decides what is folded.
func newBuilder(s *system.System, view View) *builder {
	b := &builder{
		system: s, view: view, items: map[*system.Thing]*item{},
		merged: map[mergeKey]*Node{}, drawn: map[edgeKey]int{}, ambiguous: map[[2]string]bool{},
		summary: summary{dropped: map[Kind]int{}}, allowed: access.Of(s).Accesses().Entries,
		footnote: &system.Thing{Type: &tables.Type{Title: footnoteTitle, Icon: "settings", Group: counted}, Address: "supporting", Certain: true},
	}
	if !view.All {
		b.allowed = useful(b.allowed)
	}
	b.resources, b.modules = b.itemsOf(s.Resources), b.itemsOf(s.Modules)
	b.fold()
	return b
}

// arrange makes the nodes and edges, with no labels.
func (b *builder) arrange() {
	b.place()
	b.drawArrows()
	b.nameNetworks()
}

// finish makes the overview or narrows the picture to its focus, labels it, and puts it in order.
func (b *builder) finish(notes ...string) *Diagram {
	view := b.view
	if !view.All && len(view.Focus) == 0 {
		b.overview()
	}
	b.findDoubts()
	b.label()
	d := &Diagram{Title: diagram.Title(view.Title), Base: diagram.Title(view.Base), Nodes: b.nodes, Edges: b.edges, Notes: append(b.notes(), notes...)}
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
