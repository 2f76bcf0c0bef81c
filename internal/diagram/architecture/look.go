package architecture

import (
	"cmp"

	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// arrowStyles says how each kind of arrow is drawn.
var arrowStyles = map[Kind]struct {
	stroke sheet.Stroke
	head   sheet.Head
	weight int
	words  string
}{
	Traffic: {sheet.Stroke{Colour: Ink, Width: 2}, sheet.Filled, 4, "Black"},
	Flow:    {sheet.Stroke{Colour: "#2450C8", Width: 2}, sheet.Filled, 4, "Blue"},
	Peering: {sheet.Stroke{Colour: "#7C4DDB", Width: 2}, sheet.Filled, 3, "Purple"},
	Route:   {sheet.Stroke{Colour: "#1778B5", Width: 1.3, Dash: sheet.Dashed}, sheet.Filled, 2, "Dashed blue"},
	Access:  {sheet.Stroke{Colour: "#B0791B", Width: 1.6, Dash: sheet.Dotted}, sheet.Open, 2, "Dotted brown"},
	Uses:    {sheet.Stroke{Colour: "#8793A1", Width: 1.1}, sheet.Open, 2, "Grey"},
}

// Weight says how much it matters that an arrow of the kind is short and straight, from 2 to 4.
func (k Kind) Weight() int { return arrowStyles[k].weight }

// Words says how an arrow of the kind looks, for a legend without samples.
func (k Kind) Words() string { return arrowStyles[k].words }

// Look returns how an arrow is drawn.
func (e Edge) Look() (sheet.Stroke, sheet.Head) {
	style := arrowStyles[e.Kind]
	style.stroke.Colour = cmp.Or(e.Change.Colour(), style.stroke.Colour)
	return style.stroke, style.head
}

// Look returns how a node is drawn.
func (n *Node) Look() (fill string, border sheet.Stroke) {
	fill, border = CardFill, sheet.Stroke{Colour: CardLine, Width: 1}
	if n.Box {
		fill, border = cmp.Or(n.Colour.Fill, grey.Fill), sheet.Stroke{Colour: cmp.Or(n.Colour.Line, n.Colour.Strong), Width: 1.3}
	}
	if n.Dashed {
		border.Colour = n.Colour.Strong
		border.Dash = sheet.Dashed
	}
	if n.Change != Unchanged {
		border.Colour = n.Change.Colour()
		border.Width = 2.6
	}
	return fill, border
}

// Text returns what is written on a node.
func (n *Node) Text() sheet.Text {
	heading := sheet.Line{Text: n.Heading, Size: 14, Bold: true, Colour: Ink}
	detail := sheet.Line{Text: n.Detail, Size: 12, Colour: Ink}
	if n.Box {
		heading.Colour = n.Colour.Strong
		detail.Colour = FaintInk
	}
	lines := []sheet.Line{heading, detail}
	for _, caption := range n.Captions {
		lines = append(lines, sheet.Line{Text: caption, Size: 11, Colour: FaintInk})
	}
	return sheet.NewText(append(lines, sheet.Line{Text: n.Banner(), Size: 12, Bold: true, Colour: n.Change.Colour()})...)
}
