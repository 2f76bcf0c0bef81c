package states

import (
	"cmp"
	"iter"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/terragrunt"
)

// AllOutputs stands for the outputs of a state that is read whole, or by a computed name.
const AllOutputs = terragrunt.AllOutputs

// outputPath returns the part of the writer's outputs that a node of a state's
// data source stands for: the output's name, and the path into it. It is empty
// for all of them, and not ok for the data source's other attributes.
func outputPath(n *graph.Node) (_ addrs.Path, ok bool) {
	attributes, p := outputAttributes[n.Object.Addr.Type], n.Path
	if n.Object.Addr.Kind != addrs.Data || attributes == nil {
		return nil, false
	}
	holdsOutputs := func(step addrs.Step) bool {
		name, _ := step.(addrs.Name)
		return slices.Contains(attributes, string(name))
	}
	if len(p) > 1 && holdsOutputs(p[1]) && !n.Declared && !holdsOutputs(p[0]) && p[0] != addrs.Name("config") && p[0] != addrs.Name("defaults") {
		p = p[1:] // an instance's key
	}
	switch {
	case len(p) == 0, len(p) == 1 && p[0] == (addrs.Wildcard{}):
		return nil, true
	case holdsOutputs(p[0]):
		return p[1:], true
	}
	return nil, false
}

// valuesRead returns some nodes, and those whose values they read. Each attribute
// of a data source reads the whole of it, for its arguments' sake, so a whole
// state is listed only where another object reads it.
func valuesRead(g *graph.Graph, nodes []*graph.Node) []graph.Result {
	read := slices.DeleteFunc(g.Deps(nodes...), func(r graph.Result) bool { return r.Certainty == graph.OrderOnly })
	for _, n := range nodes {
		read = append(read, graph.Result{Node: n, Certainty: graph.Direct})
	}
	isRead := map[*graph.Node]bool{}
	for _, r := range read {
		isRead[r.Node] = true
	}
	return slices.DeleteFunc(read, func(r graph.Result) bool {
		p, ok := outputPath(r.Node)
		return ok && len(p) == 0 && !slices.ContainsFunc(readersOf(g, r.Node), func(n *graph.Node) bool { return isRead[n] })
	})
}

// readersOf returns the nodes of other objects that read a node's value.
func readersOf(g *graph.Graph, n *graph.Node) (readers []*graph.Node) {
	for e := range g.ReadBy(n) {
		if e.Kind != graph.Ordering && e.Reader.Object != n.Object {
			readers = append(readers, e.Reader)
		}
	}
	return readers
}

// isEnd reports whether a node matters in itself, and does not merely pass a value on.
func isEnd(n *graph.Node) bool {
	switch o := n.Object.Addr; o.Kind {
	case addrs.Local, addrs.File:
		return false
	case addrs.Variable:
		return n.Object.Opaque
	case addrs.Output:
		return len(o.Module) == 0
	}
	return true
}

// OutputsRead returns, by reader and then by data source, the sorted names of
// the outputs that reach a resource, a provider or a root output. For a root
// with only dependencies, they are those that it names.
func OutputsRead(l *roots.Layout, links []Link, options roots.Options) map[string]map[string][]string {
	options.SharedInputs = true
	links = slices.DeleteFunc(slices.Clone(links), func(link Link) bool { return link.Writer.Dir == "" })
	links = slices.CompactFunc(links, func(a, b Link) bool { return a.Reader.Dir == b.Reader.Dir })
	read := map[string]map[string][]string{}
	for i, outputs := range repo.InParallel(links, func(link Link) map[string][]string {
		if d := withOnlyDependencies(l, link.Reader, options); d != nil {
			return outputsNamed(d.Module)
		}
		root, err := l.LoadChosen(link.Reader.Dir, roots.Choice{Environment: link.Reader.Environment}, options)
		if err != nil {
			return nil
		}
		g, err := root.Graph()
		if err != nil {
			return map[string][]string{link.Source.String(): {AllOutputs}}
		}
		return outputsRead(g)
	}) {
		read[links[i].Reader.Dir] = outputs
	}
	return read
}

func outputsRead(g *graph.Graph) map[string][]string {
	var ends []*graph.Node
	for _, n := range g.AllNodes() {
		if n.Declared && isEnd(n) {
			ends = append(ends, n)
		}
	}
	read := map[string][]string{}
	for _, r := range valuesRead(g, ends) {
		p, ok := outputPath(r.Node)
		isShape := len(p) > 0 && p[0] == (addrs.Shape{})
		if ok && !isShape {
			addOutput(read, r.Node.Object.Addr.Unkeyed().String(), p)
		}
	}
	return read
}

// addOutput adds the output that a path starts with to a data source's sorted names.
func addOutput(names map[string][]string, source string, p addrs.Path) {
	var name addrs.Name
	if len(p) > 0 {
		name, _ = p[0].(addrs.Name)
	}
	output := cmp.Or(string(name), AllOutputs)
	if i, found := slices.BinarySearch(names[source], output); !found {
		names[source] = slices.Insert(names[source], i, output)
	}
}

// nodesOf yields the nodes of a data source that stand for outputs, each with its path into them.
func nodesOf(g *graph.Graph, source addrs.Object) iter.Seq2[*graph.Node, addrs.Path] {
	return func(yield func(*graph.Node, addrs.Path) bool) {
		for _, n := range g.Find(addrs.Ref{Object: source}) {
			if p, ok := outputPath(n); ok && !yield(n, p) {
				return
			}
		}
	}
}

// NodesAt returns the nodes of a reader's graph that a change at some paths of
// a state's outputs touches first. For the whole data source they are its
// readers, as its other attributes read it too.
func NodesAt(g *graph.Graph, source addrs.Object, paths []addrs.Path) (nodes []*graph.Node) {
	for n, p := range nodesOf(g, source) {
		switch {
		case !slices.ContainsFunc(paths, p.Overlaps):
		case len(p) == 0:
			nodes = append(nodes, readersOf(g, n)...)
		default:
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// PathsUsed returns those of some paths into a state's outputs whose values
// reach a resource, a provider or a root output of its reader.
func PathsUsed(g *graph.Graph, source addrs.Object, paths []addrs.Path) []addrs.Path {
	var used []addrs.Path
	for n, p := range nodesOf(g, source) {
		if !slices.ContainsFunc(paths, p.Overlaps) {
			continue
		}
		readers := readersOf(g, n)
		if slices.ContainsFunc(readers, func(n *graph.Node) bool { return n.Declared && isEnd(n) }) || reachesEnd(g.Impact(readers...)) {
			used = append(used, p)
		}
	}
	return slices.DeleteFunc(slices.Clone(paths), func(p addrs.Path) bool { return !slices.ContainsFunc(used, p.Overlaps) })
}

func reachesEnd(results []graph.Result) bool {
	return slices.ContainsFunc(results, func(r graph.Result) bool { return isEnd(r.Node) && r.Certainty != graph.OrderOnly })
}

// FirstReadOf returns where a reader first names an output of a state, or nil.
func FirstReadOf(g *graph.Graph, source addrs.Object, output string) (first *graph.Range) {
	for n, p := range nodesOf(g, source) {
		if len(p) == 0 || p[0] != addrs.Name(output) {
			continue
		}
		for e := range g.ReadBy(n) {
			if e.Range != nil && (first == nil || cmp.Or(cmp.Compare(e.Range.File, first.File), e.Range.Line-first.Line) < 0) {
				first = e.Range
			}
		}
	}
	return first
}

// RefInto returns the address by which a data source gives a path into its outputs.
func RefInto(source addrs.Object, p addrs.Path) addrs.Ref {
	return addrs.Ref{Object: source, Path: addrs.Path{addrs.Name(outputAttributes[source.Type][0])}.Join(p...)}
}

// outputsNamed returns, by data source, the outputs that a root's own files name.
// Terragrunt needs each of them, whether or not its value is used.
func outputsNamed(m *config.Module) map[string][]string {
	named := map[string][]string{}
	for _, file := range m.OfKind(addrs.File) {
		for _, use := range m.UsesOf(file.Value, nil) {
			p := config.PathOf(use.Rest)
			holdsOutputs := len(p) == 0 || p[0] == addrs.Name("outputs")
			if use.Name.Type == config.DependencyType && holdsOutputs {
				addOutput(named, use.Name.String(), p[min(1, len(p)):])
			}
		}
	}
	return named
}
