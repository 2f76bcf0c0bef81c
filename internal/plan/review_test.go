package plan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
)

// A review skips the roots and the objects that it takes no edit to reach. On
// generated edits, it must list what a plan of each whole root does, and the library's too.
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
	report, err := change.Compare(t.Context(), pair, change.Options{Providers: providers.Embedded()})
	if err != nil {
		t.Fatal(err)
	}
	for _, root := range report.Roots {
		for _, c := range root.Plans[0].Changes {
			if c.Certain == (len(c.Unknowns) > 0) {
				t.Errorf("the %s of %s in %s is %s, with the unknowns %v", c.Action, c.Address, root.Dir, c.Certainty(), c.Unknowns)
			}
			if len(c.Causes) == 0 || c.Causes[0].Part == change.Reevaluated {
				t.Errorf("no edit causes the %s of %s in %s", c.Action, c.Address, root.Dir)
			}
			reviewed[root.Dir] = append(reviewed[root.Dir], fmt.Sprint(c.Action, c.Address, c.Certain))
		}
	}
	if len(reviewed) < samples/3 {
		t.Errorf("only %d of %d samples change anything", len(reviewed), samples)
	}
	for i := range samples {
		dir := fmt.Sprint("s", i)
		var sides [2]*roots.Loaded
		var analyzers [2]*globalref.Analyzer
		for j, revision := range []*roots.Layout{pair.Base, pair.Head} {
			sides[j], err = revision.Load(dir, revision.Environments(dir)[0], roots.Options{})
			if err == nil {
				analyzers[j], err = globalref.LoadFS(revision.FS, dir, globalref.Options{})
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		whole, err := change.One(t.Context(), sides[0], sides[1], pair.Changed, providers.Embedded())
		if err != nil {
			t.Fatal(err)
		}
		var want, library []string
		for _, c := range analyzers[1].Plan(analyzers[0]).Changes {
			library = append(library, fmt.Sprint(plan.Action(c.Action), c.Address, c.Certain))
		}
		for _, c := range whole.Changes {
			want = append(want, fmt.Sprint(c.Action, c.Address, c.Certain))
		}
		if !slices.Equal(reviewed[dir], want) || !slices.Equal(library, want) {
			old, _ := pair.Base.ReadFile(dir + "/main.tf")
			now, _ := pair.Head.ReadFile(dir + "/main.tf")
			t.Errorf("got %v\nand from the library %v\nwant %v\n--- base\n%s--- head\n%s", reviewed[dir], library, want, old, now)
		}
	}
}
