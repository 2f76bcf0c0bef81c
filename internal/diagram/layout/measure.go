package layout

import "github.com/refgraph/refgraph/internal/diagram/sheet"

const (
	margin  = 40 // around the picture
	padding = 20 // in a box
)

// The least channel between two columns and between two rows, and what an arrow
// straight across one needs.
var (
	leastChannel = pair{40, 20}
	arrowChannel = pair{60, 40}
)

// measures are what follows from the cells that each node has in its parent.
type measures struct {
	cells  []block // in the whole grid
	pixels []block
	size   pair

	// lead and trail are the pixels from a box's borders to its first and last cells.
	lead, trail []pair
	tracks      [2]tracks
}

// tracks holds the pixels of each column, or of each row.
type tracks struct {
	start, extent []int
	lead, trail   []int // the most of the boxes that start, or end, at it
	channel       []int // before it
	extra         []int // what its channel has grown by
}

func newMeasures(nodes int) measures {
	return measures{cells: make([]block, nodes), pixels: make([]block, nodes), lead: make([]pair, nodes), trail: make([]pair, nodes)}
}

func (g *grid) rect(n int) sheet.Rect {
	b := g.pixels[n]
	return sheet.Rect{X: b.at[across], Y: b.at[down], Width: b.size[across], Height: b.size[down]}
}

// measure brings the measures up to date.
func (g *grid) measure() {
	g.cells[g.whole] = g.within[g.whole]
	for n := range g.whole {
		outer, own := g.cells[g.parent[n]], g.within[n]
		g.cells[n] = block{pair{outer.at[across] + own.at[across], outer.at[down] + own.at[down]}, own.size}
	}
	for _, a := range axes {
		g.sizeTracks(a)
		g.sizeChannels(a)
		if a == across {
			g.fitHeadings()
		}
		g.placeNodes(a)
	}
}

func (g *grid) sizeTracks(a axis) {
	t, count := &g.tracks[a], g.cells[g.whole].size[a]
	t.extent = zeroed(t.extent, count)
	t.lead = zeroed(t.lead, count)
	t.trail = zeroed(t.trail, count)
	for n := g.whole - 1; n >= 0; n-- {
		first, last := g.cells[n].at[a], g.cells[n].last(a)
		if !g.isOpen(n) {
			t.extent[first] = max(t.extent[first], g.least[n][a])
			continue
		}
		lead, trail := 0, 0
		for _, child := range g.children[n] {
			if g.cells[child].at[a] == first {
				lead = max(lead, g.lead[child][a])
			}
			if g.cells[child].last(a) == last {
				trail = max(trail, g.trail[child][a])
			}
		}
		g.lead[n][a] = lead + pair{padding, g.least[n][down]}[a]
		g.trail[n][a] = trail + padding
		t.lead[first] = max(t.lead[first], g.lead[n][a])
		t.trail[last] = max(t.trail[last], g.trail[n][a])
	}
}

// sizeChannels leaves room for the arrows between neighbours, and for their labels.
func (g *grid) sizeChannels(a axis) {
	t := &g.tracks[a]
	t.channel = zeroed(t.channel, len(t.extent)+1)
	for i := range t.channel {
		t.channel[i] = leastChannel[a]
	}
	for _, l := range g.links {
		first, second := g.cells[l.left], g.cells[l.right]
		if second.at[a] < first.at[a] {
			first, second = second, first
		}
		if i := second.at[a]; i == first.end(a) {
			t.channel[i] = max(t.channel[i], arrowChannel[a])
			if first.shares(second, a.other()) {
				t.channel[i] = max(t.channel[i], roundUp(l.label[a]+2*pitch, 2*pitch))
			}
		}
	}
	t.channel[0] = margin
	t.channel[len(t.extent)] = margin
	for i, more := range t.extra {
		t.channel[i] += more
	}
}

// fitHeadings widens the last column of each box that is narrower than its heading.
func (g *grid) fitHeadings() {
	t := &g.tracks[across]
	for n := g.whole - 1; n >= 0; n-- {
		if !g.isOpen(n) {
			continue
		}
		first, last := g.cells[n].at[across], g.cells[n].last(across)
		width := g.lead[n][across] + t.extent[last] + g.trail[n][across]
		for i := first; i < last; i++ {
			width += t.extent[i] + t.trail[i] + t.channel[i+1] + t.lead[i+1]
		}
		t.extent[last] += roundUp(max(0, g.least[n][across]-width), 2*pitch)
	}
}

// placeNodes makes each card as wide as its column, and centres it in its row.
func (g *grid) placeNodes(a axis) {
	t := &g.tracks[a]
	t.start = zeroed(t.start, len(t.extent))
	next := 0
	for i := range t.start {
		t.start[i] = next + t.channel[i] + t.lead[i]
		next = t.start[i] + t.extent[i] + t.trail[i]
	}
	g.size[a] = next + t.channel[len(t.start)]
	for n := range g.whole {
		last := g.cells[n].last(a)
		start := t.start[g.cells[n].at[a]] - g.lead[n][a]
		size := t.start[last] + t.extent[last] + g.trail[n][a] - start
		if a == down && !g.isOpen(n) {
			start += (size - g.least[n][a]) / 2
			size = g.least[n][a]
		}
		g.pixels[n].at[a] = start
		g.pixels[n].size[a] = size
	}
}

// widenBusyChannels makes room where many arrows must turn.
func (g *grid) widenBusyChannels() {
	const mostExtra = 6 * pitch
	for _, a := range axes {
		turning := make([]int, g.cells[g.whole].size[a]+1)
		for _, l := range g.links {
			from, to := g.cells[l.left], g.cells[l.right]
			if from.shares(to, a.other()) {
				continue
			}
			if !from.shares(to, a) {
				turning[min(from.end(a), to.end(a))]++
				turning[max(from.at[a], to.at[a])]++
			}
		}
		for i, arrows := range turning {
			turning[i] = min(mostExtra, arrows/pair{6, 4}[a]*2*pitch)
		}
		g.tracks[a].extra = turning
	}
}

// widenAround grows the channels on each side of the ends of some arrows.
func (g *grid) widenAround(arrows []int, steps int) {
	for _, a := range axes {
		crowded := map[int]bool{}
		for _, i := range arrows {
			for _, n := range []int{g.links[i].left, g.links[i].right} {
				crowded[g.cells[n].at[a]] = true
				crowded[g.cells[n].end(a)] = true
			}
		}
		for i := range crowded {
			g.tracks[a].extra[i] += roundUp(steps*pitch, 2*pitch)
		}
	}
}
