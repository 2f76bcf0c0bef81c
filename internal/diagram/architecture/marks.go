package architecture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/text"
)

// gravest returns the worst that a change does to anything in a node.
func (n *Node) gravest() (worst Change) {
	for _, it := range slices.Concat(n.items, n.lost) {
		worst = max(worst, it.change, it.holds)
	}
	return worst
}

// FoldedChanges starts the caption that counts the changes that a node's banner does not give.
const FoldedChanges = "also "

// mark sets a node's change. It is that of its own resources where all are created,
// replaced or removed, and else the gravest of any, which the banner then names.
func (b *builder) mark(n *Node) {
	if !slices.ContainsFunc(n.Resources, func(r Resource) bool { return r.Change != Unchanged }) {
		return
	}
	own := n.Resources[:n.own]
	n.Change = slices.MaxFunc(n.Resources, func(x, y Resource) int { return cmp.Compare(x.Change, y.Change) }).Change
	isWhole := len(own) > 0 && len(having(own, own[0].Change)) == len(own) && (own[0].Change > Updated || own[0].Change == n.Change)
	shown := having(n.Resources, n.Change)
	if isWhole {
		n.Change, shown = own[0].Change, own
	}
	certain := slices.DeleteFunc(slices.Clone(shown), func(r Resource) bool { return r.Possible })
	n.Possible = len(certain) == 0 || isWhole && len(certain) < len(own)
	if !n.Possible {
		shown = certain
	}
	if !isWhole {
		n.subject = b.subjectOf(shown)
	}
	rest := slices.DeleteFunc(slices.Clone(n.Resources), func(r Resource) bool {
		isShown := slices.ContainsFunc(shown, func(other Resource) bool { return other.thing == r.thing })
		return isShown || isWhole && r.Change == n.Change
	})
	for i, part := range b.countChanges(rest) {
		n.Captions = append(n.Captions, diagram.Shorten(text.If(i == 0, FoldedChanges)+part))
	}
}

func having(resources []Resource, change Change) []Resource {
	return slices.DeleteFunc(slices.Clone(resources), func(r Resource) bool { return r.Change != change })
}

// subjectOf names the first of some resources, and counts the rest.
func (b *builder) subjectOf(resources []Resource) string {
	return text.SomeOf(resources, 1, ", ", func(r Resource) string {
		it := &item{Thing: r.thing}
		return diagram.Shorten(strings.TrimSpace(strings.TrimSuffix(nounOf(it), " resource") + " " + cmp.Or(keyName(it.Addr.Key), it.Addr.Name)))
	})
}

// countChanges says what happens to some resources, the gravest first. It names what is lost.
func (b *builder) countChanges(resources []Resource) (parts []string) {
	for change := Destroyed; change > Unchanged; change-- {
		for _, isPossible := range []bool{false, true} {
			these := slices.DeleteFunc(having(resources, change), func(r Resource) bool { return r.Possible != isPossible })
			subject := fmt.Sprint(len(these))
			if change >= Replaced {
				subject = b.subjectOf(these)
			}
			if len(these) > 0 {
				parts = append(parts, subject+" "+text.If(isPossible, "may be ")+change.String())
			}
		}
	}
	return wrap(parts)
}
