// Package graph holds the graph of which attribute path reads which, and
// answers questions about it.
//
// A [Node] is a path into the value of an [Object]. An [Edge] points from the
// reader to what it reads. The edges of a node account for all that can affect
// it, so a question is plain reachability: [Graph.Impact] follows edges
// backwards, and [Graph.Deps] forwards.
//
// Package globalref builds graphs. A graph never changes, is safe for
// concurrent use, and iterates in address order. Callers must not alter the
// nodes, edges or slices that it returns.
package graph
