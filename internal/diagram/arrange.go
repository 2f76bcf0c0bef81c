package diagram

import (
	"math"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/text"
)

// readable is the number of nodes past which modules are folded.
const readable = 150

func (s *scene) picture() *Picture {
	if s.view.All {
		return s.arrange(math.MaxInt, false)
	}
	return s.arrange(readable, false)
}

// arrange folds the scene towards a limit and, if strict, trims it to that.
func (s *scene) arrange(limit int, strict bool) *Picture {
	whole := s.fold(limit, strict)
	trimmed := whole
	if strict {
		trimmed = whole.trim(limit)
	}
	d := trimmed
	if !s.view.All && !s.keepImplied {
		d = trimmed.reduce()
	}
	shown := make([]*graph.Object, len(d.items))
	for i, it := range d.items {
		shown[i] = it.object
	}
	palette := NewPalette(shown)
	p := &Picture{Title: Title(s.view.Title), Summary: s.summarise(), Direction: s.view.Direction, Root: new(Box), scene: s}
	p.within = func(nodes int) *Picture { return s.arrange(nodes, true) }
	boxes := map[*graph.Object]*Box{nil: p.Root}
	for i, it := range d.items {
		n, box := s.node(it, palette, d.folded[it]), s.box(it.module, boxes)
		n.Index, p.Nodes, box.Nodes = i, append(p.Nodes, n), append(box.Nodes, n)
	}
	for _, a := range d.arrows {
		p.Edges = append(p.Edges, Edge{p.Nodes[a.reader], p.Nodes[a.read], a.stroke})
	}
	p.Families, p.Key = familiesOf(p.Nodes, palette), keyOf(p.Nodes, palette)
	p.Notes = s.footer(omissions{
		implied: len(trimmed.arrows) - len(d.arrows),
		trimmed: len(whole.items) - len(trimmed.items),
		folded:  d.foldedModules(),
		strict:  strict,
	})
	return p
}

func (s *scene) node(it *item, palette Palette, folded bool) *Node {
	o := it.object
	n := &Node{Label: palette.Label(o), Address: it.ref().String(), Where: Printable(o.Range.String()), Detail: it.detail, Shape: Value, Marked: it.marked}
	if it.node != nil {
		n.Where, n.Detail = Printable(it.node.Range.String()), Shorten(it.node.Path.String())
	}
	switch {
	case o.Addr.Kind.HasType():
		n.Shape = Resource
	case o.Addr.Kind != addrs.ModuleCall:
		return n
	case folded || !s.view.isFine():
		n.Shape, n.Heading, n.Name = Module, callLabel(o), text.Count(it.resources, "resource")
		if o.Opaque {
			n.Name = "not installed"
		}
	}
	n.MayExist, n.Absent = o.Instances == graph.Unknown, o.Instances == 0
	return n
}

func callLabel(call *graph.Object) string {
	return "module." + named(call.Addr.Name, call.Addr.Key) + times(call.Instances)
}

// box returns the box of a module, and makes it and those around it where needed.
func (s *scene) box(m addrs.Module, boxes map[*graph.Object]*Box) *Box {
	call := s.tree.call(m)
	if boxes[call] == nil {
		parent := s.box(m[:len(m)-1], boxes)
		boxes[call] = &Box{Module: m, Label: callLabel(call)}
		parent.Boxes = append(parent.Boxes, boxes[call])
	}
	return boxes[call]
}

func (d drawing) foldedModules() (modules []addrs.Module) {
	for _, it := range d.items {
		if d.folded[it] {
			modules = append(modules, madeBy(it.object))
		}
	}
	return modules
}
