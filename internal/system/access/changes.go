package access

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/states"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/permission"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// Changes finds what a change gains and loses. It notes which plans touch the
// model, and builds systems only around those. Its zero value is ready.
type Changes struct {
	noting sync.Mutex
	runs   map[*change.Root][]*run
}

// A run is a root in one environment, and what its plan does.
type run struct {
	baseDir, headDir string // empty where a revision lacks it
	environment      string
	touchesModel     bool
	// unknowns names the data sources on whose results the actions that touch it hang, and isCertain says that one hangs on none.
	isCertain bool
	unknowns  []change.Unknown
	planned   map[string]bool   // the addresses that have an action
	moved     map[string]string // by the address in the base
}

// Note is safe for concurrent use.
func (ch *Changes) Note(c *change.Comparison) {
	var runs []*run
	for _, ev := range c.Evaluations {
		if ev.IfPassed != "" {
			continue
		}
		r := &run{baseDir: ev.Base.Dir, headDir: ev.Head.Dir, environment: ev.Name, planned: map[string]bool{}, moved: map[string]string{}}
		if ev.StandsFor != "" {
			r.environment = ev.StandsFor
		}
		for _, action := range ev.Result.Changes {
			r.planned[action.Address.String()] = action.Action != plan.Move
			if touchesModel(action) {
				r.touchesModel = true
				r.noteLookups(c, action)
			}
			if action.Previous != nil {
				r.moved[action.Previous.String()] = action.Address.String()
			}
		}
		r.touchesModel = r.touchesModel || slices.ContainsFunc(ev.Result.Modules, givesPolicies)
		runs = append(runs, r)
	}
	ch.noting.Lock()
	defer ch.noting.Unlock()
	if ch.runs == nil {
		ch.runs = map[*change.Root][]*run{}
	}
	ch.runs[c.Root] = runs
}

// noteLookups records whether an action is only possible as two data sources may find the same.
// A system takes them to find different things.
func (r *run) noteLookups(c *change.Comparison, action *plan.Change) {
	known := len(r.unknowns)
	for _, u := range action.Unknowns {
		source, err := addrs.Parse(u.Name)
		isLookup := u.Kind == unknowns.Data && err == nil && concerns(source.Object.Type)
		if isLookup && !action.SurelyChanges {
			r.unknowns = append(r.unknowns, c.Unknown(u))
		}
	}
	r.isCertain = r.isCertain || len(r.unknowns) == known
}

// givesPolicies reports whether an unresolved module's call has, in either revision, an input that may hold some.
func givesPolicies(call *plan.Change) bool {
	return slices.ContainsFunc([]*eval.Instance{call.Before, call.After}, func(in *eval.Instance) bool {
		return in != nil && slices.ContainsFunc(slices.Collect(maps.Keys(in.Arguments())), permission.ConcernsInput)
	})
}

func touchesModel(c *plan.Change) bool {
	if c.Action == plan.Move || !concerns(c.Address.Type) {
		return false
	}
	isInert := func(a plan.Argument) bool { return tables.Of(c.Address.Type).IsInert(a.Name()) }
	return c.Before == nil || c.After == nil || slices.ContainsFunc(c.Arguments, func(a plan.Argument) bool { return !isInert(a) })
}

// A Difference is what a change gains and loses, in all environments.
type Difference struct {
	// Entries holds the gains and then the losses, the gravest first.
	Entries []*Entry
	// Unknowns holds those of the entries, and the rules that change and cannot be read.
	Unknowns []change.Unknown
}

// Find compares the systems that the affected roots are in. It fails only if ctx ends.
func (ch *Changes) Find(ctx context.Context, pair *roots.Pair, options change.Options, affected []*change.Root) (Difference, error) {
	var all []*run
	for _, root := range affected {
		all = append(all, ch.runs[root]...)
	}
	var found Difference
	if !slices.ContainsFunc(all, func(r *run) bool { return r.touchesModel }) {
		return found, nil
	}
	options.Boundary = "."
	options.SkipStale = true
	parts := systemsAround(pair, options, all, handoversIn(pair, affected))
	differences := make([]Difference, len(parts))
	err := analysis.OnEachCore(ctx, len(parts), func(i int) { differences[i] = parts[i].compare(ctx, pair, options) })
	for _, d := range differences {
		found.Entries = append(found.Entries, d.Entries...)
		found.Unknowns = append(found.Unknowns, d.Unknowns...)
	}
	sortEntries(found.Entries)
	found.Unknowns = change.Distinct(found.Unknowns)
	return found, err
}

// handoversIn returns the instances that go from one root to another, with directories as the repository names them.
func handoversIn(pair *roots.Pair, affected []*change.Root) (all []change.Handover) {
	places := change.PlacesOf(pair)
	for _, root := range affected {
		for _, p := range root.Plans {
			for _, a := range p.Changes {
				if a.Handover != nil && a.Handover.Complete {
					h := *a.Handover
					h.From.Dir, h.To.Dir = places.InRepository(h.From.Dir), places.InRepository(h.To.Dir)
					all = append(all, h)
				}
			}
		}
	}
	return all
}

// A part is some roots in one environment that have to do with each other.
type part struct {
	environment string
	dirs        map[string]bool
	runs        []*run
	handovers   []change.Handover
}

func (p *part) compare(ctx context.Context, pair *roots.Pair, options change.Options) (found Difference) {
	var sides [2]*system.System
	var models [2]*Model
	layouts := []*roots.Layout{pair.Base, pair.Head}
	err := analysis.OnEachCore(ctx, len(sides), func(i int) {
		s, err := system.Load(ctx, layouts[i], system.Options{Options: options.Options, Providers: options.Providers, Environment: p.environment, AnyWorkspace: true, Only: slices.Collect(maps.Keys(p.dirs))})
		if err == nil {
			sides[i], models[i] = s, Of(s)
		}
	})
	if err != nil || ctx.Err() != nil {
		return found
	}
	key := p.keyOf(sides[0])
	keysIn := func(s *system.System) map[string]bool {
		keys := map[string]bool{}
		for _, it := range s.Resources {
			keys[key(it)] = true
		}
		return keys
	}
	inBase, inHead := keysIn(sides[0]), keysIn(sides[1])
	d := detacher{Places: change.PlacesOf(pair), environment: p.environment, mark: func(party *Party, it *system.Thing) {
		party.Gone = it.IsManaged() && !inHead[key(it)]
		party.New = it.IsManaged() && !inBase[key(it)]
		party.Planned = slices.ContainsFunc(p.runs, func(r *run) bool { return r.planned[it.Address] && r.holds(it) })
	}}
	difference := compare(models[0], models[1], key)
	found.add(d, Gained, withoutHidden(difference.Gained, sides[0]))
	found.add(d, Lost, withoutHidden(difference.Lost, sides[1]))
	p.doubtAll(found.Entries)
	for _, u := range difference.Unknowns {
		d.inBase = u.Of != nil && slices.Contains(sides[0].Roots, u.Of.Root)
		found.Unknowns = append(found.Unknowns, d.unknowns([]system.Unknown{u})...)
	}
	return found
}

// doubtAll leaves every entry only possible where every action that could bring it about hangs on a data source.
func (p *part) doubtAll(entries []*Entry) {
	var named []change.Unknown
	for _, r := range p.runs {
		if r.isCertain {
			return
		}
		named = append(named, r.unknowns...)
	}
	for _, e := range entries {
		if len(e.Unknowns) == 0 {
			e.Unknowns = change.Distinct(slices.Clone(named))
		}
	}
}

// withoutHidden leaves out what rests on something that the other revision has in a module which is not
// on disk, and so may have allowed too. The plan names that module as an unknown.
func withoutHidden(accesses []*system.Access, other *system.System) []*system.Access {
	isHidden := func(it *system.Thing) bool {
		return it != nil && it.Instance != nil && slices.ContainsFunc(other.Modules, func(module *system.Thing) bool {
			isAnother := it.RootName() == module.RootName() && it.Address != module.Address
			return isAnother && (change.Covers(module.Addr, it.Addr) || isWholeUnit(module))
		})
	}
	return slices.DeleteFunc(accesses, func(a *system.Access) bool {
		return isHidden(a.From.Thing) || isHidden(a.To.Thing) || slices.ContainsFunc(a.Via, isHidden)
	})
}

// isWholeUnit reports whether a module stands for a Terragrunt unit's source.
func isWholeUnit(module *system.Thing) bool {
	return slices.Contains(module.Instance.Tree.Module.Names(addrs.Output), states.AllOutputs)
}

func (found *Difference) add(d detacher, kind Change, accesses []*system.Access) {
	d.inBase = kind == Lost
	for _, a := range accesses {
		entry := d.entry(a)
		entry.Change = kind
		entry.putPlannedFirst()
		found.Entries = append(found.Entries, entry)
		found.Unknowns = append(found.Unknowns, entry.Unknowns...)
	}
}

func (r *run) holds(it *system.Thing) bool {
	dir := it.Root.Loaded.Run.Dir
	return dir == r.headDir || dir == r.baseDir
}

// keyOf returns the key that follows the base's things through moves.
func (p *part) keyOf(base *system.System) system.Key {
	handedOver := map[string]string{}
	for _, h := range p.handovers {
		handedOver[h.From.Dir+":"+h.From.Address.String()] = h.To.Dir + ":" + h.To.Address.String()
	}
	return func(it *system.Thing) string {
		if it.Root == nil {
			return it.Address
		}
		if it.Instance == nil {
			return it.Origin + " " + it.Name
		}
		dir, address := it.Root.Loaded.Run.Dir, it.Address
		if !slices.Contains(base.Roots, it.Root) {
			return dir + ":" + address
		}
		if to, isHandedOver := handedOver[dir+":"+address]; isHandedOver {
			return to
		}
		if i := slices.IndexFunc(p.runs, func(r *run) bool { return r.baseDir == dir && r.headDir != "" }); i >= 0 {
			dir = p.runs[i].headDir
			if to, isMoved := p.runs[i].moved[address]; isMoved {
				address = to
			}
		}
		return dir + ":" + address
	}
}

// putPlannedFirst leads with the rule that the change touches.
func (e *Entry) putPlannedFirst() {
	rank := func(p Party) int { return slices.Index([]bool{p.Planned, true}, true) }
	slices.SortStableFunc(e.Via, func(a, b Party) int { return rank(a) - rank(b) })
}
