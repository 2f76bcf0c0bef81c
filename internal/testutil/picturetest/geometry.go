package picturetest

import "slices"

type point struct{ x, y float64 }

type area struct{ left, top, right, bottom float64 }

func around(points []point) area {
	a := area{points[0].x, points[0].y, points[0].x, points[0].y}
	for _, p := range points {
		a = area{min(a.left, p.x), min(a.top, p.y), max(a.right, p.x), max(a.bottom, p.y)}
	}
	return a
}

func (a area) inset(by float64) area {
	return area{a.left + by, a.top + by, a.right - by, a.bottom - by}
}

func (a area) overlaps(b area) bool {
	return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}

func (a area) holds(b area) bool {
	return a.left <= b.left && a.top <= b.top && b.right <= a.right && b.bottom <= a.bottom
}

// A line is an arrow, its head or a border. Its pieces are level, upright or short.
type line struct {
	points  []point
	group   string
	isArrow bool
}

func (l line) enters(a area) bool {
	for i := 1; i < len(l.points); i++ {
		if around(l.points[i-1 : i+1]).overlaps(a) {
			return true
		}
	}
	return false
}

// extend adds one command of a path to its points.
func extend(points []point, command byte, controls []point) []point {
	if command == 'M' {
		return append(points, controls...)
	}
	const pieces = 32
	for piece := range slices.Chunk(controls, map[byte]int{'L': 1, 'Q': 2, 'C': 3}[command]) {
		curve := append([]point{points[len(points)-1]}, piece...)
		for i := range pieces {
			points = append(points, bezier(curve, float64(i+1)/pieces))
		}
	}
	return points
}

func bezier(controls []point, t float64) point {
	if len(controls) == 1 {
		return controls[0]
	}
	p, q := bezier(controls[:len(controls)-1], t), bezier(controls[1:], t)
	return point{p.x + (q.x-p.x)*t, p.y + (q.y-p.y)*t}
}

// helvetica holds the widths of the characters from the space to the tilde, in thousandths of an em.
var helvetica = [...]float64{
	278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278,
	556, 556, 556, 556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556,
	1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833, 722, 778,
	667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556,
	333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556,
	556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
}

// helveticaWidth returns the width of a text in ems. That of bold text, and of other characters, is a guess.
func helveticaWidth(text string, bold bool) (ems float64) {
	for _, r := range text {
		if r >= ' ' && r <= '~' {
			ems += helvetica[r-' '] / 1000
		} else {
			ems += 0.6
		}
	}
	if bold {
		ems *= 1.09
	}
	return ems
}
