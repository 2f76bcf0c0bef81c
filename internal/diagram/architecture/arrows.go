package architecture

import (
	"cmp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// drawArrows draws the traces, and then the other links between cards.
func (b *builder) drawArrows() {
	b.drawRoutes()
	for _, t := range b.system.Relations {
		if Kind(t.Kind) == Route {
			continue
		}
		label := b.labelOf(t)
		for _, from := range t.Starts {
			for _, to := range t.Ends {
				if from.To != to.To {
					// A grant on a role or a key is none on the cards that use it.
					b.drawBetween(from.Through(b.standIns(from.To)), to.Through(b.pointedAt(to.To, Kind(t.Kind))), t.Doubt, Edge{Kind: Kind(t.Kind), Label: label, Both: t.Both})
				}
			}
		}
	}
	for _, it := range slices.Concat(b.resources, b.modules) {
		for _, l := range it.Links {
			if l.Explained || it.IsBox() || mention.MatchString(l.Argument) && it.IsModule() {
				continue
			}
			// Glue that joins two cards may start at a box, but nothing uses a box.
			targets := slices.DeleteFunc(l.Through(b.hosts(l.To, true)), func(e system.End) bool { return e.To.IsBox() })
			b.drawBetween(b.standIns(it.Thing), targets, system.Sure, Edge{Kind: Uses})
		}
	}
	b.edges = slices.DeleteFunc(slices.Clone(b.edges), func(e Edge) bool {
		back, ok := b.drawn[[2]*Node{e.To, e.From}]
		return e.Kind == Uses && ok && b.edges[back].Kind != Uses
	})
}

// standIns returns the cards that an item stands for at the start of an arrow.
func (b *builder) standIns(thing *system.Thing) []system.End {
	if it := b.item(thing); it.folded {
		return it.members
	}
	return []system.End{{To: thing}}
}

// pointedAt returns the cards that an item stands for at the point of an arrow.
func (b *builder) pointedAt(thing *system.Thing, kind Kind) []system.End {
	if kind == Access {
		return b.hosts(thing, true)
	}
	return b.standIns(thing)
}

const allPorts = "all ports"

// anyPort holds the ways in which rules say that all ports are allowed.
var anyPort = []string{":0", ":-1", ":0–65535", ":1–65535"}

func (b *builder) labelOf(t *system.Relation) string {
	for _, template := range t.Label {
		if label := b.fill(t.Subject, t.Block, template); slices.Contains(anyPort, label) {
			return allPorts
		} else if label != "" {
			return joinLabels(label, "")
		}
	}
	return ""
}

func (b *builder) drawBetween(starts, points []system.End, level system.Doubt, e Edge) {
	for _, from := range starts {
		for _, to := range points {
			switch level := max(level, from.Doubt, to.Doubt); {
			case from.To == to.To || from.To.Is == tables.Scope || to.To.Is == tables.Scope:
			case e.Kind == Traffic && (from.To.IsBox() || to.To.IsBox()): // a default security group's rules
			case level == system.Ambiguous:
				b.ambiguous[[2]string{blockOf(from.To), blockOf(to.To)}] = true
			case e.Kind == Uses && (isOnlyNamed(from.To) || isOnlyNamed(to.To)):
			default:
				e.From, e.To, e.Possible = b.startOf(from.To, to.To), b.nodeOf(to.To), level == system.Possible
				b.draw(e)
			}
		}
	}
}

// isOnlyNamed reports whether a thing is no box, and no block declares it or looks it up.
func isOnlyNamed(it *system.Thing) bool { return it.Instance == nil && it.Origin != "" && !it.IsBox() }

// startOf returns the node where an arrow starts. Traffic from the Internet
// comes through the gateway of the network that it goes to.
func (b *builder) startOf(from, to *system.Thing) *Node {
	target := b.nodeOf(to)
	if target == nil {
		return nil
	}
	if from == b.system.Internet && to.Exit != tables.ToInternet {
		for _, gateway := range b.resources {
			if gateway.Exit == tables.ToInternet && gateway.node != nil && gateway.node.Parent != nil && gateway.node.Parent.Holds(target) {
				return gateway.node
			}
		}
	}
	return b.nodeOf(from)
}

// draw adds an arrow, or merges it with the one that joins the same nodes.
func (b *builder) draw(e Edge) {
	if e.From == nil || e.To == nil || e.From.Holds(e.To) || e.To.Holds(e.From) {
		return
	}
	i, exists := b.drawn[[2]*Node{e.From, e.To}]
	if !exists && e.Both {
		i, exists = b.drawn[[2]*Node{e.To, e.From}]
	}
	if !exists {
		b.drawn[[2]*Node{e.From, e.To}] = len(b.edges)
		b.edges = append(b.edges, e)
		return
	}
	switch old := &b.edges[i]; {
	case old.Kind != e.Kind:
		if slices.Index(kinds, e.Kind) < slices.Index(kinds, old.Kind) {
			*old = e
		}
	case old.Possible && !e.Possible:
		old.Possible, old.Label = false, e.Label
	case old.Possible == e.Possible && e.Kind == Route && (old.Label == "" || e.Label == ""):
		old.Label = "" // the default route holds the others
	case old.Possible == e.Possible:
		old.Label = joinLabels(old.Label, e.Label)
	}
}

// joinLabels makes ":80, 443" of ":443" and ":80".
func joinLabels(a, b string) string {
	if a == allPorts || b == allPorts {
		return allPorts
	}
	parts := strings.FieldsFunc(a+" "+b, func(r rune) bool { return r == ' ' || r == ',' })
	if len(parts) == 0 || parts[0][0] != ':' {
		slices.Sort(parts)
		return strings.Join(slices.Compact(parts), ", ")
	}
	for i, port := range parts {
		parts[i] = strings.TrimPrefix(port, ":")
		if first, last, _ := strings.Cut(parts[i], "-"); first == last {
			parts[i] = first
		}
	}
	slices.SortFunc(parts, func(x, y string) int { return cmp.Or(len(x)-len(y), strings.Compare(x, y)) })
	return ":" + strings.Join(slices.Compact(parts), ", ")
}
