package study

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config/schema"
)

// A study runs trials on one resource type. A trial changes many fields in one
// plan, since the answer speaks of each; where the plan fails, or does not say
// which field forces a replacement, the fields are split and tried again.
type study struct {
	*resource
	provider    *Provider
	thorough    bool
	attributes  []*field // the settable fields without members
	blocks      []*field // and those with
	writeOnly   []*field
	updates     []*update
	groups      [][]*field // attributes that can be planned together
	creations   map[[sha256.Size]byte]*creation
	budget      int // plans left
	legacy      bool
	sparse      bool  // see applied
	uncreatable bool  // so the state is only the configuration with an id
	failure     error // of the last plan that failed
	crashes     int
}

type creation struct {
	planned cty.Value
	err     error
}

// A trial is one way of changing a field.
type trial struct {
	// values returns the field's settings before and after: cty.NilVal where
	// the trial does not apply to it.
	values func(*field) (before, after cty.Value)
	// record notes what the plan did to the field.
	record func(*field, outcome)
	// context holds the settings of other fields, which stay as they are.
	context settings
}

func (t trial) settings(fields []*field) (before, after settings) {
	before, after = settings{}, settings{}
	maps.Copy(before, t.context)
	maps.Copy(after, t.context)
	for _, f := range fields {
		before[f], after[f] = t.values(f)
	}
	return before, after
}

// An outcome is what a plan does to one field that it was asked to change.
type outcome int

const (
	unchanged outcome = iota // though something else changes
	noOp                     // nothing changes at all
	inPlace
	replaced
	suspected // replaced, for this field or for another
	untried   // the plans ran out
)

// Plans cost in proportion to a type's size, and a crash costs a restart.
const (
	mostPlans, leastPlans = 400, 12
	planWork              = 150_000
	// The newer SDK takes a second or more for each plan of a large type.
	slowType, slowPlans = 400, 20
	mostCrashes         = 3
)

var errBudget = errors.New("too many plans")

// A Result is what a study of one type found.
type Result struct {
	// Block is the type's schema, with the facts that the plans showed.
	Block *schema.Block
	// Unplanned says why the provider planned no configuration of the type, or is nil.
	Unplanned error
	// Summary says how far the study got.
	Summary string
}

// Study finds the facts of one of the provider's types. A thorough study tries
// more changes between the choices of an argument.
func (p *Provider) Study(typ string, thorough bool) (Result, error) {
	r, err := newResource(typ, p.resources[typ].block(p.protocol))
	if err != nil {
		return Result{}, err
	}
	s := newStudy(p, r)
	s.thorough = thorough
	budget := s.budget
	result := Result{Block: r.root.Block}
	if err := s.runTrials(); err != nil {
		result.Unplanned = errors.New(brief(err))
	}
	s.conclude(r.root)
	s.concludeEffects()
	confirmed := filter(s.attributes, func(f *field) bool { return f.confirmed })
	result.Summary = fmt.Sprintf("confirmed %d of %d attributes, with %d of %d plans and %d crashes; last error: %s",
		len(confirmed), len(s.attributes), budget-s.budget, budget, s.crashes, brief(s.failure))
	return result, cmp.Or(p.ctx.Err(), p.failure)
}

func brief(err error) string {
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(fmt.Sprint(err)), " "))
}

func newStudy(p *Provider, r *resource) *study {
	s := &study{resource: r, provider: p, creations: map[[sha256.Size]byte]*creation{}}
	s.budget = min(max(planWork/max(r.size, 1), leastPlans), mostPlans)
	for _, f := range r.fields {
		switch {
		case !f.settable() || f.outermost().isTimeouts():
		case f.WriteOnly:
			s.writeOnly = append(s.writeOnly, f)
		case f.Block == nil:
			s.attributes = append(s.attributes, f)
		default:
			s.blocks = append(s.blocks, f)
		}
	}
	return s
}

func (s *study) plan(prior, config cty.Value) (*change, error) {
	if s.budget <= 0 {
		return nil, errBudget
	}
	s.budget--
	c, err := s.provider.plan(s.resource, prior, config)
	if errors.Is(err, errLost) {
		s.crashes++
	}
	s.failure = cmp.Or(err, s.failure)
	if err == nil {
		s.legacy = c.legacy
	}
	return c, err
}

// create returns the state that a configuration leaves. It is taken from a
// plan, so that it holds defaults, and values as the provider stores them.
func (s *study) create(config cty.Value) (cty.Value, error) {
	if s.uncreatable {
		attrs := config.AsValueMap()
		attrs["id"] = cty.StringVal(plain[0])
		return cty.ObjectVal(attrs), nil
	}
	packed, err := dynamicValue(config, s.root.Type)
	if err != nil {
		return cty.NilVal, err
	}
	key := sha256.Sum256(packed)
	if s.creations[key] == nil {
		c, err := s.plan(cty.NullVal(s.root.Type), config)
		s.creations[key] = &creation{err: err}
		if err == nil {
			s.observeCreation(config, c)
			s.creations[key].planned = c.planned
		}
	}
	if err := s.creations[key].err; err != nil {
		return cty.NilVal, err
	}
	return s.applied(s.creations[key].planned), nil
}

// applied returns a state that applying a planned value could leave. In a
// sparse one, the strings that the provider would set are null, but for the id
// by which the older SDK knows that a resource exists.
func (s *study) applied(planned cty.Value) cty.Value {
	state, _ := cty.Transform(planned, func(path cty.Path, v cty.Value) (cty.Value, error) {
		switch {
		case v.IsKnown():
			return v, nil
		case v.Type().IsCollectionType():
			return collection(v.Type()), nil
		case !v.Type().IsPrimitiveType():
			return cty.NullVal(v.Type()), nil
		}
		f := s.root
		for _, step := range path {
			if attribute, ok := step.(cty.GetAttrStep); ok {
				f = f.find(attribute.Name)
			}
		}
		if s.sparse && v.Type() == cty.String && (f.name != "id" || !s.legacy) {
			return cty.NullVal(cty.String), nil
		}
		return f.value(v.Type(), 0), nil
	})
	return state
}

// idle plans a configuration against the state that it leaves.
func (s *study) idle(config cty.Value) (*change, error) {
	prior, err := s.create(config)
	if err != nil {
		return nil, err
	}
	return s.plan(prior, config)
}

// run tries t on the fields, and returns the groups in which it could be planned.
func (s *study) run(t trial, fields []*field) [][]*field {
	fields = filter(fields, func(f *field) bool {
		before, _ := t.values(f)
		return before != cty.NilVal
	})
	if len(fields) == 0 {
		return nil
	}
	err := s.attempt(t, fields)
	switch {
	case err == nil:
		return [][]*field{fields}
	case errors.Is(err, errLost) && (s.groups != nil || s.crashes > mostCrashes):
		// Only the first trial is worth the restarts that finding the field takes.
	case len(fields) > 1 && s.budget > 0:
		these, those := s.split(fields, err)
		return append(s.run(t, these), s.run(t, those)...)
	case s.budget <= 0:
		for _, f := range fields {
			t.record(f, untried)
		}
	}
	return nil
}

// runAll tries t on every attribute that can be planned.
func (s *study) runAll(t trial) {
	for _, group := range s.groups {
		s.run(t, group)
	}
}

var errUnexplained = errors.New("a replacement names none of the changed fields")

// attempt tries t on all the fields in one plan.
func (s *study) attempt(t trial, fields []*field) error {
	before, after := t.settings(fields)
	base, head := s.configuration(before), s.configuration(after)
	prior, err := s.create(base)
	if err != nil {
		return err
	}
	c, err := s.plan(prior, head)
	if err != nil {
		return err
	}
	forcing := s.forcing(c)
	unexplained := filter(forcing, func(path string) bool {
		return !slices.ContainsFunc(fields, func(f *field) bool { return f.overlaps(path) })
	})
	if len(unexplained) > 0 {
		// The made-up state may be at fault: then it is replaced with no edit, too.
		if idle, err := s.idle(base); err == nil {
			unexplained = filter(unexplained, func(path string) bool { return !slices.Contains(s.forcing(idle), path) })
		}
	}
	if len(unexplained) > 0 && len(fields) > 1 {
		return errUnexplained
	}
	s.observeRemovals(base, head, c)
	if edited := filter(fields, func(f *field) bool { return f.changedBy(c) }); len(forcing) == 0 && len(edited) > 0 {
		s.observeEffects(base, head, c, edited, t.context == nil)
	}
	for _, f := range fields {
		o := suspected
		if len(unexplained) == 0 {
			o = outcomeOf(f, c, forcing, fields)
		}
		t.record(f, o)
		f.noteTransition(before[f], after[f], o)
	}
	return nil
}

// forcing returns the paths for which Terraform would replace the resource: it
// drops those that the provider names but does not change.
func (s *study) forcing(c *change) []string {
	paths := filter(c.forcing, func(path string) bool { return s.root.find(path).changedBy(c) })
	slices.Sort(paths)
	return slices.Compact(paths)
}

func outcomeOf(f *field, c *change, forcing []string, fields []*field) outcome {
	if !f.changedBy(c) {
		if c.planned.RawEquals(c.prior) {
			return noOp
		}
		return unchanged
	}
	o := inPlace
	for _, path := range filter(forcing, f.overlaps) {
		if !slices.ContainsFunc(fields, func(other *field) bool { return other != f && other.overlaps(path) }) {
			return replaced
		}
		o = suspected
	}
	return o
}

// split divides fields in two: into those that an error names and the others,
// or else into halves.
func (s *study) split(fields []*field, err error) (these, those []*field) {
	named := namedBy(err)
	if errors.Is(err, errLost) {
		// A crash names no field, and the provider's own rules are the likely cause.
		named = func(f *field) bool { return isConditional(s.name, f) }
	}
	these, those = filter(fields, named), filter(fields, func(f *field) bool { return !named(f) })
	if len(these) == 0 || len(those) == 0 {
		return fields[:len(fields)/2], fields[len(fields)/2:]
	}
	return these, those
}

var identifier = lazyRegexp(`[a-z0-9_]+`)

func namedBy(err error) func(*field) bool {
	var c complaint
	errors.As(err, &c)
	names := identifier().FindAllString(c.text+" "+c.path, -1)
	return func(f *field) bool { return slices.Contains(names, f.name) }
}

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(v T) bool { return !keep(v) })
}
