package findings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/text"
)

// losses reports the resources of the base that the plan deletes, and the head has no place for.
func losses(p *pass) (found []*Finding) {
	removals, deleted := removedBlocks(p), p.deleted()
	protections := p.protections()
	var lost []config.Declaration // each call before what is in it
	outermost := map[config.Declaration]config.Declaration{}
	for _, gone := range p.Match.Gone {
		for d := range gone.Within() {
			if isLost(p, d, deleted) && !isAnnounced(removalOf(p, d, removals), protections[d.Addr().String()]) {
				lost, outermost[d] = append(lost, d), gone
			}
		}
	}
	renames := guessRenames(p, lost)
	reported := map[config.Declaration]bool{}
	for _, d := range lost {
		switch to, isRenamed := renames[d]; {
		case isRenamed:
			found = append(found, renaming(p, d, to))
		case isWithinAny(d, renames):
		case protections[d.Addr().String()] != plan.Unprotected:
			found = append(found, protectedRemoval(p, d, protections[d.Addr().String()], removalOf(p, d, removals) != nil))
		case d.IsLeaf() && !reported[outermost[d]]:
			reported[outermost[d]] = true
			found = append(found, plainRemoval(p, outermost[d]))
		}
	}
	return found
}

// deleted returns the resources and unresolved modules of which the plan deletes an instance.
func (p *pass) deleted() map[string]bool {
	deleted := map[string]bool{}
	for _, c := range p.Plan.Actions {
		if c.Action == plan.Delete {
			deleted[cmp.Or(c.Previous, &c.Address).Unkeyed().String()] = true
		}
	}
	return deleted
}

// protections returns, for each resource of the base, the strongest that an instance had which the plan deletes.
func (p *pass) protections() map[string]plan.Protection {
	found := map[string]plan.Protection{}
	for _, c := range p.Plan.Actions {
		if c.Action == plan.Delete {
			resource := cmp.Or(c.Previous, &c.Address).Unkeyed().String()
			found[resource] = max(found[resource], c.WasProtected)
		}
	}
	return found
}

// isLost reports whether d has no counterpart, and something real goes with it.
func isLost(p *pass, d config.Declaration, deleted map[string]bool) bool {
	isKept := func(d config.Declaration) bool { return p.Match.Became[d].Object != nil }
	return !isKept(d) && slices.ContainsFunc(slices.Collect(d.Within()), func(inner config.Declaration) bool {
		return inner.IsLeaf() && !isKept(inner) && deleted[inner.Addr().String()]
	})
}

func isWithinAny(d config.Declaration, outer map[config.Declaration]config.Declaration) bool {
	_, found := outer[d]
	return found || d.Tree.Parent != nil && isWithinAny(d.Caller(), outer)
}

// removedBlocks returns the head's removed blocks, by the address that each names.
func removedBlocks(p *pass) map[string]*config.Block {
	blocks := map[string]*config.Block{}
	for t := range p.Head.Tree().Resolved() {
		for _, removal := range t.Module.Removed {
			blocks[plan.Under(t.Addr, removal.From).Unkeyed().String()] = change.BlockOf(removal, t.Module.OtherBlocks())
		}
	}
	return blocks
}

// removalOf returns the removed block that covers d, or nil.
func removalOf(p *pass, d config.Declaration, removals map[string]*config.Block) (block *config.Block) {
	for _, o := range p.Match.Destinations(d.Addr()) {
		for level := range len(o.Module) + 1 {
			block = cmp.Or(removals[plan.CallAt(o, level).String()], block)
		}
	}
	return block
}

// isAnnounced reports whether a removed block, which may be nil, accounts for a
// loss. For what had prevent_destroy, it must leave that standing.
func isAnnounced(removal *config.Block, had plan.Protection) bool {
	return removal != nil && (had == plan.Unprotected || forgets(removal))
}

func plainRemoval(p *pass, d config.Declaration) *Finding {
	f := lossOf(p, d, Removed)
	f.Summary = text.Sentencef("%s is removed with no removed block", d.Name)
	f.Advice = text.Sentencef("A plan destroys it. To keep it and stop managing it, add this block; if it was renamed, add a moved block.")
	if d.Call != nil {
		f.Advice = text.Sentencef("A plan destroys all that is in it. To keep that and stop managing it, add this block; if it was renamed, add a moved block.")
	}
	return f
}

func protectedRemoval(p *pass, d config.Declaration, had plan.Protection, hasBlock bool) *Finding {
	f := lossOf(p, d, Protected)
	f.Summary = text.Sentencef("%s is removed, though it "+hadWords[had]+" prevent_destroy", d.Name)
	f.Advice = text.Sentencef("That protection goes with the block, so a plan destroys it. To keep it and stop managing it, ")
	if hasBlock {
		f.Advice, f.Fix = f.Advice.Then(text.Sentencef("set %s in the lifecycle of its removed block.", "destroy = false")), nil
	} else {
		f.Advice = f.Advice.Then(text.Sentencef("add this block."))
	}
	return f
}

// lossOf returns a finding with a removed block for the nearest module that is left.
func lossOf(p *pass, d config.Declaration, kind Kind) *Finding {
	from := p.Match.Translate(p.Base.Tree(), d.Addr())
	home, object := p.Head.Tree(), from
	for len(from.Module) > 0 {
		inner := home.Children[from.Module[0].Name]
		if inner == nil || inner.Module == nil || inner.Installed {
			break
		}
		home, from.Module = inner, from.Module[1:]
	}
	return &Finding{
		Kind: kind, Object: object, Location: p.At(d.Range, true),
		Fix: Fix{p.addBlock(home.Module.WorkDir(), "removed", removedBlock(from))},
	}
}

func removedBlock(from addrs.Object) string {
	return fmt.Sprintf("removed {\n  from = %s\n\n  lifecycle {\n    destroy = false\n  }\n}\n", from)
}

// abandoned reports what a deleted root or environment managed.
func abandoned(p *pass) (found []*Finding) {
	deleted := p.deleted()
	if p.Head.Root != nil && len(deleted) > 0 {
		file := p.Base.Tree().Module.Objects[0].Range.Filename
		if files := p.Plan.Base.Environment.VarFiles; len(files) > 0 {
			file = files[len(files)-1]
		}
		return []*Finding{{
			Kind: Removed, Object: addrs.Object{Kind: addrs.File, Name: config.Rel(p.Base.Dir, file)}, Location: p.At(config.StartOf(file), true),
			Summary: text.Sentencef("The environment %s is removed", p.Plan.Name),
			Advice:  text.Sentencef("No plan will show this. If it was ever applied, destroy it or move its state before its values go."),
		}}
	}
	for _, gone := range p.Match.Gone {
		if isLost(p, gone, deleted) {
			found = append(found, &Finding{
				Kind: Removed, Object: gone.Addr(), Location: p.At(gone.Range, true),
				Summary: text.Sentencef("%s is removed with its root", gone.Name),
				Advice:  text.Sentencef("No plan will show this. If the root was ever applied, destroy it or move its state before the directory goes."),
			})
		}
	}
	return found
}

// forgets reports whether a removed block says to leave its object standing.
func forgets(b *config.Block) bool {
	return slices.ContainsFunc(b.Body.BlocksOf("lifecycle"), func(lifecycle *config.Block) bool {
		v, ok := config.Literal(lifecycle.Body.Expr("destroy"))
		return ok && v.RawEquals(cty.False)
	})
}
