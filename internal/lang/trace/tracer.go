package trace

import (
	"slices"
	"sync"
	"weak"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/memo"
)

// A Tracer answers for one module. It is safe for concurrent use.
type Tracer struct {
	module    *config.Module
	schemas   *schema.Set
	objects   []objectState
	keys      memo.Map[*hclsyntax.ObjectConsExpr, addrs.Path]
	fileCalls func() []*FileCall
}

type objectState struct {
	mutex sync.Mutex
	nodes map[nodeKey]*Node

	once   sync.Once
	layout *layout
}

type nodeKey struct {
	side Side
	path string
}

// For returns the tracer of a module. The schemas may be nil.
func For(m *config.Module, schemas *schema.Set) *Tracer {
	type key struct{ schemas *schema.Set }
	held := config.Derive(m, key{schemas}, func() *heldTracer { return &heldTracer{} })
	held.mutex.Lock()
	defer held.mutex.Unlock()
	t := held.inUse.Value()
	if t == nil {
		t = &Tracer{module: m, schemas: schemas, objects: make([]objectState, len(m.Objects))}
		t.fileCalls = sync.OnceValue(t.findFileCalls)
		held.inUse = weak.Make(t)
	}
	if !m.IsComposed() {
		held.forOthers = t
	}
	return t
}

// A heldTracer is a module's. That of a composed module serves one root, of which a
// repository may have hundreds, so it lasts only while something holds it or one of its nodes.
type heldTracer struct {
	mutex     sync.Mutex
	inUse     weak.Pointer[Tracer]
	forOthers *Tracer
}

// A Node is a path into an object of the module.
type Node struct {
	Object *config.Object
	Side   Side
	Path   addrs.Path
	// Index numbers the object's nodes, in no fixed order.
	Index int
	// Declared says that the configuration sets this very path, at Range.
	Declared bool
	Range    hcl.Range

	text         string // of the path
	tracer       *Tracer
	once         sync.Once
	reads        []Read
	usesInstance bool
}

// A Side tells apart the three values that a module call has.
type Side uint8

// The sides. A path on Inputs or Outputs starts with the name of one.
const (
	Own Side = iota
	Inputs
	Outputs
)

// A Read is one thing that a node reads. One of Node, File and Provider is set.
type Read struct {
	Node *Node
	// Key picks among the instances of Node's object; nil takes all.
	Key addrs.InstanceKey
	// SameInstance says that Node belongs to the reader's own instance.
	SameInstance bool

	File     *FileCall
	Provider string // a configuration, as the module names it

	Kind       graph.EdgeKind
	Incidental bool // as in graph.Edge
	Range      hcl.Range
}

// Node returns the node of a path. It cuts one that is too long.
func (t *Tracer) Node(o *config.Object, side Side, path addrs.Path) *Node {
	l, state := t.layoutOf(o), &t.objects[o.Index]
	declared := side == Own && l.declares(path)
	if !declared && len(path) > maxPath {
		path = path[:maxPath]
		declared = side == Own && l.declares(path)
	}
	key := nodeKey{side, path.String()}
	state.mutex.Lock()
	defer state.mutex.Unlock()
	n := state.nodes[key]
	if n == nil {
		if state.nodes == nil {
			state.nodes = map[nodeKey]*Node{}
		}
		n = &Node{Object: o, Side: side, Path: path, Index: len(state.nodes), Declared: declared, Range: t.rangeOf(l, side, path), text: key.path, tracer: t}
		state.nodes[key] = n
	}
	return n
}

// Input returns the node of a path into one argument of a module call.
func (t *Tracer) Input(call *config.Object, name string, path addrs.Path) *Node {
	return t.Node(call, Inputs, addrs.Path{addrs.Name(name)}.Join(path...))
}

// Parts returns the nodes that an object's declaration sets, and its whole.
func (t *Tracer) Parts(o *config.Object) []*Node {
	l := t.layoutOf(o)
	l.once.Do(func() {
		l.parts = []*Node{t.Node(o, Own, nil)}
		for _, path := range l.declaredPaths() {
			l.parts = append(l.parts, t.Node(o, Own, path))
		}
	})
	return l.parts
}

// TraceDeclared traces all that the module declares, ahead of being asked.
func (t *Tracer) TraceDeclared() {
	for _, o := range slices.Backward(t.module.Objects) {
		for _, n := range t.Parts(o) {
			n.Reads(nil)
		}
	}
}

// Reads returns what the node reads within its module, in the instance with
// that key, or in any instance for nil. Callers must not alter the result.
func (n *Node) Reads(instance addrs.InstanceKey) []Read {
	n.once.Do(func() { n.reads, n.usesInstance = n.trace(nil) })
	if n.usesInstance && instance != nil && instance != (addrs.AnyKey{}) {
		reads, _ := n.trace(instance)
		return reads
	}
	return n.reads
}
