package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/plan/providers"
)

// An Input is a root in one revision. The zero Input is no such root.
type Input struct {
	Tree   *config.Tree
	Values eval.Options
	// Facts say how the root's providers plan, at the versions that it runs.
	Facts *providers.Facts
	// Moves holds moved blocks to try, by directory, as if the head's modules had them too.
	Moves map[string][]config.Move
	// Only, in the head, picks the objects that can change. The plan leaves out
	// all others, from its instances and outputs too, and evaluates them only as they are read.
	Only eval.Filter
	// Opened holds, in the head, the arguments that can name an edited file for a provider to read.
	Opened []addrs.Ref
	// Timeless, in the head, leaves out what differs in every plan, as timestamp() does.
	Timeless bool
	// Unread holds, in the head, the calls whose modules changed and cannot be read.
	Unread []addrs.Object
	// Givers holds, in the head, the other roots that hand instances over to it.
	Givers []Giver
}

// A Plan is what going from the base to the head does. Its values are shown
// only through [eval.Show]. It is not safe for concurrent use.
type Plan struct {
	// Changes holds the managed instances that change, by address.
	Changes []*Change
	// Instances holds every managed instance of the head, changed or not, by address.
	Instances []Planned
	// Outputs holds every root output of either revision, by name.
	Outputs []Output
	// Providers holds the configurations whose values may differ, as possible updates.
	// Their arguments count as sensitive, since credentials are among them.
	Providers []*Change
	// Modules holds the calls of modules that are unresolved in either revision, and
	// that come, go, or have another source, version or input. Anything may happen to
	// the resources in them, which are not listed.
	Modules []*Change
	// Diagnostics holds the values that could not be evaluated.
	Diagnostics []config.Diagnostic
	// Base and Head are nil where there is no such root.
	Base, Head *eval.Evaluator

	planner *planner
}

// A Planned is an instance as it is once the plan is applied.
type Planned struct {
	*eval.Instance
	Prior  *eval.Instance // nil for a new one
	Change *Change        // nil for none
	// Values holds its arguments, as ignore_changes leaves them. Show only what [Planned.Printable] gives.
	Values map[string]cty.Value
}

// An Action is what happens to an instance.
type Action string

// The actions, spelt as in the JSON format.
const (
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Move    Action = "move"
	Forget  Action = "forget"
)

// Destroys reports whether an instance is deleted, be it to create it anew.
func (a Action) Destroys() bool { return a == Delete || a == Replace }

// A Reason says more about an action. The zero Reason says nothing.
type Reason int

// The reasons.
const (
	ByProvider  Reason = iota + 1 // replaced, as an argument cannot change in place
	ByTrigger                     // replaced through replace_triggered_by
	NoResource                    // created or deleted with its block
	NoKey                         // created or deleted with its key, or a module's
	UnknownKeys                   // perhaps created or deleted, as unknown keys may differ
	NoFacts                       // updated or replaced, as no facts tell which
	Imported                      // new to the state, so perhaps updated
)

// A Change is an action on one instance. Where unknown keys may differ, x[*] has
// two: a possible Delete and a possible Create.
type Change struct {
	Address  addrs.Object  // for Delete and Forget, the one in the state once moved blocks are applied
	Previous *addrs.Object // where it moved
	// Giver names the root whose state held it, if that is another. Previous is then its address there.
	Giver   string
	Action  Action
	Certain bool
	// SurelyChanges says that an argument is certain to differ, though whether that replaces it may not be.
	SurelyChanges bool
	Reason        Reason
	// WasProtected and IsProtected give prevent_destroy in the base and the head, for an instance that is destroyed.
	WasProtected, IsProtected Protection
	// ForgetsOld says of a replacement that destroy = false leaves the old object standing.
	ForgetsOld bool
	// CreateBeforeDestroy says of a replacement that the new object comes first, as
	// the resource asks or one that comes after it does.
	CreateBeforeDestroy bool
	// Arguments holds those that differ, and for Create all that are set.
	Arguments []Argument
	// Trigger is the entry of replace_triggered_by that fires.
	Trigger string
	// Unknowns names what leaves it only possible. A change that is not certain has at least one.
	Unknowns []unknowns.Unknown
	// Downstream says that it differs only in what it reads from something that may change.
	Downstream bool
	// Before and After are nil where there is no such instance.
	Before, After *eval.Instance
}

// Protection returns the stronger of those in the base and the head.
func (c *Change) Protection() Protection { return max(c.WasProtected, c.IsProtected) }

// Certainty returns "certain" or "possible", as in the JSON format.
func (c *Change) Certainty() string {
	if c.Certain {
		return "certain"
	}
	return "possible"
}

// An Argument is a part of a configuration that differs. Its path stops at
// anything that is [eval.Hidden], so it holds no key of a sensitive map.
type Argument struct {
	Path          addrs.Path
	Before, After cty.Value // null where absent
	Certain       bool
	Replaces      schema.Replacement
	// Opened says that it is the content of a file that differs, which a provider reads by itself.
	Opened bool
	Range  hcl.Range     // in the head
	Field  *schema.Field // nil where the facts lack it
}

// Name returns the argument's path as it is written in its block.
func (a Argument) Name() string { return strings.TrimPrefix(a.Path.String(), ".") }

// An Output is a root output. Its values are detached, and cty.NilVal where it is not declared.
type Output struct {
	Name          string
	Before, After cty.Value
	Changed       bool
	Range         hcl.Range
}

// Empty reports whether nothing can change but addresses and outputs.
func (p *Plan) Empty() bool {
	return len(p.Providers)+len(p.Modules) == 0 && !slices.ContainsFunc(p.Changes, func(c *Change) bool { return c.Action != Move })
}

// New plans the change from base to head.
func New(base, head Input) *Plan {
	p := newPlanner(base, head)
	for _, in := range p.after {
		d := p.decide(in)
		p.record(d)
		if in.Object.Kind == addrs.Resource {
			planned := Planned{in, d.prior, d.change, d.kept}
			if d.kept == nil || d.Effect == eval.Created {
				planned.Values = in.Arguments()
			}
			p.Instances = append(p.Instances, planned)
		}
	}
	slices.SortFunc(p.Instances, func(a, b Planned) int { return a.Addr.Compare(b.Addr) })
	for _, old := range p.state {
		if !old.continues {
			p.record(p.remove(old))
		}
	}
	slices.SortStableFunc(p.Changes, compareChanges)
	slices.SortStableFunc(p.Modules, func(a, b *Change) int { return a.Address.Compare(b.Address) })
	p.markCreateBeforeDestroy()
	p.explained, p.reads = map[*Change]bool{}, map[*eval.Instance]explanation{}
	for _, c := range slices.Concat(p.Changes, p.Modules) {
		p.explain(c)
	}
	for _, m := range p.Modules {
		m.Certain = false
		m.Arguments = withoutCredentials(m.Arguments)
	}
	p.compareProviders()
	p.compareOutputs()
	p.warnOfUnevaluated()
	p.hideSecrets()
	return p.Plan
}

// newPlanner pairs the instances, and decides on none yet.
func newPlanner(base, head Input) *planner {
	p := &planner{Plan: &Plan{}, decisions: map[*eval.Instance]*decision{}, pending: map[config.Declaration]bool{}, ignored: map[*config.Object]ignored{}}
	base.Values.Name = head.Values.Name // a root that has moved keeps its terms
	base.Values.Timeless = head.Timeless
	head.Values.Timeless = head.Timeless
	base.Values.Other, head.Values.Other = head.Tree, base.Tree
	p.Base, p.Head = evaluator(base, nil), evaluator(head, p)
	p.planner = p
	p.base, p.head = base, head
	p.only, p.compared = head.Only, map[largePair][]Argument{}
	p.opened = head.Opened
	p.unread = head.Unread
	p.pair(head.Moves)
	p.placeHandedOver()
	return p
}

func compareChanges(a, b *Change) int {
	return cmp.Or(a.Address.Compare(b.Address), cmp.Compare(b.Action, a.Action))
}

func evaluator(input Input, planner eval.Planner) *eval.Evaluator {
	if input.Tree == nil {
		return nil
	}
	input.Values.Facts = input.Facts.Resource
	input.Values.Planner = planner
	ev := eval.New(input.Tree, input.Values)
	computeDataSources(ev)
	return ev
}

// A planner is the work of making one plan.
type planner struct {
	*Plan
	pairing
	base, head Input
	only       eval.Filter
	opened     []addrs.Ref
	unread     []addrs.Object
	decisions  map[*eval.Instance]*decision
	pending    map[config.Declaration]bool
	explained  map[*Change]bool
	reads      map[*eval.Instance]explanation
	compared   map[largePair][]Argument
	ignored    map[*config.Object]ignored
	imports    *Imports
}

func (p *planner) record(d *decision) {
	switch c := d.change; {
	case c == nil:
	case c.Address.Kind == addrs.Resource:
		p.Changes = append(p.Changes, c)
	case c.Action != Move && c.Action != Forget:
		c.Arguments = hiddenIn(c.Arguments, c.Before, c.After)
		p.Modules = append(p.Modules, c)
	}
}
