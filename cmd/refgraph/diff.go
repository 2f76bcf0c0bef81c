package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/output/query"
	reviewout "github.com/refgraph/refgraph/internal/output/review"
	"github.com/refgraph/refgraph/internal/review/publish"
)

func newDiffCommand() *cobra.Command {
	var flags compareFlags
	var output outputFlags
	var all bool
	cmd := &cobra.Command{
		Use:   "diff [DIR] --base REF",
		Short: "Plan a change in every root and environment, and show what it may destroy by accident",
		Long: `Compare every root module in DIR with its state at the merge base, and show what
a plan of each environment would destroy, replace, update and create, with the
edit that causes it. Commits are read straight from git.

What needs a look comes first. "may" marks what depends on something that the
source does not tell; each such unknown is named once, with its remedy.`,
		Example: `  refgraph diff --base origin/main
  refgraph diff envs --base v1.2.0 --head v1.3.0 --format markdown
  refgraph diff --base origin/main --fail-on renamed,protected
  refgraph diff --base origin/main --fail-on change --show-values`,
		RunE: func(cmd *cobra.Command, args []string) error {
			var options change.Options
			pictures := &reviewout.Pictures{ShowValues: flags.showValues}
			switch output.format {
			case "json":
				options.RouteLength = query.MaxVia
			case "markdown":
				options.Inspect = pictures.Draw
			}
			answer, pair, err := flags.review(cmd, dirArgument(args), options)
			if err != nil {
				return err
			}
			return verdict(output.write(cmd, func(w io.Writer) error {
				switch output.format {
				case "json":
					return reviewout.JSON(w, answer)
				case "markdown":
					links := reviewout.Links{Dir: pair.Head.Dir, Head: "./"}
					return writing(reviewout.Markdown(answer, pictures, links, publish.Target{Forge: publish.GitHub}.Limit()))(w)
				}
				return reviewout.Text(w, answer, all)
			}), answer)
		},
	}
	flags.registerReview(cmd)
	output.register(cmd, "text", "markdown", "json")
	cmd.Flags().BoolVar(&all, "all", false, "as text, list everything, and not just what fits a screen")
	return cmd
}
