package inside

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

var leaves = []cty.Value{
	cty.DynamicVal, cty.UnknownVal(cty.String).RefineNotNull(), cty.UnknownVal(cty.List(cty.Bool)),
	cty.NullVal(cty.String), cty.NullVal(cty.Map(cty.String)), cty.True, cty.Zero, cty.StringVal("a"), cty.EmptyObjectVal,
	cty.SetVal([]cty.Value{cty.True}), cty.SetVal([]cty.Value{cty.UnknownVal(cty.Bool)}),
	cty.CapsuleVal(cty.Capsule("c", reflect.TypeFor[int]()), new(1)),
}

func randomValue(r *rand.Rand, depth int) (v cty.Value) {
	switch kind := r.IntN(6); {
	case depth == 0 || kind > 3:
		v = leaves[r.IntN(len(leaves))]
	case kind == 0:
		v = cty.TupleVal([]cty.Value{randomValue(r, depth-1), randomValue(r, depth-1)})
	case kind == 1:
		v = cty.ListVal([]cty.Value{randomValue(r, depth-1)})
	case kind == 2:
		v = cty.MapVal(map[string]cty.Value{"a": randomValue(r, depth-1)})
	default:
		v = cty.ObjectVal(map[string]cty.Value{"a": randomValue(r, depth-1), "b": randomValue(r, depth-1)})
	}
	for r.IntN(4) == 0 {
		v = v.Mark(r.IntN(3))
	}
	return v
}

// memberOf is Member by cty's own methods.
func memberOf(v cty.Value, name string) (cty.Value, bool) {
	isMapping := v.Type().IsMapType() || v.Type().IsObjectType()
	if !isMapping || v.IsMarked() || !v.IsKnown() || v.IsNull() {
		return cty.NilVal, false
	}
	member, found := v.AsValueMap()[name]
	return member, found
}

func TestAnswersAreCtys(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		v := randomValue(r, 3)
		if got, want := IsKnown(v), v.IsKnown(); got != want {
			t.Fatalf("IsKnown(%#v) = %v, want %v", v, got, want)
		}
		if got, want := IsWhollyKnown(v), v.IsWhollyKnown(); got != want {
			t.Fatalf("IsWhollyKnown(%#v) = %v, want %v", v, got, want)
		}
		plain, marks := Unmark(v)
		if want, wantMarks := v.Unmark(); !plain.RawEquals(want) || !marks.Equal(wantMarks) {
			t.Fatalf("Unmark(%#v) = %#v, %#v", v, plain, marks)
		}
		for _, name := range []string{"a", "b"} {
			got, found := Member(v, name)
			if want, has := memberOf(v, name); found != has || found && !got.RawEquals(want) {
				t.Fatalf("Member(%#v, %q) = %#v, %v", v, name, got, found)
			}
		}
	}
}

func TestContents(t *testing.T) {
	var elements []cty.Value
	for i := range ManyElements {
		elements = append(elements, cty.StringVal(strconv.Itoa(i)))
	}
	large := cty.ListVal(elements)
	contents, isLarge := ContentsOf(large)
	if again, _ := ContentsOf(cty.TupleVal([]cty.Value{large}).Index(cty.Zero)); !isLarge || again != contents {
		t.Errorf("a copy has other contents")
	}
	if other, _ := ContentsOf(cty.ListVal(slices.Clone(elements))); other == contents {
		t.Errorf("an equal list has the same contents")
	}
	for _, v := range []cty.Value{cty.NilVal, large.Mark(0), cty.ListVal(elements[1:]), cty.SetVal(elements), cty.UnknownVal(large.Type())} {
		if _, isLarge := ContentsOf(v); isLarge {
			t.Errorf("%#v is large", v)
		}
	}
}
