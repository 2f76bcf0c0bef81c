package graph

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
)

// A Level says what the nodes of a graph stand for.
type Level string

// The levels.
const (
	// AttributeLevel has a node for every path.
	AttributeLevel Level = "attribute"
	// ObjectLevel has whole objects, ordered as Terraform orders them.
	ObjectLevel Level = "object"
	// ResourceLevel has resources and the calls of modules that are not on disk,
	// linked by attribute-level flow through everything else.
	ResourceLevel Level = "resource"
	// ModuleLevel has module calls, linked likewise through the root module.
	ModuleLevel Level = "module"
)

// At returns g at a coarser level. Only a graph at [AttributeLevel] has one;
// any other is returned as it is.
func (g *Graph) At(level Level) *Graph {
	if g.level != AttributeLevel {
		return g
	}
	switch level {
	case ObjectLevel:
		return g.wholeObjects()
	case ResourceLevel:
		calls := g.calls()
		return g.Contract(level, func(o *Object) *Object {
			switch {
			case o.Addr.Kind.HasType(), o.Opaque && o.Addr.Kind == addrs.ModuleCall:
				return o
			case o.Opaque:
				return calls.of(o)
			}
			return nil
		})
	case ModuleLevel:
		calls := g.calls()
		return g.Contract(level, func(o *Object) *Object {
			if o.Addr.Kind == addrs.ModuleCall {
				return o
			}
			return calls.of(o)
		})
	}
	return g
}

// callIndex finds module calls by the module that they make.
type callIndex struct {
	byModule   map[string]*Object
	lastModule addrs.Module
	last       *Object
}

func (g *Graph) calls() *callIndex {
	calls := &callIndex{byModule: map[string]*Object{}}
	for _, o := range g.objects {
		if o.Addr.Kind == addrs.ModuleCall {
			calls.byModule[o.Addr.String()] = o
		}
	}
	return calls
}

// of returns the call of the module that o is in, or nil in the root.
func (c *callIndex) of(o *Object) *Object {
	if !slices.Equal(c.lastModule, o.Addr.Module) {
		c.lastModule, c.last = o.Addr.Module, c.byModule[o.Addr.Module.String()]
	}
	return c.last
}

// isModuleEnd reports whether n stands for everything in a module. The other
// nodes of a call come before everything in it.
func isModuleEnd(n *Node) bool { return len(n.Path) == 0 && n.Object.Addr.Kind == addrs.ModuleCall }

// wholeObjects lets a call stand for the start of its module. What waits for
// the end of one is linked to each object in it.
func (g *Graph) wholeObjects() *Graph {
	whole := make(map[*Object]*Node, len(g.objects))
	nodes := make([]*Node, len(g.objects))
	for i, o := range g.objects {
		nodes[i] = &Node{Object: o, Range: o.Range, Declared: true}
		whole[o] = nodes[i]
	}
	var edges []Edge
	calls := g.calls()
	for i, o := range g.objects {
		waited := map[*Node]bool{}
		var link func(e Edge, read *Node)
		link = func(e Edge, read *Node) {
			if read.Object != o {
				e.Reader, e.Read = nodes[i], whole[read.Object]
				edges = append(edges, e)
			}
			if isModuleEnd(read) && !waited[read] {
				waited[read] = true
				for _, inner := range g.Reads(read) {
					link(e, inner.Read)
				}
			}
		}
		for _, n := range g.nodesOf(i) {
			if !isModuleEnd(n) {
				for _, e := range g.Reads(n) {
					link(e, e.Read)
				}
			}
		}
		if call := calls.of(o); call != nil {
			edges = append(edges, Edge{Reader: nodes[i], Read: whole[call], Kind: Ordering, Incidental: true, Range: call.Range})
		}
	}
	return New(ObjectLevel, nodes, edges).WithDiagnostics(g.diagnostics)
}
