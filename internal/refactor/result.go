package refactor

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/config"
)

// A Result is a refactoring, which may be written if it is [Result.Proved].
type Result struct {
	// Summary says what it does, and Proof what the plans show. Each is a sentence.
	Summary, Proof string
	// Files holds those that change, by name.
	Files []File
	// Diagnostics holds the obstacles as errors, and the notes as warnings.
	Diagnostics graph.Diagnostics

	secretVariables []string
}

// A File is one that changes. Before is nil for a new file, and After for one that is deleted.
type File struct {
	Name          string // without symbolic links
	Before, After []byte
}

// Action returns "created", "edited" or "deleted".
func (f File) Action() string {
	switch {
	case f.Before == nil:
		return "created"
	case f.After == nil:
		return "deleted"
	}
	return "edited"
}

// Proved reports whether nothing stands in the way.
func (r *Result) Proved() bool { return !r.Diagnostics.HasErrors() }

// remarks collects obstacles and notes.
type remarks struct{ all graph.Diagnostics }

func (r *remarks) add(d config.Diagnostic) { r.all = append(r.all, link.NewPlaces(".").Diagnostic(d)) }

func (r *remarks) refuse(at hcl.Range, remedy, summary string, args ...any) {
	r.add(config.Errorf("obstacle", at, summary, args...).Because("%s", remedy))
}

func (r *remarks) note(at hcl.Range, remedy, summary string, args ...any) {
	r.add(config.Warningf("not-reached", at, summary, args...).Because("%s", remedy))
}

// noteOnly is note for what has no place.
func (r *remarks) noteOnly(remedy, summary string, args ...any) {
	r.note(hcl.Range{}, remedy, summary, args...)
}

func (r *remarks) hasObstacle() bool { return r.all.HasErrors() }

// sorted returns each remark once. Beside an obstacle, the notes that concern only a finished refactoring are left out.
func (r *remarks) sorted() graph.Diagnostics {
	all := analysis.Sorted(slices.Clone(r.all))
	if r.hasObstacle() {
		all = slices.DeleteFunc(all, func(d graph.Diagnostic) bool { return d.Severity != graph.Error && d.Range == nil })
	}
	return all
}
