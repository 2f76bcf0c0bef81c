package states

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/text"
)

// Order returns the stages in which to apply some roots: each comes after those
// whose states it reads, be it through other roots. Roots that read each other
// share a stage, and are also listed among the circles. All lists are sorted.
func Order(dirs []string, links []Link) (stages, circles [][]string) {
	return orderBy(func(r roots.Run) string { return r.Dir }, dirs, links)
}

// orderBy is [Order] for any way to name runs.
func orderBy(nameOf func(roots.Run) string, dirs []string, links []Link) (stages, circles [][]string) {
	reads := simple.NewDirectedGraph()
	var names []string
	nodes := map[string]simple.Node{}
	node := func(dir string) simple.Node {
		if _, ok := nodes[dir]; !ok {
			nodes[dir] = simple.Node(len(names))
			names = append(names, dir)
			reads.AddNode(nodes[dir])
		}
		return nodes[dir]
	}
	wanted := map[simple.Node]bool{}
	for _, dir := range dirs {
		wanted[node(dir)] = true
	}
	for _, link := range links {
		reader, writer := nameOf(link.Reader), nameOf(link.Writer)
		if link.Writer.Dir != "" && writer != reader {
			reads.SetEdge(simple.Edge{F: node(reader), T: node(writer)})
		}
	}
	// The components come with what is read first.
	firstFree, byStage := map[int64]int{}, map[int][]string{}
	for _, component := range topo.TarjanSCC(reads) {
		var stage int
		var members, listed []string
		for _, n := range component {
			for writers := reads.From(n.ID()); writers.Next(); {
				stage = max(stage, firstFree[writers.Node().ID()])
			}
			members = append(members, names[n.ID()])
			if wanted[simple.Node(n.ID())] {
				listed = append(listed, names[n.ID()])
			}
		}
		if len(listed) > 0 {
			byStage[stage] = append(byStage[stage], listed...)
			stage++
			if len(members) > 1 {
				circles = append(circles, slices.Sorted(slices.Values(members)))
			}
		}
		for _, n := range component {
			firstFree[n.ID()] = stage
		}
	}
	for _, stage := range slices.Sorted(maps.Keys(byStage)) {
		stages = append(stages, slices.Sorted(slices.Values(byStage[stage])))
	}
	slices.SortFunc(circles, slices.Compare)
	return stages, circles
}

// CircleWarnings returns a warning for each circle that [Order] found, at one of its links.
func CircleWarnings(l *roots.Layout, circles [][]string, links []Link) (warnings []config.Diagnostic) {
	for _, circle := range circles {
		first := links[slices.IndexFunc(links, func(link Link) bool {
			return link.Reader.Dir == circle[0] && slices.Contains(circle[1:], link.Writer.Dir)
		})]
		names := text.SomeOf(circle, 10, ", ", func(dir string) string { return config.Rel(l.Dir, dir) })
		warnings = append(warnings, config.Warningf("roots-in-a-circle", first.Range, "These roots read each other's states: %s", names).
			Because("No order to apply them in is sure to be right, so what they pass to each other counts as unknown."))
	}
	return warnings
}
