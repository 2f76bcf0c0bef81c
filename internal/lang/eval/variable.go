package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
)

// source returns the expression that gives a variable its value, or nil, and where to evaluate it.
func (s *Scope) source(o *config.Object) (*frame, config.Expr) {
	if s.call != nil {
		return s.call, s.call.object.Args.Expr(o.Name.Name)
	}
	given := s.ev.Given[o.Name.Name]
	if given.Unknown != nil {
		given.Value = given.Unknown()
	}
	if given.Expr == nil && given.Value != cty.NilVal {
		return s.literals(), &hclsyntax.LiteralValueExpr{Val: given.Value, SrcRange: given.Range}
	}
	return s.literals(), given.Expr
}

func (s *Scope) variable(o *config.Object) (v cty.Value, err error) {
	from, e := s.source(o)
	if e == nil && !o.Ephemeral {
		if v := plainDefault(s.tree, o); v != cty.NilVal {
			return v, nil
		}
	}
	fallback := cty.NilVal
	if o.Variable.Default != nil && (e == nil || !o.Variable.Nullable) {
		if fallback, err = s.literals().eval(o.Variable.Default); err != nil {
			return fallback, err
		}
	}
	switch {
	case e != nil:
		if v, err = from.eval(e); err != nil {
			return v, err
		}
		v = s.ev.orDefault(v, fallback)
	case fallback != cty.NilVal:
		v = fallback
	default:
		v = s.ev.named(o.In(s.addr).String(), unknowns.Unknown{Kind: unknowns.Variable, Name: o.String(), Range: o.Range})
	}
	if v, err = s.ev.conform(v, o.Constraint()); err != nil {
		return v, err
	}
	isGivenPrivately := s.call == nil && s.ev.Given[o.Name.Name].Private
	if isGivenPrivately || o.Ephemeral {
		v = v.Mark(private)
	}
	return v, nil
}

// plainDefault returns a variable's default as its type has it, once for all the calls
// and revisions that share the module. It returns cty.NilVal unless that is valid, and written as plain data.
func plainDefault(t *config.Tree, o *config.Object) cty.Value {
	type key struct{ variable *config.Object }
	return config.Derive(t.Module, key{o}, func() cty.Value {
		if o.Variable.Default == nil || config.Contains(o.Variable.Default, isComputed) {
			return cty.NilVal
		}
		s := New(t, Options{}).Root
		v, err := s.ev.budgeted(o.Range, func() (cty.Value, error) {
			v, err := s.literals().eval(o.Variable.Default)
			if err != nil {
				return v, err
			}
			return s.ev.conform(v, o.Constraint())
		})
		if err != nil || !Showable(v) {
			return cty.NilVal
		}
		return v
	})
}

func isComputed(e config.Expr) bool {
	switch e.(type) {
	case *hclsyntax.FunctionCallExpr, *hclsyntax.ConditionalExpr, *hclsyntax.ForExpr:
		return true
	}
	return false
}

func (s *Scope) variableInputs(o *config.Object) (inputs []cty.Value) {
	from, e := s.source(o)
	for _, e := range []config.Expr{e, o.Variable.Default, o.Variable.TypeExpr} {
		if e != nil {
			inputs = append(inputs, cty.TupleVal(from.inputs(e)))
		}
		from = s.literals()
	}
	return inputs
}

// literals returns a frame in which no reference has a value.
func (s *Scope) literals() *frame { return &frame{scope: s, templates: 1} }
