// Package sheet holds a picture after layout: shapes, arrows and text at their
// places, in pixels from the top left corner. None of its text is escaped.
package sheet

// A Sheet is a whole picture.
type Sheet struct {
	Title         string
	Width, Height int
	Shapes        []*Shape // each box before what it holds
	Arrows        []*Arrow
	// Legend holds the title, the key and the notes.
	Legend Legend
	// Notice is the credit that goes with the icons.
	Notice string
}

// A Legend is what is drawn around a picture. Its arrows join no shapes.
type Legend struct {
	Shapes []*Shape
	Arrows []*Arrow
}

// A Shape is a rectangle with text.
type Shape struct {
	Rect
	ID      string // unique, and the same for the same thing in another picture
	Tooltip string
	Parent  *Shape
	// Container is true of what can hold other shapes.
	Container bool
	Fill      string // "" for none
	Border    Stroke
	Radius    int
	Icon      *Icon
	Text      Text
}

// An Icon is a white drawing on a coloured square.
type Icon struct {
	Rect
	Name    string
	Drawing string // SVG elements, on a square of 24
	Colour  string
}

// IconPen is the SVG attributes that an icon's drawing takes.
const IconPen = `fill="none" stroke="white" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"`

// An Arrow runs from the border of one shape to that of another.
type Arrow struct {
	ID       string // as a shape's
	Tooltip  string
	From, To *Shape
	Points   []Point
	// Curved says that the points lie on a curve. Otherwise they are its corners.
	Curved bool
	Stroke Stroke
	Head   Head
	Both   bool // it has a head at each end
	Label  Text
}

// A Stroke is how a line is drawn. The zero value draws none.
type Stroke struct {
	Colour string
	Width  float64
	Dash   Dash
}

// A Dash is the lengths of a line's strokes and gaps. The zero value is solid.
type Dash struct{ On, Off int }

// The broken lines.
var (
	Dashed = Dash{6, 4}
	Dotted = Dash{2, 3}
)

// A Head is the point of an arrow.
type Head uint8

// The heads.
const (
	NoHead Head = iota
	Filled
	Open
	Hollow
	Diamond
)
