package change

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// findLosses reports the resources of the base that the head has no place for.
func (p *rootPair) findLosses() {
	if p.head.Root == nil {
		p.findAbandoned()
		return
	}
	removals := p.removals()
	var lost []declared // each call before what is in it
	for _, gone := range p.match.gone {
		for d := range gone.within() {
			if p.isLost(d) && !p.isAnnounced(d, removals) {
				lost = append(lost, d)
			}
		}
	}
	renames := p.guessRenames(lost)
	for _, d := range lost {
		if to, ok := renames[d]; ok {
			p.findRename(d, to)
		} else if d.PreventDestroy && !isWithinAny(d, renames) {
			p.findProtected(d)
		}
	}
	for _, gone := range p.match.gone {
		if slices.ContainsFunc(lost, func(d declared) bool {
			return d.isLeaf() && isWithin(d, gone) && !isWithinAny(d, renames) && !d.PreventDestroy
		}) {
			p.findRemoval(gone)
		}
	}
}

// isLost reports whether d has no counterpart, and may stand for something real.
func (p *rootPair) isLost(d declared) bool {
	for inner := range d.within() {
		if _, kept := p.match.became[inner]; inner.isLeaf() && !kept && !neverExists(inner) {
			_, kept = p.match.became[d]
			return !kept
		}
	}
	return false
}

// neverExists reports whether d, or a call above it, is switched off by a literal.
func neverExists(d declared) bool {
	if v, ok := config.Literal(d.Repetition()); ok && (v.RawEquals(cty.Zero) || v.RawEquals(cty.False)) {
		return true
	}
	return d.tree.Parent != nil && neverExists(declared{d.tree.Parent, d.tree.Call})
}

func isWithin(d, outer declared) bool {
	return d == outer || d.tree.Parent != nil && isWithin(declared{d.tree.Parent, d.tree.Call}, outer)
}

func isWithinAny(d declared, outer map[declared]declared) bool {
	_, found := outer[d]
	return found || d.tree.Parent != nil && isWithinAny(declared{d.tree.Parent, d.tree.Call}, outer)
}

// removals returns the head's removed blocks, by the address that each names.
func (p *rootPair) removals() map[string]*config.Block {
	blocks := map[string]*config.Block{}
	for t := range trees(p.head.tree()) {
		for _, removal := range t.Module.Removed {
			blocks[under(t.Addr, removal.From).Unkeyed().String()] = blockOf(removal, p.Head.Loose(t.Module))
		}
	}
	return blocks
}

// isAnnounced reports whether a removed block covers d. What had
// prevent_destroy is covered only by one that leaves it standing.
func (p *rootPair) isAnnounced(d declared, removals map[string]*config.Block) bool {
	_, announced := p.match.moves.follow(d.addr(), false, func(o addrs.Object) bool {
		for level := range len(o.Module) + 1 {
			if b := removals[callAt(o, level).String()]; b != nil && (!d.PreventDestroy || forgets(b)) {
				return true
			}
		}
		return false
	})
	return announced
}

func (p *rootPair) findRemoval(d declared) {
	f := p.lossOf(d, Removed)
	f.Summary = text("%s is removed with no removed block", d.Name)
	f.Advice = text("A plan may destroy it. To keep it and stop managing it, add this block; if it was renamed, add a moved block.")
	if d.Call != nil {
		f.Advice = text("A plan may destroy all that is in it. To keep that and stop managing it, add this block; if it was renamed, add a moved block.")
	}
	p.find(f)
}

func (p *rootPair) findProtected(d declared) {
	f := p.lossOf(d, Protected)
	f.Summary = text("%s is removed, though it had prevent_destroy", d.Name)
	f.Advice = text("That protection goes with the block, so a plan may destroy it. To keep it and stop managing it, add this block.")
	p.find(f)
}

// lossOf returns a finding with a removed block for the nearest module that is left.
func (p *rootPair) lossOf(d declared, kind Kind) Finding {
	from := p.match.translate(p.base.tree(), d.addr())
	home := p.head.tree()
	for len(from.Module) > 0 {
		inner := home.Children[from.Module[0].Name]
		if inner == nil || inner.Module == nil || inner.Installed {
			break
		}
		home, from.Module = inner, from.Module[1:]
	}
	return Finding{
		Kind: kind, Object: d.addr(), Location: p.at(d.Range, true), FixDir: p.name(home.Module.Dir),
		Fix: fmt.Sprintf("removed {\n  from = %s\n\n  lifecycle {\n    destroy = false\n  }\n}\n", from),
	}
}

// findAbandoned reports what a deleted root managed.
func (p *rootPair) findAbandoned() {
	for _, gone := range p.match.gone {
		if p.isLost(gone) {
			p.find(Finding{
				Kind: Removed, Object: gone.addr(), Location: p.at(gone.Range, true),
				Summary: text("%s is removed with its root", gone.Name),
				Advice:  text("No plan will show this. If the root was ever applied, destroy it or move its state before the directory goes."),
			})
		}
	}
}
