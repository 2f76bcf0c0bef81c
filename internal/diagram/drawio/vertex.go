package drawio

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"html"

	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// idOf returns the id of a shape's cell, or the layer's for nil.
func idOf(s *sheet.Shape) string {
	if s == nil {
		return layerID
	}
	return "shape:" + s.ID
}

// originOf returns what the cells in a shape, or in the layer, are measured from.
func originOf(parent *sheet.Shape) sheet.Point {
	if parent == nil {
		return sheet.Point{}
	}
	return sheet.Point{X: parent.X, Y: parent.Y}
}

// vertexOf makes one cell of a shape, its icon and its text, so that they are edited as one.
func vertexOf(s *sheet.Shape) object {
	var look style
	look.add("html=1;fillColor=%s", cmp.Or(s.Fill, "none"))
	look.stroke(s.Border)
	if s.Radius > 0 {
		look.add("rounded=1;absoluteArcSize=1;arcSize=%d", 2*s.Radius)
	}
	if s.Container {
		look.add("container=1;collapsible=0;recursiveResize=0")
	}
	look.content(s)
	origin := originOf(s.Parent)
	return object{ID: idOf(s), Label: labelOf(s.Text), Tooltip: html.EscapeString(s.Tooltip), Cell: cell{
		Style: look.String(), Vertex: 1, Parent: idOf(s.Parent),
		Geometry: &geometry{X: s.X - origin.X, Y: s.Y - origin.Y, Width: s.Width, Height: s.Height, As: "geometry"},
	}}
}

// The label shape keeps this much more than its spacing around its image, and text as much above it.
const builtInSpacing = 5

func (look *style) content(s *sheet.Shape) {
	const hair = 2
	isMiddle := max(s.Text.Centre().Y-s.Centre().Y, s.Centre().Y-s.Text.Centre().Y) <= hair
	vertical, spacing := "top", 0
	if isMiddle || s.Text.Centred {
		vertical = "middle"
	}
	if s.Icon != nil {
		spacing = s.Icon.X - s.X - builtInSpacing
		look.add("shape=label;imageAlign=left;imageVerticalAlign=%s;imageWidth=%d;imageHeight=%d", vertical, s.Icon.Width, s.Icon.Height)
		look.add("image=%s", imageOf(s.Icon))
	}
	look.add("verticalAlign=%s;spacing=%d", vertical, spacing)
	if !s.Text.Centred {
		look.add("align=left;spacingLeft=%d", s.Text.X-s.X-spacing)
	}
	if vertical == "top" {
		look.add("spacingTop=%d", s.Text.Y-s.Y-spacing-builtInSpacing)
	}
}

// imageOf returns an icon as a data URI. A style cannot hold the semicolon of
// ";base64", so diagrams.net takes that as given.
func imageOf(icon *sheet.Icon) string {
	const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 38 38"><rect width="38" height="38" rx="7.6" fill="%s"/><g transform="translate(7 7)" %s>%s</g></svg>`
	return "data:image/svg+xml," + base64.StdEncoding.EncodeToString(fmt.Appendf(nil, svg, icon.Colour, sheet.IconPen, icon.Drawing))
}
