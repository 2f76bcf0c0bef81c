package findings

import (
	"slices"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/text"
)

// checkMovesEverywhere withdraws the blocks for one environment's keys where
// they destroy something in another, which shares the code.
func checkMovesEverywhere(c *change.Comparison, all []*Finding) {
	WithdrawConflicts(all)
	for _, e := range c.Environments {
		foreign := slices.DeleteFunc(slices.Clone(all), func(f *Finding) bool {
			return f.Kind != Rekeyed || len(f.blocks) == 0 || slices.Contains(f.Environments, e.Name)
		})
		if len(foreign) == 0 || !e.Load() {
			continue
		}
		for _, planned := range c.Replan(e, byDir(blocksOf(all))).Changes {
			for _, f := range foreign {
				if planned.Previous != nil && planned.Action.Destroys() && planned.Reason != plan.NoFacts && change.Covers(f.Object, planned.Address) {
					f.withdrawFix()
				}
			}
		}
	}
}

// WithdrawConflicts withdraws the moved blocks that cannot stand beside those for another root or environment.
func WithdrawConflicts(all []*Finding) {
	ambiguous := conflicts(distinctBlocks(blocksOf(all)))
	for _, f := range all {
		if slices.ContainsFunc(f.blocks, func(b MovedBlock) bool { return ambiguous[b.Dir+b.String()] }) {
			f.withdrawFix()
		}
	}
}

func blocksOf(all []*Finding) (blocks []MovedBlock) {
	for _, f := range all {
		blocks = append(blocks, f.blocks...)
	}
	return blocks
}

func byDir(blocks []MovedBlock) map[string][]config.Move {
	moves := map[string][]config.Move{}
	for _, b := range distinctBlocks(blocks) {
		moves[b.Dir] = append(moves[b.Dir], b.Move)
	}
	return moves
}

// conflicts returns those of some distinct blocks that share a source or a target, which Terraform refuses.
func conflicts(blocks []MovedBlock) (ambiguous map[string]bool) {
	type end struct{ dir, argument, address string }
	ambiguous, first := map[string]bool{}, map[end]MovedBlock{}
	for _, b := range blocks {
		for _, e := range []end{{b.Dir, "from", b.From.String()}, {b.Dir, "to", b.To.String()}} {
			if other, ok := first[e]; ok {
				ambiguous[b.Dir+b.String()] = true
				ambiguous[other.Dir+other.String()] = true
			}
			first[e] = b
		}
	}
	return ambiguous
}

func (f *Finding) withdrawFix() {
	f.Fix, f.blocks = nil, nil
	f.Advice = f.consequence.Then(text.Sentencef(" No moved block suits every root and environment that shares this code, so move what should stay with %s.", "state mv"))
}
