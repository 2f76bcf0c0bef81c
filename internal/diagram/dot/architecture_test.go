package dot_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/refgraph/refgraph/internal/diagram/dot"
	"github.com/refgraph/refgraph/internal/diagram/svg"
	"github.com/refgraph/refgraph/internal/testutil/architecturetest"
	"github.com/refgraph/refgraph/internal/testutil/picturetest"
)

func TestGraphvizDrawsAllOfAnArchitecture(t *testing.T) {
	const hostile = `<b>"\N&amp;]`
	for seed := range uint64(4) {
		d := architecturetest.Diagram(seed, 12, 14)
		d.Title = hostile
		d.Edges[0].Label = hostile
		var want []string
		for _, n := range d.Nodes {
			n.Heading = hostile
			if len(n.Children) == 0 {
				want = append(want, picturetest.Text(slices.Concat([]string{n.Heading, n.Detail}, n.Captions)...))
			}
		}
		var source bytes.Buffer
		if err := dot.WriteArchitecture(t.Context(), &source, d); err != nil {
			t.Fatal(err)
		}
		drawn, err := svg.InProcess(t.Context(), source.Bytes())
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, &source)
		}
		nodes, edges := picturetest.Shapes(t, drawn)
		var got []string
		for _, n := range nodes {
			got = append(got, n.Text)
		}
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) || len(edges) != len(d.Edges) {
			t.Errorf("seed %d: got %d of %d arrows, and the cards\n%q\nwant\n%q", seed, len(edges), len(d.Edges), got, want)
		}
	}
}
