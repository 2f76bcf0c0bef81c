package terragrunt

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/testutil"
)

const neighbours = `
-- live/state/terragrunt.hcl --
terraform { source = "../../state" }
-- state/main.tf --
output "id" { value = 1 }
-- live/unit/a.txt --
a
-- live/unit/now.tftpl --
${timestamp()}
-- live/values/a.tfvars --
a = 1
-- live/target.txt --
a
`

func TestRootIsSharedOnlyWhereAllThatItReadIsTheSame(t *testing.T) {
	const mocked = `dependency "s" {
  config_path  = "../state"
  mock_outputs = { more = 1 }
  mock_outputs_merge_with_state = true
}
inputs = { a = dependency.s.outputs.more }`
	for _, c := range []struct {
		name, unit    string
		file, content string // in the other revision
		isShared      bool
	}{
		{"a file that is not read", `inputs = { a = 1 }`, "live/unit/a.txt", "b", true},
		{"a new file elsewhere", `inputs = { a = 1 }`, "docs/new.md", "b", true},
		{"the value of a dependency's output", mocked, "state/main.tf", `output "id" { value = 2 }`, true},
		{"a file of the source", `inputs = { a = 1 }`, "module/main.tf", "", false},
		{"a new file in the source", `inputs = { a = 1 }`, "module/new.tf", "", false},
		{"a data file", `inputs = { a = file("a.txt") }`, "live/unit/a.txt", "b", false},
		{"the target of a link", `inputs = { a = file("../link.txt") }`, "live/target.txt", "b", false},
		{"a file that was missing", `inputs = { a = fileexists("../b.txt") }`, "live/b.txt", "", false},
		{"a new match", `inputs = { a = fileset("../values", "*") }`, "live/values/b.tfvars", "", false},
		{"a new file that an unknown may name", `inputs = { a = read_tfvars_file("../values/${get_env("E")}.tfvars") }`, "live/values/b.tfvars", "", false},
		{"a new output in the place of a mock", mocked, "state/more.tf", `output "more" { value = 2 }`, false},
		{"a dependency that leads back", mocked, "live/state/terragrunt.hcl", "terraform { source = \"../../state\" }\ndependencies { paths = [\"../unit\"] }", false},
		{"the time", `inputs = { a = timestamp() }`, "docs/new.md", "", false},
		{"the time in a template", `inputs = { a = templatefile("now.tftpl", {}) }`, "docs/new.md", "", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			revision := func() (*Repository, fstest.MapFS) {
				files := testutil.FS("-- live/unit/terragrunt.hcl --\n" + source + c.unit + module + neighbours)
				files["live/link.txt"] = &fstest.MapFile{Data: []byte("target.txt"), Mode: fs.ModeSymlink}
				return &Repository{Loader: config.NewLoader(config.Source{FS: files}, nil), Top: "."}, files
			}
			base, _ := revision()
			head, files := revision()
			files[c.file] = &fstest.MapFile{Data: []byte(c.content)}
			root, err := base.SharedRoot("live/unit", Options{})
			if err != nil {
				t.Fatal(err)
			}
			shared, isShared := root.In(head)
			if isShared != c.isShared {
				t.Fatalf("with %s edited, shared = %v, want %v", c.file, isShared, c.isShared)
			}
			if !isShared {
				return
			}
			loaded, err := shared.Load(analysis.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if got, _ := loaded.Config.ReadFile(c.file); string(got) != c.content {
				t.Errorf("the shared root reads %q from %s, want the head's %q", got, c.file, c.content)
			}
		})
	}
}
