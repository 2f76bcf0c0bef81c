package main

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/export"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/diagram"
)

type graphFlags struct {
	load    compareFlags
	output  outputFlags
	view    viewFlags
	picture pictureFlags
	inject  injectFlags

	kind     string // --view
	noValues bool
}

func newGraphCommand() *cobra.Command {
	var f graphFlags
	cmd := &cobra.Command{
		Use:   "graph [DIR]",
		Short: "Draw a root module's graph, or what some roots build",
		Long: `Draw or export the graph of a root module and all that it calls.

A picture shows the resources that exist, and its footer counts what is hidden.
JSON holds every attribute path, unless --focus or --exclude narrow it.

--view architecture shows what gets built: networks as boxes, services as cards,
routes, allowed traffic and flows of data as arrows. DIR may then be a folder,
whose roots are drawn as one system; --focus and --exclude also take ROOT and
ROOT:ADDR there. With --base it marks what a change does.`,
		Example: `  refgraph graph -o dependencies.svg
  refgraph graph infra --view architecture --env prod -o system.svg
  refgraph graph --view architecture --env prod --base main -o change.svg
  refgraph graph envs/prod --focus module.app --depth 1 -o app.svg
  refgraph graph --exclude 'aws_iam_*' --fold module.network --inject README.md
  refgraph graph --format json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeDirs,
		RunE:              func(cmd *cobra.Command, args []string) error { return f.run(cmd, dirArgument(args)) },
	}
	f.load.register(cmd)
	f.load.registerExpand(cmd)
	f.output.register(cmd, "dot", "svg", "json", "mermaid", "html", "drawio")
	f.view.register(cmd, &f.load.loadFlags)
	f.picture.register(cmd)
	f.inject.register(cmd)
	addChoice(cmd, &f.kind, "view", "how the code is wired, the default, or what it builds", "dependencies", "architecture")
	cmd.Flags().BoolVar(&f.noValues, "no-values", false, "leave ranges, ports and sizes out of the labels")
	nameViews(cmd)
	return cmd
}

func (f *graphFlags) run(cmd *cobra.Command, dir string) error {
	format, err := f.inject.format(cmd, &f.output)
	if err != nil {
		return err
	}
	view, err := f.view.view(cmd)
	if err != nil {
		return err
	}
	if err := f.checkView(cmd); err != nil {
		return err
	}
	view.Title, view.Direction = cmp.Or(f.picture.title, titleOf(dir)), f.picture.direction
	deliver := f.output.write
	if f.inject.file != "" {
		deliver = f.inject.write
	}
	if f.kind == "architecture" {
		d, diagnostics, err := f.architecture(cmd, dir, view)
		if err != nil {
			return err
		}
		return conclude(deliver(cmd, func(w io.Writer) error { return f.writeArchitecture(cmd, w, d, diagnostics, format) }), diagnostics)
	}
	a, err := f.load.load(cmd, dir)
	if err != nil {
		return err
	}
	if err := f.view.resolve(a, &view); err != nil {
		return err
	}
	return conclude(deliver(cmd, func(w io.Writer) error { return f.write(cmd, w, a.Graph(), view, format) }), a.Diagnostics())
}

func (f *graphFlags) write(cmd *cobra.Command, w io.Writer, g *graph.Graph, view export.View, format string) error {
	switch format {
	case "json":
		view.Level = cmp.Or(view.Level, graph.AttributeLevel)
		restricted, err := diagram.Restrict(g, diagram.View(view))
		if err != nil {
			return err
		}
		return export.JSON(w, restricted)
	case "html":
		return export.HTML(w, g, view)
	}
	p, err := diagram.New(g, diagram.View(view))
	if err != nil {
		return err
	}
	return f.picture.write(cmd, w, p, format, "--focus, --exclude, --fold, --level module or --format html")
}
