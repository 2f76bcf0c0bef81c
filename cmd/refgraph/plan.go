package main

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/change"
	planout "github.com/refgraph/refgraph/internal/output/plan"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo/git"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

func newPlanCommand() *cobra.Command {
	var flags compareFlags
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "plan [DIR]",
		Short: "Show what a plan of one root would do, with no credentials",
		Long: `Show which instances of the root module in DIR are created, updated, replaced,
moved, forgotten or destroyed, supposing that --base was applied and has not
drifted. With no --base, everything is created.

"will" and "must" are certain. "may" depends on something that the source does
not tell, and each unknown value says where it comes from. The JSON is in the
format of 'tofu show -json'.`,
		Example: `  refgraph plan
  refgraph plan envs/app --base origin/main --env production
  refgraph plan --base origin/main --format json | conftest test -`,
		RunE: func(cmd *cobra.Command, args []string) error {
			p, diagnostics, done, err := flags.plan(cmd, dirArgument(args), func(p *plan.Plan) {
				p.ReportFailures()
				p.WarnOfWithheld(output.format == "json")
			})
			if err != nil {
				return err
			}
			written := output.write(cmd, func(w io.Writer) error {
				if output.format == "json" {
					return planout.JSON(w, p, diagnostics)
				}
				return planout.Text(w, p)
			})
			return conclude(errors.Join(written, done()), diagnostics)
		},
	}
	flags.register(cmd)
	output.register(cmd, "text", "json")
	return cmd
}

// plan plans one root, and prints its diagnostics, to which inspect may add. The
// caller must call done once it has read the plan.
func (f *compareFlags) plan(cmd *cobra.Command, dir string, inspect func(*plan.Plan)) (p *change.Single, diagnostics graph.Diagnostics, done func() error, err error) {
	stop := f.progress(cmd, func() string { return "Planning " + dir })
	defer stop()
	var base, head *roots.Loaded
	var changed []git.Change
	switch {
	case f.base != "":
		base, head, changed, done, err = f.rootPair(cmd, dir)
	case f.head != "":
		err = errors.New("--head needs --base")
	default:
		head, err = f.root(dir)
		done = func() error { return nil }
	}
	if err != nil {
		return nil, nil, nil, err
	}
	root, invalid := cmp.Or(head, base), make(chan graph.Diagnostics, 1)
	go func() { invalid <- root.Errors() }()
	if p, err = change.One(cmd.Context(), base, head, changed, providerLibrary()); err != nil {
		return nil, nil, nil, errors.Join(err, done())
	}
	inspect(p.Plan)
	diagnostics = analysis.Sorted(slices.Concat(<-invalid, root.Diagnostics(p.Diagnostics)))
	stop()
	query.Diagnostics(cmd.ErrOrStderr(), diagnostics, newQuoter(root.Config.Source, root.Dir()))
	return p, diagnostics, done, nil
}
