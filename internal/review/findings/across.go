package findings

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/states"
	"github.com/refgraph/refgraph/internal/system/claims"
	"github.com/refgraph/refgraph/internal/text"
)

// Across finds the conflicts between roots. It notes what each root newly takes,
// and looks at other roots only for that. Its zero value is ready.
type Across struct {
	noting sync.Mutex
	takers map[*change.Root][]*taker
}

// A taker is a run that the change gives another state, or new claims.
type taker struct {
	root     *change.Root
	run      roots.Run
	newState bool
	claims   []*claims.Claim // those that mean the same in any root
}

// Note is safe for concurrent use.
func (a *Across) Note(c *change.Comparison) {
	var takers []*taker
	for _, ev := range c.Evaluations {
		isAssumed := ev.IsAssumed()
		if isAssumed || ev.Head.Root == nil {
			continue
		}
		t := &taker{root: c.Root, run: roots.Run{Dir: ev.Head.Dir, Environment: ev.Name}}
		t.newState = ev.Action() == syntaxdiff.Added || len(ev.MovedStates) > 0
		t.claims = slices.DeleteFunc(claimedBy(ev.Result).new, func(claim *claims.Claim) bool { return !claim.Known })
		takers = append(takers, t)
	}
	a.noting.Lock()
	defer a.noting.Unlock()
	if a.takers == nil {
		a.takers = map[*change.Root][]*taker{}
	}
	a.takers[c.Root] = takers
}

// AddConflicts adds to the findings of the affected roots. It fails only if ctx ends.
func (a *Across) AddConflicts(ctx context.Context, pair *roots.Pair, options change.Options, affected []*change.Root, found map[*change.Root][]*Finding) error {
	var takers []*taker
	for _, root := range affected {
		takers = append(takers, a.takers[root]...)
	}
	runs, err := survey(ctx, pair, options, takers)
	if err != nil {
		return err
	}
	s := &search{pair: pair, places: change.PlacesOf(pair), runs: runs, toldClaims: map[claimPair]bool{}, toldStates: map[roots.Run]bool{}}
	// Of two that are both new, the later is blamed.
	for _, t := range slices.Backward(takers) {
		for _, f := range slices.Concat(s.sharedStates(t), s.clashes(t)) {
			found[t.root] = f.addTo(found[t.root], &change.Environment{Name: t.run.Environment})
		}
		slices.SortStableFunc(found[t.root], gravestFirst)
	}
	for _, root := range affected {
		for _, f := range found[root] {
			if f.Kind == Conflict {
				slices.Sort(f.Environments)
			}
		}
	}
	return nil
}

// A surveyed is a run of the head, with its claims on what the change newly takes.
type surveyed struct {
	roots.Run
	*change.Environment
	claims claims.Index
}

// survey returns all runs in order, or none where the change makes no claim.
func survey(ctx context.Context, pair *roots.Pair, options change.Options, takers []*taker) (runs []*surveyed, err error) {
	if !slices.ContainsFunc(takers, func(t *taker) bool { return len(t.claims) > 0 }) {
		return nil, nil
	}
	var adding sync.Mutex
	err = change.Survey(ctx, pair, options, func(e *change.Environment) {
		r := &surveyed{Run: roots.Run{Dir: e.Head.Dir, Environment: e.Name}, Environment: e}
		things := claims.Things{}
		for _, t := range takers {
			for _, claim := range t.claims {
				if mayMeet(t.run, r.Run, claim) {
					things[claim.Thing] = true
				}
			}
		}
		if len(things) > 0 {
			r.claims = claims.IndexOf(claims.In(e.Evaluate(e.Head, things.Concern), things))
		}
		adding.Lock()
		defer adding.Unlock()
		runs = append(runs, r)
	})
	slices.SortFunc(runs, func(a, b *surveyed) int { return a.Compare(b.Run) })
	return runs, err
}

// A search tells each conflict once.
type search struct {
	pair       *roots.Pair
	places     change.Places
	runs       []*surveyed
	toldClaims map[claimPair]bool
	toldStates map[roots.Run]bool
}

type claimPair struct {
	run, other          roots.Run
	holder, otherHolder string
}

func (s *search) sharedStates(t *taker) (found []*Finding) {
	if !t.newState || s.toldStates[t.run] {
		return nil
	}
	sharings := states.NewlyShared(s.pair, t.run)
	if len(sharings) == 0 {
		return nil
	}
	for _, sharing := range sharings {
		s.toldStates[sharing.Other] = true
	}
	first := sharings[0]
	f := &Finding{Kind: Conflict, Object: config.SettingsName.In(nil), Location: s.places.At(first.State.Range, false)}
	f.Summary = text.Sentencef("The root writes the same state as ").Then(s.name(first.Other))
	if others := len(sharings) - 1; others > 0 {
		f.Summary = f.Summary.Then(text.Sentencef(" and " + text.Count(others, "other")))
	}
	f.Advice = text.Sentencef("An apply of either destroys what the other made. Give each its own state, or if each has a workspace, name that in %s.", roots.SettingsFile)
	return []*Finding{f}
}

func (s *search) name(run roots.Run) text.Sentence {
	name := text.Sentencef("%s", s.places.Name(run.Dir))
	if run.Environment != roots.DefaultEnvironment {
		return name.Then(text.Sentencef(" (%s)", run.Environment))
	}
	return name
}

// clashes reports a run's new claims that another root makes too.
func (s *search) clashes(t *taker) (found []*Finding) {
	for _, other := range s.runs {
		for _, group := range Grouped(s.clashesWith(t, other), func(x clash) string { return strings.Join(x.new.Unstated, " and ") }) {
			for _, f := range describeClashes(s.places, group, text.Sentencef(" in ").Then(s.name(other.Run))) {
				if unstated := group[0].new.Unstated; len(unstated) > 0 {
					f.Summary = f.Summary.Then(text.Sentencef(", if both roots use one " + strings.Join(unstated, " and ")))
				}
				// One other root is enough to name.
				if !slices.ContainsFunc(found, f.hasSubjectOf) {
					found = append(found, f)
				}
			}
		}
	}
	return found
}

func (s *search) clashesWith(t *taker, other *surveyed) (found []clash) {
	for _, claim := range t.claims {
		for _, theirs := range other.claims.Clashing(claim) {
			isTold := s.toldClaims[claimPair{other.Run, t.run, theirs.Holder.String(), claim.Holder.String()}]
			if theirs.Certain && !isTold && mayMeet(t.run, other.Run, claim) {
				found = append(found, clash{claim, theirs})
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	own, _ := slices.BinarySearchFunc(s.runs, t.run, func(r *surveyed, run roots.Run) int { return r.Compare(run) })
	old := clashesInBase(s.runs[own], other)
	isApart := s.areApart(t.run, other.Run, found, old)
	found = slices.DeleteFunc(found, func(x clash) bool {
		return isApart && len(x.new.Unstated) > 0 || slices.ContainsFunc(old, x.hasHoldersOf)
	})
	for _, x := range found {
		s.toldClaims[claimPair{t.run, other.Run, x.new.Holder.String(), x.other.Holder.String()}] = true
	}
	return found
}

// clashesInBase returns those between two runs, over all that they claim.
func clashesInBase(a, b *surveyed) (found []clash) {
	inBase := func(r *surveyed) []*claims.Claim {
		return claims.In(r.Evaluate(r.Base, claims.Things(nil).Concern), nil)
	}
	theirs := claims.IndexOf(inBase(b))
	for _, claim := range inBase(a) {
		for _, other := range theirs.Clashing(claim) {
			if claim.Known {
				found = append(found, clash{claim, other})
			}
		}
	}
	return found
}

func (x clash) hasHoldersOf(other clash) bool {
	return cmp.Or(x.new.Holder.Compare(other.new.Holder), x.other.Holder.Compare(other.other.Holder)) == 0
}
