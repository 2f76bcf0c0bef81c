package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/internal/output/query"
)

func newWhyCommand() *cobra.Command {
	var flags queryFlags
	cmd := &cobra.Command{
		Use:     "why FROM TO",
		Short:   "Show the shortest route between two addresses, hop by hop",
		Long:    "Show the shortest of the surest routes by which one address reads the other,\nwith the source line of each hop. They may be given in either order.",
		Example: "  refgraph why var.cidr module.network.aws_subnet.private",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			a, refs, err := flags.ask(cmd, args, findRef)
			if err != nil {
				return err
			}
			route, err := eitherWay(a, refs[0], refs[1])
			if err != nil {
				return err
			}
			return conclude(flags.output.write(cmd, func(w io.Writer) error {
				if flags.output.format == "json" {
					return route.JSON(w)
				}
				return route.Text(w, quoterFor(flags.dir))
			}), a.Diagnostics())
		},
	}
	flags.register(cmd, "text", "json")
	return cmd
}

// eitherWay prefers the route by which from reads to.
func eitherWay(a *globalref.Analyzer, from, to addrs.Ref) (route query.Route, err error) {
	route = query.Route{Reader: from, Read: to, Diagnostics: a.Diagnostics()}
	route.Hops, err = a.Why(from, to)
	if err != nil || len(route.Hops) > 0 {
		return route, err
	}
	route.Hops, err = a.Why(to, from)
	if len(route.Hops) > 0 {
		route.Reader, route.Read = to, from
	}
	return route, err
}
