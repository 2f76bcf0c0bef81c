package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
)

// trace finds what a node reads, and whether that depends on the instance.
func (n *Node) trace(instance addrs.InstanceKey) ([]Read, bool) {
	o, fuel := n.Object, traceFuel
	c := &collector{node: n, layout: n.tracer.layoutOf(o), gathered: spare.Get().(*gathered)}
	c.walker = walker{tracer: n.tracer, object: o, sink: c, controls: true, instance: instance, fuel: &fuel}
	switch {
	case n.Side == Inputs:
		if e := o.Args.Expr(string(n.Path[0].(addrs.Name))); e != nil {
			c.follow(source{expr: e}, n.Path[1:])
			c.opens(n.Path[0], source{expr: e}, n.Path[1:])
		}
	case n.Side == Outputs:
	case IsValue(o.Kind):
		c.value()
	case len(n.Path) == 0:
		c.parts()
	case isShape(n.Path):
		c.expansion()
	default:
		c.argument()
	}
	c.inserted()
	return c.finish(), c.usesInstance
}

// inserted traces what the node's text is made from, in a generated file. What
// decides whether the object exists counts for its whole too.
func (c *collector) inserted() {
	n := c.node
	for i, m := range n.Object.Inserted {
		if len(n.Path) == 0 && isShape(m.Path) || len(m.Path) <= len(n.Path) && m.Path.Overlaps(n.Path) && n.Side != Outputs {
			c.meta(&n.Object.Inserted[i])
		}
	}
}

// value traces a local, an output or a variable. Their conditions have no path
// of their own, so they belong to the whole.
func (c *collector) value() {
	o, path := c.node.Object, c.node.Path
	if o.Kind == addrs.Output {
		path, _ = converted(o.Constraint().Type, path)
	}
	c.follow(source{expr: o.Value}, path)
	for i := range o.Meta {
		if len(c.node.Path) == 0 || o.Meta[i].Role == config.DependsOn {
			c.meta(&o.Meta[i])
		}
	}
}

// parts traces the whole of a body: its value is made of its arguments, and it
// waits for its provisioners and conditions.
func (c *collector) parts() {
	for _, part := range c.tracer.Parts(c.object)[1:] {
		kind := graph.Value
		for _, m := range c.layout.metaAt(part.Path) {
			switch m.Role {
			case config.Precondition, config.Postcondition, config.Provisioner, config.Setting:
				if c.object.Kind != addrs.Check {
					kind = graph.Ordering
				}
			}
		}
		if c.object.Kind == addrs.ModuleCall {
			kind = graph.Ordering
		}
		c.add(Read{Node: part, SameInstance: true, Kind: kind, Range: part.Range})
	}
}

func (c *collector) expansion() {
	o := c.object
	c.follow(source{expr: o.Count, steers: true, kind: graph.Instances}, nil)
	c.follow(source{expr: o.Enabled, steers: true, kind: graph.Instances}, nil)
	c.follow(source{expr: o.ForEach, want: shape, steers: true, kind: graph.Instances}, nil)
	for _, m := range o.Meta {
		if o.Call != nil && m.Role == config.Setting {
			c.own(m.Path, graph.Instances, m.Range)
		}
	}
}

func (c *collector) argument() {
	path := c.node.Path
	meta := c.layout.metaAt(path)
	for _, m := range meta {
		c.meta(m)
	}
	s, rest := c.layout.body.find(path)
	for _, source := range s.sources {
		c.follow(source, rest)
		if len(rest) == 0 {
			c.opens(path[len(path)-1], source, nil)
		}
	}
	if c.node.Declared || len(s.sources) > 0 && len(s.children) == 0 {
		return
	}
	if len(rest) == 0 {
		for _, below := range s.declared(nil) {
			c.own(below.path, graph.Value, below.at)
		}
	}
	// What the configuration does not set, the provider works out from what it does.
	if c.object.Kind == addrs.Data {
		c.own(nil, graph.Value, c.object.Range)
	} else {
		c.own(nil, graph.Computed, c.object.Range)
	}
}

func (c *collector) own(path addrs.Path, kind graph.EdgeKind, at hcl.Range) {
	c.add(Read{Node: c.tracer.Node(c.object, Own, path), SameInstance: true, Kind: kind, Range: at})
}

var roleKinds = map[config.Role]graph.EdgeKind{
	config.Replace: graph.Replace, config.Precondition: graph.Condition, config.Postcondition: graph.Condition,
	config.ProviderKey: graph.Provider,
}

func (c *collector) meta(m *config.Meta) {
	if m.Role == config.DependsOn {
		kind := graph.Ordering
		if c.object.Kind == addrs.Data {
			kind = graph.Computed // a deferred read makes its results unknown
		}
		for _, use := range c.tracer.module.UsesIn(m.Body) {
			if read, ok := c.order(use); ok {
				read.Kind = kind
				c.add(read)
			}
		}
		return
	}
	body := &slot{}
	body.fill(m.Body, nil, nil)
	for _, s := range body.declared(nil) {
		for _, source := range s.sources {
			source.kind = max(source.kind, roleKinds[m.Role])
			c.follow(source, nil)
		}
	}
}

// follow traces one source. Tracing all of it also orders the node after
// whatever is written there.
func (c *collector) follow(s source, want addrs.Path) {
	if s.expr == nil {
		return
	}
	if s.kind != c.kind {
		c.kind, c.visited = s.kind, nil
	}
	if s.steers {
		c.flow(s.expr, s.want, s.env)
	} else {
		c.flow(s.expr, want, s.env)
	}
	if len(want) > 0 {
		return
	}
	for _, use := range c.tracer.module.UsesOf(s.expr, s.env.names()) {
		if read, ok := c.order(use); ok && !c.touches(read.Node) {
			read.Kind, read.Incidental = graph.Ordering, true
			c.add(read)
		}
	}
}

// order returns what Terraform waits for on account of a reference: the whole
// object, or one output where that is named by a literal, else the whole module.
func (c *collector) order(use config.Use) (Read, bool) {
	o := c.tracer.module.Lookup(use.Name)
	if o == nil || o == c.object && o.Kind == addrs.Variable {
		return Read{}, false
	}
	read, path := Read{Range: use.Range}, config.PathOf(use.Rest)
	if o.Repeated() && len(path) > 0 {
		read.Key, path = addrs.KeyOf(path[0]), path[1:]
	}
	if o.Call != nil && len(path) > 0 {
		read.Node = c.tracer.Node(o, Outputs, path[:1])
	} else {
		read.Node = c.tracer.Node(o, Own, nil)
	}
	return read, true
}

// touches reports whether what has been read so far already waits for n.
func (c *collector) touches(n *Node) bool {
	if n.Object.Call == nil {
		return c.touched[n.Object]
	}
	return slices.ContainsFunc(c.reads, func(r Read) bool {
		return r.Node == n || r.Node != nil && r.Node.Object == n.Object && n.Side == Outputs && r.Node.Side == Outputs && r.Node.Path.Overlaps(n.Path)
	})
}
