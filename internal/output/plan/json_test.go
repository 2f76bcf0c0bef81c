package plan

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-json/sanitize"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/testutil"
)

func input(t *testing.T, size, image string) plan.Input {
	t.Helper()
	return inputOf(t, `
-- main.tf --
module "m" {
  source   = "./m"
  for_each = { eu = 1 }
}
-- m/main.tf --
resource "terraform_data" "image" {
  triggers_replace = "`+image+`"
  lifecycle { create_before_destroy = true }
}
resource "terraform_data" "node" {
  count = 1
  input = { size = `+size+`, image = terraform_data.image.id, key = sensitive("k") }
}
`)
}

func inputOf(t *testing.T, archive string) plan.Input {
	t.Helper()
	root, err := analysis.Load(config.NewLoader(config.Source{FS: testutil.FS(archive)}, nil), ".", analysis.Options{Boundary: "."})
	if err != nil {
		t.Fatal(err)
	}
	return plan.Input{Tree: root.Config.Root, Values: root.Values, Facts: providers.Embedded().For(root.Config)}
}

func TestJSONDecodesAsARealPlan(t *testing.T) {
	var written bytes.Buffer
	if err := JSON(&written, &change.Single{Plan: plan.New(input(t, "1", "a"), input(t, "2", "b"))}, nil); err != nil {
		t.Fatal(err)
	}
	var p tfjson.Plan
	if err := json.Unmarshal(written.Bytes(), &p); err != nil || len(p.ResourceChanges) != 2 {
		t.Fatalf("%v\n%s", err, &written)
	}
	image, node := p.ResourceChanges[0], p.ResourceChanges[1]
	got, _ := json.Marshal([]any{
		image.Change.Actions.CreateBeforeDestroy(), image.Change.ReplacePaths,
		node.Address, node.ModuleAddress, node.Index, node.Change.Actions.Update(), node.Change.After, node.Change.AfterUnknown, node.Change.AfterSensitive,
		p.PlannedValues.RootModule.ChildModules[0].Resources[1].Address,
	})
	const want = `[true,[["triggers_replace"]],"module.m[\"eu\"].terraform_data.node[0]","module.m[\"eu\"]",0,true,` +
		`{"input":{"key":null,"size":2},"triggers_replace":null},{"input":{"image":true}},{"input":{"key":true}},"module.m[\"eu\"].terraform_data.node[0]"]`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestJSONHasEveryPartAndNoSecret(t *testing.T) {
	base := inputOf(t, `
-- main.tf --
resource "terraform_data" "counted" { count = 2 }
resource "terraform_data" "keyed" { for_each = { a = 1, b = 2 } }
resource "terraform_data" "rekeyed" { count = 1 }
resource "terraform_data" "moved" {}
resource "terraform_data" "revealed" { input = sensitive("hunter1") }
module "m" {
  source = "./m"
  count  = 1
}
-- m/main.tf --
resource "terraform_data" "r" {}
`)
	head := inputOf(t, `
-- main.tf --
variable "secret" {
  default   = { hunter2 = "hunter3" }
  sensitive = true
}
provider "aws" { secret_key = "hunter4" }
resource "aws_db_instance" "db" { password = "hunter5" }
resource "acme_login" "l" { phrase = "hunter6" }
resource "terraform_data" "counted" { count = 1 }
resource "terraform_data" "keyed" { for_each = { a = 1 } }
resource "terraform_data" "rekeyed" { for_each = { a = 1 } }
resource "terraform_data" "revealed" { input = "hunter1" }
resource "terraform_data" "imported" {
  for_each = { a = 1, b = 2 }
  input    = var.secret.hunter2
}
import {
  for_each = { a = "i-1", b = "i-2" }
  to       = terraform_data.imported[each.key]
  id       = each.value
}
moved {
  from = terraform_data.moved
  to   = terraform_data.nowhere
}
module "m" {
  source = "./m"
  count  = 0
}
output "o" {
  value     = "hunter7"
  sensitive = true
}
-- m/main.tf --
resource "terraform_data" "r" {}
`)
	var written bytes.Buffer
	if err := JSON(&written, &change.Single{Plan: plan.New(base, head)}, nil); err != nil || bytes.Contains(written.Bytes(), []byte("hunter")) {
		t.Fatalf("%v\n%s", err, &written)
	}
	var p tfjson.Plan
	if err := json.Unmarshal(written.Bytes(), &p); err != nil {
		t.Fatal(err)
	}
	if _, err := sanitize.SanitizePlan(&p); err != nil {
		t.Fatal(err)
	}
	var reasons struct {
		Changes []struct {
			Reason string `json:"action_reason"`
		} `json:"resource_changes"`
	}
	if err := json.Unmarshal(written.Bytes(), &reasons); err != nil {
		t.Fatal(err)
	}
	var said []string
	for i, c := range p.ResourceChanges {
		if c.Change.Importing != nil {
			said = append(said, c.Name+" "+c.Change.Importing.ID)
		} else if reason := reasons.Changes[i].Reason; reason != "" {
			said = append(said, c.Name+" "+reason)
		}
	}
	slices.Sort(said)
	got, _ := json.Marshal([]any{said, len(p.PriorState.Values.RootModule.Resources), p.PlannedValues.Outputs["o"].Sensitive})
	const want = `[["counted delete_because_count_index","imported i-1","imported i-2","keyed delete_because_each_key",` +
		`"nowhere delete_because_no_move_target","r delete_because_no_module","rekeyed delete_because_wrong_repetition"],7,true]`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
