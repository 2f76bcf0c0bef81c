package access

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/system"
)

// An Entry is a [system.Access] in one environment, as a report holds it.
type Entry struct {
	// Change is empty outside a comparison.
	Change      Change
	Environment string
	Kind        system.AccessKind
	From, To    Party
	Allows      []string
	Conditions  []string
	Within      string
	Via, RunAs  []Party
	// Unknowns is empty where the entry is certain.
	Unknowns []change.Unknown
	// OnlyAssumed says that those are all about whether its roots are run as they are in the repository.
	OnlyAssumed         bool
	Exposed, Privileged bool
}

// A Change says which revision alone allows something.
type Change string

// The changes, spelt as in the JSON format.
const (
	Gained Change = "gained"
	Lost   Change = "lost"
)

// A Party is an instance, or what is only named.
type Party struct {
	Name string
	// Root, Addr and the location are zero unless a root declares it.
	Root string
	Addr addrs.Object
	change.Location
	// Planned says that the change has an action on it, Gone that it is only in the base, and New only in the head.
	Planned, Gone, New bool
}

// Block returns the party's name without the keys of an instance.
func (p Party) Block() string {
	if p.Root == "" {
		return p.Name
	}
	return p.Addr.Unkeyed().String()
}

// Certainty returns "certain" or "possible".
func (e *Entry) Certainty() string {
	if len(e.Unknowns) > 0 {
		return "possible"
	}
	return "certain"
}

// A detacher turns what holds on to evaluations into what a report keeps.
type detacher struct {
	change.Places
	environment string
	inBase      bool
	// mark, unless it is nil, adds what a change does to a party.
	mark func(*Party, *system.Thing)
}

func (d detacher) party(p system.Party) Party {
	it := p.Thing
	if it == nil || it.Instance == nil {
		if it != nil && it.Name != "" {
			return Party{Name: it.Name}
		}
		return Party{Name: p.Name}
	}
	out := Party{Name: p.Name, Root: it.RootName(), Addr: it.Addr, Location: d.At(it.Instance.Object.Range, d.inBase)}
	if d.mark != nil {
		d.mark(&out, it)
	}
	return out
}

func (d detacher) parties(things []*system.Thing) (all []Party) {
	for _, it := range things {
		all = append(all, d.party(it.Party()))
	}
	return all
}

func (d detacher) unknowns(named []system.Unknown) (all []change.Unknown) {
	for _, u := range named {
		u.InBase = d.inBase
		all = append(all, d.Unknown(u.Unknown))
	}
	return change.Distinct(all)
}

func (d detacher) entry(a *system.Access) *Entry {
	named := slices.Clone(a.Unknowns)
	for _, it := range slices.Concat([]*system.Thing{a.From.Thing, a.To.Thing}, a.Via) {
		if it != nil && it.Root != nil && it.Root.Assumed != nil {
			named = append(named, system.Unknown{Unknown: *it.Root.Assumed, Of: it})
		}
	}
	return &Entry{
		Environment: d.environment, Kind: a.Kind, From: d.party(a.From), To: d.party(a.To), Allows: a.Allows, Conditions: a.Conditions, Within: a.Within,
		Via: d.parties(a.Via), RunAs: d.parties(a.RunAs), Unknowns: d.unknowns(named), OnlyAssumed: len(a.Unknowns) == 0 && len(named) > 0,
		Exposed: a.Exposed, Privileged: a.Privileged,
	}
}

func (p Party) compare(other Party) int {
	return cmp.Or(cmp.Compare(p.Root, other.Root), p.Addr.Compare(other.Addr), cmp.Compare(p.Name, other.Name))
}

// gravity is lowest for what a reader must see first.
func (e *Entry) gravity() int {
	return slices.Index([]bool{e.Exposed, e.Privileged, e.From.Name == system.Internet, true}, true)
}

// sortEntries puts the gravest first, and keeps those for one target together.
func sortEntries(all []*Entry) {
	slices.SortStableFunc(all, func(a, b *Entry) int {
		order := cmp.Or(cmp.Compare(a.Change, b.Change), a.gravity()-b.gravity(), a.To.compare(b.To), cmp.Compare(a.Kind, b.Kind), a.From.compare(b.From))
		if order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Environment, b.Environment), len(a.Unknowns)-len(b.Unknowns), cmp.Compare(fmt.Sprint(a.Allows, a.Conditions), fmt.Sprint(b.Allows, b.Conditions)))
	})
}
