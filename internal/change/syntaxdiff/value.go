package syntaxdiff

import (
	"maps"
	"slices"
	"sort"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// maxDescent bounds the levels of an expression that are compared one by one,
// since each prints all that is below it.
const maxDescent = 32

func (w walk) same(a, b config.Expr) bool {
	return a == b && w.old.isPlain() || w.old.text(a) == w.new.text(b)
}

// value compares two expressions that stand at the walk's place.
func (w walk) value(a, b config.Expr) { w.valueWithin(maxDescent, a, b) }

func (w walk) valueWithin(levels int, a, b config.Expr) {
	if w.same(a, b) {
		return
	}
	alike := false
	inner := w.apart(func(w walk) { alike = levels > 0 && (descent{w, levels - 1}).parts(config.Unwrap(a), config.Unwrap(b)) })
	if alike && len(inner) > 0 {
		*w.found = append(*w.found, inner...)
	} else {
		w.note(Changed, b.Range())
	}
}

// A descent compares the parts of two expressions. Its methods report false
// where the two are not alike enough for that.
type descent struct {
	walk
	levels int
}

func (d descent) at(steps ...addrs.Step) func(a, b config.Expr) bool {
	return func(a, b config.Expr) bool {
		d.into(steps...).valueWithin(d.levels, a, b)
		return true
	}
}

func both[T config.Expr](a, b config.Expr) (x, y T, ok bool) {
	x, okA := config.Unwrap(a).(T)
	y, okB := config.Unwrap(b).(T)
	return x, y, okA && okB
}

func (d descent) parts(a, b config.Expr) bool {
	if x, y, ok := both[*hclsyntax.ObjectConsExpr](a, b); ok {
		return d.object(x, y)
	}
	if x, y, ok := both[*hclsyntax.TupleConsExpr](a, b); ok {
		d.tuple(x.Exprs, y.Exprs)
		return true
	}
	if x, y, ok := both[*hclsyntax.ConditionalExpr](a, b); ok {
		return d.same(x.Condition, y.Condition) && d.at()(x.TrueResult, y.TrueResult) && d.at()(x.FalseResult, y.FalseResult)
	}
	if x, y, ok := both[*hclsyntax.ForExpr](a, b); ok {
		return !x.Group && d.sameLoop(x, y) && d.at(addrs.Wildcard{})(x.ValExpr, y.ValExpr)
	}
	x, y, ok := both[*hclsyntax.FunctionCallExpr](a, b)
	return ok && config.FunctionName(x) == config.FunctionName(y) && x.ExpandFinal == y.ExpandFinal && len(x.Args) == len(y.Args) && d.call(x, y)
}

func (d descent) sameLoop(a, b *hclsyntax.ForExpr) bool {
	return loopHeader(a) == loopHeader(b) && d.same(a.CollExpr, b.CollExpr) && d.same(a.KeyExpr, b.KeyExpr) && d.same(a.CondExpr, b.CondExpr)
}

func (d descent) object(a, b *hclsyntax.ObjectConsExpr) bool {
	old, oldComputed := membersOf(a)
	new, newComputed := membersOf(b)
	d.members(old, new, func(w walk, a, b config.Expr) { w.valueWithin(d.levels, a, b) })
	// The last of equal keys wins, so it matters which side of a computed key a member is on.
	for name, before := range old {
		if after := new[name]; after != nil && itemsBefore(oldComputed, before) != itemsBefore(newComputed, after) {
			return false
		}
	}
	return slices.EqualFunc(oldComputed, newComputed, func(a, b hclsyntax.ObjectConsItem) bool {
		return d.same(a.KeyExpr, b.KeyExpr) && d.at(addrs.Wildcard{})(a.ValueExpr, b.ValueExpr)
	})
}

func itemsBefore(items []hclsyntax.ObjectConsItem, member *config.Attr) int {
	return sort.Search(len(items), func(i int) bool { return items[i].KeyExpr.Range().Start.Byte > member.Range.Start.Byte })
}

// members pairs the members of two objects by name.
func (w walk) members(old, new map[string]*config.Attr, compare func(w walk, a, b config.Expr)) {
	for _, name := range keysOf(old, new) {
		switch a, b, member := old[name], new[name], w.into(addrs.Name(name)); {
		case a == nil:
			member.note(Added, b.Range, w.shape())
		case b == nil:
			member.note(Removed, a.Range, w.shape())
		default:
			compare(member, a.Expr, b.Expr)
		}
	}
}

// keysOf returns the keys that either map has, sorted.
func keysOf[V any](a, b map[string]V) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

func (d descent) tuple(old, new []config.Expr) {
	aligned := align(d.old.texts(old), d.new.texts(new))
	for i := aligned.start; i < aligned.paired; i++ {
		d.at(addrs.Index(i))(old[i], new[i])
	}
	action, longer := Added, new
	if len(old) > len(new) {
		action, longer = Removed, old
	}
	for i := aligned.paired; i < aligned.end; i++ {
		element := d.into(addrs.Index(i))
		element.at.Shifts = aligned.end < len(longer)
		element.note(action, longer[i].Range(), d.displaced(aligned.end, len(longer))...)
	}
}

// An alignment divides two sequences. Before start they are equal, and up to
// paired they are compared by position. From there to end the longer has
// elements of its own, after which they are equal again.
type alignment struct{ start, paired, end int }

func align(a, b []string) (aligned alignment) {
	shorter, tail := min(len(a), len(b)), 0
	for aligned.start < shorter && a[aligned.start] == b[aligned.start] {
		aligned.start++
	}
	for aligned.start+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	aligned.paired, aligned.end = shorter-tail, max(len(a), len(b))-tail
	return aligned
}

// maxDisplaced is how many indexes are named one by one.
const maxDisplaced = 16

// displaced returns the shape of a list, and the indexes whose elements moved.
func (w walk) displaced(from, to int) []Place {
	places := []Place{w.shape()}
	if to-from > maxDisplaced {
		return append(places, w.into(addrs.Wildcard{}).at.Place)
	}
	for i := from; i < to; i++ {
		places = append(places, w.into(addrs.Index(i)).at.Place)
	}
	return places
}

// call descends into the functions that keep the parts of their arguments apart.
func (d descent) call(a, b *hclsyntax.FunctionCallExpr) bool {
	var argument func(a, b config.Expr) bool
	switch config.FunctionName(a) {
	case "sensitive":
		d.sensitive = true
		argument = d.at()
	case "merge", "tomap", "nonsensitive":
		argument = d.at()
	case "concat":
		argument = func(a, b config.Expr) bool { return d.elements(a, b, d.at(addrs.Wildcard{})) }
	case "flatten":
		argument = d.flattened
	default:
		return false
	}
	for i := range a.Args {
		expanded := a.ExpandFinal && i == len(a.Args)-1
		if expanded && !d.elements(a.Args[i], b.Args[i], argument) || !expanded && !argument(a.Args[i], b.Args[i]) {
			return false
		}
	}
	return true
}

// elements pairs the elements of two lists that are certain to have one length.
func (d descent) elements(a, b config.Expr, compare func(a, b config.Expr) bool) bool {
	if x, y, ok := both[*hclsyntax.TupleConsExpr](a, b); ok {
		return slices.EqualFunc(x.Exprs, y.Exprs, compare)
	}
	if x, y, ok := both[*hclsyntax.ForExpr](a, b); ok && x.KeyExpr == nil && d.sameLoop(x, y) {
		return compare(x.ValExpr, y.ValExpr)
	}
	return d.same(a, b)
}

// flattened goes down to the objects in nested lists. Anything else may be a
// list itself, of any length.
func (d descent) flattened(a, b config.Expr) bool {
	if _, _, ok := both[*hclsyntax.ObjectConsExpr](a, b); ok {
		return d.at(addrs.Wildcard{})(a, b)
	}
	return d.elements(a, b, d.flattened)
}
