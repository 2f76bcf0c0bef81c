package eval

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

const repeated = `
-- main.tf --
variable "unset" {}
variable "secret" {
  default   = "s"
  sensitive = true
}
locals {
  many  = range(1000)
  large = { for i in range(1000) : "key-${i}" => "value-${i}" }
  long  = join("", [for i in range(500) : "text"])
}
resource "terraform_data" "a" {
  count = 200
  input = count.index
}
resource "terraform_data" "picks" {
  count = 200
  input = element(terraform_data.a[*].input, count.index)
}
resource "terraform_data" "varies" {
  count = 2
  input = [for i in range(100) : i + count.index][99]
}
-- time.tftpl --
${long}${uuid()}
`

func withRules() string {
	return repeated + "-- rules.tftpl --\n${name}\n" + strings.Repeat("- allow: 10.0.0.0/8\n", 850)
}

func TestRepeatedWorkStaysWithinTheBudget(t *testing.T) {
	for source, want := range map[string]int64{
		`length([for i in local.many : templatefile("rules.tftpl", { name = "a" })][999])`:                   17_002,
		`length([for i in local.many : templatefile("rules.tftpl", { name = i }) if i < 200][199])`:          17_004,
		`length([for i in local.many : length(yamldecode(templatefile("rules.tftpl", { name = "" })))])`:     1000,
		`length([for i in local.many : length(jsonencode({ all = merge(local.large, { more = "one" }) }))])`: 1000,
		`length([for i in local.many : [for key, value in local.large : "${key}=${value}"][i]])`:             1000,
	} {
		ev := load(t, withRules())
		if got := valueOf(t, ev, source); !got.RawEquals(cty.NumberIntVal(want)) {
			t.Errorf("%s = %s, want %d", source, Show(got), want)
		}
	}
}

func TestKeptResultsAreNotMistakenForOthers(t *testing.T) {
	for source, want := range map[string]string{
		`[for p in terraform_data.picks : p.input][199]`:                                       "199",
		`terraform_data.varies[*].input`:                                                       "[99, 100]",
		`[for n in [1, 2] : [for i in range(100) : i * n][99]]`:                                "[99, 198]",
		`[for v in [1, "1"] : substr(jsonencode([v, local.long]), 0, 4)]`:                      `["[1,\"", "[\"1\""]`,
		`[for v in [{ a = 1 }, { b = 1 }] : substr(jsonencode([v, local.long]), 3, 1)]`:        `["a", "b"]`,
		`[for v in ["s", var.secret, "s"] : issensitive(jsonencode([v, local.long]))]`:         "[false, true, false]",
		`[for i in [1, 2] : try(jsonencode([var.unset.a, local.long]), "") == ""][1] == false`: "unknown",
	} {
		v := valueOf(t, load(t, repeated), source)
		got := "unknown"
		if v.IsKnown() {
			got = Show(v)
		}
		if got != want {
			t.Errorf("%s = %s, want %s", source, got, want)
		}
	}
}

func TestChanceInATemplateIsNotKept(t *testing.T) {
	both := valueOf(t, load(t, repeated), `[for i in [1, 2] : templatefile("time.tftpl", { long = local.long })]`).AsValueSlice()
	if Same(both[0], both[1]) {
		t.Error("two renderings have one uuid()")
	}
}
