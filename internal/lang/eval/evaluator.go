package eval

import (
	"cmp"
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/inside"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
)

// Options is what evaluation knows beyond the configuration.
type Options struct {
	// Name tells the terms of this root from those of another.
	Name  string
	Files *datafiles.Reader
	// EditedFiles holds, in the head of a change, the paths of the changed files
	// that the root may read. A call that may read one, and cannot be evaluated,
	// is not the [Same] as in the base.
	EditedFiles []string
	// MayRead reports whether a call in a module can read any of some files,
	// whatever the unknowns are. If it is nil, any call can.
	MayRead func(in *config.Tree, call config.Expr, files []string) bool

	// Timeless makes timestamp() and its like give the same unknown in every plan.
	Timeless bool

	Workspace        string
	UnknownWorkspace bool
	// Assumed, if set, is why the root module may be another or may not be run, so that no instance is certain.
	Assumed *unknowns.Unknown
	// Given holds the values of root variables, from [ReadInputs].
	Given map[string]Given
	// Chosen says what some unknowns are taken to be.
	Chosen Chosen
	// EarlierChoices holds those that were met in making the root module and its inputs.
	EarlierChoices []*Choice

	Schemas *schema.Set
	// Facts gives the schema of a type of resource, at some version of its
	// provider. It may be nil, and give nil.
	Facts func(provider, typ string) *schema.Block
	// Read supplies an attribute of a data source, such as another root's outputs. It may be nil.
	Read func(in *Instance, attribute string) (cty.Value, bool)
	// Taker, if set, is the Name of another root that takes over instances of this one. Both are run
	// in one workspace, and where TakerReads says so, its like data source has the same results.
	Taker      string
	TakerReads func(data *Instance) bool
	// Planner is nil where the configuration counts as applied.
	Planner Planner
	// Cautious leaves unknown what may be otherwise in a real plan: a file that is not in
	// the repository, and the shape that a provider or an unknown branch gives a value.
	Cautious bool
	// Other is the root in the other revision, or nil. What it declares sensitive is [Hidden] here too.
	Other *config.Tree
}

// An Evaluator evaluates one configuration.
type Evaluator struct {
	Options
	Root *Scope

	context    *Context // where there is no module
	chooser    *Chooser
	listed     int
	selections map[selectionKey]cty.Value
	larges     map[inside.Contents]*large
	awaited    map[*Term]awaited
	calls      map[callKey][]keptCall
	templates  map[string]config.Expr // by their text
	// These say that some value has been given such a mark.
	marksAwaiting, marksUntyped bool

	privateKeys []string
	warnings    []config.Diagnostic
	warned      map[hcl.Range]bool
	bugs        []config.Diagnostic
	failed      []hcl.Range // where a value met an error that nothing caught

	fuel  int // of the value being evaluated
	spent int
	depth int
	// blocked counts the operations of that value which an unknown has blocked.
	blocked int
	// situated counts those of its operations that depend on where or when they are evaluated.
	situated int
	// attempts counts the calls of try and can that the expression at hand is in.
	attempts int
	// early says that module calls are not read yet, as for a computed source.
	early bool
}

// The budget, in steps. A step is one expression, or one element that is made or walked.
const (
	valueFuel = 1_500_000
	totalFuel = 12_000_000
	planFuel  = 40_000_000
	maxSize   = 500_000
	maxDepth  = 200_000
)

// New returns an evaluator of the modules under root.
func New(root *config.Tree, options Options) *Evaluator {
	options.Workspace = cmp.Or(options.Workspace, "default")
	ev := &Evaluator{Options: options, warned: map[hcl.Range]bool{}, selections: map[selectionKey]cty.Value{}}
	ev.chooser = &Chooser{Chosen: options.Chosen}
	ev.Root = &Scope{ev: ev, tree: root, certain: options.Assumed == nil}
	return ev
}

// Warnings returns where the budget has run out so far.
func (ev *Evaluator) Warnings() []config.Diagnostic { return ev.warnings }

// Bugs returns an error for each place where evaluation has met a bug in refgraph
// so far. The value there is the [Same] as nothing.
func (ev *Evaluator) Bugs() []config.Diagnostic {
	if ev == nil {
		return nil
	}
	return ev.bugs
}

// PrivateKeys returns the keys of instances, so far, that come from --var or TF_VAR_.
func (ev *Evaluator) PrivateKeys() []string {
	if ev == nil {
		return nil
	}
	return ev.privateKeys
}

// Variable returns the value of a root variable.
func (ev *Evaluator) Variable(o *config.Object) cty.Value { return ev.Root.value(o) }

// Output returns the value of a root output, with nothing lazy left in it.
func (ev *Evaluator) Output(o *config.Object) cty.Value {
	v := ev.within(o.Range, nil, func() (cty.Value, error) { return ev.force(ev.Root.value(o)) })
	return ev.withoutUntyped(ev.onceApplied(v))
}

// Evaluate returns the value of an expression that is the same in every
// instance of a module, with nothing lazy left in it.
func (ev *Evaluator) Evaluate(in *config.Tree, e config.Expr) cty.Value {
	return (&frame{scope: ev.scopeOf(in)}).value(e)
}

// Early returns an evaluator for the sources and versions of module calls,
// which are needed while the tree is still growing.
func Early(root *config.Tree, options Options) *Evaluator {
	ev := New(root, options)
	ev.early = true
	return ev
}

// Text evaluates a string that is the same in every instance of a module.
func (ev *Evaluator) Text(in *config.Tree, e config.Expr) (string, bool) {
	v, _ := ev.Evaluate(in, e).Unmark()
	if v.Type() != cty.String || !v.IsKnown() || v.IsNull() {
		return "", false
	}
	return v.AsString(), true
}

func (ev *Evaluator) scopeOf(t *config.Tree) *Scope {
	if t.Parent == nil {
		return ev.Root
	}
	return ev.scopeOf(t.Parent).Child(t.Call, anyInstance(t.Call))
}

func (ev *Evaluator) spend(steps int) error {
	ev.fuel -= steps
	ev.spent += steps
	if ev.fuel < 0 || ev.exhausted() {
		return errBudget
	}
	return nil
}

// exhausted allows more to a plan, which needs every argument and not just the instances.
func (ev *Evaluator) exhausted() bool {
	return ev.spent > planFuel || ev.Facts == nil && ev.spent > totalFuel
}

// weigh charges for a walk over v, which shared parts can make far larger than
// the work that built it.
func (ev *Evaluator) weigh(v cty.Value) error {
	var size int
	if l := ev.large(v); l != nil {
		size = l.size
	} else {
		size = funcs.Size(v, maxSize)
	}
	if err := ev.spend(size / 4); err != nil || size > maxSize {
		return errBudget
	}
	return nil
}

// budgeted evaluates one value on a budget of its own.
func (ev *Evaluator) budgeted(at hcl.Range, compute func() (cty.Value, error)) (v cty.Value, err error) {
	fuel, depth, blocked := ev.fuel, ev.depth, ev.blocked
	attempts, situated := ev.attempts, ev.situated
	defer func() {
		ev.attempts = attempts
		ev.situated = situated
		ev.fuel, ev.depth, ev.blocked = fuel, depth, blocked
		if recovered := recover(); recovered != nil {
			v, err = cty.NilVal, ev.panicked(recovered, at)
		}
	}()
	ev.fuel = valueFuel
	ev.attempts = 0
	if v, err = compute(); err != nil {
		return v, err
	}
	return v, ev.weigh(v)
}

// within is budgeted, but whatever goes wrong the value is unknown. Its term
// is a failure over the inputs, or with none the same as nothing.
func (ev *Evaluator) within(at hcl.Range, inputs func() []cty.Value, compute func() (cty.Value, error)) cty.Value {
	v, err := ev.budgeted(at, compute)
	if err == nil {
		return v
	}
	if errors.Is(err, errBudget) {
		ev.warn(at)
	}
	t := &Term{ev: ev, op: opFailure, later: inputs, failure: located(err, at)}
	if errors.Is(err, errFailed) {
		ev.failed = append(ev.failed, t.failure.Range)
	}
	if inputs == nil || isBug(err) {
		t.op = opVolatile
	}
	return cty.DynamicVal.Mark(t)
}

func (ev *Evaluator) warn(at hcl.Range) {
	place := at
	if ev.exhausted() {
		place = hcl.Range{} // one warning does for all that follows
	}
	if !ev.warned[place] {
		ev.warned[place] = true
		ev.warnings = append(ev.warnings, config.Warningf("evaluation-budget", at, "This value is too large for the evaluation budget").
			Because("It counts as unknown, and so do the instances that depend on it. No edge is lost."))
	}
}

// A memo holds a value once it is evaluated. To need it sooner is a cycle.
type memo struct {
	value   cty.Value
	started bool
}

func (m *memo) get(ev *Evaluator, at hcl.Range, inputs func() []cty.Value, compute func() (cty.Value, error)) cty.Value {
	if !m.started {
		m.started = true
		m.value = ev.within(at, inputs, compute)
	}
	if m.value == cty.NilVal {
		ev.situated++
		return cty.DynamicVal.Mark(&Term{op: opVolatile, failure: located(rejection("it depends on itself"), at)})
	}
	return m.value
}

func memoIn[K comparable](all *map[K]*memo, key K) *memo {
	m := (*all)[key]
	if m == nil {
		m = new(memo)
		put(all, key, m)
	}
	return m
}

// put makes a map only when it is needed, as most scopes and bodies are hardly read.
func put[K comparable, V any](all *map[K]V, key K, v V) {
	if *all == nil {
		*all = map[K]V{}
	}
	(*all)[key] = v
}
