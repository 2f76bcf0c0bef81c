package plan_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/testutil"
)

func TestPoliciesAreComparedByMeaning(t *testing.T) {
	const (
		bucket   = `variable "b" { type = string }; `
		document = `data "aws_iam_policy_document" "d" {; statement {; actions = ["s3:A", "s3:B"]; resources = ["${var.b}/*"]; }; }; `
		a        = `{ Effect = "Allow", Action = "s3:A", Resource = "*" }`
		b        = `{ Effect = "Deny", Action = "s3:B", Resource = var.b }`
	)
	encoded := func(statements string) string {
		return `jsonencode({ Version = "2012-10-17", Statement = [` + statements + `] })`
	}
	policy := func(value string) string { return `resource "aws_iam_policy" "p" { policy = ` + value + ` }` }
	run(t, bucket+document, []row{
		{"the order of statements", policy(encoded(`«` + a + `, ` + b + `¦` + b + `, ` + a + `»`)), ""},
		{"a list of one", policy(encoded(`{ Effect = "Allow", Action = «"s3:A"¦["s3:A"]», Resource = var.b }`)), ""},
		{"jsonencode for the data source", policy(`«data.aws_iam_policy_document.d.json¦` + encoded(`{ Effect = "Allow", Action = ["s3:A", "s3:B"], Resource = ["${var.b}/*"] }`) + `»`), ""},
		{"a template for it", policy(`«data.aws_iam_policy_document.d.json¦"{\"Version\":\"2012-10-17\",\"Statement\":{\"Effect\":\"Allow\",\"Action\":[\"s3:A\",\"s3:B\"],\"Resource\":\"${var.b}/*\"}}"»`), ""},
		{"another action beside an unknown", policy(encoded(`{ Effect = "Allow", Action = ["s3:A"«¦, "s3:C"»], Resource = var.b }`)), "~aws_iam_policy.p"},
		{"another statement", policy(encoded(a + `«¦, ` + b + `»`)), "~aws_iam_policy.p"},
		{"another unknown", policy(encoded(`{ Effect = "Allow", Action = "s3:A", Resource = «var.b¦"${var.b}/*"» }`)), "~?aws_iam_policy.p"},
		{"an account for its root", policy(encoded(`{ Effect = "Allow", Principal = { AWS = "«123456789012¦arn:aws:iam::123456789012:root»" } }`)), "~?aws_iam_policy.p"},
		{"where it is only text", `DATA "r" { input = data.aws_iam_policy_document.d.«json¦minified_json» }`, "~?r"},
		{"where it may be", `resource "aws_s3_object" "o" {; content = ` + encoded(`{ Action = «"a"¦["a"]» }`) + `; }`, "~?aws_s3_object.o"},
	})
}

func TestComputedDataSources(t *testing.T) {
	const reader = `DATA "r" { input = data.aws_partition.p.partition }; `
	run(t, "", []row{
		{"a partition is its text", `provider "aws" { region = "us-gov-west-1" }; data "aws_partition" "p" {}; DATA "r" { input = «"aws-us-gov"¦data.aws_partition.p.partition» }`, ""},
		{"one that no block gives", `data "aws_partition" "p" {}; DATA "r" { input = «"aws"¦data.aws_partition.p.partition» }`, "~?r"},
		{"a deferred read", `provider "aws" { region = "eu-west-1" }; DATA "d" { input = «1¦2» }; data "aws_partition" "p" { depends_on = [data_.d] }; ` + reader, "~d ~?r"},
		{"members in another order", `variable "m" {}; data "google_iam_policy" "p" {; binding {; role = "r"; members = [«var.m, "a"¦"a", var.m»]; }; }; DATA "r" { input = data.google_iam_policy.p.policy_data }`, ""},
	})
}

func TestComputedDataSourcesAgreeWithTofu(t *testing.T) {
	source, err := os.ReadFile("testdata/computed.tf")
	if err != nil {
		t.Fatal(err)
	}
	archive := "-- main.tf --\n" + string(source)
	dir := testutil.Dir(t, archive+testutil.RequiredProviders("aws"))
	testutil.TofuInit(t, dir, "aws")
	testutil.Tofu(t, dir, "plan", "-out=plan")
	var want tfjson.Plan
	if err := json.Unmarshal(testutil.Tofu(t, dir, "show", "-json", "plan"), &want); err != nil {
		t.Fatal(err)
	}
	for _, o := range plan.New(plan.Input{}, load(t, testutil.FS(archive))).Outputs {
		// The order of blocks that share a name is that of the provider's hashes.
		if isUnordered := strings.HasPrefix(o.Name, "repeats"); o.After.IsKnown() == isUnordered {
			t.Errorf("%s: known is %v", o.Name, o.After.IsKnown())
		} else if text := want.PlannedValues.Outputs[o.Name].Value; !isUnordered && o.After.AsString() != text {
			t.Errorf("%s:\n got %s\nwant %s", o.Name, o.After.AsString(), text)
		}
	}
}

// The provider cannot be configured without asking Google, so these are the texts that 7.33.0 gave.
func TestGooglePolicyIsWrittenAsItsProviderDoes(t *testing.T) {
	const source = `-- main.tf --
data "google_iam_policy" "p" {
  binding {
    role    = "roles/viewer"
    members = ["user:b@example.com", "user:a@example.com"]
  }
  binding {
    role    = "roles/editor"
    members = ["user:c@example.com"]
    condition {
      title      = "t"
      expression = "a < b"
    }
  }
  binding {
    role    = "roles/editor"
    members = ["user:d@example.com"]
  }
  binding {
    role    = "roles/viewer"
    members = ["user:0@example.com"]
  }
}
data "google_iam_policy" "empty" {}
output "a" { value = data.google_iam_policy.p.policy_data }
output "b" { value = data.google_iam_policy.empty.policy_data }
`
	want := []string{
		`{"bindings":[{"members":["user:d@example.com"],"role":"roles/editor"},` +
			`{"condition":{"expression":"a \u003c b","title":"t"},"members":["user:c@example.com"],"role":"roles/editor"},` +
			`{"members":["user:0@example.com","user:a@example.com","user:b@example.com"],"role":"roles/viewer"}]}`,
		`{}`,
	}
	outputs := plan.New(plan.Input{}, load(t, testutil.FS(source))).Outputs
	for i, text := range want {
		if got := outputs[i].After; !got.RawEquals(cty.StringVal(text)) {
			t.Errorf("got  %#v\nwant %s", got, text)
		}
	}
}
