// Package system is the one model of what some roots build in one environment.
// Access, the review and the architecture view all read it.
//
// A [Thing] is a resource instance, or something defined elsewhere that one
// refers to. A [Link] runs from a thing's argument to the thing that it names,
// in any root. Links come from evaluated values and not from the graph, whose
// edges hold every branch of a conditional or a lookup. A [Relation] is what
// the tables make of some links: a route, a peering, a flow.
//
// What a resource type means is in package tables. A System is not safe for
// concurrent use, as its evaluations are not.
package system
