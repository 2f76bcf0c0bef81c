package layout

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// move changes the place of a few nodes in their box.
func (g *grid) move(random *rand.Rand) {
	n := random.IntN(g.whole)
	for len(g.children[g.parent[n]]) == 1 && g.parent[n] != g.whole {
		n = g.parent[n]
	}
	siblings := g.children[g.parent[n]]
	other := siblings[random.IntN(len(siblings))]
	along := axis(random.IntN(2))
	choice := random.IntN(12)
	if partners := g.partners[n]; len(partners) > 0 && choice < 4 {
		other = partners[random.IntN(len(partners))]
	}
	group := append(g.group[:0], n)
	if choice >= 8 {
		group = g.gather(group, 2<<random.IntN(3))
	}
	goal := g.beside(n, other, random)
	switch choice {
	case 4, 5:
		goal = g.within[other].at
	case 6, 8, 9:
		goal = g.within[n].at
		goal[random.IntN(2)] += 2*random.IntN(2) - 1
	}
	by := pair{goal[across] - g.within[n].at[across], goal[down] - g.within[n].at[down]}
	g.shift(group, by, choice >= 2)
	for _, moved := range group {
		g.settle(moved, along)
	}
	g.group = group
}

// gather adds to a group the nodes that arrows join to it, up to some size.
func (g *grid) gather(group []int, size int) []int {
	for i := 0; i < len(group); i++ {
		for _, n := range g.partners[group[i]] {
			if len(group) < size && !slices.Contains(group, n) {
				group = append(group, n)
			}
		}
	}
	return group
}

// shift moves nodes of one box. If they swap, a node of the same size that is in the way takes the place that is left.
func (g *grid) shift(group []int, by pair, swap bool) {
	ahead := func(n int) int { return g.within[n].at[across]*by[across] + g.within[n].at[down]*by[down] }
	slices.SortStableFunc(group, func(a, b int) int { return cmp.Compare(ahead(b), ahead(a)) })
	for _, n := range group {
		left := g.within[n]
		g.within[n].at = pair{left.at[across] + by[across], left.at[down] + by[down]}
		for _, other := range g.children[g.parent[n]] {
			if swap && other != n && g.within[other] == g.within[n] {
				g.within[other] = left
			}
		}
	}
}

// beside returns a place for a node that touches another in its box.
func (g *grid) beside(n, other int, random *rand.Rand) (at pair) {
	own, next := g.within[n], g.within[other]
	a := axis(random.IntN(2))
	at[a] = [...]int{next.at[a] - own.size[a], next.end(a)}[random.IntN(2)]
	b := a.other()
	at[b] = next.at[b] + random.IntN(next.size[b]) - random.IntN(own.size[b])
	return at
}

// findPartners notes, for each node, the others in its box that arrows join to it or to what it holds.
func (g *grid) findPartners() {
	g.partners = make([][]int, g.whole)
	for _, l := range g.links {
		for a := l.left; a != g.whole; a = g.parent[a] {
			for b := l.right; b != g.whole; b = g.parent[b] {
				if a != b && g.parent[a] == g.parent[b] {
					g.partners[a] = append(g.partners[a], b)
					g.partners[b] = append(g.partners[b], a)
				}
			}
		}
	}
}
