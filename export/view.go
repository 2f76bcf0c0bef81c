package export

import (
	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
)

// A View says what a picture shows. The zero value is the default picture: the
// resources that exist, in their modules, without the edges that others imply.
//
// Nodes must be those of the graph that is drawn, as [graph.Graph.Find] returns
// them. Above [graph.AttributeLevel], a node stands for its object.
type View struct {
	Title string
	// Level is [graph.ResourceLevel] where empty.
	Level graph.Level
	// All also shows objects with no instance, data sources and implied edges,
	// and folds no module for size.
	All bool
	// Focus limits the picture to these nodes, which are marked, what they read
	// and what reads them.
	Focus []*graph.Node
	// Depth limits the hops from Focus. Zero sets no limit, and a negative
	// depth shows the focus alone.
	Depth int
	// Exclude leaves nodes out, and keeps the links through them.
	Exclude []*graph.Node
	// Marked nodes stand out, and are drawn even where the level has no such kind.
	Marked []*graph.Node
	// Fold draws each of these modules as one box. Open keeps modules from being
	// folded, by Fold or for size. A call without a key stands for all its instances.
	Fold, Open []addrs.Module
	// Direction leads from what is read to its readers: "LR" (left to right,
	// where empty), "TB", "RL" or "BT".
	Direction string
}
