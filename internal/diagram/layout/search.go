package layout

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// mostWork bounds the moves of a search, times the nodes and arrows that each is judged by.
	mostWork = 16_000_000
	// mostRuns is how often a search starts where there is time, since a run can end in a poor layout.
	mostRuns = 4
	// tolerance is how much worse the first moves of a run may make the layout.
	tolerance = 1100
)

// search leaves the grid at the best layout that simulated annealing finds.
func (g *grid) search(ctx context.Context) error {
	j := &judge{grid: g}
	best, least := slices.Clone(g.within), j.cost(math.MaxInt)
	allMoves := mostWork / (1 + g.whole + len(g.links) + len(g.ordered)/8)
	moves := min(80*g.whole*g.whole, allMoves)
	runs := min(mostRuns, allMoves/max(moves, 1))
	random := rand.New(rand.NewPCG(1, 1))
	before := slices.Clone(g.within)
	for range runs {
		cost := j.cost(math.MaxInt)
		for left := moves; left > 0; left-- {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			limit := cost + random.IntN(1+tolerance*left/moves*left/moves)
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

// move changes the place of one node in its box, or of two.
func (g *grid) move(random *rand.Rand) {
	n := random.IntN(g.whole)
	for len(g.children[g.parent[n]]) == 1 && g.parent[n] != g.whole {
		n = g.parent[n]
	}
	siblings := g.children[g.parent[n]]
	other := siblings[random.IntN(len(siblings))]
	along := axis(random.IntN(2))
	switch choice := random.IntN(10); {
	case choice < 3:
		g.swap(n, other, along)
	case choice < 5:
		g.within[n].at[random.IntN(2)] += 2*random.IntN(2) - 1
	case choice < 8 && len(g.links) > 0:
		l := g.links[random.IntN(len(g.links))]
		n, other = g.apart(l.left, l.right)
		if random.IntN(2) == 0 {
			n, other = other, n
		}
		g.putBeside(n, other, random)
	default:
		g.putBeside(n, other, random)
	}
	g.settle(n, along)
}

func (g *grid) swap(n, other int, along axis) {
	g.within[n].at, g.within[other].at = g.within[other].at, g.within[n].at
	if g.within[n].size != g.within[other].size {
		g.settle(other, along)
	}
}

// putBeside moves a node to a cell that touches another in its box.
func (g *grid) putBeside(n, other int, random *rand.Rand) {
	own, beside := &g.within[n], g.within[other]
	a := axis(random.IntN(2))
	own.at[a] = [...]int{beside.at[a] - own.size[a], beside.end(a)}[random.IntN(2)]
	b := a.other()
	own.at[b] = beside.at[b] + random.IntN(beside.size[b]) - random.IntN(own.size[b])
}

// apart returns the two nodes in one box that are, or hold, two others.
func (g *grid) apart(one, other int) (int, int) {
	for a := one; a != g.whole; a = g.parent[a] {
		for b := other; b != g.whole; b = g.parent[b] {
			if g.parent[a] == g.parent[b] {
				return a, b
			}
		}
	}
	return one, other
}
