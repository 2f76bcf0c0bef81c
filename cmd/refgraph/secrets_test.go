package main

import (
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/testutil"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
)

// Every value here holds SECRET, and is near something that gets printed.
const secrets = `
-- main.tf --
variable "unused" { default = "SECRET-1" }
variable "keys" {
  default   = { "SECRET-2" = 1 }
  sensitive = true
}
variable "given" { type = number }
variable "typed" { type = object({ a = optional(string, "SECRET-3") }) }
variable "name" { default = "SECRET-4" }
variable "flag" { type = list(string) }
resource "x" "keyed" { for_each = var.keys }
resource "x" "derived" { for_each = toset([for k, v in var.keys : upper(k)]) }
resource "x" "through" { for_each = toset([module.m.hidden]) }
resource "x" "named" { f = [file(var.name), file("${var.name}/x"), fileset(var.name, "*"), file(var.typed.a)] }
resource "x" "read" { count = tonumber(file("data.txt")) + var.given + length(var.flag) }
module "m" { source = "./child" }
module "remote" { source = "git::https://user:${var.name}@example.invalid/m.git" }
-- child/main.tf --
variable "d" { default = "SECRET-5" }
resource "x" "named" { f = file(var.d) }
output "hidden" {
  value     = var.d
  sensitive = true
}
-- broken.tf --
variable "b" {
  default = {
    a = "SECRET-6" oops
  }
}
-- one.tf.json --
{"variable": {"j": {"default": "SECRET-7"}}, "locals": {"l": "${var.nope}"}}
-- two.tf.json --
{"variable": {"k": {"default": SECRET8}}}
-- terraform.tfvars --
given = "SECRET-9"
stray = "SECRET-10"
-- bad.auto.tfvars --
x = "SECRET-11
-- data.txt --
SECRET-12
`

func TestNoValueIsEverShown(t *testing.T) {
	dir := testutil.Dir(t, secrets)
	runs := []string{"check", "check --format json", "why var.name x.named", "why var.keys x.derived --format json"}
	for _, format := range []string{"dot", "svg", "drawio", "mermaid", "html", "json"} {
		runs = append(runs, "graph --all --expand --level attribute --format "+format)
	}
	for _, format := range []string{"text", "json", "dot"} {
		runs = append(runs, "impact var.keys var.name --all --expand --format "+format, "deps x.named x.read --all --format "+format)
	}
	for _, run := range runs {
		out := runIn(t, dir, append(strings.Fields(run), "--var", "flag=SECRET-13")...)
		if out.status != exitFailed || out.stdout == "" {
			t.Errorf("%s: exit status %d, want an answer with errors\n%s", run, out.status, out.stderr)
		}
		for line := range strings.Lines(out.stdout + out.stderr) {
			if at := strings.Index(line, "SECRET"); at >= 0 {
				t.Errorf("%s shows %.40s", run, line[at:])
			}
		}
	}
}

// In this change, all that holds SECRET is sensitive or given from outside, and
// differs between the revisions. It is a value, a key, part of a path, or in an error.
const secretChange = `
-- main.tf --
variable "password" { sensitive = true }
variable "tokens" {
  type      = map(string)
  sensitive = true
}
variable "fallback" {
  sensitive = true
  default   = { SECRET_key_@ = "SECRET-@" }
}
variable "flag" {}
variable "process" {}
locals { marked = sensitive({ SECRET_local_@ = "SECRET-@" }) }

terraform {
  backend "s3" {
    bucket     = "states"
    key        = "app-@"
    secret_key = "SECRET-@"
  }
}
resource "terraform_data" "shown" { input = "plain-@" }
resource "terraform_data" "whole" { input = [var.password, var.tokens, var.fallback, local.marked] }
resource "terraform_data" "derived" {
  input            = { (var.password) = upper(var.password), joined = join(",", keys(var.tokens)) }
  triggers_replace = [for name, token in var.tokens : "${name}=${token}"]
}
resource "terraform_data" "outside" { input = ["${var.flag}-@", "${var.process}-@", { (var.flag) = @ }] }
resource "terraform_data" "mixed" { input = "${var.password}:${terraform_data.derived.id}" }
resource "terraform_data" "failing" { input = [tonumber(var.password), file(var.password), local.marked[var.password]] }
resource "terraform_data" "keyed" { for_each = var.tokens }
resource "aws_db_instance" "db" { password = "SECRET-@" }
provider "aws" { secret_key = var.password }
module "child" {
  source = "./child"
  hidden = { SECRET_input_@ = "SECRET-@" }
}
module "remote" {
  source = "example/remote/any"
  given  = var.tokens
}
output "hidden" {
  value     = { SECRET_output_@ = "SECRET-@" }
  sensitive = true
}
-- child/main.tf --
variable "hidden" { sensitive = true }
resource "terraform_data" "inner" { input = var.hidden }
-- prod.tfvars --
password = "SECRET-@"
tokens   = { SECRET_token_@ = "SECRET-@", SECRET_kept = "SECRET-@" }
-- misfit.tfvars --
password = "SECRET-@"
tokens   = { SECRET_token_@ = ["SECRET-@"] }
`

func TestNoSecretIsEverPlanned(t *testing.T) {
	t.Setenv("TF_VAR_process", "SECRET-process")
	r := gittest.New(t, strings.ReplaceAll(secretChange, "@", "1"), strings.ReplaceAll(secretChange, "@", "2"))
	runs := []string{"roots --base HEAD^", "roots --base HEAD^ --format json", "comment --base HEAD^ --dry-run --show-values"}
	for _, format := range []string{"text", "markdown", "json"} {
		runs = append(runs, "diff --base HEAD^ --format "+format, "diff --base HEAD^ --show-values --format "+format)
	}
	for _, format := range []string{"text", "json"} {
		runs = append(runs, "plan --env prod --format "+format, "plan --env prod --base HEAD^ --format "+format)
	}
	for _, format := range []string{"dot", "svg", "drawio", "mermaid", "json"} {
		runs = append(runs, "graph --view architecture --env prod --base HEAD^ --format "+format)
	}
	for _, run := range runs {
		out := runIn(t, r.Dir, append(strings.Fields(run), "--var", "flag=SECRET-flag")...)
		showsValues := strings.Contains(run, "--show-values") || strings.HasPrefix(run, "plan")
		if out.stdout == "" || strings.Contains(out.stdout, "plain-2") != showsValues {
			t.Errorf("%s: want an answer, with plain values only where they are asked for\n%s%s", run, out.stdout, out.stderr)
		}
		for line := range strings.Lines(out.stdout + out.stderr) {
			if strings.Contains(line, "SECRET") {
				t.Errorf("%s shows %.200s", run, strings.TrimSpace(line))
			}
		}
	}
}

// Each source holds credentials, and differs between the revisions.
const secretSources = `
-- app/main.tf --
variable "unset" {}
locals { base = "git::https://robot:SECRET-#@example.invalid/net.git" }
module "login" { source = "git::https://robot:SECRET-#@example.invalid/net.git?ref=v#" }
module "key" { source = "git::ssh://git@example.invalid/net.git?ref=v#&sshkey=SECRET-#" }
module "bucket" { source = "s3::https://example.invalid/net.zip?aws_access_key_secret=SECRET-#" }
module "computed" { source = "${local.base}//a?ref=v#" }
module "partly" { source = "git::https://SECRET-#@example.invalid/net.git?ref=${var.unset}" }
resource "terraform_data" "reader" { input = [module.login.o, module.partly.o] }
-- unit/terragrunt.hcl --
terraform { source = "git::https://robot:SECRET-#@example.invalid/net.git//a?ref=v#" }
`

func TestNoSourcesCredentialsAreEverShown(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	r := gittest.New(t, strings.ReplaceAll(secretSources, "#", "1"), strings.ReplaceAll(secretSources, "#", "2"))
	for run, shows := range map[string]string{
		"check --fetch": "https://***@example.invalid",
		"why terraform_data.reader module.login --dir app": "module.login",
		"roots --base HEAD^ --format json":                 "unit",
		"diff --base HEAD^ --show-values":                  "ref=v2&sshkey=***",
		"diff --base HEAD^ --show-values --format json":    "sshkey=***",
		"comment --base HEAD^ --show-values --dry-run":     "ref=v2&sshkey=***",
		"plan app":                                        `+ source = "git::https://***@example.invalid/net.git?ref=v2"`,
		"plan app --base HEAD^":                           `"git::https://***@example.invalid/net.git//a?ref=v1" ->`,
		"plan app --base HEAD^ --format json":             "module.bucket",
		"plan unit --base HEAD^":                          `"git::https://***@example.invalid/net.git//a?ref=v1" ->`,
		"graph app --all --level attribute --format html": "module.login",
		"graph app --view architecture --base HEAD^":      "digraph",
	} {
		out := runIn(t, r.Dir, strings.Fields(run)...)
		said := out.stdout + out.stderr
		if !strings.Contains(said, shows) || strings.Contains(said, "SECRET") {
			t.Errorf("%s: want %s, and no SECRET\n%.4000s", run, shows, said)
		}
	}
}
