// Package link joins the answers of each module's tracer into one graph.
//
// A tracer speaks of a directory. The linker gives every call of it, or every
// instance, nodes of its own, and adds the edges that no single module shows:
// arguments to variables, outputs, providers, imports, files, and what a module
// inherits from its call. It makes a node when something first wants it.
package link

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/filerefs"
	"github.com/refgraph/refgraph/internal/lang/trace"
)

// Options says what to link, and how to treat instances. By default one object
// stands for all its instances.
type Options struct {
	Config  *config.Config
	Schemas *schema.Set
	Files   *datafiles.Reader
	Namer   *filerefs.Namer

	// Expand, if set, gives each instance that it finds its own object.
	Expand *eval.Evaluator
	// KeepKeys takes instance keys as they are written, without evaluating.
	KeepKeys bool
	// OnlyCalls, if set, picks the calls and arguments whose files WantFiles makes.
	OnlyCalls func(*trace.FileCall) bool
	// NoFiles leaves out all the files that are read.
	NoFiles bool
	// Coarse takes the whole of an object for any path that is not declared.
	Coarse bool
	// Only picks the objects that WantAll asks for, and whose edges are found.
	Only eval.Filter
}

// A Linker builds one graph. It is not safe for concurrent use.
type Linker struct {
	Options
	*Places
	root *scope

	nodes []*graph.Node
	edges []graph.Edge
	queue []wanted
	all   []*instance
	err   error

	converted map[*trace.Node]*converted
	crossings map[crossing]*trace.Node
	providers map[providerUse]providerBlock
	imports   map[string][]*config.Object
	files     fileNodes
	expanded  int // instances
	traced    int // distinct paths that are not declared
}

// wanted is a node whose edges are yet to be found.
type wanted struct {
	in     *instance
	traced *trace.Node
	node   *graph.Node
}

// Past these numbers of paths, a new one is widened: of one object to its first
// step, then to the whole; and to the whole where the graph has many nodes, or
// many distinct paths have been traced.
const (
	manyPaths    = 1000
	tooManyPaths = 2000
	manyNodes    = 1_000_000
	manyTraced   = 150_000
)

// The limits on a graph.
const (
	maxInstances = 200_000
	maxNodes     = 2_000_000
	maxEdges     = 8_000_000
)

// New returns a linker without nodes.
func New(options Options) *Linker {
	l := &Linker{
		Options:   options,
		Places:    NewPlaces(options.Config.Root.Module.Dir),
		converted: map[*trace.Node]*converted{},
		crossings: map[crossing]*trace.Node{},
		files:     newFileNodes(),
		providers: map[providerUse]providerBlock{},
		imports:   map[string][]*config.Object{},
	}
	l.root = l.newScope(options.Config.Root, nil)
	for _, o := range options.Config.Root.Module.OfKind(addrs.Import) {
		target := o.Target.Unkeyed().String()
		l.imports[target] = append(l.imports[target], o)
	}
	return l
}

// WantAll asks for everything that the configuration declares.
func (l *Linker) WantAll() { l.wantAllIn(l.root) }

func (l *Linker) wantAllIn(s *scope) {
	if s.tree.Module == nil {
		return
	}
	for _, o := range s.tree.Module.Objects {
		if !l.Only.Takes(s.tree, o) {
			continue
		}
		for _, in := range l.instancesOf(s, o, nil) {
			l.wantParts(in)
		}
	}
}

func (l *Linker) wantParts(in *instance) {
	if l.err != nil {
		return
	}
	for _, part := range in.scope.tracer.Parts(in.decl) {
		l.node(in, part)
	}
	if in.decl.Call != nil {
		l.wantAllIn(l.child(in))
		l.undeclaredInputs(in)
	}
}

// Want asks for the nodes that an address names, which must be one that the
// graph uses. A whole module call names everything in it.
func (l *Linker) Want(ref addrs.Ref) (nodes []*graph.Node) {
	if ref.Object.Kind == addrs.File && l.root.tree.Module.Lookup(config.NameOf(ref.Object)) == nil {
		return []*graph.Node{l.fileNode(fileKey{name: l.Files.Named(ref.Object.Name)}, nil)}
	}
	for _, s := range l.scopesAt(ref.Object.Module) {
		o := s.tree.Module.Lookup(config.NameOf(ref.Object))
		if o == nil {
			nodes = append(nodes, l.undeclared(s.call, config.NameOf(ref.Object)))
			continue
		}
		for _, in := range l.instancesOf(s, o, ref.Object.Key) {
			before := len(l.nodes)
			nodes = append(nodes, l.node(in, s.tracer.Node(o, trace.Own, ref.Path)))
			if o.Call != nil && len(ref.Path) == 0 {
				l.wantParts(in)
				nodes = append(nodes, l.nodes[before:]...)
			}
		}
	}
	return nodes
}

// Link finds the edges of the nodes that are wanted, and of those that they
// want in turn where follow, which may be nil, allows. It fails only on a limit.
func (l *Linker) Link(follow func(*graph.Node) bool) error {
	for len(l.queue) > 0 && l.err == nil {
		batch := l.queue
		l.queue = nil
		for _, w := range batch {
			if l.err == nil && (follow == nil || follow(w.node)) {
				l.link(w)
			}
		}
	}
	return l.err
}

// Count sets the number of instances of each object that stands for all of its own.
func (l *Linker) Count(counts eval.InstanceCounts) {
	for _, in := range l.all {
		in.object.Instances = counts.Of(in.scope.tree, in.decl)
		for _, n := range in.undeclared {
			n.Object.Instances = in.object.Instances
		}
	}
}

// Graph returns what has been linked. After it, only Count may be called.
func (l *Linker) Graph() *graph.Graph {
	nodes, edges := l.nodes, l.edges
	l.nodes, l.edges = nil, nil
	return graph.New(graph.AttributeLevel, nodes, edges)
}

func (l *Linker) refuse(where, limit string) {
	if l.err == nil {
		l.err = &config.LimitError{Where: where, Limit: limit}
	}
}

// node returns an instance's node for a traced path, and queues it if it is new.
func (l *Linker) node(in *instance, traced *trace.Node) *graph.Node {
	if traced.Index < len(in.nodes) && in.nodes[traced.Index] != nil {
		return in.nodes[traced.Index]
	}
	if keep := l.stepsToKeep(in); len(traced.Path) > keep && !traced.Declared {
		return l.node(in, in.scope.tracer.Node(in.decl, trace.Own, traced.Path[:keep]))
	}
	if !traced.Declared && l.converted[traced] == nil {
		l.traced++
	}
	n := l.add(&graph.Node{Object: in.object, Path: traced.Path, Declared: traced.Declared, Range: &l.convert(traced).at})
	if missing := traced.Index + 1 - len(in.nodes); missing > 0 {
		in.nodes = append(in.nodes, make([]*graph.Node, missing)...)
	}
	in.nodes[traced.Index] = n
	if !traced.Declared {
		in.paths++
	}
	if in.isLinked {
		l.queue = append(l.queue, wanted{in, traced, n})
	}
	return n
}

func (l *Linker) stepsToKeep(in *instance) int {
	switch {
	case l.Coarse || in.paths > tooManyPaths || (len(l.nodes) > manyNodes || l.traced > manyTraced) && trace.IsValue(in.decl.Kind):
		return 0
	case in.paths > manyPaths:
		return 1
	}
	return 1 << 30
}

func (l *Linker) add(n *graph.Node) *graph.Node {
	l.nodes = append(l.nodes, n)
	if len(l.nodes) > maxNodes {
		l.refuse("the configuration", "2,000,000 nodes in a graph")
	}
	return n
}

func (l *Linker) edge(e graph.Edge) {
	if e.Reader == e.Read {
		return
	}
	if len(l.edges) == maxEdges {
		l.refuse(e.Reader.Object.Addr.String(), "8,000,000 edges in a graph")
		return
	}
	if len(l.edges) == cap(l.edges) {
		// Left to itself, a long slice grows by a quarter, and so is copied five times over.
		l.edges = slices.Grow(l.edges, len(l.edges))
	}
	l.edges = append(l.edges, e)
}

// converted holds the ranges of a traced node, which all calls of its module share.
type converted struct {
	at    graph.Range
	reads []graph.Range
}

func (l *Linker) convert(traced *trace.Node) *converted {
	c := l.converted[traced]
	if c == nil {
		c = &converted{at: l.Range(traced.Range)}
		l.converted[traced] = c
	}
	return c
}

// readsOf returns what a traced node reads in one instance, and where.
func (l *Linker) readsOf(traced *trace.Node, key addrs.InstanceKey) ([]trace.Read, []graph.Range) {
	reads, c := traced.Reads(key), l.convert(traced)
	if key == nil && c.reads != nil {
		return reads, c.reads
	}
	ranges := make([]graph.Range, len(reads))
	for i, r := range reads {
		ranges[i] = l.Range(r.Range)
	}
	if key == nil {
		c.reads = ranges
	}
	return reads, ranges
}

func (l *Linker) at(r hcl.Range) *graph.Range { return new(l.Range(r)) }
