package terragrunt

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// An item is an element of a list, or a stretch of one that is unknown as a whole.
type item struct {
	in   *file
	expr config.Expr
	// conditions holds the unknown values that decide whether the list has it.
	conditions []cty.Value
}

func (i item) value() cty.Value { return i.in.value(i.expr) }

// items takes a list apart, so that what is unknown in it hides no more than it must. The list may be nil.
func (f *file) items(e config.Expr, conditions ...cty.Value) (items []item) {
	if e == nil {
		return nil
	}
	in, defined := f.definition(e)
	v, err := f.evaluate(e)
	isKnown := err == nil && v.IsWhollyKnown() || !f.unit.step()
	switch defined := defined.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range defined.Exprs {
			items = append(items, item{in, element, conditions})
		}
		return items
	case *hclsyntax.FunctionCallExpr:
		if !isKnown && defined.Name == "concat" && !defined.ExpandFinal {
			for _, arg := range defined.Args {
				items = append(items, in.items(arg, conditions...)...)
			}
			return items
		}
	case *hclsyntax.ConditionalExpr:
		if condition := in.value(defined.Condition); !isKnown && !condition.IsKnown() {
			conditions = append(slices.Clip(conditions), condition)
			otherwise := append(slices.Clip(conditions), eval.Derived("not", condition))
			return slices.Concat(in.items(defined.TrueResult, conditions...), in.items(defined.FalseResult, otherwise...))
		}
	}
	if v = f.value(e); !v.IsKnown() {
		return []item{{f, e, conditions}}
	}
	for _, element := range elements(v) {
		items = append(items, item{f, literal(element, e.Range()), conditions})
	}
	return items
}

// lists reports whether a list certainly holds one of some words.
func (f *file) lists(e config.Expr, words ...string) bool {
	return slices.ContainsFunc(f.items(e), func(i item) bool {
		word, _ := text(i.value())
		return i.conditions == nil && slices.Contains(words, word)
	})
}

// mayList reports whether it may.
func (f *file) mayList(e config.Expr, words ...string) bool {
	return slices.ContainsFunc(f.items(e), func(i item) bool {
		word, known := text(i.value())
		return !known || slices.Contains(words, word)
	})
}
