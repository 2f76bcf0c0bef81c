package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review/syntaxdiff"
)

// A Plan is what the change does to a root in one environment. It assumes that
// the base was applied.
type Plan struct {
	Environment string
	// Action is Changed, unless the environment or its root was added or removed.
	Action syntaxdiff.Action
	// Unread says why there is no plan. Its lists are then empty.
	Unread graph.Diagnostics
	// Changes holds the instances of managed resources that change.
	Changes []*Planned
	// Others holds the unresolved modules and the provider configurations that do.
	Others []*Planned
}

// A Planned is an action on one instance.
type Planned struct {
	Address   addrs.Object
	Previous  *addrs.Object
	Action    plan.Action
	Certain   bool
	Reason    plan.Reason
	Arguments []Argument
	// Opened says that it depends on the content of a file which a provider reads by itself.
	Opened bool
	// Finding is the kind of the gravest finding about it, if there is one.
	Finding Kind
	// Causes holds the edits that can bring it about.
	Causes []*Change
	// Follows holds the changing instances whose attributes it reads, unless an edit surely changes it.
	Follows []addrs.Object
	// IfPassed names a var file, if the action is planned only where that is passed to the root.
	IfPassed string
	Location // of its declaration
}

// An Argument is one that changes.
type Argument struct {
	Path     addrs.Path
	Replaces schema.Replacement
	// Before and After are fit to print. They are empty without Options.ShowValues.
	Before, After string
}

// Name returns the argument's path as it is written in its block.
func (a Argument) Name() string { return strings.TrimPrefix(a.Path.String(), ".") }

// Destroys reports whether the instance may be deleted, be it to create it anew.
func (c *Planned) Destroys() bool { return destroys(c.Action) }

func destroys(action plan.Action) bool { return action == plan.Delete || action == plan.Replace }

// Empty reports whether the plan could be made, and holds nothing but moves.
func (p *Plan) Empty() bool {
	return len(p.Unread)+len(p.Others) == 0 && !slices.ContainsFunc(p.Changes, func(c *Planned) bool { return c.Action != plan.Move })
}

// A planning is the work on one environment's plan.
type planning struct {
	*rootPair
	env    *environment
	result *plan.Plan
	// isPartial says that the result leaves out what the edits cannot reach.
	isPartial bool
	plan      *Plan
}

// planEnvironments plans those that the change can reach. The others get an empty plan.
func (p *rootPair) planEnvironments() {
	for _, e := range p.environments {
		if !p.reaches(e) {
			p.out.Plans = append(p.out.Plans, &Plan{Environment: e.Name, Action: syntaxdiff.Changed})
			continue
		}
		named := p.planEnvironment(e)
		p.out.Plans = append(p.out.Plans, named)
		if e.base.Root == nil || e.head.Root == nil || len(named.Unread) > 0 || !e.base.loaded.ReadsWorkspace() && !e.head.loaded.ReadsWorkspace() {
			continue
		}
		base, head := e.Base.AnyWorkspace(), e.Head.AnyWorkspace()
		other := p.planEnvironment(&environment{EnvironmentPair: roots.EnvironmentPair{Name: head.Name, Base: &base, Head: &head}, standsFor: e.Name})
		other.keepAdditionsTo(named)
		if len(other.Unread)+len(other.Changes)+len(other.Others) > 0 {
			p.out.Plans = append(p.out.Plans, other)
		}
	}
	p.checkMovesEverywhere()
}

// keepAdditionsTo leaves the actions that another plan lacks, as possible ones.
func (p *Plan) keepAdditionsTo(other *Plan) {
	p.Changes, p.Others = without(p.Changes, other.Changes), without(p.Others, other.Others)
	for _, c := range slices.Concat(p.Changes, p.Others) {
		c.Certain = false
	}
}

// without returns those of some actions that others do not hold.
func without(these, others []*Planned) []*Planned {
	known := map[string]bool{}
	for _, c := range others {
		known[string(c.Action)+c.Address.String()] = true
	}
	return slices.DeleteFunc(slices.Clone(these), func(c *Planned) bool { return known[string(c.Action)+c.Address.String()] })
}

// planEnvironment plans one environment, and adds its findings to the root's.
func (p *rootPair) planEnvironment(e *environment) *Plan {
	pl := p.startPlan(e)
	if pl.result == nil {
		return pl.plan
	}
	if p.DrawPlan != nil && p.out.DrawnPlan == nil && !pl.plan.Empty() && e.standsFor == "" {
		p.out.PlanPicture, p.out.DrawnPlan = p.DrawPlan(pl.wholeResult(), p.ShowValues), pl.plan
	}
	pl.addUnplannable()
	pl.findConsequences()
	for _, name := range p.sharedFiles {
		pl.addIfPassed(name)
	}
	slices.SortStableFunc(pl.plan.Changes, func(a, b *Planned) int { return a.Address.Compare(b.Address) })
	return pl.plan
}

// startPlan returns a planning without a result where the environment cannot be planned.
func (p *rootPair) startPlan(e *environment) *planning {
	p.load(e)
	pl := &planning{rootPair: p, env: e, plan: &Plan{Environment: e.Name, Action: syntaxdiff.Changed}}
	if e.Base == nil {
		pl.plan.Action = syntaxdiff.Added
	} else if e.Head == nil {
		pl.plan.Action = syntaxdiff.Removed
	}
	if old, new := p.inputErrors(e.base), p.inputErrors(e.head); len(old)+len(new) > 0 {
		pl.plan.Unread = whyUnread(old, new)
		p.out.NewDiagnostics = append(p.out.NewDiagnostics, newDiagnostics(old, new)...)
		p.out.gaps = append(p.out.gaps, pl.plan.Unread...)
		return pl
	}
	pl.result, pl.isPartial = p.planReached(e)
	p.out.changesOutputs = p.out.changesOutputs || slices.ContainsFunc(pl.result.Outputs, func(o plan.Output) bool { return o.Changed })
	p.out.gaps = append(p.out.gaps, p.places.Diagnostics(pl.result.Diagnostics)...)
	pl.describe()
	return pl
}

func (p *rootPair) inputErrors(s *side) graph.Diagnostics {
	if len(s.unread)+len(s.invalid) > 0 || s.Root == nil {
		return slices.Concat(s.unread, s.invalid)
	}
	found := s.loaded.InputErrors()
	for i := range found {
		found[i] = found[i].Unread()
	}
	return p.places.Diagnostics(found)
}

// planInputs returns the two sides of a loaded environment.
func (p *rootPair) planInputs(e *environment) (base, head plan.Input) {
	base, head = e.base.loaded.PlanInput(p.Providers), e.head.loaded.PlanInput(p.Providers)
	head.Values.EditedFiles = p.out.filesRead
	return base, head
}

// planWith plans all of a loaded environment, as if the head held more moved blocks.
func (p *rootPair) planWith(e *environment, moves []movedBlock) *plan.Plan {
	base, head := p.planInputs(e)
	head.Moves = map[string][]config.Move{}
	for _, m := range moves {
		head.Moves[m.dir] = append(head.Moves[m.dir], m.Move)
	}
	return plan.New(base, head)
}

// wholeResult returns the result with every instance in it, changed or not.
func (pl *planning) wholeResult() *plan.Plan {
	if pl.isPartial {
		return pl.planWith(pl.env, nil)
	}
	return pl.result
}

// describe keeps what readers need of the result, which holds on to both evaluations.
func (pl *planning) describe() {
	changing := map[string]bool{}
	for _, c := range pl.result.Changes {
		changing[c.Address.String()] = c.Action != plan.Move
	}
	for _, m := range pl.result.Modules {
		changing[m.Address.String()] = true
	}
	for _, c := range pl.result.Changes {
		out := &Planned{Address: c.Address, Previous: c.Previous, Action: c.Action, Certain: c.Certain, Reason: c.Reason}
		out.Location = pl.at(cmp.Or(c.After, c.Before).Object.Range, c.After == nil)
		if c.Action == plan.Update || c.Action == plan.Replace {
			out.Arguments, out.Follows = pl.arguments(c.Arguments), pl.follows(c, changing)
		}
		pl.plan.Changes = append(pl.plan.Changes, out)
	}
	for _, m := range pl.result.Modules {
		pl.plan.Others = append(pl.plan.Others, pl.other(m.Address, m.Action, m.Arguments))
	}
	for _, c := range pl.result.Providers {
		pl.plan.Others = append(pl.plan.Others, pl.other(c.Address, plan.Update, c.Arguments))
	}
	pl.findCauses(slices.Concat(pl.plan.Changes, pl.plan.Others))
}

func (pl *planning) other(address addrs.Object, action plan.Action, arguments []plan.Argument) *Planned {
	out := &Planned{Address: address, Action: action}
	if action == plan.Update {
		out.Arguments = pl.arguments(arguments)
	}
	for _, s := range []*side{pl.env.base, pl.env.head} {
		if d, ok := lookup(s.tree(), address); ok {
			out.Location = pl.at(d.Range, s.inBase)
		}
	}
	return out
}

func (pl *planning) arguments(changed []plan.Argument) (arguments []Argument) {
	for _, a := range changed {
		out := Argument{Path: a.Path, Replaces: a.Replaces}
		if pl.ShowValues {
			out.Before, out.After = eval.Show(a.Before), eval.Show(a.After)
		}
		arguments = append(arguments, out)
	}
	return arguments
}

func (pl *planning) follows(c *plan.Change, changing map[string]bool) (upstream []addrs.Object) {
	for _, a := range c.Arguments {
		if pl.result.Head.IsLargeAndKnown(a.After) {
			continue
		}
		for _, read := range eval.Reads(a.After) {
			if read.Instance != c.After && changing[read.Instance.Addr.String()] {
				upstream = append(upstream, read.Instance.Addr)
			}
		}
	}
	slices.SortFunc(upstream, addrs.Object.Compare)
	return slices.CompactFunc(upstream, func(a, b addrs.Object) bool { return a.Compare(b) == 0 })
}

// addIfPassed adds what would also happen if the root were run with a shared var file.
func (pl *planning) addIfPassed(file string) {
	if pl.env.Base == nil || pl.env.Head == nil {
		return
	}
	with := func(env roots.Environment, revision *roots.Layout) *roots.Environment {
		if revision.Has(file) {
			env = env.With(file)
		}
		return &env
	}
	other := pl.startPlan(&environment{
		EnvironmentPair: roots.EnvironmentPair{Name: pl.env.Name, Base: with(*pl.env.Base, pl.Base), Head: with(*pl.env.Head, pl.Head)},
		standsFor:       pl.env.standsFor, ifPassed: pl.name(file),
	})
	if other.result == nil {
		pl.plan.Unread, pl.plan.Changes, pl.plan.Others = other.plan.Unread, nil, nil
		return
	}
	other.findConsequences()
	other.plan.keepAdditionsTo(pl.plan)
	for _, c := range slices.Concat(other.plan.Changes, other.plan.Others) {
		c.IfPassed = pl.name(file)
	}
	pl.plan.Changes, pl.plan.Others = append(pl.plan.Changes, other.plan.Changes...), append(pl.plan.Others, other.plan.Others...)
}
