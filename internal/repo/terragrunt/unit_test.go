package terragrunt

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/testutil"
)

// module is the source of the units below.
const module = `
-- module/main.tf --
variable "a" {}
variable "list" {
  type    = list(string)
  default = ["default"]
}
resource "terraform_data" "a" { input = var.a }
resource "terraform_data" "list" { input = var.list }
`

const source = "terraform {\n  source = \"../../module\"\n}\n"

// load reads live/unit, whose file is given apart from the others.
func load(t *testing.T, unit, others string, options Options, environ ...string) *analysis.Root {
	t.Helper()
	fsys := testutil.FS("-- live/unit/terragrunt.hcl --\n" + unit + module + others)
	r, err := (&Repository{Loader: config.NewLoader(config.Source{FS: fsys}, nil), Top: "."}).Read("live/unit", options).Root()
	if err != nil {
		t.Fatal(err)
	}
	root, err := r.Load(analysis.Options{Environ: environ})
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func graphOf(t *testing.T, root *analysis.Root) *graph.Graph {
	t.Helper()
	g, err := root.Graph()
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// inputOf returns the input of a terraform_data resource.
func inputOf(root *analysis.Root, name string) string {
	for _, in := range root.Evaluator().Resources() {
		if in.Addr.Name == name && in.Addr.Kind == addrs.Resource {
			return eval.Show(in.Arguments()["input"])
		}
	}
	return "no such resource"
}

func generate(path, rule, contents string) string {
	return fmt.Sprintf("generate %q {\n  path = %[1]q\n  if_exists = %q\n  contents = <<EOF\n%s\nEOF\n}\n", path, rule, contents)
}

func extra(arguments string) string {
	return "terraform {\n  source = \"../../module\"\n  extra_arguments \"x\" {\n" + arguments + "\n}\n}\ninputs = { a = \"input\" }\n"
}

const planning = "commands = get_terraform_commands_that_need_vars()\n"

var valueCases = []struct {
	name, unit, others, environ string
	resource, want              string
}{
	{name: "an untyped variable gets text", unit: source + `inputs = { a = { n = 1 } }`, resource: "a", want: `"{\"n\":1}"`},
	{name: "a typed variable parses text", unit: source + `inputs = { list = "[\"x\"]" }`, resource: "list", want: `["x"]`},
	{name: "an undeclared input is ignored", unit: source + `inputs = { other = 1 }`, resource: "list", want: `["default"]`},
	{name: "TF_VAR_ wins over inputs", unit: source + `inputs = { a = "input" }`, environ: "TF_VAR_a=x", resource: "a", want: "(not shown)"},
	{
		name: "the source's tfvars win over inputs", unit: source + `inputs = { a = "input" }`,
		others: "-- module/terraform.tfvars --\na = \"source\"", resource: "a", want: `"source"`,
	},
	{
		name: "the unit's tfvars hide the source's", unit: source, resource: "list", want: `["default"]`,
		others: "-- module/terraform.tfvars --\nlist = []\n-- live/unit/terraform.tfvars --\na = 1",
	},
	{
		name: "a var file wins over tfvars", unit: extra(planning + `optional_var_files = ["${get_terragrunt_dir()}/../x.tfvars", "absent.tfvars"]`),
		others: "-- live/x.tfvars --\na = \"extra\"\n-- live/unit/terraform.tfvars --\na = 1", resource: "a", want: `"extra"`,
	},
	{
		name: "a var file as a flag", unit: extra(planning + `arguments = ["-lock=false", "-var-file", "x.tfvars"]`),
		others: "-- live/unit/x.tfvars --\na = \"extra\"", resource: "a", want: `"extra"`,
	},
	{
		name: "arguments for another command", unit: extra("commands = [\"init\"]\nrequired_var_files = [\"x.tfvars\"]"),
		others: "-- live/unit/x.tfvars --\na = \"extra\"", resource: "a", want: `"input"`,
	},
	{
		name: "a var file of unknown name", unit: extra(planning + `required_var_files = ["../${get_env("E")}.tfvars"]`),
		others: "-- live/x.tfvars --\na = \"extra\"", resource: "a", want: `(unknown: get_env("E"))`,
	},
	{name: "get_env reads the settings", unit: source + `inputs = { a = get_env("SET") }`, resource: "a", want: `"yes"`},
	{name: "and not the process", unit: source + `inputs = { a = get_env("PATH", "x") }`, environ: "PATH=/bin", resource: "a", want: `(unknown: get_env("PATH"))`},
	{name: "a command is not run", unit: source + `inputs = { a = run_cmd("echo", "x") }`, resource: "a", want: "(unknown: run_cmd)"},
	{name: "an absolute path is not shown", unit: source + `inputs = { a = get_terragrunt_dir() }`, resource: "a", want: "(a path on this machine)"},
	{
		name: "a mock is no value", others: "-- live/other/terragrunt.hcl --", resource: "a", want: "(unknown: dependency.d.outputs.x)",
		unit: source + "dependency \"d\" {\nconfig_path = \"../other\"\nmock_outputs = { x = 1 }\n}\ninputs = { a = dependency.d.outputs.x }",
	},
	{
		name: "a missing file hides no literal", resource: "a", want: `"literal"`,
		unit: source + `inputs = merge(jsondecode(read_tfvars_file("secrets.tfvars")), { a = "literal" })`,
	},
	{
		name: "but it may set the others", resource: "list", want: "(unknown: secrets.tfvars)",
		unit: source + `inputs = merge(jsondecode(read_tfvars_file("secrets.tfvars")), { a = "literal" })`,
	},
	{
		name: "nor in another file", resource: "a", want: `"literal"`,
		unit:   source + "locals {\nc = read_terragrunt_config(\"../c.hcl\")\n}\ninputs = merge(local.c.inputs, {})",
		others: "-- live/c.hcl --\ninputs = merge(yamldecode(sops_decrypt_file(\"s.yaml\")), { a = \"literal\" })\n-- live/s.yaml --",
	},
	{name: "try falls back from a missing file", unit: source + `inputs = { a = try(file("absent"), "fallback") }`, resource: "a", want: `"fallback"`},
	{
		name: "the unit's files win", unit: source, resource: "a", want: `"the unit's\n"`,
		others: "-- live/unit/main.tf --\nresource \"terraform_data\" \"a\" { input = file(\"x.txt\") }\n-- live/unit/x.txt --\nthe unit's\n-- module/x.txt --\nthe source's",
	},
	{
		name: "a path in an input names its file", unit: source + `inputs = { a = "${get_terragrunt_dir()}/../x.txt" }`, resource: "b", want: `"x\n"`,
		others: "-- module/b.tf --\nresource \"terraform_data\" \"b\" { input = file(var.a) }\n-- live/x.txt --\nx",
	},
	{
		name: "calls start at the source", unit: source, resource: "b", want: `"../child"`,
		others: "-- module/b.tf --\nmodule \"c\" { source = \"../child\" }\n-- child/main.tf --\nresource \"terraform_data\" \"b\" { input = path.module }",
	},
	{name: "generate overwrites", unit: source + generate("main.tf", "overwrite", `resource "terraform_data" "a" { input = ${1 + 1} }`), resource: "a", want: "2"},
	{name: "generate skips", unit: source + generate("main.tf", "skip", ""), resource: "list", want: `["default"]`},
	{name: "generate is disabled", unit: source + strings.Replace(generate("main.tf", "overwrite", ""), "{", "{\ndisable = true", 1), resource: "list", want: `["default"]`},
	{name: "a generated override", unit: source + generate("a_override.tf", "error", `resource "terraform_data" "a" { input = 3 }`), resource: "a", want: "3"},
	{name: "a generated var file", unit: source + generate("x.auto.tfvars", "error", `a = "${upper("x")}"`), resource: "a", want: `"X"`},
	{
		name: "an unknown hides only its own place", resource: "b", want: `["known", "id-${get_env("X")}", (unknown: get_env("Y"))]`,
		unit: source + generate("b.tf", "error", `resource "terraform_data" "b" { input = ["known", "id-${get_env("X")}", ${get_env("Y")}] }`),
	},
	{
		name: "also in a template file", resource: "b", want: `[1, (unknown: run_cmd)]`,
		unit:   source + "generate = { b = { path = \"c.tf\", if_exists = \"skip\", contents = \"\" } }\n" + generate("b.tf", "error", `${templatefile("b.tftpl", { n = 1, x = run_cmd("x") })}`),
		others: "-- live/unit/b.tftpl --\nresource \"terraform_data\" \"b\" { input = [${n}, ${x}] }",
	},
	{
		name: "an unknown source takes its local branch", resource: "list", want: `["default"]`,
		unit: "terraform {\n  source = get_env(\"E\") == \"prod\" ? \"git::https://example.com/m.git\" : \"../..//module\"\n}",
	},
}

func TestValues(t *testing.T) {
	for _, c := range valueCases {
		t.Run(c.name, func(t *testing.T) {
			root := load(t, c.unit, c.others, Options{EnvVars: map[string]string{"SET": "yes"}}, c.environ)
			if got := inputOf(root, c.resource); got != c.want {
				t.Errorf("got %s, want %s, for\n%s", got, c.want, c.unit)
			}
			if found := graphOf(t, root).Diagnostics(); found.HasErrors() {
				t.Error(found)
			}
		})
	}
}

var errorCases = []struct{ name, unit, others, want string }{
	{"no parse", "inputs = {\n  a = \n}", "", "error syntax terragrunt.hcl:2"},
	{"an include does not parse", "include {\n  path = \"../root.hcl\"\n}\n" + source, "-- live/root.hcl --\n\ninputs = ]", "error syntax ../root.hcl:2"},
	{"an include is not found", source + "include {\n  path = find_in_parent_folders(\"root.hcl\")\n}", "", "error include-missing terragrunt.hcl:5"},
	{"an include is outside", source + "include {\n  path = \"../../../root.hcl\"\n}", "", "error include-missing terragrunt.hcl:5"},
	{"it includes itself", source + "include {\n  path = \"terragrunt.hcl\"\n}", "", "error invalid-unit terragrunt.hcl:4"},
	{"it reads itself", source + "locals {\n  a = read_terragrunt_config(\"terragrunt.hcl\").locals.a\n}", "", "error cycle terragrunt.hcl:5"},
	{"an undeclared local", source + "inputs = {\n  a = local.a\n}", "", "error invalid-expression terragrunt.hcl:5"},
	{"inputs are a list", source + "inputs = []", "", "error invalid-expression terragrunt.hcl:4"},
	{"a missing source", "terraform {\n  source = \"../absent\"\n}", "", "error module-missing terragrunt.hcl:2"},
	{"a remote source", "terraform {\n  source = \"tfr:///a/b/c?version=1.0.0\"\n}\ninputs = { count = 1 }", "", "warning module-not-installed terragrunt.hcl:2"},
	{"a missing dependency", source + "dependencies {\n  paths = [\"../absent\"]\n}", "", "error dependency-missing terragrunt.hcl:5"},
	{
		"a circle", source + "dependency \"o\" {\n  config_path = \"../other\"\n}",
		"-- live/other/terragrunt.hcl --\ndependencies {\n  paths = [\"../unit\"]\n}", "error dependency-cycle terragrunt.hcl:5",
	},
	{"a generated file exists", source + generate("main.tf", "overwrite_terragrunt", ""), "", "error invalid-unit terragrunt.hcl:6"},
	{"a generated file is wrong", source + generate("b.tf", "skip", "\noutput \"o\" { value = var.absent }"), "", "error undeclared terragrunt.hcl:9"},
	{"generated lines are unknown", source + generate("b.tf", "skip", `${run_cmd("x")}`), "", "warning unknown-value terragrunt.hcl:4"},
	{"a file is not committed", source + "locals {\n  a = file(\"secret\")\n}", "", "warning file-missing terragrunt.hcl:5"},
	{"nothing to run", "", "", "warning module-empty terragrunt.hcl:1"},
}

func TestFaults(t *testing.T) {
	for _, c := range errorCases {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, d := range graphOf(t, load(t, c.unit, c.others, Options{})).Diagnostics() {
				got = append(got, fmt.Sprintf("%s %s %s:%d", d.Severity, d.Code, d.Range.File, d.Range.Line))
			}
			if !slices.Equal(got, []string{c.want}) {
				t.Errorf("got %q, want %q, for\n%s", got, c.want, c.unit)
			}
		})
	}
}

func TestTracing(t *testing.T) {
	const others = `
-- live/env.hcl --
locals {
  a     = "a"
  names = ["x"]
}
-- live/root.hcl --
locals {
  env = read_terragrunt_config(find_in_parent_folders("env.hcl")).locals
}
inputs = {
  a    = local.env.a
  list = local.env.names
}
-- live/x.tfvars --
a    = 1
list = []
-- live/data/x.yaml --
-- live/other/terragrunt.hcl --
-- live/common.hcl --
dependency "d" {
  config_path = "other"
}
`
	include := func(more string) string { return source + "include \"r\" {\npath = \"../root.hcl\"\n" + more + "\n}\n" }
	const dependency = "dependency \"d\" {\nconfig_path = \"../other\"\n}\n"
	for _, c := range []struct{ name, unit, from, want string }{
		{"a line of a file that is read", include(""), `file["../env.hcl"].locals.a`, "a"},
		{"the whole file", include(""), `file["../env.hcl"]`, "a list"},
		{"as the file spells it", include(""), `local.names`, "list"},
		{"the unit's input hides it", include("") + `inputs = { list = [] }`, `file["../env.hcl"].locals.names`, ""},
		{"unless the merge is deep", include(`merge_strategy = "deep"`) + `inputs = { list = [] }`, `file["../env.hcl"].locals.names`, "list"},
		{"an exposed include", include("expose = true\nmerge_strategy = \"no_merge\"") + `inputs = { list = [include.r.locals.env.a] }`, `local.a`, "list"},
		{"a var file", source + `inputs = jsondecode(read_tfvars_file("../x.tfvars"))`, `file["../x.tfvars"].a`, "a"},
		{"of unknown name", source + `inputs = jsondecode(read_tfvars_file("../${get_env("E")}.tfvars"))`, `file["../x.tfvars"].list`, "list"},
		{"a data file", source + `inputs = { a = file("../data/x.yaml") }`, `file["../data/x.yaml"]`, "a"},
		{"in a loop", source + `inputs = { list = [for f in fileset("..", "**/*.yaml") : file("../${f}")] }`, `file["../data/x.yaml"]`, "list"},
		{"a file that is declared too", include("") + `inputs = { a = "", list = [filemd5("../env.hcl")] }`, `file["../env.hcl"].locals.a`, "list"},
		{"an output", source + dependency + `inputs = { a = dependency.d.outputs.x, list = [] }`, `dependency.d.outputs.x`, "a"},
		{"of a file that is read", source + `inputs = { a = read_terragrunt_config("../common.hcl").dependency.d.outputs.x }`, `dependency.d.outputs.x`, "a"},
		{"a loop's variable", source + dependency + `inputs = { a = dependency.d.outputs.x, list = [for dependency in [{}] : dependency.d] }`, `dependency.d`, "a"},
		{
			"generated text", source + "locals {\nb = 1\nc = 2\n}\n" + generate("b.tf", "skip", "resource \"terraform_data\" \"b\" {\n  input = ${local.b}\n}\nresource \"terraform_data\" \"c\" {\n  input = ${local.c}\n}"),
			`local.b`, "b",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := load(t, c.unit, others, Options{})
			g := graphOf(t, root)
			refs, nearest := root.Resolve(addrs.MustParse(c.from))
			if refs == nil {
				t.Fatalf("there is no %s, but %s", c.from, nearest)
			}
			var got []string
			for _, ref := range refs {
				for _, r := range g.Impact(g.Find(ref)...) {
					if o := r.Node.Object.Addr; o.Kind == addrs.Resource && r.Certainty == graph.Direct {
						got = append(got, o.Name)
					}
				}
			}
			slices.Sort(got)
			if names := strings.Join(slices.Compact(got), " "); names != c.want {
				t.Errorf("%s reaches %q, want %q, for\n%s", c.from, names, c.want, c.unit)
			}
		})
	}
}

type onePackage struct{ fs.FS }

func (p onePackage) Open(string, string) (config.Package, error) {
	return config.Package{FS: p.FS, Subdir: "inner"}, nil
}

func TestRemoteSource(t *testing.T) {
	packages := onePackage{testutil.FS(`
-- inner/main.tf --
variable "a" {}
module "beside" {
  source = "../beside"
  a      = var.a
}
-- beside/main.tf --
variable "a" {}
resource "terraform_data" "remote" { input = var.a }
`)}
	root := load(t, "terraform {\n  source = \"github.com/o/r//inner?ref=v1\"\n}\ninputs = { a = 1 }", "", Options{Packages: packages})
	if got, found := inputOf(root, "remote"), graphOf(t, root).Diagnostics(); got != `"1"` || len(found) > 0 {
		t.Errorf("got %s and %v, want \"1\"", got, found)
	}
}
