package main

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set when a release is built.
var version string

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "refgraph",
		Short: "Tell what a Terraform or OpenTofu change will do, without credentials",
		Long: `refgraph tells what a Terraform or OpenTofu change will do. It also proves
refactors, says who can reach what, draws a system, and traces which attribute
reads which. It needs no init, provider, state or network.

Exit status: 0 answered, warnings included; 1 the configuration has errors or
--fail-on matched, and the best answer is still written; 2 could not run.`,
		Example: `  refgraph diff --base origin/main
  refgraph access --from internet
  refgraph graph --view architecture -o system.svg
  refgraph impact var.vpc_tags`,
		Version:       currentVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(
		newGraphCommand(),
		newImpactCommand(),
		newDepsCommand(),
		newWhyCommand(),
		newCheckCommand(),
		newPlanCommand(),
		newRootsCommand(),
		newDiffCommand(),
		newCommentCommand(),
		newAccessCommand(),
		newFixCommand(),
		newMoveCommand(),
		newProvidersCommand(),
		newInitCommand(),
		newLayoutCommand(),
	)
	return root
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return cmp.Or(info.Main.Version, "(devel)")
	}
	return version
}
