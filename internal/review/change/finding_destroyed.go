package change

import (
	"cmp"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo/states"
	"github.com/refgraph/refgraph/internal/text"
)

// findConsequences adds the findings that follow from one environment's plan.
func (pl *planning) findConsequences() {
	switch {
	case pl.env.Base == nil:
		return
	case pl.env.Head == nil:
		pl.findAbandoned()
		return
	}
	pl.findOtherState()
	found, renames := pl.findLosses()
	shifts := pl.findShifts()
	rekeyed, rekeyings := pl.findLostKeys(shifts)
	found = slices.Concat(found, shifts, rekeyed)
	found = slices.Concat(found, pl.findReplacements(), pl.findProtected(found))
	pl.suggestMoves(slices.Concat(renames, rekeyings))
	for _, f := range found {
		pl.report(*f)
	}
	pl.markFindings(found)
}

// report adds a finding of this environment.
func (pl *planning) report(f Finding) {
	if pl.env.ifPassed != "" {
		if slices.ContainsFunc(pl.out.Findings, f.hasSubjectOf) {
			return
		}
		f.Summary = f.Summary.then(sentence(", if %s is passed to the root", pl.env.ifPassed))
	}
	if pl.env.standsFor != "" && slices.ContainsFunc(pl.out.Findings, f.hasSubjectOf) {
		return
	}
	i := slices.IndexFunc(pl.out.Findings, func(other Finding) bool {
		return f.hasSubjectOf(other) && f.Fix == other.Fix && f.Summary.String() == other.Summary.String() && f.Advice.String() == other.Advice.String()
	})
	if i < 0 {
		i = len(pl.out.Findings)
		pl.find(f)
	}
	known := &pl.out.Findings[i]
	known.Environments = append(known.Environments, pl.env.Name)
	known.Instances = slices.CompactFunc(slices.SortedFunc(slices.Values(slices.Concat(known.Instances, f.Instances)), addrs.Object.Compare),
		func(a, b addrs.Object) bool { return a.Compare(b) == 0 })
}

func (f Finding) hasSubjectOf(other Finding) bool {
	return f.Kind == other.Kind && f.Object.Compare(other.Object) == 0
}

// markFindings tells each destroyed instance the gravest finding about it.
func (pl *planning) markFindings(found []*Finding) {
	for _, c := range slices.Concat(pl.plan.Changes, pl.plan.Others) {
		for _, f := range found {
			fits := c.Action == plan.Delete && f.Kind != Replaced || c.Action == plan.Replace && (f.Kind == Replaced || f.Kind == Protected)
			if fits && covers(f.Object, c.Address) && (c.Finding == "" || f.Kind.Rank() < c.Finding.Rank()) {
				c.Finding = f.Kind
			}
		}
	}
}

// byObject returns the changes that pass a test, those of one resource together.
func (pl *planning) byObject(test func(*plan.Change) bool) (groups [][]*plan.Change) {
	index := map[string]int{}
	for _, c := range pl.result.Changes {
		if !test(c) {
			continue
		}
		id := c.Address.Unkeyed().String()
		if _, ok := index[id]; !ok {
			index[id], groups = len(groups), append(groups, nil)
		}
		groups[index[id]] = append(groups[index[id]], c)
	}
	return groups
}

// about starts a finding about the instances of one resource, and returns its verb.
func (pl *planning) about(kind Kind, changes []*plan.Change) (f *Finding, is string) {
	first := changes[0]
	f, is = &Finding{Kind: kind, Object: first.Address.Unkeyed(), Location: pl.at(cmp.Or(first.After, first.Before).Object.Range, first.After == nil)}, "may be"
	for _, c := range changes {
		f.Instances = append(f.Instances, c.Address)
		if c.Certain {
			is = "is"
		}
	}
	return f, is
}

func (pl *planning) findReplacements() (found []*Finding) {
	for _, changes := range pl.byObject(func(c *plan.Change) bool { return c.Action == plan.Replace }) {
		f, is := pl.about(Replaced, changes)
		if forcing := forcingArguments(changes); len(forcing) > 0 {
			f.Summary = sentence("%s "+is+" replaced, for a change of %s", config.NameOf(f.Object), text.Some(forcing, maxListed, ", "))
			f.Advice = sentence("The provider cannot change that in place. Check that the resource can be destroyed and created anew.")
		} else {
			f.Summary = sentence("%s "+is+" replaced, as its replace_triggered_by names %s", config.NameOf(f.Object), changes[0].Trigger)
			f.Advice = sentence("Check that the resource can be destroyed and created anew, or narrow the trigger.")
		}
		found = append(found, f)
	}
	return found
}

func forcingArguments(changes []*plan.Change) (names []string) {
	for _, c := range changes {
		for _, a := range c.Arguments {
			if a.Replaces > schema.Never && c.Reason != plan.ByTrigger {
				names = append(names, Argument{Path: a.Path}.Name())
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// findProtected reports what has prevent_destroy, unless its removal is reported already.
func (pl *planning) findProtected(reported []*Finding) (found []*Finding) {
	for _, changes := range pl.byObject(func(c *plan.Change) bool { return c.Protected }) {
		f, is := pl.about(Protected, changes)
		if slices.ContainsFunc(reported, func(other *Finding) bool { return f.hasSubjectOf(*other) }) {
			continue
		}
		f.onlyReplaced = !slices.ContainsFunc(changes, func(c *plan.Change) bool { return c.Action == plan.Delete })
		what := "destroyed"
		if f.onlyReplaced {
			what = "replaced"
		}
		f.Summary = sentence("%s "+is+" "+what+", though it had prevent_destroy", config.NameOf(f.Object))
		f.Advice = sentence("That protection is gone from the configuration, so nothing will stop it. Check that this is meant.")
		if d, ok := lookup(pl.env.head.tree(), f.Object); ok && d.PreventDestroy {
			f.Summary = sentence("%s "+is+" "+what+", though it has prevent_destroy", config.NameOf(f.Object))
			f.Advice, f.Location = sentence("Such a plan fails. Take the edit back, or lift the protection if the loss is meant."), pl.at(d.Range, false)
		}
		found = append(found, f)
	}
	return found
}

// findOtherState reports a backend that now names another state.
func (pl *planning) findOtherState() {
	for _, c := range states.Moved(pl.env.base.loaded, pl.env.head.loaded) {
		at := pl.at(c.After.Range, false)
		if c.After.Range.Filename == "" {
			at = pl.at(c.Before.Range, true)
		}
		pl.report(Finding{
			Kind: Backend, Object: config.SettingsName.In(nil), Location: at, Summary: pl.stateSummary(c),
			Advice: sentence("Unless the state is moved first, with %s, a plan creates everything anew and abandons what exists.", "init -migrate-state"),
		})
	}
}

func (pl *planning) stateSummary(c states.StateChange) Text {
	if pl.ShowValues {
		return sentence("The root's state goes from %s to %s", c.Before, c.After)
	}
	if c.Before.Backend != c.After.Backend {
		return sentence("The root's state goes from the %s backend to %s", c.Before.Backend, c.After.Backend)
	}
	return sentence("The root's state is now another in the %s backend", c.After.Backend)
}
