package globalref_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/export"
	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/internal/testutil"
)

const saved = `
-- mein modul/größe.tf --
variable "größe" {}
module "m" { source = "acme/x/aws" }
resource "x" "r" {
  for_each = toset([for text in concat(var.größe, [local.text]) : chomp(text)]) # a heredoc keeps its line endings
  f        = module.m.o
}
locals {
  text = <<-EOT
    one
  EOT
}
-- mein modul/more.tf.json --
{"resource": {"x": {
  "j": {"f": "${var.größe[0]}"}}}}
-- mein modul/terraform.tfvars --
größe = [<<EOT
two
EOT
]
-- mein modul/.terraform/modules/modules.json --
{"Modules": [{"Key": "m", "Source": "registry.terraform.io/acme/x/aws", "Dir": ".terraform/modules/m"}]}
-- mein modul/.terraform/modules/m/main.tf --
output "o" { value = 1 }
`

func asJSON(t *testing.T, dir string) string {
	t.Helper()
	var out strings.Builder
	if err := export.JSON(&out, loadDir(t, dir, globalref.Options{Expand: true}).Graph()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := asJSON(t, filepath.Join(testutil.Dir(t, saved), "mein modul"))
	for name, resave := range map[string]func([]byte) []byte{
		"CRLF":             func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("\n"), []byte("\r\n")) },
		"byte-order mark":  func(b []byte) []byte { return append([]byte("\xef\xbb\xbf"), b...) },
		"no final newline": bytes.TrimSpace,
	} {
		fsys, dir := testutil.FS(saved), t.TempDir()
		for _, f := range fsys {
			f.Data = resave(f.Data)
		}
		if err := os.CopyFS(dir, fsys); err != nil {
			t.Fatal(err)
		}
		if got := asJSON(t, filepath.Join(dir, "mein modul")); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestAnyWayToNameTheDirectory(t *testing.T) {
	dir := testutil.Dir(t, saved)
	want := asJSON(t, filepath.Join(dir, "mein modul"))
	t.Chdir(dir)
	if err := os.Symlink("mein modul", "link"); err != nil {
		t.Skip(err)
	}
	for _, name := range []string{"mein modul", "./mein modul/", "link", "mein modul/.terraform/.."} {
		if got := asJSON(t, name); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}
