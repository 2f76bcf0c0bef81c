package refactor_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/testutil"
)

const toExtract = `variable "size" {
  description = "How big."
  default     = 1
}

# The disk.
resource "terraform_data" "disk" {
  input = [var.size, <<-EOT
    text
  EOT
  ]
}

output "id" { value = terraform_data.disk.id }`

// However a file is saved, the result is the clean file's, saved in the same way.
func TestSavedFormsAreKept(t *testing.T) {
	run := func(content string) map[string]string {
		top := repository(t, "")
		if err := os.WriteFile(filepath.Join(top, "main.tf"), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		for _, args := range []string{"var.size var.gigabytes", "terraform_data.disk module.m --source ./m", "output.id output.disk_id"} {
			if transcript, written := move(t, top, strings.Fields(args)...); !written {
				t.Fatalf("mv %s of %q: %s", args, content, transcript)
			}
		}
		files := map[string]string{}
		names, _ := fs.Glob(os.DirFS(top), "*.tf")
		inModule, _ := fs.Glob(os.DirFS(top), "m/*.tf")
		for _, name := range append(names, inModule...) {
			data, _ := os.ReadFile(filepath.Join(top, name))
			files[name] = string(data)
		}
		return files
	}
	clean := run(toExtract + "\n")
	for form, tc := range map[string]struct {
		save    func(string) string
		spreads bool // to the new files
	}{
		"CRLF":            {func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }, true},
		"byte-order mark": {save: func(s string) string { return "\xef\xbb\xbf" + s }},
		"no last newline": {save: func(s string) string { return strings.TrimSuffix(s, "\n") }},
	} {
		got := run(tc.save(toExtract + "\n"))
		for name, want := range clean {
			if tc.spreads || name == "main.tf" {
				want = tc.save(want)
			}
			if got[name] != want {
				t.Errorf("%s: %s is %q, want %q", form, name, got[name], want)
			}
		}
	}
	if len(clean) != 5 {
		t.Errorf("got the files %q", clean)
	}
}

func TestNothingOutsideIsWritten(t *testing.T) {
	outside := testutil.Dir(t, "-- shared.tf --\noutput \"id\" { value = terraform_data.a.id }\n")
	top := repository(t, `-- main.tf --
resource "terraform_data" "a" {}
resource "terraform_data" "b" {}
module "vendored" { source = "./vendored" }
-- vendored/.git --
-- vendored/main.tf --
variable "x" { default = 1 }
`)
	if err := os.Symlink(outside, filepath.Join(top, "away")); err != nil {
		t.Fatal(err)
	}
	check := func(args, want string) {
		if transcript, written := move(t, top, strings.Fields(args)...); written || !strings.Contains(transcript, want) {
			t.Errorf("mv %s gives %s, want %q", args, transcript, want)
		}
	}
	check("terraform_data.b module.m --source ./away/m", "outside the repository")
	check("module.vendored.var.x module.vendored.var.y", "another repository")
	if err := os.Symlink(filepath.Join(outside, "shared.tf"), filepath.Join(top, "shared.tf")); err != nil {
		t.Fatal(err)
	}
	check("terraform_data.a terraform_data.c", "Cannot read shared.tf")
}
