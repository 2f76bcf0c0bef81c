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
)

// viewsOwnFlags holds the flags that apply to one view only.
var viewsOwnFlags = map[string][]string{
	"architecture": {"base", "head", "no-values"},
	"dependencies": {"level", "fold", "open", "expand", "direction"},
}

// nameViews says in each flag's help where it is for one view only.
func nameViews(cmd *cobra.Command) {
	for view, names := range viewsOwnFlags {
		for _, name := range names {
			cmd.Flags().Lookup(name).Usage += "; " + view + " view only"
		}
	}
}

// checkView refuses the flags that belong to the other view.
func (f *graphFlags) checkView(cmd *cobra.Command) error {
	other := "architecture"
	if f.kind == other {
		other = "dependencies"
	}
	for _, name := range viewsOwnFlags[other] {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s is only for --view %s", name, other)
		}
	}
	return nil
}

// architecture reads a root or a folder of roots, prints the diagnostics, and returns the picture.
func (f *graphFlags) architecture(cmd *cobra.Command, dir string, flags export.View) (_ *architecture.Diagram, diagnostics graph.Diagnostics, err error) {
	var difference architecture.Difference
	if opened := f.load.openFolder(cmd.Context(), dir); opened != nil {
		defer opened.done()
		if difference, diagnostics, err = f.load.systems(cmd, dir, opened); err != nil {
			return nil, nil, err
		}
		if f.picture.title == "" && flags.Title == topTitle {
			flags.Title = "all roots"
		}
	} else {
		single, found, done, failure := f.load.plan(cmd, dir, func(*plan.Plan) {})
		if failure != nil {
			return nil, nil, failure
		}
		defer func() { err = errors.Join(err, done()) }()
		difference, diagnostics = architecture.DifferenceOf(single.Plan), found
	}
	view := architecture.View{Title: flags.Title, Depth: flags.Depth, All: flags.All, NoValues: f.noValues, Base: f.load.base, Diagnostics: diagnostics}
	if f.picture.title == "" && f.load.environment != "" {
		view.Title += " (" + f.load.environment + ")"
	}
	var errs [2]error
	view.Focus, errs[0] = architecture.Select("--focus", f.view.focus, difference.Before, difference.After)
	view.Exclude, errs[1] = architecture.Select("--exclude", f.view.exclude, difference.Before, difference.After)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, nil, err
	}
	if f.load.base != "" {
		return architecture.Compare(difference, view), diagnostics, nil
	}
	return architecture.New(difference.After, view), diagnostics, nil
}

func (f *graphFlags) writeArchitecture(cmd *cobra.Command, w io.Writer, d *architecture.Diagram, diagnostics graph.Diagnostics, format string) error {
	if format == "json" {
		return query.ArchitectureJSON(w, d, diagnostics)
	}
	return f.picture.writeArchitecture(cmd, w, d, diagnostics, format)
}
