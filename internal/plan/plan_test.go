package plan_test

import (
	"strings"
	"testing"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/testutil"
)

var signs = map[plan.Action]string{plan.Create: "+", plan.Delete: "-", plan.Update: "~", plan.Replace: "!", plan.Move: ">", plan.Forget: "."}

// planOf takes both revisions as one text, in which «old¦new» marks an edit.
// DATA and data_ are short for terraform_data, and "; " for a new line.
func planOf(t *testing.T, source string, edited ...string) *plan.Plan {
	t.Helper()
	return plan.New(inputsOf(t, source, edited...))
}

func inputsOf(t *testing.T, source string, edited ...string) (base, head plan.Input) {
	t.Helper()
	revisions := revisionsOf(source)
	base, head = load(t, testutil.FS(revisions[0])), load(t, testutil.FS(revisions[1]))
	for _, input := range []plan.Input{base, head} {
		if diagnostics := input.Tree.Module.Diagnostics; len(diagnostics) > 0 {
			t.Fatal(diagnostics)
		}
	}
	head.Values.EditedFiles = edited
	head.Opened = []addrs.Ref{addrs.MustParse("data.archive_file.a.source_dir")}
	return base, head
}

func revisionsOf(source string) (revisions [2]string) {
	source = strings.NewReplacer("DATA", `resource "terraform_data"`, "data_.", "terraform_data.", "; ", "\n").Replace(source)
	for _, part := range strings.Split("¦»-- main.tf --\n"+source+"\n", "«") {
		choice, rest, _ := strings.Cut(part, "»")
		old, now, _ := strings.Cut(choice, "¦")
		revisions[0], revisions[1] = revisions[0]+old+rest, revisions[1]+now+rest
	}
	return revisions
}

// summary writes each change as its sign, "?" if it is possible, and its address.
func summary(p *plan.Plan) string {
	var words []string
	for _, c := range p.Changes {
		sign := signs[c.Action]
		if !c.Certain {
			sign += "?"
		}
		words = append(words, sign+strings.ReplaceAll(c.Address.String(), "terraform_data.", ""))
	}
	for _, m := range p.Modules {
		words = append(words, signs[m.Action]+m.Address.String())
	}
	for _, c := range p.Providers {
		words = append(words, c.Address.String())
	}
	for _, d := range p.Diagnostics {
		words = append(words, d.Code)
	}
	return strings.Join(words, " ")
}

type row struct{ rule, source, want string }

func run(t *testing.T, prefix string, rows []row) {
	t.Helper()
	for _, r := range rows {
		t.Run(r.rule, func(t *testing.T) {
			if got := summary(planOf(t, prefix+r.source)); got != r.want {
				t.Errorf("%s\n got %s\nwant %s", r.source, got, r.want)
			}
		})
	}
}

// TestTerms compares two spellings of one argument that unknowns block.
func TestTerms(t *testing.T) {
	const unknowns = `variable "a" { type = string }; variable "b" { type = string }; variable "on" { type = bool }; variable "m" {}; variable "l" { type = list(string) }; `
	var rows []row
	for want, pairs := range map[string][]string{
		"": {
			`"x-${var.a}-y"¦format("x-%s-y", var.a)`, `"${"x${var.a}"}y"¦join("", ["x", var.a, "y"])`, `var.a¦"${var.a}"`, `var.a¦var.on ? var.a : var.a`,
			`var.on ? 1 : 2¦!var.on ? 2 : 1`, `var.m.k¦var.m["k"]`, `var.m.k¦lookup(var.m, "k")`, `var.a != null¦!(null == var.a)`,
			`[for x in var.l : upper(x)]¦[for y in var.l : upper(y)]`, `tolist(var.m)[*].id¦[for x in tolist(var.m) : x.id]`, `toset([var.a, var.b])¦toset([var.b, var.a])`,
			`(var.on ? { a = 1, b = 2 } : var.m).a¦(var.on ? { a = 1, b = 3 } : var.m).a`, `{ x = { a = 1, b = 2 } }[var.a].a¦{ x = { a = 1, b = 3 } }[var.a].a`,
			`keys(merge(var.m, { a = 1 }))¦keys(merge(var.m, { a = 2 }))`, `{ for k, v in var.m : k => { a = v, b = 1 } }["x"].a¦{ for k, v in var.m : k => { a = v, b = 2 } }["x"].a`,
			`[][0]¦[][0]`,
		},
		"~?r": {
			`var.a¦var.b`, `var.a¦"x"`, `upper(var.a)¦lower(var.a)`, `"x${var.a}"¦"y${var.a}"`, `var.m.a¦var.m.b`, `var.m¦tostring(var.m)`, `var.on ? 1 : 2¦var.on ? 2 : 1`,
			`[for x in var.l : [for y in var.l : x]]¦[for x in var.l : [for y in var.l : y]]`, `[for x in var.l : x if x != "a"]¦[for x in var.l : x if x != "b"]`,
			`{ x = 1, y = 2 }[var.a]¦{ x = 1, y = 3 }[var.a]`, `lookup(var.m, "k", 1)¦lookup(var.m, "k", 2)`, `try(var.m.k, 1)¦try(var.m.k, 2)`, `{ (var.a) = 1 }¦{ (var.a) = 2 }`,
			`var.l¦toset(var.l)`, `flatten([var.m])¦var.m`, `setproduct([var.a], [1])[0][0]¦setproduct([var.b], [1])[0][0]`, `timestamp()¦timestamp()`, `"a"¦sensitive("a")`,
			`var.m + 1¦var.m - 1`, `max(var.m...)¦min(var.m...)`, `element(var.l, 0)¦element(var.l, 1)`, `contains([var.a], "x")¦contains([var.a], "y")`,
		},
		"~r":                    {`8¦"8"`, `["a"]¦tolist(["a"])`, `{ a = var.a, b = 1 }¦{ a = var.a, b = 2 }`, `[var.a]¦[var.a, var.b]`},
		"~?r evaluation-failed": {`1¦[][0]`, `[][0]¦[][1]`},
	} {
		for _, pair := range pairs {
			rows = append(rows, row{pair, `DATA "r" { input = «` + pair + `» }`, want})
		}
	}
	run(t, unknowns, rows)
}

func TestTypes(t *testing.T) {
	const readers = `DATA "a" { input = var.o.a }; DATA "b" { input = var.o.b }; DATA "set" { count = var.o == null ? 0 : 1 }; `
	run(t, readers, []row{
		{"a new attribute leaves the others", `variable "o" { type = object({ a = string, b = number«¦, c = optional(bool)» }) }`, ""},
		{"a default reaches its attribute", `variable "o" { type = object({ a = string, b = optional(number, «1¦2») }) }`, "~?b"},
	})
	run(t, `DATA "a" {; for_each = var.m; input = each.value.a; }; DATA "b" {; for_each = var.m; input = each.value.b; }; `, []row{
		{"in each element too", `variable "m" { type = map(object({ a = string, b = optional(number, «1¦2») })) }`, "~?b[*]"},
	})
}

func TestInstances(t *testing.T) {
	run(t, `variable "n" {}; variable "m" {}; `, []row{
		{"count falls", `DATA "r" { count = «2¦1» }`, "-r[1]"},
		{"count comes", `DATA "r" { «¦count = 2» }`, ">r[0] +r[1]"},
		{"count goes", `DATA "r" { «count = 2¦» }`, ">r -r[1]"},
		{"unknown keys that are the same", `DATA "r" {; count = var.n; input = «1¦2»; }`, "~?r[*]"},
		{"unknown keys that may differ", `DATA "r" { count = var.«n¦m» }`, "-?r[*] +?r[*]"},
		{"keys become unknown", `DATA "r" { count = «1¦var.n» }`, "-?r[0] +?r[*]"},
		{"values under unknown keys", `DATA "r" { for_each = merge(var.m, { a = «1¦2» }) }`, ""},
		{"enabled", `DATA "r" {; lifecycle { enabled = «true¦false» }; }`, "-r"},
		{"a count too large to list", `DATA "r" { count = «1000000000¦1» }`, "+?r[0] -?r[*] evaluation-budget"},
		{"a count that fails", `DATA "r" { count = «1¦[][0]» }`, "-?r[0] +?r[*] evaluation-failed"},
		{"a chain of moves", `DATA "«a¦c»" {}; «¦moved {; from = data_.b; to = data_.c; }; moved {; from = data_.a; to = data_.b; }»`, ">c"},
		{"a move keeps the id", `DATA "«a¦b»" {}; DATA "r" { input = data_.«a¦b».id }; «¦moved {; from = data_.a; to = data_.b; }»`, ">b"},
		{"a move to a taken address", `«DATA "a" {}¦moved {; from = data_.a; to = data_.b; }»; DATA "b" {}`, "-a"},
		{"a ring of moves ends", `«DATA "a" {}¦moved {; from = data_.a; to = data_.b; }; moved {; from = data_.b; to = data_.a; }»`, "-a"},
		{"an old move from a key that is unknown", `DATA "r" { count = var.n }; DATA "b" {}; moved {; from = data_.r[5]; to = data_.b; }`, ""},
		{"a new one", `DATA "r" { count = var.«n¦m» }; «¦DATA "b" {}; moved {; from = data_.r[5]; to = data_.b; }»`, "+?b -?r[*] +?r[*]"},
		{"into a module", "«DATA \"r\" { count = var.n }¦module \"m\" { source = \"./m\" }; moved {; from = data_.r[0]; to = module.m.data_.r; }»\n-- m/main.tf --\nDATA \"r\" {}", "-?r[*] +?module.m.r"},
		{"removed that does not say", `«DATA "a" {}¦removed { from = data_.a }»`, "-?a"},
		{"an import", `«¦DATA "a" {}; import {; to = data_.a; id = "x"; }»`, "~?a"},
		{"a module that gains count", "module \"m\" {; source = \"./m\"; «¦count = 1»; }\n-- m/main.tf --\nDATA \"r\" {}", "-?module.m.r +?module.m[0].r"},
	})
}

func TestUnresolvedModules(t *testing.T) {
	run(t, `DATA "r" { input = module.m.o }; `, []row{
		{"unchanged", `module "m" {; source = "a/b/c"; x = «1¦0 + 1»; }`, ""},
		{"an input", `module "m" {; source = "a/b/c"; x = «1¦2»; }`, "~?r ~module.m"},
		{"what it waits for", `DATA "a" { input = «1¦2» }; module "m" {; source = "a/b/c"; depends_on = [data_.a]; }`, "~a ~?r ~module.m"},
		{"null for no argument", `module "m" {; source = "a/b/c"; «¦x = null»; }`, "~?r ~module.m"},
		{"another provider", `provider "x" { alias = "y" }; module "m" {; source = "a/b/c"; «¦providers = { x = x.y }»; }`, "~?r ~module.m"},
		{"a version", `module "m" {; source = "a/b/c"; version = "«1¦2»"; }`, "~?r ~module.m"},
		{"resolved on one side only", "module \"m\" { source = \"«a/b/c¦./m»\" }\n-- m/main.tf --\nDATA \"x\" {}; output \"o\" { value = data_.x.id }", "~?r ~module.m"},
		{"a move into one", `module "m" { source = "a/b/c" }; «DATA "a" {}¦moved {; from = data_.a; to = module.m.data_.a; }»`, "~?module.m.a"},
	})
}

func TestDataSources(t *testing.T) {
	run(t, `DATA "r" { input = data.x.«a¦b».id }; `, []row{
		{"a name does not matter", `data "x" "«a¦b»" { q = 1 }`, ""},
		{"an argument does", `data "x" "«a¦b»" { q = «1¦2» }`, "~?r"},
		{"and a provider", `provider "x" { alias = "y" }; data "x" "«a¦b»" { «¦provider = x.y» }`, "~?r"},
		{"depends_on defers it", `DATA "d" { input = «1¦2» }; data "x" "«a¦b»" { depends_on = [data_.d] }`, "~d ~?r"},
		{"so does a reference", `DATA "d" { input = «1¦2» }; data "x" "«a¦b»" { q = data_.d.id }`, "~d ~?r"},
		{"but not one through a local", `DATA "d" { input = «1¦2» }; locals { id = data_.d.id }; data "x" "«a¦b»" { q = local.id }`, "~d"},
	})
}

func TestTypesWithNoFacts(t *testing.T) {
	// The trigger fires surely only for an edit that is sure to change something.
	const triggered = `; DATA "r" {; lifecycle { replace_triggered_by = [x_y.r] }; }`
	run(t, `resource "x_y" "r" {; `, []row{
		{"readers of its identity are possible", `a = «1¦2»; }; DATA "r" { input = x_y.r.id }`, "~?r !?x_y.r"},
		{"a number is its text", `a = «8¦"8"»; }`, ""},
		{"two spellings of a document", `policy = «"{\"a\": 1}"¦jsonencode({ a = 1 })»; }` + triggered, "!?r !?x_y.r"},
		{"an absent argument may have that default", `«¦a = 1»; }` + triggered, "!?r !?x_y.r"},
		{"in a block too", `b { «¦a = 1» }; }` + triggered, "!?r !?x_y.r"},
		{"a list may be a set", `a = [«1, 2¦2, 1»]; }` + triggered, "!?r !?x_y.r"},
		{"a new member is new either way", `a = [1«¦, 2»]; }` + triggered, "!r !?x_y.r"},
		{"so is a new key", `tags = { «¦a = 1» }; }` + triggered, "!r !?x_y.r"},
		{"no blocks", `«¦dynamic "b" {; for_each = []; content {}; }»; }`, ""},
	})
}

func TestUnevaluatedFileFunctions(t *testing.T) {
	for _, c := range []struct{ call, edited, want string }{
		{`file(var.e ? "x.md" : "y.md")`, "x.md", "~?r"},
		{`file(var.e ? "x.md" : "y.md")`, "z.md", ""},
		{`file("a/${var.e ? "../x.md" : "y.md"}")`, "x.md", "~?r"},
		{`file(var.e)`, "a/z.md", "~?r"},
		{`fileset(var.e, "*.md")`, "a/z.md", "~?r"},
		{`fileset(var.e, "{*.md,a/b}")`, "z.md", "~?r"},
		{`templatefile("t.tpl", var.e)`, "t.tpl", "~?r"},
		{`templatefile("t.tpl", var.e)`, "inner.md", "~?r"},
		{`templatefile("t.tpl", { e = var.e })`, "inner.md", "~?r"},
		{`jsondecode(file("t.tpl"))`, "t.tpl", "~?r evaluation-failed"},
	} {
		source := `variable "e" {}; DATA "r" { input = ` + c.call + ` }; -- t.tpl --; ${file(e ? "inner.md" : "y.md")}`
		if got := summary(planOf(t, source, c.edited)); got != c.want {
			t.Errorf("%s with %s edited: got %q, want %q", c.call, c.edited, got, c.want)
		}
	}
}

func TestEditedFiles(t *testing.T) {
	const source = `variable "e" {}; DATA "yaml" { input = file("${var.e}.yaml") }; DATA "json" { input = file("${var.e}.json") }; ` +
		`data "archive_file" "a" { source_dir = "src" }; DATA "zip" { input = data.archive_file.a.output_md5 }`
	for file, want := range map[string]string{"prod.yaml": "~?yaml", "src/main.py": "~?zip", "notes.txt": ""} {
		if got := summary(planOf(t, source, file)); got != want {
			t.Errorf("with %s edited: got %s, want %s", file, got, want)
		}
	}
}
func TestProviders(t *testing.T) {
	const vpc = `resource "aws_subnet" "s" {; vpc_id = aws_vpc.v.id; cidr_block = "10.0.0.0/24"; }; resource "aws_vpc" "v" {; `
	const acl = `resource "aws_default_network_acl" "a" { default_network_acl_id = aws_vpc.v.default_network_acl_id }; resource "aws_vpc" "v" {; `
	const group = `resource "aws_security_group" "g" {; `
	const named = `DATA "r" { triggers_replace = aws_security_group.g.name }; ` + group
	run(t, "", []row{
		{"an update keeps the id", vpc + `tags = { a = «1¦2» }; }`, "~aws_vpc.v"},
		{"a tag keeps the ids of its parts", acl + `tags = { a = «1¦2» }; }`, "~aws_vpc.v"},
		{"so does another update", acl + `enable_dns_support = «true¦false»; }`, "~aws_vpc.v"},
		{"a replacement spreads", vpc + `cidr_block = "10.«0¦1».0.0/16"; }`, "!aws_subnet.s !aws_vpc.v"},
		{"values are converted", vpc + `tags = { a = «8¦"8"» }; }`, ""},
		{"null is absent", vpc + `«¦tags = null»; }`, ""},
		{"a default is absent", vpc + `«¦instance_tenancy = "default"»; }`, ""},
		{"a change that replaces one way", vpc + `«¦instance_tenancy = "dedicated"»; }`, "!aws_subnet.s !aws_vpc.v"},
		{"and the other way", vpc + `instance_tenancy = "«dedicated¦default»"; }`, "~aws_vpc.v"},
		{"a name for a prefix", group + `«name_prefix = "web-"¦name = "web"»; }`, "!aws_security_group.g"},
		{"a prefix for a name", group + `«name = "web"¦name_prefix = "web-"»; }`, "!aws_security_group.g"},
		{"the name that a prefix may have given", group + `«name_prefix = "web-"¦name = "web-2024"»; }`, "!?aws_security_group.g"},
		{"a reader of that name", named + `«name_prefix = "web-"¦name = "web"»; }`, "!aws_security_group.g !r"},
		{"a reader of a name that is made anew", named + `name_prefix = "«a¦b»"; }`, "!aws_security_group.g !r"},
		{"a new id in a list", `DATA "r" { input = try(distinct([aws_vpc.v.id, "a"]), null) }; ` + vpc + `cidr_block = "10.«0¦1».0.0/16"; }`, "!aws_subnet.s !aws_vpc.v ~r"},
		{"a name that was computed", group + `«¦name = "web"»; }`, "!?aws_security_group.g"},
		{"an ignored key", vpc + `tags = { a = 1«¦, b = 2» }; lifecycle { ignore_changes = [tags["b"]] }; }`, ""},
		{"a set has no order", group + `ingress { from_port = «1¦2» }; ingress { from_port = «2¦1» }; }`, ""},
		{"blocks are their attribute", group + `«ingress { from_port = 1 }¦dynamic "ingress" {; for_each = [1]; content { from_port = ingress.value }; }»; }`, ""},
		{"a member of a set", group + `ingress { from_port = 1 }; ingress { from_port = «2¦3» }; }`, "~aws_security_group.g"},
		{"the provider's region, spelt out", `provider "aws" { region = "a" }; ` + group + `«¦region = "a"»; }`, ""},
		{"an unknown one", `variable "r" { type = string }; provider "aws" { region = var.r }; ` + group + `«region = var.r¦»; }`, ""},
		{"another region", `provider "aws" { region = "a" }; ` + group + `«¦region = "b"»; }`, "!aws_security_group.g"},
		{"a region that the source does not give", group + `«¦region = "b"»; }`, "!?aws_security_group.g"},
		{"a configuration", `provider "aws" { profile = "«a¦b»" }; ` + vpc + `}`, `provider["aws"]`},
	})
}

// What is worked out once for a large collection must hold for each of its readers.
func TestLargeCollections(t *testing.T) {
	const readers = `variable "k" {}; DATA "a" { input = local.m }; DATA "b" { triggers_replace = local.m }; DATA "c" { input = local.m[var.k] }; ` +
		`DATA "d" { input = local.n }; resource "aws_vpc" "e" { tags = local.m }; locals { n = { for i in range(70) : i => i } }; `
	run(t, readers, []row{
		{"respelt", `locals { m = «local.n¦{ for k, v in local.n : k => v }» }`, ""},
		{"one value", `locals { m = merge(local.n, { 9 = «1¦2» }) }`, "~aws_vpc.e ~a !b ~?c"},
		{"all values", `locals { m = { for i in range(200) : i => i + «1¦2» } }`, "~aws_vpc.e ~a !b ~?c"},
	})
}
