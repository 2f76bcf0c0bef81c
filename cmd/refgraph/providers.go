package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/config"
	listing "github.com/refgraph/refgraph/internal/output/providers"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/output/term"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/plan/providers/learn"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/usercache"
)

// providerLibrary returns the provider facts that every command plans with.
func providerLibrary() *providers.Library { return providers.WithLearnt(usercache.Dir()) }

func newProvidersCommand() *cobra.Command {
	var load loadFlags
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "providers [DIR]",
		Short: "Show whose facts each root's resources are planned with",
		Long: `Show, for each root in DIR, the version that it runs of each provider, and the
version whose facts say what an edit does to its resources. The version comes
from the lock file, or else is the newest that the constraints allow.`,
		Example: `  refgraph providers
  refgraph providers envs/prod --format json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeDirs,
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := dirArgument(args)
			found, diagnostics, failed := load.providerUses(cmd, dir, providerLibrary())
			if len(found) == 0 {
				return failed
			}
			for i, root := range found {
				if name, err := filepath.Rel(dir, root.Dir); err == nil {
					found[i].Dir = filepath.ToSlash(name)
				}
			}
			err := output.write(cmd, func(w io.Writer) error {
				if output.format == "json" {
					return listing.JSON(w, found, diagnostics)
				}
				return listing.Text(w, found)
			})
			return conclude(errors.Join(err, failed), diagnostics)
		},
	}
	load.register(cmd)
	output.register(cmd, "text", "json")
	cmd.AddCommand(newLearnCommand())
	return cmd
}

func newLearnCommand() *cobra.Command {
	var load loadFlags
	cmd := &cobra.Command{
		Use:   "learn [DIR]",
		Short: "Run the installed providers, to learn their facts",
		Long: `Learn the facts of the resource types that the roots in DIR use, from the
providers that init has installed for them, and keep them in the user's cache
by provider and version. Other commands prefer these to the embedded facts.

This is the only command that runs a program from the configuration, so use it
only where you would run a plan. A provider gets dummy credentials, none of your
environment, and a proxy that refuses every request.`,
		Example:           `  tofu init -backend=false && refgraph providers learn`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeDirs,
		RunE: func(cmd *cobra.Command, args []string) error {
			library := providerLibrary()
			found, diagnostics, failed := load.providerUses(cmd, dirArgument(args), library)
			tasks, missing := learn.Tasks(library, found, os.Getenv("TF_DATA_DIR"))
			for _, m := range missing {
				listing.NotInstalled(cmd.ErrOrStderr(), m)
			}
			switch {
			case len(tasks) == 0 && len(missing) > 0:
				return errors.Join(failed, errors.New("no provider is installed"))
			case len(tasks) == 0 && len(found) > 0:
				fmt.Fprintln(cmd.OutOrStdout(), "No resource needs a provider.")
			}
			for _, task := range tasks {
				failed = errors.Join(failed, runTask(cmd, task, library))
				if err := cmd.Context().Err(); err != nil {
					return err
				}
			}
			return conclude(failed, diagnostics)
		},
	}
	load.register(cmd)
	return cmd
}

func runTask(cmd *cobra.Command, task *learn.Task, library *providers.Library) error {
	var done atomic.Int32
	stop := term.Progress(cmd.ErrOrStderr(), func() string { return listing.Bar(task, int(done.Load())) })
	result, err := task.Run(cmd.Context(), library, &done)
	stop()
	if err != nil {
		return fmt.Errorf("%s %s: %w", task.Source, task.Version, err)
	}
	listing.Learnt(cmd.OutOrStdout(), task, result)
	return nil
}

// providerUses reads the roots that a directory stands for, and prints what kept any
// module from being read. The error is for the roots that could not be loaded.
func (f *loadFlags) providerUses(cmd *cobra.Command, dir string, library *providers.Library) (found []learn.Root, diagnostics graph.Diagnostics, failed error) {
	options, err := f.analysisOptions()
	if err != nil {
		return nil, nil, err
	}
	_, base, err := analysis.Disk(dir)
	if err != nil {
		return nil, nil, err
	}
	stop := f.progress(cmd, func() string { return "Reading " + dir })
	defer stop()
	places := link.NewPlaces(base)
	for _, target := range roots.Targets(f.choice(), roots.Options{Options: options})(dir) {
		root, _, err := target.Load()
		if err != nil {
			failed = errors.Join(failed, fmt.Errorf("%s: %w", target.Dir, err))
			continue
		}
		found = append(found, learn.Root{Dir: target.Dir, Uses: library.For(root.Config).Uses()})
		diagnostics = append(diagnostics, places.Diagnostics(unreadIn(root.Config))...)
	}
	stop()
	diagnostics = analysis.Sorted(diagnostics)
	query.Diagnostics(cmd.ErrOrStderr(), diagnostics, quoterFor(dir))
	return found, diagnostics, failed
}

// unreadIn returns the diagnostics for which some of a root's resources may be missing.
func unreadIn(c *config.Config) []config.Diagnostic {
	all := slices.Clone(c.Diagnostics)
	for _, m := range c.Modules {
		all = append(all, m.Diagnostics...)
	}
	return slices.DeleteFunc(all, func(d config.Diagnostic) bool { return !d.Incomplete })
}
