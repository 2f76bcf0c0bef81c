package refactor

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/plan"
)

// refuseAmbiguousMoves finds the new pairs of moved blocks that share one end and not the other, which Terraform refuses.
func (r *remarks) refuseAmbiguousMoves(base, head *config.Tree) {
	known := ambiguousMoves(base)
	for end, at := range ambiguousMoves(head) {
		if _, isOld := known[end]; !isOld {
			r.refuse(at, "Remove the older one once every state has applied it.", "Two moved blocks would move %s", end)
		}
	}
}

func ambiguousMoves(root *config.Tree) map[string]hcl.Range {
	ambiguous, otherEnds := map[string]hcl.Range{}, map[string]string{}
	for t := range root.Resolved() {
		for _, m := range t.Module.Moves {
			from, to := plan.Under(t.Addr, m.From).String(), plan.Under(t.Addr, m.To).String()
			if m.From.Key == nil && m.To.Key == nil {
				from, to = "all of "+from, "all of "+to
			}
			for end, other := range map[string]string{"from " + from: to, "to " + to: from} {
				if first, isUsed := otherEnds[end]; isUsed && first != other {
					ambiguous[strings.Replace(end, " all of ", " ", 1)] = m.Range
				}
				otherEnds[end] = other
			}
		}
	}
	return ambiguous
}
