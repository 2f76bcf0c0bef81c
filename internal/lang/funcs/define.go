package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

type impl = func(args []cty.Value) (cty.Value, error)

// define returns a function whose f sees only unmarked arguments that are
// known and not null. Their elements may be either.
func define(result cty.Type, f impl, params ...cty.Type) function.Function {
	return function.New(spec(result, f, params...))
}

func spec(result cty.Type, f impl, params ...cty.Type) *function.Spec {
	s := &function.Spec{
		Type: function.StaticReturnType(result),
		Impl: func(args []cty.Value, _ cty.Type) (_ cty.Value, err error) {
			defer rescue(&err) // before cty takes a bug for an invalid call
			return f(args)
		},
		RefineResult: (*cty.RefinementBuilder).NotNull,
	}
	for _, ty := range params {
		s.Params = append(s.Params, function.Parameter{Type: ty})
	}
	return s
}

// likeFirst returns a function whose result has its first argument's type.
func likeFirst(f impl, params ...cty.Type) function.Function {
	s := spec(cty.DynamicPseudoType, f, params...)
	s.Type = func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil }
	return function.New(s)
}

// decoder returns a function from a string to any value, null included.
func decoder(f impl) function.Function {
	s := spec(cty.DynamicPseudoType, f, cty.String)
	s.RefineResult = nil
	return function.New(s)
}

// textual returns a function from one string to another.
func textual(f func(string) (string, error)) function.Function {
	return define(cty.String, func(args []cty.Value) (cty.Value, error) {
		s, err := f(args[0].AsString())
		return cty.StringVal(s), err
	}, cty.String)
}

// infallible is textual for an f that cannot fail.
func infallible(f func(string) string) function.Function {
	return textual(func(s string) (string, error) { return f(s), nil })
}

// predicate returns a function from two strings to a bool.
func predicate(f func(a, b string) bool) function.Function {
	return define(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(f(args[0].AsString(), args[1].AsString())), nil
	}, cty.String, cty.String)
}

// unary adapts a direct function of one argument.
func unary(f func(cty.Value) (cty.Value, error)) impl {
	return func(args []cty.Value) (cty.Value, error) {
		if len(args) != 1 {
			return cty.NilVal, errArity
		}
		return f(args[0])
	}
}

// present reports whether every one of values is known and not null.
func present(values ...cty.Value) bool {
	for _, v := range values {
		if !v.IsKnown() || v.IsNull() {
			return false
		}
	}
	return true
}

func isIndexed(ty cty.Type) bool  { return ty.IsListType() || ty.IsTupleType() }
func isSequence(ty cty.Type) bool { return isIndexed(ty) || ty.IsSetType() }
func isMapping(ty cty.Type) bool  { return ty.IsMapType() || ty.IsObjectType() }

func listOf(elem cty.Type, values []cty.Value) cty.Value {
	if len(values) == 0 {
		return cty.ListValEmpty(elem)
	}
	return cty.ListVal(values)
}
