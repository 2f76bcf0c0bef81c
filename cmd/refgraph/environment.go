package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo"
	"github.com/refgraph/refgraph/internal/repo/git"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review/findings"
)

// environmentFlags holds --env and --settings.
type environmentFlags struct {
	environment string
	settings    string
}

func (f *environmentFlags) register(cmd *cobra.Command) {
	f.registerSettings(cmd)
	cmd.Flags().StringVar(&f.environment, "env", "", "the `NAME` of an environment, as the roots command lists them")
	_ = cmd.RegisterFlagCompletionFunc("env", func(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		dir, err := cmd.Flags().GetString("dir")
		if err != nil {
			dir = dirArgument(args)
		}
		return f.namesIn(dir), cobra.ShellCompDirectiveNoFileComp
	})
}

func (f *environmentFlags) registerSettings(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.settings, "settings", "", "read this `FILE` in place of "+roots.SettingsFile)
	_ = cmd.MarkFlagFilename("settings", "hcl")
}

// namesIn returns the environments of a root, or else of the roots in a folder.
func (f *environmentFlags) namesIn(dir string) (names []string) {
	source, inSource, err := config.Disk(dir)
	if err != nil {
		return nil
	}
	layout, _ := roots.Around(config.NewLoader(repo.Complete(source, inSource), nil), "", inSource, f.settings)
	if !layout.Holds(inSource) {
		return layout.EnvironmentNames()
	}
	for _, env := range layout.Environments(inSource) {
		names = append(names, env.Name)
	}
	return names
}

func (f *environmentFlags) choice() roots.Choice {
	return roots.Choice{Environment: f.environment, SettingsFile: f.settings}
}

func (f *environmentFlags) request(dir string) roots.Request {
	return roots.Request{Dir: dir, SettingsFile: f.settings, DataDir: os.Getenv("TF_DATA_DIR"), Kinds: findings.Kinds()}
}

// root reads a root on disk, in the environment that --env names or else in its only one.
func (f *loadFlags) root(dir string) (*roots.Loaded, error) {
	options, err := f.analysisOptions()
	if err != nil {
		return nil, err
	}
	source, inSource, err := analysis.Disk(dir)
	if err != nil {
		return nil, err
	}
	choice := f.choice()
	choice.Required = true
	root, err := roots.LoadOne(config.NewLoader(repo.Complete(source, inSource), nil), inSource, choice, roots.Options{Options: options})
	if errors.Is(err, config.ErrNoConfiguration) {
		err = fmt.Errorf("%s: %w", dir, err)
	}
	return root, err
}

// rootPair is root in both revisions. A side is nil where it lacks the root or
// the environment. The caller must call done, which fails if a partial clone
// lacked a file that was read.
func (f *compareFlags) rootPair(cmd *cobra.Command, dir string) (base, head *roots.Loaded, changed []git.Change, done func() error, err error) {
	options, err := f.analysisOptions()
	if err != nil {
		return nil, nil, nil, nil, err
	}
	request := f.request(dir)
	request.Base, request.Head, request.OneRoot = f.base, f.head, true
	pair, err := roots.Open(cmd.Context(), request)
	if err != nil {
		return nil, nil, nil, nil, err
	}
	base, head, err = pair.LoadOne(f.environment, roots.Options{Options: options})
	if err := cmp.Or(pair.Missing(), err); err != nil {
		pair.Close()
		return nil, nil, nil, nil, fmt.Errorf("%s: %w", dir, err)
	}
	return base, head, pair.Changed, func() error {
		pair.Close()
		return pair.Missing()
	}, nil
}
