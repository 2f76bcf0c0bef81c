package plan

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// ignored is what ignore_changes lists.
type ignored struct {
	all   bool
	paths []hcl.Traversal // as they are written, since x.a is not x["a"] here
}

func (p *planner) ignoredBy(o *config.Object) ignored {
	found, ok := p.ignored[o]
	if !ok {
		found = ignoredIn(o)
		p.ignored[o] = found
	}
	return found
}

// Ignores reports whether a resource's ignore_changes lists an argument, or a part of it.
func Ignores(o *config.Object, argument string) bool { return ignoredIn(o).covers(argument) }

func ignoredIn(o *config.Object) (found ignored) {
	for _, lifecycle := range o.Written.BlocksOf("lifecycle") {
		e := lifecycle.Body.Expr("ignore_changes")
		if e == nil {
			continue
		}
		found.all = config.Keyword(e) == "all"
		entries, _ := hcl.ExprList(e)
		for _, entry := range entries {
			if t, diags := hcl.RelTraversalForExpr(config.Unquote(entry.(config.Expr))); !diags.HasErrors() {
				found.paths = append(found.paths, t)
			}
		}
	}
	return found
}

func (ig ignored) covers(argument string) bool {
	return ig.all || slices.ContainsFunc(ig.paths, func(path hcl.Traversal) bool { return argumentOf(path) == argument })
}

func argumentOf(path hcl.Traversal) string { return path[0].(hcl.TraverseAttr).Name }

// apply returns the arguments of the head, with those of the base where they are ignored.
func (ig ignored) apply(before, after map[string]cty.Value, facts *schema.Block) map[string]cty.Value {
	if ig.all {
		return before
	}
	if len(ig.paths) > 0 {
		after = maps.Clone(after)
	}
	for _, path := range ig.paths {
		name := argumentOf(path)
		after[name] = restore(valueIn(before, name), valueIn(after, name), path[1:], formOf(facts.Field(name)))
	}
	return after
}

// Kept implements [eval.Planner]. A replacement takes the arguments as they are written.
func (p *planner) Kept(in *eval.Instance, argument string) (cty.Value, bool) {
	if !p.ignoredBy(in.Object).covers(argument) {
		return cty.NilVal, false
	}
	d := p.decide(in)
	kept, written := valueIn(d.kept, argument), valueIn(in.Arguments(), argument)
	switch {
	case d.kept == nil || d.Effect == eval.Created || eval.Same(kept, written) && kept.Type().Equals(written.Type()):
		return cty.NilVal, false
	case d.Effect == eval.MaybeCreated:
		return eval.Unknown(in.Addr.String()+addrs.Name(argument).String(), kept, written), true
	}
	return kept, true
}
