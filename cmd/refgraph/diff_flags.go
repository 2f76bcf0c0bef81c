package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review/change"
)

// compareFlags holds the flags of the commands that compare two revisions.
type compareFlags struct {
	loadFlags
	base, head string
	failOn     []string
	showValues bool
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
	cmd.Flags().BoolVar(&f.showValues, "show-values", false, "show the old and new values of arguments, but for sensitive ones")
	cmd.Flags().Var(repeated{"KIND", f.addFailOn}, "fail-on", "exit with 1 on findings of these kinds, or on any planned change but a move; separated by commas: "+strings.Join(change.Kinds(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("fail-on", cobra.FixedCompletions(change.Kinds(), cobra.ShellCompDirectiveNoFileComp))
}

func (f *compareFlags) addFailOn(list string) error {
	for kind := range strings.SplitSeq(list, ",") {
		kind = strings.TrimSpace(kind)
		if !slices.Contains(change.Kinds(), kind) {
			return fmt.Errorf("choose from %s", strings.Join(change.Kinds(), ", "))
		}
		f.failOn = append(f.failOn, kind)
	}
	return nil
}

// compare runs change.Affected or change.Compare, and prints the diagnostics.
// The pair that it returns is closed.
func (f *compareFlags) compare(cmd *cobra.Command, dir string, options change.Options, run func(*roots.Pair, change.Options) *change.Report) (*change.Report, *roots.Pair, error) {
	var err error
	options.Options, err = f.analysisOptions()
	if err != nil {
		return nil, nil, err
	}
	options.Progress, options.Environment, options.ShowValues = &change.Progress{}, f.environment, f.showValues
	options.Providers = providerLibrary()
	stop := f.progress(cmd, options.Progress.String)
	defer stop()
	request := f.request(dir)
	request.Base, request.Head = f.base, f.head
	pair, err := roots.Open(cmd.Context(), request)
	if err != nil {
		return nil, nil, err
	}
	defer pair.Close()
	if err := roots.CheckEnvironment(f.environment, pair.Base, pair.Head); err != nil {
		return nil, nil, err
	}
	answer := run(pair, options)
	stop()
	if cmd.Context().Err() != nil {
		return nil, nil, cmd.Context().Err() // what git did not deliver looks like broken roots
	}
	if err := pair.Missing(); err != nil {
		return nil, nil, err
	}
	// A module that is not installed matters only where a change reaches it, and the answer says so there.
	worthSaying := slices.DeleteFunc(slices.Clone(answer.Diagnostics), func(d graph.Diagnostic) bool { return d.Code == "module-not-installed" })
	query.Diagnostics(cmd.ErrOrStderr(), worthSaying, query.NewQuoter(pair.Head.Source, pair.Head.Dir))
	return answer, pair, nil
}

func (f *compareFlags) failsOn(pair *roots.Pair) []string {
	return slices.Concat(f.failOn, pair.Head.Settings.FailOn)
}

// verdict returns how a review ends, given how delivering it went.
func (f *compareFlags) verdict(delivered error, answer *change.Report, pair *roots.Pair) error {
	if delivered == nil && answer.Fails(f.failsOn(pair)) {
		return errFailed
	}
	return delivered
}
