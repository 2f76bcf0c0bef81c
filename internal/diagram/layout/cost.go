package layout

// What a layout pays for, in pixels of a thin arrow's length.
const (
	bendCost      = 120
	detourCost    = 260 // a card in an arrow's way
	uprightCost   = 50  // an arrow whose ends share a column
	upwardCost    = 40
	backwardCost  = 360
	crossingCost  = 380
	disorderCost  = 800 // a gateway that is not left of a subnet, and the like
	emptyCellCost = 110 // in a box
	unlikeCost    = 70  // for each cell between two cards that are alike
	cornerCost    = 6   // for each column before a node
	sinkCost      = 16  // for each row above a node, or below a card that stands alone
)

// Crossings take most of the time, so they are not counted among more arrows than this.
const mostCrossingLinks = 150

// legendHeight is about what the title and the legend add.
const legendHeight = 110

// A judge tells how bad the layout of a grid is.
type judge struct {
	*grid
	taken    []int // 1 for each cell that holds a card, row by row
	segments []segment
}

// A segment is a link as a straight line.
type segment struct {
	ends
	from, to  pair
	low, high pair
}

// cost measures the grid, and returns its cost, or any number over limit where it is over that.
func (j *judge) cost(limit int) int {
	j.measure()
	cost := j.shapeCost() + j.orderCost()
	if cost > limit {
		return cost
	}
	columns := j.cells[j.whole].size[across]
	j.taken = zeroed(j.taken, columns*j.cells[j.whole].size[down])
	for n := range j.whole {
		if !j.isOpen(n) {
			j.taken[j.cells[n].at[down]*columns+j.cells[n].at[across]] = 1
		}
	}
	j.segments = j.segments[:0]
	for _, l := range j.links {
		cost += j.linkCost(l)
	}
	if len(j.links) > mostCrossingLinks {
		return cost
	}
	for i := 0; i < len(j.segments) && cost <= limit; i++ {
		for k := range i {
			if j.segments[i].crosses(&j.segments[k]) {
				cost += crossingCost
			}
		}
	}
	return cost
}

// shapeCost grows with the slide that the picture needs, and with the room that is wasted in it.
func (j *judge) shapeCost() int {
	width, height := j.size[across], j.size[down]+legendHeight
	slide := max(width, height*16/9)
	blank := max(0, width/2-height) + max(0, height-width)
	// The slide alone would not notice a change to the shorter side.
	cost := (3*slide+width+height)*(8+j.whole+len(j.links))/32 + 2*blank
	for n := range j.whole {
		cells := j.cells[n]
		cost += cornerCost * cells.at[across]
		if j.isOpen(n) || len(j.partners[n]) > 0 || j.parent[n] != j.whole {
			cost += sinkCost * cells.at[down]
		} else {
			cost += sinkCost * (j.cells[j.whole].size[down] - cells.end(down))
		}
		if j.isOpen(n) {
			cost += emptyCellCost * cells.size[across] * cells.size[down]
		}
	}
	return cost
}

func (j *judge) orderCost() (cost int) {
	for _, e := range j.ordered {
		switch left, right := j.cells[e.left], j.cells[e.right]; {
		case left.at[across] > right.at[across]:
			cost += disorderCost
		case left.shares(right, across):
			cost += disorderCost / 4
		}
	}
	for _, n := range j.outside {
		cost += disorderCost * j.cells[n].at[across]
	}
	for _, e := range j.alike {
		left, right := j.cells[e.left].at, j.cells[e.right].at
		cost += unlikeCost * (3*abs(left[across]-right[across])/2 + abs(left[down]-right[down]))
	}
	return cost
}

// linkCost guesses at the route of an arrow, and notes its segment.
func (j *judge) linkCost(l link) int {
	left, right := j.cells[l.left], j.cells[l.right]
	from, to := nearest(left, right)
	cost := 0
	if from[across] != to[across] && from[down] != to[down] {
		cost += bendCost
	}
	inTheWay := min(j.cardsBetween(from, pair{to[across], from[down]}, to), j.cardsBetween(from, pair{from[across], to[down]}, to))
	cost += min(inTheWay, 2) * detourCost
	if left.shares(right, across) {
		cost += uprightCost
		if left.at[down] > right.at[down] {
			cost += upwardCost
		}
	} else if left.at[across] > right.at[across] {
		cost += backwardCost
	}
	s := segment{ends: l.ends}
	for _, a := range axes {
		t := &j.tracks[a]
		s.from[a] = t.start[from[a]] + t.extent[from[a]]/2
		s.to[a] = t.start[to[a]] + t.extent[to[a]]/2
		s.low[a] = min(s.from[a], s.to[a])
		s.high[a] = max(s.from[a], s.to[a])
	}
	j.segments = append(j.segments, s)
	// Across, much of the way from middle to middle lies under the cards.
	cost += (s.high[across]-s.low[across])/2 + s.high[down] - s.low[down]
	return cost * l.weight / 2
}

// nearest returns the cell of each block that is nearest to the other.
func nearest(one, other block) (from, to pair) {
	for _, a := range axes {
		to[a] = min(max(one.middle(a), other.at[a]), other.last(a))
		from[a] = min(max(to[a], one.at[a]), one.last(a))
	}
	return from, to
}

// cardsBetween counts the cards on the way from one cell to another, by a corner.
func (j *judge) cardsBetween(from, corner, to pair) (cards int) {
	columns := j.cells[j.whole].size[across]
	at := from
	for _, goal := range [...]pair{corner, to} {
		step := pair{sign(goal[across] - at[across]), sign(goal[down] - at[down])}
		for at != goal {
			at = pair{at[across] + step[across], at[down] + step[down]}
			if at != to {
				cards += j.taken[at[down]*columns+at[across]]
			}
		}
	}
	return cards
}

func (s *segment) crosses(other *segment) bool {
	for _, a := range axes {
		if s.high[a] <= other.low[a] || other.high[a] <= s.low[a] {
			return false
		}
	}
	return s.parts(other) && other.parts(s)
}

// parts reports whether the ends of other lie on different sides of s.
func (s *segment) parts(other *segment) bool {
	side := func(p pair) int {
		return sign((s.to[across]-s.from[across])*(p[down]-s.from[down]) - (s.to[down]-s.from[down])*(p[across]-s.from[across]))
	}
	return side(other.from)*side(other.to) < 0
}

func abs(n int) int  { return max(n, -n) }
func sign(n int) int { return min(max(n, -1), 1) }
