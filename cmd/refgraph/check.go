package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

func newCheckCommand() *cobra.Command {
	var load loadFlags
	var output outputFlags
	var unusedOutputs bool
	cmd := &cobra.Command{
		Use:   "check [DIR...]",
		Short: "Find undeclared names, cycles and unused declarations",
		Long: `Find undeclared names, misplaced references, wrong module arguments and cycles,
and warn of unused variables, locals and data sources. A configuration file
stands for its directory, and a folder without one for each root in it.`,
		Example: `  refgraph check
  refgraph check envs/* --unused-outputs`,
		ValidArgsFunction: completeDirs,
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := load.analysisOptions()
			if err != nil {
				return err
			}
			if len(args) == 0 {
				args = []string{"."}
			}
			stop := load.progress(cmd, func() string { return "Checking" })
			checked, failed := analysis.Check(args, roots.Targets(load.choice(), roots.Options{Options: options}), unusedOutputs)
			stop()
			if len(checked.Dirs) == 0 {
				return failed
			}
			query.Diagnostics(cmd.ErrOrStderr(), checked.Diagnostics, quoterFor(checked.Base))
			err = output.write(cmd, func(w io.Writer) error {
				if output.format == "json" {
					return query.JSON(w, query.NewHeader(checked.Diagnostics))
				}
				return query.Checked(w, len(checked.Dirs), checked.Diagnostics)
			})
			if failed != nil {
				return failed
			}
			return conclude(err, checked.Diagnostics)
		},
	}
	load.register(cmd)
	output.register(cmd, "text", "json")
	cmd.Flags().BoolVar(&unusedOutputs, "unused-outputs", false, "also warn of local modules' outputs that no caller among the directories reads")
	return cmd
}
