package plan

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// readLater reports whether a data source may give another result for the same
// arguments: it opens an edited file, or is read only at apply time because
// something that it depends on changes.
func (p *planner) readLater(in *eval.Instance) bool {
	return len(p.opens(in)) > 0 || in.Object.Kind == addrs.Data && p.waits(declaration{in.Tree, in.Object})
}

// waits follows depends_on, a module's too. For a data source, a reference
// straight to a managed resource counts as one.
func (p *planner) waits(d declaration) bool {
	return slices.ContainsFunc(references(d), func(r declaration) bool { return r.object.Kind == addrs.Resource && p.changes(r) }) || p.dependsOnChange(d)
}

// dependsOnChange reports whether an object's depends_on, or that of a call above it, names what changes.
func (p *planner) dependsOnChange(d declaration) bool {
	for ; d.tree != nil; d = (declaration{d.tree.Parent, d.tree.Call}) {
		for _, meta := range d.object.Meta {
			if meta.Role == config.DependsOn && slices.ContainsFunc(referencesIn(d.tree, meta.Body, true), p.holdsUp) {
				return true
			}
		}
	}
	return false
}

func (p *planner) holdsUp(d declaration) bool {
	if d.object.Kind == addrs.Resource {
		return p.changes(d)
	}
	return p.changesUpstream(d)
}

// changes reports whether any instance of a resource does more than move.
func (p *planner) changes(d declaration) bool {
	if !p.only.Takes(d.tree, d.object) {
		return false
	}
	for _, in := range p.Head.InstancesOf(d.tree, d.object) {
		if c := p.decide(in).change; c != nil && c.Action != Move {
			return true
		}
	}
	return slices.ContainsFunc(p.byBlock[d.object.In(d.tree.Addr).String()], func(old *prior) bool { return !old.continues })
}

// changesUpstream reports whether an object changes, or anything that it comes after.
func (p *planner) changesUpstream(d declaration) bool {
	found, known := p.pending[d]
	if known {
		return found
	}
	p.pending[d] = false
	next := references(d)
	switch o := d.object; {
	case o.Kind == addrs.Resource, o.Call != nil && d.tree.Children[o.Name.Name].Module == nil:
		found = p.changes(d)
	case o.Call != nil:
		child := d.tree.Children[o.Name.Name]
		for _, inner := range child.Module.Objects {
			next = append(next, declaration{child, inner})
		}
	case o.Kind == addrs.Variable && d.tree.Parent != nil:
		if a := d.tree.Call.Args.Attr(o.Name.Name); a != nil {
			next = referencesIn(d.tree.Parent, config.Body{Attrs: []*config.Attr{a}}, false)
		}
	}
	found = found || slices.ContainsFunc(next, p.changesUpstream)
	p.pending[d] = found
	return found
}

func references(d declaration) []declaration {
	body := d.object.Written.Without("provisioner", "connection", "lifecycle", "validation")
	if d.object.Kind == addrs.Local {
		body.Attrs = []*config.Attr{{Expr: d.object.Value}}
	}
	return referencesIn(d.tree, body, false)
}

// referencesIn takes a module's output for the output alone, unless wholeCalls is set.
func referencesIn(t *config.Tree, body config.Body, wholeCalls bool) (found []declaration) {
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
		if d := referenced(t, t.Module.Reference(traversal), wholeCalls); d.object != nil {
			found = append(found, d)
		}
	}
	return found
}

// referenced returns no object for a reference to something that is not declared.
func referenced(t *config.Tree, ref config.Reference, wholeCalls bool) declaration {
	d := declaration{t, t.Module.Lookup(ref.Name)}
	if ref.Root != config.Declared || d.object == nil {
		return declaration{}
	}
	path := config.PathOf(ref.Rest)
	if d.object.Repeated() && len(path) > 0 {
		path = path[1:]
	}
	if d.object.Call != nil && !wholeCalls && len(path) > 0 {
		child := t.Children[ref.Name.Name]
		name, _ := path[0].(addrs.Name)
		if output := child.Module.Lookup(config.Name{Kind: addrs.Output, Name: string(name)}); output != nil {
			return declaration{child, output}
		}
	}
	return d
}
