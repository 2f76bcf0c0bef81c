package layout

import (
	"cmp"
	"math"
	"slices"

	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// An axis indexes a pair.
type axis int

const (
	across axis = iota
	down
)

var axes = [...]axis{across, down}

func (a axis) other() axis { return 1 - a }

// A pair holds a number for each axis.
type pair [2]int

// A block is a rectangle, of cells or of pixels.
type block struct{ at, size pair }

func (b block) end(a axis) int    { return b.at[a] + b.size[a] }
func (b block) last(a axis) int   { return b.end(a) - 1 }
func (b block) middle(a axis) int { return b.at[a] + b.size[a]/2 }

// shares reports whether two blocks have a column, or a row, in common.
func (b block) shares(other block, a axis) bool {
	return b.at[a] < other.end(a) && other.at[a] < b.end(a)
}

func (b block) overlaps(other block) bool { return b.shares(other, across) && b.shares(other, down) }

// A grid holds the cells of each node. Nodes have their numbers in the diagram,
// and the one after them is the whole picture.
type grid struct {
	whole    int
	parent   []int
	children [][]int
	least    []pair  // the pixels of a card, or of a box's heading
	partners [][]int // see findPartners
	wishes

	within []block // the cells of each node, from its parent's first
	measures

	pushing, kept, group []int // for settle, squeeze and move to reuse
}

func newGrid(d *architecture.Diagram, s *sheet.Sheet) *grid {
	count := len(d.Nodes) + 1
	g := &grid{whole: len(d.Nodes), parent: make([]int, count), children: make([][]int, count), least: make([]pair, count), within: make([]block, count)}
	g.measures = newMeasures(count)
	for n, node := range d.Nodes {
		g.parent[n] = g.whole
		if node.Parent != nil {
			g.parent[n] = node.Parent.Index
		}
		g.children[g.parent[n]] = append(g.children[g.parent[n]], n)
		g.least[n] = pair{s.Shapes[n].Width, s.Shapes[n].Height}
	}
	g.evenHeadings()
	g.wishes = wishesOf(d, s)
	g.findPartners()
	g.fill(g.whole)
	return g
}

// evenHeadings gives the boxes in one box headings of one height, so that their tops line up.
func (g *grid) evenHeadings() {
	for _, siblings := range g.children {
		boxes := slices.DeleteFunc(slices.Clone(siblings), func(n int) bool { return !g.isOpen(n) })
		tallest := 0
		for _, n := range boxes {
			tallest = max(tallest, g.least[n][down])
		}
		for _, n := range boxes {
			g.least[n][down] = min(tallest, g.least[n][down]+2*pitch)
		}
	}
}

// isOpen reports whether a node holds others.
func (g *grid) isOpen(n int) bool { return len(g.children[n]) > 0 }

// fill gives what a box holds its first cells, column by column.
func (g *grid) fill(box int) {
	area, rows := 0, 1
	for _, n := range g.children[box] {
		g.fill(n)
		area += g.within[n].size[across] * g.within[n].size[down]
		rows = max(rows, g.within[n].size[down])
	}
	// A cell is about three times as wide as it is high.
	rows = max(rows, int(math.Sqrt(float64(area*2))))
	var next pair
	size := pair{1, 1}
	for _, n := range slices.SortedStableFunc(slices.Values(g.children[box]), func(a, b int) int { return cmp.Compare(g.order[a], g.order[b]) }) {
		if next[down]+g.within[n].size[down] > rows {
			next = pair{size[across], 0}
		}
		g.within[n].at = next
		next[down] = g.within[n].end(down)
		size = pair{max(size[across], g.within[n].end(across)), max(size[down], next[down])}
	}
	g.within[box].size = size
}

// settle pushes what a node now overlaps along an axis, and does the same for
// each box around it, which may have grown.
func (g *grid) settle(n int, along axis) {
	for ; n != g.whole; n = g.parent[n] {
		box := g.parent[n]
		g.pushing = append(g.pushing[:0], n)
		for i := 0; i < len(g.pushing); i++ {
			for _, other := range g.children[box] {
				stays, yields := g.pushing[i], other
				if yields == n {
					stays, yields = yields, stays
				}
				if stays != yields && g.within[stays].overlaps(g.within[yields]) {
					g.within[yields].at[along] = g.within[stays].end(along)
					g.pushing = append(g.pushing, yields)
				}
			}
		}
		g.squeeze(box, across)
		g.squeeze(box, down)
	}
}

// squeeze takes the empty columns, or rows, out of a box.
func (g *grid) squeeze(box int, a axis) {
	first, end := math.MaxInt, math.MinInt
	for _, n := range g.children[box] {
		first = min(first, g.within[n].at[a])
		end = max(end, g.within[n].end(a))
	}
	g.kept = zeroed(g.kept, end-first+1)
	for _, n := range g.children[box] {
		for i := g.within[n].at[a]; i < g.within[n].end(a); i++ {
			g.kept[i-first+1] = 1
		}
	}
	for i := range end - first {
		g.kept[i+1] += g.kept[i]
	}
	for _, n := range g.children[box] {
		g.within[n].at[a] = g.kept[g.within[n].at[a]-first]
	}
	g.within[box].size[a] = g.kept[end-first]
	if box != g.whole {
		g.within[box].at[a] += first
	}
}

// zeroed returns that many zeros, in the memory of old if it is enough.
func zeroed(old []int, length int) []int {
	numbers := slices.Grow(old[:0], length)[:length]
	clear(numbers)
	return numbers
}
