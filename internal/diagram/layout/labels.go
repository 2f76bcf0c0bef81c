package layout

import (
	"math"
	"slices"

	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// clearance is the least distance from a text to a line.
const clearance = 3

// What the place of a label pays for, in steps from the arrow's head.
const (
	belowCost     = 2
	sharedCost    = 25 // beside a line that other arrows take too
	overhangCost  = 12 // past a corner
	ambiguousCost = 40 // as near to another line as to its own
	coveredCost   = 10_000
)

// label puts the arrow's label beside its path, and reports whether it found a free place.
func (r *router) label(path []pair) bool {
	label := &r.arrow.Label
	if len(label.Lines) == 0 {
		return true
	}
	own := map[*spot]bool{}
	for _, p := range path {
		own[r.at(p)] = true
	}
	least := math.MaxInt
	for i := 1; i < len(path)-1; i++ {
		a := axisOf(path[i-1], path[i])
		cost := abs(len(path) - i - 4)
		if r.at(path[i]).lines[a] != nil {
			cost += sharedCost
		}
		reach := pair{label.Width, label.Height}[a]/2/pitch + 1
		if path[max(0, i-reach)][a.other()] != path[min(len(path)-1, i+reach)][a.other()] {
			cost += overhangCost
		}
		for side, place := range beside(path[i], a, label.Rect) {
			if total := cost + side*belowCost + r.placeCost(place, own); total < least {
				least = total
				label.Rect = place
			}
		}
	}
	r.labels = append(r.labels, label.Rect)
	r.each(label.Grown(clearance), func(p *spot) { p.labelled = true })
	return least < coveredCost
}

// beside returns the places of a label on both sides of a line through p.
func beside(p pair, along axis, label sheet.Rect) [2]sheet.Rect {
	const gap = clearance + 1
	x, y := p[across]*pitch, p[down]*pitch
	first, second := label, label
	if along == across {
		first.X, first.Y = x-label.Width/2, y-gap-label.Height
		second.X, second.Y = first.X, y+gap
	} else {
		first.X, first.Y = x+gap+1, y-label.Height/2
		second.X, second.Y = x-gap-1-label.Width, first.Y
	}
	return [2]sheet.Rect{first, second}
}

func (r *router) placeCost(place sheet.Rect, own map[*spot]bool) (cost int) {
	isInside := r.holds(pair{place.X / pitch, place.Y / pitch}) && r.holds(pair{place.Right() / pitch, place.Bottom() / pitch})
	if !isInside || slices.ContainsFunc(r.labels, place.Grown(clearance).Overlaps) {
		cost += coveredCost
	}
	r.each(place.Grown(clearance), func(p *spot) {
		if p.solid || p.border || own[p] || p.hasLine() {
			cost += coveredCost
		}
	})
	isAmbiguous := false
	r.each(place.Grown(pitch), func(p *spot) { isAmbiguous = isAmbiguous || p.hasLine() && !own[p] })
	if isAmbiguous {
		cost += ambiguousCost
	}
	return cost
}

func (p *spot) hasLine() bool { return p.lines != [2]*bundle{} }
