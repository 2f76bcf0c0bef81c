package syntaxdiff

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
)

// A Differ compares what two versions of a module hold.
type Differ struct {
	Old, New *config.Module
	Schemas  *schema.Set // may be nil
	// Renamed holds the new names of objects that a moved block renames. A
	// reference that follows one is no edit.
	Renamed map[config.Name]config.Name
	// Relocated says that path.module differs.
	Relocated bool
	// Unrelated says that the modules are not versions of one, so that equal
	// references name different things.
	Unrelated bool
}

func (d Differ) edits(compare func(walk)) []Edit {
	w := walk{old: printer{module: d.Old, renamed: d.Renamed}, new: printer{module: d.New}}
	if d.Relocated {
		w.old.dir = "old "
	}
	if d.Unrelated {
		w.old.scope = "old "
	}
	return w.apart(compare)
}

// Values compares two values, such as those of a tfvars file.
func (d Differ) Values(a, b config.Expr) []Edit { return d.edits(func(w walk) { w.value(a, b) }) }

// Bodies compares two bodies that belong to no object.
func (d Differ) Bodies(a, b config.Body) []Edit { return d.edits(func(w walk) { w.body(a, b, nil) }) }

// Objects compares two declarations of one kind. A description is no part of one.
func (d Differ) Objects(a, b *config.Object) []Edit {
	if d.sharesSyntax(a, b) {
		return nil
	}
	edits := d.edits(func(w walk) {
		switch b.Kind {
		case addrs.Local, addrs.File:
			w.value(a.Value, b.Value)
		case addrs.Variable, addrs.Output:
			eachField(a.Written, b.Written, w.valueField)
		case addrs.Check:
			w.as(Stays, "").body(a.Written.Without("data"), b.Written.Without("data"), nil)
		case addrs.Import:
			w.body(a.Written, b.Written, nil)
		default:
			w.expansion(a, b)
			w.arguments(a, b, d.New.SchemaOf(b, d.Schemas))
			eachField(metaOf(a), metaOf(b), w.metaField)
		}
	})
	return d.markUnmodelled(edits, a, b)
}

// sharesSyntax reports whether two declarations are the same block of a file that
// both versions have, and which was therefore parsed once, and mean the same in both.
func (d Differ) sharesSyntax(a, b *config.Object) bool {
	if b.Kind == addrs.Local || b.Kind == addrs.File || d.Relocated || d.Unrelated || len(d.Renamed) > 0 {
		return false
	}
	isWrittenAlike := slices.Equal(a.Written.Attrs, b.Written.Attrs) && slices.Equal(a.Written.Blocks, b.Written.Blocks)
	return isWrittenAlike && d.Old.SchemaOf(a, d.Schemas) == d.New.SchemaOf(b, d.Schemas)
}

// valueField compares one field of a variable or an output.
func (w walk) valueField(name string, a, b field) {
	effect, compare := Stays, walk.whole
	switch name {
	case "description":
		return
	case "value":
		w.argument(a.attr, b.attr, walk.value)
		return
	case "default":
		effect, compare = Flows, walk.value
	case "type":
		effect, compare = Flows, walk.constraint
	case "nullable":
		effect = Flows
	case "sensitive", "ephemeral":
		effect = MayFlow
	case "depends_on":
		effect, compare = Orders, walk.set
	}
	// Neither has a path for its settings, so these are edits of the value itself.
	w = w.as(effect, name)
	for _, e := range w.apart(func(w walk) {
		w.argument(a.attr, b.attr, compare)
		w.blocks(a.blocks, b.blocks, nil)
	}) {
		if a.attr == nil || b.attr == nil {
			w.noteChange(e)
		} else {
			*w.found = append(*w.found, e)
		}
	}
}

// set compares two lists whose order means nothing.
func (w walk) set(a, b config.Expr) {
	if w.old.unordered(a) != w.new.unordered(b) {
		w.note(Changed, b.Range())
	}
}

func (w walk) arguments(a, b *config.Object, fields *schema.Block) {
	if b.Call == nil {
		w.body(a.Args, b.Args, fields)
		return
	}
	eachField(a.Args, b.Args, func(name string, a, b field) {
		w.at.Input = name
		w.argument(a.attr, b.attr, walk.value)
	})
}

// metaOf returns what a block holds beside its arguments and its expansion.
func metaOf(o *config.Object) config.Body {
	body := o.Written.Without("for_each", "alias", "_")
	if o.Kind != addrs.Provider {
		body = body.Without("count")
	}
	if o.Kind == addrs.Action {
		body = body.Without("config")
	}
	body.Attrs = slices.DeleteFunc(body.Attrs, func(a *config.Attr) bool { return slices.Contains(o.Args.Attrs, a) })
	body.Blocks = slices.DeleteFunc(body.Blocks, func(b *config.Block) bool { return slices.Contains(o.Args.Blocks, b) })
	return body
}

func (w walk) metaField(name string, a, b field) {
	w = w.into(addrs.Name(name))
	switch name {
	case "lifecycle":
		eachField(firstBody(a), firstBody(b), w.lifecycleField)
	case "depends_on":
		w.as(Orders, "").argument(a.attr, b.attr, walk.set)
	case "provider", "providers", "source", "version":
		w.as(MayFlow, "").argument(a.attr, b.attr, walk.whole)
	default:
		w.as(Stays, "").field(a, b, nil)
	}
}

func firstBody(f field) config.Body {
	if len(f.blocks) == 0 {
		return config.Body{}
	}
	return f.blocks[0].Body
}

func (w walk) lifecycleField(name string, a, b field) {
	w = w.into(addrs.Name(name)).as(Stays, "")
	switch name {
	case "enabled":
	case "ignore_changes":
		for _, e := range w.apart(func(w walk) { w.argument(a.attr, b.attr, walk.set) }) {
			e.Also = noLongerIgnored(a.attr, b.attr)
			if len(e.Also) > 0 {
				e.Effect = MayFlow
			}
			*w.found = append(*w.found, e)
		}
	default:
		w.field(a, b, nil)
	}
}

// noLongerIgnored returns the arguments that a plan may now bring into line.
func noLongerIgnored(a, b *config.Attr) []Place {
	still := ignored(b)
	return slices.DeleteFunc(ignored(a), func(p Place) bool {
		return slices.ContainsFunc(still, func(q Place) bool { return len(q.Path) <= len(p.Path) && q.Path.Overlaps(p.Path) })
	})
}

// ignored reads ignore_changes. What is not a list of paths, as "all" is not, is the whole.
func ignored(a *config.Attr) (places []Place) {
	if a == nil {
		return nil
	}
	list, ok := a.Expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		return []Place{{}}
	}
	for _, item := range list.Exprs {
		steps, _ := hcl.RelTraversalForExpr(item)
		places = append(places, Place{Path: config.PathOf(steps)})
	}
	return places
}
