package change_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
)

// What an edit comes to.
const (
	planned  = "planned"
	noEffect = "no effect"
	unknown  = "unknown"
)

// terragruntManual holds an edit to each block, argument and function in the
// manual of Terragrunt 1.1, and to some that it lacks. <<A|B>> is A in the base and B in
// the head, a semicolon ends a line, and files lie in the unit's directory.
var terragruntManual = map[string][]string{
	planned: {
		`inputs = { v = "<<a|b>>" }`,
		`locals {; a = "<<a|b>>"; }; inputs = { v = local.a }`,
		`feature "f" {; default = "<<a|b>>"; }; inputs = { v = feature.f.value }`,
		`include "i" {; path = "<<a|b>>.hcl"; }`,
		`include "i" {; path = "a.hcl"; merge_strategy = "<<shallow|no_merge>>"; }`,
		`include "i" {; path = "a.hcl"; expose = <<true|false>>; }; inputs = { v = try(include.i.locals.l, "") }`,
		`terraform {; source = "../../<<module|other>>"; }`,
		`terraform {; source = "tfr:///a/b/c"; version = "<<1|2>>.0.0"; }`,
		inExtra(`commands = ["<<plan|output>>"]; arguments = ["-var=v=a"]`),
		inExtra(`commands = ["plan"]; arguments = ["-var", "v=<<a|b>>"]`),
		inExtra(`commands = ["plan"]; arguments = ["-var-file=<<a|b>>.tfvars"]`),
		inExtra(`commands = ["plan"]; env_vars = { TF_VAR_v = "<<a|b>>" }`),
		inExtra(`commands = ["plan"]; env_vars = { TF_WORKSPACE = "<<a|b>>" }`),
		inExtra(`commands = ["plan"]; required_var_files = ["<<a|b>>.tfvars"]`),
		inExtra(`commands = ["plan"]; optional_var_files = ["<<a|absent>>.tfvars"]`),
		`remote_state {; backend = "<<s3|gcs>>"; config = { bucket = "b" }; }`,
		`remote_state {; backend = "s3"; config = { bucket = "b", key = "<<a|b>>" }; }`,
		`remote_state = { backend = "s3", config = { bucket = "b", key = "k", endpoint = "https://<<a|b>>.example" } }`,
		`remote_state {; backend = "local"; generate = { path = "<<b|main>>.tf", if_exists = "overwrite" }; }`,
		inDependency(`config_path = "../<<state|twin>>"`, "id"),
		inDependency(`config_path = "../state"; mock_outputs = { id = "a" }; enabled = <<true|false>>`, "id"),
		inDependency(`config_path = "../state"; mock_outputs = { id = "a" }; skip_outputs = <<true|false>>`, "id"),
		inDependency(`config_path = "../state"; mock_outputs = { id = "<<a|b>>" }; skip_outputs = get_env("S") == ""`, "id"),
		inDependency(`config_path = "../state"; mock_outputs = { x = "a" }; mock_outputs_merge_with_state = <<true|false>>`, "x"),
		inDependency(`config_path = "../state"; mock_outputs = { x = "a" }; mock_outputs_merge_strategy_with_state = "<<shallow|no_merge>>"`, "x"),
		inDependency(`config_path = "../state"; mock_outputs = { id = { k = <<1|2>> } }; mock_outputs_merge_strategy_with_state = "deep_map_only"`, "id.k"),
		inDependency(`config_path = "../state"; mock_outputs = { x = "a" }; mock_outputs_merge_with_state = true; mock_outputs_allowed_terraform_commands = ["<<plan|validate>>"]`, "x"),
		inGenerate(`path = "<<data|other>>.txt"; if_exists = "overwrite"; contents = "a"`),
		inGenerate(`path = "data.txt"; if_exists = "overwrite"; contents = "<<a|b>>"`),
		inGenerate(`path = "data.txt"; if_exists = "<<overwrite|skip>>"; contents = "a"`),
		inGenerate(`path = "data.txt"; if_exists = "overwrite"; contents = "a"; disable = <<true|false>>`),
		inGenerate(`path = "data.txt"; if_exists = "overwrite"; contents = "a"; comment_prefix = "<<#|//>>"`),
		inGenerate(`path = "data.txt"; if_exists = "overwrite"; contents = "a"; disable_signature = <<true|false>>`),
		inGenerate(`path = "main.tf"; if_exists = "overwrite"; contents = ""; disable = true; if_disabled = "<<skip|remove>>"`),
		inGenerate(`path = "x.auto.tfvars"; if_exists = "overwrite"; contents = run_cmd("echo", "<<a|b>>")`),
		inGenerate(`path = "x.tf"; if_exists = "overwrite"; contents = { a = "", b = "resource \"terraform_data\" \"<<a|b>>\" {}" }[get_env("K")]`),
		`generate = { g = { path = "data.txt", if_exists = "overwrite", contents = "<<a|b>>" } }`,

		asInput(`basename(find_in_parent_folders("<<state|twin>>"))`),
		asInput(`path_relative_<<to|from>>_include()`) + `; include {; path = "../root.hcl"; }`,
		asInput(`get_env("<<A|B>>")`),
		asInput(`get_env("A", "<<a|b>>")`),
		asInput(`<<get_repo_root|get_terragrunt_dir>>()`),
		asInput(`<<get_path_from_repo_root|get_path_to_repo_root>>()`),
		asInput(`<<get_parent_terragrunt_dir|get_original_terragrunt_dir>>()`) + `; include {; path = "../root.hcl"; }`,
		asInput(`<<get_platform|get_working_dir>>()`),
		asInput(`get_terraform_commands_that_need_<<vars|input>>()`),
		asInput(`get_terraform_commands_that_need_<<locking|parallelism>>()`),
		asInput(`get_aws_account_<<alias|id>>()`),
		asInput(`get_aws_caller_identity_<<arn|user_id>>()`),
		asInput(`get_terraform_<<command|cli_args>>()`),
		asInput(`<<get_default_retryable_errors|get_terragrunt_source_cli_flag>>()`),
		asInput(`run_cmd("echo", "<<a|b>>")`),
		asInput(`run_cmd("./a.sh")`) + `; -- a.sh --; <<a|b>>`,
		asInput(`run_cmd("./${get_env("A")}.sh")`) + `; -- a.sh --; <<a|b>>`,
		asInput(`deep_merge({ a = { b = <<1|2>> } }, { a = { c = 1 } })`),
		asInput(`read_terragrunt_config("<<a|b>>.hcl").locals.l`),
		asInput(`read_tfvars_file("<<a|b>>.tfvars")`),
		asInput(`sops_decrypt_file("s.yaml")`) + `; -- s.yaml --; <<a|b>>`,
		asInput(`file(get_env("F"))`) + `; -- s.yaml --; <<a|b>>`,
		asInput(`file(mark_as_read("s.yaml"))`) + `; -- s.yaml --; <<a|b>>`,
		asInput(`length(mark_glob_as_read("<<a|*>>.tfvars"))`),
		asInput(`constraint_check("1.0.0", ">= <<1|2>>")`),
		asInput(`upper("<<a|b>>")`),

		inStack(`source = "../../catalog/<<unit|other>>"; path = "u"; values = { v = "a" }`),
		inStack(`source = "../../catalog/unit"; path = "u"; values = { v = "<<a|b>>" }`),
		inStack(`source = "../../catalog/unit"; path = "u"; autoinclude {; inputs = { v = "<<a|b>>" }; }`),
		inStack(`source = "../../catalog/unit"; path = "<<u|w>>"; values = { v = unit.u.path }`),
		inStack(`source = "../../catalog/unit"; path = "u"; values = { v = unit.u.path }; no_dot_terragrunt_stack = <<true|false>>`),
		stackMark + `stack "s" {; source = "../../catalog/stack"; path = "s"; values = { v = "<<a|b>>" }; }`,
	},
	noEffect: {
		`download_dir = "<<a|b>>"`,
		`prevent_destroy = <<true|false>>`,
		`iam_assume_role_duration = <<1|2>>`,
		`iam_assume_role_session_name = "<<a|b>>"`,
		`terraform_version_constraint = ">= <<1|0>>"`,
		`terragrunt_version_constraint = ">= <<1|0>>"`,
		`catalog {; urls = ["<<a|b>>"]; }`,
		`errors {; retry "r" {; max_attempts = <<1|2>>; }; ignore "i" {; message = "<<a|b>>"; }; }`,
		`dependencies {; paths = ["../<<state|twin>>"]; }`,
		`terraform {; copy_terraform_lock_file = <<true|false>>; mutable = <<true|false>>; update_source_with_cas = <<true|false>>; }`,
		`remote_state {; backend = "local"; disable_dependency_optimization = <<true|false>>; }`,
		`exclude {; if = false; actions = ["<<all|plan>>"]; }`,
		`exclude {; if = <<true|false>>; actions = ["destroy"]; }`,
		inExtra(`commands = ["plan"]; arguments = ["-lock-timeout=${get_env("T")}<<s|m>>"]; env_vars = { TF_LOG = "<<info|debug>>" }`),
		inExtra(`commands = ["output"]; arguments = ["-<<raw|json>>"]`),
		inDependency(`config_path = "../state"; mock_outputs = { id = "<<a|b>>" }`, "id"),
		inGenerate(`path = "data.txt"; if_exists = "overwrite"; contents = "a"; mutable = <<true|false>>`),
		inStack(`source = "../../catalog/unit"; path = "u"; no_validation = <<true|false>>; mutable = <<true|false>>`),
	},
	unknown: {
		`iam_role = "<<a|b>>"`,
		`locals {; a = "<<a|b>>"; }; iam_role = local.a`,
		`iam_role = "${timestamp()}${get_env("<<A|B>>")}"`,
		`iam_web_identity_token = "<<a|b>>"`,
		`terraform_binary = "<<tofu|terraform>>"`,
		`skip = <<true|false>>`,
		`engine {; source = "<<a|b>>"; }`,
		`exclude {; if = <<true|false>>; actions = ["all"]; }`,
		`exclude {; if = true; actions = ["<<plan|destroy>>"]; }`,
		`exclude {; if = true; actions = ["all"]; exclude_dependencies = <<true|false>>; }`,
		`exclude {; if = true; actions = ["all"]; no_run = <<true|false>>; }`,
		`terraform {; include_in_copy = [".<<a|b>>"]; }`,
		`terraform {; exclude_from_copy = ["<<a|b>>"]; }`,
		`terraform {; source = get_env("E") == "" ? "../../module" : "git::https://example.com/m.git?ref=v<<1|2>>"; }`,
		`terraform {; before_hook "h" {; commands = ["plan"]; execute = ["echo", "<<a|b>>"]; }; }`,
		`terraform {; before_hook "h" {; commands = ["plan"]; execute = ["./a.sh"]; }; }; -- a.sh --; <<a|b>>`,
		`terraform {; after_hook "h" {; commands = ["<<init|plan>>"]; execute = ["true"]; }; }`,
		`terraform {; error_hook "h" {; on_errors = ["<<a|b>>"]; execute = ["true"]; }; }`,
		inExtra(`commands = ["plan"]; arguments = ["-replace=terraform_data.<<a|r>>"]`),
		inExtra(`commands = ["plan"]; arguments = ["-target", "terraform_data.<<a|r>>"]`),
		inExtra(`commands = ["plan"]; arguments = split(" ", get_env("<<A|B>>"))`),
		inExtra(`commands = ["plan"]; arguments = ["-var", "${get_env("N")}=<<a|b>>"]`),
		inExtra(`commands = ["plan"]; env_vars = { AWS_PROFILE = "<<a|b>>" }`),
		inExtra(`commands = ["plan"]; env_vars = { TF_WORKSPACE = get_env("<<A|B>>") }`),
		inExtra(`commands = ["plan"]; required_var_files = ["secret-<<a|b>>.tfvars"]`),
		inExtra(`commands = ["init"]; arguments = ["-backend-config=b.conf"]`) + `; -- b.conf --; key = "<<a|b>>"`,
		`remote_state {; backend = "local"; disable_init = <<true|false>>; }`,
		`remote_state {; backend = "local"; encryption = { key_provider = "<<a|b>>" }; }`,
		`remote_state {; backend = get_env("<<A|B>>"); }`,
		`remote_state {; backend = "s3"; config = { bucket = "b", key = get_env("<<A|B>>") }; }`,
		`remote_state {; backend = "s3"; config = jsondecode(get_env("<<A|B>>")); }`,
		inDependency(`config_path = "../state"; expansion {; count = <<1|2>>; }`, "id"),
		`dependency "d" {; config_path = "inner"; }; inputs = { v = dependency.d.inputs.v }; -- inner/terragrunt.hcl --; inputs = { v = "<<a|b>>" }`,
		inGenerate(`path = "x.tf"; if_exists = "overwrite"; contents = ""; hcl_fmt = <<true|false>>`),
		inGenerate(`path = "x.tf"; if_exists = "overwrite"; contents = run_cmd("echo", "<<a|b>>")`),
		inGenerate(`path = "x.tf"; if_exists = "overwrite"; contents = run_cmd("code")`) + `; inputs = { unread = "<<a|b>>" }`,
		inGenerate(`path = "x.tf"; if_exists = "overwrite"; contents = run_cmd("code")`) + `; -- l.tf --; locals { unread = "<<a|b>>" }`,
		inGenerate(`path = get_env("P"); if_exists = "overwrite"; contents = "<<a|b>>"`),
		inGenerate(`path = "x.tf"; if_exists = "overwrite"; contents = get_env("A") == "" ? "" : "moved {\nfrom = a.<<a|b>>\nto = a.c\n}"`),
		`generate = jsondecode(get_env("<<A|B>>"))`,
		`locals {; _ = run_cmd("./write.sh"); }; -- write.sh --; <<a|b>>`,
		`locals {; f = mark_as_read("s.yaml"); }; ` + asInput(`run_cmd("make")`) + `; -- s.yaml --; <<a|b>>`,
		inStack(`source = "../../catalog/unit"; path = "u"; enabled = <<true|false>>`),
		inStack(`source = "../../catalog/unit"; path = "u"; autoinclude {; iam_role = "<<a|b>>"; }`),
		inStack(`source = "../../catalog/unit"; path = "u"`) + `; include "i" {; path = "<<a|b>>.hcl"; }`,

		// No Terragrunt has these yet.
		`future = "<<a|b>>"`,
		`future = other.thing.<<a|b>>`,
		`future "<<a|b>>" {}`,
		`terraform {; future {; a = <<1|2>>; }; }`,
		`include "i" {; path = "a.hcl"; future = <<1|2>>; }`,
		`include "i" {; path = "c.hcl"; }; -- c.hcl --; future = <<1|2>>`,
		`locals {; a = try(future("<<a|b>>"), ""); }`,
		`locals {; a = future("s.yaml"); }; -- s.yaml --; <<a|b>>`,
		inStack(`source = "../../catalog/unit"; path = "u"`) + `; future {; a = <<1|2>>; }`,
		stackMark + `stack "s" {; source = "../../catalog/stack"; path = "s"; future = <<1|2>>; }`,
	},
}

const stackMark = "# a stack; "

func asInput(e string) string       { return "inputs = { v = " + e + " }" }
func inExtra(body string) string    { return `terraform {; extra_arguments "x" {; ` + body + "; }; }" }
func inGenerate(body string) string { return `generate "g" {; ` + body + "; }" }
func inStack(body string) string    { return stackMark + `unit "u" {; ` + body + "; }" }

func inDependency(body, output string) string {
	return `dependency "d" {; ` + body + "; }; " + asInput(`try(dependency.d.outputs.`+output+`, "")`)
}

const (
	unitModule = `variable "v" { default = "" }
resource "terraform_data" "r" { input = [var.v, try(file("data.txt"), "")] }
`
	besideUnit = "-- main.tf --\n" + unitModule + `-- keep.tf --
-- data.txt --
-- a.hcl --
locals { l = "a" }
inputs = { v = "a" }
-- b.hcl --
locals { l = "b" }
inputs = { v = "b" }
-- a.tfvars --
v = "a"
-- b.tfvars --
v = "b"
`
	aroundUnits = `-- units/root.hcl --
-- units/state/terragrunt.hcl --
-- units/state/main.tf --
output "id" { value = 1 }
-- units/twin/terragrunt.hcl --
-- units/twin/main.tf --
output "id" { value = 1 }
-- module/more.tf --
-- other/more.tf --
resource "terraform_data" "other" {}
-- catalog/unit/terragrunt.hcl --
inputs = { v = try(values.v, "") }
remote_state {
  backend = "s3"
  config  = { bucket = "b", key = get_path_from_repo_root() }
}
-- catalog/unit/main.tf --
` + unitModule + `-- catalog/other/terragrunt.hcl --
-- catalog/other/main.tf --
-- catalog/stack/terragrunt.stack.hcl --
unit "u" {
  source = "${get_repo_root()}/catalog/unit"
  path   = "u"
  values = { v = try(values.v, "") }
}
`
)

// manualRepository returns the edits by directory, and their files with one side's text and a first line.
func manualRepository(side, firstLine string) (edits map[string]string, archive string) {
	alternatives := regexp.MustCompile(`<<(.*?)\|(.*?)>>`)
	edits = map[string]string{}
	archive = aroundUnits
	for _, edit := range slices.Concat(terragruntManual[planned], terragruntManual[noEffect], terragruntManual[unknown]) {
		dir := fmt.Sprintf("units/%03d", len(edits))
		edits[dir] = edit
		files := besideUnit + "-- terragrunt.hcl --\n"
		if strings.HasPrefix(edit, stackMark) {
			files = "-- terragrunt.stack.hcl --\n"
		}
		files += firstLine + strings.ReplaceAll(alternatives.ReplaceAllString(edit, side), "; ", "\n") + "\n"
		archive += regexp.MustCompile(`(?m)^-- `).ReplaceAllString(files, "-- "+dir+"/")
	}
	return edits, archive
}

func TestEveryEditInTerragruntsManualIsAccountedFor(t *testing.T) {
	edits, base := manualRepository("${1}", "")
	_, head := manualRepository("${2}", "")
	var movesState sync.Map
	report, err := change.Compare(t.Context(), lastCommit(t, gittest.New(t, base, head).Dir), change.Options{Inspect: func(c *change.Comparison) {
		if slices.ContainsFunc(c.Evaluations, func(e *change.Evaluation) bool { return len(e.MovedStates) > 0 }) {
			movesState.Store(c.Dir, true)
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, root := range report.Roots {
		edit := edits[root.Dir[:min(len(root.Dir), len("units/000"))]]
		_, moves := movesState.Load(root.Dir)
		switch {
		case !root.Analysed():
			got[edit] = fmt.Sprint("not analysed: ", root.Unread)
		case slices.ContainsFunc(root.Edits, func(e *change.Edit) bool { return e.Unmodelled }),
			slices.ContainsFunc(root.Unknowns, func(u change.Unknown) bool { return strings.HasPrefix(u.Summary.String(), "What is left out") }):
			got[edit] = unknown
		case moves || slices.ContainsFunc(root.Plans, func(p *change.Plan) bool { return !p.Empty() }):
			got[edit] = planned
		case got[edit] == "":
			got[edit] = noEffect
		}
	}
	for want, edits := range terragruntManual {
		for _, edit := range edits {
			if got[edit] != want {
				t.Errorf("%s\n    got %q, want %q", edit, got[edit], want)
			}
		}
	}
}

func TestACommentInAUnitAffectsNothing(t *testing.T) {
	edits, base := manualRepository("${1}", "")
	_, head := manualRepository("${1}", "# A comment.\n\n")
	for _, root := range compare(t, lastCommit(t, gittest.New(t, base, head).Dir)).Roots {
		t.Errorf("%s\n    is affected: %v", edits[root.Dir[:len("units/000")]], root.Reasons)
	}
}
