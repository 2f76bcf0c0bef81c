package refactor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/text"
)

// An inspection is the proof for one root.
type inspection struct {
	*change.Comparison
	expected expectation
	options  change.Options
	outcome
}

// An outcome is what outlives an inspection. It holds no evaluation.
type outcome struct {
	remarks
	plans, moves int
	dirs         []string // of the root's modules
	// known holds the root's old diagnostics, under the new names too.
	known graph.Diagnostics
}

// maxActions is how many of a plan's actions are named as obstacles.
const maxActions = 5

func (in *inspection) run(ctx context.Context) {
	for t := range in.Head.Tree().Resolved() {
		in.dirs = append(in.dirs, t.Module.Dir)
	}
	in.findKnown()
	in.checkProviders()
	in.refuseAmbiguousMoves(in.Base.Tree(), in.Head.Tree())
	for _, ev := range in.Evaluations {
		in.plans++
		where := "The plan of " + change.RunName(describeDir(in.Dir), ev.Name)
		// What differs in every plan, as with timestamp(), is none of the edits' doing.
		idle := sync.OnceValue(func() *plan.Plan { return in.idlePlan(ctx, ev) })
		var changes []*change.Planned
		for _, a := range ev.Actions {
			if a.Previous != nil {
				in.moves++
			}
			if a.Action != plan.Move && !holdsLike(idle(), a) {
				changes = append(changes, a)
			}
		}
		in.refuseActions(where, changes)
		in.checkValue(ev)
		if len(changes) == 0 {
			in.checkOutputs(where, ev, idle)
		}
	}
}

func (in *inspection) findKnown() {
	if in.Base.Root == nil {
		return
	}
	g, err := in.Base.Root.Graph()
	if err != nil {
		return // the root is then not analysed
	}
	for _, d := range g.Diagnostics() {
		in.known = append(in.known, d)
		for _, r := range in.expected.relocations {
			d.Summary = strings.ReplaceAll(d.Summary, r.from.String(), config.NameOf(r.to).String())
		}
		in.known = append(in.known, d)
	}
}

// idlePlan returns the plan of the base against itself.
func (in *inspection) idlePlan(ctx context.Context, ev *change.Evaluation) *plan.Plan {
	if ev.Base.Root == nil {
		return &plan.Plan{}
	}
	single, err := change.One(ctx, ev.Base.Root, ev.Base.Root, nil, in.options.Providers)
	if err != nil {
		return &plan.Plan{} // the comparison fails too
	}
	return single.Plan
}

// holdsLike reports whether a plan does the same to the same arguments of an instance, wherever that has moved.
func holdsLike(p *plan.Plan, a *change.Planned) bool {
	address := cmp.Or(a.Previous, &a.Address)
	return slices.ContainsFunc(slices.Concat(p.Changes, p.Modules, p.Providers), func(c *plan.Change) bool {
		isOther := func(argument plan.Argument) bool {
			return !slices.ContainsFunc(c.Arguments, func(same plan.Argument) bool { return slices.Equal(same.Path, argument.Path) })
		}
		return c.Action == a.Action && c.Address.Compare(*address) == 0 && !slices.ContainsFunc(a.Arguments, isOther)
	})
}

func (in *inspection) refuseActions(where string, actions []*change.Planned) {
	slices.SortStableFunc(actions, func(a, b *change.Planned) int { return len(a.Follows) - len(b.Follows) })
	for i, a := range actions[:min(len(actions), maxActions)] {
		verb := "would"
		if !a.Certain {
			verb = "may"
		}
		var details []string
		if len(a.Arguments) > 0 {
			details = append(details, "It differs in "+text.SomeOf(a.Arguments, 3, ", ", plan.Argument.Name)+".")
		}
		if len(a.Unknowns) > 0 {
			details = append(details, a.Unknowns[0].Summary.String()+".")
		}
		if more := len(actions) - maxActions; more > 0 && i == 0 {
			details = append(details, "That plan has "+text.Count(len(actions), "change")+" in all.")
		}
		in.all = append(in.all, obstacle(a.Range, strings.Join(details, " "), "%s %s %s %s", where, verb, a.Action, a.Address))
	}
}

// checkOutputs lets a root's outputs differ only in the names that are meant to.
func (in *inspection) checkOutputs(where string, ev *change.Evaluation, idle func() *plan.Plan) {
	named := func(p *plan.Plan, name string) (o plan.Output) {
		if i := slices.IndexFunc(p.Outputs, func(o plan.Output) bool { return o.Name == name }); i >= 0 {
			return p.Outputs[i]
		}
		return o
	}
	old, new, isRenamed := in.expected.renamed(addrs.Output, ev.Head.Dir)
	for _, o := range ev.Result.Outputs {
		before := o
		switch {
		case !o.Changed || isRenamed && o.Name == old:
			continue
		case isRenamed && o.Name == new:
			before = named(ev.Result, old)
		}
		differences := change.Differences(nil, before.Before, o.After)
		switch {
		case len(differences) == 0 || named(idle(), before.Name).Changed:
		case slices.ContainsFunc(differences, in.expected.isUnexpected):
			in.refuse(o.Range, "", "%s would change output.%s", where, o.Name)
		case len(in.expected.newOutputs) > 0:
			in.note(o.Range, "Check what reads it.", "output.%s holds the module's whole object, which gains the new outputs", o.Name)
		}
	}
}

// checkValue finds a renamed variable that has lost its value, whether or not a resource reads it.
func (in *inspection) checkValue(ev *change.Evaluation) {
	old, new, isRenamed := in.expected.renamed(addrs.Variable, ev.Head.Dir)
	if !isRenamed || ev.Base.Root == nil || ev.Head.Root == nil {
		return
	}
	before, after := ev.Base.Root.Values.Given[old], ev.Head.Root.Values.Given[new]
	switch {
	case before.From != "" && after.From == "":
		in.refuse(before.Range, "Set it by its name, where mv can rename it.", "var.%s would lose the value that it has from %s", old, before.From)
	case before.From == "" && after.From != "":
		in.refuse(after.Range, "Remove that value, or choose another name.", "var.%s would take a value from %s", new, after.From)
	}
}

// checkProviders finds what would be managed through another configuration, which no action shows.
func (in *inspection) checkProviders() {
	resolve := func(d config.Declaration) string {
		provider := d.Tree.Module.ProviderSource(d.Provider)
		if holder, block := d.Tree.ResolveProvider(d.Provider); block != nil {
			provider += " as " + block.Name.Name + " in " + describeDir(holder.Module.Dir)
		}
		return provider
	}
	for old, new := range in.Match.Became {
		if old.Kind == addrs.Resource && resolve(old) != resolve(new) {
			in.refuse(old.Range, "Pass the provider to the module first.", "%s would use %s, and not %s", old.Name, resolve(new), resolve(old))
		}
	}
}
