package roots_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/testutil/layouttest"
)

type files = layouttest.Files

func describeEnvironments(l *roots.Layout) string {
	var lines []string
	all, _ := l.Roots()
	for _, root := range all {
		for _, env := range l.Environments(root.Dir) {
			parts := slices.Concat([]string{root.Dir + "@" + env.Name}, env.VarFiles)
			for _, file := range env.BackendFiles {
				parts = append(parts, "backend="+file)
			}
			if env.Workspace != "" {
				parts = append(parts, "workspace="+env.Workspace)
			}
			for _, d := range env.Diagnostics {
				parts = append(parts, fmt.Sprintf("%s:%d", d.Code, d.Range.Start.Line))
			}
			lines = append(lines, strings.Join(parts, " "))
		}
	}
	return strings.Join(lines, "; ")
}

func TestEnvironments(t *testing.T) {
	const x = "x = 1"
	app, partial := files{"app/main.tf": layouttest.DeclaresX}, files{"app/main.tf": layouttest.DeclaresX + layouttest.Backend("s3")}
	for _, c := range []struct {
		name  string
		files files
		want  string
	}{
		{"automatic files", app.With(files{"app/terraform.tfvars": x, "app/a.auto.tfvars.json": "{}"}), "app@default"},
		{"by stem", app.With(files{"app/prod.tfvars": x, "app/envs/dev.tfvars.json": "{}"}), "app@dev app/envs/dev.tfvars.json; app@prod app/prod.tfvars"},
		{"by folder", app.With(files{"app/c/eu/terraform.tfvars": x, "app/c/us/app.tfvars": x}), "app@eu app/c/eu/terraform.tfvars; app@us app/c/us/app.tfvars"},
		{"one stem twice", app.With(files{"app/c/eu/prod.tfvars": x, "app/c/us/prod.tfvars": x}), "app@eu/prod app/c/eu/prod.tfvars; app@us/prod app/c/us/prod.tfvars"},
		{"one stem in two syntaxes", app.With(files{"app/a.tfvars": x, "app/a.tfvars.json": "{}"}), "app@a.tfvars app/a.tfvars; app@a.tfvars.json app/a.tfvars.json"},
		{"an inner root's file", app.With(files{"app/in/main.tf": "", "app/in/a.tfvars": x, "app/.old/b.tfvars": x}), "app@default; app/in@a app/in/a.tfvars"},
		{"a root at the top", files{"main.tf": layouttest.DeclaresX, "envs/a.tfvars": x}, ".@a envs/a.tfvars"},
		{
			"named for roots", app.With(files{"web/main.tf": "", "v/prod/app.tfvars": x, "v/prod/web.tfvars": "", "v/prod/common.tfvars": x, "v/dev/common.tfvars": x}),
			"app@prod v/prod/common.tfvars v/prod/app.tfvars; web@prod v/prod/common.tfvars v/prod/web.tfvars",
		},
		{
			"a module's name is no root's", files{"app/main.tf": `module "m" { source = "../common" }`, "common/main.tf": "", "v/a/app.tfvars": "", "v/a/common.tfvars": ""},
			"app@a v/a/common.tfvars v/a/app.tfvars",
		},
		{"the nearest root of a name", files{"a/db/main.tf": "", "b/db/main.tf": "", "a/v/prod/db.tfvars": ""}, "a/db@prod a/v/prod/db.tfvars; b/db@default"},
		{"a test's file of a root's name", app.With(files{"tests/modules/m/app.tfvars": "y = 1"}), "app@default"},
		{"and one that shares a variable", app.With(files{"tests/modules/m/app.tfvars": x + "\ny = 1\nz = 1"}), "app@default"},
		{"tests under a root", files{"main.tf": layouttest.DeclaresX, "tests/modules/m/a.tfvars": "y = 1", "c/eu/west/b.tfvars": x}, ".@b c/eu/west/b.tfvars"},
		{"a folder that serves links", files{"app/v.tf": "-> ../v/v.tf", "v/v.tf": layouttest.DeclaresX, "v/prod/app.tfvars": x}, "app@prod v/prod/app.tfvars"},
		{"a root that serves links", files{"a/main.tf": "-> ../b/main.tf", "b/main.tf": layouttest.DeclaresX, "b/terraform.tfvars": x}, "a@default; b@default"},
		{
			"a computed source", files{"app/main.tf": layouttest.DeclaresX + `module "m" { source = "../m/${var.x}" }`, "app/p.tfvars": `x = "a"`, "m/a/main.tf": "", "m/b/main.tf": ""},
			"app@p app/p.tfvars; m/b@default",
		},
		{
			"backend files", partial.With(files{"app/prod.tfvars": x, "app/prod-eu.tfvars": x, "app/b/prod.s3.tfbackend": "", "app/backend-prod-eu.conf": "", "app/nginx.conf": "a = 1"}),
			"app@prod app/prod.tfvars backend=app/b/prod.s3.tfbackend; app@prod-eu app/prod-eu.tfvars backend=app/backend-prod-eu.conf",
		},
		{"backend settings in a tfvars file", partial.With(files{"app/backend.tfvars": `key = "a"`}), "app@default backend=app/backend.tfvars"},
		{"a shared backend file", partial.With(files{"backend.hcl": `bucket = "a"`}), "app@default backend=backend.hcl"},

		{"var_files alone", app.With(files{"app/a.tfvars": x, "app/b.tfvars": x, roots.SettingsFile: layouttest.Settings("app", `var_files = ["a.tfvars"]`)}), "app@default app/a.tfvars"},
		{"workspace alone", app.With(files{"app/a.tfvars": x, roots.SettingsFile: layouttest.Settings("app", `workspace = "${name}-${environment}"`)}), "app@a app/a.tfvars workspace=app-a"},
		{
			"from a file", files{"s/app/main.tf": "", "app.json": `["b", 7, "b"]`, roots.SettingsFile: layouttest.Settings("s/*", `environments = jsondecode(file("../../${name}.json"))`, `env_vars = { TF_WORKSPACE = dir }`)},
			"s/app@7 workspace=s/app; s/app@b workspace=s/app",
		},
		{"no such file", app.With(files{roots.SettingsFile: layouttest.Settings("app", `var_files = [`, `"a.tfvars",`, `"../../b.tfvars"]`)}), "app@default settings-unmatched:4 settings-unmatched:5"},
		{
			"one environment fails", app.With(files{roots.SettingsFile: layouttest.Settings("app", `environments = ["a", "b"]`, `workspace = { a = "w" }[environment]`)}),
			"app@a workspace=w; app@b invalid-settings:4",
		},
		{"no list", app.With(files{roots.SettingsFile: layouttest.Settings("app", `environments = "a"`)}), "app@default invalid-settings:3"},
		{"no name", app.With(files{roots.SettingsFile: layouttest.Settings("app", `environments = [""]`)}), "app@default invalid-settings:3"},
		{"impure", app.With(files{roots.SettingsFile: layouttest.Settings("app", `environments = [timestamp()]`)}), "app@default invalid-settings:3"},
		{"outside", app.With(files{roots.SettingsFile: layouttest.Settings("app", `environments = [file("../../a")]`)}), "app@default invalid-settings:3"},
		{"too many", app.With(files{roots.SettingsFile: layouttest.Settings("app", `environments = range(1001)`)}), "app@default too-many-environments:3"},
		{
			"runaway", app.With(files{roots.SettingsFile: layouttest.Settings("app", `environments = flatten(setproduct(range(999), range(999), range(999)))`)}),
			"app@default invalid-settings:3",
		},
	} {
		if got := describeEnvironments(c.files.Layout(t)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestFilesThatMayBeRead(t *testing.T) {
	l := files{
		"s/app/main.tf": layouttest.DeclaresX, "s/web/main.tf": layouttest.DeclaresX, "s/web/a.tfvars": "x = 1", "s/app/a.tf": "", "s/app/a.tofu": "",
		"shared.tfvars": "x = 1", "config/shared.tfvars": "x = 1", "other.tfvars": "y = 1", "tests/a/b/c.tfvars": "x = 1",
		"v/prod/web.tfvars": "x = 1", "v/prod/common.tfvars": "x = 1",
	}.Layout(t)
	for file, want := range map[string][2]bool{ // whether app may read it, and whether any root does
		"shared.tfvars": {true, true}, "config/shared.tfvars": {true, true}, "v/prod/common.tfvars": {true, true},
		"s/web/a.tfvars": {false, true}, "v/prod/web.tfvars": {false, true},
		"other.tfvars": {}, "tests/a/b/c.tfvars": {}, "absent.tfvars": {}, "s/app/a.tf": {}, "b/prod.tfbackend": {}, "env.hcl": {},
	} {
		if got := [2]bool{l.MayRead("s/app", file), l.Accounts(file)}; got != want || !l.IsTerraformFile(file) {
			t.Errorf("%s: got %v, %v; want %v, true", file, got, l.IsTerraformFile(file), want)
		}
	}
	for _, file := range []string{"s/app/main.tf", "README.md", ".tflint.hcl", "a/.terraform.lock.hcl", "a.tftest.hcl", "nginx.conf"} {
		if l.IsTerraformFile(file) {
			t.Errorf("%s must not need accounting for", file)
		}
	}
}

func TestPairEnvironments(t *testing.T) {
	app := files{"app/main.tf": layouttest.DeclaresX}
	listed := app.With(files{roots.SettingsFile: layouttest.Settings("app", `environments = jsondecode(file("list.json"))`)})
	for _, c := range []struct {
		name       string
		base, head files
		want       string
	}{
		{"new and deleted", app.With(files{"app/a.tfvars": "", "app/b.tfvars": ""}), app.With(files{"app/b.tfvars": "", "app/c.tfvars": ""}), "a>- b>b ->c"},
		{"the first var file", app, app.With(files{"app/a.tfvars": ""}), "->a default>default"},
		{"the last var file", app.With(files{"app/a.tfvars": ""}), app, "a>- default>default"},
		{"a longer name", app.With(files{"app/eu/a.tfvars": ""}), app.With(files{"app/eu/a.tfvars": "", "app/us/a.tfvars": ""}), "a>eu/a ->us/a"},
		{"a list that grows", listed.With(files{"app/list.json": `["a"]`}), listed.With(files{"app/list.json": `["a", "b"]`}), "a>a ->b"},
		{"a list that is new", listed, listed.With(files{"app/list.json": `["a"]`}), "a>a"},
		{"a list that breaks", listed.With(files{"app/list.json": `["a"]`}), listed.With(files{"app/list.json": `[`}), "->default"},
	} {
		var got []string
		for _, p := range roots.PairEnvironments(c.base.Layout(t), "app", c.head.Layout(t), "app") {
			none := &roots.Environment{Name: "-"}
			got = append(got, cmp.Or(p.Base, none).Name+">"+cmp.Or(p.Head, none).Name)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestBadValuesFailTheirEnvironmentAlone(t *testing.T) {
	f := files{
		"app/main.tf":       "variable \"x\" {\n type = number\n}",
		"app/broken.tfvars": "\nx = = 1", "app/misfit.tfvars": "\n\nx = \"a\"", "app/saved.tfvars": "\ufeffx = 1\r\n",
		"v/shared/app.tfvars": "x = 1", "v/shared/common.tfvars": "y = 1",
	}
	for name, line := range map[string]int{"broken": 2, "misfit": 3, "saved": 0, "shared": 0} {
		root := f.Load(t, "app", name)
		got := 0
		for _, d := range slices.Concat(root.InputErrors(), root.InputDiagnostics) {
			got = cmp.Or(got, d.Range.Start.Line)
		}
		if got != line {
			t.Errorf("%s: got a diagnostic at line %d, want %d", name, got, line)
		}
	}
}

func TestReadsWorkspace(t *testing.T) {
	reads := files{"app/main.tf": `module "m" { source = "./m" }`, "app/m/main.tf": `locals { w = terraform.workspace }`}
	named := reads.With(files{roots.SettingsFile: layouttest.Settings("app", `workspace = "w"`)})
	if got := fmt.Sprint(reads.Load(t, "app", "").ReadsWorkspace(), named.Load(t, "app", "").ReadsWorkspace(), files{"app/main.tf": ""}.Load(t, "app", "").ReadsWorkspace()); got != "true false false" {
		t.Errorf("got %s", got)
	}
}
