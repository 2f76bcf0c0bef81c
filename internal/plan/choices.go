package plan

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// maxCases is how many more plans one comparison by choice may make.
const maxCases = 32

// A Revise returns the inputs of a plan, with some unknowns taken for granted.
// A side that has an error so has no tree. It reports false where they cannot be read.
type Revise func(eval.Chosen) (base, head Input, ok bool)

// A choiceCase is a plan under what some unknowns are taken to be.
type choiceCase struct {
	*Plan
	chosen eval.Chosen
	// subjects holds the unknowns whose choices lead to it.
	subjects []cty.Value
}

// ByChoice is [New], with each unknown that only picks among things in the source compared
// choice by choice. What no choice changes is unchanged, and what some choice changes is
// possible. A choice that would take too many plans is left as New leaves it.
func ByChoice(base, head Input, revise Revise) *Plan {
	general := New(base, head)
	if general.Base == nil || general.Head == nil || !general.Base.HasChoices() && !general.Head.HasChoices() {
		return general
	}
	if general.Base.Assumed != nil || general.Head.Assumed != nil {
		return general // a choice may be of another root module
	}
	s := splitter{revise: revise, only: general.Changing(head.Only), plansLeft: maxCases}
	var cases []choiceCase
	for queue := []choiceCase{{Plan: general}}; len(queue) > 0; queue = queue[1:] {
		if parts := s.split(queue[0]); len(parts) > 0 {
			queue = append(queue, parts...)
		} else {
			cases = append(cases, queue[0])
		}
	}
	if cases[0].Plan != general {
		general.narrowTo(cases)
	}
	return general
}

// Changing narrows a filter, which may be nil, by the resources that do not change under any choice.
func (p *Plan) Changing(only eval.Filter) eval.Filter {
	if len(p.Providers) > 0 {
		return only // one that comes or goes counts only where a resource uses it
	}
	changes := map[string]bool{}
	for _, c := range p.Changes {
		for _, in := range []*eval.Instance{c.Before, c.After} {
			if in != nil {
				changes[in.Addr.Unkeyed().String()] = true
			}
		}
		changes[c.Address.Unkeyed().String()] = true
	}
	return func(t *config.Tree, o *config.Object) bool {
		return only.Takes(t, o) && (o.Kind != addrs.Resource || changes[o.In(t.Addr).Unkeyed().String()])
	}
}

// A splitter makes the plans of one comparison by choice.
type splitter struct {
	revise    Revise
	only      eval.Filter
	plansLeft int
}

// split returns the cases of the first choice that a plan's possible changes hang on, or none.
func (s *splitter) split(whole choiceCase) []choiceCase {
	if whole.Base == nil || s.plansLeft < 2 {
		return nil
	}
	for _, choice := range eval.ChoicesBetween(whole.Base, whole.Head, whole.undecided()) {
		if ways := choice.Split(whole.chosen); len(ways) > 0 && len(ways) <= s.plansLeft {
			s.plansLeft -= len(ways)
			return s.plan(whole, choice, ways)
		}
	}
	return nil
}

// plan leaves out the cases in which the root cannot be run. It returns none if one cannot be planned.
func (s *splitter) plan(whole choiceCase, choice *eval.Choice, ways []eval.Chosen) (parts []choiceCase) {
	for _, chosen := range ways {
		base, head, ok := s.revise(chosen)
		if !ok {
			return nil
		}
		head.Only = s.only
		if base.Tree == nil && head.Tree == nil && !choice.IsListed(chosen) {
			continue
		} else if head.Tree == nil {
			return nil
		}
		part := New(base, head)
		baseFails := part.Base == nil || part.Base.FindsNothing(whole.Base, eval.Keys, eval.Files)
		headFails := part.Head.FindsNothing(whole.Head, eval.Keys, eval.Files)
		// A value that the source lists may have a file that is not committed.
		mayRun := choice.IsListed(chosen) && !part.Head.FindsNothing(whole.Head, eval.Keys)
		switch {
		case baseFails && headFails && !mayRun:
			continue
		case baseFails && !headFails && part.Base != nil:
			part = New(Input{}, head) // the base was never applied so
		}
		parts = append(parts, choiceCase{part, chosen, append(slices.Clip(whole.subjects), choice.Subject)})
	}
	return parts
}

// undecided returns the values for which a change is only possible, and which a choice may decide.
func (p *Plan) undecided() (values []cty.Value) {
	add := func(arguments []Argument) {
		for _, a := range arguments {
			if !a.Certain && !p.readsChanging(a.After) {
				values = append(values, a.Before, a.After)
			}
		}
	}
	for _, c := range p.Changes {
		if c.Certain {
			continue
		}
		for _, in := range []*eval.Instance{c.Before, c.After} {
			if in != nil && !p.readsChanging(in.Expansion()) {
				values = append(values, in.Expansion())
			}
		}
		if c.Before != nil && c.After != nil {
			add(c.Arguments)
		}
		if c.Reason == UnknownKeys {
			values = append(values, p.otherExpansions(c)...)
		}
	}
	for _, c := range slices.Concat(p.Modules, p.Providers) {
		add(c.Arguments)
	}
	return slices.DeleteFunc(values, func(v cty.Value) bool { return v == cty.NilVal || p.Head.IsLargeAndKnown(v) })
}

// otherExpansions returns what decides the keys of a block, in the revision that may lack an instance.
func (p *Plan) otherExpansions(c *Change) (values []cty.Value) {
	other := p.Base
	if c.After == nil {
		other = p.Head
	}
	if d, ok := other.Root.Tree().Find(c.Address); ok {
		for _, in := range other.InstancesOf(d.Tree, d.Object) {
			if !in.Certain {
				return append(values, in.Expansion())
			}
		}
	}
	return nil
}

// readsChanging reports whether a value is sure to be made of an attribute that may not stay, which no choice mends.
func (p *Plan) readsChanging(v cty.Value) bool {
	if v == cty.NilVal || p.Head.IsLargeAndKnown(v) {
		return false
	}
	return slices.ContainsFunc(eval.Reads(v), func(r eval.Read) bool {
		isInHead := r.Instance.Tree.Root() == p.Head.Root.Tree()
		return r.Certain && isInHead && p.Head.Planner.Outcome(r.Instance).Effect == eval.Created
	})
}
