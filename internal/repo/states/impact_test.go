package states

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/testutil/layouttest"
)

func TestImpactGoesRoundACircleAsOftenAsItTakes(t *testing.T) {
	const rounds = 20
	output := func(name, value string) string { return fmt.Sprintf("output %q { value = %s }\n", name, value) }
	reads := func(dir string) string { return remoteState("local", `path = "../`+dir+`/terraform.tfstate"`) }
	other := "data.terraform_remote_state.s.outputs."
	a := layouttest.DeclaresX + reads("b") + output("o0", "var.x") + output("loop", other+"loop")
	b := reads("a") + output("loop", other+"loop")
	for i := range rounds {
		b += output(fmt.Sprint("o", i), fmt.Sprint(other, "o", i))
		a += output(fmt.Sprint("o", i+1), fmt.Sprint(other, "o", i))
	}
	c := reads("a") + output("last", fmt.Sprint(other, "o", rounds)) + output("apart", other+"loop")
	l := files{"a/main.tf": a, "b/main.tf": b, "c/main.tf": c}.Layout(t)

	found, _ := Impact(l, Question{Dir: "a", Refs: []addrs.Ref{{Object: addrs.Object{Kind: addrs.Variable, Name: "x"}}}}, roots.Options{})
	var got []string
	for _, d := range found {
		for _, r := range d.Results {
			if d.Dir == "c" && r.Certainty == graph.Direct && isEnd(r.Node) || strings.HasSuffix(r.Node.Object.Addr.String(), "apart") {
				got = append(got, r.Node.Object.Addr.String())
			}
		}
	}
	if want := []string{"output.last"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
