package change

import (
	"cmp"
	"context"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/states"
)

// An Evaluation is one plan as it was made, with both sides still at hand. Its
// actions are all of that plan's, even where a report lists only what they add to another's.
type Evaluation struct {
	*Environment
	Result  *plan.Plan
	Actions []*Planned
	// MovedStates holds those that cannot be the ones that the root had.
	MovedStates []states.StateChange
	// Pruned says that Result leaves out what the edits cannot reach.
	Pruned bool
}

// Replan plans all of an environment, as if the head's modules held more moved blocks, by directory.
func (c *Comparison) Replan(e *Environment, moves map[string][]config.Move) *plan.Plan {
	return e.plan(c.Root, plan.Input{Moves: moves})
}

// plan is the only caller of the planner. It completes the head's input, and the environment must be loaded.
func (e *Environment) plan(root *Root, head plan.Input) *plan.Plan {
	head = e.Head.completed(head)
	head.Values.EditedFiles = root.files.edited
	head.Opened = root.files.opened
	head.Givers = e.givers()
	for _, edit := range root.Edits {
		if edit.Part == unreadModule {
			head.Unread = append(head.Unread, edit.Ref.Object)
		}
	}
	return e.byChoice(e.Base.completed(plan.Input{}), head)
}

func (s *Side) completed(in plan.Input) plan.Input {
	if s.Root != nil {
		in.Tree = s.Tree()
		in.Values = s.Root.Values
		in.Facts = s.Facts
	}
	return in
}

// A planner adds the plans to a root's answer.
type planner struct {
	*Comparison
	reached *reached
}

// planEnvironments plans those that the change can reach. The others get an empty plan.
func (p planner) planEnvironments(ctx context.Context) error {
	for _, e := range p.Environments {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !e.reached {
			p.Plans = append(p.Plans, &Plan{Environment: e.Name, Action: syntaxdiff.Changed})
			continue
		}
		if e.rejectsDefaultWorkspace() {
			only := e.inAnyWorkspace()
			only.isOnlyWay = true
			p.Plans = append(p.Plans, p.planWithSharedFiles(only))
			continue
		}
		named := p.planWithSharedFiles(e)
		p.Plans = append(p.Plans, named)
		if len(named.Unread) > 0 || !e.readsWorkspace() {
			continue
		}
		anyWorkspace := e.inAnyWorkspace()
		other := p.planWithSharedFiles(anyWorkspace).additionsTo(named, p.assumption(anyWorkspace))
		if len(other.Unread)+len(other.Actions()) > 0 {
			p.Plans = append(p.Plans, other)
		}
	}
	for _, e := range p.former {
		p.planFormer(e)
	}
	return nil
}

// readsWorkspace reports whether both sides exist, and either reads a workspace that nothing names.
func (e *Environment) readsWorkspace() bool {
	return e.Load() && (e.Base.Root.ReadsWorkspace() || e.Head.Root.ReadsWorkspace())
}

func (e *Environment) inAnyWorkspace() *Environment {
	other := e.varied(func(s *Side) roots.Environment { return s.Environment.AnyWorkspace() })
	other.Name = other.Head.Environment.Name
	other.StandsFor = e.Name
	return other
}

// planWithSharedFiles adds to a plan what would also happen if the root were run with a shared var file.
func (p planner) planWithSharedFiles(e *Environment) *Plan {
	out := p.planEnvironment(e)
	for _, file := range p.sharedFiles {
		if len(out.Unread) > 0 || e.Action() != syntaxdiff.Changed {
			break
		}
		passed := e.varied(func(s *Side) roots.Environment { return s.with(file) })
		passed.IfPassed = p.Name(file)
		more := p.planEnvironment(passed).additionsTo(out, p.assumption(passed))
		if len(more.Unread) > 0 {
			return more
		}
		out.Changes = append(out.Changes, more.Changes...)
		out.Others = append(out.Others, more.Others...)
	}
	slices.SortStableFunc(out.Changes, func(a, b *Planned) int { return a.Address.Compare(b.Address) })
	return out
}

func (p planner) planEnvironment(e *Environment) *Plan {
	inBoth := e.Load()
	out := &Plan{Environment: e.Name, Action: e.Action(), standsFor: cmp.Or(e.StandsFor, e.Name)}
	if old, new := p.loader.inputErrors(e.Base), p.loader.inputErrors(e.Head); len(old)+len(new) > 0 {
		out.Unread = whyUnread(old, new)
		p.NewDiagnostics = append(p.NewDiagnostics, newDiagnostics(old, new)...)
		p.gaps = append(p.gaps, out.Unread...)
		p.Unknowns = append(p.Unknowns, notAnalysedUnknown(RunName(p.Dir, e.Name), out.Unread[0]))
		return out
	}
	ev := &Evaluation{Environment: e, Pruned: inBoth && p.graphsExplain(e)}
	ev.Result = p.planReached(ev)
	if inBoth {
		ev.MovedStates = states.Moved(e.Base.Root, e.Head.Root)
	}
	out.Changes, out.Others = p.actionsOf(ev.Result)
	ev.Actions = out.Actions()
	p.causes.find(ev.Actions, e, p.changesByEdits(ev))
	p.Evaluations = append(p.Evaluations, ev)
	p.PrivateKeys = slices.Concat(p.PrivateKeys, ev.Result.Base.PrivateKeys(), ev.Result.Head.PrivateKeys())
	p.movesState = p.movesState || len(ev.MovedStates) > 0
	p.changesOutputs = p.changesOutputs || slices.ContainsFunc(ev.Result.Outputs, func(o plan.Output) bool { return o.Changed })
	p.failures.add(ev)
	p.gaps = append(p.gaps, p.Diagnostics(ev.Result.Diagnostics)...)
	return out
}

// planReached plans what the edits can reach. What lies beyond resources that do
// not change does not change either.
func (p planner) planReached(ev *Evaluation) *plan.Plan {
	if !ev.Pruned {
		return ev.plan(p.Root, plan.Input{})
	}
	result := ev.plan(p.Root, plan.Input{Only: p.reached.nearest.has})
	changes := len(result.Changes) > 0 || !result.Empty()
	if changes && p.reached.goesBeyond {
		return ev.plan(p.Root, plan.Input{Only: p.reached.all.has})
	}
	return result
}

// graphsExplain reports whether an environment differs in nothing but edits of
// the code and the values, which the graphs follow.
func (p planner) graphsExplain(e *Environment) bool {
	if e.Base.Dir != e.Head.Dir || p.loader.network != nil || len(p.files.edited) > 0 {
		return false
	}
	sameRun := e.isRunAlike() && slices.Equal(e.Base.Environment.VarFiles, e.Head.Environment.VarFiles)
	sameCode := !p.Base.Root.ModuleVaries && !p.Head.Root.ModuleVaries && !hasComputedSource(p.Base, p.Head) // in every environment
	return sameRun && sameCode && !p.reached.restructured && !p.Head.Root.IsVolatile()
}

// actionsOf returns those on resources, and those on unresolved modules and provider configurations.
func (p planner) actionsOf(result *plan.Plan) (changes, others []*Planned) {
	changing := map[string]bool{}
	for _, c := range slices.Concat(result.Changes, result.Modules) {
		changing[c.Address.String()] = c.Action != plan.Move
	}
	for _, c := range slices.Concat(result.Modules, result.Providers) {
		others = append(others, p.action(c))
	}
	for _, c := range result.Changes {
		a := p.action(c)
		a.Follows = a.follows(result.Head, changing)
		changes = append(changes, a)
	}
	return changes, others
}

func (p planner) action(c *plan.Change) *Planned {
	a := &Planned{Change: *c, Unknowns: p.unknowns(c.Unknowns), Location: p.At(cmp.Or(c.After, c.Before).Object.Range, c.After == nil)}
	a.placeUnknowns()
	if c.Action != plan.Update && c.Action != plan.Replace {
		a.Arguments = nil
	}
	return a
}

func (a *Planned) follows(head *eval.Evaluator, changing map[string]bool) (upstream []addrs.Object) {
	for _, argument := range a.Arguments {
		if head.IsLargeAndKnown(argument.After) {
			continue
		}
		for _, read := range eval.Reads(argument.After) {
			if read.Instance != a.After && changing[read.Instance.Addr.String()] {
				upstream = append(upstream, read.Instance.Addr)
			}
		}
	}
	slices.SortFunc(upstream, addrs.Object.Compare)
	return slices.CompactFunc(upstream, func(a, b addrs.Object) bool { return a.Compare(b) == 0 })
}
