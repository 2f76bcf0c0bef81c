package dot

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/diagram/layout"
	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// WriteArchitecture writes d, in about the columns that its SVG has. Node i has
// the id ni and edge i the id ei. Graphviz draws the icons as coloured squares.
func WriteArchitecture(ctx context.Context, w io.Writer, d *architecture.Diagram) error {
	cells, err := layout.Cells(ctx, d)
	if err != nil {
		return err
	}
	out := &writer{Graphviz: Graphviz{Effort: EffortFor(len(d.Nodes), len(d.Edges))}, out: bufio.NewWriter(w)}
	out.line(0, "digraph architecture {")
	out.line(1, `graph [rankdir=LR, compound=true, newrank=true, nodesep=0.25, ranksep=0.7, pad=0.35, %s, fontname="Helvetica", labelloc=t, labeljust=l, label=%s]`,
		out.Effort.settings(), heading(d))
	out.line(1, `node [shape=box, margin="0.08,0.06", fontname="Helvetica"]`)
	out.line(1, `edge [fontname="Helvetica", fontsize=12, arrowsize=0.8]`)
	for _, n := range d.Top() {
		out.card(1, n)
	}
	for i, e := range d.Edges {
		out.arrow(i, e, cells)
	}
	for _, n := range d.Nodes {
		if before := columns(cells).before(d, n); before != nil {
			out.line(1, "n%d -> n%d [style=invis]", before.Index, n.Index)
		}
	}
	out.line(0, "}")
	return out.out.Flush()
}

func heading(d *architecture.Diagram) string {
	looks := map[architecture.Kind]string{}
	for _, k := range d.Kinds() {
		looks[k] = k.Words()
	}
	lines := []sheet.Line{{Text: d.Title, Size: 22, Bold: true, Colour: architecture.Ink}}
	for _, line := range append([]string{strings.Join(d.Legend(looks), "   ·   ")}, d.Notes...) {
		lines = append(lines, sheet.Line{Text: line, Size: 12, Colour: architecture.FaintInk})
	}
	return "<" + table(`cellspacing="0" cellpadding="2"`, append(rowsOf(sheet.NewText(lines...)), `<td width="1" height="10"></td>`)...) + ">"
}

func rowsOf(text sheet.Text) (rows []string) {
	for _, line := range text.Lines {
		content := escape(line.Text)
		if line.Bold {
			content = "<b>" + content + "</b>"
		}
		rows = append(rows, fmt.Sprintf(`<td%s width="%d"><font point-size="%d" color=%q>%s</font></td>`, left, line.Width(), line.Size, line.Colour, content))
	}
	return rows
}

// card writes a node, or a cluster and what it holds.
func (d *writer) card(depth int, n *architecture.Node) {
	fill, border := n.Look()
	style := "rounded,filled"
	if n.Dashed {
		style += ",dashed"
	}
	icon := fmt.Sprintf(`<td fixedsize="true" width="28" height="28" bgcolor=%q></td>`, n.Colour.Strong)
	text := table(`cellspacing="0" cellpadding="1"`, rowsOf(n.Text())...)
	label := table(`cellspacing="0" cellpadding="4"`, "<td>"+table(`cellspacing="0" cellpadding="0"`, icon)+"</td><td>"+text+"</td>")
	attributes := fmt.Sprintf("id=n%d, style=%q, fillcolor=%q, color=%q, penwidth=%g, label=<%s>, tooltip=%s",
		n.Index, style, fill, border.Colour, border.Width, label, strings.ReplaceAll(quote(n.Tooltip()), "\n", `\n`))
	if len(n.Children) == 0 {
		d.line(depth, "n%d [%s]", n.Index, attributes)
		return
	}
	d.line(depth, "subgraph cluster_n%d {", n.Index)
	d.line(depth+1, "graph [margin=16, %s]", attributes)
	for _, child := range n.Children {
		d.card(depth+1, child)
	}
	d.line(depth, "}")
}

var (
	dashStyles = map[sheet.Dash]string{{}: "solid", sheet.Dashed: "dashed", sheet.Dotted: "dotted"}
	headShapes = map[sheet.Head]string{sheet.Filled: "normal", sheet.Open: "vee"}
)

// arrow writes an edge from left to right. Graphviz joins no clusters, so for a box it has a card on that side of it.
func (d *writer) arrow(index int, e architecture.Edge, cells columns) {
	stroke, head := e.Look()
	attributes := fmt.Sprintf("id=e%d, color=%q, penwidth=%g, style=%s, arrowhead=%s, arrowtail=%[5]s, weight=%d",
		index, stroke.Colour, stroke.Width, dashStyles[stroke.Dash], headShapes[head], e.Kind.Weight())
	first, second, direction := e.From, e.To, "forward"
	if cells.compare(first, second) > 0 {
		first, second, direction = second, first, "back"
	}
	if e.Both {
		direction = "both"
	}
	if text := e.Text(); text != "" {
		attributes += fmt.Sprintf(", label=%s, fontcolor=%q", quote(" "+text+" "), cmp.Or(e.Change.Colour(), architecture.Ink))
	}
	if len(first.Children) > 0 {
		attributes += fmt.Sprint(", ltail=cluster_n", first.Index)
	}
	if len(second.Children) > 0 {
		attributes += fmt.Sprint(", lhead=cluster_n", second.Index)
	}
	d.line(1, "n%d -> n%d [%s, dir=%s]", cells.lastCard(first).Index, cells.firstCard(second).Index, attributes, direction)
}
