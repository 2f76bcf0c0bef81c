package change

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/plan/providers"
)

// compareMoved compares an object with its counterpart in another module.
func (f finder) compareMoved(before, after config.Declaration) {
	f.compareObjects(before, after, syntaxdiff.Differ{Old: before.Tree.Module, New: after.Tree.Module, Schemas: f.Schemas, Relocated: true, Unrelated: true})
}

type editKey struct {
	old, new             *config.Object
	relocated, unrelated bool
	renamed              int
}

// editsOf compares two declarations once for all calls and roots.
func (r *revisions) editsOf(old, new *config.Object, d syntaxdiff.Differ) []syntaxdiff.Edit {
	return r.edits.Get(editKey{old, new, d.Relocated, d.Unrelated, len(d.Renamed)}, func() []syntaxdiff.Edit { return d.Objects(old, new) })
}

func (f finder) compareObjects(before, after config.Declaration, d syntaxdiff.Differ) {
	if before.Name != after.Name || d.Unrelated {
		from := before.Addr()
		f.add(after.Tree, &Edit{Ref: addrs.Ref{Object: after.Addr()}, Action: syntaxdiff.Moved, From: &from, Location: f.At(after.Range, false), effect: syntaxdiff.Inert})
	}
	otherSource := false
	for _, e := range f.editsOf(before.Object, after.Object, d) {
		c := f.edited(before, after, e)
		if after.Call != nil && e.Input == "" {
			otherSource = f.widenToCall(c, before, after) || otherSource
		}
		if c.effect != syntaxdiff.Inert || !sameLocalModule(before, after) {
			f.add(after.Tree, c)
		}
	}
	if after.Call != nil {
		f.compareCalls(before, after, otherSource)
	}
}

// edited places an edit under a chain of calls.
func (f finder) edited(before, after config.Declaration, e syntaxdiff.Edit) *Edit {
	c := &Edit{Ref: refAt(after, e.Place), Action: e.Action, Part: e.Part, Location: f.At(e.Range, e.InOld), effect: e.Effect, Shifts: e.Shifts, Unmodelled: e.Unmodelled}
	var old, new []addrs.Ref
	for _, place := range append([]syntaxdiff.Place{e.Place}, e.Also...) {
		old, new = append(old, refAt(before, place)), append(new, refAt(after, place))
	}
	c.starts = startsAt(old, new)
	if shown := min(shownSteps(before, e, f.base.Facts), shownSteps(after, e, f.head.Facts)); shown < len(e.Path) {
		c.Ref.Path, c.Action = e.Path[:shown], syntaxdiff.Changed
	}
	switch {
	case e.Part == "default" && isOverridden(before) && isOverridden(after):
		c.effect = syntaxdiff.Inert
	case after.Kind == addrs.Provider && slices.Equal(e.Path, addrs.Path{addrs.Name("version")}):
		f.constrains(c, before.Tree.Module, after.Tree.Module, after.Name.Name)
	case e.Effect == syntaxdiff.Orders && after.Kind == addrs.Data:
		c.effect = syntaxdiff.MayFlow // its read may be deferred
	case e.Effect == syntaxdiff.Stays && len(e.Path) == 0:
		c.starts = wholeObjects(func(o addrs.Object, inBase bool) bool { return !inBase && o.Overlaps(c.Ref.Object) })
	}
	return c
}

// shownSteps returns how much of an edit's path may be printed: the keys of a sensitive map may not.
func shownSteps(d config.Declaration, e syntaxdiff.Edit, facts *providers.Facts) int {
	switch {
	case d.Sensitive:
		return 0
	case e.Input != "" && d.Child().Module != nil:
		if v := d.Child().Module.Lookup(variableName(e.Input)); v != nil && v.Sensitive {
			return 0
		}
	case d.Kind == addrs.Resource:
		block := facts.Resource(d.Tree.Module.ProviderSource(d.Provider), d.Type)
		for i, step := range e.Path {
			name, isName := step.(addrs.Name)
			if !isName || block == nil {
				continue
			}
			field := block.Field(string(name))
			if field == nil {
				break
			} else if field.Sensitive {
				return min(i+1, len(e.Path)-e.Hidden)
			}
			block = field.Block
		}
	}
	return len(e.Path) - e.Hidden
}

// isOverridden reports whether a variable's default cannot apply, as its call sets it.
func isOverridden(v config.Declaration) bool {
	return v.Tree.Call != nil && v.Variable != nil && v.Variable.Nullable && v.Tree.Call.Args.Attr(v.Name.Name) != nil
}

func refAt(d config.Declaration, place syntaxdiff.Place) addrs.Ref {
	if place.Input != "" {
		return addrs.Ref{Object: variableName(place.Input).In(d.Child().Addr), Path: place.Path}
	}
	return addrs.Ref{Object: d.Addr(), Path: place.Path}
}

func variableName(name string) config.Name { return config.Name{Kind: addrs.Variable, Name: name} }
