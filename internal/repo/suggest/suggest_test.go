package suggest_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/suggest"
	"github.com/refgraph/refgraph/internal/testutil"
)

func layoutOf(t *testing.T, dir string) *roots.Layout {
	t.Helper()
	l, done, err := roots.OnDisk(roots.Request{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(done)
	return l
}

// initialise writes the settings, and returns them with each root's environments as they then load.
func initialise(t *testing.T, archive string) (s suggest.Suggestion, environments string) {
	t.Helper()
	dir := testutil.Dir(t, archive)
	s, err := suggest.Settings(t.Context(), layoutOf(t, dir))
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, roots.SettingsFile), s.Text, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	l := layoutOf(t, dir)
	found, diagnostics := l.Roots()
	var all []string
	for _, root := range found {
		for _, env := range l.Environments(root.Dir) {
			diagnostics = append(diagnostics, env.Diagnostics...)
			words := []string{root.Dir + "@" + env.Name}
			if env.Workspace != "" {
				words = append(words, "in "+env.Workspace)
			}
			for _, name := range slices.Sorted(maps.Keys(env.EnvVars)) {
				words = append(words, name+"="+env.EnvVars[name])
			}
			all = append(all, strings.Join(words, " "))
		}
	}
	if len(diagnostics) > 0 {
		t.Errorf("the settings give %v:\n%s", diagnostics, s.Text)
	}
	return s, strings.Join(all, "; ")
}

// unit returns a Terragrunt unit whose one input is an expression.
func unit(dir, input string) string {
	return fmt.Sprintf("-- %[1]s/terragrunt.hcl --\ninputs = { x = %[2]s }\n-- %[1]s/main.tf --\nvariable \"x\" {}\n", dir, input)
}

func module(dir, local string) string {
	return fmt.Sprintf("-- %s/main.tf --\nlocals { x = %s }\n", dir, local)
}

const (
	workflow = "-- .github/workflows/a.yml --\n"
	pipeline = "-- .gitlab-ci.yml --\n"
	stage    = `get_env("STAGE")`
	both     = `"${get_env("STAGE")}${get_env("REGION")}"`
)

func TestEnvironments(t *testing.T) {
	for _, c := range []struct{ name, archive, want string }{
		{"nothing is read", module("a", "1") + workflow + "env: {STAGE: x}", "a@default"},
		{"keys", module("a", "{ dev = 1, live = 2 }[terraform.workspace]"), "a@dev in dev; a@live in live"},
		{"keys with a default", module("a", "lookup({ live = 2 }, terraform.workspace, 1)"), "a@default in default; a@live in live"},
		{"a comparison", module("a", `terraform.workspace != "live"`), "a@default in default; a@live in live"},
		{"files", module("a", `file("t/${terraform.workspace}.json")`) + "-- a/t/x.json --\n-- a/t/y.json --\n-- a/t/z.txt --\n", "a@x in x; a@y in y"},
		{"a part of the workspace is not it", module("a", `{ dev = 1 }[split("-", terraform.workspace)[0]]`), "a@default"},
		{"through a module", "-- a/main.tf --\nmodule \"m\" {\nsource = \"../m\"\nw = terraform.workspace\n}\n-- m/main.tf --\nvariable \"w\" { type = string }\nlocals { x = { p = 1 }[var.w] }", "a@p in p"},
		{"var files stay", module("a", `terraform.workspace == "app-live"`) + "-- a/live.tfvars --\n-- a/test.tfvars --\n", "a@live in app-live; a@test"},
		{"the default of get_env", unit("u", `get_env("STAGE", "dev") == "live"`), "u@dev STAGE=dev; u@live STAGE=live"},
		{"any other value stays unknown", unit("u", stage+` == "live"`), "u@default; u@live STAGE=live"},
		{"a switch is no environment", unit("u", `get_env("DEBUG", "") == "true"`), "u@default"},
		{"files of a unit", unit("u", `file("${get_env("STAGE")}.txt")`) + "-- u/a.txt --\n-- u/b.txt --\n", "u@a STAGE=a; u@b STAGE=b"},
		{"an input that picks", "-- u/terragrunt.hcl --\ninputs = { x = get_env(\"STAGE\") }\n-- u/main.tf --\nvariable \"x\" {}\nlocals { y = { a = 1 }[var.x] }", "u@a STAGE=a"},
		{"one value", unit("u", stage) + workflow + "env: {STAGE: 1.10}", "u@default STAGE=1.10"},
		{"a script without spaces", unit("u", stage) + workflow + "env: {STAGE: 东京生产环境第一号集群}", "u@default STAGE=东京生产环境第一号集群"},
		{"a matrix", unit("u", both) + workflow + `
env: {REGION: eu}
jobs:
  plan:
    strategy:
      matrix:
        stage: [dev, live, old]
        exclude: [{stage: old}]
        include: [{stage: qa}]
    env:
      STAGE: ${{ matrix.stage }}`, "u@dev REGION=eu STAGE=dev; u@live REGION=eu STAGE=live; u@qa REGION=eu STAGE=qa"},
		{"values that go together", unit("u", both) + workflow + `
jobs:
  plan:
    strategy: {matrix: {include: [{t: {s: dev, r: eu}}, {t: {s: live, r: eu}}, {t: {s: live, r: us}}, {t: {s: qa, r: eu}}]}}
    steps:
      - env: {STAGE: "${{ matrix.t.s }}", REGION: "${{matrix.t.r}}-1"}`,
			"u@dev REGION=eu-1 STAGE=dev; u@live-eu-1 REGION=eu-1 STAGE=live; u@live-us-1 REGION=us-1 STAGE=live; u@qa REGION=eu-1 STAGE=qa"},
		{"an expression hides a literal", unit("u", stage) + workflow + "env: {STAGE: x}\njobs:\n  a:\n    env:\n      STAGE: ${{ vars.STAGE }}", "u@default"},
		{"a job's directory", unit("a", stage) + unit("b", stage) + workflow + `
jobs:
  a: {env: {STAGE: x}, steps: [{uses: checkout}, {run: terragrunt plan, working-directory: a}]}
  b: {env: {STAGE: y}, defaults: {run: {working-directory: ./b}}, steps: [{run: terragrunt plan}]}`, "a@default STAGE=x; b@default STAGE=y"},
		{"a workflow of tests", unit("u", stage) + workflow + "name: terragrunt\nenv: {STAGE: x}\n-- .github/workflows/b.yml --\nenv: {STAGE: test}", "u@default STAGE=x"},
		{"a selected workspace", module("a", "terraform.workspace") + workflow + `
jobs:
  a:
    strategy: {matrix: {w: [x, y]}}
    steps: [{run: "tofu workspace select -or-create ${{ matrix.w }}"}, {run: "tofu workspace select pr-${{ github.ref }}"}]`, "a@x in x; a@y in y"},
		{"declared variables", "-- a/main.tf --\nvariable \"size\" {}\n" + workflow + "env: {TF_VAR_size: big, TF_VAR_other: x}", "a@default TF_VAR_size=big"},
		{"folders", unit("env/dev/a", stage) + unit("env/live/a", stage) + unit("env/box/a", stage) + workflow + "jobs: {a: {env: {STAGE: dev}}, b: {env: {STAGE: live}}}",
			"env/box/a@default STAGE=box; env/dev/a@default STAGE=dev; env/live/a@default STAGE=live"},
		{"GitLab", unit("u", both) + pipeline + `
include: [{local: /ci/more.yml}]
variables:
  REGION: {value: eu, description: x}
.base: &base {variables: {STAGE: dev}}
a: {extends: .base}
b:
  <<: *base
  variables: {NAME: li, STAGE: "${NAME}ve"}
c: {variables: {STAGE: $CI_COMMIT_REF_NAME}}
-- ci/more.yml --
spec: {inputs: {}}
---
d: {parallel: {matrix: [{STAGE: [qa]}]}}
e: {rules: [{if: x, variables: {STAGE: uat}}]}`,
			"u@dev REGION=eu STAGE=dev; u@live REGION=eu STAGE=live; u@qa REGION=eu STAGE=qa; u@uat REGION=eu STAGE=uat"},
		{"circles end", unit("u", stage) + pipeline + "include: .gitlab-ci.yml\na: &a {extends: a, <<: *a, variables: {STAGE: $STAGE}}", "u@default"},
		{"Atlantis", module("a", `terraform.workspace == "gone"`) + module("a/b", "terraform.workspace") + unit("u", stage) + `-- atlantis.yaml --
projects:
  - {dir: a, workspace: live}
  - {dir: ./a/}
  - {dir: u, workflow: w}
workflows:
  w: {plan: {steps: [init, {env: {name: STAGE, value: x}}]}}`, "a@default in default; a@live in live; a/b@default; u@default STAGE=x"},
		{"text stays text", unit("a [1],{b}", stage) + unit("c", "1") + workflow + `jobs: {a: {env: {STAGE: 'a"${b}\'}}, b: {env: {STAGE: "%{for} é"}}}`,
			`a [1],{b}@%{for} é STAGE=%{for} é; a [1],{b}@a"${b}\ STAGE=a"${b}\; c@default`},
		{"some roots of a folder", module("x/a", "{ p = 1 }[terraform.workspace]") + module("x/b,c", "{ p = 1 }[terraform.workspace]") + module("x/d", "1"),
			"x/a@p in p; x/b,c@p in p; x/d@default"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if s, got := initialise(t, c.archive); got != c.want {
				t.Errorf(" got %s\nwant %s\n%s", got, c.want, s.Text)
			}
		})
	}
}

func TestSecretsAreNotCopied(t *testing.T) {
	const name = "plain"
	for variable, secret := range map[string]string{
		"API_TOKEN": name, "DB_PASS": name, "sshKey": name, "TF_VAR_hidden": name, "A": "${{ env.MY_SECRET }}",
		"B": "ghp_" + "abc", "C": "postgres://u:" + name + "@db", "D": "Hunter2x9", "E": "9f86d081884c7d659a2f", "F": "https://x.test/?token=" + name,
	} {
		archive := unit("u", fmt.Sprintf("get_env(%q, %q) == %[2]q", variable, strings.ReplaceAll(secret, "${{ env.MY_SECRET }}", ""))) +
			"-- u/more.tf --\nvariable \"hidden\" { sensitive = true }\n" + workflow +
			fmt.Sprintf("env: {MY_SECRET: %s}\njobs: {a: {env: {%s: %q}}}", name, variable, secret)
		s, got := initialise(t, archive)
		if text := string(s.Text); got != "u@default" || strings.Contains(text, secret) || strings.Contains(text, name) {
			t.Errorf("%s = %s is copied: %s\n%s", variable, secret, got, text)
		}
	}
}

func TestABrokenPipelineIsNamed(t *testing.T) {
	s, got := initialise(t, unit("u", stage)+workflow+"env:\n  A: b\n\tSTAGE: y\n"+pipeline+"variables: {STAGE: x}")
	if len(s.Diagnostics) != 1 || s.Diagnostics[0].Range.Filename != ".github/workflows/a.yml" || s.Diagnostics[0].Range.Start.Line < 2 || got != "u@default STAGE=x" {
		t.Errorf("got %s, %v; want the other pipeline's value, and one warning with its line", got, s.Diagnostics)
	}
}
