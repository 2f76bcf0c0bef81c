package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// Setting returns a bool of a resource's lifecycle, such as prevent_destroy, for an
// instance that need not exist. It has no marks but its term, and is null where it is not set.
func (ev *Evaluator) Setting(resource addrs.Object, e config.Expr) cty.Value {
	if e == nil {
		return cty.NullVal(cty.Bool)
	}
	f := &frame{scope: ev.Root.nearest(resource.Module)}
	return ev.within(e.Range(), nil, func() (cty.Value, error) {
		v, err := f.eval(e)
		if err != nil {
			return v, err
		}
		return ev.convert(unmark(v, cty.ValueMarks{}), config.Constraint{Type: cty.Bool})
	})
}

// nearest returns the instance of a module below s, with an unknown key for each that it lacks.
func (s *Scope) nearest(calls addrs.Module) *Scope {
	for _, step := range calls {
		call := s.tree.Children[step.Name].Call
		key := step.Key
		if !slices.Contains(s.listed(call), key) {
			key = anyInstance(call)
		}
		s = s.Child(call, key)
	}
	return s
}
