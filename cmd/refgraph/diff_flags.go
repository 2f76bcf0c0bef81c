package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review"
	"github.com/refgraph/refgraph/internal/review/findings"
)

// compareFlags holds the flags of the commands that compare two revisions.
type compareFlags struct {
	loadFlags
	base, head           string
	failOn               []string
	showValues, noValues bool
}

func (f *compareFlags) register(cmd *cobra.Command) {
	f.loadFlags.register(cmd)
	cmd.Args, cmd.ValidArgsFunction = cobra.MaximumNArgs(1), completeDirs
	cmd.Flags().StringVar(&f.base, "base", "", "the `REF` that the change is to be merged into; its merge base is compared")
	cmd.Flags().StringVar(&f.head, "head", "", "the `REF` that holds the change (default the working tree)")
}

// registerReview is register for the commands that give findings.
func (f *compareFlags) registerReview(cmd *cobra.Command) {
	f.register(cmd)
	_ = cmd.MarkFlagRequired("base")
	cmd.Flags().BoolVar(&f.showValues, "show-values", false, "show the old and new values of all arguments, but for sensitive ones")
	cmd.Flags().BoolVar(&f.noValues, "no-values", false, "hide the numbers, booleans, versions and sizes that are shown unasked")
	cmd.MarkFlagsMutuallyExclusive("show-values", "no-values")
	cmd.Flags().Var(repeated{"KIND", f.addFailOn}, "fail-on", "exit with 1 on findings of these kinds, or on any unknown or planned change but a move; separated by commas: "+strings.Join(findings.Kinds(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("fail-on", cobra.FixedCompletions(findings.Kinds(), cobra.ShellCompDirectiveNoFileComp))
}

func (f *compareFlags) addFailOn(list string) error {
	for kind := range strings.SplitSeq(list, ",") {
		kind = strings.TrimSpace(kind)
		if !slices.Contains(findings.Kinds(), kind) {
			return fmt.Errorf("choose from %s", strings.Join(findings.Kinds(), ", "))
		}
		f.failOn = append(f.failOn, kind)
	}
	return nil
}

// review compares two revisions, and prints the diagnostics. The pair that it returns is closed.
func (f *compareFlags) review(cmd *cobra.Command, dir string, options change.Options) (answer *review.Report, pair *roots.Pair, err error) {
	pair, err = f.compare(cmd, dir, options, func(pair *roots.Pair, options change.Options) (graph.Diagnostics, error) {
		if answer, err = review.Run(cmd.Context(), pair, options, f.asked(pair)); err != nil {
			return nil, err
		}
		return answer.Diagnostics, nil
	})
	return answer, pair, err
}

// compare opens two revisions for run, and prints the diagnostics that it gives.
func (f *compareFlags) compare(cmd *cobra.Command, dir string, options change.Options, run func(*roots.Pair, change.Options) (graph.Diagnostics, error)) (*roots.Pair, error) {
	var err error
	options.Options, err = f.analysisOptions()
	if err != nil {
		return nil, err
	}
	options.Progress = &change.Progress{}
	options.Environment = f.environment
	options.Providers = providerLibrary()
	stop := f.progress(cmd, options.Progress.String)
	defer stop()
	request := f.request(dir)
	request.Base, request.Head = f.base, f.head
	pair, err := roots.Open(cmd.Context(), request)
	if err != nil {
		return nil, err
	}
	defer pair.Close()
	if err := roots.CheckEnvironment(f.environment, pair.Base, pair.Head); err != nil {
		return nil, err
	}
	diagnostics, err := run(pair, options)
	stop()
	// What git did not deliver looks like broken roots.
	if err := cmp.Or(err, cmd.Context().Err(), pair.Missing()); err != nil {
		return nil, err
	}
	// A module that is not installed matters only where a change reaches it, and the answer says so there.
	worthSaying := slices.DeleteFunc(slices.Clone(diagnostics), func(d graph.Diagnostic) bool { return d.Code == "module-not-installed" })
	query.Diagnostics(cmd.ErrOrStderr(), worthSaying, newQuoter(pair.Head.Source, pair.Head.Dir))
	return pair, nil
}

func (f *compareFlags) failsOn(pair *roots.Pair) []string {
	return slices.Concat(f.failOn, pair.Head.Settings.FailOn)
}

func (f *compareFlags) asked(pair *roots.Pair) review.Options {
	asked := review.Options{FailOn: f.failsOn(pair), Base: f.base}
	if f.showValues {
		asked.Values = review.AllValues
	} else if f.noValues {
		asked.Values = review.NoValues
	}
	return asked
}

// verdict returns how a review ends, given how delivering it went.
func verdict(delivered error, answer *review.Report) error {
	if delivered == nil && answer.Fails() {
		return errFailed
	}
	return delivered
}
