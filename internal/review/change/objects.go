package change

import (
	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/review/syntaxdiff"
)

// compareMoved compares an object with its counterpart in another module.
func (p *rootPair) compareMoved(before, after declared) {
	p.compareObjects(before, after, syntaxdiff.Differ{Old: before.tree.Module, New: after.tree.Module, Schemas: p.Schemas, Relocated: true, Unrelated: true})
}

type editKey struct {
	old, new             *config.Object
	relocated, unrelated bool
	renamed              int
}

// editsOf compares two declarations once for all calls and roots.
func (c *comparison) editsOf(old, new *config.Object, d syntaxdiff.Differ) []syntaxdiff.Edit {
	key := editKey{old, new, d.Relocated, d.Unrelated, len(d.Renamed)}
	edits, ok := c.edits.Load(key)
	if !ok {
		edits, _ = c.edits.LoadOrStore(key, d.Objects(old, new))
	}
	return edits.([]syntaxdiff.Edit)
}

func (p *rootPair) compareObjects(before, after declared, d syntaxdiff.Differ) {
	if before.Name != after.Name || d.Unrelated {
		from := before.addr()
		p.add(after.tree, &Change{Ref: addrs.Ref{Object: after.addr()}, Action: syntaxdiff.Moved, From: &from, Location: p.at(after.Range, false), effect: syntaxdiff.Inert})
	}
	otherSource := false
	for _, e := range p.editsOf(before.Object, after.Object, d) {
		c := p.edited(before, after, e)
		if after.Call != nil && e.Input == "" {
			otherSource = p.widenToCall(c, before, after) || otherSource
		}
		if c.effect != syntaxdiff.Inert || !sameLocalModule(before, after) {
			p.add(after.tree, c)
		}
	}
	if after.Call != nil {
		p.compareCalls(before, after, otherSource)
	}
}

// edited places an edit under a chain of calls.
func (p *rootPair) edited(before, after declared, e syntaxdiff.Edit) *Change {
	c := &Change{Ref: refAt(after, e.Place), Action: e.Action, Part: e.Part, Location: p.at(e.Range, e.InOld), effect: e.Effect, shifts: e.Shifts}
	var old, new []addrs.Ref
	for _, place := range append([]syntaxdiff.Place{e.Place}, e.Also...) {
		old, new = append(old, refAt(before, place)), append(new, refAt(after, place))
	}
	c.starts = startsAt(old, new)
	if shown := min(shownSteps(before, e, p.base.facts), shownSteps(after, e, p.head.facts)); shown < len(e.Path) {
		c.Ref.Path, c.Action = e.Path[:shown], syntaxdiff.Changed
	}
	switch {
	case e.Part == "default" && isOverridden(before) && isOverridden(after):
		c.effect = syntaxdiff.Inert
	case e.Effect == syntaxdiff.Orders && after.Kind == addrs.Data:
		c.effect = syntaxdiff.MayFlow // its read may be deferred
	case e.Effect == syntaxdiff.Stays && len(e.Path) == 0:
		c.starts = wholeObjects(func(o addrs.Object, inBase bool) bool { return !inBase && o.Overlaps(c.Ref.Object) })
	}
	return c
}

// shownSteps returns how much of an edit's path may be printed: the keys of a sensitive map may not.
func shownSteps(d declared, e syntaxdiff.Edit, facts *providers.Facts) int {
	switch {
	case d.Sensitive:
		return 0
	case e.Input != "" && d.child().Module != nil:
		if v := d.child().Module.Lookup(variableName(e.Input)); v != nil && v.Sensitive {
			return 0
		}
	case d.Kind == addrs.Resource:
		block := facts.Resource(d.tree.Module.ProviderSource(d.Provider), d.Type)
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
func isOverridden(v declared) bool {
	return v.tree.Call != nil && v.Variable != nil && v.Variable.Nullable && v.tree.Call.Args.Attr(v.Name.Name) != nil
}

func refAt(d declared, place syntaxdiff.Place) addrs.Ref {
	if place.Input != "" {
		return addrs.Ref{Object: variableName(place.Input).In(d.child().Addr), Path: place.Path}
	}
	return addrs.Ref{Object: d.addr(), Path: place.Path}
}

func variableName(name string) config.Name { return config.Name{Kind: addrs.Variable, Name: name} }
