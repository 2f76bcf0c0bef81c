package html

import (
	"cmp"
	"fmt"
	"io"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// architectureData is a diagram as the script reads it;
// assets/script/architecture/types.js describes each field.
type architectureData struct {
	Nodes       list[nodeRow]          `json:"nodes"`
	Edges       list[arrowRow]         `json:"edges"`
	Undrawn     list[arrowRow]         `json:"undrawn"`
	Notes       list[string]           `json:"notes"`
	Key         list[keyRow]           `json:"key"`
	Base        string                 `json:"base"`
	Diagnostics list[graph.Diagnostic] `json:"diagnostics"`
}

type nodeRow struct {
	ID        string            `json:"id"`
	Label     string            `json:"label"`
	Captions  list[string]      `json:"captions"`
	Parent    int               `json:"parent"`
	Change    *changeRow        `json:"change,omitempty"`
	Resources list[resourceRow] `json:"resources"`
}

type resourceRow struct {
	Address string       `json:"address"`
	Place   string       `json:"place"`
	Names   list[string] `json:"names"`
	Folded  bool         `json:"folded"`
	Change  *changeRow   `json:"change,omitempty"`
}

type arrowRow struct {
	From     int        `json:"from"`
	To       int        `json:"to"`
	Meaning  string     `json:"meaning"`
	Label    string     `json:"label"`
	Both     bool       `json:"both"`
	Possible bool       `json:"possible"`
	Change   *changeRow `json:"change,omitempty"`
}

type changeRow struct {
	Name     string `json:"name"`
	Possible bool   `json:"possible"`
	Gravity  int    `json:"gravity"`
	Colour   string `json:"colour"`
}

type keyRow struct {
	Meaning string  `json:"meaning"`
	Colour  string  `json:"colour"`
	Width   float64 `json:"width"`
	Dashes  string  `json:"dashes"`
	Fill    string  `json:"fill"`
	IsArrow bool    `json:"isArrow"`
}

// WriteArchitecture writes the page of an architecture view, and lists what each
// node stands for. It shows svg, the drawing of d without the title and the key,
// for which the page has places that do not move.
func WriteArchitecture(w io.Writer, d *architecture.Diagram, svg []byte, diagnostics graph.Diagnostics) error {
	data := architectureData{Notes: d.Notes, Base: d.Base, Diagnostics: list[graph.Diagnostic](diagnostics), Edges: arrowRows(d.Edges), Undrawn: arrowRows(d.Undrawn())}
	for _, n := range d.Nodes {
		row := nodeRow{ID: n.ID, Label: n.Label(), Captions: n.Captions, Parent: none, Change: changeOf(n.Change, n.Possible)}
		if n.Parent != nil {
			row.Parent = n.Parent.Index
		}
		for i, r := range n.Resources {
			row.Resources = append(row.Resources, resourceRow{r.Address, r.Where, r.Names, i >= n.Own(), changeOf(r.Change, r.Possible)})
		}
		data.Nodes = append(data.Nodes, row)
	}
	for _, entry := range d.Key() {
		row := keyRow{Meaning: entry.Meaning, Colour: entry.Stroke.Colour, Width: entry.Stroke.Width, Fill: entry.Fill, IsArrow: entry.Head != sheet.NoHead}
		if dash := entry.Stroke.Dash; dash != (sheet.Dash{}) {
			row.Dashes = fmt.Sprint(dash.On, ",", dash.Off)
		}
		data.Key = append(data.Key, row)
	}
	return page{
		title: cmp.Or(d.Title, "Architecture"), entry: "assets/script/architecture/main.js", data: data, picture: string(svg),
		notices: append(notices(drawingLibraries()), notice{[]library{"Lucide"}, architecture.IconNotice}),
	}.write(w)
}

func arrowRows(edges []architecture.Edge) (rows []arrowRow) {
	for _, e := range edges {
		rows = append(rows, arrowRow{e.From.Index, e.To.Index, e.Kind.Meaning(), e.Label, e.Both, e.Possible, changeOf(e.Change, false)})
	}
	return rows
}

func changeOf(c architecture.Change, possible bool) *changeRow {
	if c == architecture.Unchanged {
		return nil
	}
	return &changeRow{c.String(), possible, int(c), c.Colour()}
}
