package diagram

import (
	"math"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
)

// A Picture is a diagram before layout. All its text is printable and on one
// line, and none of it is escaped for any format.
type Picture struct {
	Title, Summary string
	Direction      string
	Root           *Box
	Nodes          []*Node // in address order
	Edges          []Edge  // ordered by reader, then by what is read
	Families       []Family
	Key            string   // how to read the picture
	Notes          []string // what is not shown, and how to see it

	scene  *scene // nil for an estate
	within func(nodes int) *Picture
}

// A Box is a module that is drawn open.
type Box struct {
	Module addrs.Module
	Label  string
	Nodes  []*Node
	Boxes  []*Box
}

// A Node is one shape in a picture.
type Node struct {
	Label
	Index   int    // in Picture.Nodes
	Address string // unique in the picture
	Where   string // file:line, or ""
	Detail  string // a third line, or ""
	Shape   Shape
	// MayExist marks an unknown number of instances, and Absent none.
	MayExist, Absent bool
	Marked           bool
}

// A Shape tells sorts of node apart without colour.
type Shape uint8

// The shapes.
const (
	Resource Shape = iota
	Value          // a variable, a local, an output or the like
	Module         // a whole module
)

// An Edge points from a reader to what it reads.
type Edge struct {
	Reader, Read *Node
	Stroke       Stroke
}

// A Stroke is how an edge is drawn.
type Stroke uint8

// The strokes. Of several links between two nodes, the first is drawn.
const (
	Replace Stroke = iota
	Direct
	Possible
	Ordering
)

func strokeOf(kind graph.EdgeKind) Stroke {
	if kind == graph.Replace {
		return Replace
	}
	return Direct + Stroke(kind.Certainty())
}

// Meaning returns what a legend says of the stroke.
func (s Stroke) Meaning() string {
	return [...]string{"is replaced with", "reads", "may read", "waits for"}[s]
}

// New returns the picture of an attribute-level graph. One that would be empty
// shows more than the view asks, and says so.
func New(g *graph.Graph, view View) (*Picture, error) {
	view, err := view.withDefaults(g)
	if err != nil {
		return nil, err
	}
	s := selectScene(g, view)
	for len(s.items) == 0 && s.hidden[excluded] == 0 {
		var why string
		switch {
		case !view.All && s.hidden[disabled]+s.hidden[dataSource] > 0:
			view.All, why = true, "Nothing here has an instance to draw, so this shows what is hidden by default."
		case view.Level == graph.ModuleLevel:
			view.Level, why = graph.ResourceLevel, "There is no module call to draw, so this shows resources."
		case view.Level == graph.ResourceLevel:
			view.Level, why = graph.ObjectLevel, "There is no resource to draw, so this shows all objects."
		default:
			return s.picture(), nil
		}
		s = selectScene(g, view)
		s.notes = append(s.notes, why)
	}
	return s.picture(), nil
}

// Within returns the picture with at most that many nodes, for a format that
// has a limit. It folds even what the view holds open, and then leaves out the
// least connected nodes, the marked ones last.
func (p *Picture) Within(nodes int) *Picture { return p.within(nodes) }

// Whole returns the picture with every module open and every implied edge.
func (p *Picture) Whole() *Picture {
	s := *p.scene
	s.view.Fold, s.keepImplied = nil, true
	return s.arrange(math.MaxInt, false)
}

// Strokes returns the strokes that are in use, in order.
func (p *Picture) Strokes() (strokes []Stroke) {
	var used [Ordering + 1]bool
	for _, e := range p.Edges {
		used[e.Stroke] = true
	}
	for _, s := range []Stroke{Direct, Replace, Possible, Ordering} {
		if used[s] {
			strokes = append(strokes, s)
		}
	}
	return strokes
}
