package diagram

import (
	"strings"
	"testing"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/testutil/picturetest"
)

// outline lists each node, starred if marked, with what it points at.
func outline(p *Picture) string {
	var lines []string
	for _, n := range p.Nodes {
		line := n.Address
		if n.Marked {
			line += "*"
		}
		for _, e := range p.Edges {
			if e.Reader == n {
				line += [...]string{Replace: " =>", Direct: " ->", Possible: " ?>", Ordering: " .>"}[e.Stroke] + e.Read.Address
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func mustDraw(t *testing.T, g *graph.Graph, view View) *Picture {
	t.Helper()
	p, err := New(g, view)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

const (
	chain = `
variable "v" { type = object({ p = string, q = string }) }
resource "x" "a" { p = var.v.p }
resource "x" "b" { in = x.a.id }
resource "x" "c" { in = x.b.id }
resource "x" "d" { in = x.c.id }
resource "x" "side" { in = [x.a.id, var.v.q] }`

	nested = `
resource "x" "a" {}
module "m" {
  source = "./m"
  in     = x.a.id
}
resource "x" "z" { in = module.m.out }
-- m/main.tf --
variable "in" {}
resource "x" "own" {}
module "n" {
  source = "../n"
  in     = [var.in, x.own.id]
}
output "out" { value = module.n.out }
-- n/main.tf --
variable "in" {}
resource "x" "deep" { in = var.in }
output "out" { value = x.deep.id }`

	hiddenBetween = `
resource "x" "a" {}
resource "x" "off" {
  count = 0
  in    = x.a.id
}
data "x" "d" { in = x.a.id }
resource "x" "via_data" { in = data.x.d.id }
resource "x" "via_off" { in = x.off[*].id }`
)

func TestViews(t *testing.T) {
	moduleM := []addrs.Module{{{Name: "m"}}}
	for _, c := range []struct {
		name, config   string
		view           View
		focus, exclude []string
		want, note     string
	}{
		{name: "links pass a data source but not a disabled resource", config: hiddenBetween,
			want: "x.a; x.via_data ->x.a; x.via_off", note: "Hidden: 1 disabled resource, 1 data source. Show them with --all."},
		{name: "all", config: hiddenBetween, view: View{All: true},
			want: "data.x.d ->x.a; x.a; x.off ->x.a; x.via_data ->data.x.d; x.via_off ->x.off"},
		{name: "excluding a disabled resource does not revive its links", config: hiddenBetween, exclude: []string{"x.off"},
			want: "x.a; x.via_data ->x.a; x.via_off"},
		{name: "a hidden object is drawn when it is the focus", config: hiddenBetween, focus: []string{"x.off"},
			want: "x.a; x.off* ->x.a; x.via_off ->x.off"},
		{name: "a focus does not reach through a disabled resource", config: hiddenBetween, focus: []string{"x.a"},
			want: "x.a*; x.via_data ->x.a"},
		{name: "a disabled module passes nothing on", want: "x.a; x.z", config: `
resource "x" "a" {}
module "m" {
  source = "./m"
  count  = 0
  in     = x.a.id
}
resource "x" "z" { in = module.m[*].out }
-- m/main.tf --
variable "in" {}
output "out" { value = var.in }`},
		{name: "flow is by attribute", want: "x.a; x.b; x.c ->x.a", config: `
resource "x" "a" {}
resource "x" "b" {}
locals { both = { a = x.a.id, b = x.b.id } }
resource "x" "c" { in = local.both.a }`},
		{name: "an implied edge goes, a replacement stays", note: "1 implied edge",
			want: "x.a; x.b ->x.a; x.c ->x.b; x.d =>x.a ->x.c", config: `
resource "x" "a" {}
resource "x" "b" { in = x.a.id }
resource "x" "c" { in = [x.a.id, x.b.id] }
resource "x" "d" {
  in = [x.a.id, x.c.id]
  lifecycle { replace_triggered_by = [x.a] }
}`},
		{name: "mere order implies no read", want: "x.a; x.b ->x.a; x.c ->x.a .>x.b", config: `
resource "x" "a" {}
resource "x" "b" { in = x.a.id }
resource "x" "c" {
  in         = x.a.id
  depends_on = [x.b]
}`},
		{name: "a cycle made by folding keeps its edges", view: View{Fold: moduleM},
			want: "module.m ->x.b; x.b ->module.m; x.c ->module.m; x.d ->x.c", config: `
module "m" {
  source = "./m"
  in     = x.b.id
}
resource "x" "b" { in = module.m.out }
resource "x" "c" { in = module.m.out }
resource "x" "d" { in = [x.b.id, x.c.id] }
-- m/main.tf --
variable "in" {}
resource "x" "first" {}
resource "x" "last" { in = var.in }
output "out" { value = x.first.id }`},
		{name: "exclude keeps the links through, which a computed id makes possible", config: chain, exclude: []string{"x.b", "x.c"},
			want: "x.a; x.d ?>x.a; x.side ->x.a", note: "2 resources excluded"},
		{name: "focus goes both ways, not sideways", config: chain, focus: []string{"x.c"},
			want: "x.a; x.b ->x.a; x.c* ->x.b; x.d ->x.c", note: "1 resource outside the focus"},
		{name: "depth", config: chain, focus: []string{"x.c"}, view: View{Depth: 1}, want: "x.b; x.c* ->x.b; x.d ->x.c"},
		{name: "focus alone", config: chain, focus: []string{"x.c"}, view: View{Depth: -1}, want: "x.c*"},
		{name: "what is excluded is no hop", config: chain, focus: []string{"x.d"}, exclude: []string{"x.c"}, view: View{Depth: 1},
			want: "x.b; x.d* ?>x.b"},
		{name: "focus on a path of a variable", config: chain, focus: []string{"var.v.q"}, want: "x.side ->var.v; var.v*"},
		{name: "focus on a module marks its resources", config: nested, focus: []string{"module.m.module.n"}, view: View{Depth: -1},
			want: "module.m.module.n.x.deep*"},
		{name: "fold", config: nested, view: View{Fold: moduleM}, want: "module.m ->x.a; x.a; x.z ->module.m", note: "--open module.m"},
		{name: "fold at the object level", config: nested, view: View{Fold: moduleM, Level: graph.ObjectLevel},
			want: "module.m ->x.a; x.a; x.z ->module.m"},
		{name: "module level", config: nested, view: View{Level: graph.ModuleLevel},
			want: "module.m; module.m.module.n ->module.m", note: "2 resources of the root module"},
		{name: "attribute level", config: chain, focus: []string{"var.v.q"}, view: View{Level: graph.AttributeLevel, Depth: 1},
			want: "x.side.in ->var.v.q; var.v*; var.v.q*"},
		{name: "no module falls back to resources", config: `resource "x" "a" {}`, view: View{Level: graph.ModuleLevel},
			want: "x.a", note: "no module call"},
		{name: "no instance falls back to all", config: `resource "x" "a" { count = 0 }`, want: "x.a", note: "hidden by default"},
		{name: "no resource falls back to objects", config: "variable \"v\" {}\noutput \"o\" { value = var.v }",
			want: "output.o ->var.v; var.v", note: "no resource"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := picturetest.Graph(t, "-- main.tf --\n"+c.config, false)
			c.view.Focus, c.view.Exclude = picturetest.Find(t, g, c.focus...), picturetest.Find(t, g, c.exclude...)
			p := mustDraw(t, g, c.view)
			if got := outline(p); got != c.want {
				t.Errorf("%s\n got %s\nwant %s", c.config, got, c.want)
			}
			if notes := strings.Join(p.Notes, "\n"); !strings.Contains(notes, c.note) {
				t.Errorf("notes %q lack %q", notes, c.note)
			}
		})
	}
}

func TestUnusableViews(t *testing.T) {
	g, another := picturetest.Graph(t, "-- main.tf --\n"+chain, false), picturetest.Graph(t, "-- main.tf --\n"+chain, false)
	for want, view := range map[string]View{
		"unknown level": {Level: "block"}, "unknown direction": {Direction: "up"}, "another graph": {Focus: another.AllNodes()},
	} {
		if _, err := New(g, view); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := New(g.At(graph.ResourceLevel), View{}); err == nil {
		t.Error("a resource-level graph was accepted")
	}
}

func TestRestrict(t *testing.T) {
	g := picturetest.Graph(t, "-- main.tf --\n"+nested, false)
	for _, c := range []struct {
		level          graph.Level
		depth          int
		focus, exclude []string
		want           string
	}{
		{graph.ResourceLevel, 0, nil, []string{"module.m"}, "x.a x.z; x.z->x.a"},
		{graph.ResourceLevel, 1, []string{"x.z"}, nil, "x.z module.m.module.n.x.deep; x.z->module.m.module.n.x.deep"},
		{graph.ObjectLevel, 1, []string{"x.z"}, []string{"module.m.output.out"}, "x.z module.m.module.n.output.out; x.z->module.m.module.n.output.out"},
		{graph.AttributeLevel, 1, []string{"module.m.var.in"}, []string{"module.m.module.n.var.in"},
			"x.a.id module.m.var.in module.m.module.n.x.deep.in; module.m.var.in->x.a.id module.m.module.n.x.deep.in->module.m.var.in"},
		{graph.ModuleLevel, -1, []string{"module.m.x.own"}, nil, "module.m; "},
	} {
		restricted, err := Restrict(g, View{Level: c.level, Depth: c.depth, Focus: picturetest.Find(t, g, c.focus...), Exclude: picturetest.Find(t, g, c.exclude...)})
		if err != nil {
			t.Fatal(err)
		}
		var nodes, edges []string
		for _, n := range restricted.AllNodes() {
			nodes = append(nodes, n.String())
		}
		for _, e := range restricted.AllEdges() {
			edges = append(edges, e.Reader.String()+"->"+e.Read.String())
		}
		if got := strings.Join(nodes, " ") + "; " + strings.Join(edges, " "); got != c.want {
			t.Errorf("%s level, focus %v, exclude %v:\n got %s\nwant %s", c.level, c.focus, c.exclude, got, c.want)
		}
	}
}
