package architecture

import (
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// The groups of the tables' supporting types that have rules of their own.
const (
	iam       = "IAM"
	firewall  = "Firewall"
	dns       = "DNS"
	balancing = "Load balancing"
)

// An item is a thing of the system, with how it is drawn.
type item struct {
	*system.Thing
	excluded bool

	folded   bool
	into     []system.End // what it is folded into, which may be folded too
	part     bool         // it belongs to those, and is not merely used by them
	members  []system.End // the hosts that own or read it
	guests   []*item      // all that is folded into it
	isNeeded bool         // it is supporting, but has no owner and an arrow needs it as a card
	isStray  bool         // nothing owns or reads it, and it is listed in the box around it
	listed   bool         // some node lists it

	adopter *system.Thing // the network that is taken to hold a subnet from elsewhere
	node    *Node
	placed  bool
	looks   *tables.Type

	// What a change does to it, and the gravest that it does to anything in its card.
	change, holds Change
	isPossible    bool
	inBase        bool
}

// item returns the item of a thing.
func (b *builder) item(thing *system.Thing) *item {
	it := b.items[thing]
	if it == nil {
		it = &item{Thing: thing, excluded: thing.GivesNetwork || b.view.Exclude[thing]}
		b.items[thing] = it
	}
	return it
}

func (b *builder) itemsOf(things []*system.Thing) (items []*item) {
	for _, thing := range things {
		items = append(items, b.item(thing))
	}
	return items
}

// id returns a thing's address, as ROOT:ADDRESS in a picture of several roots.
func (b *builder) id(it *system.Thing) string {
	if b.view.severalRoots && it.Root != nil {
		return it.Root.Name + ":" + it.Address
	}
	return it.Address
}

// blockOf returns what is equal for the instances of one block.
func blockOf(it *system.Thing) string {
	if it.Addr.Kind == "" {
		return it.RootName() + ":" + it.Address
	}
	return it.RootName() + ":" + it.Addr.Unkeyed().String()
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
