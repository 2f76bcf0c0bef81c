package partial

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

var withHoles = strings.NewReplacer("*", Hole, "?", Unset, "~", Variant).Replace

func TestMayEqualAndFilling(t *testing.T) {
	for _, c := range []struct {
		name, a, b string
		equal      bool
		filling    string
	}{
		{"equal", "a", "a", true, ""},
		{"different", "a", "b", false, ""},
		{"one hole", "env/*/state", "env/prod/state", true, "prod"},
		{"another kind", "env/?", "env/prod", true, "prod"},
		{"an empty hole", "a*b", "ab", true, ""},
		{"ends that overlap", "ab*ba", "aba", false, ""},
		{"two holes", "*-~.tf", "a-b.tf", true, ""},
		{"a missing middle", "*-*.tf", "ab.tf", false, ""},
		{"middles out of order", "*a*b*", "ba", false, ""},
		{"holes in both", "ab*z", "a*yz", true, ""},
		{"other starts", "a*", "b*", false, ""},
		{"other ends", "*a", "*b", false, ""},
	} {
		a, b := withHoles(c.a), withHoles(c.b)
		if MayEqual(a, b) != c.equal || MayEqual(b, a) != c.equal {
			t.Errorf("%s: MayEqual(%q, %q) is not %v both ways", c.name, c.a, c.b, c.equal)
		}
		if got := Filling(a, b); got != c.filling {
			t.Errorf("%s: Filling(%q, %q) = %q, want %q", c.name, c.a, c.b, got, c.filling)
		}
	}
}

func TestFill(t *testing.T) {
	if got := Fill(withHoles("a*b?~"), "_"); got != "a_b__" {
		t.Errorf("got %q", got)
	}
}

func TestOf(t *testing.T) {
	for _, c := range []struct {
		value cty.Value
		want  string
	}{
		{cty.StringVal("a"), "a"},
		{cty.NumberIntVal(3), "3"},
		{cty.True, "true"},
		{cty.UnknownVal(cty.String), Hole},
		{cty.NullVal(cty.String), Hole},
		{cty.StringVal("a").Mark("secret"), Hole},
		{cty.EmptyTupleVal, Hole},
	} {
		if got := Of(c.value); got != c.want {
			t.Errorf("Of(%#v) = %q, want %q", c.value, got, c.want)
		}
	}
}
