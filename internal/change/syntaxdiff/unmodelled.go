package syntaxdiff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// A construct is an unmodelled argument or block, as it is written.
type construct struct {
	path    addrs.Path // the names that lead to it, with no index
	ordinal string     // which block of each type it lies in
	inPlace bool       // as in unmodelledInPlace
	written config.Body
	at      hcl.Range
}

// constructsIn returns what is unmodelled in a body that lies within outer.
func (g *grammar) constructsIn(body config.Body, outer construct) (found []construct) {
	for _, a := range body.Attrs {
		if m := g.argument(a.Name); m == unmodelled || m == unmodelledInPlace {
			c := outer.into(a.Name)
			c.written, c.at = config.Body{Attrs: []*config.Attr{a}}, a.Range
			c.inPlace = m == unmodelledInPlace
			found = append(found, c)
		}
	}
	seen := map[string]int{}
	for _, b := range body.Blocks {
		inner, isListed := g.blocks[b.Type]
		if !isListed && g.otherBlocks != unmodelled {
			continue
		}
		c := outer.into(b.Type)
		if inner == nil || b.Dynamic != nil {
			c.written, c.at = config.Body{Blocks: []*config.Block{b}}, b.Range
			found = append(found, c)
			continue
		}
		c.ordinal += fmt.Sprint(seen[b.Type], b.Labels)
		seen[b.Type]++
		if b.Type != "provisioner" {
			c = c.into(b.Labels...)
		}
		found = append(found, inner.constructsIn(b.Body, c)...)
	}
	return found
}

func (g *grammar) argument(name string) meaning {
	if m, isListed := g.arguments[name]; isListed {
		return m
	}
	if _, isBlock := g.blocks[name]; isBlock {
		return unmodelled
	}
	return g.otherArguments
}

func (c construct) into(names ...string) construct {
	for _, name := range names {
		c.path = c.path.Join(addrs.Name(name))
	}
	return c
}

// constructsOf returns what is unmodelled in an object.
func constructsOf(o *config.Object) []construct {
	blockType, isBlock := blockTypes[o.Kind]
	if !isBlock {
		return nil
	}
	if g := topLevel.blocks[blockType]; g != nil {
		return g.constructsIn(o.Written, construct{})
	}
	return []construct{{written: o.Written, at: o.Range}}
}

func constructsInSettings(body config.Body) []construct {
	return topLevel.blocks["terraform"].constructsIn(body, construct{})
}

func constructsAtTop(body config.Body) []construct { return topLevel.constructsIn(body, construct{}) }

// constructs notes each path at which the unmodelled constructs differ.
func (w walk) constructs(old, new []construct) {
	before, after := byPath(old), byPath(new)
	w.at.Unmodelled = true
	for _, path := range keysOf(before, after) {
		switch a, b := before[path], after[path]; {
		case a == nil:
			w.into(b[0].path...).note(Added, b[0].at)
		case b == nil:
			w.into(a[0].path...).note(Removed, a[0].at)
		case w.old.constructs(a) != w.new.constructs(b):
			w.into(b[0].path...).note(Changed, b[0].at)
		}
	}
}

func byPath(constructs []construct) map[string][]construct {
	grouped := map[string][]construct{}
	for _, c := range constructs {
		grouped[c.path.String()] = append(grouped[c.path.String()], c)
	}
	return grouped
}

func (p printer) constructs(constructs []construct) string {
	var b strings.Builder
	for _, c := range constructs {
		b.WriteString(c.ordinal + p.block(&config.Block{Body: c.written}))
	}
	return b.String()
}

// withUnmodelled marks the edits that lie in unmodelled constructs, and adds one for
// each construct that differs and holds none, as in a block that came or went whole.
func (d Differ) withUnmodelled(edits []Edit, old, new []construct, placeOf func(Edit) addrs.Path) []Edit {
	for _, differing := range d.edits(func(w walk) { w.as(Stays, "").constructs(old, new) }) {
		isCovered := false
		for i, e := range edits {
			if startsWith(namesIn(placeOf(e)), differing.Path) {
				edits[i].Unmodelled = true
				isCovered = true
			}
		}
		if !isCovered {
			edits = append(edits, differing)
		}
	}
	return edits
}

func pathOf(e Edit) addrs.Path {
	if e.Input != "" {
		return addrs.Path{addrs.Name(e.Input)}.Join(e.Path...)
	}
	return e.Path
}

// partOf is pathOf for a variable or an output, whose paths are those of its value.
func partOf(e Edit) addrs.Path {
	if e.Unmodelled && e.Part == "" {
		return e.Path
	}
	return addrs.Path{addrs.Name(e.Part)}
}

// asParts moves the paths of a variable's or an output's constructs out of its value.
func asParts(edits []Edit) []Edit {
	for i, e := range edits {
		if e.Unmodelled && e.Part == "" {
			edits[i].Part = strings.TrimPrefix(e.Path.String(), ".")
			edits[i].Path, edits[i].Action = nil, Changed
		}
	}
	return edits
}

func hasValue(o *config.Object) bool { return o.Kind == addrs.Variable || o.Kind == addrs.Output }

// markUnmodelled is withUnmodelled for two versions of an object.
func (d Differ) markUnmodelled(edits []Edit, a, b *config.Object) []Edit {
	if hasValue(b) {
		return asParts(d.withUnmodelled(edits, constructsOf(a), constructsOf(b), partOf))
	}
	return d.withUnmodelled(edits, constructsOf(a), constructsOf(b), pathOf)
}

func namesIn(path addrs.Path) addrs.Path {
	return slices.DeleteFunc(slices.Clone(path), func(step addrs.Step) bool { _, isName := step.(addrs.Name); return !isName })
}

func startsWith(path, prefix addrs.Path) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// Settings compares the contents of two modules' terraform blocks.
func (d Differ) Settings(a, b config.Body) []Edit {
	edits := d.Bodies(a.Without("required_providers"), b.Without("required_providers"))
	return d.withUnmodelled(edits, constructsInSettings(a), constructsInSettings(b), pathOf)
}

// OtherBlocks compares two results of [config.Module.OtherBlocks]. Of moved and
// removed blocks, it gives only the edits that are unmodelled.
func (d Differ) OtherBlocks(a, b config.Body) []Edit {
	edits := d.Bodies(a.Without("moved", "removed"), b.Without("moved", "removed"))
	return d.withUnmodelled(edits, constructsAtTop(a), constructsAtTop(b), pathOf)
}

// UnmodelledIn returns the unmodelled edits that come with adding or removing
// a whole object. For [config.SettingsName], they are those of all that the
// module holds beside its objects.
func UnmodelledIn(m *config.Module, name config.Name, action Action) []Edit {
	constructs := slices.DeleteFunc(slices.Clone(constructsNamed(m, name)), func(c construct) bool { return c.inPlace })
	edits := Differ{}.edits(func(w walk) {
		if action == Removed {
			w.as(Stays, "").constructs(constructs, nil)
		} else {
			w.as(Stays, "").constructs(nil, constructs)
		}
	})
	if o := m.Lookup(name); o != nil && hasValue(o) {
		return asParts(edits)
	}
	return edits
}

// UnmodelledAt returns the unmodelled construct of an object that a node of the
// graph holds or lies in, as the edit that it is when what it reads changes.
func UnmodelledAt(m *config.Module, o *config.Object, node addrs.Path) (Edit, bool) {
	for _, c := range constructsNamed(m, o.Name) {
		path := namesIn(node)
		// A variable or an output has no nodes but those of its value.
		isHeld := hasValue(o) || len(path) > 0 && startsWith(c.path, path)
		isThere := isHeld || startsWith(path, c.path)
		if c.inPlace || !isThere || len(m.UsesIn(c.written)) == 0 {
			continue
		}
		edits := []Edit{{Place: Place{Path: c.path}, Action: Changed, Range: c.at, Effect: Inert, Unmodelled: true}}
		if hasValue(o) {
			edits = asParts(edits)
		}
		return edits[0], true
	}
	return Edit{}, false
}

func constructsNamed(m *config.Module, name config.Name) []construct {
	type key struct{}
	return config.Derive(m, key{}, func() map[config.Name][]construct {
		all := map[config.Name][]construct{}
		for _, o := range m.Objects {
			if found := constructsOf(o); len(found) > 0 {
				all[o.Name] = found
			}
		}
		all[config.SettingsName] = slices.Concat(constructsInSettings(m.Settings), constructsAtTop(m.OtherBlocks()))
		return all
	})[name]
}
