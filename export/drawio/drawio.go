// Package drawio draws graphs as diagrams.net files, for a person to finish.
//
// Like package export/svg, whose layout it has, it links go-graphviz.
package drawio

import (
	"context"
	"io"

	"github.com/refgraph/refgraph/export"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/diagram/drawio"
	"github.com/refgraph/refgraph/internal/diagram/svg"
)

// Write draws g, a graph at [graph.AttributeLevel], as uncompressed XML. Modules
// are containers, arrows are attached to their ends, and the ids of cells are made
// from addresses. Its limits, and its use of the context, are those of svg.Write.
func Write(ctx context.Context, w io.Writer, g *graph.Graph, view export.View) error {
	p, err := diagram.New(g, diagram.View(view))
	if err != nil {
		return err
	}
	s, err := svg.Measure(ctx, p, svg.InProcess)
	if err != nil {
		return err
	}
	return drawio.Write(w, s)
}
