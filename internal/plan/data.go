package plan

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// readLater reports whether a data source may give another result for the same
// arguments: it opens an edited file, or is read only at apply time because
// something that it depends on changes.
func (p *planner) readLater(in *eval.Instance) bool {
	return len(p.opens(in)) > 0 || in.Object.Kind == addrs.Data && p.waits(in.Tree.Declares(in.Object))
}

// isSurelyDeferred reports whether a data source is read only at apply time whatever the unknowns are.
func (p *planner) isSurelyDeferred(in *eval.Instance) bool {
	waitedFor := used(in.Tree, in.Tree.Module.Uses(in.Object))
	for t := in.Tree; t.Parent != nil; t = t.Parent {
		for _, meta := range t.Call.Meta {
			if meta.Role == config.DependsOn {
				waitedFor = append(waitedFor, referencesIn(t.Parent, meta.Body, true)...)
			}
		}
	}
	return p.Head.Pending(cty.ObjectVal(in.Arguments())) || slices.ContainsFunc(waitedFor, func(d config.Declaration) bool {
		s := in.Scope()
		for s != nil && s.Tree() != d.Tree {
			s = s.Parent()
		}
		return s != nil && d.Kind == addrs.Resource && slices.ContainsFunc(s.InstancesOf(d.Object), func(other *eval.Instance) bool {
			c := p.decide(other).change
			return c != nil && c.Certain && c.Action != Move
		})
	})
}

// waits follows depends_on, a module's too. For a data source, a reference
// straight to a managed resource counts as one, and with a precondition or a
// postcondition, so does all that it comes after.
func (p *planner) waits(d config.Declaration) bool {
	if hasConditions(d.Object) {
		return p.changesUpstream(d)
	}
	direct := used(d.Tree, d.Tree.Module.Uses(d.Object))
	return slices.ContainsFunc(direct, func(r config.Declaration) bool { return r.Kind == addrs.Resource && p.changes(r) }) || p.dependsOnChange(d)
}

func hasConditions(o *config.Object) bool {
	return o.HasMeta(config.Precondition) || o.HasMeta(config.Postcondition)
}

// dependsOnChange reports whether an object's depends_on, or that of a call above it, names what changes.
func (p *planner) dependsOnChange(d config.Declaration) bool {
	for ; d.Tree != nil; d = d.Caller() {
		for _, meta := range d.Meta {
			if meta.Role == config.DependsOn && slices.ContainsFunc(referencesIn(d.Tree, meta.Body, true), p.holdsUp) {
				return true
			}
		}
	}
	return false
}

func (p *planner) holdsUp(d config.Declaration) bool {
	if d.Kind == addrs.Resource {
		return p.changes(d)
	}
	return p.changesUpstream(d)
}

// changes reports whether any instance of a resource does more than move.
func (p *planner) changes(d config.Declaration) bool {
	if !p.only.Takes(d.Tree, d.Object) {
		return false
	}
	for _, in := range p.Head.InstancesOf(d.Tree, d.Object) {
		if c := p.decide(in).change; c != nil && c.Action != Move {
			return true
		}
	}
	return slices.ContainsFunc(p.byBlock[d.Addr().String()], func(old *prior) bool { return !old.continues })
}

// changesUpstream reports whether an object changes, or anything that it comes after.
func (p *planner) changesUpstream(d config.Declaration) bool {
	found, known := p.pending[d]
	if known {
		return found
	}
	p.pending[d] = false
	found = d.IsLeaf() && p.changes(d) || slices.ContainsFunc(comesAfter(d), p.changesUpstream)
	p.pending[d] = found
	return found
}

// referencesIn takes a module's output for the output alone, unless wholeCalls is set.
func referencesIn(t *config.Tree, body config.Body, wholeCalls bool) (found []config.Declaration) {
	var traversals []hcl.Traversal
	for _, a := range body.Attrs {
		traversals = append(traversals, hclsyntax.Variables(a.Expr)...)
	}
	for _, block := range body.Blocks {
		found = append(found, referencesIn(t, block.Body, wholeCalls)...)
		if block.Dynamic != nil {
			traversals = append(traversals, hclsyntax.Variables(block.Dynamic.ForEach)...)
		}
	}
	for _, traversal := range traversals {
		if d := referenced(t, t.Module.Reference(traversal), wholeCalls); d.Object != nil {
			found = append(found, d)
		}
	}
	return found
}

// referenced returns no object for a reference to something that is not declared.
func referenced(t *config.Tree, ref config.Reference, wholeCalls bool) config.Declaration {
	d := t.Declares(t.Module.Lookup(ref.Name))
	if ref.Root != config.Declared || d.Object == nil {
		return config.Declaration{}
	}
	path := config.PathOf(ref.Rest)
	if d.Repeated() && len(path) > 0 {
		path = path[1:]
	}
	if d.Call != nil && !wholeCalls && len(path) > 0 {
		child := d.Child()
		name, _ := path[0].(addrs.Name)
		if output := child.Module.Lookup(config.Name{Kind: addrs.Output, Name: string(name)}); output != nil {
			return child.Declares(output)
		}
	}
	return d
}
