package funcs

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/refgraph/refgraph/internal/testutil"
)

func TestEveryFunctionOfTofuHasARow(t *testing.T) {
	var metadata struct {
		Signatures map[string]struct {
			Parameters []json.RawMessage
			Variadic   json.RawMessage `json:"variadic_parameter"`
		} `json:"function_signatures"`
	}
	if err := json.Unmarshal(testutil.Tofu(t, t.TempDir(), "metadata", "functions", "-json"), &metadata); err != nil || len(metadata.Signatures) == 0 {
		t.Fatalf("tofu lists %d functions: %v", len(metadata.Signatures), err)
	}
	for name, signature := range metadata.Signatures {
		f := Lookup(strings.TrimPrefix(name, "core::"))
		if f == unknownFunction {
			t.Errorf("%s has no row", name)
		}
		if f.Arity > 0 && (f.Arity != len(signature.Parameters) || signature.Variadic != nil) {
			t.Errorf("%s does not take %d arguments", name, f.Arity)
		}
	}
}

func TestRowsAreComplete(t *testing.T) {
	// The tracer takes the arguments of these flows by position.
	arities := map[Flow]int{Passes: 1, Lists: 1, Flattens: 1, Unwraps: 1, Counts: 1, ListsKeys: 1, Succeeds: 1, Indexes: 2, Zips: 2, Slices: 3}
	for name, f := range table() {
		sources := []bool{f.direct != nil, f.fn != function.Function{}, f.Needs != Nothing}
		if len(slices.DeleteFunc(sources, func(has bool) bool { return !has })) != 1 {
			t.Errorf("%s needs exactly one of direct, fn and Needs", name)
		}
		if want, ok := arities[f.Flow]; ok && f.Arity != want {
			t.Errorf("%s has arity %d, and its flow %d", name, f.Arity, want)
		}
	}
}

func TestResultsAreOfTheirKind(t *testing.T) {
	isKind := map[Kind]func(cty.Type) bool{
		Primitive: cty.Type.IsPrimitiveType, List: isIndexed, PrimitiveList: isIndexed, Set: cty.Type.IsSetType, ListOrSet: isSequence, Map: isMapping,
	}
	for name, calls := range succeedingCalls(t) {
		for _, args := range calls {
			v, err := Call(name, args)
			if is := isKind[Lookup(name).Result]; is != nil && err == nil && present(v) && !is(v.Type()) {
				t.Errorf("%s(%#v) = %#v, which is not of the kind in its row", name, args, v)
			}
		}
	}
}
