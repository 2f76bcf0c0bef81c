package svg_test

import (
	"bytes"
	"slices"
	"sync"
	"testing"

	"github.com/refgraph/refgraph/export"
	"github.com/refgraph/refgraph/export/svg"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/testutil/picturetest"
)

func TestEveryNodeHasItsTextAndTooltip(t *testing.T) {
	for _, name := range []string{"kinds", "hostile"} {
		g := picturetest.Graph(t, picturetest.Archive(t, name), true)
		for _, level := range []graph.Level{graph.ResourceLevel, graph.ModuleLevel, graph.ObjectLevel, graph.AttributeLevel} {
			view := export.View{Title: "</title>&x;\\N\x01", Level: level}
			var out bytes.Buffer
			if err := svg.Write(t.Context(), &out, g, view); err != nil {
				t.Fatalf("%s at the %s level: %v", name, level, err)
			}
			nodes, edges := picturetest.Shapes(t, out.Bytes())
			p, _ := diagram.New(g, diagram.View(view))
			for _, e := range p.Edges {
				if want := (picturetest.Shape{Tooltip: e.Reader.Address + " → " + e.Read.Address}); !slices.Contains(edges, want) {
					t.Errorf("%s at the %s level: no edge is %q", name, level, want)
				}
			}
			for _, n := range p.Nodes {
				want := picturetest.Shape{Tooltip: n.Address + " (" + n.Where + ")", Text: picturetest.Text(n.Heading, n.Name, n.Detail)}
				if !slices.Contains(nodes, want) {
					t.Errorf("%s at the %s level: no node is %q", name, level, want)
				}
			}
		}
	}
}

func TestConcurrentWritesAgree(t *testing.T) {
	g := picturetest.Graph(t, picturetest.Archive(t, "kinds"), false)
	var outs [4]bytes.Buffer
	var writers sync.WaitGroup
	for i := range outs {
		writers.Go(func() {
			if err := svg.Write(t.Context(), &outs[i], g, export.View{}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	for i := range outs {
		if outs[i].String() != outs[0].String() {
			t.Errorf("write %d differs from the first", i)
		}
	}
}
