package architecture

import (
	"cmp"

	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// A Colour is a node's: Strong for its icon, and Line and Fill for a box.
type Colour struct{ Strong, Line, Fill string }

// The colours of text and of cards.
const (
	Ink      = "#1B2430"
	FaintInk = "#5B6878"
	CardLine = "#C5CDD8"
	CardFill = "#FFFFFF"
)

var grey = Colour{"#5B6B7C", "#B4BDC8", "#F7F8FA"}

// colours has one for each section of the tables' services.
var colours = map[string]Colour{
	"internet":  {Strong: Ink},
	"outside":   grey,
	"network":   {"#7C4DDB", "#7C4DDB", "#FCFBFF"},
	"compute":   {"#D9660A", "#F0A860", "#FFF7EE"},
	"database":  {Strong: "#2F5BD1"},
	"storage":   {Strong: "#3F8F29"},
	"messaging": {Strong: "#C9307A"},
	"security":  {Strong: "#C93434"},
}

var subnetStyles = [...]struct {
	icon, meaning string
	Colour
}{
	system.UnknownWay:  {"grid-2x2", "subnet, routes set elsewhere", Colour{"#0E7C86", "#8CC5CA", "#EDF8F8"}},
	system.NoWay:       {"ban", "subnet with no route out", Colour{"#5B6B7C", "#B4BDC8", "#F1F3F6"}},
	system.IndirectWay: {"lock", "private subnet", Colour{"#1778B5", "#8FC0E0", "#EAF4FB"}},
	system.DirectWay:   {"globe", "public subnet", Colour{"#3F8F29", "#9CCB8A", "#EFF8EA"}},
}

// Colour returns the colour that marks the change.
func (c Change) Colour() string {
	return [...]string{"", "#9A6700", "#5B6B7C", "#1A7F37", "#A21CAF", "#CF222E"}[c]
}

// style sets a node's icon, colour and column. Its parent's are set already.
func (b *builder) style(n *Node) {
	first := n.items[0]
	n.Icon, n.Colour, n.Column = cmp.Or(first.look().Icon, "cloud"), cmp.Or(colours[first.look().Group], grey), Services
	inNetwork := n.Parent != nil && n.Parent.items[0].Is != tables.Scope
	switch way := first.WayOut; {
	case first.Is == tables.Subnet:
		n.Icon, n.Colour, n.Column = subnetStyles[way].icon, subnetStyles[way].Colour, Private
		if way == system.DirectWay {
			n.Column = Public
		}
	case first.IsBox():
		n.Column = Private
	case inNetwork && n.Parent.items[0].Is != tables.Network:
		n.Column = n.Parent.Column
	case first.At == "outside" && !inNetwork:
		n.Column = Outside
	case first.At != "":
		n.Column = Gateways
	case inNetwork:
		n.Column = Public
	}
	// A subnet that holds a gateway is as far left as the gateway.
	if first.At == "gateway" && inNetwork && n.Parent.items[0].Is == tables.Subnet && n.Parent.Column == Private {
		n.Column, n.Parent.Column = Public, Public
	}
}
