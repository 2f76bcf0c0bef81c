package trace

import (
	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// An env binds one name to a part of a collection, inside its parent's
// bindings. The nil env binds nothing.
type env struct {
	parent *env
	name   string
	symbol config.Expr // in place of name, for the item of a splat

	role       role
	collection config.Expr
	outer      *env         // of the collection
	at         []addrs.Path // where in the collection an element may be
}

type role int

const (
	element  role = iota
	key           // a for's key variable
	iterator      // a dynamic block's object of key and value
)

var (
	anyElement = addrs.Path{addrs.Wildcard{}}
	shape      = addrs.Path{addrs.Shape{}}
)

func (e *env) lookup(name string, symbol config.Expr) *env {
	for e != nil && (e.name != name || e.symbol != symbol) {
		e = e.parent
	}
	return e
}

func (e *env) names() (names []string) {
	for ; e != nil; e = e.parent {
		names = append(names, e.name)
	}
	return names
}

func (e *env) inBlock(b *config.Block) *env {
	if b.Dynamic == nil {
		return e
	}
	return &env{parent: e, name: b.Dynamic.Iterator, role: iterator, collection: b.Dynamic.ForEach, outer: e}
}

// bound follows a name that b binds.
func (w *walker) bound(b *env, want addrs.Path) {
	switch {
	case b.role == element:
		for _, at := range b.at {
			w.flow(b.collection, at.Join(want...), b.outer)
		}
	case b.role == iterator && len(want) > 0 && want[0] == addrs.Name("value"):
		w.flow(b.collection, anyElement.Join(want[1:]...), b.outer)
	case b.role == iterator && (len(want) == 0 || want[0] != addrs.Name("key")):
		w.opaque()
		w.control(b.collection, nil, b.outer)
	default:
		w.keyOf(b.collection, b.outer)
	}
}
