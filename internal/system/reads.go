package system

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config/convention"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// readsOf returns the attributes that v is made of. It assumes that no attribute
// that a provider makes up equals text in the configuration, so that an id passes
// through lookup(aliases, id, id) and `id == "self" ? own : id`. A plan may not assume so.
func readsOf(v cty.Value) []eval.Read { return eval.ReadsAssuming(v, chosen) }

// chosen returns the operand that t gives under the assumption of readsOf.
func chosen(t *eval.Term) (cty.Value, bool) {
	operator, operands := t.Operation()
	if len(operands) != 3 {
		return cty.NilVal, false
	}
	test, fallback := eval.TermOf(operands[0]), operands[2]
	switch testOperator, tested := test.Operation(); {
	case operator == eval.Conditional && testOperator == "==":
		return fallback, slices.ContainsFunc(tested, isMadeUp) && slices.ContainsFunc(tested, isKnownText)
	case operator == "lookup" && testOperator == eval.Index:
		collection, key := tested[0], tested[1]
		return fallback, collection.IsKnown() && isMadeUp(key)
	}
	return cty.NilVal, false
}

func isMadeUp(v cty.Value) bool {
	t := eval.TermOf(v)
	if through, ok := chosen(t); ok {
		return isMadeUp(through)
	}
	if operator, operands := t.Operation(); operator == eval.Conversion {
		return isMadeUp(operands[0])
	}
	return convention.IsIdentity(t.Attribute().Path)
}

func isKnownText(v cty.Value) bool { return v.IsKnown() && !v.IsNull() && v.Type() == cty.String }
