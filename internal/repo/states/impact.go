package states

import (
	"cmp"
	"maps"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// Impact returns what a change at some addresses reaches in the roots that call their
// directory and in those that read a state, however indirectly, in the order to
// apply them. The diagnostics are for the roots that could not be read.
func Impact(l *roots.Layout, q Question, options roots.Options) ([]Reached, []config.Diagnostic) {
	s := &search{inquiry: newInquiry(l, q, options), wanted: map[string]*wanted{}}
	links := s.follow(Links(l, s.options))
	// No route passes a wanted part twice, so with a step for each, none on a circle is missed.
	s.flow = NewFlow(links, func(int) int { return len(s.wanted) }, s.arrival)

	readers := slices.Collect(maps.Keys(s.calls))
	for _, link := range links {
		readers = append(readers, link.Reader.Dir)
	}
	stages, _ := Order(readers, links)
	readers = slices.Concat(stages...)
	inputs := map[string][]input{}
	for _, reader := range readers {
		inputs[reader] = s.inputsOf(reader)
	}
	var found []Reached
	for _, reader := range readers {
		if d := s.downstream(reader, inputs[reader]); reachesEnd(d.Results) {
			found = append(found, d)
		}
	}
	return found, s.unread
}

// A search follows a change across roots. It works backwards from each
// path that a reader wants, so that a field stays a field through any number of roots.
type search struct {
	*inquiry
	flow   *Flow[*wanted, arrival]
	wanted map[string]*wanted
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

// follow returns the links that lead away from the question. As a root has one
// graph, they name no environment.
func (s *search) follow(all []Link) (kept []Link) {
	reached := map[string]bool{}
	leadsAway := func(link Link) bool {
		_, isAsked := s.asked[link.Writer.Dir]
		isChosen := s.Environment == "" || link.Writer.Environment == s.environments[link.Writer.Dir]
		return reached[keyOf(link.Writer)] || isAsked && isChosen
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
			if s.Environment != "" {
				s.environments[link.Reader.Dir] = cmp.Or(s.environments[link.Reader.Dir], link.Reader.Environment)
			}
			link.Reader, link.Writer = roots.Run{Dir: link.Reader.Dir}, roots.Run{Dir: link.Writer.Dir}
			kept = append(kept, link)
		}
		all = rest
	}
	return kept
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
	for _, link := range s.flow.Links(roots.Run{Dir: dir}) {
		in := input{node: n, way: way}
		if link.Possible {
			in.way = min(way, possibly)
		}
		for _, o := range s.outputsBehind(n, link) {
			in.from = s.trace(o)
			inputs = append(inputs, in)
		}
	}
	return inputs
}

// trace follows a part of an output back, to the change and to other roots.
func (s *search) trace(o Output) *wanted {
	key := o.key()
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
	for _, n := range s.changedIn(o.Dir, g) {
		changed[n] = true
	}
	for _, r := range valuesRead(g, nodes) {
		if changed[r.Node] {
			w.own = max(w.own, arrivals[r.Certainty])
		}
		w.inputs = append(w.inputs, s.inputsAt(o.Dir, r.Node, arrivals[r.Certainty])...)
	}
	return w
}

// changedIn returns the nodes that the question names in a graph of a root.
func (s *search) changedIn(dir string, g *graph.Graph) (nodes []*graph.Node) {
	for _, ref := range s.asked[dir] {
		nodes = append(nodes, g.Find(ref)...)
	}
	return nodes
}

func (s *search) downstream(dir string, inputs []input) Reached {
	g, results := s.graphOf(dir), surest{}
	if g != nil && s.calls[dir] != nil {
		results.add(g.Impact(s.changedIn(dir, g)...), graph.Direct)
	}
	reader := s.flow.Start(roots.Run{Dir: dir})
	var through []Output
	for _, certainty := range []graph.Certainty{graph.Direct, graph.Possible} {
		var start []*graph.Node
		for _, in := range inputs {
			if s.arrivalBy(reader, in) == arrivals[certainty] {
				start = append(start, in.node)
				through = append(through, in.from.Output)
			}
		}
		results.add(impactOutside(g, start), certainty)
	}
	return s.reached(dir, results, through)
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
