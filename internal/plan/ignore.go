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
	paths []addrs.Path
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
				found.paths = append(found.paths, config.PathOf(t))
			}
		}
	}
	return found
}

func (ig ignored) covers(argument string) bool {
	return ig.all || slices.ContainsFunc(ig.paths, func(path addrs.Path) bool { return path[0] == addrs.Name(argument) })
}

// apply returns the arguments of the head, with those of the base where they are ignored.
func (ig ignored) apply(before, after map[string]cty.Value, facts *schema.Block) map[string]cty.Value {
	if ig.all {
		return before
	}
	if len(ig.paths) > 0 {
		after = maps.Clone(after)
	}
	for _, path := range ig.paths {
		name, _ := path[0].(addrs.Name)
		field := facts.Field(string(name))
		isData := field != nil && field.Type == cty.DynamicPseudoType
		after[string(name)] = restore(valueIn(before, string(name)), valueIn(after, string(name)), path[1:], isData)
	}
	return after
}

// restore returns after, with the part at a path taken from before. In data,
// unlike in a provider's arguments, an object is not a map: its keys cannot come or go.
func restore(before, after cty.Value, path addrs.Path, isData bool) cty.Value {
	if len(path) == 0 {
		return before
	}
	if !before.IsKnown() || !after.IsKnown() {
		return after
	}
	old, _ := before.Unmark()
	now, marks := after.Unmark()
	switch step := path[0].(type) {
	case addrs.Index:
		if olds, nows := elementsOf(old), elementsOf(now); int(step) < min(len(olds), len(nows)) {
			nows[step] = restore(olds[step].WithSameMarks(before), nows[step], path[1:], isData)
			return like(now, cty.TupleVal(nows)).WithMarks(marks)
		}
	case addrs.Name:
		olds, nows := membersOf(old), membersOf(now)
		was, had := olds[string(step)]
		is, has := nows[string(step)]
		switch keyed := len(path) == 1 && (!isData || now.Type().IsMapType() && old.Type().IsMapType()); {
		case had && has:
			nows[string(step)] = restore(was.WithSameMarks(before), is, path[1:], isData)
		case had && keyed:
			nows[string(step)] = was.WithSameMarks(before)
		case has && keyed:
			delete(nows, string(step))
		default:
			return after
		}
		if len(nows) == 0 && old.IsNull() {
			return before
		}
		return like(now, cty.ObjectVal(nows)).WithMarks(marks)
	}
	return after
}

// like returns a tuple or an object as a list or a map, if the model is one and the elements allow it.
func like(model, v cty.Value) cty.Value {
	switch ty := model.Type(); {
	case ty.IsCollectionType() && v.LengthInt() == 0:
		return cty.MapValEmpty(ty.ElementType())
	case ty.IsListType() && cty.CanListVal(v.AsValueSlice()):
		return cty.ListVal(v.AsValueSlice())
	case ty.IsMapType() && cty.CanMapVal(v.AsValueMap()):
		return cty.MapVal(v.AsValueMap())
	}
	return v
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
