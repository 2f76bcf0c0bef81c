package change

import (
	"maps"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change/differ"
)

// analyse adds the results and the findings.
func (p *rootPair) analyse() error {
	im := &impact{rootPair: p, byID: map[string]*Result{}, listed: map[listing]graph.Certainty{}}
	var faults [2]graph.Diagnostics
	for i, s := range p.sides() {
		if s.Root == nil {
			continue
		}
		g, err := s.Graph()
		if err != nil {
			return err
		}
		im.search(s, g)
		for _, d := range g.Diagnostics() {
			d.Range = p.rebased(s, d.Range)
			faults[i] = append(faults[i], d)
		}
	}
	im.finish()
	p.findLosses()
	p.findRekeyed(im)
	p.findBrokenInterfaces()
	p.findErrors(faults[1], faults[0])
	p.findUnseen()
	sortFindings(p.out.Findings)
	if p.Draw != nil && p.head.Root != nil {
		g, _ := p.head.Graph() // built above
		p.out.Picture = p.Draw(p.out, g)
	}
	return nil
}

// An impact gathers the results of a root's changes over both graphs.
type impact struct {
	*rootPair
	byID   map[string]*Result
	listed map[listing]graph.Certainty
}

// A listing is an end that one change reaches.
type listing struct {
	change *Change
	result *Result
}

// weakest holds the best certainty that a change of each effect can give.
var weakest = map[differ.Effect]graph.Certainty{
	differ.Flows: graph.Direct, differ.MayFlow: graph.Possible, differ.Orders: graph.OrderOnly, differ.Stays: graph.Direct,
}

// A search is the work on one graph.
type search struct {
	*impact
	side    *side
	graph   *graph.Graph
	results []*Result // by node
	ids     []string  // by node, on first use
}

func (im *impact) search(s *side, g *graph.Graph) {
	se := search{im, s, g, make([]*Result, len(g.AllNodes())), make([]string, len(g.AllNodes()))}
	starts := make([][]*graph.Node, len(im.out.Changes))
	var byEffect [differ.Inert][]*graph.Node
	for i, c := range im.out.Changes {
		if c.effect != differ.Inert {
			starts[i] = c.starts(g, s.inBase)
			byEffect[c.effect] = append(byEffect[c.effect], starts[i]...)
		}
	}
	for effect, nodes := range byEffect {
		reached := se.reach(differ.Effect(effect), nodes, se.record)
		if differ.Effect(effect) == differ.Flows && !s.inBase {
			im.findReplacements(g, nodes, reached)
		}
	}
	for i, c := range im.out.Changes {
		se.reach(c.effect, starts[i], func(n *graph.Node, certainty graph.Certainty, _ *graph.Result) {
			if r := se.results[n.ID()]; r != nil && r.IsEnd() && certainty != graph.OrderOnly {
				if known, ok := im.listed[listing{c, r}]; !ok || certainty < known {
					im.listed[listing{c, r}] = certainty
				}
			}
		})
	}
}

// reach visits the starting nodes that are results themselves, then all that they reach.
func (se search) reach(effect differ.Effect, starts []*graph.Node, visit func(*graph.Node, graph.Certainty, *graph.Result)) []graph.Result {
	if len(starts) == 0 {
		return nil
	}
	for _, n := range starts {
		if n.Declared || se.standsForItself(n, effect) {
			visit(n, weakest[effect], nil)
		}
	}
	if effect == differ.Stays {
		return nil
	}
	reached := se.graph.Impact(starts...)
	for i, r := range reached {
		visit(r.Node, max(r.Certainty, weakest[effect]), &reached[i])
	}
	return reached
}

// standsForItself reports whether a whole resource or call is a result, as no
// argument of it can be: it has none, or the change may concern any.
func (se search) standsForItself(n *graph.Node, effect differ.Effect) bool {
	if o := n.Object; len(n.Path) > 0 || !o.Addr.Kind.HasType() && (!o.Opaque || o.Addr.Kind != addrs.ModuleCall) {
		return false
	}
	next := se.graph.AllNodes()[n.ID()+1:]
	for ; len(next) > 0 && next[0].Object == n.Object; next = next[1:] {
		if next[0].Declared && effect != differ.MayFlow {
			return false
		}
	}
	return effect != differ.Stays
}

// record keeps the surest way to a node. What both graphs give is one result,
// under its address in the head.
func (se search) record(n *graph.Node, certainty graph.Certainty, route *graph.Result) {
	r := se.results[n.ID()]
	if r == nil {
		ref, id := n.Ref(), se.id(n)
		if se.side.inBase && len(se.match.moves) > 0 {
			ref.Object = se.match.translate(se.base.tree(), ref.Object)
			id = ref.String()
		}
		if r = se.byID[id]; r == nil {
			r = &Result{Ref: ref, Certainty: graph.OrderOnly + 1, Instances: n.Object.Instances, Opaque: n.Object.Opaque}
			r.Location = Location{se.rebased(se.side, n.Range), se.side.inBase}
			se.byID[id] = r
		}
		se.results[n.ID()] = r
	}
	if certainty >= r.Certainty {
		return
	}
	if r.Certainty, r.Hops = certainty, 0; route != nil {
		r.Hops = route.Hops()
	}
	if se.Routes && route != nil {
		r.Via, r.ViaOmitted = se.via(*route)
	} else if se.Routes {
		r.Via, r.ViaOmitted = []string{se.id(n)}, 0
	}
}

func (se search) id(n *graph.Node) string {
	if se.ids[n.ID()] == "" {
		se.ids[n.ID()] = n.String()
	}
	return se.ids[n.ID()]
}

// finish puts the results in address order, and gives each change its own.
func (im *impact) finish() {
	results := slices.SortedFunc(maps.Values(im.byID), func(a, b *Result) int { return a.Ref.Compare(b.Ref) })
	rank := make(map[*Result]int, len(results))
	for i, r := range results {
		rank[r] = i
	}
	for l, certainty := range im.listed {
		if certainty == graph.Direct {
			l.change.Direct = append(l.change.Direct, l.result)
		} else {
			l.change.Possible = append(l.change.Possible, l.result)
		}
	}
	for _, c := range im.out.Changes {
		for _, list := range [][]*Result{c.Direct, c.Possible} {
			slices.SortFunc(list, func(a, b *Result) int { return rank[a] - rank[b] })
		}
		c.starts = nil // it holds on to both trees
	}
	im.out.Results = results
}

// maxVia is how many ids of a route are kept.
const maxVia = 64

// via shares the ids of nodes among routes, which would otherwise take more memory than the graph.
func (se search) via(r graph.Result) (ids []string, omitted int) {
	ids = make([]string, min(r.Hops()+1, maxVia))
	ids[0] = se.id(r.Start())
	i := len(ids) - 1
	for n := range r.Back() {
		if ids[i] = se.id(n); i == 1 {
			break
		}
		i--
	}
	return ids, r.Hops() + 1 - len(ids)
}
