package plan_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/testutil"
)

// failuresOf writes each new failure as "error" or "warning", and its summary's end.
func failuresOf(t *testing.T, source string) string {
	t.Helper()
	var lines []string
	for _, d := range planOf(t, source).NewFailures() {
		severity := "error "
		if d.Warning {
			severity = "warning "
		}
		summary := strings.NewReplacer("The plan fails: ", "", "The plan may fail: ", "", "terraform_data.", "").Replace(d.Summary)
		lines = append(lines, severity+summary)
	}
	return strings.Join(lines, "; ")
}

const (
	newID    = `DATA "n" { triggers_replace = «1¦2» }; `
	inModule = `; -- m/main.tf --; `
)

func condition(kind, expression string) string {
	return kind + ` {; condition = ` + expression + `; error_message = "No."; }; `
}

// languageFailures need no provider. A real plan fails for exactly those with an error.
var languageFailures = []row{
	{"a validation", `variable "v" {; default = «1¦9»; ` + condition("validation", "var.v < 5") + `}`, "error var.v does not meet its validation"},
	{"a module's", `module "m" {; source = "./m"; v = «1¦9»; }` + inModule + `variable "v" {; ` + condition("validation", "var.v < 5") + `}`, "error module.m.var.v does not meet its validation"},
	{"a module with no instance", `variable "v" { default = «1¦9» }; module "m" {; source = "./m"; count = 0; v = var.v; }` + inModule + `variable "v" {; ` + condition("validation", "var.v < 5") + `}`, ""},
	{"a precondition", `DATA "r" {; count = «1¦2»; lifecycle {; ` + condition("precondition", "count.index == 0") + `}; }`, "error r does not meet its precondition"},
	{"a postcondition", `DATA "r" {; input = «1¦2»; lifecycle {; ` + condition("postcondition", "self.input == 1") + `}; }`, "error r does not meet its postcondition"},
	{"an output's", `locals { n = «1¦2» }; output "o" {; value = 1; ` + condition("precondition", "local.n == 1") + `}`, "error output.o does not meet its precondition"},
	{"a check", `locals { n = «1¦2» }; check "c" {; ` + condition("assert", "local.n == 1") + `}`, "warning check.c does not meet its assertion"},
	{"a sensitive output", `output "o" { value = { a = «1¦sensitive(1)» } }`, "error output.o holds a sensitive value, and is not marked"},
	{"a module's sensitive output", `module "m" { source = "./m" }` + inModule + `output "o" { value = «1¦sensitive(1)» }`, ""},
	{"a local, once", `locals { l = ["a"][«0¦1»] }; DATA "r" { input = local.l }`, "error local.l cannot be evaluated"},
	{"an argument", `DATA "r" { input = cidrsubnet("10.0.0.0/24", 2, «3¦4») }`, "error r.input cannot be evaluated"},
	{"one that try catches", `DATA "r" { input = try(["a"][«0¦1»], null) }`, ""},
	{"one of no instance", `variable "l" { default = «["a"]¦[]» }; DATA "r" {; count = length(var.l); input = var.l[0]; }`, ""},
	{"a wrong type", `module "m" {; source = "./m"; v = «1¦"x"»; }` + inModule + `variable "v" { type = number }`, "error module.m.var.v is given a value of the wrong type"},
	{"a null", `module "m" {; source = "./m"; v = «1¦null»; }` + inModule + `variable "v" { nullable = false }`, "error module.m.var.v is given null, and is not nullable"},
	{"for_each over a list", `DATA "r" { for_each = «toset(["a"])¦["a"]» }`, "error r.for_each cannot be evaluated"},
	{"a set of new ids", newID + `DATA "r" { for_each = toset([data_.n.id]) }`, "error r.for_each is known only after apply"},
	{"keys that are new ids", newID + `DATA "r" { for_each = «{}¦{ for id in [data_.n.id] : id => 1 }» }`, "error r.for_each is known only after apply"},
	{"values that are", newID + `DATA "r" { for_each = { a = data_.n.id } }`, ""},
	{"whether a new id is empty", newID + `DATA "r" { count = «0¦data_.n.id != "" ? 1 : 0» }`, "error r.count is known only after apply"},
	{"whether one with a prefix is", newID + `DATA "r" { count = "web-${data_.n.id}" != "" ? 1 : 0 }`, ""},
	{"how many new ids there are", newID + `DATA "r" { count = length([data_.n.id]) }`, ""},
	{"how many parts one has", newID + `DATA "r" { count = «0¦length(split("-", data_.n.id))» }`, "error r.count is known only after apply"},
}

func TestFailures(t *testing.T) {
	const (
		unset  = `variable "unset" {}; `
		role   = `resource "aws_iam_role" "r" {; assume_role_policy = "{}"; `
		capped = `variable "v" {; default = «1¦9»; ` + `validation {; condition = var.v < 5; error_message = "No."; }; }; `
	)
	rows := append([]row{
		{"an old failure", `locals { l = [][0] }; DATA "r" { input = «1¦2» }`, ""},
		{"an old one, renamed", `locals { «a¦b» = [][0] }`, ""},
		{"a new one beside it", `locals {; a = [][0]; b = [1][«0¦1»]; }`, "error local.b cannot be evaluated"},
		{"an instance that may not exist", unset + `DATA "r" {; count = var.unset; lifecycle {; ` + condition("precondition", "«1¦2» == 1") + `}; }`, "warning r does not meet its precondition"},
		{"a default that unseen values may override", unset + capped, "warning var.v does not meet its validation"},
		{"what no value can mend", unset + `locals { l = [1][«0¦1»] }`, "error local.l cannot be evaluated"},
		{"a module that fails on its defaults", `variable "o" { default = null }; locals {; a = var.o.a; «¦b = var.o.b»; }`, "warning local.b cannot be evaluated"},
		{"a file that may not be committed", `locals { l = «1¦file("secret.pem")» }`, "warning local.l cannot be evaluated"},
		{"a condition on one", `variable "v" {; default = "secret.pem"; ` + condition("validation", `«var.v != ""¦fileexists(var.v)»`) + `}`, "warning var.v does not meet its validation"},
		{"a workspace that nothing names", `locals { l = «1¦{ prod = 1 }[terraform.workspace]» }`, "warning local.l cannot be evaluated"},
		{"a block that the provider may add", `resource "x_y" "r" {; b {}; b {}; }; locals { l = x_y.r.b[«0¦2»] }`, "warning local.l cannot be evaluated"},
		{"a list that may be a set", unset + `DATA "r" { for_each = «true¦false» ? var.unset : [] }`, ""},
		{"a dynamic block", `resource "x_y" "r" {; dynamic "b" {; for_each = «[]¦null»; content {}; }; }`, "error x_y.r.b cannot be evaluated"},
		{"keys from a deferred read", newID + `data "x" "d" { depends_on = [data_.n] }; DATA "r" { count = length(data.x.d.ids) }`, "error r.count is known only after apply"},
		{"keys that a provider plans", `resource "aws_acm_certificate" "c" { domain_name = "«a¦b».example.com" }; ` +
			`DATA "r" { for_each = { for o in aws_acm_certificate.c.domain_validation_options : o.domain_name => o } }`, ""},
		{"keys from another read", newID + `data "x" "d" {}; DATA "r" { count = length(data.x.d.ids) }`, ""},
		{"a provider's secret", `resource "random_password" "p" { length = 8 }; output "o" { value = random_password.p.«id¦result» }`, "error output.o holds a sensitive value, and is not marked"},
		{"an alias that leaves with its resource", `«provider "tls" { alias = "a" }; resource "tls_private_key" "k" {; provider = tls.a; algorithm = "RSA"; }¦»`, `error provider["tls.a"] is removed while tls_private_key.k still needs it`},
		{"a default provider that does", `«provider "tls" {}; resource "tls_private_key" "k" { algorithm = "RSA" }¦»`, ""},
		{"an argument that is lacking", role + `count = 0; «path¦pth» = "/"; }`, "error aws_iam_role.r sets pth, which its provider lacks"},
		{"in a later version", `terraform {; required_providers {; aws = { version = "6.999.0" }; }; }; ` + role + `«path¦pth» = "/"; }`, "warning aws_iam_role.r sets pth, which its provider lacks"},
		{"in a block that is never made", role + `dynamic "inline_policy" {; for_each = []; content { «name¦nme» = "a" }; }; }`, "warning aws_iam_role.r sets inline_policy.nme, which its provider lacks"},
		{"in one that is", role + `dynamic "inline_policy" {; for_each = [1]; content { «name¦nme» = "a" }; }; }`, "error aws_iam_role.r sets inline_policy.nme, which its provider lacks"},
		{"a required one", `resource "random_string" "r" { «length = 1¦» }`, "error random_string.r lacks length, which its provider requires"},
		{"a required one that is null", `resource "random_string" "r" { length = «1¦null» }`, "error random_string.r.length is null, though its provider requires it"},
		{"a choice", `resource "tls_private_key" "r" { algorithm = "«RSA¦DSA»" }`, "error tls_private_key.r.algorithm is none of its provider's choices"},
	}, languageFailures...)
	for _, r := range rows {
		if got := failuresOf(t, r.source); got != r.want {
			t.Errorf("%s: %s\n got %s\nwant %s", r.rule, r.source, got, r.want)
		}
	}
}

func TestFailuresAgreeWithTofu(t *testing.T) {
	for _, r := range languageFailures {
		t.Run(r.rule, func(t *testing.T) {
			t.Parallel()
			revisions := revisionsOf(r.source)
			dir := testutil.Dir(t, revisions[0])
			if strings.Contains(r.source, inModule) {
				testutil.Tofu(t, dir, "get")
			}
			// Keys that are known only after apply need what they read to exist first.
			if strings.HasPrefix(r.source, newID) {
				testutil.Tofu(t, dir, "apply", "-auto-approve", "-target=terraform_data.n")
			}
			for name, file := range testutil.FS(revisions[1]) {
				if err := os.WriteFile(filepath.Join(dir, name), file.Data, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			out, err := testutil.TofuCommand(t, dir, "plan").CombinedOutput()
			if (err != nil) != strings.HasPrefix(r.want, "error") {
				t.Errorf("want %q, but tofu says:\n%s", r.want, out)
			}
		})
	}
}
