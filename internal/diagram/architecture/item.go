package architecture

import (
	"regexp"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/system"
)

// An item is a thing of the system, with how it is drawn.
type item struct {
	*system.Thing
	excluded bool

	folded  bool
	into    []system.End // what it is folded into, which may be folded too
	part    bool         // it belongs to those, and is not merely used by them
	members []system.End // the hosts that own or read it
	guests  []*item      // all that is folded into it
	listed  bool         // some node lists it

	adopter *system.Thing // the network that is taken to hold a subnet from elsewhere
	node    *Node
	placed  bool
}

// item returns the item of a thing.
func (b *builder) item(thing *system.Thing) *item {
	it := b.items[thing]
	if it == nil {
		it = &item{Thing: thing, excluded: thing.GivesNetwork || thing.Instance != nil && overlapsAny(b.view.Exclude, thing.Addr)}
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

// overlapsAny reports whether addr is one of some objects, or in a module call among them.
func overlapsAny(objects []addrs.Object, addr addrs.Object) bool {
	return slices.ContainsFunc(objects, func(o addrs.Object) bool {
		return o.Overlaps(addr) || o.Kind == addrs.ModuleCall && o.Module.Child(o.Name, o.Key).Contains(addr.Module)
	})
}

var instanceKey = regexp.MustCompile(`\[(?:"(?:[^"\\]|\\.)*"|\d+|\*)\]`)

func withoutKeys(address string) string { return instanceKey.ReplaceAllString(address, "") }

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
