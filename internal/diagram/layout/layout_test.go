package layout_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/diagram/layout"
	"github.com/refgraph/refgraph/internal/diagram/sheet"
	"github.com/refgraph/refgraph/internal/diagram/svg"
	"github.com/refgraph/refgraph/internal/testutil/architecturetest"
	"github.com/refgraph/refgraph/internal/testutil/picturetest"
)

func arrange(t testing.TB, d *architecture.Diagram) *sheet.Sheet {
	t.Helper()
	s, err := layout.Arrange(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// cards returns a diagram of cards in those columns.
func cards(columns ...architecture.Column) *architecture.Diagram {
	d := &architecture.Diagram{}
	for i, column := range columns {
		d.Nodes = append(d.Nodes, &architecture.Node{Index: i, ID: fmt.Sprint(i), Heading: fmt.Sprint("Service number ", i), Icon: "cloud", Column: column})
	}
	return d
}

func join(d *architecture.Diagram, from, to int, label string) {
	d.Edges = append(d.Edges, architecture.Edge{From: d.Nodes[from], To: d.Nodes[to], Kind: architecture.Traffic, Label: label})
}

func TestSeededDiagramsFitASlide(t *testing.T) {
	for seed, size := range [][2]int{{0, 0}, {1, 0}, {2, 4}, {4, 12}, {6, 8}, {8, 20}, {10, 10}, {12, 0}, {14, 24}, {18, 20}, {45, 60}} {
		d := architecturetest.Diagram(uint64(seed), size[0], size[1])
		s := arrange(t, d)
		for _, fault := range picturetest.Faults(t, svg.Draw(s)) {
			t.Errorf("seed %d: %s", seed, fault)
		}
		for i, shape := range s.Shapes {
			for j, other := range s.Shapes[:i] {
				if isInside := d.Nodes[j].Holds(d.Nodes[i]); shape.Overlaps(other.Rect) != isInside {
					t.Errorf("seed %d: node %d is at %v and node %d at %v; one holds the other: %t", seed, i, shape.Rect, j, other.Rect, isInside)
				}
			}
		}
		for _, a := range s.Arrows {
			if !isOnBorder(a.Points[0], a.From.Rect) || !isOnBorder(a.Points[len(a.Points)-1], a.To.Rect) {
				t.Errorf("seed %d: %v does not join %v and %v", seed, a.Points, a.From.Rect, a.To.Rect)
			}
		}
	}
}

func isOnBorder(p sheet.Point, r sheet.Rect) bool {
	dot := sheet.Rect{X: p.X, Y: p.Y}.Grown(1)
	return dot.Overlaps(r) && !dot.Overlaps(r.Grown(-1))
}

func TestLongChainIsFolded(t *testing.T) {
	d := cards(make([]architecture.Column, 14)...)
	for i, n := range d.Nodes {
		n.Column = architecture.Services
		if i > 0 {
			join(d, i-1, i, "")
		}
	}
	d.Bare = true // with no margin to make up the shape
	if s := arrange(t, d); s.Width > 3*s.Height || s.Height > s.Width {
		t.Errorf("the chain takes %d by %d", s.Width, s.Height)
	}
}

func TestTrafficRunsStraightFromTheLeft(t *testing.T) {
	d := cards(architecture.Private, architecture.Outside, architecture.Public)
	join(d, 1, 2, ":443")
	join(d, 2, 0, ":8080")
	for _, a := range arrange(t, d).Arrows {
		if len(a.Points) != 2 || a.To.X < a.From.X {
			t.Errorf("%s runs along %v", a.ID, a.Points)
		}
	}
}

func TestEveryArrowOfAHubHasRoomForItsLabel(t *testing.T) {
	d := cards(make([]architecture.Column, 16)...)
	for i := 1; i < len(d.Nodes); i++ {
		d.Nodes[i].Column = architecture.Services
		join(d, 0, i, fmt.Sprint(":", 8000+i))
	}
	for _, fault := range picturetest.Faults(t, svg.Draw(arrange(t, d))) {
		t.Error(fault)
	}
}

func TestArrowToItselfIsAnError(t *testing.T) {
	d := cards(architecture.Services)
	join(d, 0, 0, "")
	if _, err := layout.Arrange(t.Context(), d); err == nil || !strings.Contains(err.Error(), "no way for the arrow") {
		t.Errorf("got %v", err)
	}
}

func TestSameDiagramSameLayout(t *testing.T) {
	if !reflect.DeepEqual(arrange(t, architecturetest.Diagram(1, 10, 15)), arrange(t, architecturetest.Diagram(1, 10, 15))) {
		t.Error("two layouts differ")
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := layout.Arrange(ctx, architecturetest.Diagram(1, 10, 15)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkArrange(b *testing.B) {
	for _, nodes := range []int{10, 50, 200, 1000} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			d := architecturetest.Diagram(1, nodes, nodes)
			for b.Loop() {
				arrange(b, d)
			}
		})
	}
}
