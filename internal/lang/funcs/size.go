package funcs

import (
	"errors"
	"maps"
	"math"
	"math/big"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/set"

	"github.com/refgraph/refgraph/internal/lang/inside"
)

// ErrTooLarge means that a result, or the work to find it, would be runaway.
var ErrTooLarge = errors.New("the value is too large to evaluate")

// Limits on the arguments of one call, and on its result.
const (
	maxElements = 100_000
	maxBytes    = 16 << 20
	maxDepth    = 500

	// maxDigits bounds the digits between a number's first and its decimal
	// point. cty prints numbers even to compare them, in quadratic time.
	maxDigits = 1_000

	// maxComparisons bounds how many pairs of values one call compares.
	maxComparisons = 2_000_000
)

// Size returns the rough cost of holding or walking v: one for v and for each
// element at any depth, one for every 16 bytes of strings and keys, and the
// digits of numbers beyond 64 bits. It stops early, with some number above
// limit, once the cost is known to be past that.
func Size(v cty.Value, limit int) int {
	e := extent{limit: limit}
	e.add(inside.Held(v), 0)
	return e.cost()
}

// An extent is what a walk over some values has found.
type extent struct {
	limit int // the cost past which the walk stops

	elements, bytes, digits int
	depth, mostDigits       int
	marks                   cty.ValueMarks // nil where they are not wanted
}

// measure walks values, wholly unless they are far past the limits.
func measure(values ...cty.Value) extent {
	e := extent{limit: maxElements + maxBytes/16, marks: cty.ValueMarks{}}
	for _, v := range values {
		e.add(inside.Held(v), 0)
	}
	return e
}

func (e extent) cost() int { return e.elements + e.bytes/16 + e.digits }

func (e extent) tooLarge() bool {
	// The slack admits a collection of exactly maxElements beside other arguments.
	return e.elements > maxElements+16 || e.bytes > maxBytes || e.depth > maxDepth ||
		e.mostDigits > maxDigits || e.cost() > e.limit
}

// printed estimates the length of the values as text.
func (e extent) printed() int { return e.bytes + e.digits + 8*e.elements }

// add takes what a value holds, and reports whether the walk is still within its limit.
func (e *extent) add(held any, depth int) bool {
	e.elements++
	e.depth = max(e.depth, depth)
	if e.cost() > e.limit {
		return false
	}
	held, marks := inside.Beneath(held)
	if marks != nil && e.marks != nil {
		maps.Copy(e.marks, marks)
	}
	switch held := held.(type) {
	case string:
		e.bytes += len(held)
	case *big.Float:
		if n := digitsOf(held); n > 20 {
			e.digits += n
			e.mostDigits = max(e.mostDigits, n)
		}
	case []any:
		return e.addElements(held, depth+1)
	case set.Set[any]:
		if n := held.Length(); n > e.limit-e.cost() {
			e.elements += n // a set is sorted before its first element is seen
			return false
		}
		return e.addElements(held.Values(), depth+1)
	case map[string]any:
		for name, member := range held {
			e.bytes += len(name)
			if !e.add(member, depth+1) {
				return false
			}
		}
	}
	return e.cost() <= e.limit
}

func (e *extent) addElements(elements []any, depth int) bool {
	for _, element := range elements {
		if !e.add(element, depth) {
			return false
		}
	}
	return e.cost() <= e.limit
}

// digits returns how many decimal places a number's first digit is from the point.
func digits(v cty.Value) int { return digitsOf(v.AsBigFloat()) }

func digitsOf(n *big.Float) int {
	return int(math.Abs(float64(n.MantExp(nil))) * math.Ln2 / math.Ln10)
}

// bounded passes on the outcome of a call unless its value is too large.
func bounded(v cty.Value, err error) (cty.Value, error) {
	if err == nil && measure(v).tooLarge() {
		return cty.NilVal, ErrTooLarge
	}
	return v, err
}

func refuseIf(runaway bool) error {
	if runaway {
		return ErrTooLarge
	}
	return nil
}

// exceeds reports whether a*b > limit, without overflow.
func exceeds(a, b, limit int) bool { return float64(a)*float64(b) > float64(limit) }
