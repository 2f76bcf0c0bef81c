// Package review turns a change into what its reviewer must know, in order.
package review

import (
	"context"
	"slices"
	"sync"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/system/access"
)

// A Report is a change with its findings.
type Report struct {
	*change.Report
	// Findings holds those of each root, the gravest first.
	Findings map[*change.Root][]*findings.Finding
	// Access holds what is gained and then what is lost, the gravest first.
	Access []*access.Entry
	Options

	dir string // that was asked about, in the repository
}

// Options says what is asked of a review.
type Options struct {
	// FailOn holds some of [findings.Kinds].
	FailOn []string
	Values Values
	// Base is the ref that was given, for the commands that a review suggests.
	Base string
}

// Run compares two revisions, and looks for findings. It fails only if ctx ends.
func Run(ctx context.Context, pair *roots.Pair, options change.Options, asked Options) (*Report, error) {
	r := &Report{Findings: map[*change.Root][]*findings.Finding{}, Options: asked, dir: pair.Head.Dir}
	options.ShowValues = asked.Values == AllValues
	var keeping sync.Mutex
	var across findings.Across
	var gains access.Changes
	inspect := options.Inspect
	options.Inspect = func(c *change.Comparison) {
		found := findings.Find(c)
		across.Note(c)
		gains.Note(c)
		if inspect != nil {
			inspect(c)
		}
		keeping.Lock()
		defer keeping.Unlock()
		r.Findings[c.Root] = found
	}
	handovers := &findings.Handovers{Places: change.PlacesOf(pair), NoValues: asked.Values == NoValues, OneEnvironment: options.Environment != ""}
	options.Match = handovers.Match
	var err error
	if r.Report, err = change.Compare(ctx, pair, options); err != nil {
		return nil, err
	}
	handovers.AddTo(r.Roots, r.Findings)
	if err := across.AddConflicts(ctx, pair, options, r.Roots, r.Findings); err != nil {
		return nil, err
	}
	difference, err := gains.Find(ctx, pair, options, r.Roots)
	if err != nil {
		return nil, err
	}
	r.addAccess(difference)
	findings.WithdrawConflicts(r.allFindings())
	return r, nil
}

func (r *Report) allFindings() (all []*findings.Finding) {
	for _, root := range r.Roots {
		all = append(all, r.Findings[root]...)
	}
	return all
}

// MovedBlocks returns those that the findings suggest, each once.
func (r *Report) MovedBlocks() []findings.MovedBlock { return findings.MovedBlocks(r.allFindings()) }

// Fails reports whether there is a new error, or something that is to be failed on.
func (r *Report) Fails() bool {
	changes := func(root *change.Root) bool {
		return !root.Analysed() || slices.ContainsFunc(root.Plans, func(p *change.Plan) bool { return !p.Empty() })
	}
	if slices.Contains(r.FailOn, findings.AnyChange) && (r.hasUnknowns() || slices.ContainsFunc(r.Roots, changes)) {
		return true
	}
	return slices.ContainsFunc(r.Roots, func(root *change.Root) bool { return root.NewDiagnostics.HasErrors() }) ||
		slices.ContainsFunc(r.allFindings(), func(f *findings.Finding) bool { return f.IsOf(r.FailOn) })
}

// hasUnknowns reports whether anything is not known but whether some instance is there to be moved.
func (r *Report) hasUnknowns() bool {
	return len(r.Unaccounted) > 0 || slices.ContainsFunc(r.Roots, func(root *change.Root) bool {
		return len(root.Unknowns) > 0 || slices.ContainsFunc(root.Plans, func(p *change.Plan) bool {
			return slices.ContainsFunc(p.Actions(), func(a *change.Planned) bool { return len(a.Unknowns) > 0 && !a.OnlyMoves() })
		})
	})
}

// findingAbout returns the kind of the gravest finding about an instance that a plan destroys, or "".
func (r *Report) findingAbout(root *change.Root, p *change.Plan, a *change.Planned) findings.Kind {
	for _, f := range r.Findings[root] {
		if f.Explains(a) && !f.LostAnyway && slices.Contains(f.Environments, p.Environment) {
			return f.Kind
		}
	}
	return ""
}
