package change

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// A Handover is an instance that leaves the state of one root for that of another.
type Handover struct {
	From, To End
	// Complete says that the one root lets it go and the other imports it, so that it is planned as one instance.
	Complete bool
	// IDFits says that the source shows the id of the import to be that of the instance.
	IDFits bool
}

// An End is an instance in one run.
type End struct {
	roots.Run // its directory is named as in a report
	Address   addrs.Object
}

// A Candidate is an instance that leaves a root's state or enters it, and may be one end of a [Handover].
type Candidate struct {
	End
	Side     *Side // the head
	Instance *eval.Instance
	Action   *Planned
	// Announced says that a plan does not destroy it, or surely imports it.
	Announced bool
	// Import is the place of the block that does, and ID its id, which may be null.
	Import hcl.Range
	ID     cty.Value
}

// A Matcher finds the hand-overs between what leaves some roots and what enters some. It must not keep the candidates.
type Matcher func(leaving, entering []*Candidate) []*Handover

// A turnover is what leaves and enters the state of one run.
type turnover struct {
	root              *Root
	dirs              rootDirs
	plan              *Plan
	leaving, entering []*Planned
}

func leaves(a *Planned) bool         { return a.Action == plan.Delete || a.Action == plan.Forget }
func enters(a *Planned) bool         { return a.Action == plan.Create || a.Reason == plan.Imported }
func (a *Planned) was() addrs.Object { return *cmp.Or(a.Previous, &a.Address) }

func only(actions []*Planned, test func(*Planned) bool) []*Planned {
	return slices.DeleteFunc(slices.Clone(actions), func(a *Planned) bool { return !test(a) })
}

// findHandovers looks for them in the plans that the roots have by themselves.
func (r *revisions) findHandovers(ctx context.Context, dirs []rootDirs, all []*Root) error {
	if r.Match == nil {
		return nil
	}
	var runs []*turnover
	for i, root := range all {
		r.dirsByName[root.Dir] = dirs[i]
		for _, p := range root.Plans {
			runs = append(runs, &turnover{root, dirs[i], p, only(p.Actions(), leaves), only(p.Actions(), enters)})
		}
	}
	runs = thatMayTrade(runs)
	leaving, entering := make([][]*Candidate, len(runs)), make([][]*Candidate, len(runs))
	err := analysis.OnEachCore(ctx, len(runs), func(i int) {
		if e := r.newLoader(runs[i].dirs, nil).named(runs[i].plan.standsFor); e != nil {
			leaving[i], entering[i] = runs[i].candidates(e)
		}
	})
	if err == nil && len(runs) > 0 {
		r.handovers = r.Match(slices.Concat(leaving...), slices.Concat(entering...))
	}
	return err
}

// thatMayTrade keeps the runs that lose a type which another root gains, and those that gain it.
// What a run both loses and gains is taken to be renamed within it, unless the other root has its very name.
func thatMayTrade(runs []*turnover) []*turnover {
	type block struct{ typ, name string } // with no name for any
	takers := map[block][]*turnover{}
	for _, run := range runs {
		for _, a := range run.entering {
			for _, b := range []block{{a.Address.Type, ""}, {a.Address.Type, a.Address.Name}} {
				if known := takers[b]; len(known) == 0 || known[len(known)-1] != run {
					takers[b] = append(known, run)
				}
			}
		}
	}
	trades := map[*turnover]bool{}
	for _, run := range runs {
		surplus := map[string]int{}
		for _, a := range run.leaving {
			surplus[a.Address.Type]++
		}
		for _, a := range run.entering {
			surplus[a.Address.Type]--
		}
		for _, a := range run.leaving {
			wanted := block{a.Address.Type, a.was().Name}
			if surplus[wanted.typ] > 0 || a.Action == plan.Forget {
				wanted.name = ""
			}
			for _, taker := range takers[wanted] {
				if taker.root != run.root {
					trades[run] = true
					trades[taker] = true
				}
			}
		}
	}
	return slices.DeleteFunc(runs, func(run *turnover) bool { return !trades[run] })
}

// named returns the environment of a name, or nil.
func (l *loader) named(name string) *Environment {
	for _, pair := range roots.PairEnvironments(l.Base, l.dirs.base, l.Head, l.dirs.head) {
		if pair.Name == name {
			return l.environment(pair)
		}
	}
	return nil
}

// candidates evaluates a run anew, as its plan has let go of its instances.
func (t *turnover) candidates(e *Environment) (leaving, entering []*Candidate) {
	if t.plan.Environment != e.Name {
		e = e.inAnyWorkspace()
	}
	e.Load()
	run := roots.Run{Dir: t.root.Dir, Environment: t.plan.Environment}
	if ev := e.Base.evaluator(); ev != nil {
		ev.Other = e.Head.Tree()
		instances := plan.IndexOf(ev)
		for _, a := range t.leaving {
			if in := instances.At(a.was()); in != nil {
				isKept := a.Action == plan.Forget && a.Certain || t.plan.Action == syntaxdiff.Removed
				leaving = append(leaving, &Candidate{End: End{run, a.was()}, Side: e.Head, Instance: in, Action: a, Announced: isKept})
			}
		}
	}
	if ev := e.Head.evaluator(); ev != nil {
		instances, imports := plan.IndexOf(ev), plan.ImportsOf(ev)
		for _, a := range t.entering {
			c := &Candidate{End: End{run, a.Address}, Side: e.Head, Instance: instances.At(a.Address), Action: a, ID: imports.ID(a.Address)}
			if block, _ := imports.Of(a.Address); block != nil {
				c.Announced = true
				c.Import = block.Object.Range
			}
			if c.Instance != nil {
				entering = append(entering, c)
			}
		}
	}
	return leaving, entering
}

// takesOver reports whether a root must be compared again, with the instances that it is given.
func (r *revisions) takesOver(root *Root) bool {
	return slices.ContainsFunc(r.handovers, func(h *Handover) bool { return h.Complete && h.To.Dir == root.Dir })
}

// gives reports whether a root hands anything over.
func (r *revisions) gives(root *Root) bool {
	return slices.ContainsFunc(r.handovers, func(h *Handover) bool { return h.Complete && h.From.Dir == root.Dir })
}

// givers returns the bases of the runs that hand instances over to an environment.
func (e *Environment) givers() (all []plan.Giver) {
	l := e.loader
	instances := map[roots.Run]map[string]addrs.Object{}
	for _, h := range l.handovers {
		isTaker := h.To.Dir == l.name() && (h.To.Environment == e.Name || h.To.Environment == e.StandsFor)
		if !h.Complete || !isTaker {
			continue
		}
		if instances[h.From.Run] == nil {
			instances[h.From.Run] = map[string]addrs.Object{}
			all = append(all, plan.Giver{Name: h.From.Dir, Base: e.baseOf(h.From.Run), Instances: instances[h.From.Run]})
		}
		instances[h.From.Run][h.To.Address.String()] = h.From.Address
	}
	return slices.DeleteFunc(all, func(g plan.Giver) bool { return g.Base.Tree == nil })
}

// baseOf returns the base of another run. It reads other roots' outputs as this environment
// does, for asking as itself could lead back to the plan that is being made.
func (e *Environment) baseOf(run roots.Run) plan.Input {
	l := e.loader.newLoader(e.loader.dirsByName[run.Dir], nil)
	giver := cmp.Or(l.named(run.Environment), l.named(e.StandsFor))
	if giver == nil {
		return plan.Input{}
	}
	if e.StandsFor != "" {
		giver = giver.inAnyWorkspace()
	}
	e.loader.load(e, giver.Base)
	base := giver.Base.completed(plan.Input{})
	base.Values.Name = l.termsOf(giver)
	return base
}

// markHandovers gives each action at an end of one its [Planned.Handover].
func (r *revisions) markHandovers(all []*Root) {
	type end struct {
		roots.Run
		address string
	}
	from, to := map[end]*Handover{}, map[end]*Handover{}
	for _, h := range r.handovers {
		from[end{h.From.Run, h.From.Address.String()}] = h
		to[end{h.To.Run, h.To.Address.String()}] = h
	}
	if len(from) == 0 {
		return
	}
	for _, root := range all {
		for _, p := range root.Plans {
			run := roots.Run{Dir: root.Dir, Environment: p.Environment}
			for _, a := range p.Actions() {
				if leaves(a) {
					a.Handover = from[end{run, a.was().String()}]
				} else {
					a.Handover = to[end{run, a.Address.String()}]
				}
			}
		}
	}
}

// IsHandedOn reports whether the instance leaves its root for one that imports it, whose plan says what becomes of it.
func (a *Planned) IsHandedOn() bool { return leaves(a) && a.Handover != nil && a.Handover.Complete }
