// Package findings looks in a root's finished comparison for consequences that
// the author of the change may not have meant.
//
// An analyzer is one function over a pass. It reads the comparison and changes
// nothing in it. A fix is a list of text edits, which a new plan has proved.
package findings

import (
	"cmp"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/text"
)

// An analyzer returns the findings of one or two kinds.
type analyzer func(*pass) []*Finding

// A pass is what an analyzer looks at.
type pass struct {
	*change.Comparison
	// Plan is nil for the analyzers of the code.
	Plan *change.Evaluation
	// Found holds what the analyzers before this one found in the same pass.
	Found []*Finding
}

var (
	// ofCode holds the analyzers that run once for a root.
	ofCode = []analyzer{brokenReads, brokenInterfaces, newErrors}
	// ofPlan holds those that run for each plan, by what became of its environment.
	ofPlan = map[syntaxdiff.Action][]analyzer{
		syntaxdiff.Changed: {otherState, losses, shifts, lostKeys, forgottenMoves, replacements, protected, clashes, stillHeld},
		syntaxdiff.Added:   {replacements, protected, clashes},
		syntaxdiff.Removed: {abandoned},
	}
)

func (p *pass) run(analyzers []analyzer) {
	for _, analyze := range analyzers {
		p.Found = append(p.Found, analyze(p)...)
	}
}

// Find returns a root's findings, the gravest first.
func Find(c *change.Comparison) []*Finding {
	code := &pass{Comparison: c}
	code.run(ofCode)
	all := code.Found
	for _, ev := range c.Evaluations {
		p := &pass{Comparison: c, Plan: ev}
		p.run(ofPlan[ev.Action()])
		suggestMoves(p)
		for _, f := range p.Found {
			all = f.addTo(all, ev.Environment)
		}
	}
	checkMovesEverywhere(c, all)
	slices.SortStableFunc(all, gravestFirst)
	return all
}

func gravestFirst(a, b *Finding) int {
	return cmp.Or(a.Kind.Rank()-b.Kind.Rank(), a.Object.Compare(b.Object))
}

// addTo adds a finding of one environment to those of the others. What holds
// only under an assumption is left out where its subject has a finding without.
func (f *Finding) addTo(all []*Finding, e *change.Environment) []*Finding {
	isAssumed := e.IsAssumed()
	if isAssumed && slices.ContainsFunc(all, f.hasSubjectOf) {
		return all
	}
	if e.IfPassed != "" {
		f.Summary = f.Summary.Then(text.Sentencef(", if %s is passed to the root", e.IfPassed))
	}
	if i := slices.IndexFunc(all, f.saysAs); i >= 0 {
		all[i].Instances = append(all[i].Instances, f.Instances...)
		f = all[i]
	} else {
		all = append(all, f)
	}
	f.Environments = append(f.Environments, e.Name)
	f.Instances = distinct(f.Instances)
	return all
}

func (f *Finding) hasSubjectOf(other *Finding) bool {
	return f.Kind == other.Kind && f.Object.Compare(other.Object) == 0
}

func (f *Finding) saysAs(other *Finding) bool {
	return f.hasSubjectOf(other) && slices.Equal(f.Fix, other.Fix) && f.Summary.String() == other.Summary.String() && f.Advice.String() == other.Advice.String()
}

func distinct(instances []addrs.Object) []addrs.Object {
	return slices.CompactFunc(slices.SortedFunc(slices.Values(instances), addrs.Object.Compare), func(a, b addrs.Object) bool { return a.Compare(b) == 0 })
}
