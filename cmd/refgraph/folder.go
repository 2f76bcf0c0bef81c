package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/text"
)

// A folder is a directory of roots, in one revision or in two.
type folder struct {
	head *roots.Layout
	pair *roots.Pair // nil without --base
	done func()
}

// openFolder returns nil where dir is itself a root, has no root under it or
// cannot be opened. Reading it as one root then says what is wrong.
func (f *compareFlags) openFolder(ctx context.Context, dir string) *folder {
	request := f.request(dir)
	request.Base, request.Head, request.OneSystem = f.base, f.head, true
	var opened folder
	var err error
	if f.base == "" {
		opened.head, opened.done, err = roots.OnDisk(request)
	} else if opened.pair, err = roots.Open(ctx, request); err == nil {
		opened.head, opened.done = opened.pair.Head, opened.pair.Close
	}
	if err != nil {
		return nil
	}
	isRoot := func(l *roots.Layout) bool { return l.Holds(l.Dir) }
	hasRoots := func(l *roots.Layout) bool { return len(l.EnvironmentNames()) > 0 }
	if slices.ContainsFunc(opened.layouts(), isRoot) || !slices.ContainsFunc(opened.layouts(), hasRoots) {
		opened.done()
		return nil
	}
	return &opened
}

func (o *folder) layouts() []*roots.Layout {
	if o.pair == nil {
		return []*roots.Layout{o.head}
	}
	return []*roots.Layout{o.head, o.pair.Base}
}

// environment returns the one of a name, or with no name the only one.
func (o *folder) environment(name string) (string, error) {
	if name != "" {
		return name, roots.CheckEnvironment(name, o.layouts()...)
	}
	var names []string
	for _, l := range o.layouts() {
		names = append(names, system.Environments(l)...)
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > 1 {
		return "", errors.New("these roots have several environments; choose one with --env: " + text.SomeOf(names, 50, ", ", strconv.Quote))
	}
	return names[0], nil
}

// systems reads the roots of a folder as one system, and with --base plans the change. It prints the diagnostics.
func (f *compareFlags) systems(cmd *cobra.Command, dir string, o *folder) (d architecture.Difference, _ graph.Diagnostics, err error) {
	options := system.Options{Providers: providerLibrary()}
	if options.Environment, err = o.environment(f.environment); err != nil {
		return d, nil, err
	}
	if options.Options, err = f.analysisOptions(); err != nil {
		return d, nil, err
	}
	stop := f.progress(cmd, func() string { return "Reading the roots in " + dir })
	defer stop()
	if d.After, err = system.Load(cmd.Context(), o.head, options); err != nil {
		return d, nil, err
	}
	d.Before = system.New()
	if o.pair != nil {
		if d.Before, err = system.Load(cmd.Context(), o.pair.Base, options); err != nil {
			return d, nil, err
		}
		if err := cmp.Or(d.Plan(cmd.Context(), o.pair, options), o.pair.Missing()); err != nil {
			return d, nil, err
		}
	}
	stop()
	diagnostics := analysis.Sorted(link.NewPlaces(o.head.Dir).Diagnostics(d.After.Diagnostics))
	query.Diagnostics(cmd.ErrOrStderr(), diagnostics, newQuoter(o.head.Source, o.head.Dir))
	return d, diagnostics, nil
}
