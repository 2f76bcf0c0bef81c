package check_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/analysis/check"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/testutil"
)

const others = `
-- m/main.tf --
resource "terraform_data" "inner" {}
`

func trigger(settings, payload string) string {
	return `resource "x" "r" {; lifecycle {; action_trigger {; events = [after_create]; actions = [action.x.a];` + settings + `;};};}
		action "x" "a" {; config { payload = ` + payload + ` };}`
}

func move(declarations, from, to string) string {
	return declarations + "; moved {; from = " + from + "; to = " + to + ";}"
}

// These are the rules that `tofu validate` cannot confirm: it lacks the
// construct, or only a plan applies them.
func TestLanguage(t *testing.T) {
	const a, counted = `resource "terraform_data" "a" {}`, `resource "terraform_data" "a" { count = 1 }`
	for _, tt := range []struct{ name, source, want string }{
		{"an action reads its trigger", trigger("", "x.r.id"), ""},
		{"caller", trigger("", "caller.id"), ""},
		{"the whole caller", trigger("", "jsonencode(caller)"), ""},
		{"on_failure", trigger("on_failure = continue", "1"), ""},
		{"a resource type named caller", `resource "caller" "c" {}; output "o" { value = caller.c.id }`, ""},
		{"language", `language {; edition = tofu2024; compatible_with { opentofu = ">= 1.12" };}`, ""},
		{"a variable for a query", `variable "v" {}; variable "w" {};-- q.tfquery.hcl --;list "x" "l" {; config { f = var.v };}`, "unused"},
		{"moved from what is gone", move(a, "terraform_data.b", "terraform_data.a"), ""},
		{"moved from what remains", move(a, "terraform_data.a", "terraform_data.b"), "invalid-move"},
		{"moved from what remains, with count", move(counted, "terraform_data.a", "terraform_data.b"), "invalid-move"},
		{"moved into count", move(counted, "terraform_data.a", "terraform_data.a[0]"), ""},
		{"moved out of count", move(a, "terraform_data.a[0]", "terraform_data.a"), ""},
		{"moved from an instance that remains", move(counted, "terraform_data.a[0]", "terraform_data.b"), "invalid-move"},
		{"moved from an instance that is gone", move(counted, "terraform_data.a[1]", "terraform_data.b"), ""},
		{"moved from a call that remains", move(`module "m" { source = "./m" }`, "module.m", "module.n"), "invalid-move"},
		{"moved from inside it", move(`module "m" { source = "./m" }`, "module.m.terraform_data.inner", "terraform_data.b"), "invalid-move"},
		{"moved from inside one that is gone", move(a, "module.m.terraform_data.inner", "terraform_data.a"), ""},
		{"an error before a syntax error", `locals { a = nope }; output "o" {; value = [local.a, each.key;}`, "invalid-reference syntax"},
	} {
		files := testutil.FS("-- main.tf --\n" + strings.ReplaceAll(tt.source, ";", "\n") + others)
		root, err := analysis.Load(config.NewLoader(config.Source{FS: files}, nil), ".", analysis.Options{})
		if err != nil {
			t.Fatal(err)
		}
		g, err := root.Graph()
		if err != nil {
			t.Fatal(err)
		}
		var codes []string
		for _, d := range slices.Concat(g.Diagnostics(), root.Diagnostics(check.Unused(root.Config, nil))) {
			codes = append(codes, d.Code)
		}
		if got := strings.Join(codes, " "); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestQuotedTypeIsToldToLoseItsQuotes(t *testing.T) {
	for _, typ := range []string{`"string"`, `"map"`, `list("string")`} {
		e, _ := config.ParseExpr(typ, "", config.StartOf("").Start)
		if invalid := config.ConstraintOf(e).Invalid; len(invalid) != 1 || !strings.Contains(invalid[0].Detail, "no quotes") {
			t.Errorf("%s: %v", typ, invalid)
		}
	}
}
