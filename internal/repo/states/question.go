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

// A Question is some addresses in one directory, to be followed into other roots.
type Question struct {
	Dir  string
	Refs []addrs.Ref
	// Environment, if set, leaves out the links of all others.
	Environment string
	// Callers holds the roots in which the addresses stand too, as they call the directory.
	Callers []roots.Caller
}

// Reached is the part of an answer that lies in another root.
type Reached struct {
	Dir string
	// Calls holds those of the directory that was asked about.
	Calls []addrs.Module
	// Through holds the parts of the outputs that link it to the question, sorted.
	Through []Output
	// Results are of the root's own graph. Their certainty counts the way there too.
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

func (o Output) key() string { return o.Dir + "\x00" + o.Ref.String() }

// An inquiry holds the roots that one question has led to.
type inquiry struct {
	*roots.Layout
	Question
	options roots.Options
	// asked holds the question's addresses, resolved in each root in which they stand.
	asked        map[string][]addrs.Ref
	calls        map[string][]addrs.Module
	environments map[string]string // in which to load a root, where one was asked for
	loaded       map[string]*roots.Loaded
	unread       []config.Diagnostic
}

func newInquiry(l *roots.Layout, q Question, options roots.Options) *inquiry {
	options.SharedInputs = true
	_, unread := l.Roots()
	s := &inquiry{
		Layout: l, Question: q, options: options, loaded: map[string]*roots.Loaded{},
		asked: map[string][]addrs.Ref{}, calls: map[string][]addrs.Module{}, environments: map[string]string{q.Dir: q.Environment},
		unread: slices.DeleteFunc(slices.Clone(unread), func(d config.Diagnostic) bool { return !d.Incomplete }),
	}
	if s.graphOf(q.Dir) != nil {
		for _, ref := range q.Refs {
			ref.Object = ref.Object.Unkeyed()
			resolved, _ := s.loaded[q.Dir].Resolve(ref)
			s.asked[q.Dir] = append(s.asked[q.Dir], resolved...)
		}
	}
	for _, c := range q.Callers {
		s.loaded[c.Run.Dir] = c.Loaded
		s.asked[c.Run.Dir] = c.Addresses(q.Dir, q.Refs)
		s.calls[c.Run.Dir] = c.Calls
		if q.Environment != "" {
			s.environments[c.Run.Dir] = c.Run.Environment
		}
	}
	return s
}

// graphOf returns a root's graph, or nil where it cannot be made.
func (s *inquiry) graphOf(dir string) *graph.Graph {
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
		s.unread = append(s.unread, s.notAnalysed(dir, err))
	}
	s.loaded[dir] = root
	return g
}

func (s *inquiry) notAnalysed(dir string, err error) config.Diagnostic {
	return config.Warningf("not-analysed", hcl.Range{}, "Cannot analyse %s: %v", config.Rel(s.Layout.Dir, dir), err).Unread()
}

// outputsBehind returns the parts of a writer's outputs that a node of its reader stands for.
func (s *inquiry) outputsBehind(n *graph.Node, link Link) (outputs []Output) {
	p, ok := outputPath(n)
	if !ok || !link.Source.Overlaps(n.Object.Addr) || s.graphOf(link.Writer.Dir) == nil {
		return nil
	}
	for _, o := range s.loaded[link.Writer.Dir].Config.Root.Module.OfKind(addrs.Output) {
		if o.Name.Name == AllOutputs || p.Overlaps(addrs.Path{addrs.Name(o.Name.Name)}) {
			outputs = append(outputs, Output{link.Writer.Dir, addrs.Ref{Object: o.In(nil), Path: p[min(1, len(p)):]}})
		}
	}
	return outputs
}

// surest holds, for each address, the surest of the results for it.
type surest map[string]graph.Result

// add takes in some results, none of them as surer than the way to them.
func (all surest) add(results []graph.Result, way graph.Certainty) {
	for _, r := range results {
		r.Certainty = max(r.Certainty, way)
		if known, ok := all[r.Node.String()]; !ok || r.Certainty < known.Certainty {
			all[r.Node.String()] = r
		}
	}
}

func (s *inquiry) reached(dir string, results surest, through []Output) Reached {
	slices.SortFunc(through, Output.compare)
	// A whole output says all that its parts would.
	through = slices.CompactFunc(through, func(a, b Output) bool {
		return a.Dir == b.Dir && a.Ref.Object.Name == b.Ref.Object.Name && a.Ref.Path.Overlaps(b.Ref.Path)
	})
	inOrder := slices.SortedFunc(maps.Values(results), func(a, b graph.Result) int { return a.Node.Ref().Compare(b.Node.Ref()) })
	return Reached{Dir: dir, Calls: s.calls[dir], Through: through, Results: inOrder}
}
