package svg_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/diagram/layout"
	"github.com/refgraph/refgraph/internal/diagram/mermaid"
	"github.com/refgraph/refgraph/internal/diagram/svg"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/testutil"
	"github.com/refgraph/refgraph/internal/testutil/picturetest"
)

// Each key becomes the name and the range of a box, and the port of an arrow.
const hostileNetworks = `
-- networks.tf --
resource "aws_vpc" "empty" {
  for_each   = local.keys
  cidr_block = each.key
}
resource "aws_vpc" "this" { for_each = local.keys }
resource "aws_elb" "this" {
  for_each  = local.keys
  vpc_id    = aws_vpc.this[each.key].id
  instances = [aws_instance.this.id]
  listener { instance_port = each.key }
}
resource "aws_instance" "this" {}
`

func TestArchitectureTextStaysText(t *testing.T) {
	source := config.Source{FS: testutil.FS(picturetest.Archive(t, "hostile") + hostileNetworks)}
	root, err := analysis.Load(config.NewLoader(source, nil), ".", analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	d := architecture.New(system.Of(root.Evaluator()), architecture.View{Title: `<i>"\N&`, All: true})
	s, err := layout.Arrange(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	drawn := svg.Draw(s)
	shapes, _ := picturetest.Shapes(t, drawn)
	for _, n := range d.Nodes {
		lines := slices.DeleteFunc(slices.Concat([]string{n.Heading, n.Detail}, n.Captions), func(s string) bool { return s == "" })
		if want := (picturetest.Shape{Tooltip: n.Tooltip(), Text: picturetest.Text(lines...)}); len(n.Children) == 0 && !slices.Contains(shapes, want) {
			t.Errorf("the SVG lacks %q", want)
		}
	}
	if icons := strings.Count(string(drawn), "<use "); icons != len(d.Nodes) {
		t.Errorf("%d icons for %d nodes", icons, len(d.Nodes))
	}
	testutil.Golden(t, "architecture/hostile.mmd", []byte(mermaid.ArchitectureWithin(d, 50_000)))
	if small := mermaid.ArchitectureWithin(d, 2000); len(small) > 2000 || !strings.Contains(small, "for size") {
		t.Errorf("within 2000 bytes, got\n%s", small)
	}
}
