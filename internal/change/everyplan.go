package change

import (
	"slices"
	"sync"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/plan"
)

// Reevaluated is the part of the edit that stands for none, as the cause of an action that no edit leads to.
const Reevaluated = "re-evaluated"

// mayBeInEveryPlan reports whether something that differs in every plan, such as timestamp(), can account for an action.
func (c *Planned) mayBeInEveryPlan() bool {
	return !c.Certain && !c.SurelyChanges && slices.ContainsFunc(c.Change.Unknowns, func(u unknowns.Unknown) bool { return u.EveryPlan })
}

// changesByEdits returns a test of whether an instance changes even where nothing
// differs in every plan. It makes that plan when it is first asked.
func (p planner) changesByEdits(ev *Evaluation) func(addrs.Object) bool {
	timeless := sync.OnceValue(func() []*plan.Change {
		result := ev.plan(p.Root, plan.Input{Timeless: true, Only: ev.Result.Changing(nil)})
		return slices.Concat(result.Changes, result.Modules, result.Providers)
	})
	return func(o addrs.Object) bool {
		return slices.ContainsFunc(timeless(), func(c *plan.Change) bool { return c.Address.Overlaps(o) })
	}
}

// putDownToEveryPlan leaves an action only the unknowns that make it one of every plan.
func (c *Planned) putDownToEveryPlan() {
	c.EveryPlan = true
	c.Downstream = true
	c.Causes = c.noEdit()
	c.Unknowns = slices.DeleteFunc(c.Unknowns, func(u Unknown) bool { return !u.EveryPlan })
}

func (c *Planned) noEdit() []*Edit {
	return []*Edit{{Ref: addrs.Ref{Object: c.Address.Unkeyed()}, Action: syntaxdiff.Changed, Part: Reevaluated, Location: c.Location}}
}
