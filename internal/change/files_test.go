package change_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
)

// The sources are written as in constructs_test.go.

func TestFilesThatAPlanMayRead(t *testing.T) {
	const archive = `R { input = data.archive_file.z.output_md5 }; data "archive_file" "z" {; source_dir = path.module; `
	rows := []struct {
		want   outcome
		source string
	}{
		{isPlanned, archive + `}; -- README.md --; «1¦2»`},
		{isPlanned, archive + `}; -- other.tf --; # «1¦2»`},
		{isPlanned, archive + `excludes = ["docs"]; }; -- a.md --; «1¦2»`},
		{hasNoEffect, archive + `excludes = ["**/*.md"]; }; -- README.md --; «1¦2»`},
		{hasNoEffect, archive + `excludes = ["docs"]; }; -- docs/a.md --; «1¦2»`},
		{isPlanned, `variable "v" {}; R { input = file(var.v) }; -- README.md --; «1¦2»`},
		{hasNoEffect, `variable "v" { default = "a" }; R { input = file(var.v) }; -- a --; -- README.md --; «1¦2»`},
		{hasNoEffect, `variable "v" {}; R { input = jsondecode(file(var.v)) }; -- README.md --; «1¦2»`},
		{hasNoEffect, `variable "v" {}; R { input = file("data/${var.v}") }; -- README.md --; «1¦2»`},

		// An argument whose name does not say that it is a path.
		{isPlanned, `resource "x_y" "r" { template = "${path.module}/a" }; -- a --; «1¦2»`},
		{isPlanned, `resource "x_y" "r" { template = "./a" }; -- a --; «1¦2»`},
		{isPlanned, `locals { a = abspath("${path.root}/a") }; resource "x_y" "r" { values = [local.a] }; -- a --; «1¦2»`},
		{isPlanned, `R { input = data.external.e.result }; data "external" "e" { program = ["sh", "-c", "cat ${path.module}/a | jq"] }; -- a --; «1¦2»`},
		{hasNoEffect, `resource "x_y" "r" { name = "a" }; -- a --; «1¦2»`},
		{hasNoEffect, `R { input = "${path.module}/a" }; -- a --; «1¦2»`},
		{hasNoEffect, `R {; provisioner "local-exec" { command = "${path.module}/a" }; }; -- a --; «1¦2»`},

		// Links.
		{isPlanned, `R { input = fileset("f", "*/*") }; -- f/more --; LINK ../extra; -- extra/«a¦b» --`},
		{isPlanned, `R { input = [for f in fileset("f", "**") : file("f/${f}")] }; -- f/more --; LINK ../extra; -- extra/a --; «1¦2»`},
		{isPlanned, `resource "x_y" "r" { source_dir = "f" }; -- f/more --; LINK ../extra; -- extra/a --; «1¦2»`},
		{isPlanned, `R { input = fileset("f", "**") }; -- f/round --; LINK .; -- f/«a¦b» --`},
	}
	var sources []string
	for _, r := range rows {
		sources = append(sources, r.source)
	}
	for i, root := range compareEach(t, sources) {
		if got, _ := root.outcome(); got != rows[i].want {
			t.Errorf("%s\n\tgot %s, want %s", rows[i].source, got, rows[i].want)
		}
	}
}

func TestCodeThatOnlyTheBaseReadsAsAFile(t *testing.T) {
	root := compareEach(t, []string{`R { input = file("«a¦b».tf") }; -- a.tf --; # «1¦2»; -- b.tf --; # 2`})[0]
	if got, _ := root.outcome(); got != isPlanned {
		t.Errorf("got %s, want %s", got, isPlanned)
	}
}

func TestEditsInDataFiles(t *testing.T) {
	const (
		yaml   = `R { input = yamldecode(file("d.yaml")) }; -- d.yaml --; `
		json   = `R { input = jsondecode(file("d.json")) }; -- d.json --; `
		secret = `; -- d.yaml --; a: 1; hidden: «1¦2»`
	)
	var many strings.Builder
	for i := range 60 {
		fmt.Fprintf(&many, ";   k%d: «1¦2»", i)
	}
	rows := [][2]string{
		{`changed .a.b:2, changed .c[1]:5`, yaml + `a:;   b: «1¦2»; c:; - 1; - «2¦3»`},
		{`added .c:3, removed .gone:2 in the base`, yaml + `a: 1; «gone: 1¦# nothing»; «¦c: 1»`},
		{`changed .a:1`, yaml + `a: «1¦"1"»`},
		{`changed ["a b"]:2`, yaml + "\ufeffa: 1\r; a b: «1¦2»\r"},
		{`changed .a.b:2`, yaml + `a: &x;   b: «1¦2»; c: *x`},
		{`changed [1].a:3`, `R { input = file("d.yml") }; -- d.yml --; a: 1; ---; a: «1¦2»`},
		{`changed .a.b:3`, json + `{; "a": {; "b": «1¦2»}}`},
		{`added [1]:2`, json + `[1«¦,; 2»]`},
		{`changed .big:2, changed .other:62`, yaml + `big:` + many.String() + `; other: «1¦2»`},

		// With no key to name, it is the first line that differs.
		{`changed :2`, yaml + `a: 1; # «1¦2»`},
		{`changed :2`, `R { input = file("d.json") }; -- d.json --; {; «a¦b»`},
		{`changed :3`, `R { input = file("d.sh") }; -- d.sh --; a; b; «c¦d»`},
		{`changed :2`, `R { input = sensitive(yamldecode(file("d.yaml"))) }` + secret},
		{`changed :2`, `locals { d = yamldecode(file("d.yaml")) }; R { input = sensitive(local.d) }` + secret},
		{`changed :2`, `output "o" {; value = file("d.yaml"); sensitive = true; }` + secret},
		{`changed :2`, `module "m" {; source = "./m"; v = file("d.yaml"); }; -- m/main.tf --; variable "v" { sensitive = true }` + secret},
		{`changed :2`, `module "m" {; source = "./m"; v = sensitive(file("d.yaml")); }; -- m/main.tf --; variable "v" {}` + secret},
		{`changed :2`, `module "m" {; source = "acme/a/x"; v = sensitive(file("d.yaml")); }` + secret},
		{`changed :2`, `resource "kubernetes_secret" "s" { data = yamldecode(file("d.yaml")) }` + secret},
		{`changed :2`, `data "sops_file" "s" { source_file = "d.yaml" }` + secret + `; sops: {}`},
	}
	var sources []string
	for _, r := range rows {
		sources = append(sources, r[1])
	}
	for i, root := range compareEach(t, sources) {
		var got []string
		for _, e := range root.Edits {
			got = append(got, fmt.Sprintf("%s %s:%d", e.Action, e.Ref.Path, e.Line)+map[bool]string{true: " in the base"}[e.InBase])
		}
		if strings.Join(got, ", ") != rows[i][0] {
			t.Errorf("%s\n\tgot %q, want %s", rows[i][1], got, rows[i][0])
		}
	}
}

func TestAKeyOfADataFileCausesItsOwnInstance(t *testing.T) {
	root := compareEach(t, []string{`R {; for_each = yamldecode(file("d.yaml")); input = each.value; }; -- d.yaml --; a: «1¦2»; b: «1¦2»`})[0]
	var got []string
	for _, a := range root.Plans[0].Changes {
		for _, cause := range a.Causes {
			got = append(got, a.Address.String()+" "+cause.Ref.String())
		}
	}
	const want = `terraform_data.r["a"] file["d.yaml"].a, terraform_data.r["b"] file["d.yaml"].b`
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestLineEndingsOfACheckout(t *testing.T) {
	const source = "resource \"terraform_data\" \"r\" {\n  input = <<EOT\none\nEOT\n}\n"
	crlf := strings.ReplaceAll(source, "\n", "\r\n")
	for _, test := range []struct {
		name, committed, autocrlf, attributes string
		changes                               int
	}{
		{"no conversion", source, "false", "", 1},
		{"autocrlf", source, "true", "", 0},
		{"autocrlf on input", source, "input", "", 0},
		{"an attribute", source, "false", "*.tf eol=crlf", 0},
		{"an automatic attribute", source, "false", "* text=auto", 0},
		{"an attribute against autocrlf", source, "true", "*.tf -text", 1},
		{"committed with them", crlf, "true", "", 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			repo := gittest.New(t)
			write := func(name, content string) {
				if err := os.WriteFile(filepath.Join(repo.Dir, name), []byte(content), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			write("main.tf", test.committed)
			write(".gitattributes", test.attributes)
			repo.Commit()
			repo.Git("config", "core.autocrlf", test.autocrlf)
			write("main.tf", crlf+"# An edit, so that the file is read from disk.\r\n")
			pair, err := roots.Open(t.Context(), roots.Request{Dir: repo.Dir, Base: "HEAD"})
			if err != nil {
				t.Fatal(err)
			}
			defer pair.Close()
			if got := len(planOne(t, pair).Changes); got != test.changes {
				t.Errorf("got %d changes, want %d", got, test.changes)
			}
		})
	}
}

func TestPlacesInGeneratedFiles(t *testing.T) {
	const (
		generate = `-- terragrunt.hcl --; generate "g" {; path = "g.tf"; if_exists = "overwrite"; contents = `
		lines    = `; locals { lines = "# 1\n# 2\n# 3" }`
		resource = `R {; input = «1¦2»; }`
	)
	rows := [][2]string{
		{"terragrunt.hcl:6", generate + `<<EOT; ` + resource + `; EOT; }`},
		{"terragrunt.hcl:7", generate + `<<EOT; ${local.lines}; ` + resource + `; EOT; }` + lines},
		{"terragrunt.hcl:4", generate + `templatefile("g.tpl", {}); }; -- g.tpl --; #; #; #; ` + resource},
		{"terragrunt.hcl:4", generate + `"\n\nlocals {\n a = «1¦2»\n}\n"; }`},
		{"g.txt:2", generate + `file("g.txt"); }; -- g.txt --; ` + resource},
	}
	var sources []string
	for _, r := range rows {
		sources = append(sources, "; "+r[1])
	}
	for i, root := range compareEach(t, sources) {
		var got []string
		for _, e := range root.Edits {
			if e.Ref.Object.Kind != addrs.File {
				got = append(got, fmt.Sprintf("%s:%d", filepath.Base(e.File), e.Line))
			}
		}
		if strings.Join(got, ", ") != rows[i][0] {
			t.Errorf("%s\n\tgot %q, want %s", rows[i][1], got, rows[i][0])
		}
	}
}
