package layout

import (
	"cmp"

	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// Sizes, in pixels. Arrows run on lines that are a pitch apart, and so do the
// borders and the middles of cards.
const (
	pitch      = 10
	inset      = 10 // around an icon and a text
	cardIcon   = 40
	boxIcon    = 28
	radius     = 12
	labelWidth = 110 // past which an arrow's label takes another line
)

// shapeOf returns a node at its least size, which for a box is that of its heading.
func shapeOf(n *architecture.Node) *sheet.Shape {
	s := &sheet.Shape{ID: n.ID, Tooltip: n.Tooltip(), Container: n.Box, Radius: radius, Text: n.Text()}
	s.Fill, s.Border = n.Look()
	side := cardIcon
	if n.Box {
		side = boxIcon
	}
	s.Icon = &sheet.Icon{Rect: sheet.Rect{Width: side, Height: side}, Name: n.Icon, Drawing: architecture.Icon(n.Icon), Colour: n.Colour.Strong}
	s.Width = roundUp(side+s.Text.Width+3*inset, 2*pitch)
	s.Height = roundUp(max(side+2*inset, s.Text.Height+inset), 2*pitch)
	if len(n.Children) > 0 {
		s.Height = roundUp(max(side, s.Text.Height)+2*inset, pitch)
	}
	return s
}

// place puts a shape at r, with its icon and text at the left: at the top of a
// box that holds something, and otherwise in the middle.
func place(s *sheet.Shape, r sheet.Rect, isOpen bool) {
	s.Rect = r
	s.Icon.X = r.X + inset
	s.Text.X = s.Icon.Right() + inset
	if isOpen {
		s.Icon.Y = r.Y + inset
		s.Text.Y = s.Icon.Y + max(-3, (s.Icon.Height-s.Text.Height)/2)
	} else {
		s.Icon.Y = r.Centre().Y - s.Icon.Height/2
		s.Text.Y = r.Centre().Y - s.Text.Height/2
	}
}

// titleArea returns what the icon and the text of a box cover.
func titleArea(s *sheet.Shape) sheet.Rect {
	return sheet.Rect{X: s.X, Y: s.Y, Width: s.Text.Right() - s.X, Height: max(s.Text.Bottom(), s.Icon.Bottom()) - s.Y}
}

func arrowOf(e architecture.Edge) *sheet.Arrow {
	label := sheet.Line{Text: e.Text(), Size: 12, Colour: cmp.Or(e.Change.Colour(), architecture.Ink)}
	a := &sheet.Arrow{
		ID:      e.From.ID + " → " + e.To.ID + ": " + string(e.Kind),
		Tooltip: e.From.Heading + " → " + e.To.Heading + ": " + e.Kind.Meaning(),
		Both:    e.Both,
		Label:   sheet.NewText(label.Wrap(", ", labelWidth)...),
	}
	a.Label.Centred = true
	a.Stroke, a.Head = e.Look()
	return a
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }
