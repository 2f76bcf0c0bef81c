package roots

import (
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/internal/config"
)

const fullSettings = `format_version = 1
fail_on        = ["cycle"]

roots {
  include = ["./modules/*/"]
  ignore  = ["**/examples/**", "modules/{old,older}", "*"]
}

root "envs/*" {
  var_files = ["../common.tfvars"]
}
root "envs/prod" {
  var_files = ["prod.tfvars"]
}
root "." {
  var_files = ["top.tfvars"]
}
`

func settingsFrom(dir, src string) (Settings, hcl.Diagnostics) {
	fsys := fstest.MapFS{path.Join(dir, SettingsFile): {Data: []byte(src)}}
	return loadSettings(fsys, dir, []string{"cycle", "removed"})
}

func TestSettingsAreOptional(t *testing.T) {
	s, diags := loadSettings(fstest.MapFS{}, ".", nil)
	if len(diags) > 0 || !s.IsRoot("a", true) || s.IsRoot("a", false) || len(s.blocksFor("a")) > 0 {
		t.Errorf("got %+v, %v; want settings that change nothing", s, diags)
	}
}

func TestSettingsChooseRootsAndVarFiles(t *testing.T) {
	for _, base := range []string{".", "infra [eu]"} {
		s, diags := settingsFrom(base, fullSettings)
		if len(diags) > 0 || !slices.Equal(s.FailOn, []string{"cycle"}) {
			t.Fatalf("got %+v, %v", s, diags)
		}
		for _, c := range []struct {
			dir              string
			discovered, root bool
			varFiles         []string
		}{
			{".", true, true, []string{"top.tfvars"}},
			{"scratch", true, false, nil},
			{"envs/dev", true, true, []string{"envs/common.tfvars"}},
			{"envs/prod", true, true, []string{"envs/common.tfvars", "envs/prod/prod.tfvars"}},
			{"envs/prod/inner", false, false, nil},
			{"modules/net", false, true, nil},
			{"modules/old", true, false, nil},
			{"modules/net/examples", true, false, nil},
			{"modules/net/examples/a/b", true, false, nil},
		} {
			dir := path.Join(base, c.dir)
			fsys := fstest.MapFS{}
			for i, file := range c.varFiles {
				c.varFiles[i] = path.Join(base, file)
				fsys[c.varFiles[i]] = &fstest.MapFile{}
			}
			l := layoutIn(config.NewLoader(config.Source{FS: fsys}, nil), ".", base)
			l.Settings = s
			if root, files := s.IsRoot(dir, c.discovered), l.Environments(dir)[0].VarFiles; root != c.root || !slices.Equal(files, c.varFiles) {
				t.Errorf("%s: got %v, %q; want %v, %q", dir, root, files, c.root, c.varFiles)
			}
		}
	}
}

func TestSettingsStopAtTheirDirectory(t *testing.T) {
	s, _ := settingsFrom("infra", "format_version = 1\nroots { ignore = [\"**\"] }")
	for dir, want := range map[string]bool{"infra": false, "infra/a": false, "infra2": true, ".": true} {
		if got := s.IsRoot(dir, true); got != want {
			t.Errorf("IsRoot(%q) = %v, want %v", dir, got, want)
		}
	}
}

func TestSettingsAsPeopleSaveThem(t *testing.T) {
	describe := func(s Settings) string {
		return fmt.Sprint(s.FailOn, s.include, s.ignore, len(s.blocksFor("envs/prod")), len(s.blocks))
	}
	want, _ := settingsFrom(".", fullSettings)
	for name, src := range map[string]string{
		"byte-order mark":  "\ufeff" + fullSettings,
		"CRLF":             strings.ReplaceAll(fullSettings, "\n", "\r\n"),
		"no final newline": strings.TrimSpace(fullSettings),
	} {
		if got, diags := settingsFrom(".", src); len(diags) > 0 || describe(got) != describe(want) {
			t.Errorf("%s: got %+v, %v; want %+v", name, got, diags, want)
		}
	}
}

func TestSettingsErrorsAreLocated(t *testing.T) {
	const v1 = "format_version = 1\n"
	for _, c := range []struct{ name, src, want string }{
		{"empty", "", "1:1 Missing format version"},
		{"newer", "future = 1\nformat_version = 2", "2:18 Newer format version"},
		{"quoted version", `format_version = "1"`, "1:18 Invalid format version"},
		{"older", "format_version = 0", "1:18 Invalid format version"},
		{"unknown keys", v1 + "failon = []\nother = 1\nrots {}", "2:1 Unsupported argument; 3:1 Unsupported argument; 4:1 Unsupported block type"},
		{"unknown inner key", v1 + "roots {\n  exclude = []\n}", "3:3 Unsupported argument"},
		{"unknown kind", v1 + `fail_on = ["cycle", "cycles"]`, "2:21 Unknown kind of finding"},
		{"no list", v1 + `fail_on = "cycle"`, "2:11 List required"},
		{"no strings", v1 + `fail_on = [null, "a${b}"]`, "2:12 String required; 2:18 String required"},
		{"patterns", v1 + `roots { ignore = ["[", "../a", "/a", ""] }`, "2:19 Invalid pattern; 2:24 Invalid pattern; 2:32 Invalid pattern; 2:38 Invalid pattern"},
		{"no label", v1 + "root {}", "2:6 Missing pattern for root"},
		{"absolute var file", v1 + `root "a" { var_files = ["/a"] }`, "2:25 Invalid var file"},
		{"unknown name", v1 + `root "a" { workspace = var.x }`, "2:24 Unknown name"},
		{"environment in environments", v1 + `root "a" { environments = [environment] }`, "2:28 Unknown name"},
		{"syntax", v1 + "roots {", "2:7 Unclosed configuration block"},
		{"lone carriage returns", "format_version = 1\rroots {}\r", "1:1 Lines end in a lone carriage return"},
		{"deep", v1 + "fail_on = " + strings.Repeat("[", 200_000), "1:1 Unreadable file"},
		{"large", v1 + strings.Repeat("\n", maxSettingsSize), "1:1 Unreadable file"},
	} {
		s, diags := settingsFrom("dir", c.src)
		var got []string
		for _, d := range diags {
			if d.Subject.Filename != "dir/.refgraph.hcl" {
				t.Errorf("%s: located in %q", c.name, d.Subject.Filename)
			}
			got = append(got, fmt.Sprintf("%d:%d %s", d.Subject.Start.Line, d.Subject.Start.Column, d.Summary))
		}
		if strings.Join(got, "; ") != c.want || !reflect.DeepEqual(s, Settings{}) {
			t.Errorf("%s: got %+v, %q; want zero settings and %q", c.name, s, got, c.want)
		}
	}
}

func TestSettingsThatAreNoFile(t *testing.T) {
	for name, file := range map[string]*fstest.MapFile{
		"FIFO":        {Mode: fs.ModeNamedPipe},
		"broken link": {Mode: fs.ModeSymlink, Data: []byte("absent")},
	} {
		_, diags := loadSettings(fstest.MapFS{SettingsFile: file}, ".", nil)
		if len(diags) != 1 || diags[0].Summary != "Unreadable file" {
			t.Errorf("%s: got %v, want an unreadable file", name, diags)
		}
	}
}

// Whatever the settings say, a root keeps an environment, and its var files lie in the repository.
func FuzzSettings(f *testing.F) {
	f.Add(fullSettings)
	f.Add(`format_version = 1
root "**" {
  environments = jsondecode(file("../${name}.json"))
  var_files    = [for n in [environment] : "${n}.tfvars"]
}`)
	f.Add(`format_version = 1
root "app" {
  workspace = upper(dir)
  env_vars  = { TF_VAR_x = environment, A = null }
}`)
	f.Fuzz(func(t *testing.T, src string) {
		s, diags := settingsFrom(".", src)
		if diags.HasErrors() {
			return
		}
		fsys := fstest.MapFS{"app/main.tf": {Data: []byte(`variable "x" {}`)}, "app/a.tfvars": {Data: []byte("x = 1")}, "app.json": {Data: []byte(`["a", "b"]`)}}
		l := layoutIn(config.NewLoader(config.Source{FS: fsys}, nil), ".", ".")
		l.Settings = s
		environments := l.Environments("app")
		if len(environments) == 0 || len(environments) > maxEnvironments {
			t.Fatalf("got %d environments", len(environments))
		}
		for _, env := range environments {
			if slices.ContainsFunc(env.VarFiles, func(file string) bool { return !l.Has(file) }) {
				t.Errorf("%s has the var files %q", env.Name, env.VarFiles)
			}
		}
	})
}

func loadSettings(fsys fs.FS, dir string, kinds []string) (Settings, hcl.Diagnostics) {
	return layoutIn(config.NewLoader(config.Source{FS: fsys}, nil), ".", dir).findSettings(Request{Kinds: kinds})
}
