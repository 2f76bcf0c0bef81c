package access

import (
	"context"
	"errors"
	"slices"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/system"
)

// A Question picks entries by their ends. Each is an address, a glob, ROOT:ADDRESS,
// a name as entries give it, or empty for all.
type Question struct{ From, To string }

// An Answer is what some roots allow.
type Answer struct {
	Question
	Entries []*Entry
	// Unknowns holds those of the entries, and what could not be read and may allow more.
	Unknowns    []change.Unknown
	Diagnostics graph.Diagnostics
	// Environments holds those that were asked about, and Roots counts the roots in them.
	Environments []string
	Roots        int
	// FromAnyone counts the entries that a question about the Internet leaves out, as they are permissions.
	FromAnyone int
	// PrivateKeys holds the keys of instances that come from outside the repository.
	PrivateKeys []string
}

// ErrNoRoots says that there is nothing to ask about.
var ErrNoRoots = errors.New("there is no root module here or below")

// Ask answers a question in the options' environment, or with none in each.
// It fails where the question names nothing.
func Ask(ctx context.Context, l *roots.Layout, options system.Options, q Question) (*Answer, error) {
	found, _ := l.Roots()
	if len(found) == 0 {
		return nil, ErrNoRoots
	}
	if err := roots.CheckEnvironment(options.Environment, l); err != nil {
		return nil, err
	}
	a := &Answer{Question: q, Environments: []string{options.Environment}}
	if options.Environment == "" {
		a.Environments = system.Environments(l)
	}
	from, to := &selector{flag: "--from", pattern: q.From}, &selector{flag: "--to", pattern: q.To}
	dirs := map[string]bool{}
	options.AnyWorkspace = true
	for _, options.Environment = range a.Environments {
		s, err := system.Load(ctx, l, options)
		if err != nil {
			return nil, err
		}
		d := detacher{Places: change.PlacesIn(l.Dir), environment: options.Environment}
		a.add(s, d, from, to)
		a.Diagnostics = append(a.Diagnostics, d.Diagnostics(s.Diagnostics)...)
		for _, root := range s.Roots {
			dirs[root.Name] = true
			a.PrivateKeys = append(a.PrivateKeys, root.Evaluator.PrivateKeys()...)
		}
	}
	a.Roots = len(dirs)
	a.Unknowns = change.Distinct(a.Unknowns)
	a.Diagnostics = analysis.Sorted(a.Diagnostics)
	sortEntries(a.Entries)
	return a, errors.Join(from.err(), to.err())
}

func (a *Answer) add(s *system.System, d detacher, from, to *selector) {
	m := Of(s)
	all := m.Accesses()
	sources, targets := from.things(s), to.things(s)
	for _, access := range all.Entries {
		isFrom := from.takes(access.From, sources) || slices.ContainsFunc(access.RunAs, func(it *system.Thing) bool { return slices.Contains(sources, it) })
		isTo := to.takes(access.To, targets) || slices.ContainsFunc(targets, func(it *system.Thing) bool { return m.includes(access, it) || isThrough(access, it) })
		if isFrom && isTo {
			entry := d.entry(access)
			a.Entries = append(a.Entries, entry)
			a.Unknowns = append(a.Unknowns, entry.Unknowns...)
		} else if isTo && a.From == system.Internet && access.From.Name == system.Anyone {
			a.FromAnyone++
		}
	}
	a.Unknowns = slices.Concat(a.Unknowns, d.unknowns(all.Unknowns), d.unknowns(unresolved(s)))
}

// isThrough reports whether packets come in by a group or a rule, so that a question about that has an answer.
func isThrough(a *system.Access, it *system.Thing) bool {
	return a.Kind == system.Network && len(a.Via) > 0 && a.Via[0] == it
}

// unresolved names the modules whose resources are missing.
func unresolved(s *system.System) (all []system.Unknown) {
	for _, it := range s.Modules {
		all = append(all, it.UnknownItself())
	}
	return all
}
