package plan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review/change"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
)

// A review skips the roots and the objects that it takes no edit to reach. On
// generated edits, it must list all that a plan of each whole root does.
func TestReviewsLeaveNothingOut(t *testing.T) {
	g, samples := generator{rand.New(rand.NewPCG(*firstBatch, 1))}, *batches*4*batchSize
	before := "-- box/main.tf --\n" + box
	after := before
	for i := range samples {
		base, head := g.pair()
		values := pick(g, "", "text = \"x\"\nn = 2\nflag = true\nnames = [\"b\", \"a\"]\n")
		start := fmt.Sprintf("-- s%d/terraform.tfvars --\n%s-- s%[1]d/main.tf --\n", i, values)
		before, after = before+start+base.source(sample{}), after+start+head.source(base)
	}
	pair, err := roots.Open(t.Context(), roots.Request{Dir: gittest.New(t, before, after).Dir, Base: "HEAD^", Head: "HEAD"})
	if err != nil {
		t.Fatal(err)
	}
	defer pair.Close()
	reviewed := map[string][]string{}
	for _, root := range change.Compare(pair, change.Options{Providers: providers.Embedded()}).Roots {
		for _, c := range root.Plans[0].Changes {
			reviewed[root.Dir] = append(reviewed[root.Dir], fmt.Sprint(c.Action, c.Address, c.Certain))
		}
	}
	if len(reviewed) < samples/3 {
		t.Errorf("only %d of %d samples change anything", len(reviewed), samples)
	}
	for i := range samples {
		dir := fmt.Sprint("s", i)
		var sides [2]plan.Input
		for j, revision := range []*roots.Layout{pair.Base, pair.Head} {
			root, err := revision.Load(dir, revision.Environments(dir)[0], roots.Options{})
			if err != nil {
				t.Fatal(err)
			}
			sides[j] = root.PlanInput(providers.Embedded())
		}
		var want []string
		for _, c := range plan.New(sides[0], sides[1]).Changes {
			want = append(want, fmt.Sprint(c.Action, c.Address, c.Certain))
		}
		if !slices.Equal(reviewed[dir], want) {
			old, _ := pair.Base.ReadFile(dir + "/main.tf")
			now, _ := pair.Head.ReadFile(dir + "/main.tf")
			t.Errorf("got %v\nwant %v\n--- base\n%s--- head\n%s", reviewed[dir], want, old, now)
		}
	}
}
