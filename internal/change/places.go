package change

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// A Location is a stretch of source in one of the revisions.
type Location struct {
	*graph.Range
	InBase bool
}

// Places names what is in the repository as a report does. It is not safe for concurrent use.
type Places struct {
	*link.Places
	dir string
}

// PlacesOf returns those of a pair of revisions.
func PlacesOf(pair *roots.Pair) Places { return PlacesIn(pair.Head.Dir) }

func (r *revisions) places() Places { return PlacesOf(r.Pair) }

func (r *revisions) name(inRepository string) string { return config.Rel(r.Head.Dir, inRepository) }

// Name returns a path of the repository as the report names it.
func (p Places) Name(inRepository string) string { return config.Rel(p.dir, inRepository) }

// InRepository is the reverse of [Places.Name].
func (p Places) InRepository(name string) string { return path.Join(p.dir, name) }

// At returns the location of a range.
func (p Places) At(r hcl.Range, inBase bool) Location { return Location{new(p.Range(r)), inBase} }

func (p Places) parseErrors(diagnostics []config.Diagnostic) graph.Diagnostics {
	return p.Diagnostics(slices.DeleteFunc(slices.Clone(diagnostics), func(d config.Diagnostic) bool { return !roots.IsUnparsed(d) }))
}

func (p Places) failure(dir string, err error) graph.Diagnostics {
	return graph.Diagnostics{p.Diagnostic(config.Errorf("not-analysed", hcl.Range{}, "Cannot analyse %s: %v", p.Name(dir), err).Unread())}
}

// PlacesIn returns those of a report about one directory of a repository.
func PlacesIn(dir string) Places { return Places{link.NewPlaces(dir), dir} }
