package architecture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
		prefix := strings.Repeat(root+":", count(view.severalRoots))
		for _, change := range planned {
			c.add(prefix, change)
			changesSomething = changesSomething || changes[change.Action] != Unchanged
		}
	}
	before, after := build(difference.Before, view), build(difference.After, view)
	c.nodes = after.nodes
	for _, n := range after.nodes {
		for i := range n.Resources {
			n.Resources[i].mark(c.changes)
		}
	}
	c.putBack(before.nodes)
	for _, n := range c.nodes {
		n.mark()
	}
	notes := after.notes()
	if len(difference.Unplanned) > 0 {
		notes = append(notes, "Could not be planned, so their changes are not marked: "+text.SomeOf(difference.Unplanned, 3, ", ", diagram.Title)+".")
	} else if !changesSomething {
		notes = append(notes, "The plan changes no resource that could be read.")
	}
	return finish(c.nodes, c.edges(before.edges, after.edges), notes, view)
}

type comparison struct {
	changes, removals map[string]*plan.Change // by address in the head, and in the base
	moved             map[string]string
	nodes             []*Node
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

func (r *Resource) mark(planned map[string]*plan.Change) {
	if change := planned[r.Address]; change != nil {
		r.Change, r.Possible = changes[change.Action], !change.Certain
	}
}

// putBack adds the resources that only the base has to the nodes that they were
// in, and adds those nodes where the head lacks them. Parents come first.
func (c *comparison) putBack(before []*Node) {
	byResource, byPlace := map[string]*Node{}, map[mergeKey]*Node{}
	placeOf := func(n, parent *Node) mergeKey {
		first := n.items[0]
		if first.Addr.Kind == "" || n.Box && first.Is != tables.Subnet {
			return mergeKey{block: first.RootName() + first.Address + first.Origin + first.Name, parent: parent}
		}
		return mergeKey{block: blockOf(first.Thing), parent: parent}
	}
	for _, n := range c.nodes {
		byPlace[placeOf(n, n.Parent)] = n
		for _, r := range n.Resources[:n.own] {
			byResource[r.Address] = n
		}
	}
	for _, old := range before {
		n := byPlace[placeOf(old, c.now[old.Parent])]
		var gone []Resource
		own := 0
		for i, r := range old.Resources {
			if r.mark(c.removals); r.Change != Unchanged {
				gone, own = append(gone, r), own+count(i < old.own)
			} else if kept := byResource[cmp.Or(c.moved[r.Address], r.Address)]; kept != nil && i < old.own {
				n = kept
			}
		}
		if n == nil && (len(gone) > 0 || old.Box) {
			n = new(*old)
			n.Parent, n.Resources, n.own = c.now[old.Parent], nil, 0
			if slices.ContainsFunc(c.nodes, func(other *Node) bool { return other.ID == n.ID }) {
				n.ID += " before"
			}
			c.nodes = append(c.nodes, n)
		}
		if n != nil {
			c.now[old] = n
			n.Resources = slices.Concat(n.Resources[:n.own], gone[:own], n.Resources[n.own:], gone[own:])
			n.own += own
		}
	}
}

// FoldedChanges starts the caption that counts the changes to what is folded into a node.
const FoldedChanges = "folded: "

// mark sets a node's change from its resources'. Where they differ, a caption counts them.
func (n *Node) mark() {
	own := n.Resources[:n.own]
	if len(own) == 0 && n.items[0].Group == counted {
		own = n.Resources
	}
	counts := map[Change]int{}
	for _, r := range own {
		counts[r.Change]++
	}
	switch {
	case len(counts) == 1 && own[0].Change != Unchanged:
		n.Change = own[0].Change
	case counts[Replaced] > 0:
		n.Change = Replaced
	case slices.ContainsFunc(n.Resources, func(r Resource) bool { return r.Change != Unchanged }):
		n.Change = Updated
	}
	n.Possible = n.Change != Unchanged && !slices.ContainsFunc(n.Resources, func(r Resource) bool {
		return r.Change != Unchanged && !r.Possible && n.Change == Updated
	}) && !slices.ContainsFunc(own, func(r Resource) bool { return r.Change == n.Change && !r.Possible })
	if len(counts) > 1 {
		n.Captions = append(n.Captions, wrap(countChanges(own))...)
	}
	if folded := countChanges(n.Resources[len(own):]); len(folded) > 0 && n.Change == Updated {
		n.Captions = append(n.Captions, FoldedChanges+strings.Join(folded, ", "))
	}
}

func countChanges(resources []Resource) (parts []string) {
	for change := Destroyed; change > Unchanged; change-- {
		if these := slices.DeleteFunc(slices.Clone(resources), func(r Resource) bool { return r.Change != change }); len(these) > 0 {
			parts = append(parts, fmt.Sprint(len(these), " ", change))
		}
	}
	return parts
}

// edges returns the head's arrows and those that it has lost, marked.
func (c *comparison) edges(before, after []Edge) []Edge {
	same := func(a, b Edge) bool {
		return a.Kind == b.Kind && (a.From == b.From && a.To == b.To || a.Both && a.From == b.To && a.To == b.From)
	}
	var old []Edge
	for _, e := range before {
		e.From, e.To = c.now[e.From], c.now[e.To]
		if e.From != nil && e.To != nil && !e.From.Holds(e.To) && !e.To.Holds(e.From) {
			old = append(old, e)
		}
	}
	for i, e := range after {
		if j := slices.IndexFunc(old, func(o Edge) bool { return same(o, e) }); j < 0 {
			after[i].Change = Created
		} else if old[j].Label != e.Label {
			after[i].Change = Updated
		}
	}
	for _, e := range old {
		if !slices.ContainsFunc(after, func(a Edge) bool { return same(a, e) }) {
			e.Change = Destroyed
			after = append(after, e)
		}
	}
	return after
}
