package eval

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
)

// It guards against a release of cty that lays its values out differently.
func TestIsMarkedUnknownAgreesWithCty(t *testing.T) {
	for _, plain := range []cty.Value{
		cty.DynamicVal, cty.UnknownVal(cty.String), cty.UnknownVal(cty.String).RefineNotNull(), cty.UnknownVal(cty.List(cty.Bool)),
		cty.NullVal(cty.String), none, cty.True, cty.Zero, cty.StringVal("a"), cty.EmptyObjectVal,
		cty.TupleVal([]cty.Value{cty.DynamicVal}), cty.SetVal([]cty.Value{cty.True}), Lazy(nil, nil),
	} {
		for _, v := range []cty.Value{plain, plain.Mark(private), plain.Mark(private).Mark(machine)} {
			if got, want := isMarkedUnknown(v), v.IsMarked() && !v.IsKnown(); got != want {
				t.Errorf("isMarkedUnknown(%#v) = %v, want %v", v, got, want)
			}
		}
	}
}
