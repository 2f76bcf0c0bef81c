package layout

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

const (
	// mostWork bounds the moves of a search, times the nodes and arrows that each is judged by.
	mostWork = 12_000_000
	// mostRuns is how often a search starts where there is time, since a run can end in a poor layout.
	mostRuns = 4
	// The first and the last moves of a run may make the layout about this much worse.
	firstTolerance = 1600
	lastTolerance  = 10
)

// search leaves the grid at the best layout that simulated annealing finds.
func (g *grid) search(ctx context.Context) error {
	j := &judge{grid: g}
	best, least := slices.Clone(g.within), j.cost(math.MaxInt)
	allMoves := mostWork / (1 + g.whole + len(g.links) + len(g.ordered)/8)
	moves := min(50*g.whole*g.whole, allMoves)
	runs := min(mostRuns, allMoves/max(moves, 1))
	random := rand.New(rand.NewPCG(1, 1))
	before := slices.Clone(g.within)
	for range runs {
		cost := j.cost(math.MaxInt)
		for left := moves; left > 0; left-- {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			// Each further step of tolerance is half as likely.
			step := lastTolerance + firstTolerance*left/moves*left/moves*left/moves
			limit := cost + random.IntN(step) + step*bits.TrailingZeros32(random.Uint32())
			copy(before, g.within)
			g.move(random)
			if next := j.cost(limit); next <= limit {
				cost = next
			} else {
				copy(g.within, before)
			}
			if cost < least {
				least = cost
				copy(best, g.within)
			}
		}
	}
	copy(g.within, best)
	g.measure()
	return nil
}
