package change

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
)

// addWhole records the edit that adds or removes an object, and the unmodelled
// constructs that come or go with it, in the module that it calls too.
func (f finder) addWhole(d config.Declaration, whole *Edit) {
	f.add(d.Tree, whole)
	for _, e := range syntaxdiff.UnmodelledIn(d.Tree.Module, d.Name, whole.Action) {
		if len(e.Path) == 0 && e.Part == "" {
			whole.Unmodelled = true
		} else {
			f.add(d.Tree, f.unmodelledEdit(whole.Ref.Object, e))
		}
	}
	for t := range d.Child().Resolved() {
		for _, o := range t.Module.Objects {
			if inner := t.Declares(o); o.Name != config.SettingsName && !f.isMatched(inner) {
				f.addConstructs(t, o.Name, whole.Action)
			}
		}
		f.addConstructs(t, config.SettingsName, whole.Action)
	}
}

func (f finder) isMatched(d config.Declaration) bool {
	return f.match.Was[d].Object != nil || f.match.Became[d].Object != nil
}

// addConstructs records the unmodelled constructs under a name, in a module that only one revision has.
func (f finder) addConstructs(t *config.Tree, name config.Name, action syntaxdiff.Action) {
	for _, e := range syntaxdiff.UnmodelledIn(t.Module, name, action) {
		f.add(t, f.unmodelledEdit(name.In(t.Addr), e))
	}
}

func (p Places) unmodelledEdit(o addrs.Object, e syntaxdiff.Edit) *Edit {
	return &Edit{
		Ref: addrs.Ref{Object: o, Path: e.Path}, Action: e.Action, Part: e.Part, Location: p.At(e.Range, e.InOld),
		Unmodelled: true, effect: syntaxdiff.Inert,
	}
}

// addReachedConstructs takes an unmodelled construct as edited where an edit reaches what it reads.
func (c *Comparison) addReachedConstructs() {
	for _, r := range c.Results {
		d, isDeclared := c.Head.Tree().Find(r.Ref.Object)
		if !isDeclared || r.Certainty == graph.OrderOnly {
			continue
		}
		e, isUnmodelled := syntaxdiff.UnmodelledAt(d.Tree.Module, d.Object, r.Ref.Path)
		if !isUnmodelled {
			continue
		}
		isNamed := slices.ContainsFunc(c.Edits, func(other *Edit) bool { return other.Unmodelled && other.Ref.Object.Overlaps(d.Addr()) })
		if !isNamed {
			reached := c.unmodelledEdit(d.Addr(), e)
			reached.Depth = len(d.Tree.Addr)
			c.Edits = append(c.Edits, reached)
		}
	}
	c.Edits = merged(c.Edits)
}
