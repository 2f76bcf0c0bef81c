package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/text"
)

// A sensitivity says which parts of some values are sensitive; nil says that none
// is. The elements of a sequence share one, since they may change places.
type sensitivity struct {
	whole    bool
	members  map[string]*sensitivity
	elements *sensitivity
}

// sensitivityBetween returns what must be hidden on both sides of a change, since one has it sensitive.
func sensitivityBetween(before, after cty.Value) *sensitivity {
	if before == cty.NilVal || after == cty.NilVal || sameSensitivity(before, after) {
		return nil
	}
	return (*sensitivity)(nil).with(before).with(after)
}

func (s *sensitivity) with(v cty.Value) *sensitivity {
	if !v.HasMarkDeep(funcs.Sensitive) {
		return s
	}
	s = cmp.Or(s, &sensitivity{members: map[string]*sensitivity{}})
	if v.HasMark(funcs.Sensitive) {
		s.whole = true
		return s
	}
	for name, member := range membersOf(v) {
		s.members[name] = s.members[name].with(member)
	}
	for _, element := range elementsOf(v) {
		s.elements = s.elements.with(element)
	}
	return s
}

func (s *sensitivity) at(path addrs.Path) *sensitivity {
	if s == nil || s.whole || len(path) == 0 {
		return s
	}
	if name, isMember := path[0].(addrs.Name); isMember {
		return s.members[string(name)].at(path[1:])
	}
	return s.elements.at(path[1:])
}

// hide marks all of a value that has another shape than the sensitive ones.
func (s *sensitivity) hide(v cty.Value) cty.Value {
	switch {
	case s == nil || v.IsNull() || eval.Hidden(v):
		return v
	case !s.whole && isMapping(v) && s.elements == nil:
		members := membersOf(v)
		for name, member := range members {
			members[name] = s.members[name].hide(member)
		}
		return cty.ObjectVal(members)
	case !s.whole && isSequence(v) && len(s.members) == 0:
		elements := elementsOf(v)
		for i, element := range elements {
			elements[i] = s.elements.hide(element)
		}
		return cty.TupleVal(elements)
	}
	return v.Mark(funcs.Sensitive)
}

// hideSecrets makes the values of a finished plan fit to be shown.
func (p *planner) hideSecrets() {
	for _, c := range p.Changes {
		c.Arguments = hiddenIn(c.Arguments, c.Before, c.After)
	}
	for i := range p.Outputs {
		o := &p.Outputs[i]
		sensitive := sensitivityBetween(o.Before, o.After)
		o.Before = sensitive.hide(o.Before)
		o.After = sensitive.hide(o.After)
	}
}

// hiddenIn returns the arguments that differ between two instances, either of which may be nil.
func hiddenIn(arguments []Argument, old, in *eval.Instance) []Argument {
	arguments = slices.Clone(arguments)
	sensitivities := map[addrs.Step]*sensitivity{}
	for i := range arguments {
		a := &arguments[i]
		name, _ := a.Path[0].(addrs.Name)
		before, after := valueIn(argumentsOf(old), string(name)), valueIn(argumentsOf(in), string(name))
		if before.IsNull() && after.IsNull() {
			continue // it is no argument of the resource's own
		}
		if _, done := sensitivities[name]; !done {
			sensitivities[name] = sensitivityBetween(before, after)
		}
		sensitive := sensitivities[name].at(a.Path[1:])
		a.Before = sensitive.hide(withheld(a.Before, old, a.Path))
		a.After = sensitive.hide(withheld(a.After, in, a.Path))
	}
	return arguments
}

// withheld hides the text at a path of a resource, where its schema does not say that it is no secret.
func withheld(v cty.Value, in *eval.Instance, path addrs.Path) cty.Value {
	if in == nil || in.Object.Kind != addrs.Resource {
		return v
	}
	field := &schema.Field{Block: in.Schema(), Nesting: schema.Single}
	if field.Block == nil {
		field = nil
	}
	for _, step := range path {
		if name, isMember := step.(addrs.Name); isMember && field != nil && field.Block != nil && field.Nesting != schema.Map {
			field = field.Block.Field(string(name))
		}
	}
	return eval.Withhold(v, field)
}

// Printable returns the arguments of the prior instance and of the planned one, with
// all that is never printed [eval.Hidden]. A side without an instance is nil.
func (p Planned) Printable() (before, after map[string]cty.Value) {
	before, after = maps.Clone(argumentsOf(p.Prior)), maps.Clone(p.Values)
	for _, name := range namesIn(before, after) {
		path := addrs.Path{addrs.Name(name)}
		sensitive := sensitivityBetween(valueIn(before, name), valueIn(after, name))
		if v, isSet := before[name]; isSet {
			before[name] = sensitive.hide(withheld(v, p.Prior, path))
		}
		if v, isSet := after[name]; isSet {
			after[name] = sensitive.hide(withheld(v, p.Instance, path))
		}
	}
	return before, after
}

// WarnOfWithheld adds one warning if text is hidden for want of a schema: in the
// instances that change, or with unchanged in any.
func (p *Plan) WarnOfWithheld(unchanged bool) {
	var instances []*eval.Instance
	for _, c := range p.Changes {
		if len(c.Arguments) > 0 || unchanged {
			instances = append(instances, cmp.Or(c.After, c.Before))
		}
	}
	if unchanged {
		for _, planned := range p.Instances {
			instances = append(instances, planned.Instance)
		}
	}
	types := map[string]bool{}
	for _, in := range instances {
		if in.Schema() == nil {
			types[in.Object.Type] = true
		}
	}
	if len(types) > 0 {
		names := text.Some(slices.Sorted(maps.Keys(types)), 3, ", ")
		p.Diagnostics = append(p.Diagnostics, config.Warningf("values-withheld", hcl.Range{}, "The text in %s counts as sensitive, and is left out", names).
			Because("Nothing says which arguments are secrets, so a policy check cannot see them either. Run `refgraph providers learn`, or give --schema."))
	}
}
