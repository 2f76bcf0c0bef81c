package architecture

import (
	"cmp"
	"slices"

	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// Compare returns the picture of a system after a change, with what the change
// destroys put back, and the changes marked.
func Compare(difference Difference, view View) *Diagram {
	names := map[string]bool{}
	for _, root := range slices.Concat(difference.Before.Roots, difference.After.Roots) {
		names[root.Name] = true
	}
	view.severalRoots = len(names) > 1
	c := &comparison{changes: map[string]*plan.Change{}, removals: map[string]*plan.Change{}, moved: map[string]string{}, now: map[*Node]*Node{}}
	changesSomething := false
	for root, planned := range difference.Changes {
		prefix := text.If(view.severalRoots, root+":")
		for _, change := range planned {
			c.add(prefix, change)
			changesSomething = changesSomething || changes[change.Action] != Unchanged
		}
	}
	c.before, c.after = newBuilder(difference.Before, view), newBuilder(difference.After, view)
	c.markItems()
	c.before.arrange()
	c.after.arrange()
	c.putBack()
	c.compareEdges()
	var notes []string
	if len(difference.Unplanned) > 0 {
		notes = append(notes, "Could not be planned, so their changes are not marked: "+text.SomeOf(difference.Unplanned, 3, ", ", diagram.Title)+".")
	} else if !changesSomething {
		notes = append(notes, "The plan changes no resource that could be read.")
	}
	return c.after.finish(notes...)
}

type comparison struct {
	before, after     *builder
	changes, removals map[string]*plan.Change // by id in the head, and in the base
	moved             map[string]string
	now               map[*Node]*Node // what stands for each node of the base
}

func (c *comparison) add(prefix string, change *plan.Change) {
	id := prefix + change.Address.String()
	before := id
	if change.Previous != nil {
		before = prefix + change.Previous.String()
		c.moved[before] = id
	}
	if change.Action == plan.Delete || change.Action == plan.Forget {
		c.removals[before] = change
	} else {
		c.changes[id] = change
	}
}

var changes = map[plan.Action]Change{plan.Create: Created, plan.Update: Updated, plan.Replace: Replaced, plan.Delete: Destroyed, plan.Forget: Forgotten}

// idNow returns the id that an item of either side has in the head.
func (c *comparison) idNow(it *item) string {
	id := c.after.id(it.Thing)
	if it.inBase {
		return cmp.Or(c.moved[id], id)
	}
	return id
}

// markItems gives each resource its change. On both sides alike, it sets a card that holds
// a change apart from the other instances of its block.
func (c *comparison) markItems() {
	for _, it := range c.before.resources {
		it.inBase = true
	}
	gravest := map[string]Change{}
	for _, b := range []*builder{c.before, c.after} {
		for _, it := range b.resources {
			planned := c.changes
			if it.inBase {
				planned = c.removals
			}
			change := planned[b.id(it.Thing)]
			if change == nil {
				continue
			}
			it.change, it.isPossible = changes[change.Action], !change.Certain
			for _, host := range b.hosts(it.Thing, false) {
				card := b.item(host.To)
				card.holds = max(card.holds, it.change)
				gravest[c.idNow(card)] = max(gravest[c.idNow(card)], it.change)
			}
		}
	}
	for _, it := range slices.Concat(c.before.resources, c.after.resources) {
		it.holds = gravest[c.idNow(it)]
	}
}

// putBack adds the resources that only the base has to the nodes that they were
// in, and adds those nodes where the head lacks them. Parents come first.
func (c *comparison) putBack() {
	byResource, byPlace := map[string]*Node{}, map[mergeKey]*Node{}
	placeOf := func(n, parent *Node) mergeKey {
		switch first := n.items[0]; {
		case first.Addr.Kind == "" && first.Origin+first.Name != "":
			return mergeKey{block: first.Title + first.Origin + first.Name, parent: parent}
		case first.Is == tables.Subnet || !first.IsManaged():
			return mergeKey{block: blockOf(first.Thing), parent: parent}
		default:
			return mergeKey{block: c.idNow(first), parent: parent}
		}
	}
	for _, n := range c.after.nodes {
		byPlace[placeOf(n, n.Parent)] = n
		for _, it := range n.items {
			byResource[c.idNow(it)] = n
		}
	}
	for _, old := range c.before.nodes {
		n := byPlace[placeOf(old, c.now[old.Parent])]
		for _, it := range old.items {
			if it.IsManaged() && it.change == Unchanged {
				n = cmp.Or(byResource[c.idNow(it)], n)
			}
		}
		if n == nil {
			n = &Node{Parent: c.now[old.Parent], Box: old.Box, items: old.items}
			c.after.nodes = append(c.after.nodes, n)
		} else {
			n.lost = append(n.lost, slices.DeleteFunc(old.contents(), func(it *item) bool { return it.change == Unchanged })...)
		}
		c.now[old] = n
	}
}

// compareEdges marks the head's arrows, and adds those that it has lost.
func (c *comparison) compareEdges() {
	type key struct {
		from, to *Node
		kind     Kind
	}
	var old []Edge
	had, has := map[key]Edge{}, map[key]bool{}
	for _, e := range c.before.edges {
		e.From, e.To = c.now[e.From], c.now[e.To]
		old, had[key{e.From, e.To, e.Kind}] = append(old, e), e
		if e.Both {
			had[key{e.To, e.From, e.Kind}] = e
		}
	}
	c.after.redraw(func(e Edge) Edge {
		has[key{e.From, e.To, e.Kind}] = true
		if e.Both {
			has[key{e.To, e.From, e.Kind}] = true
		}
		if was, existed := had[key{e.From, e.To, e.Kind}]; !existed {
			e.Change = Created
		} else if was.Label != e.Label {
			e.Change, e.was = Updated, was.Label
		}
		return e
	})
	for _, e := range old {
		if !has[key{e.From, e.To, e.Kind}] {
			e.Change = Destroyed
			c.after.draw(e)
		}
	}
}
