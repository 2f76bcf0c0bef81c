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
	s := &search{Layout: l, options: options, origin: dir, refs: refs, loaded: map[string]*roots.Loaded{}, wanted: map[string]*wanted{}}
	s.unread = slices.DeleteFunc(slices.Clone(unread), func(d config.Diagnostic) bool { return !d.Incomplete })
	s.environments = map[string]string{dir: environment}
	links := s.follow(Links(l, options), environment)
	// No route passes a wanted part twice, so with a step for each, none on a circle is missed.
	s.flow = NewFlow(links, func(int) int { return len(s.wanted) }, s.arrival)

	var readers []string
	for _, link := range links {
		readers = append(readers, link.Reader.Dir)
	}
	stages, _ := Order(readers, links)
	readers = slices.Concat(stages...)
	inputs := map[string][]input{}
	for _, reader := range readers {
		inputs[reader] = s.inputsOf(reader)
	}
	var found []Downstream
	for _, reader := range readers {
		if d := s.downstream(reader, inputs[reader]); reachesEnd(d.Results) {
			found = append(found, d)
		}
	}
	return found, s.unread
}

// A search answers one question across roots. It works backwards from each
// path that a reader wants, so that a field stays a field through any number of roots.
type search struct {
	*roots.Layout
	options roots.Options
	origin  string
	refs    []addrs.Ref

	flow         *Flow[*wanted, arrival]
	environments map[string]string // in which to load a root, where one was asked for
	loaded       map[string]*roots.Loaded
	wanted       map[string]*wanted
	unread       []config.Diagnostic
}

// An arrival is how surely the change gets somewhere. Greater is surer.
type arrival int

const (
	never arrival = iota
	possibly
	directly
)

// arrivals has no entry for order alone, by which no value flows.
var arrivals = map[graph.Certainty]arrival{graph.Direct: directly, graph.Possible: possibly}

// wanted is a part of an output that something reads.
type wanted struct {
	Output
	own    arrival // from within its root
	inputs []input
}

// An input is a node of a data source, and the part of an output that it stands for.
type input struct {
	node *graph.Node
	from *wanted
	way  arrival // over the link, and on from the node
}

func (s *search) arrival(at Reader, w *wanted) arrival {
	surest := w.own
	for _, in := range w.inputs {
		surest = max(surest, s.arrivalBy(at, in))
	}
	return surest
}

func (s *search) arrivalBy(at Reader, in input) arrival {
	upstream, _ := s.flow.Ask(at, roots.Run{Dir: in.from.Dir}, in.from)
	return min(upstream, in.way)
}

// follow returns the links that lead away from the origin. As a root has one
// graph, they name no environment.
func (s *search) follow(all []Link, environment string) (kept []Link) {
	reached := map[string]bool{}
	leadsAway := func(link Link) bool {
		isChosen := environment == "" || link.Writer.Environment == environment
		return reached[keyOf(link.Writer)] || link.Writer.Dir == s.origin && isChosen
	}
	for before := -1; len(kept) > before; {
		before = len(kept)
		var rest []Link
		for _, link := range all {
			if !leadsAway(link) {
				rest = append(rest, link)
				continue
			}
			reached[keyOf(link.Reader)] = true
			if environment != "" {
				s.environments[link.Reader.Dir] = cmp.Or(s.environments[link.Reader.Dir], link.Reader.Environment)
			}
			link.Reader, link.Writer = roots.Run{Dir: link.Reader.Dir}, roots.Run{Dir: link.Writer.Dir}
			kept = append(kept, link)
		}
		all = rest
	}
	return kept
}

// graphOf returns a root's graph, or nil where it cannot be made.
func (s *search) graphOf(dir string) *graph.Graph {
	root, tried := s.loaded[dir]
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
	s.loaded[dir] = root
	return g
}

// inputsOf returns all that a root takes from the outputs of others.
func (s *search) inputsOf(dir string) (inputs []input) {
	if g := s.graphOf(dir); g != nil {
		for _, n := range g.AllNodes() {
			if _, ok := outputPath(n); ok && len(readersOf(g, n)) > 0 {
				inputs = append(inputs, s.inputsAt(dir, n, directly)...)
			}
		}
	}
	return inputs
}

// inputsAt returns what a node of a root takes from the outputs of others.
func (s *search) inputsAt(dir string, n *graph.Node, way arrival) (inputs []input) {
	p, ok := outputPath(n)
	if !ok {
		return nil
	}
	for _, link := range s.flow.Links(roots.Run{Dir: dir}) {
		if !link.Source.Overlaps(n.Object.Addr) || s.graphOf(link.Writer.Dir) == nil {
			continue
		}
		in := input{node: n, way: way}
		if link.Possible {
			in.way = min(way, possibly)
		}
		for _, o := range s.loaded[link.Writer.Dir].Config.Root.Module.OfKind(addrs.Output) {
			if o.Name.Name == AllOutputs || p.Overlaps(addrs.Path{addrs.Name(o.Name.Name)}) {
				in.from = s.trace(Output{link.Writer.Dir, addrs.Ref{Object: o.In(nil), Path: p[min(1, len(p)):]}})
				inputs = append(inputs, in)
			}
		}
	}
	return inputs
}

// trace follows a part of an output back, to the change and to other roots.
func (s *search) trace(o Output) *wanted {
	key := o.Dir + "\x00" + o.Ref.String()
	if w := s.wanted[key]; w != nil {
		return w
	}
	w := &wanted{Output: o}
	root := s.loaded[o.Dir]
	s.wanted[key] = w
	g, nodes, err := root.Readers(s.graphOf(o.Dir), false, []addrs.Ref{o.Ref})
	if err != nil {
		w.own = possibly
		return w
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
			w.own = max(w.own, arrivals[r.Certainty])
		}
		w.inputs = append(w.inputs, s.inputsAt(o.Dir, r.Node, arrivals[r.Certainty])...)
	}
	return w
}

func (s *search) downstream(dir string, inputs []input) Downstream {
	d := Downstream{Dir: dir}
	reader := s.flow.Start(roots.Run{Dir: dir})
	surest := map[*graph.Node]graph.Result{}
	for _, certainty := range []graph.Certainty{graph.Direct, graph.Possible} {
		var start []*graph.Node
		for _, in := range inputs {
			if s.arrivalBy(reader, in) == arrivals[certainty] {
				start = append(start, in.node)
				d.Through = append(d.Through, in.from.Output)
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
			readers = append(readers, reader)
			reached[reader] = true
		}
	}
	for _, r := range g.Impact(readers...) {
		reached[r.Node] = true
	}
	return slices.DeleteFunc(g.Impact(start...), func(r graph.Result) bool { return !reached[r.Node] })
}
