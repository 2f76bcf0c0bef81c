package config

import (
	"iter"
	"math/big"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
)

// Unwrap strips parentheses and a lone "${…}", which change nothing.
func Unwrap(e Expr) Expr {
	for {
		switch wrapper := e.(type) {
		case *hclsyntax.ParenthesesExpr:
			e = wrapper.Expression
		case *hclsyntax.TemplateWrapExpr:
			e = wrapper.Wrapped
		default:
			return e
		}
	}
}

// Literal returns the value of a literal string, number, bool or null, or of a
// bare object key.
func Literal(e Expr) (cty.Value, bool) {
	switch e := Unwrap(e).(type) {
	case *hclsyntax.LiteralValueExpr:
		return e.Val, e.Val.IsKnown()
	case *hclsyntax.ObjectConsKeyExpr:
		if name := bareKey(e); name != "" {
			return cty.StringVal(name), true
		}
		return Literal(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		if e.IsStringLiteral() {
			return Literal(e.Parts[0])
		}
		return cty.StringVal(""), len(e.Parts) == 0
	}
	return cty.NilVal, false
}

func bareKey(e *hclsyntax.ObjectConsKeyExpr) string {
	if e.ForceNonLiteral {
		return ""
	}
	switch wrapped := e.Wrapped.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return Keyword(wrapped)
	case *hclsyntax.LiteralValueExpr:
		return hcl.ExprAsKeyword(wrapped)
	}
	return ""
}

// String returns the text of a literal string.
func String(e Expr) (string, bool) {
	if v, ok := Literal(e); ok && v.Type() == cty.String && !v.IsNull() {
		return v.AsString(), true
	}
	return "", false
}

// IsNull reports whether e is the literal null.
func IsNull(e Expr) bool {
	v, ok := Literal(e)
	return ok && v.IsNull()
}

// IsEmpty reports whether e is [] or {}.
func IsEmpty(e Expr) bool {
	switch e := e.(type) {
	case *hclsyntax.TupleConsExpr:
		return len(e.Exprs) == 0
	case *hclsyntax.ObjectConsExpr:
		return len(e.Items) == 0
	}
	return false
}

// Keyword returns the word that e is, bare or quoted, or "".
func Keyword(e Expr) string {
	if t, ok := e.(*hclsyntax.ScopeTraversalExpr); ok && len(t.Traversal) == 1 {
		return t.Traversal.RootName()
	}
	text, _ := String(e)
	return text
}

func isBool(e Expr, want bool) bool {
	v, ok := Literal(e)
	return ok && (v.RawEquals(cty.BoolVal(want)) || Keyword(e) == map[bool]string{true: "true", false: "false"}[want])
}

// StepOf returns the step that indexing by key takes, or the wildcard where
// that is not certain.
func StepOf(key cty.Value) addrs.Step {
	switch {
	case !key.IsKnown() || key.IsNull() || key.IsMarked():
	case key.Type() == cty.String:
		return addrs.Name(key.AsString())
	case key.Type() == cty.Number:
		if i, accuracy := key.AsBigFloat().Int64(); accuracy == big.Exact && i >= 0 {
			return addrs.Index(i)
		}
	}
	return addrs.Wildcard{}
}

// PathOf returns the steps of a relative traversal.
func PathOf(t hcl.Traversal) addrs.Path {
	path := make(addrs.Path, 0, len(t))
	for _, step := range t {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			path = append(path, addrs.Name(step.Name))
		case hcl.TraverseIndex:
			path = append(path, StepOf(step.Key))
		}
	}
	return path
}

// FunctionName returns the name of the function called, without "core::".
func FunctionName(call *hclsyntax.FunctionCallExpr) string {
	return strings.TrimPrefix(call.Name, "core::")
}

// Member returns the last item of an object constructor whose key is that literal, or nil.
func Member(object *hclsyntax.ObjectConsExpr, name string) *hclsyntax.ObjectConsItem {
	for i, item := range slices.Backward(object.Items) {
		if key, ok := String(item.KeyExpr); ok && key == name {
			return &object.Items[i]
		}
	}
	return nil
}

// InJSON reports whether e was written in JSON syntax.
func InJSON(e Expr) bool { return strings.HasSuffix(e.Range().Filename, ".json") }

// Operands yields the expressions directly inside e. It leaves out what only
// looks like one: a bare key, and the type that convert takes.
func Operands(e Expr) iter.Seq[Expr] {
	return func(yield func(Expr) bool) {
		all := func(operands ...Expr) bool {
			for _, operand := range operands {
				if operand != nil && !yield(operand) {
					return false
				}
			}
			return true
		}
		switch e := e.(type) {
		case *hclsyntax.ParenthesesExpr:
			all(e.Expression)
		case *hclsyntax.TemplateWrapExpr:
			all(e.Wrapped)
		case *hclsyntax.TemplateExpr:
			all(e.Parts...)
		case *hclsyntax.TemplateJoinExpr:
			all(e.Tuple)
		case *hclsyntax.RelativeTraversalExpr:
			all(e.Source)
		case *hclsyntax.IndexExpr:
			all(e.Collection, e.Key)
		case *hclsyntax.SplatExpr:
			all(e.Source, e.Each)
		case *hclsyntax.ConditionalExpr:
			all(e.Condition, e.TrueResult, e.FalseResult)
		case *hclsyntax.BinaryOpExpr:
			all(e.LHS, e.RHS)
		case *hclsyntax.UnaryOpExpr:
			all(e.Val)
		case *hclsyntax.TupleConsExpr:
			all(e.Exprs...)
		case *hclsyntax.ForExpr:
			all(e.CollExpr, e.KeyExpr, e.ValExpr, e.CondExpr)
		case *hclsyntax.ObjectConsKeyExpr:
			if bareKey(e) == "" {
				all(e.Wrapped)
			}
		case *hclsyntax.ObjectConsExpr:
			for _, item := range e.Items {
				if !all(item.KeyExpr, item.ValueExpr) {
					return
				}
			}
		case *hclsyntax.FunctionCallExpr:
			if FunctionName(e) == "convert" && len(e.Args) == 2 {
				all(e.Args[0])
			} else {
				all(e.Args...)
			}
		}
	}
}

// Contains reports whether e, or any expression inside it, satisfies match.
func Contains(e Expr, match func(Expr) bool) bool {
	if match(e) {
		return true
	}
	for operand := range Operands(e) {
		if Contains(operand, match) {
			return true
		}
	}
	return false
}
