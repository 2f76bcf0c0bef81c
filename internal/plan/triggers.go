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

// triggered returns the entry of replace_triggered_by that fires, or "". One
// that surely does comes before one that may.
func (p *planner) triggered(in *eval.Instance) (trigger string, certain bool) {
	for _, meta := range in.Object.Meta {
		if meta.Role != config.Replace {
			continue
		}
		entries, _ := hcl.ExprList(meta.Body.Attrs[0].Expr)
		for _, entry := range entries {
			o, path := target(in, config.Unquote(entry.(config.Expr)))
			if name, sure := p.fires(in.Scope(), o, path); sure {
				return name, true
			} else if trigger == "" {
				trigger = name
			}
		}
	}
	return trigger, false
}

// target returns the resource that an entry names, or nil, and the path into it.
func target(in *eval.Instance, e config.Expr) (o *config.Object, path addrs.Path) {
	switch e := e.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		ref := in.Tree.Module.Reference(e.Traversal)
		return in.Tree.Module.Lookup(ref.Name), config.PathOf(ref.Rest)
	case *hclsyntax.RelativeTraversalExpr:
		o, path = target(in, e.Source)
		return o, path.Join(config.PathOf(e.Traversal)...)
	case *hclsyntax.IndexExpr:
		o, path = target(in, e.Collection)
		key, _ := in.Evaluate(e.Key).Unmark()
		return o, path.Join(config.StepOf(key))
	}
	return nil, nil
}

// fires says whether an instance at a path is updated or replaced, in the part
// that the path goes on to. To be created is not enough.
func (p *planner) fires(s *eval.Scope, o *config.Object, path addrs.Path) (trigger string, certain bool) {
	if o == nil || o.Kind != addrs.Resource {
		return "", false
	}
	var key addrs.Path
	if o.Repeated() && len(path) > 0 {
		key, path = path[:1], path[1:]
	}
	for _, in := range s.InstancesOf(o) {
		if key != nil && !key.Overlaps(addrs.Path{in.Addr.Key.Step()}) {
			continue
		}
		c := p.decide(in).change
		if c == nil || c.Action == Move || c.Action == Create && (c.Certain || c.Reason == NoResource) {
			continue
		}
		// To be updated or replaced is enough, whichever it is.
		isEdited := in.Certain && c.Before != nil && slices.ContainsFunc(c.Arguments, func(a Argument) bool { return a.Certain })
		sure := (c.Certain || isEdited) && (key == nil || key[0] != addrs.Wildcard{})
		if len(path) > 0 && c.Before != nil {
			before, after := attributeAt(c.Before, path), attributeAt(in, path)
			if same(before, after, true) {
				continue
			}
			sure = sure && (differ(before, after, true) || p.Head.Pending(after))
		}
		trigger = in.Addr.String()
		if sure {
			return trigger, true
		}
	}
	return trigger, false
}

// attributeAt stops early at what is unknown or absent.
func attributeAt(in *eval.Instance, path addrs.Path) cty.Value {
	name, _ := path[0].(addrs.Name)
	v := in.Attribute(string(name))
	for _, step := range path[1:] {
		if !v.IsKnown() {
			break
		}
		v, _ = v.Unmark()
		switch step := step.(type) {
		case addrs.Name:
			if members := membersOf(v); len(members) > 0 {
				v = valueIn(members, string(step))
			}
		case addrs.Index:
			if elements := elementsOf(v); int(step) < len(elements) {
				v = elements[step]
			}
		}
	}
	return v
}
