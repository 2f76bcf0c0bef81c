package change

import (
	"maps"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
)

// reached holds the objects that are edited or that Terraform orders after one.
// Only those need be evaluated. It follows whole objects, so that no narrowing
// of a path can hide a change.
type reached struct {
	all        objectSet
	nearest    objectSet // with no resource on the way
	goesBeyond bool      // all holds more than nearest
	// restructured says that some change may matter other than through references.
	restructured bool
}

func newReached(changes []*Change) reached {
	return reached{all: objectSet{}, nearest: objectSet{}, restructured: slices.ContainsFunc(changes, func(c *Change) bool {
		kind := c.Ref.Object.Kind
		isExpansion := slices.Equal(c.Ref.Path, shape) // with no instance, count gives [] and for_each {}
		return isExpansion || c.From != nil || c.starts == nil || kind == addrs.ModuleCall || kind == addrs.Provider || kind == addrs.Import
	})}
}

// An objectSet holds objects by name, and under each call those of its module.
type objectSet map[config.Name]objectSet

func callNamed(c addrs.Call) config.Name { return config.Name{Kind: addrs.ModuleCall, Name: c.Name} }

func (s objectSet) has(t *config.Tree, o *config.Object) bool {
	for _, call := range t.Addr {
		s = s[callNamed(call)]
	}
	_, has := s[o.Name]
	return has
}

// add reports whether the object is new. It adds the calls above it too.
func (s objectSet) add(o addrs.Object) bool {
	for _, call := range o.Module {
		if s[callNamed(call)] == nil {
			s[callNamed(call)] = objectSet{}
		}
		s = s[callNamed(call)]
	}
	_, had := s[config.NameOf(o)]
	if !had {
		s[config.NameOf(o)] = nil
	}
	return !had
}

// addReached adds what the changes reach in one revision's graph: first as far
// as the nearest resources, then beyond them.
func (p *rootPair) addReached(g *graph.Graph, inBase bool) {
	var queue, resources []*graph.Node
	seen := map[*graph.Node]bool{}
	take := func(nodes ...*graph.Node) {
		for _, n := range nodes {
			if !seen[n] {
				seen[n], queue = true, append(queue, n)
			}
		}
	}
	takeObject := func(n *graph.Node) {
		switch {
		case seen[n]:
		case len(n.Path) == 0 && n.Object.Addr.Kind == addrs.ModuleCall && !n.Object.Opaque:
			take(n) // the end of a module, which comes after what is in it
		default:
			take(n)
			take(g.Find(addrs.Ref{Object: n.Object.Addr})...)
		}
	}
	for _, c := range p.out.Changes {
		take(g.Find(addrs.Ref{Object: c.Ref.Object})...)
		if c.starts != nil {
			for _, n := range c.starts(g, inBase) {
				takeObject(n)
			}
		}
	}
	for _, isNearest := range []bool{true, false} {
		var last *graph.Object
		for len(queue) > 0 {
			n := queue[0]
			queue = queue[1:]
			if n.Object != last {
				last = n.Object
				isNew := p.reached.all.add(last.Addr)
				if isNearest {
					p.reached.nearest.add(last.Addr)
				}
				p.reached.goesBeyond = p.reached.goesBeyond || isNew && !isNearest
			}
			if isNearest && last.Addr.Kind == addrs.Resource {
				resources = append(resources, n)
				continue
			}
			for e := range g.ReadBy(n) {
				takeObject(e.Reader)
			}
		}
		queue, resources = resources, nil
	}
}

// planReached plans what the edits can reach in an environment, and reports
// whether that leaves anything out. What lies beyond resources that do not
// change does not change either.
func (p *rootPair) planReached(e *environment) (result *plan.Plan, isPartial bool) {
	base, head := p.planInputs(e)
	if !p.graphsExplain(e) {
		return plan.New(base, head), false
	}
	head.Only = p.reached.nearest.has
	result = plan.New(base, head)
	if (len(result.Changes) > 0 || !result.Empty()) && p.reached.goesBeyond {
		head.Only = p.reached.all.has
		result = plan.New(base, head)
	}
	return result, true
}

// graphsExplain reports whether an environment differs in nothing but edits of
// the code and the values, which the graphs follow.
func (p *rootPair) graphsExplain(e *environment) bool {
	if e.base.Root == nil || e.head.Root == nil || p.dirs.base != p.dirs.head || p.estate != nil || len(p.out.filesRead) > 0 {
		return false
	}
	sameRun := e.Base.Workspace == e.Head.Workspace && maps.Equal(e.Base.EnvVars, e.Head.EnvVars) && slices.Equal(e.Base.VarFiles, e.Head.VarFiles)
	sameCode := !p.base.loaded.ModuleVaries && !p.head.loaded.ModuleVaries && !p.hasComputedSource() // in every environment
	return sameRun && sameCode && !p.reached.restructured && !slices.ContainsFunc(p.head.Config.Modules, eval.IsVolatile)
}
