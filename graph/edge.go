package graph

import gonum "gonum.org/v1/gonum/graph"

// An Edge says that one node reads another.
type Edge struct {
	Reader, Read *Node
	Range        *Range // the reference, else the declaration that implies the edge
	Kind         EdgeKind
	// Incidental marks an Ordering edge that no depends_on asks for: a reference
	// whose value cannot flow, or the wait for a whole module.
	Incidental bool
}

// From returns the reader, for gonum.
func (e Edge) From() gonum.Node { return e.Reader }

// To returns what is read, for gonum.
func (e Edge) To() gonum.Node { return e.Read }

// ReversedEdge returns e with its ends swapped, for gonum.
func (e Edge) ReversedEdge() gonum.Edge {
	e.Reader, e.Read = e.Read, e.Reader
	return e
}

// An EdgeKind says why one node reads another.
type EdgeKind uint8

// The kinds of edge, strongest first.
const (
	Value     EdgeKind = iota // an expression
	Instances                 // count, for_each or enabled
	Dynamic                   // a dynamic block's for_each and labels
	Replace                   // replace_triggered_by
	Computed                  // an attribute that the provider sets
	Opaque                    // a module that is not on disk, a file that could be any, or one that a provider may open
	Provider                  // a resource's provider configuration
	Condition                 // validations, pre- and postconditions, assertions
	Ordering                  // depends_on
)

func (k EdgeKind) String() string {
	return [...]string{"value", "instances", "dynamic", "replace", "computed", "opaque", "provider", "condition", "ordering"}[k]
}

// Certainty returns how surely a change crosses an edge of this kind.
func (k EdgeKind) Certainty() Certainty {
	switch {
	case k <= Replace:
		return Direct
	case k < Ordering:
		return Possible
	}
	return OrderOnly
}

// A Certainty says how surely a change arrives. Smaller is surer.
type Certainty uint8

// The certainties.
const (
	Direct    Certainty = iota // the source alone carries the change there
	Possible                   // a provider, or code that cannot be read, decides
	OrderOnly                  // no value flows; one is applied after the other
)

func (c Certainty) String() string { return [...]string{"direct", "possible", "ordering"}[c] }
