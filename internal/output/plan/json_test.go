package plan

import (
	"bytes"
	"encoding/json"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/testutil"
)

func input(t *testing.T, size, image string) plan.Input {
	t.Helper()
	files := testutil.FS(`
-- main.tf --
module "m" {
  source   = "./m"
  for_each = { eu = 1 }
}
-- m/main.tf --
resource "terraform_data" "image" {
  triggers_replace = "` + image + `"
  lifecycle { create_before_destroy = true }
}
resource "terraform_data" "node" {
  count = 1
  input = { size = ` + size + `, image = terraform_data.image.id, key = sensitive("k") }
}
`)
	root, err := analysis.Load(config.NewLoader(config.Source{FS: files}, nil), ".", analysis.Options{Boundary: "."})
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
