package architecture

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// drawArrows draws the relations and what is allowed, and then the other links between cards.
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
					b.drawBetween(from.Through(b.standIns(from.To)), to.Through(b.standIns(to.To)), t.Doubt, Edge{Kind: Kind(t.Kind), Label: label, Both: t.Both})
				}
			}
		}
	}
	b.drawAllowed()
	for _, it := range slices.Concat(b.resources, b.modules) {
		for _, l := range it.Links {
			if l.Explained || it.IsBox() || it.Group == iam || sharing.MatchString(l.Argument) || mention.MatchString(l.Argument) && it.IsModule() {
				continue
			}
			// Glue that joins two cards may start at a box, but nothing uses a box.
			targets := slices.DeleteFunc(l.Through(b.hosts(l.To, true)), func(e system.End) bool { return e.To.IsBox() })
			b.drawBetween(b.standIns(it.Thing), targets, system.Sure, Edge{Kind: Uses})
		}
	}
	b.liftArrows()
	b.pairArrows()
}

// sharing matches the arguments that join a group, act as a role or name a principal. They use no card.
var sharing = regexp.MustCompile(`(?i)security_group|inline_policy|access_policy|(^|[._])(role(_arn)?|principal_?id|object_?id)$`)

// pairArrows leaves two nodes their strongest arrow, which points both ways where the one back is its like.
func (b *builder) pairArrows() {
	back := map[edgeKey]Edge{}
	for _, e := range b.edges {
		back[edgeKey{e.To, e.From, e.Change}] = e
	}
	b.redraw(func(e Edge) Edge {
		other, exists := back[edgeKey{e.From, e.To, e.Change}]
		isWeaker := slices.Index(kinds, e.Kind) > slices.Index(kinds, other.Kind) && (e.Kind == Uses || e.Kind == Access)
		isReply := e.Kind == Traffic && other.Kind == Traffic && e.To.items[0].Forwards && !e.From.items[0].Forwards && !b.view.All
		if exists && (isWeaker || isReply) {
			return Edge{}
		}
		isMutual := exists && e.Kind == Traffic && other.Kind == Traffic && e.Label == other.Label && e.Possible == other.Possible
		e.Both = e.Both || isMutual && !e.From.items[0].Forwards
		return e
	})
}

// redraw draws every arrow again, as a function changes it. The zero Edge is not drawn.
func (b *builder) redraw(change func(Edge) Edge) {
	edges := b.edges
	b.edges, b.drawn = nil, map[edgeKey]int{}
	for _, e := range edges {
		b.draw(change(e))
	}
}

// An edgeKey is equal for the arrows that are drawn as one.
type edgeKey struct {
	from, to *Node
	change   Change
}

// standIns returns the cards that an item stands for at an end of an arrow.
func (b *builder) standIns(thing *system.Thing) []system.End {
	if it := b.item(thing); it.folded {
		return it.members
	}
	return []system.End{{To: thing}}
}

const (
	allPorts  = "all ports"
	mostPorts = "most ports"
)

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
			case (e.Kind == Traffic || e.Kind == Flow || e.Kind == Access) && (from.To.IsBox() || to.To.IsBox()): // as with a default security group's rules
			case level == system.Ambiguous:
				b.ambiguous[[2]string{blockOf(from.To), blockOf(to.To)}] = true
			case !b.mayBeCard(from.To) || !b.mayBeCard(to.To):
			case e.Kind == Uses && (isOnlyNamed(from.To) || isOnlyNamed(to.To)):
			default:
				e.From, e.To, e.Possible = b.startOf(from.To, to.To), b.nodeOf(to.To), level == system.Possible
				b.draw(e)
			}
		}
	}
}

// mayBeCard reports false for a supporting thing from elsewhere, such as a role or a key.
func (b *builder) mayBeCard(it *system.Thing) bool {
	return it.Is != tables.Support || b.item(it).isNeeded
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
	i, exists := b.drawn[edgeKey{e.From, e.To, e.Change}]
	if !exists && e.Both {
		i, exists = b.drawn[edgeKey{e.To, e.From, e.Change}]
	}
	if !exists {
		b.drawn[edgeKey{e.From, e.To, e.Change}] = len(b.edges)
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
	for _, widest := range []string{allPorts, mostPorts} {
		if a == widest || b == widest {
			return widest
		}
	}
	parts := strings.FieldsFunc(a+" "+b, func(r rune) bool { return r == ' ' || r == ',' })
	var ports, words []string
	for _, part := range parts {
		if port := strings.TrimPrefix(part, ":"); port != part || portLike.MatchString(part) {
			first, last, _ := strings.Cut(port, "-")
			ports = append(ports, cmp.Or(text.If(first == last, first), port))
		} else {
			words = append(words, part)
		}
	}
	slices.SortFunc(ports, func(x, y string) int { return cmp.Or(len(x)-len(y), strings.Compare(x, y)) })
	slices.Sort(words)
	return text.If(len(ports) > 0, ":") + strings.Join(slices.Compact(append(ports, words...)), ", ")
}

var portLike = regexp.MustCompile(`^\d+([-–]\d+)?$`)
