package graph_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
)

// build makes a graph from edges written "READER KIND READ". Every node is declared.
func build(lines ...string) *graph.Graph {
	objects, byID := map[string]*graph.Object{}, map[string]*graph.Node{}
	var nodes []*graph.Node
	node := func(id string) *graph.Node {
		if ref := addrs.MustParse(id); byID[id] == nil {
			if objects[ref.Object.String()] == nil {
				objects[ref.Object.String()] = &graph.Object{Addr: ref.Object}
			}
			byID[id] = &graph.Node{Object: objects[ref.Object.String()], Path: ref.Path, Declared: true}
			nodes = append(nodes, byID[id])
		}
		return byID[id]
	}
	var edges []graph.Edge
	for _, line := range lines {
		words := strings.Fields(line)
		e := graph.Edge{Reader: node(words[0]), Read: node(words[2]), Incidental: words[1] == "incidental"}
		for e.Kind < graph.Ordering && e.Kind.String() != words[1] {
			e.Kind++
		}
		edges = append(edges, e)
	}
	return graph.New(graph.AttributeLevel, nodes, edges)
}

func wantEdges(t *testing.T, edges []graph.Edge, want ...string) {
	t.Helper()
	var got []string
	for _, e := range edges {
		got = append(got, fmt.Sprint(e.Reader, " ", e.Kind, " ", e.Read))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func find(g *graph.Graph, address string) []*graph.Node { return g.Find(addrs.MustParse(address)) }

func TestWorksWithGonum(t *testing.T) {
	g := build("x.b.f value local.l", "x.b.f computed local.l", "x.b.f value local.l", "local.l value var.v")
	wantEdges(t, g.AllEdges(), "local.l value var.v", "x.b.f value local.l", "x.b.f computed local.l")
	sorted, err := topo.Sort(g)
	if got := fmt.Sprint(sorted, err); got != "[x.b.f local.l var.v] <nil>" {
		t.Errorf("sorted: %s", got)
	}
	local, reader := find(g, "local.l")[0].ID(), find(g, "x.b.f")[0].ID()
	if got := fmt.Sprint(gonum.NodesOf(g.To(local)), gonum.NodesOf(g.From(reader))); got != "[x.b.f] [local.l]" {
		t.Errorf("neighbours: %s", got)
	}
	if g.HasEdgeFromTo(local, reader) || !g.HasEdgeBetween(local, reader) || g.Node(9) != nil || g.From(-1).Len() != 0 {
		t.Error("edges have no direction, or nodes exist that should not")
	}
}

func TestAResultTakesItsSurestRouteNotItsShortest(t *testing.T) {
	g := build("x.r.f ordering var.v", "x.r.f value local.a", "local.a value local.b", "local.b instances var.v", "x.s.f computed x.r.f")
	var got []string
	for _, r := range g.Impact(find(g, "var.v")...) {
		got = append(got, fmt.Sprint(r.Certainty, r.Via(4)))
	}
	// The last route has five nodes, so local.b is left out.
	want := "direct [var.v local.b local.a], direct [var.v local.b], direct [var.v local.b local.a x.r.f], possible [var.v local.a x.r.f x.s.f]"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
	wantEdges(t, g.Why(find(g, "x.r.f"), find(g, "local.b")), "x.r.f value local.a", "local.a value local.b")
	wantEdges(t, g.Why(find(g, "var.v"), find(g, "x.r.f")))
}

func TestResourceLevelFollowsPathsNotObjects(t *testing.T) {
	g := build(
		"x.first.f value local.pair.a", "local.pair.a value x.a.id", "local.pair.b value x.b.id",
		"x.second.f value local.loop", "local.loop value local.back", "local.back value local.loop", "local.back dynamic x.b.id",
		"x.third.f incidental x.a.id", "x.third.g replace x.b.id", "x.third.h value x.b.id", "x.third.i ordering x.first.f")
	wantEdges(t, g.At(graph.ResourceLevel).AllEdges(),
		"x.first value x.a", "x.second dynamic x.b", "x.third value x.b", "x.third replace x.b", "x.third ordering x.first")
}

func TestObjectLevelWaitsForAllOfAModule(t *testing.T) {
	g := build("x.r.depends_on ordering module.m", "module.m ordering module.m.x.inner", "module.m.# instances var.n")
	wantEdges(t, g.At(graph.ObjectLevel).AllEdges(),
		"module.m instances var.n", "x.r ordering module.m", "x.r ordering module.m.x.inner", "module.m.x.inner ordering module.m")
	if cycles := g.Cycles(); len(cycles) > 0 {
		t.Errorf("a module's start and end make a cycle: %v", cycles)
	}
}

func TestOneShortestLoopForEachCycle(t *testing.T) {
	g := build(
		"local.a value local.b", "local.b value local.c", "local.c value local.a", "local.c value local.b",
		"x.p.f value x.q.f", "x.q.g value x.p.g",
		"local.m opaque local.n", "local.n value local.m")
	cycles := g.Cycles()
	if len(cycles) != 2 {
		t.Fatalf("got %d cycles, want 2", len(cycles))
	}
	wantEdges(t, cycles[0], "local.b value local.c", "local.c value local.b")
	wantEdges(t, cycles[1], "x.p.f value x.q.f", "x.q.g value x.p.g")
}

// Without keys Find searches by halves, and with one it looks at every object.
func TestFindInModules(t *testing.T) {
	edges := []string{
		"module.a value var.v", "module.a.x.r value var.v", "module.a.module.b.x.r value var.v",
		"module.ab.x.r value var.v", "module.b.x.r value var.v", "x.r value var.v",
	}
	for _, g := range []*graph.Graph{build(edges...), build(append(edges, "y.keyed[0] value var.v")...)} {
		for address, want := range map[string]string{
			"module.a":          "[module.a module.a.x.r module.a.module.b.x.r]",
			`module.a["k"]`:     "[module.a module.a.x.r module.a.module.b.x.r]",
			"module.a.module.b": "[module.a.module.b.x.r]",
			"module.b[0].x.r":   "[module.b.x.r]",
			"x.r[1]":            "[x.r]",
			"x.q":               "[]",
			"module.c":          "[]",
			"module.c.x.r":      "[]",
		} {
			if got := fmt.Sprint(find(g, address)); got != want {
				t.Errorf("Find(%s) = %s, want %s", address, got, want)
			}
		}
	}
}
