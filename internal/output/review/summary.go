package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/review"
	"github.com/refgraph/refgraph/internal/review/findings"
)

// A summary is a comparison with its repeats taken together.
type summary struct {
	*review.Report
	plans     []*planGroup
	unchanged []run
	// findings leaves out those that say no more than their lines in a plan.
	findings []*repeated[*findings.Finding]
	// errors holds the new ones that nothing else names.
	errors      []*repeated[graph.Diagnostic]
	unread      []unread
	unreadRoots int // those of them that are whole roots
	versions    []*repeated[*change.Edit]
	rows        []*row
}

// unread is a root or an environment that was not analysed.
type unread struct {
	run
	why graph.Diagnostic
}

// A repeated is one thing in the source, and where it shows.
type repeated[T any] struct {
	first T
	runs  []run
}

// A collection takes together things that have the same key.
type collection[T any] struct {
	all   []*repeated[T]
	byKey map[string]*repeated[T]
}

func (c *collection[T]) add(key string, thing T, in run) {
	if c.byKey == nil {
		c.byKey = map[string]*repeated[T]{}
	}
	if c.byKey[key] == nil {
		c.byKey[key] = &repeated[T]{first: thing}
		c.all = append(c.all, c.byKey[key])
	}
	c.byKey[key].runs = addRun(c.byKey[key].runs, in)
}

func summarise(r *review.Report) *summary {
	s := &summary{Report: r, rows: rowsOf(r)}
	s.plans, s.unchanged = planGroupsOf(r)
	var found collection[*findings.Finding]
	var errors collection[graph.Diagnostic]
	var versions collection[*change.Edit]
	for _, root := range r.Roots {
		s.addUnread(root)
		for _, f := range r.Findings[root] {
			if f.Kind != findings.Dropped && f.Kind != findings.Replaced && !isAbandonment(root, f) {
				found.add(fmt.Sprint(f.Range, f.Summary, f.Advice, f.Fix.Dir(), f.Fix.Text()), f, runOf(root, f.Environments...))
			}
		}
		for _, d := range root.NewDiagnostics {
			if d.Severity == graph.Error && d.Code != string(findings.Cycle) && d.Code != string(findings.Undeclared) && root.Analysed() && !s.isUnread(d) {
				errors.add(fmt.Sprint(d.Range, d.Summary), d, runOf(root))
			}
		}
		for _, c := range root.Edits {
			if c.NewVersion && root.Action != syntaxdiff.Added {
				versions.add(c.Provider, c, runOf(root))
			}
		}
	}
	s.findings, s.errors, s.versions = found.all, errors.all, versions.all
	slices.SortStableFunc(s.findings, func(a, b *repeated[*findings.Finding]) int { return a.first.Kind.Rank() - b.first.Kind.Rank() })
	return s
}

// isAbandonment reports whether a finding is about a deleted root or environment.
func isAbandonment(root *change.Root, f *findings.Finding) bool {
	return f.Kind == findings.Removed && slices.ContainsFunc(root.Plans, func(p *change.Plan) bool {
		return p.Action == syntaxdiff.Removed && slices.Contains(f.Environments, p.Environment)
	})
}

func (s *summary) addUnread(root *change.Root) {
	if !root.Analysed() {
		s.unread, s.unreadRoots = append(s.unread, unread{runOf(root), root.Unread[0]}), s.unreadRoots+1
	}
	for _, p := range root.Plans {
		if len(p.Unread) > 0 {
			s.unread = append(s.unread, unread{run{root.Dir, []string{p.Environment}}, p.Unread[0]})
		}
	}
}

// isUnread reports whether a diagnostic is about the file for which something was not analysed.
func (s *summary) isUnread(d graph.Diagnostic) bool {
	return slices.ContainsFunc(s.unread, func(u unread) bool {
		return d.Range == nil && u.why.Range == nil || d.Range != nil && u.why.Range != nil && d.Range.File == u.why.Range.File
	})
}

// splitFindings returns those that come before the plans, and those that come after.
func (s *summary) splitFindings() (blocking, others []*repeated[*findings.Finding]) {
	for _, f := range s.findings {
		if isBlocking(f) {
			blocking = append(blocking, f)
		} else {
			others = append(others, f)
		}
	}
	return blocking, others
}

// hasOneRun reports whether there is no need to say where something happens.
func (s *summary) hasOneRun(runs []run) bool { return s.Total == 1 && len(runs[0].environments) == 0 }

// actionNote says what became of a root or an environment, where that is more than an edit.
func actionNote(action syntaxdiff.Action) string {
	return map[syntaxdiff.Action]string{syntaxdiff.Added: ", new", syntaxdiff.Removed: ", deleted", syntaxdiff.Moved: ", moved"}[action]
}

// hasUnresolved reports whether some plan holds a module that cannot be looked into.
func (s *summary) hasUnresolved() bool {
	return slices.ContainsFunc(s.plans, func(g *planGroup) bool {
		return slices.ContainsFunc(g.lines, func(l *line) bool { return l.Address.Kind == addrs.ModuleCall })
	})
}

const (
	unresolvedAdvice = "An unresolved module is not on disk. To plan what is in it, pass `--fetch`, or run `tofu get` or `terraform get` first."
	abandonedAdvice  = "It is removed, so no plan will destroy these. If it was ever applied, destroy it or move its state first."
	versionAdvice    = "Another version may plan differences that the source does not show."
	otherEdits       = "These change no resource in any plan. Under other values, they can also reach what is listed with them."
)

// notes returns the warnings that nothing else in a review names: what could not be
// read, fetched or evaluated, what modules resolved to, and settings that match nothing.
func (s *summary) notes() graph.Diagnostics {
	return slices.DeleteFunc(slices.Clone(s.Diagnostics), func(d graph.Diagnostic) bool {
		if config.IsAboutFetching(d.Code) {
			return false
		}
		isNew := slices.ContainsFunc(s.Roots, func(r *change.Root) bool {
			return slices.ContainsFunc(r.NewDiagnostics, func(e graph.Diagnostic) bool { return d.Summary == e.Summary })
		})
		return isNew && !d.Incomplete || strings.HasPrefix(d.Code, "module-") || d.Code == change.Unaccounted || s.isUnread(d)
	})
}
