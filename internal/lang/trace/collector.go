package trace

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
)

// A collector is the sink that turns the references of a walk into reads.
type collector struct {
	walker
	node   *Node
	layout *layout
	kind   graph.EdgeKind // of the source being followed

	*gathered
}

// gathered is what a collector has found. Most nodes read little, so it is used again for the next.
type gathered struct {
	reads   []Read
	seen    map[readKey]bool
	touched map[*config.Object]bool
}

var spare = sync.Pool{New: func() any { return &gathered{seen: map[readKey]bool{}, touched: map[*config.Object]bool{}} }}

// finish returns the reads. The collector cannot be used after it.
func (c *collector) finish() []Read {
	const few = 64 // past which the maps take long to clear
	reads := withoutImpliedShapes(append([]Read(nil), c.reads...))
	if len(c.reads) <= few {
		clear(c.reads)
		c.reads = c.reads[:0]
		clear(c.seen)
		clear(c.touched)
		spare.Put(c.gathered)
	}
	c.gathered = nil
	return reads
}

type readKey struct {
	node  *Node
	key   addrs.InstanceKey
	file  config.Expr
	opens bool
	kind  graph.EdgeKind
	same  bool
}

func (c *collector) add(r Read) {
	key := readKey{node: r.Node, key: r.Key, kind: r.Kind, same: r.SameInstance}
	if r.File != nil {
		key.file, key.opens = r.File.Expr, r.File.IsArgument()
	}
	if c.seen[key] && r.Provider == "" {
		return
	}
	c.seen[key] = true
	if r.Node != nil {
		c.touched[r.Node.Object] = true
	}
	c.reads = append(c.reads, r)
}

// withoutImpliedShapes drops the read of x.# where all of x is read in the same
// way. The instances of a resource or a call stay.
func withoutImpliedShapes(reads []Read) []Read {
	type whole struct {
		object *config.Object
		key    addrs.InstanceKey
		kind   graph.EdgeKind
		side   Side
		path   string
	}
	endsInShape := func(r Read) bool {
		return r.Node != nil && len(r.Node.Path) > 0 && isShape(r.Node.Path[len(r.Node.Path)-1:]) &&
			(len(r.Node.Path) > 1 || IsValue(r.Node.Object.Kind))
	}
	if len(reads) < 2 || !slices.ContainsFunc(reads, endsInShape) {
		return reads
	}
	read := map[whole]bool{}
	for _, r := range reads {
		if r.Node != nil {
			read[whole{r.Node.Object, r.Key, r.Kind, r.Node.Side, r.Node.text}] = true
		}
	}
	return slices.DeleteFunc(reads, func(r Read) bool {
		return endsInShape(r) && read[whole{r.Node.Object, r.Key, r.Kind, r.Node.Side, strings.TrimSuffix(r.Node.text, ".#")}]
	})
}

func (c *collector) Key(config.Expr, *Env) {}

func (c *collector) Made(e config.Expr, _ addrs.Path, env *Env) {
	call, ok := e.(*callExpr)
	if !ok {
		return
	}
	if readsFile(call) {
		c.add(Read{File: &FileCall{Expr: call, Object: c.object, Env: env}, Kind: c.kind, Range: call.Range()})
	} else if mayOpenFile(call) && isWrittenInTerraform(c.object) {
		c.add(Read{File: &FileCall{Expr: call, Paths: onePath, Object: c.object, Env: env}, Kind: c.kind, Range: call.Range()})
	}
	// provider::NAME::f or provider::NAME::ALIAS::f
	if words := strings.Split(call.Name, "::"); len(words) > 2 && words[0] == "provider" && c.object.Kind != addrs.Provider {
		c.add(Read{Provider: strings.Join(words[1:len(words)-1], "."), Kind: graph.Provider, Range: call.NameRange})
	}
}

func (c *collector) Reference(ref config.Reference, path addrs.Path, written int, at hcl.Range) {
	read := Read{Kind: c.kind, Range: at}
	o := c.tracer.module.Lookup(ref.Name)
	switch {
	case ref.Root == config.Count || ref.Root == config.Each:
		// The instance's key picks a trigger, but a change to it replaces nothing.
		if c.object.Repeated() && c.kind != graph.Replace && !isShape(c.node.Path) {
			c.own(shape, c.kind, at)
		}
	case ref.Root == config.Self && c.object.Kind.HasType():
		read.SameInstance = true
		c.body(c.object, read, path, written)
	case ref.Root == config.Caller:
		for _, caller := range c.tracer.module.Callers(c.object) {
			c.body(caller, read, path, written)
		}
	case o == nil:
	case o.Kind == addrs.Variable:
		if path, ok := converted(o.Constraint().Type, path); ok && o != c.object {
			c.at(o, Own, path, read)
		}
	case o.Kind == addrs.Local || o.Kind == addrs.File:
		c.at(o, Own, path, read)
	default:
		c.instances(o, read, path, written)
	}
}

func (c *collector) at(o *config.Object, side Side, path addrs.Path, read Read) {
	read.Node = c.tracer.Node(o, side, path)
	c.add(read)
}

// instances reads a resource or a module call, whose first step may be a key.
func (c *collector) instances(o *config.Object, read Read, path addrs.Path, written int) {
	if o.Repeated() && isMember(path) {
		step := path[0]
		if o.Count != nil {
			if !canIndex(step) {
				return
			}
			step = asIndex(step)
		}
		path, written = path[1:], written-1
		if step != (addrs.Wildcard{}) {
			read.Key = addrs.KeyOf(step)
		}
	}
	if HasInstances(o) {
		c.at(o, Own, shape, read)
	}
	switch {
	case isShape(path):
	case o.Call != nil:
		c.at(o, Outputs, path, read)
	default:
		c.body(o, read, path, written)
	}
}

// body reads a path of one instance of a resource.
func (c *collector) body(o *config.Object, read Read, path addrs.Path, written int) {
	var m match
	c.tracer.layoutOf(o).body.match(path, written, &m)
	for _, path := range slices.Concat(m.paths, m.expansions) {
		c.at(o, Own, path, read)
	}
	if m.uncertain || slices.ContainsFunc(m.nullable, func(s *slot) bool { return c.canBeNull(o, s) }) {
		read.Kind = max(read.Kind, graph.Computed)
		c.at(o, Own, nil, read)
	}
}

func (c *collector) canBeNull(o *config.Object, s *slot) bool {
	owner := &walker{tracer: c.tracer, object: o}
	return slices.ContainsFunc(s.sources, func(s source) bool { return owner.kindsOf(s.expr, nil, s.env)&(null|unknown) != 0 })
}
