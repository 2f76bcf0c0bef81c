package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
)

// An item is one place in the source, which may have several addresses.
type item struct {
	change.Location
	ref   addrs.Ref // the first of them
	depth int       // the calls in ref above the module that holds the place
	// shared says that the addresses differ.
	shared bool
}

func itemOf(c *change.Edit) item {
	return item{Location: c.Location, ref: c.Ref, depth: min(c.Depth, len(c.Ref.Object.Module))}
}

// local returns the address as the item's own module knows it.
func (it *item) local() addrs.Ref {
	ref := it.ref
	ref.Object.Module = ref.Object.Module[it.depth:]
	return ref
}

func (it *item) key() string {
	if it.ref.Object.Kind == addrs.File { // its address depends on the root
		return it.File + it.ref.Path.String()
	}
	return fmt.Sprint(it.local(), " ", it.Range, it.InBase)
}

// name returns the whole address where there is only one.
func (it *item) name() string {
	switch {
	case it.ref.Object.Kind == addrs.File && len(it.ref.Path) > 0 && strings.HasPrefix(it.ref.Path.String(), "."):
		return it.ref.Path.String()[1:] + " in " + it.File
	case it.ref.Object.Kind == addrs.File:
		return it.File + it.ref.Path.String()
	case it.shared:
		return it.local().String()
	}
	return it.ref.String()
}

func (it *item) absorb(other *item) {
	it.shared = it.shared || other.shared || it.ref.Compare(other.ref) != 0
}

// An itemSet holds items in the order in which they first came.
type itemSet struct {
	items []*item
	byKey map[string]*item
}

func (s *itemSet) add(key string, it item) {
	if known := s.byKey[key]; known != nil {
		known.absorb(&it)
		return
	}
	if s.byKey == nil {
		s.byKey = map[string]*item{}
	}
	s.byKey[key], s.items = &it, append(s.items, &it)
}

// hasNamesake reports whether an item in another module has the same name.
func (s *itemSet) hasNamesake(it *item) bool {
	return it.shared && slices.ContainsFunc(s.items, func(other *item) bool {
		return other.shared && other.File != it.File && other.local().Compare(it.local()) == 0
	})
}
