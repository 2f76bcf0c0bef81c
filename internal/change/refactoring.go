package change

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/plan"
)

// A refactoring is a moved or a removed block.
type refactoring struct {
	kind    string
	text    string // equal where the blocks are
	subject addrs.Object
	from    *addrs.Object // of a moved block
	at      hcl.Range
}

func refactorings(m *config.Module, blocks config.Body) (all []refactoring) {
	for _, move := range m.Moves {
		all = append(all, refactoring{"moved", move.From.String() + " " + move.To.String(), move.To, &move.From, move.Range})
	}
	for _, removal := range m.Removed {
		all = append(all, refactoring{"removed", fingerprint(m, BlockOf(removal, blocks)), removal.From, nil, removal.Range})
	}
	return all
}

// BlockOf returns the block that makes a removal. In JSON, several may share a header.
func BlockOf(removal config.Removal, body config.Body) *config.Block {
	blocks := slices.DeleteFunc(body.BlocksOf("removed"), func(b *config.Block) bool { return b.Range != removal.Range })
	for _, b := range blocks {
		if steps, _ := hcl.AbsTraversalForExpr(b.Body.Expr("from")); len(steps) > 0 && steps.RootName()+config.PathOf(steps[1:]).String() == removal.From.String() {
			return b
		}
	}
	return blocks[0]
}

// compareRefactorings finds the moved and removed blocks that only one module has.
func (f finder) compareRefactorings(old, new *config.Tree, oldBlocks, newBlocks config.Body) {
	record := func(these, others []refactoring, verb string, inBase bool) {
		known := map[string]bool{}
		for _, r := range others {
			known[r.text] = true
		}
		for _, r := range these {
			if known[r.text] {
				continue
			}
			c := &Edit{Ref: addrs.Ref{Object: plan.Under(new.Addr, r.subject)}, Location: f.At(r.at, inBase), effect: syntaxdiff.Inert}
			if r.from != nil && !inBase && declares(old, *r.from) {
				from := plan.Under(old.Addr, *r.from)
				c.Action, c.From = syntaxdiff.Moved, &from
			} else {
				c.Action, c.Part = syntaxdiff.Changed, r.kind+" block "+verb
			}
			f.add(new, c)
		}
	}
	before, after := refactorings(old.Module, oldBlocks), refactorings(new.Module, newBlocks)
	record(after, before, "added", false)
	record(before, after, "deleted", true)
}

// declares reports whether a module has an object, or may have it in a module that is not on disk.
func declares(t *config.Tree, o addrs.Object) bool {
	for level := range len(o.Module) + 1 {
		d, ok := t.Find(plan.CallAt(o, level))
		if !ok || d.IsLeaf() {
			return ok
		}
	}
	return true
}
