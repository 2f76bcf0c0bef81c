package layout

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// What a route pays for.
const (
	stepToll      = 4
	sharedToll    = 3 // in place of a step's, along a bundle
	offLaneToll   = 1
	besideToll    = 4 // a step next to another line
	trespassToll  = 6 // a step in a box that holds neither end
	offCentreToll = 3 // for each step from the middle of a side to where the arrow meets it
	borderToll    = 12
	turnToll      = 36
	crossingToll  = 50
	tightToll     = 150
	clashToll     = 1500 // a step along another arrow, or through a label
)

// A router finds the ways of arrows, one after another, by A* search.
type router struct {
	*terrain
	grid   *grid
	arrows []*sheet.Arrow

	arrow    *sheet.Arrow // the one that is being routed
	from, to block        // its ends, in points
	visits   []visit      // by state
	queue    [][]int32    // states, by the least that a route through them can cost
	lowest   int
}

// A direction indexes steps.
type direction int

var steps = [...]pair{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}

func (d direction) axis() axis { return axis(d % 2) }
func (d direction) from(p pair) pair {
	return pair{p[across] + steps[d][across], p[down] + steps[d][down]}
}

// A visit is the best way that is known to a state: a point, and the direction that it is reached in.
type visit struct {
	arrow        *sheet.Arrow // whose search it belongs to
	cost, before int32        // before is -1 at the start
	done         bool
}

func newRouter(g *grid, s *sheet.Sheet) *router {
	t := newTerrain(g, s)
	return &router{terrain: t, grid: g, arrows: s.Arrows, visits: make([]visit, len(t.points)*len(steps))}
}

// routeAll routes and labels every arrow, and returns those that found too little room.
func (r *router) routeAll(ctx context.Context) (crowded []int, err error) {
	for _, i := range r.inOrder() {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		r.arrow = r.arrows[i]
		path := r.search()
		if path == nil {
			return nil, fmt.Errorf("the layout found no way for the arrow %s", r.arrow.ID)
		}
		r.arrow.Points = corners(path)
		isClear := r.isClear(path)
		hasRoom := r.label(path)
		r.claim(path)
		if !isClear || !hasRoom {
			crowded = append(crowded, i)
		}
	}
	return crowded, nil
}

// inOrder returns the arrows as they get their pick: the straight ones, and then the short and the important.
func (r *router) inOrder() []int {
	order := make([]int, len(r.arrows))
	ranks := make([]pair, len(r.arrows))
	for i, l := range r.grid.links {
		from, to := nearest(r.grid.cells[l.left], r.grid.cells[l.right])
		columns, rows := abs(from[across]-to[across]), abs(from[down]-to[down])
		order[i] = i
		ranks[i] = pair{min(columns, rows, 1), 12 * (2*columns + rows) / l.weight}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(ranks[a][0]-ranks[b][0], ranks[a][1]-ranks[b][1]) })
	return order
}

// search returns the points of the cheapest way. A channel runs round every
// card, so it returns nil only where one end holds the other.
func (r *router) search() []pair {
	r.from = inPoints(r.arrow.From.Rect)
	r.to = inPoints(r.arrow.To.Rect)
	for i := range r.queue {
		r.queue[i] = r.queue[i][:0]
	}
	r.lowest = 0
	for d := range direction(len(steps)) {
		r.leave(d)
	}
	for r.lowest < len(r.queue) {
		waiting := r.queue[r.lowest]
		if len(waiting) == 0 {
			r.lowest++
			continue
		}
		state := waiting[len(waiting)-1]
		r.queue[r.lowest] = waiting[:len(waiting)-1]
		if r.visits[state].done {
			continue
		}
		r.visits[state].done = true
		p, d := r.unpack(state)
		if r.to.contains(p) {
			return r.pathTo(state)
		}
		cost := int(r.visits[state].cost)
		r.step(p, d, cost, state)
		for _, turned := range [...]direction{(d + 1) % 4, (d + 3) % 4} {
			r.step(p, turned, cost+turnToll+r.toll(p, turned), state)
		}
	}
	return nil
}

// leave starts a route at each point of one side of the arrow's first shape.
func (r *router) leave(d direction) {
	a, along := d.axis(), d.axis().other()
	var p pair
	p[a] = r.from.at[a]
	if steps[d][a] > 0 {
		p[a] = r.from.last(a)
	}
	for p[along] = r.from.at[along]; p[along] < r.from.end(along); p[along]++ {
		if toll, ok := portToll(r.from, p, along); ok {
			r.step(p, d, toll, -1)
		}
	}
}

// portToll returns the cost of meeting a side at p, which cannot be in a rounded corner.
func portToll(b block, p pair, along axis) (toll int, ok bool) {
	if p[along] == b.at[along] || p[along] == b.last(along) {
		return 0, false
	}
	toll = offCentreToll * min(abs(p[along]-b.middle(along)), 8)
	if along == across {
		// The long sides would otherwise be met at their corners, where the way is shortest.
		toll = (stepToll + 1) * min(abs(p[along]-b.middle(along)), 14)
	}
	if p[along] == b.at[along]+1 || p[along] == b.last(along)-1 {
		toll += turnToll
	}
	return toll, true
}

// step notes the way from p to the next point, if it is the best so far.
func (r *router) step(p pair, d direction, cost int, before int32) {
	next := d.from(p)
	switch {
	case !r.holds(next) || r.from.contains(next):
		return
	case r.to.contains(next):
		toll, ok := portToll(r.to, next, d.axis().other())
		if !ok {
			return
		}
		cost += toll
	case r.at(next).solid:
		return
	default:
		cost += r.toll(next, d)
	}
	state := int32((next[down]*r.size[across]+next[across])*len(steps) + int(d))
	if v := r.visits[state]; v.arrow == r.arrow && (v.done || int(v.cost) <= cost) {
		return
	}
	r.visits[state] = visit{arrow: r.arrow, cost: int32(cost), before: before}
	least := max(r.lowest, cost+r.remaining(next))
	for len(r.queue) <= least {
		r.queue = append(r.queue, nil)
	}
	r.queue[least] = append(r.queue[least], state)
}

// remaining guesses the cost from p to the arrow's end.
func (r *router) remaining(p pair) (cost int) {
	var gaps pair
	for _, a := range axes {
		gaps[a] = max(0, r.to.at[a]-p[a], p[a]-r.to.last(a))
	}
	if gaps[across] > 0 && gaps[down] > 0 {
		cost = turnToll
	}
	perStep := stepToll
	if len(r.arrows) > mostCrossingLinks {
		perStep *= 3 // a hasty search, which may miss the best way
	}
	return cost + perStep*(gaps[across]+gaps[down])
}

// toll returns the cost of passing p in a direction.
func (r *router) toll(p pair, d direction) int {
	a := d.axis()
	here, side := r.at(p), direction(a.other())
	if here.lines[a] != nil && here.lines[a].carries(r.arrow, d) {
		return sharedToll
	}
	toll := stepToll
	if here.lines[a] != nil || here.labelled {
		toll += clashToll
	}
	if crossed := here.lines[a.other()]; crossed != nil && !crossed.admits(r.arrow) {
		toll += crossingToll
	}
	if here.tight[a] {
		toll += tightToll
	}
	if here.border {
		toll += borderToll
	}
	if here.box != nil && !holds(here.box, r.arrow.From) && !holds(here.box, r.arrow.To) {
		toll += trespassToll
	}
	if !r.lanes[a.other()][p[a.other()]] {
		toll += offLaneToll
	}
	if r.at(side.from(p)).lines[a] != nil || r.at((side + 2).from(p)).lines[a] != nil {
		toll += besideToll
	}
	return toll
}

func holds(box, s *sheet.Shape) bool {
	for s != nil && s != box {
		s = s.Parent
	}
	return s != nil
}

func (r *router) unpack(state int32) (pair, direction) {
	point := int(state) / len(steps)
	return pair{point % r.size[across], point / r.size[across]}, direction(int(state) % len(steps))
}

func (r *router) pathTo(state int32) (path []pair) {
	var p pair
	var d direction
	for ; state >= 0; state = r.visits[state].before {
		p, d = r.unpack(state)
		path = append(path, p)
	}
	path = append(path, ((d + 2) % 4).from(p))
	slices.Reverse(path)
	return path
}

// isClear reports whether a path keeps off labels, and off the arrows that it cannot join.
func (r *router) isClear(path []pair) bool {
	for i := 1; i < len(path)-1; i++ {
		here := r.at(path[i])
		line := here.lines[axisOf(path[i-1], path[i])]
		if here.labelled || line != nil && !line.admits(r.arrow) {
			return false
		}
	}
	return true
}

// claim marks the points of a path as the arrow's.
func (r *router) claim(path []pair) {
	for i := 1; i < len(path); i++ {
		d := directionOf(path[i-1], path[i])
		for _, p := range path[i-1 : i+1] {
			line := &r.at(p).lines[d.axis()]
			*line = (*line).with(r.arrow, d)
		}
	}
}

func directionOf(p, next pair) direction {
	return direction(slices.Index(steps[:], pair{next[across] - p[across], next[down] - p[down]}))
}

func axisOf(p, next pair) axis { return directionOf(p, next).axis() }

// corners returns the ends of a path and where it turns, in pixels.
func corners(path []pair) (points []sheet.Point) {
	for i, p := range path {
		if i == 0 || i == len(path)-1 || axisOf(path[i-1], p) != axisOf(p, path[i+1]) {
			points = append(points, sheet.Point{X: p[across] * pitch, Y: p[down] * pitch})
		}
	}
	return points
}

// inPoints returns the points in r and on its border.
func inPoints(r sheet.Rect) block {
	return block{pair{r.X / pitch, r.Y / pitch}, pair{r.Width/pitch + 1, r.Height/pitch + 1}}
}

func (b block) contains(p pair) bool { return b.overlaps(block{p, pair{1, 1}}) }
