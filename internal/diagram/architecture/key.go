package architecture

import (
	"slices"

	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// A KeyEntry explains one mark of a picture. Its sample is an arrow where it has
// a head, a shape where it has a fill, and otherwise nothing.
type KeyEntry struct {
	Meaning string
	Stroke  sheet.Stroke
	Head    sheet.Head
	Fill    string
}

// Key explains the marks that d uses.
func (d *Diagram) Key() (key []KeyEntry) {
	for _, k := range d.Kinds() {
		key = append(key, KeyEntry{Meaning: k.Meaning(), Stroke: arrowStyles[k].stroke, Head: arrowStyles[k].head})
	}
	for _, style := range slices.Backward(subnetStyles[:]) {
		if slices.ContainsFunc(d.Nodes, func(n *Node) bool { return n.Colour == style.Colour }) {
			key = append(key, KeyEntry{Meaning: style.meaning, Stroke: sheet.Stroke{Colour: style.Line, Width: 1.3}, Fill: style.Fill})
		}
	}
	if slices.ContainsFunc(d.Nodes, func(n *Node) bool { return n.Dashed }) {
		key = append(key, KeyEntry{Meaning: "defined elsewhere, or may not exist", Stroke: sheet.Stroke{Colour: FaintInk, Width: 1, Dash: sheet.Dashed}, Fill: CardFill})
	}
	for change := Destroyed; change > Unchanged; change-- {
		if slices.ContainsFunc(d.Nodes, func(n *Node) bool { return n.Change == change }) {
			key = append(key, KeyEntry{Meaning: change.String(), Stroke: sheet.Stroke{Colour: change.Colour(), Width: 2.6}, Fill: CardFill})
		}
	}
	for _, remark := range d.Legend(nil) {
		key = append(key, KeyEntry{Meaning: remark})
	}
	return key
}
