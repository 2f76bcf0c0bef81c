package plan

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/testutil"
)

const sampleRoot = `
-- main.tf --
provider "aws" {
  region                      = "eu-west-1"
  access_key                  = "dummy"
  secret_key                  = "dummy"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
}
variable "ports" { default = [22, 443] }
resource "aws_security_group" "open" {
  dynamic "ingress" {
    for_each = var.ports
    content {
      from_port   = ingress.value
      to_port     = ingress.value
      protocol    = "tcp"
      cidr_blocks = ["0.0.0.0/0"]
    }
  }
}
resource "aws_s3_bucket" "blocked" { bucket = "blocked" }
resource "aws_s3_bucket" "bare" { bucket = "bare" }
resource "aws_s3_bucket_public_access_block" "blocked" {
  bucket              = aws_s3_bucket.blocked.id
  block_public_acls   = true
  block_public_policy = true
}
module "disks" { source = "./disks" }
output "ports" { value = var.ports }
-- disks/main.tf --
resource "aws_ebs_volume" "data" {
  count             = 2
  availability_zone = "eu-west-1a"
  size              = 8
  encrypted         = count.index == 0
}
-- policy/main.rego --
package main

deny contains sprintf("%s is open on %d", [r.address, rule.from_port]) if {
	some r in input.resource_changes
	some rule in r.change.after.ingress
	"0.0.0.0/0" in rule.cidr_blocks
}

deny contains sprintf("%s is not encrypted", [r.address]) if {
	some r in input.planned_values.root_module.child_modules[_].resources
	r.values.encrypted == false
}

deny contains sprintf("%s has no tags", [r.address]) if {
	some r in input.resource_changes
	r.change.after.tags == null
}

deny contains sprintf("%s reads %v", [r.address, r.expressions.bucket.references]) if {
	some r in input.configuration.root_module.resources
}

deny contains sprintf("%v", [[
	input.configuration.provider_config.aws.expressions.region.constant_value,
	input.variables.ports.value, input.planned_values.outputs.ports.value, input.errored,
]])
`

func TestPolicyToolsFindWhatTheyFindInARealPlan(t *testing.T) {
	checkov, conftest := testutil.Program(t, "checkov"), testutil.Program(t, "conftest")
	versions := testutil.RequiredProviders("aws")
	dir := testutil.Dir(t, sampleRoot+"-- versions.tf --\n"+versions+"\n-- disks/versions.tf --\n"+versions)
	testutil.TofuInit(t, dir, "aws")
	testutil.Tofu(t, dir, "plan", "-out=plan")
	var ours bytes.Buffer
	if err := JSON(&ours, &change.Single{Plan: plan.New(plan.Input{}, inputOf(t, sampleRoot))}, nil); err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{"real.json": testutil.Tofu(t, dir, "show", "-json", "plan"), "ours.json": ours.Bytes()} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}

	found := map[string][]string{}
	var checked struct {
		Results struct {
			Failed []struct {
				Check    string `json:"check_id"`
				Resource string `json:"resource"`
			} `json:"failed_checks"`
		}
	}
	// One run for each file, or checkov would link the resources of one to those of the other.
	for _, name := range []string{"real.json", "ours.json"} {
		decodeOutput(t, dir, &checked, checkov, "--framework", "terraform_plan", "--skip-download", "--quiet", "--compact", "-o", "json", "-f", name)
		if len(checked.Results.Failed) == 0 {
			t.Errorf("checkov finds nothing in %s", name)
		}
		for _, f := range checked.Results.Failed {
			found[name] = append(found[name], f.Check+" "+f.Resource)
		}
	}
	var tested []struct {
		Filename string
		Failures []struct{ Msg string }
	}
	decodeOutput(t, dir, &tested, conftest, "test", "--output", "json", "real.json", "ours.json")
	for _, file := range tested {
		if len(file.Failures) == 0 {
			t.Errorf("conftest finds nothing in %s", file.Filename)
		}
		for _, f := range file.Failures {
			found[file.Filename] = append(found[file.Filename], f.Msg)
		}
	}
	got, want := slices.Sorted(slices.Values(found["ours.json"])), slices.Sorted(slices.Values(found["real.json"]))
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// decodeOutput runs a tool whose exit status says only whether it found something.
func decodeOutput(t *testing.T, dir string, into any, program string, args ...string) {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "CKV_SKIP_PACKAGE_UPDATE_CHECK=true")
	cmd.Stderr = &stderr
	out, ended := cmd.Output()
	if err := json.Unmarshal(out, into); err != nil {
		t.Fatalf("%s: %v, %v\n%s%s", program, ended, err, out, &stderr)
	}
}
