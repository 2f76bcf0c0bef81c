package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A Variable is what a variable block says.
type Variable struct {
	TypeExpr Expr // nil where omitted
	Default  Expr // nil where required
	Nullable bool
}

// A Constraint is a declared type.
type Constraint struct {
	Type     cty.Type           // dynamic where omitted or invalid
	Defaults *typeexpr.Defaults // of optional attributes; may be nil
	Invalid  hcl.Diagnostics
}

func newVariable(body Body) *Variable {
	return &Variable{TypeExpr: body.Expr("type"), Default: body.Expr("default"), Nullable: !isBool(body.Expr("nullable"), false)}
}

// ConstraintOf decodes a type expression, which may be nil.
func ConstraintOf(e Expr) Constraint {
	if e == nil || Contains(e, couldRunAway) {
		return Constraint{Type: cty.DynamicPseudoType}
	}
	switch hcl.ExprAsKeyword(e) {
	case "list":
		return Constraint{Type: cty.List(cty.DynamicPseudoType)}
	case "map":
		return Constraint{Type: cty.Map(cty.DynamicPseudoType)}
	}
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(e)
	if diags.HasErrors() {
		adviseOnQuotes(e, diags)
		return Constraint{Type: cty.DynamicPseudoType, Invalid: diags}
	}
	return Constraint{Type: ty, Defaults: defaults}
}

// adviseOnQuotes explains the errors that come from a type written as Terraform 0.11 did.
func adviseOnQuotes(e Expr, diags hcl.Diagnostics) {
	for _, d := range diags {
		if Contains(e, func(e Expr) bool {
			_, quoted := String(e)
			return quoted && d.Subject != nil && e.Range() == *d.Subject
		}) {
			d.Detail = "A type has no quotes: write string, list(string) or map(string)."
		}
	}
}

// couldRunAway finds what is unsafe in an optional attribute's default, which
// HCL evaluates without a budget.
func couldRunAway(e Expr) bool {
	switch e := e.(type) {
	case *hclsyntax.ForExpr:
		return Contains(e, func(inner Expr) bool { _, isFor := inner.(*hclsyntax.ForExpr); return isFor && inner != Expr(e) })
	case *hclsyntax.LiteralValueExpr:
		if text, ok := String(e); ok {
			number, err := cty.ParseNumberVal(text)
			return err == nil && HugeNumber(number) && !strings.ContainsAny(text, "iI")
		}
		return HugeNumber(e.Val)
	}
	return false
}

// HugeNumber reports whether v is a number that would take long to print.
func HugeNumber(v cty.Value) bool {
	if v.Type() != cty.Number || !v.IsKnown() || v.IsNull() {
		return false
	}
	v, _ = v.Unmark()
	number := v.AsBigFloat()
	exponent := number.MantExp(nil)
	return number.IsInf() || exponent > 4096 || exponent < -4096
}
