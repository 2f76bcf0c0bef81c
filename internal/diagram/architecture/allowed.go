package architecture

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// drawAllowed draws what the model of access allows, so that a picture and
// `refgraph access` agree. Weak arrows between the same nodes give way.
func (b *builder) drawAllowed() {
	byAddress := map[opening][]*system.Access{}
	var openings []opening
	for _, a := range b.allowed {
		switch {
		case a.Exposed:
			b.drawAccess(a, []system.End{{To: b.system.Internet}}, Traffic)
		case a.Kind == system.Permission:
			b.drawAccess(a, b.runners(a), Access)
		case a.Within == "":
			b.drawAccess(a, b.senders(a), Traffic)
		default:
			key := opening{a.To.Thing, a.Within}
			if byAddress[key] == nil {
				openings = append(openings, key)
			}
			byAddress[key] = append(byAddress[key], a)
		}
	}
	for _, key := range openings {
		b.drawOpening(key, byAddress[key])
	}
}

// An opening is a range from which a thing may be reached.
type opening struct {
	to     *system.Thing
	within string
}

// fewSources is the most cards that each get an arrow for being in a range.
const fewSources = 3

// drawOpening draws an arrow from each card in a range. Where they are many, it draws
// one from the box around them, or else says on the target that it is open to that box.
func (b *builder) drawOpening(key opening, entries []*system.Access) {
	var sources []*Node
	for _, a := range entries {
		for _, e := range b.standIns(a.From.Thing) {
			if n := b.item(e.To).node; n != nil && !slices.Contains(sources, n) {
				sources = append(sources, n)
			}
		}
	}
	if len(sources) <= fewSources || b.view.All {
		for _, a := range entries {
			b.drawAccess(a, b.standIns(a.From.Thing), Traffic)
		}
		return
	}
	around := sources[0]
	for _, n := range sources {
		around = commonBox(around, n)
	}
	isPossible := !slices.ContainsFunc(entries, func(a *system.Access) bool { return len(a.Unknowns) == 0 })
	for _, e := range b.standIns(key.to) {
		switch target := b.nodeOf(e.To); {
		case target == nil:
		case around != nil && around.items[0].Is == tables.Subnet && !around.Holds(target):
			b.draw(Edge{From: around, To: target, Kind: Traffic, Label: b.portsOf(entries[0]), Possible: isPossible})
		default:
			target.addOpening(b.openTo(key, entries[0]) + text.If(isPossible, "?"))
		}
	}
}

func (b *builder) openTo(key opening, a *system.Access) string {
	if b.view.NoValues {
		return "open to a range"
	}
	return strings.TrimSpace("open to " + key.within + " " + b.portsOf(a))
}

func (n *Node) addOpening(caption string) {
	if !slices.Contains(n.openings, caption) {
		n.openings = append(n.openings, caption)
	}
}

// commonBox returns the innermost node that holds both, or nil.
func commonBox(a, b *Node) *Node {
	for a != nil && !a.Holds(b) {
		a = a.Parent
	}
	return a
}

// senders returns the cards that traffic is allowed from. A group that is an output of an unresolved module stands for the module.
func (b *builder) senders(a *system.Access) (ends []system.End) {
	if a.From.Thing != nil {
		return b.standIns(a.From.Thing)
	}
	for _, rule := range a.Via {
		for _, l := range rule.Links {
			if l.To.IsModule() && strings.Contains(a.From.Name, l.To.Address+".") {
				ends = system.Merge(ends, l.End)
			}
		}
	}
	return ends
}

// runners returns the cards that act as the principal of a permission.
func (b *builder) runners(a *system.Access) (ends []system.End) {
	for _, it := range a.RunAs {
		ends = system.Merge(ends, b.standIns(it)...)
	}
	ends = slices.DeleteFunc(ends, func(e system.End) bool { return e.To.Forwards && !b.view.All })
	if from := a.From.Thing; from != nil && from.Is != tables.Support {
		ends = system.Merge(ends, b.standIns(from)...)
	}
	return ends
}

func (b *builder) drawAccess(a *system.Access, starts []system.End, kind Kind) {
	to := a.To.Thing
	if to == nil && len(starts) > 0 && len(a.Via) > 0 && a.ToValue != cty.NilVal {
		to = b.system.Outside(a.Via[0], system.Leaf{Argument: "grant", Value: a.ToValue})
	}
	if to == nil {
		return
	}
	points := b.standIns(to)
	if a.Kind == system.Permission {
		// A grant on a role or a key is none on the cards that use it.
		points = b.hosts(to, true)
	}
	level := system.Sure
	if len(a.Unknowns) > 0 {
		level = system.Possible
	}
	b.drawBetween(starts, points, level, Edge{Kind: kind, Label: b.portsOf(a)})
}

// portsOf returns the label for a network access: ":80, 443", with any protocol but TCP by name.
func (b *builder) portsOf(a *system.Access) (label string) {
	if a.Kind != system.Network || b.view.NoValues {
		return ""
	}
	for _, allowed := range a.Allows {
		ports, isTCP := strings.CutPrefix(allowed, "tcp/")
		switch {
		case strings.HasPrefix(allowed, "all "):
			return mostPorts
		case allowed == "all" || allowed == "tcp" || slices.Contains(anyPort, ":"+strings.Replace(ports, "-", "–", 1)):
			return allPorts
		case isTCP:
			label = joinLabels(label, ":"+strings.Replace(ports, "-", "–", 1))
		case !slices.Contains(a.Allows, strings.Replace(allowed, "udp/", "tcp/", 1)) || !strings.HasPrefix(allowed, "udp/"):
			label = joinLabels(label, allowed)
		}
	}
	return label
}

// liftArrows replaces the same arrow from or to every card in a cluster by one from or to the cluster.
func (b *builder) liftArrows() {
	members := map[*Node]int{}
	for _, n := range b.nodes {
		if n.Parent != nil && n.Parent.items[0].Is == tables.Cluster {
			members[n.Parent]++
		}
	}
	for _, endOf := range []func(*Edge) **Node{func(e *Edge) **Node { return &e.From }, func(e *Edge) **Node { return &e.To }} {
		lifted := func(e Edge) Edge {
			*endOf(&e) = (*endOf(&e)).Parent
			return e
		}
		alike := map[Edge]int{}
		for _, e := range b.edges {
			alike[lifted(e)]++
		}
		b.redraw(func(e Edge) Edge {
			if all := members[(*endOf(&e)).Parent]; all > 2 && alike[lifted(e)] == all {
				return lifted(e)
			}
			return e
		})
	}
}
