package states

import (
	"cmp"
	"maps"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// Deps returns what some addresses read in the roots that call their directory, and
// in those whose states they read, however indirectly. The diagnostics are as for [Impact].
func Deps(l *roots.Layout, q Question, options roots.Options) ([]Reached, []config.Diagnostic) {
	s := &upstream{inquiry: newInquiry(l, q, options), results: map[string]surest{}, through: map[string][]Output{}, followed: map[string]graph.Certainty{}}
	s.linksOf = memo.Func(s.findLinks)
	for _, dir := range slices.Sorted(maps.Keys(s.asked)) {
		results := s.follow(dir, s.asked[dir], graph.Direct)
		if dir != q.Dir {
			s.add(dir, results, graph.Direct)
		}
	}
	var found []Reached
	for _, dir := range slices.Sorted(maps.Keys(s.results)) {
		if len(s.results[dir])+len(s.through[dir]) > 0 {
			found = append(found, s.reached(dir, s.results[dir], s.through[dir]))
		}
	}
	return found, s.unread
}

// An upstream follows reads from root to root.
type upstream struct {
	*inquiry
	linksOf  func(reader string) []Link
	results  map[string]surest
	through  map[string][]Output
	followed map[string]graph.Certainty // the surest way so far to each part of an output
}

func (s *upstream) findLinks(reader string) []Link {
	environment := s.environments[reader]
	return slices.DeleteFunc(LinksFrom(s.Layout, []string{reader}, s.options), func(link Link) bool {
		return link.Writer.Dir == "" || environment != "" && link.Reader.Environment != environment
	})
}

func (s *upstream) add(dir string, results []graph.Result, way graph.Certainty) {
	if s.results[dir] == nil {
		s.results[dir] = surest{}
	}
	s.results[dir].add(results, way)
}

// follow returns what some addresses read in their own root, and adds what they read in others.
func (s *upstream) follow(dir string, refs []addrs.Ref, way graph.Certainty) []graph.Result {
	g := s.graphOf(dir)
	if g == nil {
		return nil
	}
	g, nodes, err := s.loaded[dir].Readers(g, false, refs)
	if err != nil {
		s.unread = append(s.unread, s.notAnalysed(dir, err))
		return nil
	}
	for _, r := range valuesRead(g, nodes) {
		if _, readsState := outputPath(r.Node); !readsState {
			continue
		}
		for _, link := range s.linksOf(dir) {
			s.cross(link, r.Node, max(way, r.Certainty))
		}
	}
	return g.Deps(nodes...)
}

// cross goes from a node that reads a state to the outputs of its writer.
func (s *upstream) cross(link Link, n *graph.Node, way graph.Certainty) {
	if link.Possible {
		way = max(way, graph.Possible)
	}
	if s.Environment != "" && link.Source.Overlaps(n.Object.Addr) {
		s.environments[link.Writer.Dir] = cmp.Or(s.environments[link.Writer.Dir], link.Writer.Environment)
	}
	for _, o := range s.outputsBehind(n, link) {
		if before, ok := s.followed[o.key()]; ok && before <= way {
			continue
		}
		s.followed[o.key()] = way
		s.through[o.Dir] = append(s.through[o.Dir], o)
		s.add(o.Dir, s.follow(o.Dir, []addrs.Ref{o.Ref}, way), way)
	}
}
