package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/states"
)

// across adds to an answer what it reaches in the other roots under top.
func (f *queryFlags) across(cmd *cobra.Command, top string, answer *query.Answer) error {
	options, err := f.analysisOptions()
	if err != nil {
		return err
	}
	revision, done, err := roots.OnDisk(f.request(top))
	if err != nil {
		return fmt.Errorf("--across %w", err)
	}
	defer done()
	volume, inVolume, err := analysis.Disk(f.dir)
	if err != nil {
		return err
	}
	dir, err := revision.Join(".", volume.Root+inVolume)
	if err != nil || !config.Within(revision.Dir, dir) {
		return fmt.Errorf("--across %s does not hold the root %s", top, f.dir)
	}
	stop := f.progress(cmd, func() string { return "Reading the roots in " + top })
	downstream, unread := states.Impact(revision, dir, f.environment, answer.Asked, roots.Options{Options: options})
	stop()

	places := link.NewPlaces(dir)
	diagnostics := places.Diagnostics(unread)
	query.Diagnostics(cmd.ErrOrStderr(), diagnostics, newQuoter(revision.Source, dir))
	answer.Diagnostics = analysis.Sorted(append(diagnostics, answer.Diagnostics...))
	answer.Across = &query.Across{Dir: config.Rel(revision.Dir, dir)}
	for _, d := range downstream {
		other := query.OtherRoot{Dir: config.Rel(revision.Dir, d.Dir), Way: config.Rel(dir, d.Dir), Results: d.Results}
		for _, output := range d.Through {
			other.Through = append(other.Through, query.Through{Dir: config.Rel(revision.Dir, output.Dir), ID: output.Ref.String()})
		}
		answer.Across.Roots = append(answer.Across.Roots, other)
	}
	return nil
}
