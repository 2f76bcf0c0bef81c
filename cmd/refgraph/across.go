package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/states"
)

// A crossing follows a question into other roots.
type crossing func(*roots.Layout, states.Question, roots.Options) ([]states.Reached, []config.Diagnostic)

// across adds to an answer its parts in the other roots under top.
func (f *queryFlags) across(cmd *cobra.Command, top string, cross crossing, refs []addrs.Ref, answer *query.Answer) error {
	options, err := f.analysisOptions()
	if err != nil {
		return err
	}
	layout, done, err := roots.OnDisk(f.request(top))
	if err != nil {
		return fmt.Errorf("--across %w", err)
	}
	defer done()
	volume, inVolume, err := analysis.Disk(f.dir)
	if err != nil {
		return err
	}
	outside := fmt.Errorf("--across %s does not hold the root %s, nor any that calls it", top, f.dir)
	dir, err := layout.Join(".", volume.Root+inVolume)
	if err != nil {
		return outside
	}
	stop := f.progress(cmd, func() string { return "Reading the roots in " + top })
	defer stop()
	question := states.Question{Dir: dir, Refs: refs, Environment: f.environment, Callers: layout.Callers(dir, f.environment, roots.Options{Options: options})}
	if len(question.Callers) == 0 && !config.Within(layout.Dir, dir) {
		return outside
	}
	reached, unread := cross(layout, question, roots.Options{Options: options})
	stop()

	diagnostics := link.NewPlaces(dir).Diagnostics(unread)
	query.Diagnostics(cmd.ErrOrStderr(), diagnostics, newQuoter(layout.Source, dir))
	answer.Diagnostics = analysis.Sorted(append(diagnostics, answer.Diagnostics...))
	answer.Callers = namesOf(question.Callers, layout.Dir)
	answer.Across = &query.Across{Dir: config.Rel(layout.Dir, dir)}
	for _, r := range reached {
		other := query.OtherRoot{Dir: config.Rel(layout.Dir, r.Dir), Way: config.Rel(dir, r.Dir), Results: r.Results, Through: []query.Through{}}
		for _, output := range r.Through {
			other.Through = append(other.Through, query.Through{Dir: config.Rel(layout.Dir, output.Dir), ID: output.Ref.String()})
		}
		for _, call := range r.Calls {
			other.Calls = append(other.Calls, call.String())
		}
		answer.Across.Roots = append(answer.Across.Roots, other)
	}
	return nil
}

// noteCallers adds to an answer the roots of the repository that call its directory.
func (f *queryFlags) noteCallers(cmd *cobra.Command, answer *query.Answer) error {
	volume, inVolume, err := analysis.Disk(f.dir)
	if err != nil {
		return err
	}
	dir, err := filepath.EvalSymlinks(f.dir)
	if err != nil {
		return err
	}
	repository := volume.Repository(inVolume)
	top := filepath.Join(dir, filepath.FromSlash(config.Rel(inVolume, repository)))
	request := f.request(top)
	request.SettingsFile = "" // which is the directory's own
	layout, done, err := roots.OnDisk(request)
	if err != nil {
		return fmt.Errorf("cannot tell which roots call %s: %w", f.dir, err)
	}
	defer done()
	inRepository := config.Rel(repository, inVolume)
	if len(answer.Results) > 0 && !layout.MayBeNamed(inRepository) {
		return nil // an answer that says something is not worth reading the whole repository for
	}
	defer f.progress(cmd, func() string { return "Looking for the roots that call " + f.dir })()
	answer.Callers = namesOf(layout.Callers(inRepository, "", roots.Options{}), layout.Dir)
	answer.Top = filepath.ToSlash(top)
	return nil
}

func namesOf(callers []roots.Caller, top string) (names []string) {
	for _, c := range callers {
		names = append(names, config.Rel(top, c.Run.Dir))
	}
	return names
}
