package main

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/export"
	"github.com/refgraph/refgraph/graph"
)

func newGraphCommand() *cobra.Command {
	var load loadFlags
	var output outputFlags
	var level string
	cmd := &cobra.Command{
		Use:               "graph [DIR]",
		Short:             "Draw or export the graph of a root module",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeDirs,
		RunE: func(cmd *cobra.Command, args []string) error {
			a, err := load.load(cmd, dirArgument(args))
			if err != nil {
				return err
			}
			g := a.Graph().At(cmp.Or(graph.Level(level), graph.AttributeLevel))
			return conclude(output.write(cmd, func(w io.Writer) error { return export.JSON(w, g) }), a.Diagnostics())
		},
	}
	load.register(cmd)
	load.registerExpand(cmd)
	output.register(cmd, "json")
	addChoice(cmd, &level, "level", "what a node is", "attribute", "object", "resource", "module")
	return cmd
}
