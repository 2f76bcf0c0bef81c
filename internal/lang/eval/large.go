package eval

import (
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/inside"
)

// large is what an evaluator has found out about a large collection. A thousand
// resources may read one such, so what takes a walk over it is done once.
type large struct {
	size      int
	isKnown   func() bool // wholly, with nothing lazy in it
	digest    *digest
	converted map[*schema.Field]cty.Value
}

func newLarge(v cty.Value) *large {
	size := funcs.Size(v, maxSize)
	return &large{size: size, isKnown: sync.OnceValue(func() bool { return size <= maxSize && !holdsLazy(v.Type()) && inside.IsWhollyKnown(v) })}
}

// large returns nil for any other value, and for a nil evaluator.
func (ev *Evaluator) large(v cty.Value) *large {
	contents, ok := inside.ContentsOf(v)
	if !ok || ev == nil {
		return nil
	}
	l := ev.larges[contents]
	if l == nil {
		l = newLarge(v)
		if len(ev.larges) == maxLarges {
			clear(ev.larges)
		}
		put(&ev.larges, contents, l)
	}
	return l
}

// maxLarges bounds the collections that are kept alive for what is known of them.
const maxLarges = 256

// IsLargeAndKnown reports, at no cost after the first time, that a value is not worth a search for terms.
func (ev *Evaluator) IsLargeAndKnown(v cty.Value) bool {
	l := ev.large(v)
	return l != nil && l.isKnown()
}
