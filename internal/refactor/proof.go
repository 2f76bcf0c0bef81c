package refactor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/text"
)

// prove plans what some files touch, and makes an obstacle of all that is no move. It returns what the plans show.
func (w *workspace) prove(ctx context.Context, pair *roots.Pair, files []File, expected expectation) (string, error) {
	contents := contentsOf(files)
	expected.reinstall(w, contents)
	options := expected.carryValues(w.options)
	var keeping sync.Mutex
	inspected := map[*change.Root]*inspection{}
	options.Inspect = func(c *change.Comparison) {
		in := &inspection{Comparison: c, expected: expected, options: options}
		in.run(ctx)
		keeping.Lock()
		defer keeping.Unlock()
		inspected[c.Root] = &inspection{remarks: in.remarks, plans: in.plans, moves: in.moves} // without the evaluations
	}
	report, err := change.Compare(ctx, pair.Edited(contents), options)
	if err != nil {
		return "", err
	}
	var planned, plans, moves int
	for _, root := range report.Roots {
		if root.Dir == expected.child {
			continue
		}
		w.refuseErrors(root, nil)
		if in := inspected[root]; in != nil {
			w.all = append(w.all, in.all...)
			planned++
			plans += in.plans
			moves += in.moves
		}
		for _, u := range root.Unknowns {
			if root.Analysed() {
				w.all = append(w.all, obstacle(u.Range, "Its effect cannot be planned, so it cannot be proved.", "%s", u.Summary))
			}
		}
		for _, read := range root.BrokenReads {
			w.all = append(w.all, obstacle(read.Range, "Read it by its name, where mv can rename it.", "%s would no longer find the output %s", read.Source, read.Output))
		}
	}
	for _, file := range report.Unaccounted {
		w.note(config.StartOf(file), "Check the edit by hand.", "No root is known to read this file, so no plan proves it")
	}
	if plans == 0 {
		return "No plan is affected.", nil
	}
	outcome := "nothing changes"
	if moves > 0 {
		outcome = "nothing changes but for " + text.Count(moves, "move")
	}
	return fmt.Sprintf("Proved by %s of %s: %s.", text.Count(plans, "plan"), text.Count(planned, "root"), outcome), nil
}

func obstacle(at *graph.Range, remedy, summary string, args ...any) graph.Diagnostic {
	return graph.Diagnostic{Severity: graph.Error, Code: "obstacle", Summary: fmt.Sprintf(summary, args...), Detail: remedy, Range: at}
}

// refuseErrors makes obstacles of a root's new errors, and of what keeps it from being planned, unless they are known.
func (r *remarks) refuseErrors(root *change.Root, known graph.Diagnostics) {
	if root.Untouched {
		return
	}
	refuse := func(d graph.Diagnostic, prefix string) {
		if !slices.ContainsFunc(known, func(old graph.Diagnostic) bool { return old.Summary == d.Summary }) {
			r.all = append(r.all, obstacle(d.Range, d.Detail, "%s%s", prefix, d.Summary))
		}
	}
	for _, d := range whyUnplanned(root) {
		refuse(d, "No plan can prove it: ")
	}
	for _, d := range root.NewDiagnostics {
		// Under try, or in what may have no instance, these are only warnings.
		breaks := d.Severity == graph.Error || d.Code == "undeclared" || d.Code == plan.PlanFails
		if breaks && root.Analysed() {
			refuse(d, "After the edits: ")
		}
	}
}

func whyUnplanned(root *change.Root) graph.Diagnostics {
	reasons := slices.Clone(root.Unread)
	for _, p := range root.Plans {
		reasons = append(reasons, p.Unread...)
	}
	return reasons
}

// An inspection is the proof for one root.
type inspection struct {
	remarks
	*change.Comparison
	expected     expectation
	options      change.Options
	plans, moves int
}

// maxActions is how many of a plan's actions are named as obstacles.
const maxActions = 5

func (in *inspection) run(ctx context.Context) {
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

// refuseAmbiguousMoves finds the new pairs of moved blocks that share one end and not the other, which Terraform refuses.
func (r *remarks) refuseAmbiguousMoves(base, head *config.Tree) {
	known := ambiguousMoves(base)
	for end, at := range ambiguousMoves(head) {
		if _, isOld := known[end]; !isOld {
			r.refuse(at, "Remove the older one once every state has applied it.", "Two moved blocks would move %s", end)
		}
	}
}

func ambiguousMoves(root *config.Tree) map[string]hcl.Range {
	ambiguous, otherEnds := map[string]hcl.Range{}, map[string]string{}
	for t := range root.Resolved() {
		for _, m := range t.Module.Moves {
			from, to := plan.Under(t.Addr, m.From).String(), plan.Under(t.Addr, m.To).String()
			if m.From.Key == nil && m.To.Key == nil {
				from, to = "all of "+from, "all of "+to
			}
			for end, other := range map[string]string{"from " + from: to, "to " + to: from} {
				if first, isUsed := otherEnds[end]; isUsed && first != other {
					ambiguous[strings.Replace(end, " all of ", " ", 1)] = m.Range
				}
				otherEnds[end] = other
			}
		}
	}
	return ambiguous
}
