package architecture

import (
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/text"
)

// A Diagram is an architecture picture before layout. All its text is
// printable and on one line, and none of it is escaped for any format.
type Diagram struct {
	Title string
	// Base is the revision that a change is compared with, or "".
	Base  string
	Nodes []*Node // each box before what it holds
	Edges []Edge
	// Notes say what could not be placed, and what is left out.
	Notes []string
	// Bare asks for no title and no legend.
	Bare bool
}

// A Node is a box or a card.
type Node struct {
	Index    int    // in Diagram.Nodes
	ID       string // unique: the address of its first resource, or a word such as "internet"
	Parent   *Node
	Children []*Node

	Heading  string   // "NAT gateway ×3"
	Detail   string   // its name and known values, or ""
	Captions []string // what is folded into it, and other small print
	Icon     string   // a name for [Icon]
	Colour   Colour
	Column   Column

	// Box is true of what can hold other nodes, even where it holds none.
	Box bool
	// Dashed is true of what is defined elsewhere, or may not exist.
	Dashed bool
	// Change is what a change does to all the node's own resources, or else the
	// gravest that it does to any resource in it, which the banner then names.
	Change Change
	// Possible says that the change is not certain.
	Possible bool
	// Resources holds the node's own resources, then those folded into it.
	Resources []Resource

	undrawn []Edge // from it, where the picture sums them up or leaves them out

	items       []*item  // what it is drawn for
	hidden      []*item  // the cards that an overview has folded into it
	closed      []*item  // what a box holds, where an overview only counts that
	lost        []*item  // what it held in the base, and the change removes
	openings    []string // the ranges that it is open to, where no arrow shows that
	subject     string   // what the change is to, unless that is the node itself
	isDoubtSaid bool     // a note says why it may not exist
	own         int      // how many of Resources are the node's own
}

// A Resource is one planned instance.
type Resource struct {
	Address string // as ROOT:ADDRESS in a picture of several roots
	Where   string // file:line
	Change  Change
	// Possible says that the change is not certain.
	Possible bool

	// Names holds its name in the cloud and its ranges, as far as they may be printed.
	Names []string

	thing *system.Thing
}

// A Column orders nodes from left to right.
type Column uint8

// The columns.
const (
	Outside Column = iota
	Gateways
	Public
	Private
	Services // what lies in no network
)

// A Change is what a plan does to a resource or a node.
type Change uint8

// The changes, the mildest first.
const (
	Unchanged Change = iota
	Updated
	Forgotten
	Created
	Replaced
	Destroyed
)

// String returns "created" and the like, or "" for no change.
func (c Change) String() string {
	return [...]string{"", "updated", "forgotten", "created", "replaced", "destroyed"}[c]
}

// Sign returns the mark that Terraform's plans use, or "" for no change.
func (c Change) Sign() string { return [...]string{"", "~", ".", "+", "-/+", "-"}[c] }

// An Edge is an arrow between two nodes, neither of which holds the other.
type Edge struct {
	From, To *Node
	Kind     Kind
	Label    string // ports, or ""
	Both     bool   // it points both ways
	Possible bool   // it depends on something unknown
	Change   Change // Created or Destroyed, where only one side of a change has it

	was string // the label in the base, where that is another
}

// A Kind is what an arrow means, spelt as in the JSON format.
type Kind string

// The kinds.
const (
	Traffic Kind = "traffic"
	Flow    Kind = "flow"
	Route   Kind = "route"
	Peering Kind = "peering"
	Access  Kind = "access"
	Uses    Kind = "uses"
)

// kinds lists every kind. Of several arrows between two nodes, the first is drawn.
var kinds = []Kind{Flow, Traffic, Peering, Route, Access, Uses}

// Meaning returns what a legend says of the kind.
func (k Kind) Meaning() string {
	return map[Kind]string{Traffic: "allowed traffic", Flow: "data flow", Route: "route", Peering: "peering", Access: "may access", Uses: "uses"}[k]
}

// Kinds returns the kinds of arrow that d has.
func (d *Diagram) Kinds() []Kind {
	return slices.DeleteFunc(slices.Clone(kinds), func(k Kind) bool {
		return !slices.ContainsFunc(d.Edges, func(e Edge) bool { return e.Kind == k })
	})
}

// Undrawn returns the arrows between the nodes of d that it sums up or leaves out.
func (d *Diagram) Undrawn() (edges []Edge) {
	byID := map[string]*Node{}
	for _, n := range d.Nodes {
		byID[n.ID] = n
	}
	for _, n := range d.Nodes {
		for _, e := range n.undrawn {
			// A focus copies the nodes that it keeps.
			if to := byID[e.To.ID]; to != nil {
				e.From, e.To = n, to
				edges = append(edges, e)
			}
		}
	}
	return edges
}

// Top returns the nodes that lie in no box.
func (d *Diagram) Top() []*Node {
	return slices.DeleteFunc(slices.Clone(d.Nodes), func(n *Node) bool { return n.Parent != nil })
}

// Folded returns the number of resources that have no node of their own.
func (d *Diagram) Folded() int {
	folded := map[string]bool{}
	for _, n := range d.Nodes {
		for _, r := range n.Resources[n.own:] {
			folded[r.Address] = true
		}
	}
	return len(folded)
}

// Legend says how to read the picture, given the words for how each kind of arrow looks.
func (d *Diagram) Legend(looks map[Kind]string) (parts []string) {
	for _, k := range d.Kinds() {
		if looks[k] != "" {
			parts = append(parts, looks[k]+": "+k.Meaning())
		}
	}
	if slices.ContainsFunc(d.Edges, func(e Edge) bool { return e.Possible }) {
		parts = append(parts, "?: depends on an unknown value")
	}
	if folded := d.Folded(); folded > 0 {
		parts = append(parts, text.Count(folded, "supporting resource")+" folded")
	}
	return parts
}

// Text returns what is written on the arrow.
func (e Edge) Text() string {
	words := []string{e.Change.Sign(), e.Label}
	if e.was != "" {
		words = append(words, "(was "+e.was+")")
	}
	if e.Possible {
		words = append(words, "?")
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

// Banner returns the node's change in signs and words, or "".
func (n *Node) Banner() string {
	words := []string{n.Change.Sign(), n.subject, text.If(n.Possible, "may be"), n.Change.String()}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

// Own returns how many of the node's resources are its own, and not folded into it.
func (n *Node) Own() int { return n.own }

// Holds reports whether m is n or lies in it.
func (n *Node) Holds(m *Node) bool {
	for m != nil && m != n {
		m = m.Parent
	}
	return m != nil
}

// Label returns the node's heading and detail.
func (n *Node) Label() string {
	if n.Detail == "" {
		return n.Heading
	}
	return n.Heading + ": " + n.Detail
}

// Tooltip lists the node's resources, one to a line.
func (n *Node) Tooltip() string {
	lines := []string{n.Label()}
	for _, r := range n.Resources {
		lines = append(lines, strings.TrimSpace(r.Change.Sign()+" "+r.Address))
	}
	return strings.Join(lines, "\n")
}
