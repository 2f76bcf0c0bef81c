package dot

import (
	"fmt"
	"strings"

	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

const fontSize = 14

// Graphviz expands backslash sequences and entities in both sorts of string.
var (
	stringEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	textEscaper   = strings.NewReplacer(`\`, `\\`, "&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "]", "&#93;")
)

func quote(text string) string { return `"` + stringEscaper.Replace(text) + `"` }

// escape prepares text for an HTML-like label, in which none may be empty.
func escape(text string) string {
	if text == "" {
		return " "
	}
	return textEscaper.Replace(text)
}

func table(attributes string, rows ...string) string {
	return `<table border="0" ` + attributes + "><tr>" + strings.Join(rows, "</tr><tr>") + "</tr></table>"
}

// room returns the points to leave for text of some size.
func room(text string, size int, bold bool) int {
	return sheet.Line{Text: text, Size: size, Bold: bold}.Width()
}

// textCell returns a table cell with room for its text.
func textCell(align, text string, size int, bold bool) string {
	content := escape(text)
	if bold {
		content = "<b>" + content + "</b>"
	}
	if size != fontSize {
		content = fmt.Sprintf(`<font point-size="%d">%s</font>`, size, content)
	}
	return fmt.Sprintf(`<td%s width="%d">%s</td>`, align, room(text, size, bold), content)
}

// The alignments of a cell.
const (
	centred = ""
	left    = ` align="left"`
)

func nodeLabel(n *diagram.Node) string {
	rows := []string{textCell(centred, n.Heading, fontSize, true), textCell(centred, n.Name, fontSize, false)}
	if n.Detail != "" {
		rows = append(rows, textCell(centred, n.Detail, 12, false))
	}
	return "<" + table(`cellpadding="0"`, rows...) + ">"
}

func boxLabel(box *diagram.Box) string {
	return "<" + table(`cellpadding="1"`, textCell(left, box.Label, 16, true)) + ">"
}
