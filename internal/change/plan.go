package change

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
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

	standsFor string // the environment that it is of, but for the workspace; empty where it only adds to another plan
}

// A Planned is an action on one instance.
type Planned struct {
	// Change has arguments only for an update or a replacement, and its instances only in a [Comparison].
	plan.Change
	// Causes holds the edits that can bring it about. There is at least one.
	Causes []*Edit
	// Follows holds the changing instances whose attributes it reads, unless an edit surely changes it.
	Follows []addrs.Object
	// Unknowns names what leaves it only possible.
	Unknowns []Unknown
	// Handover is nil unless the instance goes to another root, or comes from one.
	Handover *Handover
	// EveryPlan says that it is planned with or without the edits. It is then downstream of what makes it so.
	EveryPlan bool
	Location  // of its declaration
}

// Actions returns the changes, and then the others.
func (p *Plan) Actions() []*Planned { return slices.Concat(p.Changes, p.Others) }

// Empty reports whether the plan could be made, and holds nothing but moves.
func (p *Plan) Empty() bool {
	return len(p.Unread)+len(p.Others) == 0 && !slices.ContainsFunc(p.Changes, func(a *Planned) bool { return !a.OnlyMoves() })
}

// OnlyMoves reports whether the instance only gets another address, be it in another root.
func (a *Planned) OnlyMoves() bool { return a.Action == plan.Move || a.IsHandedOn() }

// additionsTo returns the actions that another plan lacks, as possible ones that rest on an assumption.
func (p *Plan) additionsTo(other *Plan, assumed Unknown) *Plan {
	known := map[string]bool{}
	for _, a := range other.Actions() {
		known[string(a.Action)+a.Address.String()] = true
	}
	only := func(actions []*Planned) (added []*Planned) {
		for _, a := range actions {
			if possible := *a; !known[string(a.Action)+a.Address.String()] {
				possible.Certain = false
				possible.Unknowns = Distinct(append(slices.Clone(a.Unknowns), assumed))
				possible.SurelyChanges = false
				possible.placeUnknowns()
				added = append(added, &possible)
			}
		}
		return added
	}
	return &Plan{Environment: p.Environment, Action: p.Action, Unread: p.Unread, Changes: only(p.Changes), Others: only(p.Others)}
}

// placeUnknowns puts those that have no place of their own where they are first felt.
func (a *Planned) placeUnknowns() {
	for i, u := range a.Unknowns {
		if u.Range == nil {
			a.Unknowns[i].Location = a.Location
		}
	}
}

// detach lets go of both evaluations, which instances and unknown values hold on to.
func (a *Planned) detach(keepOrigins bool) {
	a.Before, a.After = nil, nil
	a.Change.Unknowns = nil
	a.Arguments = slices.Clone(a.Arguments)
	for i := range a.Arguments {
		argument := &a.Arguments[i]
		argument.Before = eval.ForShow(argument.Before, keepOrigins)
		argument.After = eval.ForShow(argument.After, keepOrigins)
	}
}
