package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/output/query"
	reviewout "github.com/refgraph/refgraph/internal/output/review"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/access"
)

func newAccessCommand() *cobra.Command {
	var flags loadFlags
	var output outputFlags
	var question access.Question
	cmd := &cobra.Command{
		Use:   "access [DIR]",
		Short: "Show who can reach or use what, across the roots in a folder",
		Long: `Show the network access and the permissions that the roots in DIR allow, on AWS,
Google Cloud and Azure, each with the rules that it rests on. The roots of one
environment are one system. With no --env, each environment is answered.

--from and --to take an address, a glob, ROOT:ADDRESS, internet or anyone.`,
		Example: `  refgraph access --from internet
  refgraph access envs --env production --to aws_db_instance.ledger
  refgraph access --from 'app:aws_lambda_function.*' --format json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeDirs,
		RunE: func(cmd *cobra.Command, args []string) error {
			answer, dir, err := flags.access(cmd, dirArgument(args), question)
			if err != nil {
				return err
			}
			return conclude(output.write(cmd, func(w io.Writer) error {
				switch output.format {
				case "json":
					return reviewout.AccessJSON(w, answer)
				case "markdown":
					return reviewout.AccessMarkdown(w, answer, reviewout.Links{Dir: dir, Head: "./"})
				}
				return reviewout.AccessText(w, answer)
			}), answer.Diagnostics)
		},
	}
	flags.register(cmd)
	output.register(cmd, "text", "markdown", "json")
	cmd.Flags().StringVar(&question.From, "from", "", "list only what `WHO` can reach or use")
	cmd.Flags().StringVar(&question.To, "to", "", "list only who can reach or use `WHAT`")
	return cmd
}

// access answers a question, and prints the diagnostics. It also returns dir as its repository names it.
func (f *loadFlags) access(cmd *cobra.Command, dir string, question access.Question) (*access.Answer, string, error) {
	options, err := f.analysisOptions()
	if err != nil {
		return nil, "", err
	}
	request := f.request(dir)
	request.OneSystem = true
	layout, done, err := roots.OnDisk(request)
	if err != nil {
		return nil, "", err
	}
	defer done()
	stop := f.progress(cmd, func() string { return "Reading the roots in " + dir })
	defer stop()
	answer, err := access.Ask(cmd.Context(), layout, system.Options{Options: options, Providers: providerLibrary(), Environment: f.environment}, question)
	stop()
	if answer == nil {
		return nil, "", fmt.Errorf("%s: %w", dir, err)
	}
	// The answer itself names the modules that are not on disk, and the sources that are assumed.
	worthSaying := slices.DeleteFunc(slices.Clone(answer.Diagnostics), func(d graph.Diagnostic) bool {
		isHarmless := d.Severity != graph.Error && !d.Incomplete
		return isHarmless || d.Code == "module-not-installed" || d.Code == "module-source-unknown"
	})
	query.Diagnostics(cmd.ErrOrStderr(), worthSaying, newQuoter(layout.Source, layout.Dir))
	return answer, config.Rel(layout.Top, layout.Dir), err
}
