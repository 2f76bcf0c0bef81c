package sheet

// A Point is a place on a sheet.
type Point struct{ X, Y int }

// A Rect is given by its top left corner and its size.
type Rect struct{ X, Y, Width, Height int }

// Right returns where r ends.
func (r Rect) Right() int { return r.X + r.Width }

// Bottom returns where r ends.
func (r Rect) Bottom() int { return r.Y + r.Height }

// Centre returns the middle of r.
func (r Rect) Centre() Point { return Point{r.X + r.Width/2, r.Y + r.Height/2} }

// Grown returns r with a margin on every side.
func (r Rect) Grown(margin int) Rect {
	return Rect{r.X - margin, r.Y - margin, r.Width + 2*margin, r.Height + 2*margin}
}

// Overlaps reports whether two rectangles share more than a border.
func (r Rect) Overlaps(other Rect) bool {
	return r.X < other.Right() && other.X < r.Right() && r.Y < other.Bottom() && other.Y < r.Bottom()
}

// Move shifts the shape, with its icon and its text.
func (s *Shape) Move(by Point) {
	s.move(by)
	s.Text.move(by)
	if s.Icon != nil {
		s.Icon.move(by)
	}
}

// Move shifts the arrow, with its label.
func (a *Arrow) Move(by Point) {
	a.Label.move(by)
	for i, p := range a.Points {
		a.Points[i] = Point{p.X + by.X, p.Y + by.Y}
	}
}

func (r *Rect) move(by Point) {
	r.X += by.X
	r.Y += by.Y
}
