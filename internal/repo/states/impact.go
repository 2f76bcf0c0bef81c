package states

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// Downstream is what a change in one root reaches in another.
type Downstream struct {
	Dir string
	// Through holds the parts of other roots' outputs by which it arrives, sorted.
	Through []Output
	// Results are of the root's own graph. Their routes start at a data source,
	// and their certainty counts the way there too.
	Results []graph.Result
}

// An Output is a part of one root's output.
type Output struct {
	Dir string
	Ref addrs.Ref
}

func (o Output) compare(other Output) int {
	return cmp.Or(cmp.Compare(o.Dir, other.Dir), o.Ref.Compare(other.Ref))
}

// Impact returns what a change at some addresses of one root reaches in the
// roots that read its state, however indirectly, in the order to apply them.
// With an environment, only the links from that one count. The diagnostics are
// for the roots that could not be read.
func Impact(l *roots.Layout, dir, environment string, refs []addrs.Ref, options roots.Options) ([]Downstream, []config.Diagnostic) {
	_, unread := l.Roots()
	options.SharedInputs = true
	s := &crossing{Layout: l, options: options, origin: dir, refs: refs, roots: map[string]*roots.Loaded{}, demands: map[string]*demand{}}
	s.unread = slices.DeleteFunc(slices.Clone(unread), func(d config.Diagnostic) bool { return !d.Incomplete })
	s.environments = map[string]string{dir: environment}
	links := s.follow(Links(l, options), environment)
	stages, _ := Order(slices.Collect(maps.Keys(s.links)), links)
	readers := slices.Concat(stages...)

	inlets := map[string][]inlet{}
	for _, reader := range readers {
		if g := s.graphOf(reader); g != nil {
			for _, n := range g.AllNodes() {
				if _, ok := outputPath(n); ok && len(readersOf(g, n)) > 0 {
					inlets[reader] = append(inlets[reader], s.inletsAt(reader, n, graph.Direct)...)
				}
			}
		}
	}
	s.spread()
	var found []Downstream
	for _, reader := range readers {
		if d := s.downstream(reader, inlets[reader]); reachesEnd(d.Results) {
			found = append(found, d)
		}
	}
	return found, s.unread
}

// A crossing answers one question across roots. It works backwards from each
// path that a reader wants, so that a field stays a field through any number of roots.
type crossing struct {
	*roots.Layout
	options roots.Options
	origin  string
	refs    []addrs.Ref

	links        map[string][]Link // by reader
	environments map[string]string // in which to load a root, where one was asked for
	roots        map[string]*roots.Loaded
	demands      map[string]*demand
	unread       []config.Diagnostic
}

// A demand is a part of an output that something reads.
type demand struct {
	Output
	// certainty is how surely the change arrives. No value flows by order alone, so that stands for not at all.
	certainty graph.Certainty
	inlets    []inlet
}

// An inlet is a node of a data source, and the part of an output that it stands for.
type inlet struct {
	node      *graph.Node
	from      *demand
	certainty graph.Certainty // of the link, and of the way on from the node
}

func (in inlet) arrives() graph.Certainty { return max(in.certainty, in.from.certainty) }

// follow keeps the links that lead away from the origin.
func (s *crossing) follow(all []Link, environment string) (kept []Link) {
	s.links = map[string][]Link{}
	reached := map[roots.Run]bool{}
	for grew := true; grew; {
		grew = false
		all = slices.DeleteFunc(all, func(link Link) bool {
			writer := roots.Run{Dir: link.Writer.Dir, Environment: link.Writer.Environment}
			if !reached[writer] && (writer.Dir != s.origin || environment != "" && writer.Environment != environment) {
				return false
			}
			grew, reached[link.Reader], kept = true, true, append(kept, link)
			s.links[link.Reader.Dir] = append(s.links[link.Reader.Dir], link)
			if environment != "" {
				s.environments[link.Reader.Dir] = cmp.Or(s.environments[link.Reader.Dir], link.Reader.Environment)
			}
			return true
		})
	}
	return kept
}

// graphOf returns a root's graph, or nil where it cannot be made.
func (s *crossing) graphOf(dir string) *graph.Graph {
	root, tried := s.roots[dir]
	var g *graph.Graph
	var err error
	if !tried {
		root, err = s.LoadChosen(dir, roots.Choice{Environment: s.environments[dir]}, s.options)
	}
	if root != nil {
		g, err = root.Graph()
	}
	if err != nil {
		root = nil
		s.unread = append(s.unread, config.Warningf("not-analysed", hcl.Range{}, "Cannot analyse %s: %v", config.Rel(s.Dir, dir), err).Unread())
	}
	s.roots[dir] = root
	return g
}

// inletsAt returns what a node of a root takes from the outputs of others.
func (s *crossing) inletsAt(dir string, n *graph.Node, certainty graph.Certainty) (inlets []inlet) {
	p, ok := outputPath(n)
	if !ok {
		return nil
	}
	for _, link := range s.links[dir] {
		if !link.Source.Overlaps(n.Object.Addr) || s.graphOf(link.Writer.Dir) == nil {
			continue
		}
		in := inlet{node: n, certainty: certainty}
		if link.Possible {
			in.certainty = max(certainty, graph.Possible)
		}
		for _, o := range s.roots[link.Writer.Dir].Config.Root.Module.OfKind(addrs.Output) {
			if o.Name.Name == AllOutputs || p.Overlaps(addrs.Path{addrs.Name(o.Name.Name)}) {
				in.from = s.demand(Output{link.Writer.Dir, addrs.Ref{Object: o.In(nil), Path: p[min(1, len(p)):]}})
				inlets = append(inlets, in)
			}
		}
	}
	return inlets
}

// demand traces a part of an output back, to the change and to other roots.
func (s *crossing) demand(o Output) *demand {
	key := o.Dir + "\x00" + o.Ref.String()
	if d := s.demands[key]; d != nil {
		return d
	}
	d, root := &demand{Output: o, certainty: graph.OrderOnly}, s.roots[o.Dir]
	s.demands[key] = d
	g, nodes, err := root.Readers(s.graphOf(o.Dir), false, []addrs.Ref{o.Ref})
	if err != nil {
		d.certainty = graph.Possible
		return d
	}
	changed := map[*graph.Node]bool{}
	for _, ref := range s.refs {
		if o.Dir == s.origin {
			resolved, _ := root.Resolve(ref)
			for _, ref := range resolved {
				for _, n := range g.Find(addrs.Ref{Object: ref.Object.Unkeyed(), Path: ref.Path}) {
					changed[n] = true
				}
			}
		}
	}
	for _, r := range valuesRead(g, nodes) {
		if changed[r.Node] {
			d.certainty = min(d.certainty, r.Certainty)
		}
		d.inlets = append(d.inlets, s.inletsAt(o.Dir, r.Node, r.Certainty)...)
	}
	return d
}

// spread carries the change from demand to demand until none grows surer, as roots may read each other in a circle.
func (s *crossing) spread() {
	for grew := true; grew; {
		grew = false
		for _, d := range s.demands {
			for _, in := range d.inlets {
				if in.arrives() < d.certainty {
					d.certainty, grew = in.arrives(), true
				}
			}
		}
	}
}

func (s *crossing) downstream(dir string, inlets []inlet) Downstream {
	d, surest := Downstream{Dir: dir}, map[*graph.Node]graph.Result{}
	for _, certainty := range []graph.Certainty{graph.Direct, graph.Possible} {
		var start []*graph.Node
		for _, in := range inlets {
			if in.arrives() == certainty {
				start, d.Through = append(start, in.node), append(d.Through, in.from.Output)
			}
		}
		for _, r := range impactOutside(s.graphOf(dir), start) {
			r.Certainty = max(r.Certainty, certainty)
			if known, ok := surest[r.Node]; !ok || r.Certainty < known.Certainty {
				surest[r.Node] = r
			}
		}
	}
	d.Results = slices.SortedFunc(maps.Values(surest), func(a, b graph.Result) int { return cmp.Compare(a.Node.ID(), b.Node.ID()) })
	slices.SortFunc(d.Through, Output.compare)
	// A whole output says all that its parts would.
	d.Through = slices.CompactFunc(d.Through, func(a, b Output) bool {
		return a.Dir == b.Dir && a.Ref.Object.Name == b.Ref.Object.Name && a.Ref.Path.Overlaps(b.Ref.Path)
	})
	return d
}

// impactOutside is [graph.Graph.Impact], less what is reached only from the
// whole of a data source to one of its attributes.
func impactOutside(g *graph.Graph, start []*graph.Node) []graph.Result {
	if len(start) == 0 {
		return nil
	}
	var readers []*graph.Node
	reached := map[*graph.Node]bool{}
	for _, n := range start {
		for _, reader := range readersOf(g, n) {
			readers, reached[reader] = append(readers, reader), true
		}
	}
	for _, r := range g.Impact(readers...) {
		reached[r.Node] = true
	}
	return slices.DeleteFunc(g.Impact(start...), func(r graph.Result) bool { return !reached[r.Node] })
}
