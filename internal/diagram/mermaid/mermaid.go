// Package mermaid writes a picture as a Mermaid flowchart.
package mermaid

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/refgraph/refgraph/internal/diagram"
)

// Mermaid refuses 50,000 characters or 500 edges.
const (
	maxBytes = 49_000
	maxEdges = 499
)

// Write writes p as a flowchart, made smaller where Mermaid would refuse it.
func Write(w io.Writer, p *diagram.Picture) error {
	_, err := io.WriteString(w, Within(p, maxBytes))
	return err
}

// Within returns p as a flowchart of at most limit bytes that ends with
// a line break, or "" where not even one node fits. It holds no backtick, so it
// is safe in a Markdown fence.
func Within(p *diagram.Picture, limit int) string {
	return fit(p, limit, func(p *diagram.Picture) (int, int) { return len(p.Nodes), len(p.Edges) }, (*diagram.Picture).Within, flowchart)
}

// fit writes a picture, shrunk to fewer and fewer nodes until its text is short enough.
func fit[P any](whole P, limit int, size func(P) (nodes, edges int), shrink func(P, int) P, write func(P) string) string {
	limit = min(limit, maxBytes)
	for p, most := whole, math.MaxInt; ; p = shrink(whole, most) {
		nodes, edges := size(p)
		if edges <= maxEdges {
			if text := write(p); len(text) <= limit {
				return text
			}
		}
		// A node and its edges take 50 bytes or more.
		most = min(min(most, nodes)*9/10, limit/50)
		if most <= 0 {
			return ""
		}
	}
}

type writer struct {
	strings.Builder
	boxes int
}

func (m *writer) line(format string, args ...any) { fmt.Fprintf(m, format+"\n", args...) }

// Mermaid has no arrow that points against the layout, so the layout is reversed.
var directions = map[string]string{"LR": "RL", "RL": "LR", "TB": "BT", "BT": "TB"}

// settings gives the caption room, and edges room to pass between nodes.
const settings = `%%{init: {"flowchart": {"wrappingWidth": 400, "rankSpacing": 80, "padding": 8}}}%%`

var arrows = [...]string{diagram.Replace: "==>", diagram.Direct: "-->", diagram.Possible: "-.->", diagram.Ordering: "-.-o"}

func flowchart(p *diagram.Picture) string {
	m := new(writer)
	m.line("flowchart %s", directions[p.Direction])
	m.line("  %s", settings)
	m.contents(p.Root, "  ")
	var replacing []string
	for i, e := range p.Edges {
		m.line("  n%d %s n%d", e.Reader.Index, arrows[e.Stroke], e.Read.Index)
		if e.Stroke == diagram.Replace {
			replacing = append(replacing, strconv.Itoa(i))
		}
	}
	m.caption(p)
	m.classes(p)
	if replacing != nil {
		m.line("  linkStyle %s stroke:%s", strings.Join(replacing, ","), diagram.Alarm)
	}
	return m.String()
}

var shapes = [...]string{diagram.Resource: `("%s")`, diagram.Value: `["%s"]`, diagram.Module: `[["%s"]]`}

func (m *writer) contents(box *diagram.Box, indent string) {
	for _, n := range box.Nodes {
		label := "<b>" + escape(n.Heading) + "</b><br>" + escape(n.Name)
		if n.Detail != "" {
			label += "<br>" + escape(n.Detail)
		}
		m.line("%sn%d"+shapes[n.Shape], indent, n.Index, label)
	}
	for _, inner := range box.Boxes {
		m.line(`%ssubgraph m%d["%s"]`, indent, m.boxes, escape(inner.Label))
		m.boxes++
		m.contents(inner, indent+"  ")
		m.line("%send", indent)
	}
}

var strokeNames = [...]string{diagram.Replace: "Thick arrow", diagram.Direct: "Arrow", diagram.Possible: "Dotted arrow", diagram.Ordering: "Round tip"}

// caption writes the title, the legend and the footer as one node without a border.
func (m *writer) caption(p *diagram.Picture) {
	var lines, strokes []string
	add := func(texts ...string) {
		for _, text := range texts {
			if text != "" {
				lines = append(lines, escape(text))
			}
		}
	}
	if p.Title != "" {
		lines = append(lines, "<b>"+escape(p.Title)+"</b>")
	}
	for _, s := range p.Strokes() {
		strokes = append(strokes, strokeNames[s]+": "+s.Meaning()+".")
	}
	add(p.Summary, strings.Join(strokes, " "), p.Key)
	add(p.Notes...)
	m.captionNode(lines)
}

func (m *writer) captionNode(lines []string) {
	if lines != nil {
		m.line(`  caption["%s"]`, strings.Join(lines, "<br>"))
		m.line("  style caption fill:none,stroke:none,text-align:left,font-size:14px")
	}
}

// classes gives one class to all nodes that look alike.
type classes struct {
	styles  []string
	members map[string][]string
}

func (c *classes) add(style, id string) {
	if c.members == nil {
		c.members = map[string][]string{}
	}
	if c.members[style] == nil {
		c.styles = append(c.styles, style)
	}
	c.members[style] = append(c.members[style], id)
}

func (m *writer) classDefinitions(c classes) {
	for i, style := range c.styles {
		m.line("  classDef c%d %s", i, style)
		m.line("  class %s c%d", strings.Join(c.members[style], ","), i)
	}
}

func (m *writer) classes(p *diagram.Picture) {
	var c classes
	for _, n := range p.Nodes {
		c.add(nodeStyle(n), fmt.Sprint("n", n.Index))
	}
	for i := range m.boxes {
		// Nearly clear, so as to suit a light page and a dark one.
		c.add("fill:#8899AA14,stroke:"+diagram.EdgeLine, fmt.Sprint("m", i))
	}
	m.classDefinitions(c)
}

func nodeStyle(n *diagram.Node) string {
	fill, line, text, more := n.Family.Fill, n.Family.Stroke, diagram.Ink, ""
	switch {
	case n.MayExist:
		more = ",stroke-dasharray:5 3"
	case n.Absent:
		fill, text, more = diagram.BoxFill, diagram.AbsentInk, ",stroke-dasharray:1 3"
	}
	if n.Marked {
		more += ",stroke-width:4px"
	}
	return "fill:" + fill + ",stroke:" + line + ",color:" + text + more
}
