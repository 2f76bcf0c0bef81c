package layout

import (
	"fmt"

	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

const (
	leastLegendWidth = 560
	sampleWidth      = 30
	keyRowHeight     = 22
)

// A legend is written from the top down, within a width.
type legend struct {
	sheet.Legend
	width int
	next  sheet.Point
}

// frame puts the title, the key and the notes above the picture, and adds what
// margin the sheet needs to be no wider than 2:1 and no taller than 1:1.
func frame(s *sheet.Sheet, d *architecture.Diagram) {
	l := &legend{width: max(s.Width-2*margin, leastLegendWidth), next: sheet.Point{X: margin, Y: margin * 3 / 4}}
	l.paragraph("title", sheet.Line{Text: d.Title, Size: 22, Bold: true, Colour: architecture.Ink})
	l.key(d.Key())
	for i, note := range d.Notes {
		l.paragraph(fmt.Sprint("note ", i+1), smallPrint(note))
	}
	top := roundUp(l.next.Y-margin/2, pitch)
	width, height := s.Width, top+s.Height
	for _, shape := range l.Shapes {
		width = max(width, shape.Right()+margin)
	}
	width = max(width, height)
	height = max(height, (width+1)/2)
	by := sheet.Point{X: (width - s.Width) / 2 / pitch * pitch, Y: top + (height-top-s.Height)/2/pitch*pitch}
	for _, shape := range s.Shapes {
		shape.Move(by)
	}
	for _, arrow := range s.Arrows {
		arrow.Move(by)
	}
	s.Legend = l.Legend
	s.Width = width
	s.Height = height
}

func smallPrint(text string) sheet.Line {
	return sheet.Line{Text: text, Size: 12, Colour: architecture.FaintInk}
}

func (l *legend) paragraph(id string, line sheet.Line) {
	if line.Text != "" {
		l.next.Y += l.write(id, sheet.NewText(line.Wrap(" ", l.width)...)).Height + 6
	}
}

// write adds a text at the next place.
func (l *legend) write(id string, text sheet.Text) sheet.Rect {
	text.X = l.next.X
	text.Y = l.next.Y
	l.Shapes = append(l.Shapes, &sheet.Shape{ID: id, Rect: text.Rect, Text: text})
	return text.Rect
}

// key adds rows of samples, each with its meaning.
func (l *legend) key(entries []architecture.KeyEntry) {
	for _, entry := range entries {
		text := sheet.NewText(smallPrint(entry.Meaning))
		if l.next.X > margin && l.next.X+sampleWidth+text.Width > margin+l.width {
			l.next = sheet.Point{X: margin, Y: l.next.Y + keyRowHeight}
		}
		l.sample(entry, l.next.Y+text.Height/2)
		l.next.X += l.write("key: "+entry.Meaning, text).Width*9/10 + 20 // a text has more room than it needs in its own font
	}
	if len(entries) > 0 {
		l.next = sheet.Point{X: margin, Y: l.next.Y + keyRowHeight}
	}
}

func (l *legend) sample(entry architecture.KeyEntry, middle int) {
	id, x := "sample: "+entry.Meaning, l.next.X
	switch {
	case entry.Head != sheet.NoHead:
		points := []sheet.Point{{X: x, Y: middle}, {X: x + sampleWidth, Y: middle}}
		l.Arrows = append(l.Arrows, &sheet.Arrow{ID: id, Points: points, Stroke: entry.Stroke, Head: entry.Head})
	case entry.Fill != "":
		place := sheet.Rect{X: x, Y: middle - 7, Width: sampleWidth, Height: 14}
		l.Shapes = append(l.Shapes, &sheet.Shape{ID: id, Rect: place, Fill: entry.Fill, Border: entry.Stroke, Radius: 4})
	default:
		return
	}
	l.next.X += sampleWidth + 6
}
