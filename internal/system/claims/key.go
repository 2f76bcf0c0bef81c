package claims

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config/convention"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/system/tables"
)

var unset = cty.NullVal(cty.DynamicPseudoType)

// keyOf reports false where part of the key is left to the provider, or may be.
func keyOf(in *eval.Instance, claim *tables.Claim) (key []cty.Value, ok bool) {
	for _, name := range claim.Key {
		v := argument(in, name)
		if convention.IsIdentity(addrs.Path{addrs.Name(name)}) && in.Object.Args.Expr(name) == nil {
			v = in.Attribute(name)
		}
		mayLackBlock := !v.IsKnown() && v.Type() != cty.String && strings.Contains(name, ".")
		if !isSet(v) || mayLackBlock {
			return nil, false
		}
		key = append(key, usualName(v))
	}
	for _, name := range claim.Within {
		key = append(key, usualName(argument(in, name)))
	}
	if claim.AllBut != nil {
		for _, name := range slices.Sorted(maps.Keys(in.Arguments())) {
			if !slices.Contains(claim.AllBut, name) && !slices.Contains(claim.In, name) {
				key = append(key, cty.StringVal(name), usualName(argument(in, name)))
			}
		}
	}
	return key, true
}

// isSet reports whether a value is neither null nor empty text. An unknown counts
// unless it is a choice, which is how an argument is left out.
func isSet(v cty.Value) bool {
	if v.IsKnown() {
		v, _ = v.Unmark()
		return !v.IsNull() && !v.RawEquals(cty.StringVal(""))
	}
	operator, _ := eval.TermOf(v).Operation()
	flow := funcs.Lookup(operator).Flow
	return operator != eval.Conditional && operator != eval.Index && flow != funcs.LooksUp && flow != funcs.FirstValid
}

// usualName returns one value for the ways to refer to a resource: by its name, its id, its ARN or its link.
func usualName(v cty.Value) cty.Value {
	a := eval.TermOf(v).Attribute()
	if a.Instance == nil || a.Instance.Object.Call != nil || !convention.IsIdentity(a.Path) {
		return v
	}
	typ := a.Instance.Object.Type
	if name := tables.Of(typ).NamedBy[typ]; name != "" {
		return a.Instance.Attribute(name)
	}
	return a.Instance.Attribute("id")
}

// hasScope reports whether a claim is in one of the scopes that its line lists. A
// key of all arguments is in those that are among its type's.
func hasScope(in *eval.Instance, claim *tables.Claim, scope string) bool {
	return claim.AllBut == nil || in.Schema() == nil || in.Schema().Field(scope) != nil
}

// scopeOf returns a value that is the same for instances that are surely in one
// account, say, or of which nothing states the account.
func scopeOf(in *eval.Instance, scope string) (v cty.Value, isStated bool) {
	if own := argument(in, scope); !own.IsNull() {
		return cty.TupleVal([]cty.Value{usualName(own)}), true
	}
	configurations := in.Configurations()
	if len(configurations) > 1 {
		return cty.TupleVal([]cty.Value{in.Provider(), in.Attribute("id")}), true // it may be any of them
	}
	var given []cty.Value
	for _, provider := range configurations {
		for _, name := range tables.Of(in.Object.Type).Scopes[scope] {
			if v := argument(provider, name); !v.IsNull() {
				given = append(given, v)
			}
		}
	}
	return cty.TupleVal(given), len(given) > 0
}

// argument returns the value of one, whose name has a dot after each block. Those of several blocks are a tuple.
func argument(in *eval.Instance, name string) cty.Value {
	switch values := valuesAt(in, name); len(values) {
	case 0:
		return unset
	case 1:
		return values[0]
	default:
		return cty.TupleVal(values)
	}
}

// valuesAt returns an argument's value in each block that sets it. An unknown stands for what is in it.
func valuesAt(in *eval.Instance, name string) (values []cty.Value) {
	names := strings.Split(name, ".")
	if v, ok := in.Arguments()[names[0]]; ok {
		values = append(values, v)
	}
	for _, inner := range names[1:] {
		blocks := elements(values)
		values = nil
		for _, block := range blocks {
			switch {
			case !block.IsKnown():
				values = append(values, block)
			case block.Type().IsObjectType() && !block.IsNull() && block.Type().HasAttribute(inner):
				values = append(values, block.GetAttr(inner))
			}
		}
	}
	return slices.DeleteFunc(values, cty.Value.IsNull)
}

// elements puts the members of each known list, set or tuple in its place.
func elements(values []cty.Value) (flat []cty.Value) {
	for _, v := range values {
		ty := v.Type()
		isSequence := ty.IsListType() || ty.IsSetType() || ty.IsTupleType()
		if plain, _ := v.Unmark(); isSequence && v.IsKnown() && !v.IsNull() {
			flat = append(flat, plain.AsValueSlice()...)
		} else {
			flat = append(flat, v)
		}
	}
	return flat
}
