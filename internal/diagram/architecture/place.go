package architecture

import (
	"regexp"
	"slices"

	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// place gives a node to everything that is not folded, and to the hosts of what is.
func (b *builder) place() {
	all := slices.Concat(b.resources, b.modules, b.itemsOf(b.system.Nested))
	for _, it := range all {
		b.adoptSubnets(it, it)
		for _, member := range it.FollowAll(system.AnyBlock, it.Members) {
			b.adoptSubnets(b.item(member.To), it)
		}
	}
	// A cluster may take its members in, before they are merged with others.
	for _, it := range b.resources {
		if it.Is == tables.Cluster {
			b.placeCluster(it)
		}
	}
	for _, it := range all {
		for _, host := range b.hosts(it.Thing, false) {
			if !it.excluded {
				b.nodeOf(host.To)
			}
		}
	}
}

// places returns the boxes that an item's own arguments name, or the network that has adopted it.
func (it *item) places() []*system.Thing {
	if it.adopter != nil {
		return append(it.Places(), it.adopter)
	}
	return it.Places()
}

// allPlaces adds to an item's own places those of what it owns or uses, where they lie deeper.
func (it *item) allPlaces() (own, borrowed []*system.Thing) {
	if it.IsBox() {
		return it.places(), nil
	}
	for _, guest := range it.guests {
		if it.Group == counted && it.Title != footnoteTitle || slices.ContainsFunc(guest.members, func(e system.End) bool { return e.To == it.Thing }) {
			borrowed = append(borrowed, guest.places()...)
		}
	}
	return it.places(), borrowed
}

// adoptSubnets puts a subnet that is defined elsewhere in the network of its user, or of its user's cluster.
func (b *builder) adoptSubnets(user, holder *item) {
	networks := slices.Compact(slices.DeleteFunc(slices.Concat(holder.allPlaces()), func(box *system.Thing) bool { return box.Is != tables.Network }))
	for _, box := range slices.Concat(user.allPlaces()) {
		if box.Is == tables.Subnet && !box.IsDeclared() && box.Network() == nil && b.item(box).adopter == nil && len(networks) == 1 {
			b.item(box).adopter = networks[0]
		}
	}
}

func deepest(boxes []*system.Thing) (level int) {
	for _, box := range boxes {
		level = max(level, system.Depth(box.Is))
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
		if system.Depth(box.Is) < level {
			continue
		}
		n := b.nodeOf(box)
		if n == nil {
			n = b.parentOf(b.item(box))
		}
		if first {
			parent, first = n, false
		}
		parent = commonBox(parent, n)
	}
	if parent == nil && it.Cluster != nil {
		if parent = b.nodeOf(it.Cluster); parent != nil {
			parent.Box = true
		}
	}
	if it.IsManaged() && !slices.Contains(b.unplaced, it) && it.wantsDepth() > level {
		b.unplaced = append(b.unplaced, it)
	}
	return parent
}

// wantsDepth returns how deep the unknown arguments that link to no box would put an item.
func (it *item) wantsDepth() (level int) {
	for _, l := range it.Leaves {
		isLinked := slices.ContainsFunc(it.Links, func(found *system.Link) bool { return found.Argument == l.Argument && found.To.IsBox() })
		if !l.Value.IsKnown() && !isLinked && !it.Ignores(l.Argument) {
			level = max(level, system.Depth(it.PlaceRole(l.Argument)))
		}
	}
	return level
}

// A mergeKey is equal for the items that share a node.
type mergeKey struct {
	block  string
	parent *Node
	exit   system.WayOut
	routed bool // routes lead to it
	change Change
}

// nodeOf returns the node of an item that is not folded, or nil for one that is excluded.
func (b *builder) nodeOf(thing *system.Thing) *Node {
	it := b.item(thing)
	if !it.placed && !it.excluded {
		it.placed = true
		b.addNode(it, b.parentOf(it))
	}
	return it.node
}

// addNode gives an item a node in parent, which the other instances of its block there share.
func (b *builder) addNode(it *item, parent *Node) {
	key := mergeKey{block: b.id(it.Thing), parent: parent, exit: it.WayOut, routed: it.Routed}
	if it.Addr.Kind != "" && it.Is != tables.Network && it.Is != tables.Scope && (it.Is != tables.Cluster || len(it.FollowAll(system.AnyBlock, it.Members)) == 0) {
		key.block = blockOf(it.Thing)
	}
	if it.OwnRoutes != nil && it.IsManaged() {
		key.block = zoneSuffix.ReplaceAllString(key.block, "")
	}
	if it.Is == tables.Subnet && it.NameIsValue && !it.IsDeclared() {
		key.block = blockOf(firstListedWith(it.Thing))
	}
	if !it.IsBox() {
		key.change = it.holds
	}
	if b.merged[key] == nil {
		b.merged[key] = &Node{Parent: parent, Box: it.IsBox()}
		b.nodes = append(b.nodes, b.merged[key])
	}
	it.node, it.placed = b.merged[key], true
	it.node.items = append(it.node.items, it)
}

// zoneSuffix ends the names of subnets that are one tier, written out for each zone.
var zoneSuffix = regexp.MustCompile(`([-_]?(az)?\d+[a-f]?|[-_](az)?[a-f])$`)

// firstListedWith returns the first of the subnets that are written out in one
// list with a subnet, or with those in turn. They share a box.
func firstListedWith(subnet *system.Thing) *system.Thing {
	group := []*system.Thing{subnet}
	for i := 0; i < len(group); i++ {
		for _, reader := range group[i].Readers {
			for _, l := range reader.From.Links {
				if l.Argument == reader.Argument && l.To.NameIsValue && !slices.Contains(group, l.To) {
					group = append(group, l.To)
				}
			}
		}
	}
	return slices.MinFunc(group, (*system.Thing).Compare)
}

// placeCluster draws a cluster as a box around its members, if they all lie in
// one box, and the cluster's own arguments do not put it in another.
func (b *builder) placeCluster(cluster *item) {
	var members []*item
	for _, e := range cluster.FollowAll(system.AnyBlock, cluster.Members) {
		if it := b.item(e.To); e.Doubt == system.Sure && it.IsManaged() && !it.folded && !it.excluded && !it.placed {
			members = append(members, it)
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
