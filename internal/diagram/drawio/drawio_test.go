package drawio_test

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/diagram/drawio"
	"github.com/refgraph/refgraph/internal/diagram/layout"
	"github.com/refgraph/refgraph/internal/diagram/sheet"
	"github.com/refgraph/refgraph/internal/diagram/svg"
	"github.com/refgraph/refgraph/internal/testutil/architecturetest"
	"github.com/refgraph/refgraph/internal/testutil/picturetest"
)

// A cell is what diagrams.net reads of a shape or an arrow.
type cell struct {
	ID      string `xml:"id,attr"`
	Label   string `xml:"label,attr"`
	Tooltip string `xml:"tooltip,attr"`
	Cell    struct {
		Style    string `xml:"style,attr"`
		Parent   string `xml:"parent,attr"`
		Source   string `xml:"source,attr"`
		Target   string `xml:"target,attr"`
		Geometry struct {
			place
			Via []place `xml:"Array>mxPoint"`
		} `xml:"mxGeometry"`
	} `xml:"mxCell"`
}

type place struct {
	X      int `xml:"x,attr"`
	Y      int `xml:"y,attr"`
	Width  int `xml:"width,attr"`
	Height int `xml:"height,attr"`
}

type cells map[string]cell

// written returns the cells of a sheet's file, each of which must have an id of its own and follow its parent.
func written(t *testing.T, s *sheet.Sheet) cells {
	t.Helper()
	var out bytes.Buffer
	var file struct {
		Cells []cell `xml:"diagram>mxGraphModel>root>UserObject"`
	}
	if err := drawio.Write(&out, s); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(out.Bytes(), &file); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	all := cells{}
	for _, c := range file.Cells {
		if all[c.ID].ID != "" {
			t.Errorf("two cells have the id %q", c.ID)
		}
		if c.Cell.Parent != "1" && all[c.Cell.Parent].style("container") != "1" {
			t.Errorf("%q is in %q, which is no container before it", c.ID, c.Cell.Parent)
		}
		all[c.ID] = c
	}
	return all
}

func (c cell) style(key string) string {
	for part := range strings.SplitSeq(c.Cell.Style, ";") {
		if value, ok := strings.CutPrefix(part, key+"="); ok {
			return value
		}
	}
	return ""
}

// rect returns where a cell is on the page.
func (all cells) rect(id string) sheet.Rect {
	if id == "1" {
		return sheet.Rect{}
	}
	outer, own := all.rect(all[id].Cell.Parent), all[id].Cell.Geometry
	return sheet.Rect{X: outer.X + own.X, Y: outer.Y + own.Y, Width: own.Width, Height: own.Height}
}

// port returns where an arrow meets one of its ends.
func (all cells) port(arrow cell, end, id string) sheet.Point {
	x, _ := strconv.ParseFloat(arrow.style(end+"X"), 64)
	y, _ := strconv.ParseFloat(arrow.style(end+"Y"), 64)
	r := all.rect(id)
	return sheet.Point{X: r.X + int(math.Round(x*float64(r.Width))), Y: r.Y + int(math.Round(y*float64(r.Height)))}
}

// shown returns the texts that a browser makes of some HTML.
func shown(t *testing.T, markup string) (texts []string) {
	t.Helper()
	document, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		t.Fatal(err)
	}
	for n := range document.Descendants() {
		if n.Type == html.TextNode {
			texts = append(texts, n.Data)
		}
	}
	return texts
}

func arranged(t *testing.T, d *architecture.Diagram) *sheet.Sheet {
	t.Helper()
	s, err := layout.Arrange(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestCellsAreWhereTheSheetHasThem(t *testing.T) {
	s := arranged(t, architecturetest.Diagram(3, 14, 20))
	all := written(t, s)
	for _, shape := range s.Shapes {
		c := all["shape:"+shape.ID]
		if got := all.rect(c.ID); got != shape.Rect {
			t.Errorf("%s is at %v, want %v", shape.ID, got, shape.Rect)
		}
		if shape.Parent != nil && c.Cell.Parent != "shape:"+shape.Parent.ID {
			t.Errorf("%s is in %q", shape.ID, c.Cell.Parent)
		}
		icon, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(c.style("image"), "data:image/svg+xml,"))
		if err != nil || xml.Unmarshal(icon, new(struct{})) != nil || !bytes.Contains(icon, []byte("<path")) {
			t.Errorf("the icon of %s is %q: %v", shape.ID, icon, err)
		}
	}
	for _, a := range s.Arrows {
		c := all["arrow:"+a.ID]
		if c.Cell.Source != "shape:"+a.From.ID || c.Cell.Target != "shape:"+a.To.ID {
			t.Fatalf("%s joins %q and %q", a.ID, c.Cell.Source, c.Cell.Target)
		}
		points, origin := []sheet.Point{all.port(c, "exit", c.Cell.Source)}, all.rect(c.Cell.Parent)
		for _, p := range c.Cell.Geometry.Via {
			points = append(points, sheet.Point{X: origin.X + p.X, Y: origin.Y + p.Y})
		}
		if points = append(points, all.port(c, "entry", c.Cell.Target)); !slices.Equal(points, a.Points) {
			t.Errorf("%s runs along %v, want %v", a.ID, points, a.Points)
		}
	}
}

func TestArchitectureTextStaysText(t *testing.T) {
	const hostile = `<img src=x>&amp;"';shape=ellipse;]]>--`
	d := architecturetest.Diagram(1, 2, 0)
	d.Title = hostile
	n := d.Nodes[0]
	n.ID, n.Heading, n.Detail, n.Captions = hostile, hostile, hostile, []string{hostile}
	d.Edges = []architecture.Edge{{From: n, To: d.Nodes[1], Kind: architecture.Uses, Label: hostile}}
	s := arranged(t, d)
	all := written(t, s)
	for id, lines := range map[string]int{"shape:title": 1, "shape:" + hostile: 3, "arrow:" + s.Arrows[0].ID: 1} {
		if got := shown(t, all[id].Label); !slices.Equal(got, slices.Repeat([]string{hostile}, lines)) {
			t.Errorf("%s shows %q", id, got)
		}
	}
	if got := shown(t, all["shape:"+hostile].Tooltip); !slices.Equal(got, []string{n.Tooltip()}) {
		t.Errorf("the tooltip shows %q", got)
	}
}

func measured(t *testing.T, archive string, view diagram.View) (*diagram.Picture, cells) {
	t.Helper()
	p, err := diagram.New(picturetest.Graph(t, archive, true), view)
	if err != nil {
		t.Fatal(err)
	}
	s, err := svg.Measure(t.Context(), p, svg.InProcess)
	if err != nil {
		t.Fatal(err)
	}
	return p, written(t, s)
}

func TestDependenciesKeepTheirTextAndArrows(t *testing.T) {
	for _, name := range []string{"kinds", "hostile"} {
		for _, level := range []graph.Level{graph.ResourceLevel, graph.ModuleLevel, graph.AttributeLevel} {
			p, all := measured(t, picturetest.Archive(t, name), diagram.View{Level: level})
			for _, n := range p.Nodes {
				if got := strings.Join(shown(t, all["shape:"+n.Address].Label), "\n"); got != picturetest.Text(n.Heading, n.Name, n.Detail) {
					t.Errorf("%s at the %s level: %s shows %q", name, level, n.Address, got)
				}
			}
			for _, e := range p.Edges {
				c := all["arrow:"+e.Reader.Address+" → "+e.Read.Address].Cell
				if c.Source != "shape:"+e.Reader.Address || c.Target != "shape:"+e.Read.Address {
					t.Errorf("%s at the %s level: the arrow from %s joins %q and %q", name, level, e.Reader.Address, c.Source, c.Target)
				}
			}
		}
	}
}

const chain = `
-- main.tf --
resource "x" "b" {}
module "m" {
  source = "./m"
  in     = x.b.id
}
-- m/main.tf --
variable "in" {}
resource "x" "c" { in = var.in }
`

func TestDependenciesHaveTheLayoutOfTheSVG(t *testing.T) {
	p, all := measured(t, chain, diagram.View{})
	drawn, err := svg.Render(t.Context(), p, svg.InProcess)
	if err != nil {
		t.Fatal(err)
	}
	numbers := func(pattern string) (x, y float64) {
		match := regexp.MustCompile(pattern).FindSubmatch(drawn)
		x, _ = strconv.ParseFloat(string(match[1]), 64)
		y, _ = strconv.ParseFloat(string(match[2]), 64)
		return x, y
	}
	left, top := numbers(`translate\((\S+) (\S+)\)`)
	for _, n := range p.Nodes {
		x, y := numbers(`(?s)<title>` + regexp.QuoteMeta(n.Address) + ` \(.*?<text text-anchor="middle" x="(\S+)" y="(\S+)"`)
		r := all.rect("shape:" + n.Address)
		if math.Abs(float64(r.Centre().X)-left-x) > 2 || top+y < float64(r.Y) || top+y > float64(r.Centre().Y) {
			t.Errorf("%s is at %v, and its first line at %g, %g", n.Address, r, left+x, top+y)
		}
	}
	if got := all["shape:module.m.x.c"].Cell.Parent; got != "shape:in module.m" {
		t.Errorf("the module's resource is in %q", got)
	}
}

func TestIDsOutlastAnEdit(t *testing.T) {
	_, before := measured(t, chain, diagram.View{})
	_, after := measured(t, chain+"-- a.tf --\nresource \"x\" \"a\" { in = x.b.id }\n", diagram.View{})
	for id, c := range before {
		if c.Tooltip != "" && (after[id].Tooltip != c.Tooltip || after[id].Cell.Parent != c.Cell.Parent) {
			t.Errorf("%s was %+v, and is %+v", id, c, after[id])
		}
	}
	if len(before) == len(after) {
		t.Error("the edit added no cell")
	}
}
