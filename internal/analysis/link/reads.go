package link

import (
	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/trace"
)

// link finds all the edges of one node.
func (l *Linker) link(w wanted) {
	l.follow(w.node, w.in, w.traced, graph.Value)
	switch o, call := w.in.decl, w.in.scope.call; {
	case o.Kind == addrs.Variable && call != nil:
		l.argument(w, call)
	case o.Kind == addrs.Output:
		l.waitForCalls(w, graph.Ordering)
	case !trace.IsValue(o.Kind):
		l.inherit(w)
	}
}

// follow links a reader to what a traced node reads in an instance. A kind
// other than Value replaces that of the edges.
func (l *Linker) follow(reader *graph.Node, in *instance, traced *trace.Node, kind graph.EdgeKind) {
	reads, ranges := l.readsOf(traced, in.key())
	for i := range reads {
		r := &reads[i]
		e := graph.Edge{Reader: reader, Kind: r.Kind, Incidental: r.Incidental, Range: &ranges[i]}
		if kind != graph.Value {
			e.Kind = kind
		}
		switch {
		case r.File != nil:
			l.readFiles(e, l.filesOf(in.scope.tree, r.File)...)
		case r.Node == nil:
			l.readProvider(e, in.scope, r.Provider)
		case r.SameInstance:
			e.Read = l.node(in, r.Node)
			l.edge(e)
		default:
			for _, target := range l.instancesOf(in.scope, r.Node.Object, r.Key) {
				l.read(e, target, r.Node)
			}
		}
	}
}

func (l *Linker) read(e graph.Edge, target *instance, traced *trace.Node) {
	switch {
	case traced.Side == trace.Outputs:
		l.readOutputs(e, target, traced)
	case target.decl.Call != nil && len(traced.Path) == 0:
		l.readEnd(e, target)
	default:
		e.Read = l.node(target, traced)
		l.edge(e)
	}
}

// A crossing is a traced node as it appears on the other side of a module call.
type crossing struct {
	node *trace.Node
	to   *config.Object
}

func (l *Linker) cross(from *trace.Node, to *config.Object, find func() *trace.Node) *trace.Node {
	n := l.crossings[crossing{from, to}]
	if n == nil {
		n = find()
		l.crossings[crossing{from, to}] = n
	}
	return n
}

// argument links a path of a child's variable to that path of its argument.
func (l *Linker) argument(w wanted, call *instance) {
	input := l.cross(w.traced, call.decl, func() *trace.Node {
		return call.scope.tracer.Input(call.decl, w.in.decl.Name.Name, w.traced.Path)
	})
	if input.Range != call.decl.Range {
		w.node.Range = &l.convert(input).at
	}
	l.follow(w.node, call, input, graph.Value)
	if trace.DefaultMayDiffer(w.in.decl, w.traced.Path) {
		l.follow(w.node, call, call.scope.tracer.Input(call.decl, w.in.decl.Name.Name, shape), graph.Value)
	}
}

// readOutputs links to a path of one output, or of every one.
func (l *Linker) readOutputs(e graph.Edge, call *instance, traced *trace.Node) {
	child := l.child(call)
	module, path := child.tree.Module, traced.Path
	var outputs []*config.Object
	if len(path) > 0 && path[0] != (addrs.Wildcard{}) {
		name, isName := path[0].(addrs.Name)
		output := config.Name{Kind: addrs.Output, Name: string(name)}
		if o := module.Lookup(output); o != nil {
			outputs = append(outputs, o)
		} else if isName && (module == nil || module.MayHide(output.Name)) {
			e.Read = l.undeclared(call, output)
			l.edge(e)
		}
	} else if module != nil {
		outputs = module.OfKind(addrs.Output)
	} else {
		e.Kind = max(e.Kind, graph.Opaque)
		l.readEnd(e, call)
	}
	for _, o := range outputs {
		inner := l.cross(traced, o, func() *trace.Node {
			return child.tracer.Node(o, trace.Own, trace.OutputPath(o, path[min(1, len(path)):]))
		})
		e.Read = l.node(l.instancesOf(child, o, nil)[0], inner)
		l.edge(e)
	}
}

// readEnd links to the whole of a call, which comes after everything in its module.
func (l *Linker) readEnd(e graph.Edge, call *instance) {
	e.Read = l.own(call, nil)
	l.edge(e)
	child := l.child(call)
	if child.tree.Module == nil {
		l.undeclaredInputs(call)
		return
	}
	// A deferred read is more than ordering, which is all that the end passes on.
	if deferred := e.Kind == graph.Computed; deferred {
		l.eachIn(child, func(in *instance) {
			if in.decl.Kind == addrs.Resource || in.decl.Call != nil {
				l.read(e, in, child.tracer.Parts(in.decl)[0])
			}
		})
	}
	if !call.ended {
		call.ended = true
		end := graph.Edge{Reader: e.Read, Kind: graph.Ordering, Range: call.object.Range}
		l.eachIn(child, func(in *instance) { l.read(end, in, child.tracer.Parts(in.decl)[0]) })
	}
}

func (l *Linker) eachIn(s *scope, visit func(*instance)) {
	for _, o := range s.tree.Module.Objects {
		for _, in := range l.instancesOf(s, o, nil) {
			visit(in)
		}
	}
}
