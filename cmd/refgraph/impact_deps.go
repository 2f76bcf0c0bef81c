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
	"github.com/refgraph/refgraph/internal/output/term"
	"github.com/refgraph/refgraph/internal/repo/states"
	"github.com/refgraph/refgraph/internal/text/glob"
)

// A reach is one direction of the question that impact and deps share.
type reach struct {
	find  func(*globalref.Analyzer, ...addrs.Ref) ([]graph.Result, error)
	text  func(answer query.Answer, w io.Writer, all bool) error
	cross crossing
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
		a, refs, err := flags.ask(cmd, args, findRefs)
		if err != nil {
			return err
		}
		answer := query.Answer{Asked: spelt(args), Diagnostics: a.Diagnostics()}
		answer.Results, err = r.find(a, refs...)
		if err != nil {
			return err
		}
		if top != "" {
			err = flags.across(cmd, top, r.cross, refs, &answer)
		} else if failed := flags.noteCallers(cmd, &answer); failed != nil {
			cmd.PrintErrln("refgraph:", term.Safe(failed.Error()))
		}
		if err != nil {
			return err
		}
		return conclude(flags.output.write(cmd, func(w io.Writer) error {
			switch flags.output.format {
			case "json":
				return answer.JSON(w)
			case "text":
				return r.text(answer, w, all)
			}
			if note := answer.CallersNote(); note != "" {
				cmd.PrintErrln(note)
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
	cmd.Flags().StringVar(&top, "across", "", "go on into the roots under `TOP`: those that call this module, and those linked by a state")
	_ = cmd.MarkFlagDirname("across")
	return cmd
}

// spelt returns some addresses as answers print them, and patterns as they are.
func spelt(args []string) (names []string) {
	for _, arg := range args {
		if ref, err := addrs.Parse(arg); err == nil && !glob.Is(arg) {
			arg = ref.String()
		}
		names = append(names, arg)
	}
	return names
}

func newImpactCommand() *cobra.Command {
	return reach{find: (*globalref.Analyzer).Impact, text: query.Answer.Impact, cross: states.Impact}.command(&cobra.Command{
		Use:   "impact ADDR...",
		Short: "List what a change here reaches",
		Long: `List the arguments and outputs that a change at any of the addresses reaches.
An address may be a pattern, in which * is any text.

A result is direct where the source alone carries the change there, possible
where a provider or an unread module decides, and ordering where no value flows.`,
		Example: `  refgraph impact var.vpc_tags
  refgraph impact 'var.node_groups["blue"].labels' --dir envs/prod
  refgraph impact var.cidr --dir stacks/network --across stacks
  refgraph impact output.arn --dir modules/bucket --across .
  refgraph impact 'aws_iam_*'
  refgraph impact 'file["templates/user_data.tpl"]' --format json`,
	})
}

func newDepsCommand() *cobra.Command {
	return reach{find: (*globalref.Analyzer).Deps, text: query.Answer.Deps, cross: states.Deps}.command(&cobra.Command{
		Use:   "deps ADDR...",
		Short: "List what this reads",
		Long:  "List the variables, files and resource attributes that any of the addresses reads,\nhowever indirectly. An address may be a pattern, in which * is any text.",
		Example: `  refgraph deps module.network.aws_subnet.private.cidr_block
  refgraph deps output.url --all
  refgraph deps 'aws_db_instance.*' --dir stacks/app --across stacks`,
	})
}
