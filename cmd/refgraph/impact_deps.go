package main

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/output/query"
)

// A reach is one direction of the question that impact and deps share.
type reach struct {
	find func(*globalref.Analyzer, ...addrs.Ref) ([]graph.Result, error)
	text func(answer query.Answer, w io.Writer, all bool) error
	// crosses says that the question can be followed into other roots.
	crosses bool
}

func (r reach) command(cmd *cobra.Command) *cobra.Command {
	var flags queryFlags
	var drawing pictureFlags
	var all bool
	var top string
	cmd.Args = cobra.MinimumNArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if top != "" && flags.output.format != "text" && flags.output.format != "json" {
			return errors.New("--across writes text or json; `refgraph roots` draws the links between roots")
		}
		a, refs, err := flags.ask(cmd, args)
		if err != nil {
			return err
		}
		answer := query.Answer{Asked: refs, Diagnostics: a.Diagnostics()}
		answer.Results, err = r.find(a, refs...)
		if err != nil {
			return err
		}
		if top != "" {
			if err := flags.across(cmd, top, &answer); err != nil {
				return err
			}
		}
		return conclude(flags.output.write(cmd, func(w io.Writer) error {
			switch flags.output.format {
			case "json":
				return answer.JSON(w)
			case "text":
				return r.text(answer, w, all)
			}
			start, _ := a.Find(refs...) // find has resolved them
			p, err := diagram.Answer{
				Title: cmp.Or(drawing.title, cmd.Name()+" "+strings.Join(args, " ")), Direction: drawing.direction,
				Graph: a.Graph(), Start: start, Results: answer.Results, All: all,
			}.Picture()
			if err != nil {
				return err
			}
			return drawing.write(cmd, w, p, flags.output.format, "a narrower address, or --format text")
		}), a.Diagnostics())
	}
	flags.register(cmd, "text", "json", "dot", "svg", "mermaid", "drawio")
	drawing.register(cmd)
	cmd.Flags().BoolVar(&all, "all", false, "list possible and ordering results too, and intermediate values (locals, and the variables and outputs of modules)")
	if r.crosses {
		cmd.Flags().StringVar(&top, "across", "", "follow the change into the roots under `TOP` that read this one's state")
		_ = cmd.MarkFlagDirname("across")
	}
	return cmd
}

func newImpactCommand() *cobra.Command {
	return reach{find: (*globalref.Analyzer).Impact, text: query.Answer.Impact, crosses: true}.command(&cobra.Command{
		Use:   "impact ADDR...",
		Short: "List what a change here reaches",
		Long: `List the arguments and outputs that a change at any of the addresses reaches.

A result is direct where the source alone carries the change there, possible
where a provider or an unread module decides, and ordering where no value flows.`,
		Example: `  refgraph impact var.vpc_tags
  refgraph impact 'var.node_groups["blue"].labels' --dir envs/prod
  refgraph impact var.cidr --dir stacks/network --across stacks
  refgraph impact 'file["templates/user_data.tpl"]' --format json`,
	})
}

func newDepsCommand() *cobra.Command {
	return reach{find: (*globalref.Analyzer).Deps, text: query.Answer.Deps}.command(&cobra.Command{
		Use:   "deps ADDR...",
		Short: "List what this reads",
		Long:  "List the variables, files and resource attributes that any of the addresses reads,\nhowever indirectly.",
		Example: `  refgraph deps module.network.aws_subnet.private.cidr_block
  refgraph deps output.url --all`,
	})
}
