package mermaid

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/diagram/architecture"
)

// WriteArchitecture writes d as a flowchart, made smaller where Mermaid would refuse it.
func WriteArchitecture(w io.Writer, d *architecture.Diagram) error {
	_, err := io.WriteString(w, ArchitectureWithin(d, maxBytes))
	return err
}

// ArchitectureWithin is [Within] for the architecture view.
func ArchitectureWithin(d *architecture.Diagram, limit int) string {
	return fit(d, limit, func(d *architecture.Diagram) (int, int) { return len(d.Nodes), len(d.Edges) }, (*architecture.Diagram).Within, architectureChart)
}

var (
	kindArrows = map[architecture.Kind]string{
		architecture.Flow: "==>", architecture.Traffic: "==>", architecture.Peering: "==>", architecture.Route: "-.->", architecture.Access: "-->", architecture.Uses: "-->",
	}
	kindLooks = map[architecture.Kind]string{architecture.Traffic: "Thick", architecture.Route: "Dotted", architecture.Uses: "Thin"}
)

func architectureChart(d *architecture.Diagram) string {
	m := new(writer)
	m.line("flowchart LR")
	m.line("  %s", architectureSettings)
	for _, n := range d.Top() {
		m.card(n, "  ")
	}
	for _, e := range d.Edges {
		arrow, text := kindArrows[e.Kind], e.Text()
		if (kindLooks[e.Kind] == "" || d.Bare) && e.Label == "" {
			text = strings.TrimSpace(text + " " + e.Kind.Meaning())
		}
		if e.Both {
			arrow = "<" + arrow
		}
		if text != "" {
			arrow += `|"` + escape(text) + `"|`
		}
		m.line("  n%d %s n%d", e.From.Index, arrow, e.To.Index)
	}
	var lines []string
	if d.Title != "" {
		lines = append(lines, "<b>"+escape(d.Title)+"</b>")
	}
	for _, line := range slices.Concat(d.Legend(kindLooks), d.Notes) {
		lines = append(lines, escape(line))
	}
	if !d.Bare {
		m.captionNode(lines)
	}
	var styles classes
	for _, n := range d.Nodes {
		styles.add(cardStyle(n), fmt.Sprint("n", n.Index))
	}
	m.classDefinitions(styles)
	return m.String()
}

// architectureSettings keeps a box's title on one line, and clear of what the box holds.
const architectureSettings = `%%{init: {"flowchart": {"wrappingWidth": 400, "subGraphTitleMargin": {"top": 4, "bottom": 8}}}}%%`

func (m *writer) card(n *architecture.Node, indent string) {
	lines := []string{"<b>" + escape(n.Heading) + "</b>"}
	for _, line := range slices.Concat([]string{n.Detail}, n.Captions, []string{n.Banner()}) {
		// A box has room for one line.
		if line != "" && (len(n.Children) == 0 || line == n.Detail || line == n.Banner() || strings.HasPrefix(line, architecture.FoldedChanges)) {
			lines = append(lines, escape(line))
		}
	}
	if len(n.Children) == 0 {
		m.line(`%sn%d("%s")`, indent, n.Index, strings.Join(lines, "<br>"))
		return
	}
	m.line(`%ssubgraph n%d["%s"]`, indent, n.Index, strings.Join(lines, " "))
	for _, child := range n.Children {
		m.card(child, indent+"  ")
	}
	m.line("%send", indent)
}

func cardStyle(n *architecture.Node) string {
	line, more := n.Colour.Strong, ""
	if n.Change != architecture.Unchanged {
		line, more = n.Change.Colour(), ",stroke-width:4px"
	}
	if n.Dashed {
		more += ",stroke-dasharray:5 3"
	}
	if n.Box {
		// Nearly clear, so as to suit a light page and a dark one.
		return "fill:" + n.Colour.Strong + "14,stroke:" + line + more
	}
	return "fill:" + architecture.CardFill + ",stroke:" + line + ",color:" + architecture.Ink + more
}
