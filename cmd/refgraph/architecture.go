package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/export"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/system"
)

// checkView refuses the flags that belong to the other view.
func (f *graphFlags) checkView(cmd *cobra.Command) error {
	names, other := []string{"base", "head", "no-values"}, "architecture"
	if f.kind == "architecture" {
		names, other = []string{"level", "all", "fold", "open", "expand", "direction"}, "dependencies"
	}
	for _, name := range names {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s is only for --view %s", name, other)
		}
	}
	return nil
}

// architecture plans a root, prints its diagnostics, and returns its picture.
func (f *graphFlags) architecture(cmd *cobra.Command, dir string, flags export.View) (_ *architecture.Diagram, _ graph.Diagnostics, err error) {
	single, diagnostics, done, err := f.load.plan(cmd, dir, func(*plan.Plan) {})
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, done()) }()
	p := single.Plan
	view := architecture.View{Title: flags.Title, Depth: flags.Depth, NoValues: f.noValues}
	if f.picture.title == "" && f.load.environment != "" {
		view.Title += " (" + f.load.environment + ")"
	}
	var errs [2]error
	view.Focus, errs[0] = architecture.Select(p, "--focus", f.view.focus)
	view.Exclude, errs[1] = architecture.Select(p, "--exclude", f.view.exclude)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, nil, err
	}
	if f.load.base != "" {
		return architecture.Compare(p, view), diagnostics, nil
	}
	return architecture.New(system.Of(p.Head), view), diagnostics, nil
}

func (f *graphFlags) writeArchitecture(cmd *cobra.Command, w io.Writer, d *architecture.Diagram, diagnostics graph.Diagnostics, format string) error {
	if format == "json" {
		return query.ArchitectureJSON(w, d, diagnostics)
	}
	return f.picture.writeArchitecture(cmd, w, d, format)
}
