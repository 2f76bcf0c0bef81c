package plan_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/testutil"
)

var (
	batches    = flag.Int("batches", 2, "how many batches of 25 generated changes to compare with tofu")
	firstBatch = flag.Uint64("first-batch", 1, "the seed of the first batch")
)

// batchSize is how many samples share one run of tofu, each as a module.
const batchSize = 25

// A batch is two revisions of one root, as txtar archives.
type batch struct {
	base, head string
	samples    []string // each one's two sources, for a failure's message
}

func newBatch(seed uint64) (b batch) {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	root := "-- box/main.tf --\n" + box + "-- empty.tfstate --\n{\"version\": 4, \"outputs\": {}}\n-- values.tfvars --\n" +
		fmt.Sprintf("text = %q\nn = %d\nflag = %t\nnames = %s\n", pick(g, "x", "Y", "8"), g.IntN(3), g.IntN(2) == 0, pick(g, `[]`, `["a"]`, `["b", "a"]`)) +
		"-- main.tf --\n" + sampleVariables
	for i := range batchSize {
		root += fmt.Sprintf("module \"s%d\" {\n  source = \"./s%[1]d\"\n  text = var.text\n  n = var.n\n  flag = var.flag\n  names = var.names\n}\n", i)
	}
	b.base, b.head = root, root
	for i := range batchSize {
		base, head := g.pair()
		file := fmt.Sprintf("-- s%d/main.tf --\n", i)
		b.base, b.head = b.base+file+base.source(sample{}), b.head+file+head.source(base)
		b.samples = append(b.samples, strings.ReplaceAll("--- base\n"+base.source(sample{})+"--- head\n"+head.source(base), sampleVariables, ""))
	}
	return b
}

// realPlan applies the base and plans the head. It returns the action by address.
func (b batch) realPlan(t *testing.T) map[string]plan.Action {
	before, after := testutil.Dir(t, b.base), testutil.Dir(t, b.head)
	state := "-state=" + filepath.Join(t.TempDir(), "state")
	testutil.TofuInit(t, before)
	testutil.Tofu(t, before, "apply", "-no-color", "-auto-approve", "-var-file=values.tfvars", state)
	testutil.TofuInit(t, after)
	testutil.Tofu(t, after, "plan", "-no-color", "-var-file=values.tfvars", state, "-out=plan")
	var real tfjson.Plan
	if err := json.Unmarshal(testutil.Tofu(t, after, "show", "-json", "plan"), &real); err != nil {
		t.Fatal(err)
	}
	actions := map[string]plan.Action{}
	for _, c := range real.ResourceChanges {
		switch {
		case c.Mode != tfjson.ManagedResourceMode:
		case c.Change.Actions.Replace():
			actions[c.Address] = plan.Replace
		case !c.Change.Actions.NoOp():
			actions[c.Address] = plan.Action(c.Change.Actions[0])
		case c.PreviousAddress != "":
			actions[c.Address] = plan.Move
		}
	}
	return actions
}

func TestAgreesWithTofu(t *testing.T) {
	real, certain := 0, map[bool]int{}
	for seed := *firstBatch; seed < *firstBatch+uint64(*batches); seed++ {
		b := newBatch(seed)
		want := b.realPlan(t)
		real += len(want)
		for _, known := range []bool{true, false} {
			var inputs []eval.Input
			if known {
				inputs = []eval.Input{{File: "values.tfvars"}}
			}
			got := plan.New(load(t, testutil.FS(b.base), inputs...), load(t, testutil.FS(b.head), inputs...)).Changes
			fail := func(address addrs.Object, format string, args ...any) {
				var i int
				_, _ = fmt.Sscanf(address.Module[0].Name, "s%d", &i)
				t.Errorf("batch %d, inputs known: %t: %s %s\n%s", seed, known, address, fmt.Sprintf(format, args...), b.samples[i])
			}
			for _, c := range got {
				if action := want[c.Address.String()]; (known || c.Certain) && action != c.Action {
					fail(c.Address, "is a %s %s, and for tofu %q", c.Certainty(), c.Action, action)
				} else if c.Certain {
					certain[known]++
				}
			}
			for text, action := range want {
				address := addrs.MustParse(text).Object
				if !slices.ContainsFunc(got, func(c *plan.Change) bool { return covers(c, address, action) }) {
					fail(address, "is missed: tofu has %s", action)
				}
			}
		}
	}
	// With the inputs known, a change is possible only where an id gives way to another value.
	t.Logf("%d samples, %d real changes; certain: %d with the inputs known, %d without", *batches*batchSize, real, certain[true], certain[false])
	if real < *batches*batchSize || 10*certain[true] < 9*real || 4*certain[false] < real {
		t.Error("too few changes, or too few of them certain")
	}
}

// covers reports whether a change warns of a real action. A possible one may
// overstate it, but never hide a destruction.
func covers(c *plan.Change, address addrs.Object, action plan.Action) bool {
	if !c.Address.Overlaps(address) && (c.Certain || c.Action != plan.Delete || c.Address.Module[0] != address.Module[0] || action != plan.Delete) {
		return false
	}
	return c.Action == action || !c.Certain && c.Action != plan.Move && (action != plan.Replace && action != plan.Delete || c.Action != plan.Update)
}
