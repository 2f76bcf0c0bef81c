package trace

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

// Kinds is the set of what a value can be, whatever the variables are.
type Kinds uint8

const (
	null Kinds = 1 << iota
	primitive
	list // or a tuple
	Set
	mapping // a map or an object
	unknown // any of them
)

// Only reports whether a value that is not null is one of want.
func (k Kinds) Only(want Kinds) bool { return k&^(want|null) == 0 }

// kindFuel bounds one question about kinds; past it the answer is unknown.
const kindFuel = 300

// kindsOf returns what the part of e at a path can be. It is empty where there
// is no such part.
func (w *walker) kindsOf(e config.Expr, at addrs.Path, env *Env) Kinds {
	if outer, nested := w.sink.(*kindSink); nested {
		return outer.walk(w.object, e, at, env)
	}
	return (&kindSink{tracer: w.tracer, fuel: new(kindFuel)}).walk(w.object, e, at, env)
}

// holdsSet reports whether e is visibly a set at some proper prefix of want.
func (w *walker) holdsSet(e config.Expr, want addrs.Path, env *Env) bool {
	return len(w.upToSet(e, want, env)) < len(want)
}

func (w *walker) upToSet(e config.Expr, want addrs.Path, env *Env) addrs.Path {
	for i := range want {
		if k := w.kindsOf(e, want[:i], env); k&Set != 0 {
			return want[:i]
		} else if k&(list|mapping) == 0 {
			break
		}
	}
	return want
}

type kindSink struct {
	tracer *Tracer
	fuel   *int
	found  Kinds
}

func (s *kindSink) walk(o *config.Object, e config.Expr, at addrs.Path, env *Env) Kinds {
	inner := &kindSink{tracer: s.tracer, fuel: s.fuel}
	s.tracer.Sources(o, e, at, env, inner, s.fuel)
	return inner.found
}

func (s *kindSink) Key(config.Expr, *Env) { s.found |= unknown }

func (s *kindSink) Reference(ref config.Reference, path addrs.Path, _ int, _ hcl.Range) {
	o := s.tracer.module.Lookup(ref.Name)
	switch {
	case o == nil && ref.Attr != "":
		s.found |= primitive
	case o == nil:
		s.found |= unknown
	case o.Kind == addrs.Local || o.Kind == addrs.File:
		s.found |= s.walk(o, o.Value, path, nil)
	case o.Kind == addrs.Variable:
		found := KindsOfType(o.Constraint().Type, path)
		if len(path) == 0 && !o.Variable.Nullable && found&unknown == 0 {
			found &^= null
		}
		s.found |= found
	case len(path) == 0 && o.Count != nil:
		s.found |= list
	case len(path) == 0 || len(path) == 1 && o.Repeated():
		s.found |= mapping
	default:
		s.found |= unknown
	}
}

func (s *kindSink) Made(e config.Expr, want addrs.Path, _ *Env) {
	own, element := kindsMadeBy(e)
	switch {
	case len(want) == 0:
		s.found |= own
	case own.Only(primitive):
	case element == unknown || len(want) == 1:
		s.found |= element
	}
}

// kindsMadeBy returns the kinds of e's value, and of its elements.
func kindsMadeBy(e config.Expr) (own, element Kinds) {
	switch e := e.(type) {
	case *hclsyntax.LiteralValueExpr:
		if e.Val.IsNull() {
			return null, 0
		}
		return KindsOfType(e.Val.Type(), nil) &^ null, unknown
	case *hclsyntax.TemplateExpr, *hclsyntax.TemplateJoinExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr:
		return primitive, 0
	case *hclsyntax.TupleConsExpr, *hclsyntax.SplatExpr:
		return list, unknown
	case *hclsyntax.ObjectConsExpr:
		return mapping, unknown
	case *hclsyntax.ForExpr:
		if e.KeyExpr == nil {
			return list, unknown
		}
		return mapping, unknown
	case *callExpr:
		return kindsOfResult(functionOf(e))
	}
	return unknown, unknown
}

func kindsOfResult(f *funcs.Function) (own, element Kinds) {
	if f.Flow == funcs.Unwraps {
		return null, 0 // beside its element, which is followed
	}
	switch f.Result {
	case funcs.Map:
		return mapping, unknown
	case funcs.Set:
		return Set, unknown
	case funcs.ListOrSet:
		return list | Set, unknown
	case funcs.PrimitiveList:
		return list, primitive
	case funcs.List:
		return list, unknown
	case funcs.Primitive:
		return primitive, 0
	}
	return unknown, unknown
}

// KindsOfType returns what the part of a type at a path can be.
func KindsOfType(ty cty.Type, path addrs.Path) (found Kinds) {
	if ty == cty.DynamicPseudoType {
		return unknown
	}
	if isMember(path) {
		for _, member := range memberTypes(ty, path[0]) {
			found |= KindsOfType(member, path[1:])
		}
		return found
	}
	switch {
	case ty.IsPrimitiveType():
		return primitive | null
	case ty.IsSetType():
		return Set | null
	case ty.IsListType() || ty.IsTupleType():
		return list | null
	}
	return mapping | null
}
