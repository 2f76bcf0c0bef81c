// Package svg writes SVG: of a picture of dependencies, which go-graphviz lays
// out, and of a sheet, which is laid out already.
package svg

import (
	"bytes"
	"context"
	"fmt"

	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/diagram/dot"
	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// An Engine lays out DOT as SVG.
type Engine func(ctx context.Context, dot []byte) (svg []byte, err error)

// maxNodes is the most nodes in an SVG.
const maxNodes = 2000

// Render returns p laid out, with every node and edge.
func Render(ctx context.Context, p *diagram.Picture, engine Engine) ([]byte, error) {
	svg, err := layOut(ctx, p, engine)
	if err != nil {
		return nil, err
	}
	return finish(svg, p), nil
}

// layOut returns the SVG that Graphviz makes of p, whose nodes are named by their
// numbers. Graphviz can fail or drop edges without a word; then simpler settings are tried.
func layOut(ctx context.Context, p *diagram.Picture, engine Engine) (svg []byte, err error) {
	nodes, edges := len(p.Nodes), len(p.Edges)
	if nodes > maxNodes {
		return nil, fmt.Errorf("the picture has %d nodes, over the limit of %d nodes in an SVG", nodes, maxNodes)
	}
	for effort := dot.EffortFor(nodes, edges); effort <= dot.Hasty; effort++ {
		var source bytes.Buffer
		if err := (dot.Graphviz{Effort: effort, Numbered: true}).Write(&source, p); err != nil {
			return nil, err
		}
		svg, err = engine(ctx, source.Bytes())
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err == nil {
			err = checkWhole(svg, nodes, edges)
		}
		if err == nil {
			return withFallbackFonts(preamble.ReplaceAll(svg, nil)), nil
		}
	}
	return nil, fmt.Errorf("laying out the picture: %w", err)
}

func checkWhole(svg []byte, nodes, edges int) error {
	gotNodes, gotEdges := bytes.Count(svg, []byte(`class="node"`)), bytes.Count(svg, []byte(`class="edge"`))
	if gotNodes != nodes || gotEdges != edges || !bytes.HasSuffix(bytes.TrimSpace(svg), []byte("</svg>")) {
		return fmt.Errorf("only %d of %d nodes and %d of %d edges came out", gotNodes, nodes, gotEdges, edges)
	}
	return nil
}

func withFallbackFonts(svg []byte) []byte {
	return bytes.ReplaceAll(svg, []byte(`font-family="Helvetica,sans-Serif"`), []byte(`font-family="`+sheet.Fonts+`"`))
}
