package change_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
)

// An outcome is what a comparison makes of an edit.
type outcome string

const (
	isPlanned    outcome = "planned"
	hasNoEffect  outcome = "no effect"
	isUnmodelled outcome = "unmodelled"
)

// The rows below hold every block and argument in the schemas of Terraform's and
// OpenTofu's configuration. In each, «a¦b» is a in the base and b in the head,
// a semicolon ends a line, and R is the header of the resource terraform_data.r.

var plannedRows = []string{
	`R { input = «1¦2» }`,
	`«¦R {}»`,
	`R { count = «1¦2» }`,
	`R { for_each = toset([«"a"¦"b"»]) }`,
	`resource "x_y" "r" {; inner { a = «1¦2» }; }`,
	`resource "x_y" "r" {; dynamic "inner" {; for_each = «[1]¦[1, 2]»; content {}; }; }`,
	`resource "x_y" "r" {; _ { count = «1¦2» }; }`,
	`provider "x" { region = "a" }; provider "x" {; alias = "b"; region = "b"; }; resource "x_y" "r" { provider = «x¦x.b» }`,
	`R {; lifecycle { enabled = «true¦false» }; }`,
	`R {; input = timestamp(); lifecycle { ignore_changes = [«input¦»] }; }`,
	`resource "terraform_data" "s" { input = «1¦2» }; R {; lifecycle { replace_triggered_by = [«¦terraform_data.s»] }; }`,
	`R {; triggers_replace = «1¦2»; lifecycle { create_before_destroy = «false¦true» }; }`,
	`R {; count = «1¦0»; lifecycle { prevent_destroy = «false¦true» }; }`,
	`R {; count = «1¦0»; lifecycle { destroy = «true¦false» }; }`,

	`data "x_y" "d" { a = «1¦2» }; R { input = data.x_y.d.id }`,
	`data "x_y" "d" { count = «1¦2» }; R { input = length(data.x_y.d) }`,
	`data "x_y" "d" { for_each = toset([«"a"¦"b"»]) }; R { input = keys(data.x_y.d) }`,
	`data "x_y" "d" {; lifecycle { enabled = «true¦false» }; }; R { input = data.x_y.d == null }`,
	`provider "x" { region = "a" }; provider "x" {; alias = "b"; region = "b"; }; data "x_y" "d" { provider = «x¦x.b» }; R { input = data.x_y.d.id }`,
	`«¦resource "terraform_data" "s" {}»; data "x_y" "d" { depends_on = [«¦terraform_data.s»] }; R { input = data.x_y.d.id }`,
	`ephemeral "x_y" "e" { a = «1¦2» }; provider "z" { token = ephemeral.x_y.e.token }; resource "z_y" "r" {}`,

	`provider "x" { region = «"a"¦"b"» }; resource "x_y" "r" {}`,
	`provider "x" { version = «"1.0"¦"2.0"» }; resource "x_y" "r" {}`,
	`provider "x" {; alias = "b"; for_each = { k = «"a"¦"b"» }; region = each.value; }; resource "x_y" "r" { provider = x.b["k"] }`,
	`terraform {; required_providers { x = { version = «"1.0"¦"2.0"» } }; }; resource "x_y" "r" {}`,
	`terraform {; required_providers { x = { source = «"a/x"¦"b/x"» } }; }; resource "x_y" "r" {}`,
	`terraform {; backend "local" { path = «"a"¦"b"» }; }`,
	`terraform {; cloud {; organization = "o"; workspaces { name = «"a"¦"b"» }; }; }`,

	`locals { a = «1¦2» }; R { input = local.a }`,
	`variable "v" { default = «1¦2» }; R { input = var.v }`,
	`variable "v" {; type = «number¦string»; default = 1; }; R { input = var.v }`,
	`variable "v" {; default = 1; sensitive = «false¦true»; }; R { input = var.v }`,
	`module "m" {; source = "./m"; v = null; }; -- m/main.tf --; variable "v" {; default = 1; nullable = «true¦false»; }; R { input = var.v }`,
	`output "o" { value = «1¦2» }`,
	`variable "v" {; default = 1; ephemeral = «false¦true»; }; R { input = ephemeralasnull(var.v) }`,
	`module "m" { source = "./m" }; R { input = module.m.o }; -- m/main.tf --; output "o" {; value = 1; type = «number¦string»; }`,
	`module "m" { source = "./m" }; R { input = module.m.o }; -- m/main.tf --; output "o" {; value = 1; sensitive = «false¦true»; }`,

	`module "m" { source = «"acme/a/x"¦"acme/b/x"» }`,
	`module "m" {; source = "acme/a/x"; version = «"1.0.0"¦"2.0.0"»; }`,
	`module "m" {; source = "acme/a/x"; a = «1¦2»; }`,
	`module "m" {; source = "acme/a/x"; _ { count = «1¦2» }; }`,
	`module "m" {; source = "./m"; count = «1¦2»; }; -- m/main.tf --; R {}`,
	`module "m" {; source = "./m"; for_each = toset([«"a"¦"b"»]); }; -- m/main.tf --; R {}`,
	`module "m" {; source = "./m"; lifecycle { enabled = «true¦false» }; }; -- m/main.tf --; R {}`,
	`provider "x" { region = "a" }; provider "x" {; alias = "b"; region = "b"; }; module "m" {; source = "./m"; providers = { x = «x¦x.b» }; }; -- m/main.tf --; resource "x_y" "r" {}`,
	`«¦R {}»; module "m" {; source = "./m"; depends_on = [«¦terraform_data.r»]; }; -- m/main.tf --; data "x_y" "d" {}; R { input = data.x_y.d.id }`,

	`«resource "terraform_data" "s" {}¦R {}; moved {; from = terraform_data.s; to = terraform_data.r; }»`,
	`«R {}¦removed {; from = terraform_data.r; lifecycle { destroy = false }; }»`,
	`«¦R {}; import {; to = terraform_data.r; id = "a"; }»`,
	`locals { ids = toset([«¦"a"»]) }; R { for_each = local.ids }; import {; for_each = local.ids; to = terraform_data.r[each.key]; id = each.key; }`,

	// Functions that refgraph does not have.
	`R { input = later(«1¦2») }`,
	`R { input = «later¦other»(1) }`,
	`R { input = «1¦later(1)» }`,
	`R { input = try(later(«1¦2»), 0) }`,
	`R { input = can(later(«1¦2»)) }`,
	`R { count = later(«1¦2») }`,
	`R { input = provider::x::f(«1¦2») }`,
	`R { input = provider::«x¦y»::f(1) }`,
	`locals { a = «1¦2» }; R { input = later(local.a).b }`,
	`R { input = templatefile("t", { a = «1¦2» }) }; -- t --; ${later(a)}`,
	`R { input = templatefile("t", {}) }; -- t --; ${later(«1¦2»)}`,
}

var noEffectRows = []string{
	`terraform { required_version = «">= 1.5"¦">= 1.6"» }`,
	`terraform {; provider_meta "google" { module_name = «"a"¦"b"» }; }`,
	`terraform {; provider_meta "aws" { user_agent = [«"a"¦"b"»] }; }`,
	`terraform {; backend "s3" {; bucket = "b"; key = "k"; max_retries = «1¦2»; }; }`,
	`language {; compatible_with { opentofu = «">= 1.12"¦">= 1.13"» }; }`,
	`variable "v" { description = «"a"¦"b"» }`,
	`variable "v" { deprecated = «"a"¦"b"» }`,
	`variable "v" {; default = 1; const = «false¦true»; }`,
	`variable "v" {; validation {; condition = var.v != «1¦2»; error_message = «"a"¦"b"»; }; }`,
	`output "o" {; value = 1; description = «"a"¦"b"»; }`,
	`output "o" {; value = 1; deprecated = «"a"¦"b"»; }`,
	`R {}; output "o" {; value = 1; depends_on = [«¦terraform_data.r»]; }`,
	`variable "v" {}; output "o" {; value = 1; precondition {; condition = var.v != «1¦2»; error_message = "a"; }; }`,
	`module "m" {; source = "./m"; ignore_nested_deprecations = «false¦true»; }; -- m/main.tf --; R {}`,
	`module "m" { source = "./m" }; -- m/main.tf --; output "o" {; value = 1; ephemeral = «false¦true»; }`,
	`resource "terraform_data" "s" {}; R { depends_on = [«¦terraform_data.s»] }`,
	`R {; lifecycle { create_before_destroy = «false¦true» }; }`,
	`R {; lifecycle { prevent_destroy = «false¦true» }; }`,
	`R {; lifecycle { destroy = «true¦false» }; }`,
	`variable "v" {}; R {; lifecycle {; «¦precondition {; condition = var.v; error_message = "a"; }»; }; }`,
	`R {; lifecycle {; postcondition {; condition = self.id != «"a"¦"b"»; error_message = "a"; }; }; }`,
	`data "x_y" "d" {; lifecycle {; postcondition {; condition = self.id != «"a"¦"b"»; error_message = "a"; }; }; }`,
	`R {; provisioner "local-exec" { command = «"a"¦"b"» }; }`,
	`R {; provisioner "local-exec" {; command = "a"; «¦when = destroy; on_failure = continue»; }; }`,
	`R {; provisioner "file" {; connection { host = «"a"¦"b"» }; _ { when = «1¦2» }; }; }`,
	`R {; connection { host = «"a"¦"b"» }; }`,
	`check "c" {; data "x_y" "d" { a = «1¦2» }; assert {; condition = data.x_y.d.id != «"a"¦"b"»; error_message = "a"; }; }`,
	`R {}; «moved {; from = terraform_data.s; to = terraform_data.r; }¦»`,
	`removed {; from = terraform_data.r; connection { host = «"a"¦"b"» }; provisioner "local-exec" {; when = destroy; command = «"a"¦"b"»; }; }`,
	`R {}; «import {; to = terraform_data.r; id = "a"; }¦»`,
	// What is unmodelled matters only where it is edited.
	`variable "v" { deprecated = «"a"¦"b"» }; later {}; R {; lifecycle { later = «1¦(1)» }; }`,
}

// unmodelledRows holds the address of the one unmodelled edit in each.
var unmodelledRows = [][2]string{
	{`provider["terraform"].experiments[0]`, `terraform { experiments = [«¦a»] }`},
	{`provider["terraform"].language`, `terraform { «¦language = TF2021» }`},
	{`provider["terraform"].provider_meta.x.a`, `terraform {; provider_meta "x" { a = «1¦2» }; }`},
	{`provider["terraform"].encryption`, `terraform {; «¦encryption {}»; }`},
	{`provider["terraform"].encryption[0].state[0].enforced`, `terraform {; encryption {; state { enforced = «false¦true» }; }; }`},
	{`provider["terraform"].state_store.x_y.a`, `terraform {; state_store "x_y" {; provider "x" {}; a = «1¦2»; }; }`},
	{`provider["terraform"].language[0].edition`, `language { edition = «a¦b» }`},
	{`provider["terraform"].language.experiments`, `«¦language { experiments = [a] }»`},
	{`action.x_y.a.a`, `action "x_y" "a" {; config { a = «1¦2» }; }`},
	{`action.x_y.a.# count`, `action "x_y" "a" { count = «1¦2» }`},
	{`action.x_y.a`, `«¦action "x_y" "a" {}»`},
	{`terraform_data.r.lifecycle.action_trigger[0].events[0]`, `action "x_y" "a" {}; R {; lifecycle {; action_trigger {; events = [«after_create¦after_update»]; actions = [action.x_y.a]; }; }; }`},
	{`terraform_data.r.lifecycle.action_trigger`, `action "x_y" "a" {}; «R {; lifecycle {; action_trigger {; events = [before_destroy]; actions = [action.x_y.a]; }; }; }¦»`},
	{`import["terraform_data.r"].id`, `R {}; import {; to = terraform_data.r; id = «"a"¦"b"»; }`},
	{`import["terraform_data.r"].identity.a`, `R {}; import {; to = terraform_data.r; identity = { a = «1¦2» }; }`},
	{`import["terraform_data.r"].provider`, `R {}; import {; to = terraform_data.r; id = "a"; «¦provider = terraform»; }`},

	// What no tool has yet, in each place.
	{`provider["terraform"].later.x.a`, `later "x" { a = «1¦2» }`},
	{`provider["terraform"].later`, `«later {}¦»`},
	{`provider["terraform"].later`, `terraform { later = «1¦2» }`},
	{`provider["terraform"].later`, `R {}; -- more.tf.json --; {"later": «1¦2»}`},
	{`provider["terraform"].locals[0].later[0].a`, `locals {; later { a = «1¦2» }; }`},
	{`var.v later`, `variable "v" { later = «1¦2» }`},
	{`var.v later`, `«¦variable "v" { later = 1 }»`},
	{`var.v validation.later`, `variable "v" {; validation {; condition = var.v; error_message = "a"; later = «1¦2»; }; }`},
	{`output.o later`, `output "o" {; value = 1; «¦later {}»; }`},
	{`module.m.later[0].a`, `module "m" {; source = "acme/a/x"; later { a = «1¦2» }; }`},
	{`module.m.lifecycle["prevent_destroy"]`, `module "m" {; source = "acme/a/x"; lifecycle { prevent_destroy = «false¦true» }; }`},
	{`terraform_data.r.lifecycle.later`, `R {; lifecycle { later = «1¦2» }; }`},
	{`terraform_data.r.lifecycle.later`, `R {; lifecycle {}; lifecycle { later = «1¦2» }; }`},
	{`terraform_data.r.lifecycle.later`, `«¦R {; lifecycle { later = 1 }; }»`},
	{`terraform_data.r.lifecycle.later`, `R {}; -- override.tf --; R {; lifecycle { later = «1¦2» }; }`},
	{`terraform_data.r.provisioner[0].lifecycle[0].a`, `R {; provisioner "file" {; lifecycle { a = «1¦2» }; }; }`},
	{`data.x_y.d.lifecycle.ignore_changes`, `data "x_y" "d" {; lifecycle { ignore_changes = [«¦a»] }; }`},
	{`ephemeral.x_y.e.lifecycle.later`, `ephemeral "x_y" "e" {; lifecycle { later = «1¦2» }; }`},
	{`check.c.later`, `check "c" { later = «1¦2» }`},
	{`provider["terraform"].moved.later`, `R {}; moved {; from = terraform_data.s; to = terraform_data.r; later = «1¦2»; }`},
	{`provider["terraform"].removed.lifecycle.later`, `«¦removed {; from = terraform_data.r; lifecycle { later = 1 }; }»`},
	{`import["terraform_data.r"].later`, `R {}; «¦import {; to = terraform_data.r; id = "a"; later = 1; }»`},
	{`module.m.provider["terraform"].later`, `«¦module "m" { source = "./m" }»; -- m/main.tf --; later {}`},
	{`module.m.var.v later`, `«module "m" { source = "./m" }¦»; -- m/main.tf --; variable "v" {; default = 1; later = 1; }`},

	// An edit of what one reads.
	{`terraform_data.r.lifecycle.later`, `locals { a = «1¦2» }; R {; lifecycle { later = local.a }; }`},
	{`provider["terraform"].later`, `locals { a = «1¦2» }; later { a = local.a }`},
	{`provider["terraform"].encryption`, `variable "v" { default = «1¦2» }; terraform {; encryption {; key_provider "x" "y" { a = var.v }; }; }`},
	{`action.x_y.a`, `locals { a = «1¦2» }; action "x_y" "a" {; config { a = local.a }; }`},
	{`output.o later`, `locals { a = «1¦2» }; output "o" {; value = 1; later = local.a; }`},
}

// functions holds those of Terraform and of OpenTofu.
var functions = strings.Fields(`
	abs abspath alltrue anytrue assumeequal assumelistlength assumelistlengthmax assumelistlengthmin assumemaplength
	assumemaplengthmax assumemaplengthmin assumenotnull assumesetlength assumesetlengthmax assumesetlengthmin
	assumestringprefix base64decode base64encode base64gunzip base64gzip base64sha256 base64sha512 basename bcrypt can
	ceil chomp chunklist cidrcontains cidrhost cidrnetmask cidrsubnet cidrsubnets coalesce coalescelist compact concat
	contains convert csvdecode dirname distinct element endswith ephemeralasnull file filebase64 filebase64sha256
	filebase64sha512 fileexists filemd5 fileset filesha1 filesha256 filesha512 flatten floor format formatdate
	formatlist indent index issensitive join jsondecode jsonencode keys length list log lookup lower map matchkeys max
	md5 merge min nonsensitive one parseint pathexpand plantimestamp pow range regex regexall replace reverse
	rsadecrypt sensitive setintersection setproduct setsubtract setunion sha1 sha256 sha512 signum slice sort split
	startswith strcontains strrev substr sum templatefile templatestring textdecodebase64 textencodebase64 timeadd
	timecmp timestamp title tobool tolist tomap tonumber toset tostring transpose trim trimprefix trimspace trimsuffix
	try upper urldecode urlencode uuid uuidv5 values yamldecode yamlencode zipmap
	provider::terraform::encode_tfvars provider::terraform::decode_tfvars provider::terraform::encode_expr`)

func TestEveryConstructIsPlannedOrHasNoEffectOrIsUnmodelled(t *testing.T) {
	type row struct {
		source, address string
		want            outcome
	}
	var rows []row
	var sources []string
	add := func(r row) {
		rows = append(rows, r)
		sources = append(sources, r.source)
	}
	for _, source := range plannedRows {
		add(row{source: source, want: isPlanned})
	}
	for _, name := range functions {
		add(row{source: `variable "a" {}; variable "b" {}; R { input = ` + name + `(var.«a¦b».list...) }`, want: isPlanned})
	}
	for _, source := range noEffectRows {
		add(row{source: source, want: hasNoEffect})
	}
	for _, r := range unmodelledRows {
		add(row{source: r[1], address: r[0], want: isUnmodelled})
	}
	for i, root := range compareEach(t, sources) {
		r := rows[i]
		got, addresses := root.outcome()
		if got != r.want || strings.Join(addresses, ", ") != r.address {
			t.Errorf("%s\n\tgot %s %s, want %s %s", r.source, got, addresses, r.want, r.address)
		}
	}
}

// A compared is a root's answer, which is nil where it is not affected.
type compared struct {
	*change.Root
	changesOther bool // its outputs, or where its state is
}

func (c compared) outcome() (_ outcome, addresses []string) {
	if c.Root == nil {
		return hasNoEffect, nil
	}
	for _, e := range c.Edits {
		if e.Unmodelled {
			addresses = append(addresses, strings.TrimSpace(e.Ref.String()+" "+e.Part))
		}
	}
	hasActions := slices.ContainsFunc(c.Plans, func(p *change.Plan) bool { return len(p.Actions()) > 0 })
	hasNewVersion := slices.ContainsFunc(c.Edits, func(e *change.Edit) bool { return e.NewVersion })
	switch {
	case !c.Analysed():
		return outcome(fmt.Sprint(c.Unread)), nil
	case len(addresses) > 0:
		return isUnmodelled, addresses
	case hasActions || hasNewVersion || c.changesOther:
		return isPlanned, nil
	}
	return hasNoEffect, nil
}

var (
	choice     = regexp.MustCompile(`«([^¦]*)¦([^»]*)»`)
	fileHeader = regexp.MustCompile(`(?m)^-- `)
	shorthand  = strings.NewReplacer("; ", "\n", "R {", `resource "terraform_data" "r" {`)
)

// compareEach makes a root of each source, whose first file is main.tf, and compares them all at once.
func compareEach(t *testing.T, sources []string) []compared {
	t.Helper()
	var base, head strings.Builder
	dirOf := func(i int) string { return fmt.Sprintf("r%03d", i) }
	for i, source := range sources {
		archive := fileHeader.ReplaceAllString("-- main.tf --\n"+shorthand.Replace(source)+"\n", "-- "+dirOf(i)+"/")
		base.WriteString(choice.ReplaceAllString(archive, "$1"))
		head.WriteString(choice.ReplaceAllString(archive, "$2"))
	}
	var changesOther sync.Map
	inspect := func(c *change.Comparison) {
		changesOther.Store(c.Dir, slices.ContainsFunc(c.Evaluations, func(ev *change.Evaluation) bool {
			return len(ev.MovedStates) > 0 || slices.ContainsFunc(ev.Result.Outputs, func(o plan.Output) bool { return o.Changed })
		}))
	}
	pair := lastCommit(t, gittest.New(t, base.String(), head.String()).Dir)
	report, err := change.Compare(t.Context(), pair, change.Options{Providers: providers.Embedded(), Inspect: inspect})
	if err != nil {
		t.Fatal(err)
	}
	all := make([]compared, len(sources))
	for i := range all {
		if at := slices.IndexFunc(report.Roots, func(r *change.Root) bool { return r.Dir == dirOf(i) }); at >= 0 {
			other, _ := changesOther.Load(dirOf(i))
			all[i] = compared{report.Roots[at], other == true}
		}
	}
	return all
}
