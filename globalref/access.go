package globalref

import (
	"context"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/access"
)

// An AccessAnswer says who can reach or use what. Only one with no unknowns, and
// with complete diagnostics, proves that the configuration allows nothing else.
type AccessAnswer struct {
	Entries     []AccessEntry // the gravest first
	Unknowns    []Unknown
	Diagnostics graph.Diagnostics
}

// An AccessEntry says that the configuration lets From reach or use To.
type AccessEntry struct {
	Environment string
	// Kind is "network" or "permission".
	Kind     string
	From, To Party
	// Allows holds ports, such as tcp/5432 or all; or actions and roles as written.
	Allows     []string
	Conditions []string
	// Via holds the rules that it rests on, and RunAs what runs as From.
	Via, RunAs []Party
	// Unknowns holds the ids of those that leave it only possible.
	Unknowns []string
	// Exposed and Privileged say that gaining it would be a finding of that kind.
	Exposed, Privileged bool
}

// A Party is an instance, or else "internet", "anyone", or a range, a principal or a pattern as written.
type Party struct {
	Name string
	// Root and Range are zero unless it is an instance.
	Root  string
	Range *graph.Range
}

// Access says what the roots in a directory on disk allow, in the options' environment or
// else in each. From and to are each an address, a glob, ROOT:ADDRESS, "internet", "anyone",
// or empty for all. It fails where either names nothing.
func Access(ctx context.Context, dir, from, to string, options Options) (*AccessAnswer, error) {
	inner, err := options.inner()
	if err != nil {
		return nil, err
	}
	layout, done, err := roots.OnDisk(roots.Request{Dir: dir, SettingsFile: options.SettingsFile, OneSystem: true})
	if err != nil {
		return nil, err
	}
	defer done()
	found, err := access.Ask(ctx, layout, system.Options{Options: inner, Providers: providers.Embedded(), Environment: options.Environment}, access.Question{From: from, To: to})
	if err != nil {
		return nil, err
	}
	answer := &AccessAnswer{Diagnostics: found.Diagnostics}
	for _, e := range found.Entries {
		entry := AccessEntry{
			Environment: e.Environment, Kind: string(e.Kind), From: partyOf(e.From), To: partyOf(e.To), Allows: e.Allows, Conditions: e.Conditions,
			Via: partiesOf(e.Via), RunAs: partiesOf(e.RunAs), Exposed: e.Exposed, Privileged: e.Privileged,
		}
		for _, u := range e.Unknowns {
			entry.Unknowns = append(entry.Unknowns, u.ID)
		}
		answer.Entries = append(answer.Entries, entry)
	}
	for _, u := range found.Unknowns {
		answer.Unknowns = append(answer.Unknowns, unknownOf(u))
	}
	return answer, nil
}

func partyOf(p access.Party) Party { return Party{p.Name, p.Root, p.Range} }

func partiesOf(all []access.Party) (parties []Party) {
	for _, p := range all {
		parties = append(parties, partyOf(p))
	}
	return parties
}
