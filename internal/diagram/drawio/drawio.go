// Package drawio writes a sheet as an uncompressed diagrams.net file, for a person
// to finish: what lies in a box moves with it, and arrows follow their ends.
//
// The format is described at https://www.drawio.com/docs/reference/file-format/.
package drawio

import (
	"encoding/xml"
	"io"

	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// Write writes s. The id of a cell is made from that of its shape or arrow.
func Write(w io.Writer, s *sheet.Sheet) error {
	cells := []any{cell{ID: rootID}, cell{ID: layerID, Parent: rootID}}
	for _, shapes := range [][]*sheet.Shape{s.Legend.Shapes, s.Shapes} {
		for _, shape := range shapes {
			cells = append(cells, vertexOf(shape))
		}
	}
	for _, arrows := range [][]*sheet.Arrow{s.Legend.Arrows, s.Arrows} {
		for _, arrow := range arrows {
			cells = append(cells, edgeOf(arrow))
		}
	}
	document := file{Host: "refgraph", Notice: s.Notice, Page: page{
		ID: "refgraph", Name: s.Title,
		Model: model{Grid: 1, GridSize: 10, Page: 1, Width: s.Width, Height: s.Height, Background: "#FFFFFF", Root: root{cells}},
	}}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// The two cells that every page starts with.
const (
	rootID  = "0"
	layerID = "1"
)

type file struct {
	XMLName xml.Name `xml:"mxfile"`
	Host    string   `xml:"host,attr"`
	Page    page     `xml:"diagram"`
	Notice  string   `xml:",comment"`
}

type page struct {
	ID    string `xml:"id,attr"`
	Name  string `xml:"name,attr"`
	Model model  `xml:"mxGraphModel"`
}

type model struct {
	Grid       int    `xml:"grid,attr"`
	GridSize   int    `xml:"gridSize,attr"`
	Page       int    `xml:"page,attr"`
	Width      int    `xml:"pageWidth,attr"`
	Height     int    `xml:"pageHeight,attr"`
	Background string `xml:"background,attr"`
	Root       root   `xml:"root"`
}

type root struct {
	Cells []any // of cell and object
}

// An object gives a cell its id, and its label and tooltip, which are both HTML.
type object struct {
	XMLName xml.Name `xml:"UserObject"`
	ID      string   `xml:"id,attr"`
	Label   string   `xml:"label,attr"`
	Tooltip string   `xml:"tooltip,attr,omitempty"`
	Cell    cell
}

type cell struct {
	XMLName  xml.Name  `xml:"mxCell"`
	ID       string    `xml:"id,attr,omitempty"`
	Style    string    `xml:"style,attr,omitempty"`
	Vertex   int       `xml:"vertex,attr,omitempty"`
	Edge     int       `xml:"edge,attr,omitempty"`
	Parent   string    `xml:"parent,attr,omitempty"`
	Source   string    `xml:"source,attr,omitempty"`
	Target   string    `xml:"target,attr,omitempty"`
	Geometry *geometry `xml:"mxGeometry"`
}

// A geometry is measured from the top left corner of the cell's parent.
type geometry struct {
	X        int        `xml:"x,attr,omitempty"`
	Y        int        `xml:"y,attr,omitempty"`
	Width    int        `xml:"width,attr,omitempty"`
	Height   int        `xml:"height,attr,omitempty"`
	Relative int        `xml:"relative,attr,omitempty"`
	As       string     `xml:"as,attr"`
	Points   []point    `xml:"mxPoint"`
	Via      *waypoints `xml:"Array"`
}

type waypoints struct {
	As     string  `xml:"as,attr"`
	Points []point `xml:"mxPoint"`
}

type point struct {
	X  int    `xml:"x,attr"`
	Y  int    `xml:"y,attr"`
	As string `xml:"as,attr,omitempty"`
}
