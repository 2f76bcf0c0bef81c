package architecture

import (
	"cmp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/system/tables"
)

// A trace is an arrow of the tables, between items.
type trace struct {
	*tables.Arrow
	subject  *item
	block    int
	from, to []end
	doubt    doubt
}

// traceArrows follows the tables' arrows from every resource.
func (b *builder) traceArrows() {
	byType := map[string][]*tables.Arrow{}
	for _, it := range b.resources {
		arrows, seen := byType[it.typ]
		if table := tables.For(it.typ); !seen && table != nil {
			arrows = slices.DeleteFunc(slices.Clone(table.Arrows), func(a *tables.Arrow) bool { return !tables.Matches(a.On, it.typ) })
			byType[it.typ] = arrows
		}
		for _, arrow := range arrows {
			it.explain(slices.Concat(arrow.From, arrow.To))
			for _, block := range it.blocks(arrow.Each) {
				b.traceArrow(&trace{Arrow: arrow, subject: it, block: block, doubt: it.existence()})
			}
		}
	}
}

// explain marks the links that the paths start with, and those of any unknown that holds them.
func (it *item) explain(paths []tables.Path) {
	for _, path := range paths {
		steps := path.Steps()
		for _, l := range it.links {
			if len(steps) > 0 && steps[0].Reader == "" && (within(l.argument, steps[0].Argument) || within(steps[0].Argument, l.argument)) {
				l.explained = true
			}
		}
	}
}

// blocks returns the numbers of the nested blocks of a type, or anyBlock for "".
func (it *item) blocks(typ string) (blocks []int) {
	if typ == "" {
		return []int{anyBlock}
	}
	for _, l := range it.leaves {
		if within(l.argument, typ) {
			blocks = append(blocks, l.block)
		}
	}
	return slices.Compact(blocks)
}

func (b *builder) traceArrow(t *trace) {
	for wanted, conditions := range map[bool]map[string]string{true: t.When, false: t.Unless} {
		for argument, pattern := range conditions {
			if fits, certain := b.holds(t.subject, t.block, argument, pattern); !certain {
				t.doubt = possible
			} else if fits != wanted {
				return
			}
		}
	}
	ends := func(paths []tables.Path) []end {
		if paths[0] == tables.Internet {
			return []end{{to: b.internet}}
		}
		return followAll(t.subject, t.block, paths)
	}
	t.from, t.to = ends(t.From), ends(t.To)
	b.traces = append(b.traces, t)
}

// drawArrows draws the traces, and then the other links between cards.
func (b *builder) drawArrows() {
	b.drawRoutes()
	for _, t := range b.traces {
		if Kind(t.Kind) == Route {
			continue
		}
		label := b.labelOf(t)
		for _, from := range t.from {
			for _, to := range t.to {
				if from.to != to.to {
					// A grant on a role or a key is none on the cards that use it.
					b.drawBetween(from.through(from.to.standIns()), to.through(to.to.pointedAt(Kind(t.Kind))), t.doubt, Edge{Kind: Kind(t.Kind), Label: label, Both: t.Both})
				}
			}
		}
	}
	for _, it := range slices.Concat(b.resources, b.modules) {
		for _, l := range it.links {
			if l.explained || it.isBox() || mention.MatchString(l.argument) && it.isModule() {
				continue
			}
			// Glue that joins two cards may start at a box, but nothing uses a box.
			targets := slices.DeleteFunc(l.through(l.to.hosts(true)), func(e end) bool { return e.to.isBox() })
			b.drawBetween(it.standIns(), targets, sure, Edge{Kind: Uses})
		}
	}
	b.edges = slices.DeleteFunc(slices.Clone(b.edges), func(e Edge) bool {
		back, ok := b.drawn[[2]*Node{e.To, e.From}]
		return e.Kind == Uses && ok && b.edges[back].Kind != Uses
	})
}

// standIns returns the cards that an item stands for at the start of an arrow.
func (it *item) standIns() []end {
	if it.folded {
		return it.members
	}
	return []end{{to: it}}
}

// pointedAt returns the cards that an item stands for at the point of an arrow.
func (it *item) pointedAt(kind Kind) []end {
	if kind == Access {
		return it.hosts(true)
	}
	return it.standIns()
}

// through returns further ends, none of them surer than e.
func (e end) through(ends []end) (further []end) {
	for _, next := range ends {
		further = append(further, end{next.to, max(e.doubt, next.doubt)})
	}
	return further
}

const allPorts = "all ports"

// anyPort holds the ways in which rules say that all ports are allowed.
var anyPort = []string{":0", ":-1", ":0–65535", ":1–65535"}

func (b *builder) labelOf(t *trace) string {
	for _, template := range t.Label {
		if label := b.fill(t.subject, t.block, template); slices.Contains(anyPort, label) {
			return allPorts
		} else if label != "" {
			return joinLabels(label, "")
		}
	}
	return ""
}

func (b *builder) drawBetween(starts, points []end, level doubt, e Edge) {
	for _, from := range starts {
		for _, to := range points {
			switch level := max(level, from.doubt, to.doubt); {
			case from.to == to.to || from.to.Is == tables.Scope || to.to.Is == tables.Scope:
			case e.Kind == Traffic && (from.to.isBox() || to.to.isBox()): // a default security group's rules
			case level == ambiguous:
				b.ambiguous[[2]string{withoutKeys(from.to.address), withoutKeys(to.to.address)}] = true
			default:
				e.From, e.To, e.Possible = b.startOf(from.to, to.to), b.nodeOf(to.to), level == possible
				b.draw(e)
			}
		}
	}
}

// startOf returns the node where an arrow starts. Traffic from the Internet
// comes through the gateway of the network that it goes to.
func (b *builder) startOf(from, to *item) *Node {
	if target := b.nodeOf(to); from == b.internet && to.Exit != tables.ToInternet {
		for _, gateway := range b.resources {
			if gateway.Exit == tables.ToInternet && gateway.node != nil && gateway.node.Parent != nil && gateway.node.Parent.Holds(target) {
				return gateway.node
			}
		}
	}
	if to.node == nil {
		return nil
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
