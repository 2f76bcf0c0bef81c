package change_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
	"github.com/refgraph/refgraph/internal/testutil/synthetic"
)

// A review plans only what the edits reach, and must list what a plan of the whole root does.
func TestReviewAgreesWithTheWholePlan(t *testing.T) {
	const source = `-- main.tf --
variable "on" { default = true }
locals {
  mixed = var.on ? { a = 1, b = 2 } : {}
  size  = 3
}
resource "terraform_data" "unified" { input = jsonencode(local.mixed.a) }
resource "terraform_data" "first" { input = local.size }
resource "terraform_data" "second" { input = terraform_data.first.output }
resource "terraform_data" "off" {
  count = 0
  input = "off"
}
resource "terraform_data" "triggered" {
  lifecycle { replace_triggered_by = [terraform_data.second] }
}
resource "terraform_data" "apart" { input = "apart" }
module "m" {
  source     = "./m"
  count      = 1
  depends_on = [terraform_data.first, terraform_data.off]
}
-- m/main.tf --
data "x_y" "d" {}
resource "terraform_data" "waits" { input = data.x_y.d.z }
`
	const whole = `-- whole.tf --
module "w" {
  source = "./w"
  unread = "a"
  passed = "a"
}
resource "terraform_data" "whole" { input = module.w }
data "x_y" "after" { depends_on = [module.w] }
resource "terraform_data" "deferred" { input = data.x_y.after.z }
-- w/main.tf --
variable "unread" {}
variable "passed" {}
resource "terraform_data" "inner" { input = var.unread }
output "passed" { value = var.passed }
`
	for _, c := range []struct {
		name, source, old, new string
		changes                int
	}{
		{"a type that a branch unifies", source, "b = 2", `b = "2"`, 1},
		{"past a resource that changes", source, "size  = 3", "size  = 4", 4},
		{"a resource with no instance", source, `input = "off"`, `input = "still"`, 0},
		{"an argument that is gone", source, `{ input = "apart" }`, "{}", 1},
		{"no instance either way", source + "-- more.tf --\nresource \"terraform_data\" \"all\" { input = terraform_data.off }\n", "count = 0", "for_each = {}", 1},
		{"an input that no output reads", source + whole, `unread = "a"`, `unread = "b"`, 2},
		{"an input of a module that is read whole", source + whole, `passed = "a"`, `passed = "b"`, 1},
		{"a call's count", source, "count      = 1", "count      = 2", 1},
		{"what differs in every plan", strings.Replace(source, `= "apart"`, "= uuid()", 1), `input = "off"`, `input = "still"`, 1},
		{"and in a template's text", strings.Replace(source, `= "apart"`, "= templatestring(local.t, {})", 1) + "-- t.tf --\nlocals { t = \"$${uuid()}\" }\n", `input = "off"`, `input = "still"`, 1},
		{"in a data file", strings.Replace(source, `= "apart"`, "= templatestring(local.t, {})", 1) + "-- t.tf --\nlocals { t = yamldecode(file(\"t.yaml\")).t }\n-- t.yaml --\nt: ${uuid()}\n", `input = "off"`, `input = "still"`, 1},
		{"in a template's template", strings.Replace(source, `= "apart"`, `= templatefile("a", {})`, 1) + "-- a --\n${templatefile(\"b\", {})}\n-- b --\n${uuid()}\n", `input = "off"`, `input = "still"`, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			pair := lastCommit(t, gittest.New(t, c.source, strings.Replace(c.source, c.old, c.new, 1)).Dir)
			var got, want []string
			for _, c := range compare(t, pair).Roots[0].Plans[0].Changes {
				got = append(got, fmt.Sprint(c.Action, c.Address, c.Certain))
			}
			for _, c := range planOne(t, pair).Changes {
				want = append(want, fmt.Sprint(c.Action, c.Address, c.Certain))
			}
			if !slices.Equal(got, want) || len(got) != c.changes {
				t.Errorf("got %v, want the %d of %v", got, c.changes, want)
			}
		})
	}
}

func TestManyEditsOfOneMap(t *testing.T) {
	for reader, want := range map[string]string{
		"whole":       "1 edits, 100 updates; r7: input, certain true, from local.m",
		"jsonencode":  "1 edits, 100 updates; r7: input, certain true, from local.m",
		"unknown key": "1 edits, 100 updates; r7: input, certain false, from local.m",
		"own key":     "300 edits, 100 updates; r7: input, certain true, from local.m.k7",
	} {
		t.Run(reader, func(t *testing.T) {
			files := func(text string) string {
				return "-- main.tf --\n" + string(synthetic.Map(reader, text, 300)["main.tf"].Data)
			}
			root := compare(t, lastCommit(t, gittest.New(t, files("a"), files("b")).Dir)).Roots[0]
			planned := root.Plans[0].Changes
			c := planned[slices.IndexFunc(planned, func(c *change.Planned) bool { return c.Address.Name == "r7" })]
			got := fmt.Sprintf("%d edits, %d updates; r7: %s, certain %t, from %s", len(root.Edits), len(planned), c.Arguments[0].Name(), c.Certain, c.Causes[0].Ref)
			if got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}
