package architecture

import (
	"slices"

	"github.com/refgraph/refgraph/internal/system/tables"
)

// place gives a node to everything that is not folded, and to the hosts of what is.
func (b *builder) place() {
	all := slices.Concat(b.resources, b.modules)
	for _, it := range all {
		adoptSubnets(it, it)
		for _, member := range followAll(it, anyBlock, it.Members) {
			adoptSubnets(member.to, it)
		}
	}
	// A cluster may take its members in, before they are merged with others.
	for _, it := range b.resources {
		if it.Is == tables.Cluster {
			b.placeCluster(it)
		}
	}
	for _, it := range all {
		for _, host := range it.hosts(false) {
			if !it.excluded {
				b.nodeOf(host.to)
			}
		}
	}
}

// places returns the boxes that an item's own arguments name.
func (it *item) places() (boxes []*item) {
	for _, l := range it.links {
		role := placeRole(l.from, l.argument)
		if l.explained || role == tables.Card || !l.to.isBox() {
			continue
		}
		if depth(l.to.Is) <= depth(role) {
			boxes = append(boxes, l.to)
		} else {
			boxes = append(boxes, l.to.places()...) // as in vpc_id = data.aws_subnet.a.vpc_id
		}
	}
	return boxes
}

// allPlaces adds to an item's own places those of what it owns or uses, where they lie deeper.
func (it *item) allPlaces() (own, borrowed []*item) {
	if it.isBox() {
		return it.places(), nil
	}
	for _, guest := range it.guests {
		if it.Group == counted || slices.ContainsFunc(guest.members, func(e end) bool { return e.to == it }) {
			borrowed = append(borrowed, guest.places()...)
		}
	}
	return it.places(), borrowed
}

// network returns the network that a subnet is in, or nil.
func (it *item) network() *item {
	for _, box := range it.places() {
		if box.Is == tables.Network {
			return box
		}
	}
	return nil
}

// adoptSubnets puts a subnet that is defined elsewhere in the network of its user, or of its user's cluster.
func adoptSubnets(user, holder *item) {
	networks := slices.Compact(slices.DeleteFunc(slices.Concat(holder.allPlaces()), func(box *item) bool { return box.Is != tables.Network }))
	for _, box := range slices.Concat(user.allPlaces()) {
		if box.Is == tables.Subnet && !box.isManaged() && box.network() == nil && len(networks) == 1 {
			box.links = append(box.links, &link{from: box, end: end{to: networks[0]}, argument: "network"})
		}
	}
}

func deepest(boxes []*item) (level int) {
	for _, box := range boxes {
		level = max(level, depth(box.Is))
	}
	return level
}

// parentOf returns the box that holds all the deepest of an item's places, or nil.
func (b *builder) parentOf(it *item) (parent *Node) {
	if it.At == "outside" && it.Group == "outside" {
		return nil // it stands for a device of the user's
	}
	boxes, borrowed := it.allPlaces()
	if deepest(borrowed) > deepest(boxes) {
		boxes = borrowed
	}
	level, first := deepest(boxes), true
	for _, box := range boxes {
		if depth(box.Is) < level {
			continue
		}
		n := b.nodeOf(box)
		if n == nil {
			n = b.parentOf(box)
		}
		if first {
			parent, first = n, false
		}
		for parent != nil && !parent.Holds(n) {
			parent = parent.Parent
		}
	}
	if it.isManaged() && !slices.Contains(b.unplaced, it) && it.wantsDepth() > level {
		b.unplaced = append(b.unplaced, it)
	}
	return parent
}

// wantsDepth returns how deep the unknown arguments that link to no box would put an item.
func (it *item) wantsDepth() (level int) {
	for _, l := range it.leaves {
		isLinked := slices.ContainsFunc(it.links, func(found *link) bool { return found.argument == l.argument && found.to.isBox() })
		if !l.value.IsKnown() && !isLinked && !it.ignores(l.argument) {
			level = max(level, depth(placeRole(it, l.argument)))
		}
	}
	return level
}

// A mergeKey is equal for the items that share a node.
type mergeKey struct {
	block  string
	parent *Node
	exit   exit
	routed bool // routes lead to it
}

// nodeOf returns the node of an item that is not folded, or nil for one that is excluded.
func (b *builder) nodeOf(it *item) *Node {
	if !it.placed && !it.excluded {
		it.placed = true
		b.addNode(it, b.parentOf(it))
	}
	return it.node
}

// addNode gives an item a node in parent, which the other instances of its block there share.
func (b *builder) addNode(it *item, parent *Node) {
	key := mergeKey{block: it.address, parent: parent, exit: b.exits[it], routed: it.routed}
	if it.addr.Kind != "" && it.Is != tables.Network && it.Is != tables.Scope && (it.Is != tables.Cluster || len(followAll(it, anyBlock, it.Members)) == 0) {
		key.block = it.addr.Unkeyed().String()
	}
	if b.merged[key] == nil {
		b.merged[key] = &Node{ID: it.address, Parent: parent, Box: it.isBox()}
		b.nodes = append(b.nodes, b.merged[key])
	}
	it.node, it.placed = b.merged[key], true
	it.node.items = append(it.node.items, it)
}

// placeCluster draws a cluster as a box around its members, if they all lie in
// one box, and the cluster's own arguments do not put it in another.
func (b *builder) placeCluster(cluster *item) {
	var members []*item
	for _, e := range followAll(cluster, anyBlock, cluster.Members) {
		if e.doubt == sure && e.to.isManaged() && !e.to.folded && !e.to.excluded && !e.to.placed {
			members = append(members, e.to)
		}
	}
	if cluster.excluded || len(members) == 0 {
		return
	}
	own := b.parentOf(cluster)
	// A member that names no deeper box than its cluster does is where the cluster is.
	placeOf := func(member *item) *Node {
		if n := b.parentOf(member); n != nil && !n.Holds(own) {
			return n
		}
		return own
	}
	parent := placeOf(members[0])
	if own != nil && !own.Holds(parent) || slices.ContainsFunc(members, func(member *item) bool { return placeOf(member) != parent }) {
		return
	}
	b.addNode(cluster, parent)
	cluster.node.Box = true
	for _, member := range members {
		b.addNode(member, cluster.node)
	}
}

// gatherLoose merges many cards of one type in one box that no arrow touches.
func (b *builder) gatherLoose() {
	const many = 4
	joined, alike := map[*Node]bool{}, map[mergeKey][]*Node{}
	for _, e := range b.edges {
		joined[e.From], joined[e.To] = true, true
	}
	keyOf := func(n *Node) mergeKey { return mergeKey{block: n.items[0].typ, parent: n.Parent} }
	isLoose := func(n *Node) bool { return !joined[n] && !n.Box && n.Captions == nil && n.items[0].isManaged() }
	for _, n := range b.nodes {
		if isLoose(n) {
			alike[keyOf(n)] = append(alike[keyOf(n)], n)
		}
	}
	b.nodes = slices.DeleteFunc(b.nodes, func(n *Node) bool {
		group := alike[keyOf(n)]
		if !isLoose(n) || len(group) < many || n == group[0] {
			return false
		}
		group[0].items = append(group[0].items, n.items...)
		return true
	})
}
