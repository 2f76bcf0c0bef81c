package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/text"
)

// A Scope is one instance of a module.
type Scope struct {
	ev   *Evaluator
	tree *config.Tree
	call *frame // the instance of the call that made it; nil for the root
	addr addrs.Module
	// certain says that it exists whatever the unknowns are.
	certain bool

	values    map[*config.Object]*memo
	instances map[*config.Object]*Instances
	children  map[childKey]*Scope
	members   map[childKey]*Instance
	loops     map[loopKey]kept
}

type childKey struct {
	object *config.Object
	key    addrs.InstanceKey
}

// Child returns one instance of a module that s calls.
func (s *Scope) Child(call *config.Object, key addrs.InstanceKey) *Scope {
	child := s.children[childKey{call, key}]
	if child == nil {
		name := call.Name.Name
		child = &Scope{ev: s.ev, tree: s.tree.Children[name], call: &frame{scope: s, object: call, key: key}, addr: s.addr.Child(name, key)}
		put(&s.children, childKey{call, key}, child)
		child.certain = s.surelyHas(call, key)
	}
	return child
}

func (s *Scope) surelyHas(o *config.Object, key addrs.InstanceKey) bool {
	return s.certain && key != addrs.AnyKey{} && s.Instances(o).Known
}

// value returns what a reference to an object gives.
func (s *Scope) value(o *config.Object) cty.Value {
	if m := s.values[o]; m != nil && m.value != cty.NilVal {
		return m.value
	}
	m := memoIn(&s.values, o)
	var inputs func() []cty.Value
	switch {
	case o.Variable != nil:
		inputs = func() []cty.Value { return s.variableInputs(o) }
	case o.Value != nil:
		inputs = func() []cty.Value { return s.valueInputs(o) }
	}
	v := m.get(s.ev, o.Range, inputs, func() (cty.Value, error) {
		switch {
		case o.Variable != nil:
			return s.variable(o)
		case o.Value != nil:
			return s.declaredValue(o)
		case s.ev.early || o.Kind == addrs.Output:
			return cty.DynamicVal, nil
		}
		return s.collection(o)
	})
	if o.Sensitive {
		v = v.Mark(funcs.Sensitive)
		m.value = v
	} else if s.isSensitiveInOther(o) {
		v = v.Mark(sensitiveInOther)
		m.value = v
	}
	if o.Ephemeral {
		v = v.Mark(funcs.Ephemeral)
		m.value = v
	}
	return v
}

// declaredValue evaluates a local, or an output as its type has it.
func (s *Scope) declaredValue(o *config.Object) (cty.Value, error) {
	v, err := (&frame{scope: s}).eval(o.Value)
	if err != nil {
		return v, err
	}
	return s.ev.conform(v, o.Constraint())
}

func (s *Scope) valueInputs(o *config.Object) []cty.Value {
	inputs := (&frame{scope: s}).inputs(o.Value)
	if declared := o.Written.Expr("type"); declared != nil {
		inputs = append(inputs, s.literals().inputs(declared)...)
	}
	return inputs
}

// collection returns the instances of a resource or a module call: one object,
// a tuple for count, or an object of objects for for_each.
func (s *Scope) collection(o *config.Object) (cty.Value, error) {
	instances := s.Instances(o)
	if s.hasNoOutputs(o) && (!instances.Known || instances.Count > 0) {
		u := unknowns.Unknown{Kind: unknowns.Tool, Name: o.String(), Range: o.Range}
		u.Summary = text.Sentencef("%s has no outputs, so Terraform finds its instances and OpenTofu finds none", u.Name)
		u.Remedy = text.Sentencef("Give the module an output.")
		return UnknownOf(u, u.Name, instances.domain(s.ev)), nil
	}
	if !instances.Known {
		return s.unknownCollection(o, instances), nil
	}
	if err := s.ev.spend(instances.Count); err != nil {
		return cty.NilVal, err
	}
	var tuple []cty.Value
	object := map[string]cty.Value{}
	for _, key := range instances.everyKey() {
		switch k := key.(type) {
		case nil:
			return s.reference(o, key), nil
		case addrs.StringKey:
			object[string(k)] = s.reference(o, key)
		default:
			tuple = append(tuple, s.reference(o, key))
		}
	}
	switch {
	case o.Count != nil:
		return cty.TupleVal(tuple), nil
	case o.ForEach != nil:
		return cty.ObjectVal(object), nil
	}
	return none, nil
}

// hasNoOutputs reports whether o is a repeated call of a module without any.
func (s *Scope) hasNoOutputs(o *config.Object) bool {
	if o.Call == nil || !o.Repeated() {
		return false
	}
	m := s.tree.Children[o.Name.Name].Module
	return m != nil && len(m.OfKind(addrs.Output)) == 0
}

// unknownCollection is a loop over the unknown keys, in which one instance stands for all.
func (s *Scope) unknownCollection(o *config.Object, instances *Instances) cty.Value {
	domain, one := instances.domain(s.ev), s.reference(o, anyInstance(o))
	if !o.Repeated() {
		return s.ev.unknown(cty.DynamicPseudoType, Term{op: opConditional, operands: []cty.Value{domain, one, none}})
	}
	kind := mapping
	if o.Count != nil {
		kind = sequence
	}
	return s.ev.loopTerm(kind, domain, iteration{cty.True, none, one})
}

// reference returns one instance as a value.
func (s *Scope) reference(o *config.Object, key addrs.InstanceKey) cty.Value {
	if o.Call == nil {
		return lazyValue(s.instance(o, key).body)
	}
	if child := s.Child(o, key); child.tree.Module != nil {
		return lazyValue(outputs{child})
	}
	return s.ev.unknown(cty.DynamicPseudoType, Term{op: opAttribute, attribute: Attribute{Instance: s.instance(o, key)}})
}

// outputs is a module's instance as a value.
type outputs struct{ *Scope }

func (m outputs) attr(name string) (cty.Value, error) {
	o := m.tree.Module.Lookup(config.Name{Kind: addrs.Output, Name: name})
	switch {
	case o != nil:
		return m.value(o), nil
	case m.tree.Module.MayHide(name):
		return cty.DynamicVal, nil
	}
	return cty.NilVal, errMember
}

func (m outputs) all() cty.Value {
	object := map[string]cty.Value{}
	for _, o := range m.tree.Module.OfKind(addrs.Output) {
		object[o.Name.Name] = m.value(o)
	}
	return cty.ObjectVal(object)
}

// Whole evaluates an expression outside any instance, without marks. It is for
// comparing values, which must not be shown.
func (s *Scope) Whole(e config.Expr) cty.Value {
	v, _ := (&frame{scope: s}).value(e).UnmarkDeep()
	return v
}
