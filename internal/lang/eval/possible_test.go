package eval

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestPossibleParts(t *testing.T) {
	ev := load(t, "-- main.tf --\nvariable \"on\" {}\nvariable \"more\" {}\n")
	describe := func(v cty.Value) string {
		doubt := strings.Repeat("?", len(Provisos(v)))
		if plain, _ := v.Unmark(); v.IsKnown() && !Hidden(v) {
			v = plain
		}
		return Show(v) + doubt
	}
	for source, want := range map[string]string{
		`["a", null, var.on ? "b" : null]`:             `"a" "b"?`,
		`concat(["a"], var.on ? ["b"] : [], var.more)`: `"a" "b"? (unknown: var.more)`,
		`flatten([["a"], [[var.more]]])`:               `"a" (unknown: var.more)`,
		`[for x in ["a", "b"] : x if x == var.on]`:     `"a"? "b"?`,
		`[for x in var.more : "c"]`:                    `"c"?`,
		`sensitive(concat(["a"], var.more))`:           `(sensitive value) (sensitive value)`,
		`formatlist("%s/*", concat(["a"], var.more))`:  `"a/*" "${var.more}/*"`,
		`sort(["b", var.on])`:                          `"b" (unknown: var.on)`,
		`"a"`:                                          `"a"`,
	} {
		var got []string
		for _, v := range Elements(valueOf(t, ev, source)) {
			got = append(got, describe(v))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("Elements(%s) = %s, want %s", source, got, want)
		}
	}
	for source, want := range map[string]string{
		`{ (var.on) = "a", b = "c" }`:               `(unknown: var.on)="a" "b"="c"`,
		`merge({ a = "x" }, var.more, { a = "y" })`: `"a"="y" (unknown: var.more)`,
		`var.on ? { a = "x" } : null`:               `"a"?="x"?`,
	} {
		var got []string
		members, rest := Members(valueOf(t, ev, source))
		for _, m := range members {
			got = append(got, describe(m.Key)+"="+describe(m.Value))
		}
		for _, v := range rest {
			got = append(got, describe(v))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("Members(%s) = %s, want %s", source, got, want)
		}
	}
}
