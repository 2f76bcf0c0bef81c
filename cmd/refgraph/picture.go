package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/diagram/dot"
	"github.com/refgraph/refgraph/internal/diagram/drawio"
	"github.com/refgraph/refgraph/internal/diagram/html"
	"github.com/refgraph/refgraph/internal/diagram/layout"
	"github.com/refgraph/refgraph/internal/diagram/mermaid"
	"github.com/refgraph/refgraph/internal/diagram/sheet"
	"github.com/refgraph/refgraph/internal/diagram/svg"
	"github.com/refgraph/refgraph/internal/output/term"
)

// pictureFlags holds the flags of every command that draws.
type pictureFlags struct {
	title     string
	direction string
	timeout   time.Duration
}

func (f *pictureFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.title, "title", "", "the `TEXT` above a picture")
	addChoice(cmd, &f.direction, "direction", "which way a picture runs, from what is read to its readers (default LR)", diagram.Directions...)
	cmd.Flags().DurationVar(&f.timeout, "timeout", time.Minute, "the time limit for laying out a picture; 0 for none")
}

// write writes p as dot, mermaid, drawio or svg. A failed layout says to try advice.
func (f *pictureFlags) write(cmd *cobra.Command, w io.Writer, p *diagram.Picture, format, advice string) error {
	limit := layoutLimit{cmd, f.timeout, len(p.Nodes), len(p.Edges), advice}
	switch format {
	case "dot":
		return dot.Write(w, p)
	case "mermaid":
		return mermaid.Write(w, p)
	case "drawio":
		s, err := layOut(limit, func(ctx context.Context) (*sheet.Sheet, error) { return svg.Measure(ctx, p, layOutInChild) })
		if err != nil {
			return err
		}
		return drawio.Write(w, s)
	}
	drawn, err := layOut(limit, func(ctx context.Context) ([]byte, error) { return svg.Render(ctx, p, layOutInChild) })
	if err != nil {
		return err
	}
	_, err = w.Write(drawn)
	return err
}

// writeArchitecture writes d as dot, mermaid, drawio, html or svg.
func (f *pictureFlags) writeArchitecture(cmd *cobra.Command, w io.Writer, d *architecture.Diagram, diagnostics graph.Diagnostics, format string) error {
	switch format {
	case "dot":
		return dot.WriteArchitecture(cmd.Context(), w, d)
	case "mermaid":
		return mermaid.WriteArchitecture(w, d)
	case "html":
		d.Bare = true
	}
	limit := layoutLimit{cmd, f.timeout, len(d.Nodes), len(d.Edges), "--focus or --exclude"}
	s, err := layOut(limit, func(ctx context.Context) (*sheet.Sheet, error) { return layout.Arrange(ctx, d) })
	if err != nil {
		return err
	}
	switch format {
	case "drawio":
		return drawio.Write(w, s)
	case "html":
		return html.WriteArchitecture(w, d, svg.Draw(s), diagnostics)
	}
	_, err = w.Write(svg.Draw(s))
	return err
}

// A layoutLimit is the time that a layout has, and what to say where it fails.
type layoutLimit struct {
	cmd          *cobra.Command
	timeout      time.Duration
	nodes, edges int
	advice       string
}

// layOut runs a layout within its limit.
func layOut[T any](limit layoutLimit, run func(context.Context) (T, error)) (T, error) {
	ctx, size := limit.cmd.Context(), fmt.Sprintf("%d nodes and %d edges", limit.nodes, limit.edges)
	if limit.timeout > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, limit.timeout, fmt.Errorf("laying out %s took longer than the --timeout of %s", size, limit.timeout))
		defer cancel()
	}
	stop := term.Progress(limit.cmd.ErrOrStderr(), func() string { return "Laying out " + size })
	result, err := run(ctx)
	stop()
	if err != nil {
		err = fmt.Errorf("%w; try %s", err, limit.advice)
	}
	return result, err
}
