package funcs

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/inside"
)

// fewElements can all collide and still make a set quickly.
const fewElements = 100

// collisionCost weighs comparing v with a value of the same hash. Such values
// differ in a number, and cty compares fractions by printing them.
func collisionCost(v cty.Value) int { return 20 * Size(v, maxElements) }

// collisions returns the cost, in comparisons, of making one set of the
// elements of sequences. Unknowns all share a hash, as do numbers that agree
// in their first ten digits.
func collisions(sequences ...cty.Value) int {
	total := 0
	buckets := map[int]int{}
	seen := map[string]bool{}
	for _, seq := range sequences {
		if !present(seq) {
			continue
		}
		for _, v := range seq.Elements() {
			v, _ = v.UnmarkDeep()
			weight := 1
			if inside.IsWhollyKnown(v) {
				// A repeated value does not lengthen its bucket.
				text := v.GoString()
				if seen[text] {
					continue
				}
				seen[text] = true
				weight = collisionCost(v)
			}
			hash := v.Hash()
			total += weight * buckets[hash]
			buckets[hash]++
		}
	}
	return total
}

// guardSetOperation allows for the result being rebuilt for every argument.
func guardSetOperation(args []cty.Value) error {
	n := measure(args...).elements
	return refuseIf(exceeds(len(args), n, maxComparisons) || n > fewElements && collisions(args...) > maxComparisons)
}

func guardSetProduct(args []cty.Value) error {
	rows, rowElements, rowBytes, isSet := 1.0, 1.0, 0.0, false
	for _, v := range args {
		if !present(v) || !isSequence(v.Type()) || v.LengthInt() == 0 {
			return guardUnify(args)
		}
		n, e := float64(v.LengthInt()), measure(v)
		rows *= n
		rowElements += float64(e.elements-1) / n
		rowBytes += float64(e.bytes+e.digits) / n
		isSet = isSet || v.Type().IsSetType()
	}
	// The limit is on rows; their few members each are allowed besides.
	if rows > maxElements || rows*rowElements > 5*maxElements || rows*rowBytes > maxBytes {
		return ErrTooLarge
	}
	if isSet && rows > fewElements {
		// Rows collide where all their members do.
		pairs := 1.0
		for _, v := range args {
			pairs *= float64(v.LengthInt() + 2*collisions(v))
		}
		if pairs > maxComparisons {
			return ErrTooLarge
		}
	}
	return guardUnify(args)
}
