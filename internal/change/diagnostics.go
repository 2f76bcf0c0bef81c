package change

import (
	"path"
	"slices"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo"
)

// inTheBase starts the summary of a reason that the head no longer has.
const inTheBase = "In the base, "

// whyUnread returns the head's reasons, or else the base's.
func whyUnread(base, head graph.Diagnostics) (reasons graph.Diagnostics) {
	if len(head) > 0 {
		return head
	}
	// Their places would mislead, as they are in files that have changed since.
	for _, d := range base {
		d.Severity = graph.Warning
		if d.Range != nil {
			d.Summary = d.Range.String() + ": " + d.Summary
			d.Range = nil
		}
		d.Summary = inTheBase + d.Summary
		reasons = append(reasons, d)
	}
	return reasons
}

// newDiagnostics returns the head's diagnostics that the base lacks. One that moved
// within its directory is the same.
func newDiagnostics(base, head graph.Diagnostics) (added graph.Diagnostics) {
	type identity struct{ code, summary, dir string }
	identify := func(d graph.Diagnostic) identity {
		if d.Range == nil {
			return identity{code: d.Code, summary: d.Summary}
		}
		return identity{d.Code, d.Summary, path.Dir(d.Range.File)}
	}
	known := map[identity]bool{}
	for _, d := range base {
		known[identify(d)] = true
	}
	for _, d := range head {
		if !known[identify(d)] {
			added = append(added, d)
		}
	}
	return added
}

// asInHead adds to the base's diagnostics a copy in the new directory of each
// module that moved.
func (c *Comparison) asInHead(diagnostics graph.Diagnostics) graph.Diagnostics {
	movedTo := map[string]string{}
	for _, pair := range c.Match.Modules {
		movedTo[c.Name(pair.Base.Module.Dir)] = c.Name(pair.Head.Module.Dir)
	}
	for _, d := range diagnostics {
		if d.Range != nil && movedTo[path.Dir(d.Range.File)] != "" {
			d.Range = &graph.Range{File: path.Join(movedTo[path.Dir(d.Range.File)], path.Base(d.Range.File))}
			diagnostics = append(diagnostics, d)
		}
	}
	return diagnostics
}

// findGaps returns what could not be read or fetched for a root that the head has.
func (c *Comparison) findGaps() graph.Diagnostics {
	head := c.Head.Root.Config
	gaps := slices.Clone(head.Diagnostics)
	if c.Base.Root != nil {
		gaps = append(gaps, repo.FetchingInBase(c.Base.Root.Config, head)...)
	}
	for _, m := range head.Modules {
		gaps = append(gaps, m.Diagnostics...)
	}
	return c.Diagnostics(slices.DeleteFunc(gaps, func(d config.Diagnostic) bool { return !d.Incomplete && !config.IsAboutFetching(d.Code) }))
}
