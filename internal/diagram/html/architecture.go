package html

import (
	"cmp"
	"io"

	"github.com/refgraph/refgraph/internal/diagram/architecture"
)

// architectureData is a diagram as the script reads it;
// assets/script/architecture/types.js describes each field.
type architectureData struct {
	Nodes list[nodeRow]  `json:"nodes"`
	Edges list[arrowRow] `json:"edges"`
	Notes list[string]   `json:"notes"`
}

type nodeRow struct {
	ID        string            `json:"id"`
	Label     string            `json:"label"`
	Captions  list[string]      `json:"captions"`
	Parent    int               `json:"parent"`
	Change    string            `json:"change"`
	Resources list[resourceRow] `json:"resources"`
}

type resourceRow struct {
	Address string `json:"address"`
	Place   string `json:"place"`
	Change  string `json:"change"`
}

type arrowRow struct {
	From     int    `json:"from"`
	To       int    `json:"to"`
	Meaning  string `json:"meaning"`
	Label    string `json:"label"`
	Both     bool   `json:"both"`
	Possible bool   `json:"possible"`
	Change   string `json:"change"`
}

// WriteArchitecture writes the page of an architecture view. It shows svg, which
// is what svg.Draw made of the layout of d, and lists what each node stands for.
func WriteArchitecture(w io.Writer, d *architecture.Diagram, svg []byte) error {
	data := architectureData{Notes: d.Notes}
	for _, n := range d.Nodes {
		row := nodeRow{ID: n.ID, Label: n.Label(), Captions: n.Captions, Parent: none, Change: changeText(n.Change, n.Possible)}
		if n.Parent != nil {
			row.Parent = n.Parent.Index
		}
		for _, r := range n.Resources {
			row.Resources = append(row.Resources, resourceRow{r.Address, r.Where, changeText(r.Change, r.Possible)})
		}
		data.Nodes = append(data.Nodes, row)
	}
	for _, e := range d.Edges {
		data.Edges = append(data.Edges, arrowRow{e.From.Index, e.To.Index, e.Kind.Meaning(), e.Label, e.Both, e.Possible, e.Change.String()})
	}
	return page{
		title: cmp.Or(d.Title, "Architecture"), entry: "assets/script/architecture/main.js", data: data, picture: string(svg),
		notices: append(notices(drawingLibraries()), notice{[]library{"Lucide"}, architecture.IconNotice}),
	}.write(w)
}

func changeText(c architecture.Change, possible bool) string {
	if possible && c != architecture.Unchanged {
		return "may be " + c.String()
	}
	return c.String()
}
