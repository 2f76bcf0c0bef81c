package draw

import (
	"fmt"
	"strings"

	"github.com/refgraph/refgraph/internal/picture"
)

// Graphviz expands backslash sequences and entities in both sorts of string.
var (
	stringEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	textEscaper   = strings.NewReplacer(`\`, `\\`, "&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "]", "&#93;")
)

func dotString(text string) string { return `"` + stringEscaper.Replace(text) + `"` }

// dotText escapes text for an HTML-like label, in which none may be empty.
func dotText(text string) string {
	if text == "" {
		return " "
	}
	return textEscaper.Replace(text)
}

func table(attributes string, rows ...string) string {
	return `<table border="0" ` + attributes + "><tr>" + strings.Join(rows, "</tr><tr>") + "</tr></table>"
}

func leftCell(content string) string { return `<td align="left">` + content + "</td>" }

func dotLabel(n *picture.Node) string {
	rows := []string{"<td><b>" + dotText(n.Heading) + "</b></td>", "<td>" + dotText(n.Name) + "</td>"}
	if n.Detail != "" {
		rows = append(rows, `<td><font point-size="12">`+dotText(n.Detail)+"</font></td>")
	}
	return "<" + table(`cellpadding="0"`, rows...) + ">"
}

func dotTitle(p *picture.Picture) string {
	rows := []string{leftCell(dotText(p.Summary))}
	if p.Title != "" {
		rows = []string{leftCell(`<font point-size="24" color="` + ink + `"><b>` + dotText(p.Title) + "</b></font>"), rows[0]}
	}
	return "<" + table(`cellspacing="0" cellpadding="3"`, rows...) + ">"
}

func dotFooter(p *picture.Picture) string {
	var rows, swatches, samples []string
	for _, f := range p.Families {
		swatches = append(swatches, fmt.Sprintf(`<td width="16" height="16" fixedsize="true" border="1" bgcolor=%q color=%q></td>`, f.Fill, f.Stroke),
			leftCell(" "+dotText(f.Name)+"   "))
	}
	for _, s := range p.Strokes() {
		samples = append(samples, "<td>"+dotSample(s)+"</td>", leftCell(" "+s.Meaning()+"   "))
	}
	for _, cells := range [][]string{swatches, samples} {
		if len(cells) > 0 {
			rows = append(rows, leftCell(table(`align="left" cellspacing="2" cellpadding="0" fixedsize="true" width="1" height="1"`, strings.Join(cells, ""))))
		}
	}
	for _, text := range append([]string{p.Key}, p.Notes...) {
		if text != "" {
			rows = append(rows, leftCell(dotText(text)))
		}
	}
	if len(rows) == 0 {
		return `""`
	}
	return "<" + table(`cellspacing="2" cellpadding="2"`, rows...) + ">"
}

func dotSample(s picture.Stroke) string { return strokeSamples[s] }

var strokeSamples = [...]string{picture.Replace: "━━◆", picture.Direct: "──▶", picture.Possible: "– – ▶", picture.Ordering: "····▷"}
