package architecture

import (
	"fmt"
	"slices"

	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// The sizes of an overview.
const (
	tidyCards  = 25 // past this, cards that say the same are merged
	mostCards  = 40
	tidyArrows = 30
	mostArrows = 60
	// Past this, cards of different types that have arrows are merged.
	tooManyCards = 52
)

// A summary says what an overview has done that loses something.
type summary struct {
	mixed   bool         // cards with different arrows are merged
	dropped map[Kind]int // arrows
}

// overview makes a picture fit a slide, by the steps that lose least first.
func (b *builder) overview() {
	b.foldAsides()
	b.foldEmptyScopes()
	b.mergeWhile(tidyCards, b.byNeighbours(itself))
	b.mergeWhile(tidyCards, byFamily)
	b.mergeWhile(mostCards, ifMinor(byType))
	if b.cards() > mostCards {
		b.dropArrows(isWeak)
		b.dissolveSmallScopes()
	}
	b.mergeWhile(mostCards, b.byNeighbours(itself))
	b.mergeWhile(mostCards, b.byNeighbours(func(n *Node) any { return byType(n) }))
	b.mergeWhile(mostCards, byType)
	if b.summary.mixed {
		b.mergeWhile(0, b.byNeighbours(itself))
	}
	b.closeBoxes(tables.Scope)
	b.foldLoose(func(n *Node) bool { return n.items[0].look().Group == "" || n.items[0].look().Group == "outside" })
	b.mergeWhile(mostCards, b.ifLoose(byGroup))
	b.closeBoxes(tables.Network)
	b.foldLoose(func(n *Node) bool { return n.items[0].Minor || n.items[0].Origin != "" })
	b.mergeWhile(tooManyCards, byGroup)
	b.pairArrows()
	if len(b.edges) > tidyArrows {
		b.dropArrows(isMinorAccess)
	}
	for _, isNext := range []func(Edge) bool{isWeak, isOfKind(Uses), isOfKind(Access)} {
		if len(b.edges) > mostArrows {
			b.dropArrows(isNext)
		}
	}
}

// leaves returns the nodes that hold no other.
func (b *builder) leaves() []*Node {
	holds := map[*Node]bool{}
	for _, n := range b.nodes {
		holds[n.Parent] = true
	}
	return slices.DeleteFunc(slices.Clone(b.nodes), func(n *Node) bool { return holds[n] })
}

func (b *builder) cards() int { return len(b.leaves()) }

// A likeness gives equal texts for the cards that may be merged, and "" for one that stays alone.
type likeness func(*Node) string

func byType(n *Node) string {
	first := n.items[0]
	return fmt.Sprint(first.title(), "\x00", first.Is, first.WayOut)
}

// byFamily merges the types that no table has, by their provider or service.
func byFamily(n *Node) string {
	if first := n.items[0]; first.Group == "" && first.IsManaged() {
		return first.family()
	}
	return ""
}

func byGroup(n *Node) string {
	if n.Box || n.items[0].At != "" {
		return ""
	}
	return n.items[0].look().Group
}

func ifMinor(key likeness) likeness {
	return func(n *Node) string { return text.If(n.items[0].Minor, key(n)) }
}

func (b *builder) ifLoose(key likeness) likeness {
	joined := b.joined()
	return func(n *Node) string { return text.If(!joined[n], key(n)) }
}

func (b *builder) joined() map[*Node]bool {
	joined := map[*Node]bool{}
	for _, e := range b.edges {
		joined[e.From], joined[e.To] = true, true
	}
	return joined
}

func itself(n *Node) any { return n }

// byNeighbours is byType for cards with the same arrows, whose far ends are told apart as a function says.
func (b *builder) byNeighbours(identity func(*Node) any) likeness {
	numbers, arrows := map[any]int{}, map[*Node][]string{}
	numberOf := func(n *Node) int {
		if numbers[identity(n)] == 0 {
			numbers[identity(n)] = len(numbers) + 1
		}
		return numbers[identity(n)]
	}
	for _, e := range b.edges {
		arrows[e.From] = append(arrows[e.From], fmt.Sprint("to", e.Kind, numberOf(e.To)))
		arrows[e.To] = append(arrows[e.To], fmt.Sprint("from", e.Kind, numberOf(e.From)))
	}
	return func(n *Node) string {
		slices.Sort(arrows[n])
		return fmt.Sprint(byType(n), slices.Compact(slices.Clone(arrows[n])))
	}
}

// mergeWhile merges like cards in one box, the largest groups first, while there are more than a limit.
// A card that changes is merged only with those that change in the same way.
func (b *builder) mergeWhile(limit int, like likeness) {
	type key struct {
		likeness, origin string
		parent           *Node
		change           Change
		isBox            bool
	}
	leaves := b.leaves()
	var groups [][]*Node
	places := map[key]int{}
	for _, n := range leaves {
		first := n.items[0]
		k := key{like(n), first.Origin[:min(len(first.Origin), len("from"))], n.Parent, n.gravest(), n.Box}
		if k.likeness == "" || first.Group == counted || first.Thing == b.system.Internet || n.closed != nil {
			continue
		}
		if _, seen := places[k]; !seen {
			places[k], groups = len(groups), append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], n)
	}
	slices.SortStableFunc(groups, func(x, y []*Node) int { return len(y) - len(x) })
	exactly := b.byNeighbours(itself)
	into, cards := map[*Node]*Node{}, len(leaves)
	for _, group := range groups {
		// Once begun, the smaller groups that lose nothing are merged as well.
		losesArrows := slices.ContainsFunc(group, func(n *Node) bool { return exactly(n) != exactly(group[0]) })
		if len(leaves) <= limit || cards <= limit && losesArrows {
			continue
		}
		b.summary.mixed = b.summary.mixed || losesArrows
		for _, n := range group[1:] {
			into[n] = group[0]
			group[0].hidden = append(group[0].hidden, n.hidden...)
			group[0].items = append(group[0].items, n.items...)
			group[0].lost = append(group[0].lost, n.lost...)
			group[0].openings = slices.DeleteFunc(group[0].openings, func(s string) bool { return !slices.Contains(n.openings, s) })
			group[0].Captions = slices.DeleteFunc(group[0].Captions, func(s string) bool { return !slices.Contains(n.Captions, s) })
			cards--
		}
	}
	b.replace(into)
}

// replace removes some nodes, and gives their arrows to others, or for nil to none.
func (b *builder) replace(into map[*Node]*Node) {
	now := func(n *Node) *Node {
		if other, isReplaced := into[n]; isReplaced {
			return other
		}
		return n
	}
	for _, n := range b.nodes {
		if heir := into[n]; heir != nil {
			heir.undrawn = append(heir.undrawn, n.undrawn...)
		}
	}
	b.nodes = slices.DeleteFunc(b.nodes, func(n *Node) bool { return now(n) != n })
	for _, n := range b.nodes {
		for i := range n.undrawn {
			n.undrawn[i].To = now(n.undrawn[i].To)
		}
		n.undrawn = slices.DeleteFunc(n.undrawn, func(e Edge) bool { return e.To == nil || e.To == n })
	}
	b.redraw(func(e Edge) Edge {
		e.From, e.To = now(e.From), now(e.To)
		return e
	})
}

func isOfKind(kind Kind) func(Edge) bool { return func(e Edge) bool { return e.Kind == kind } }

// isWeak picks the traffic to what is minor, and the "uses" arrows but those
// from what computes, or from a module of a known look, to what is not minor.
func isWeak(e Edge) bool {
	from, to := e.From.items[0], e.To.items[0].look()
	isActive := from.look().Group == "compute" || from.IsModule() && from.look().Group != "outside"
	if e.Kind == Traffic {
		return to.Minor && from.Group != "internet" && from.Exit == "" && !from.Forwards
	}
	return e.Kind == Uses && (!isActive || to.Minor || to.Group == "" || to.Group == "outside")
}

func isMinorAccess(e Edge) bool {
	return e.Kind == Access && e.To.items[0].Minor
}

// dropArrows leaves out some arrows, but none that a change touches.
func (b *builder) dropArrows(isDropped func(Edge) bool) {
	b.redraw(func(e Edge) Edge {
		if !isDropped(e) || e.Change != Unchanged || e.From.gravest() != Unchanged || e.To.gravest() != Unchanged {
			return e
		}
		b.summary.dropped[e.Kind]++
		e.From.undrawn = append(e.From.undrawn, e)
		return Edge{}
	})
}

// foldAsides folds monitoring and build pipelines, unless a small picture is largely of them, or data flows on from them.
func (b *builder) foldAsides() {
	carries, isSmall := map[*Node]bool{}, b.cards() <= tidyCards
	for _, e := range b.edges {
		if isSmall && e.Kind == Flow && e.To.items[0].look().Aside == "" {
			carries[e.From] = true
		}
	}
	leaves := slices.DeleteFunc(b.leaves(), func(n *Node) bool { return n.items[0].Group == counted })
	asides := slices.DeleteFunc(slices.Clone(leaves), func(n *Node) bool { return n.items[0].look().Aside == "" || carries[n] })
	isMainMatter := isSmall && 3*len(asides) > len(leaves) || len(asides) == len(leaves)
	if !isMainMatter {
		b.foldAway(asides)
	}
}

// foldEmptyScopes folds the projects and namespaces from elsewhere that hold no card.
func (b *builder) foldEmptyScopes() {
	if leaves := b.leaves(); len(leaves) > 1 {
		b.foldAway(slices.DeleteFunc(leaves, func(n *Node) bool { return n.items[0].Is != tables.Scope || n.items[0].IsManaged() }))
	}
}

// dissolveSmallScopes takes away the projects and resource groups that each hold one
// card, where there are several, so that those cards can be merged.
func (b *builder) dissolveSmallScopes() {
	const several = 4
	children := map[*Node]int{}
	for _, n := range b.nodes {
		children[n.Parent]++
	}
	alone := slices.DeleteFunc(b.leaves(), func(n *Node) bool {
		return n.Box || n.Parent == nil || n.Parent.items[0].Is != tables.Scope || children[n.Parent] > 1 || n.Parent.gravest() != Unchanged
	})
	if len(alone) < several {
		return
	}
	var scopes []*Node
	for _, n := range alone {
		scopes = append(scopes, n.Parent)
		n.Parent = n.Parent.Parent
	}
	b.foldAway(scopes)
}

// foldLoose folds the cards of some kinds that no arrow touches, if there are too many cards.
func (b *builder) foldLoose(isPicked func(*Node) bool) {
	if joined := b.joined(); b.cards() > mostCards {
		b.foldAway(slices.DeleteFunc(b.leaves(), func(n *Node) bool {
			return n.closed != nil || n.items[0].Is == tables.Subnet || n.items[0].Is == tables.Network || joined[n] || !isPicked(n)
		}))
	}
}

// foldAway lists what some cards hold in the box around them, or in the footnote. Those that change stay.
func (b *builder) foldAway(cards []*Node) {
	gone := map[*Node]*Node{}
	for _, n := range cards {
		if n.gravest() == Unchanged {
			host := n.Parent
			if host == nil {
				host = b.nodeOf(b.footnote)
			}
			host.hidden = slices.Concat(host.hidden, n.items, n.hidden)
			gone[n] = nil
		}
	}
	b.replace(gone)
}

// closeBoxes draws boxes of one kind as cards that count what they hold, the fullest
// first, while there are too many cards. The fullest network stays open, as does a box that holds most of the picture, or a change.
func (b *builder) closeBoxes(role tables.Role) {
	leaves := b.leaves()
	held, changes := map[*Node]int{}, map[*Node]bool{}
	for _, n := range leaves {
		for box := n.Parent; box != nil; box = box.Parent {
			held[box]++
		}
	}
	for _, n := range b.nodes {
		for box := n.Parent; box != nil; box = box.Parent {
			changes[box] = changes[box] || n.gravest() != Unchanged
		}
	}
	boxes := slices.DeleteFunc(slices.Clone(b.nodes), func(n *Node) bool {
		return n.items[0].Is != role || held[n] < 2 || changes[n] || 2*held[n] > len(leaves)
	})
	slices.SortStableFunc(boxes, func(x, y *Node) int { return held[y] - held[x] })
	if role == tables.Network && len(boxes) > 0 && !slices.ContainsFunc(b.nodes, func(n *Node) bool { return n.items[0].Is == role && held[n] > held[boxes[0]] }) {
		boxes = boxes[1:]
	}
	into, cards := map[*Node]*Node{}, len(leaves)
	for _, box := range boxes {
		if cards <= mostCards {
			break
		}
		for _, n := range b.nodes {
			if n != box && box.Holds(n) {
				into[n] = box
				box.closed = slices.Concat(box.closed, n.items, n.closed)
				box.hidden = append(box.hidden, n.hidden...)
			}
		}
		cards -= held[box] - 1
	}
	b.replace(into)
}
