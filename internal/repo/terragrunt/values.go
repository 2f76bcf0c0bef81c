package terragrunt

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// text returns a primitive value as text, unless it is unknown or must not be shown.
func text(v cty.Value) (string, bool) {
	if v == cty.NilVal || !v.Type().IsPrimitiveType() || !eval.Showable(v) || v.IsNull() || config.HugeNumber(v) {
		return "", false
	}
	v, _ = convert.Convert(v, cty.String) // every primitive has a text
	return v.AsString(), true
}

func isMapping(v cty.Value) bool {
	return v.IsKnown() && !v.IsNull() && (v.Type().IsObjectType() || v.Type().IsMapType())
}

func isSequence(v cty.Value) bool {
	ty := v.Type()
	return v.IsKnown() && !v.IsNull() && (ty.IsTupleType() || ty.IsListType() || ty.IsSetType())
}

// members returns what an object or a map holds, and nil for any other value.
func members(v cty.Value) map[string]cty.Value {
	if !isMapping(v) {
		return nil
	}
	v, marks := v.Unmark()
	all := map[string]cty.Value{}
	for key, member := range v.Elements() {
		all[key.AsString()] = member.WithMarks(marks)
	}
	return all
}

// elements returns what a sequence holds, and nil for any other value.
func elements(v cty.Value) (all []cty.Value) {
	if !isSequence(v) {
		return nil
	}
	v, marks := v.Unmark()
	for _, element := range v.Elements() {
		all = append(all, element.WithMarks(marks))
	}
	return all
}

func literal(v cty.Value, at hcl.Range) config.Expr {
	return &hclsyntax.LiteralValueExpr{Val: v, SrcRange: at}
}

// constant is literal for a module's own expressions, whose readers do not
// expect a known value to be sensitive or to hold an unknown one.
func constant(v cty.Value, at hcl.Range) config.Expr {
	if v.IsKnown() && !eval.Showable(v) {
		v = eval.Derived("generated", v)
	}
	return literal(v, at)
}

func call(name string, at hcl.Range, args ...config.Expr) config.Expr {
	return &hclsyntax.FunctionCallExpr{Name: name, Args: args, NameRange: at, OpenParenRange: at, CloseParenRange: at}
}

// apply calls one of Terraform's own functions.
func apply(c *eval.Context, name string, args ...cty.Value) (cty.Value, error) {
	var exprs []config.Expr
	for _, arg := range args {
		exprs = append(exprs, literal(arg, hcl.Range{}))
	}
	return c.Evaluate(call(name, hcl.Range{}, exprs...))
}

// mergeDeeply joins lists, and merges maps at every level. Otherwise over wins.
func mergeDeeply(under, over cty.Value) cty.Value {
	switch {
	case isMapping(under) && isMapping(over):
		all := members(under)
		for name, member := range members(over) {
			if old, ok := all[name]; ok {
				member = mergeDeeply(old, member)
			}
			all[name] = member
		}
		return cty.ObjectVal(all)
	case isSequence(under) && isSequence(over):
		return cty.TupleVal(append(elements(under), elements(over)...))
	case mayHaveParts(under) && mayHaveParts(over) && (!under.IsKnown() || !over.IsKnown()):
		return eval.Derived("deep merge", under, over)
	}
	return over
}

func mayHaveParts(v cty.Value) bool { return !v.Type().IsPrimitiveType() && !v.IsNull() }
