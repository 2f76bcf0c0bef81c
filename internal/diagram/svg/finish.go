package svg

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"regexp"
	"strconv"

	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/diagram/dot"
)

// Graphviz escapes < in text, so these match only markup.
var (
	preamble  = regexp.MustCompile(`(?s)<!DOCTYPE.*?>\n|<!--.*?-->\n`)
	nodeGroup = regexp.MustCompile(`(?s)<g id="\w+" class="node">.*?</g>`)
	outline   = regexp.MustCompile(`<(?:path|polygon) [^>]*>`)
	points    = regexp.MustCompile(`[ MC](-?[\d.]+),`)
	textStart = regexp.MustCompile(`<text text-anchor="start" x="[^"]*"`)
	title     = regexp.MustCompile(`<title>(?:n(\d+)(?:(?::[ew])?&#45;&gt;n(\d+)(?::[ew])?)?|([^<]*))</title>\n`)
)

// finish does for the SVG what DOT cannot ask for.
func finish(svg []byte, p *diagram.Picture) []byte {
	return addTooltips(nodeGroup.ReplaceAllFunc(svg, centreText), p)
}

// centreText anchors a node's lines at its middle. Graphviz anchors them at
// their starts, which is right only in the font that it measured.
func centreText(group []byte) []byte {
	least, most := math.Inf(1), math.Inf(-1)
	for _, point := range points.FindAllSubmatch(outline.Find(group), -1) {
		x, _ := strconv.ParseFloat(string(point[1]), 64)
		least, most = min(least, x), max(most, x)
	}
	return textStart.ReplaceAll(group, fmt.Appendf(nil, `<text text-anchor="middle" x="%.1f"`, (least+most)/2))
}

// addTooltips replaces the names that Graphviz was given.
func addTooltips(svg []byte, p *diagram.Picture) []byte {
	node := func(digits []byte) *diagram.Node {
		index, _ := strconv.Atoi(string(digits))
		return p.Nodes[index]
	}
	return title.ReplaceAllFunc(svg, func(element []byte) []byte {
		var tooltip string
		switch names := title.FindSubmatch(element); {
		case names[2] != nil:
			tooltip = node(names[2]).Address + " → " + node(names[1]).Address
		case names[1] != nil:
			tooltip = dot.Tooltip(node(names[1]))
		case string(names[3]) == "refgraph":
			tooltip = cmp.Or(p.Title, p.Summary)
		default:
			return nil
		}
		return []byte("<title>" + html.EscapeString(tooltip) + "</title>\n")
	})
}
