package query

import (
	"strings"
	"testing"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/testutil"
)

func quoterOf(archive string) *Quoter {
	return NewQuoter(config.Source{FS: testutil.FS(archive)}, ".", providers.Embedded().For(nil).Resource)
}

// In each case, every SECRET must be hidden and every SHOWN quoted.
func TestExcerptsHoldNoSecret(t *testing.T) {
	for name, archive := range map[string]string{
		"arguments, by the provider's facts": `-- main.tf --
resource "aws_db_instance" "d" {
  identifier = "SHOWN-${var.a}"
  password   = "SECRET-${var.SHOWN}-SECRET"
  provisioner "local-exec" { command = "login SECRET" }
}
resource "aws_mq_broker" "b" {
  user {
    username = "SHOWN"
    password = <<-EOT
      SECRET ${var.SHOWN}
      SECRET
    EOT
  }
  dynamic "user" {
    for_each = { SECRET = "SECRET" }
    content { password = "SECRET" }
  }
}`,
		"types without facts": `-- main.tf --
terraform {
  required_version = "SHOWN"
  required_providers { aws = { source = "other/aws" } }
  backend "s3" { secret_key = "SECRET" }
}
provider "aws" { secret_key = "SECRET" }
resource "aws_db_instance" "d" { identifier = "SECRET" }
resource "acme_key" "SHOWN" {
  for_each = toset(["SHOWN"])
  nested { key = ["SECRET", var.SHOWN] }
}
data "http" "h" { request_headers = { Authorization = "SECRET" } }
ephemeral "acme_key" "e" { key = "SECRET" }`,
		"the sensitive function": `-- main.tf --
locals { a = ["SHOWN é", sensitive({ SECRET = "é SECRET" }), core::sensitive("SECRET${var.SHOWN}")] }`,
		"outputs": `-- main.tf --
output "a" { value = "SHOWN" }
output "b" {
  value     = "SECRET"
  sensitive = true
}
output "c" { value = "SECRET" }
-- override.tf --
output "b" { value = "SECRET" }
output "c" { sensitive = true }`,
		"calls": `-- main.tf --
locals { base = "git::https://u:SECRET@SHOWN/a.git" }
module "local" {
  source = "./child"
  plain  = "SHOWN"
  secret = "SECRET"
}
module "remote" {
  source = "git::ssh://git@SHOWN/a.git?sshkey=SECRET&ref=SHOWN"
  input  = "SECRET"
}
module "made" { source = format("https://%s@example.com/a.zip", "SECRET") }
-- child/main.tf --
variable "plain" { default = "SECRET" }
variable "secret" { sensitive = true }`,
		"JSON": `-- main.tf.json --
{"resource": {"aws_db_instance": {"d": {
  "identifier": "SHOWN",
  "password": "\u0041\u0041\u0041\u0041${var.a}SECRET"
}}}, "locals": {
  "a": "\n${sensitive(\"SECRET\")}"
}}`,
		"a file that does not parse": `-- main.tf --
resource "aws_db_instance" "SHOWN" {
  username = "open
  password = "SECRET"
  SHOWN    = "SECRET
}
-- other.tf --
resource "aws_db_instance" "e" {
  oops oops
  password = <<EOT
SECRET
EOT
}
-- terragrunt.hcl --
locals { SHOWN = 1 }
inputs = {
  SECRET = 1 1 }
}`,
		"as Windows saves it": "-- main.tf --\n\ufefflocals {\r\n\ta = [\"SHOWN\", sensitive(\"SECRET\")]\r\n}\r\n",
		"a unit": `-- terragrunt.hcl --
terraform { source = "git::https://SECRET@SHOWN/a.git" }
dependency "d" {
  config_path  = "../SHOWN"
  mock_outputs = { password = "SECRET" }
}
generate "g" { contents = "token = \"SECRET\"" }
inputs = merge(local.SECRET, {
  password = "SECRET"
})`,
		"values and data": "-- a.tfvars --\na = \"SECRET\"\n-- a.hcl --\na = \"SECRET\"\n-- a.yaml --\na: SECRET\n",
	} {
		t.Run(name, func(t *testing.T) {
			q := quoterOf(archive)
			for file, content := range testutil.FS(archive) {
				for i, written := range strings.Split(string(content.Data), "\n") {
					got, _ := q.Quote(&graph.Range{File: file, Line: i + 1, Column: 1})
					if strings.Contains(got, "CRET") || strings.Contains(got, "SEC") || strings.Count(got, "SHOWN") != strings.Count(written, "SHOWN") {
						t.Errorf("%s:%d: %s\nis quoted as %s", file, i+1, written, got)
					}
				}
			}
		})
	}
}

func TestUnderlineFollowsWhatIsHidden(t *testing.T) {
	q := quoterOf("-- main.tf --\nlocals {\n  a = sensitive(\"a long secret ${var.b}\")\n}")
	line, underline := q.Quote(&graph.Range{File: "main.tf", Line: 2, Column: 34, EndLine: 2, EndColumn: 39})
	const want = `
a = sensitive("***${var.b}")
                    ^^^^^`
	if got := "\n" + line + "\n" + underline; got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}
