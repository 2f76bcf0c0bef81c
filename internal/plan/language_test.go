package plan_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/testutil"
)

// afterApply gives the expressions in testdata/after-apply.txt values that are known only after apply.
const afterApply = `-- values.tfvars --
-- t.tpl --
${name}
-- main.tf --
resource "terraform_data" "r" { triggers_replace = VERSION }
resource "terraform_data" "u" { input = { a = "x", n = VERSION } }
locals {
  id = terraform_data.r.id
  s  = terraform_data.u.output.a
  o  = { name = "x", id = local.id }
  m  = tomap(local.o)
  l  = ["x", local.id]
  n  = length(local.id)
  c  = local.n > 1
  ul = split("-", local.id)
  d  = try(local.s, null)
  dl = try(local.l, null)
  dm = try(local.o, null)
  t  = "$${name}"
}
`

func TestAfterApplySpreadsAsInTofu(t *testing.T) {
	data, err := os.ReadFile("testdata/after-apply.txt")
	if err != nil {
		t.Fatal(err)
	}
	source, expressions := afterApply, strings.Split(strings.TrimSpace(string(data)), "\n")
	for i, e := range expressions {
		source += fmt.Sprintf("resource \"terraform_data\" \"e%d\" { input = %s }\n", i, e)
	}
	b := batch{base: strings.ReplaceAll(source, "VERSION", "1"), head: strings.ReplaceAll(source, "VERSION", "2")}
	want, got := b.realPlan(t), map[string]*plan.Change{}
	for _, c := range plan.New(load(t, testutil.FS(b.base)), load(t, testutil.FS(b.head))).Changes {
		got[c.Address.String()] = c
	}
	overstated := 0
	for i, e := range expressions {
		address := fmt.Sprint("terraform_data.e", i)
		switch c, changes := got[address], want[address] != ""; {
		case c == nil && changes:
			t.Errorf("%s is missed", e)
		case c != nil && !changes && c.Certain:
			t.Errorf("%s is certain to change, and does not", e)
		case c != nil && !changes:
			overstated++
		}
	}
	t.Logf("%d expressions, of which %d change; %d more are possible", len(expressions), len(want)-2, overstated)
	if 10*overstated > len(expressions) {
		t.Error("too many are possible")
	}
}

func TestWhatMayBeKnownOnlyAfterApply(t *testing.T) {
	const maybe = `variable "v" {}; DATA "u" { triggers_replace = «var.v¦upper(var.v)» }; locals { app = try({ name = "x", id = data_.u.id }, {}) }; `
	run(t, maybe, []row{
		{"a part that is known", `DATA "r" { input = local.app.name }`, "~?r !?u"},
		{"inside another unknown", `DATA "r" { input = [for x in var.v : local.app.name] }`, "~?r !?u"},
		{"a part that is missing", `DATA "r" { input = try(local.app.other, 1) }`, "~?r !?u"},
		{"keys stay, or the plan would fail", `DATA "r" {; for_each = { for k, v in local.app : k => 1 }; input = each.key; }`, "!?u"},
		{"so does a count", `DATA "r" { count = can(data_.u.id) ? 1 : 0 }`, "!?u"},
		{"a reader of the argument", `DATA "a" { input = local.app.name }; DATA "r" { input = data_.a.input }`, "~?a ~?r !?u"},
	})
	run(t, `resource "random_id" "u" { byte_length = «2¦3» }; `, []row{
		{"a provider's id may be null", `DATA "r" { input = random_id.u.id != null }`, "!random_id.u ~r"},
		{"and so may what passes through one", `resource "random_pet" "p" { prefix = "a-${random_id.u.id}" }; DATA "r" { input = random_pet.p.prefix != null }`, "!random_id.u !random_pet.p ~?r"},
	})
}

func TestTypesOfBranches(t *testing.T) {
	run(t, `variable "on" { type = bool }; variable "any" {}; variable "n" { type = number }; variable "l" { type = list(string) }; `, []row{
		{"a number becomes text", `DATA "r" { input = true ? var.n : «0¦"none"» }`, "~?r"},
		{"so may what has no type", `DATA "r" { input = true ? var.any : «0¦"none"» }`, "~?r"},
		{"which may become a set", `DATA "r" { input = true ? var.any : «[]¦toset([])» }`, "~?r"},
		{"a known number may be text", `DATA "r" { input = jsonencode(«true ? 1 : var.any¦1») }`, "~?r"},
		{"which a conversion undoes", `DATA "r" {; count = true ? «1¦2» : var.any; input = "${max(0, true ? «1¦2» : var.any)}-${true ? 1 : var.any}"; }`, "~r[0] +r[1]"},
		{"a list stays one", `DATA "r" { input = «true ? var.l : []¦var.l» }`, ""},
		{"keys stay", `DATA "r" { for_each = «true ? var.any : {}¦var.any» }`, ""},
		{"a declared type undoes it", `resource "aws_vpc" "r" { tags = «true ? var.any : {}¦var.any» }`, ""},
		{"under an unknown condition", `DATA "r" { input = var.on ? «1¦"1"» : "a" }`, ""},
		{"a list is no tuple there", `DATA "r" { input = var.on ? «["a"]¦tolist(["a"])» : ["b"] }`, "~?r"},
		{"a part takes the type of its siblings", `DATA "r" { input = (var.on ? { a = 1 } : { a = 1, b = «2¦"x"» }).a }`, "~?r"},
		{"the other branch is sensitive", `DATA "r" { input = true ? "a" : «"b"¦sensitive("b")» }`, "~?r"},
		{"a null in a provider's argument", `resource "aws_vpc" "r" { cidr_block = «null¦tostring(null)» }`, ""},
		{"a null in triggers_replace", `DATA "a" { triggers_replace = «null¦tostring(null)» }; DATA "r" { input = data_.a.id }`, "~a ~r"},
		{"a null in a variable", `variable "v" {; type = «string¦number»; default = null; }; DATA "r" { input = var.v }`, "~r"},
	})
}

func TestEphemeralAsNull(t *testing.T) {
	run(t, `variable "on" {}; variable "v" { ephemeral = «false¦true» }; `, []row{
		{"an unknown", `DATA "r" { input = ephemeralasnull(var.v) }`, "~?r"},
		{"inside a choice", `DATA "r" { input = ephemeralasnull(var.on ? [var.v] : [1]) }`, "~?r"},
		{"beside one", `DATA "r" { input = ephemeralasnull([var.v, var.on])[1] }`, ""},
		{"an ephemeral resource", `ephemeral "x_y" "e" { a = «1¦2» }; DATA "r" { input = ephemeralasnull(ephemeral.x_y.e.a) }`, ""},
		{"an output", "module \"m\" { source = \"./m\" }; DATA \"r\" { input = ephemeralasnull(module.m.o) }\n-- m/main.tf --\noutput \"o\" {; value = 1; «¦ephemeral = true»; }", "~r"},
	})
}

func TestOutputs(t *testing.T) {
	const reader = "module \"m\" { source = \"./m\" }; DATA \"r\" { input = module.m.o.a }\n-- m/main.tf --\noutput \"o\" {; value = { a = 1, b = 2 }; "
	run(t, reader, []row{
		{"a type converts", `«¦type = map(string)»; }`, "~r"},
		{"another part's type does not", `type = object({ a = number, b = «number¦string» }); }`, ""},
	})
	run(t, "", []row{
		{"a default", "module \"m\" { source = \"./m\" }; DATA \"r\" { input = module.m.o.a }\n-- m/main.tf --\noutput \"o\" {; value = {}; type = object({ a = optional(number, «1¦2») }); }", "~r"},
		{"the tools differ on a module with none", "module \"m\" {; source = \"./m\"; count = «1¦2»; }; DATA \"r\" { input = length(module.m) }\n-- m/main.tf --\n", "~?r"},
		{"a meta-argument is no input", `module "m" {; source = "a/b/c"; «¦ignore_nested_deprecations = true»; }`, ""},
	})
}

func TestIgnoredParts(t *testing.T) {
	ignoring := func(body, path string) string { return body + "; lifecycle { ignore_changes = [" + path + "] }; }" }
	const vpc, instance, other = `resource "aws_vpc" "r" {; `, `resource "aws_instance" "r" {; `, `resource "x_y" "r" {; `
	run(t, "", []row{
		{"a dot does not reach a key", ignoring(vpc+`tags = { a = «1¦2» }`, "tags.a"), "~aws_vpc.r"},
		{"a map that comes", ignoring(vpc+`«¦tags = { a = 1 }»`, `tags["a"]`), ""},
		{"a map that goes", ignoring(vpc+`«tags = { a = 1 }¦»`, `tags["a"]`), ""},
		{"an argument that comes in a block", ignoring(instance+`root_block_device { «¦volume_size = 9» }`, "root_block_device[0].volume_size"), ""},
		{"a key in a block", ignoring(instance+`root_block_device { tags = { b = 1«¦, a = 1» } }`, `root_block_device[0].tags["a"]`), ""},
		{"a last key of an object ignores all of it", ignoring(`DATA "r" {; input = { a = 1, b = «1¦2» }`, `input["a"]`), ""},
		{"an earlier one ignores nothing", ignoring(`DATA "r" {; input = { a = { b = «1¦2» } }`, `input["a"].b`), "~r"},
		{"with no facts, a key", ignoring(other+`tags = { a = «1¦2» }`, `tags["a"]`), ""},
		{"with no facts, a dot", ignoring(other+`tags = { a = «1¦2» }`, "tags.a"), "!?x_y.r"},
		{"with no facts, a block", ignoring(other+`b { a = «1¦2» }`, "b[0].a"), ""},
	})
}

func TestConditionsDeferARead(t *testing.T) {
	const source = `DATA "d" { input = «1¦2» }; locals { id = data_.d.id }; DATA "r" { input = data.x.a.id }; data "x" "a" {; `
	run(t, source, []row{
		{"a precondition", `lifecycle {; precondition { condition = local.id != "" }; }; }`, "~d ~?r"},
		{"any reference, where there is a condition", `q = local.id; lifecycle {; postcondition { condition = self.id != "" }; }; }`, "~d ~?r"},
		{"a condition that comes after nothing", `lifecycle {; postcondition { condition = self.id != "" }; }; }`, "~d"},
	})
}

func TestDestroyFalse(t *testing.T) {
	const keep = `lifecycle { destroy = false }`
	run(t, "", []row{
		{"an instance goes", `DATA "r" {; count = «2¦1»; «¦` + keep + `»; }`, ".r[1]"},
		{"with its module", "module \"m\" {; source = \"./m\"; count = «1¦0»; }\n-- m/main.tf --\nDATA \"r\" {; " + keep + "; }", ".module.m[0].r"},
		{"only OpenTofu remembers it", `«DATA "r" {; ` + keep + `; }¦»`, "-?r"},
		{"a removed block overrules that", `«DATA "r" {; ` + keep + `; }¦removed {; from = data_.r; lifecycle { destroy = true }; }»`, "-r"},
	})
	c := planOf(t, `DATA "r" {; triggers_replace = «1¦2»; lifecycle {; destroy = false; prevent_destroy = true; }; }`).Changes[0]
	if c.Action != plan.Replace || !c.ForgetsOld || c.Protection() != plan.Unprotected {
		t.Errorf("got %+v, want a replacement that forgets, which prevent_destroy lets pass", c)
	}
}

func TestPreventDestroy(t *testing.T) {
	for value, want := range map[string][2]plan.Protection{
		"true": {plan.Protected, plan.Protected}, `"true"`: {plan.Protected, plan.Protected}, "null": {},
		"«true¦false»": {plan.Protected, plan.Unprotected}, "«false¦var.unset»": {plan.Unprotected, plan.MaybeProtected},
	} {
		c := planOf(t, `variable "unset" {}; module "m" {; source = "./m"; for_each = { a = `+value+` }; on = each.value; }`+
			"\n-- m/main.tf --\n"+`variable "on" {}; DATA "r" {; count = «1¦0»; lifecycle { prevent_destroy = var.on }; }`).Changes[0]
		if got := [2]plan.Protection{c.WasProtected, c.IsProtected}; got != want {
			t.Errorf("%s: got %v, want %v", value, got, want)
		}
	}
}
