package change

import (
	"iter"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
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
	graphs       []sideGraph
}

func newReached(edits []*Edit) *reached {
	return &reached{all: objectSet{}, nearest: objectSet{}, restructured: slices.ContainsFunc(edits, func(edit *Edit) bool {
		kind := edit.Ref.Object.Kind
		isExpansion := slices.Equal(edit.Ref.Path, shape) // with no instance, count gives [] and for_each {}
		return isExpansion || edit.From != nil || edit.starts == nil || kind == addrs.ModuleCall || kind == addrs.Provider || kind == addrs.Import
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

// add adds what some edits reach in one revision's graph of whole objects: first
// as far as the nearest resources, then beyond them.
func (r *reached) add(edits []*Edit, g *graph.Graph, inBase bool) {
	w := objectWalk{graph: g, seen: map[*graph.Node]bool{}}
	for _, edit := range edits {
		w.take(g.Find(addrs.Ref{Object: edit.Ref.Object})...)
		if edit.starts != nil {
			w.takeObjects(edit.starts(g, inBase)...)
		}
	}
	var beyond []*graph.Node
	for n := range w.nodes() {
		r.all.add(n.Object.Addr)
		r.nearest.add(n.Object.Addr)
		for e := range g.ReadBy(n) {
			if needsResourceToChange(e) {
				beyond = append(beyond, e.Reader)
			} else {
				w.takeObjects(e.Reader)
			}
		}
	}
	w.takeObjects(beyond...)
	for n := range w.nodes() {
		r.goesBeyond = r.all.add(n.Object.Addr) || r.goesBeyond
		for e := range g.ReadBy(n) {
			w.takeObjects(e.Reader)
		}
	}
}

// needsResourceToChange reports whether nothing passes along an edge while all resources stay as they are.
// The end of a module comes after all that is in it, but only its outputs give it a value.
func needsResourceToChange(e graph.Edge) bool {
	kind := e.Read.Object.Addr.Kind
	return kind == addrs.Resource || isModuleEnd(e.Reader) && kind != addrs.Output
}

// A sideGraph is the graph of one revision.
type sideGraph struct {
	*graph.Graph
	inBase bool
	order  *order
}

// An objectWalk visits each node once, and with a node all of its object.
type objectWalk struct {
	graph *graph.Graph
	queue []*graph.Node
	seen  map[*graph.Node]bool
}

// nodes yields those that have been taken, also while it runs.
func (w *objectWalk) nodes() iter.Seq[*graph.Node] {
	return func(yield func(*graph.Node) bool) {
		for len(w.queue) > 0 && yield(w.queue[0]) {
			w.queue = w.queue[1:]
		}
	}
}

func (w *objectWalk) take(nodes ...*graph.Node) {
	for _, n := range nodes {
		if !w.seen[n] {
			w.seen[n] = true
			w.queue = append(w.queue, n)
		}
	}
}

func (w *objectWalk) takeObjects(nodes ...*graph.Node) {
	for _, n := range nodes {
		if w.seen[n] {
			continue
		}
		w.take(n)
		if !isModuleEnd(n) {
			w.take(w.graph.Find(addrs.Ref{Object: n.Object.Addr})...)
		}
	}
}

// isModuleEnd reports whether a node comes after what is in a module, and does not stand for that.
func isModuleEnd(n *graph.Node) bool {
	return len(n.Path) == 0 && n.Object.Addr.Kind == addrs.ModuleCall && !n.Object.Opaque
}
