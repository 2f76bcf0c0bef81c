package change

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo/states"
)

// Through is the output of another root by which a change arrives.
type Through struct {
	Dir    string
	Output addrs.Ref
	// Edits holds those in other roots that it comes from, where it causes a planned action.
	Edits []*Edit
}

// A BrokenRead is a read of another root's state that the change leaves with nothing to read.
type BrokenRead struct {
	Source addrs.Object
	Writer string
	// Output is the one that is removed. Where it is empty, the writer no longer writes State.
	Output, State string
	Environment   string
	Location
}

// compareReads finds the edits in what the root reads from other roots.
func (f finder) compareReads(environments []*Environment) {
	if f.network == nil {
		return
	}
	g, err := f.head.Root.Graph()
	if err != nil {
		f.head.unread = f.failure(f.dirs.head, err)
		return
	}
	for _, e := range environments {
		reader := f.reader(e)
		for _, l := range f.network.flow.Links(reader.Run) {
			for _, o := range f.network.seenBy(reader, l.Writer) {
				if o.Changed {
					f.compareOutput(g, e, l, o)
				}
			}
		}
		for _, l := range f.network.lost {
			if l.Reader == reader.Run {
				f.breaks(e, l, "", f.At(l.Range, false))
			}
		}
	}
}

func (f finder) compareOutput(g *graph.Graph, e *Environment, l states.Link, o plan.Output) {
	writer, name := f.Name(l.Writer.Dir), addrs.Path{addrs.Name(o.Name)}
	if o.Name == states.AllOutputs { // of a unit whose source is not at hand
		name = addrs.Path{addrs.Wildcard{}}
	}
	output := addrs.Object{Kind: addrs.Output, Name: o.Name}
	c := &Edit{Action: syntaxdiff.Changed, Location: f.At(o.Range, o.After == cty.NilVal), environments: []string{e.Name}}
	changed := Differences(name, o.Before, o.After)
	switch {
	case o.Before == cty.NilVal:
		c.Action, changed = syntaxdiff.Added, append(changed, shape)
	case o.After == cty.NilVal:
		c.Action, changed = syntaxdiff.Removed, append(changed, shape)
		if at := states.FirstReadOf(g, l.Source, o.Name); at != nil {
			f.breaks(e, l, o.Name, Location{Range: f.Rebased(f.head.Dir, at)})
		}
	}
	read := states.PathsUsed(g, l.Source, changed)
	if len(read) == 0 {
		return
	}
	within := commonPrefix(slices.DeleteFunc(slices.Clone(read), func(path addrs.Path) bool { return path[0] == shape[0] }), name)
	c.Ref, c.Through = states.RefInto(l.Source, within), &Through{Dir: writer, Output: addrs.Ref{Object: output, Path: within[1:]}}
	c.starts = func(g *graph.Graph, _ bool) []*graph.Node { return states.NodesAt(g, l.Source, read) }
	if l.Possible {
		c.effect = syntaxdiff.MayFlow
	}
	f.because("state", l.Writer.Dir)
	f.out.Edits = append(f.out.Edits, c)
	e.reached = true
}

func (f finder) breaks(e *Environment, l states.Link, output string, at Location) {
	f.because("state", l.Writer.Dir)
	e.reached = true
	f.out.BrokenReads = append(f.out.BrokenReads, BrokenRead{l.Source, f.Name(l.Writer.Dir), output, l.State, e.Name, at})
}

// Differences returns the paths at which two values may differ. None holds a key that may not be shown.
func Differences(at addrs.Path, before, after cty.Value) (paths []addrs.Path) {
	if before == cty.NilVal || after == cty.NilVal {
		return []addrs.Path{at}
	}
	if eval.Same(before, after) {
		return nil
	}
	old, new := MembersOf(before), MembersOf(after)
	if old == nil || new == nil {
		return []addrs.Path{at}
	}
	all := maps.Clone(old)
	maps.Copy(all, new)
	for _, step := range slices.SortedFunc(maps.Keys(all), func(a, b addrs.Step) int { return cmp.Compare(a.String(), b.String()) }) {
		paths = append(paths, Differences(at.Join(step), old[step], new[step])...)
	}
	if len(all) > min(len(old), len(new)) {
		paths = append(paths, at.Join(addrs.Shape{}))
	}
	if paths == nil {
		return []addrs.Path{at} // an empty list against an empty map
	}
	return paths
}

// MembersOf returns nil for what has no keys or indexes that can be shown.
func MembersOf(v cty.Value) map[addrs.Step]cty.Value {
	if eval.Hidden(v) {
		return nil
	}
	v, _ = v.Unmark()
	if !v.IsKnown() || v.IsNull() || !v.CanIterateElements() || v.Type().IsSetType() {
		return nil
	}
	members := map[addrs.Step]cty.Value{}
	for key, member := range v.Elements() {
		members[config.StepOf(key)] = member
	}
	return members
}

// commonPrefix returns what all of some paths start with, or else a fallback.
func commonPrefix(paths []addrs.Path, fallback addrs.Path) addrs.Path {
	if len(paths) == 0 {
		return fallback
	}
	prefix := paths[0]
	for _, path := range paths {
		for len(prefix) > len(path) || !slices.Equal(prefix, path[:len(prefix)]) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	return prefix
}

// traceEdits finds the edits behind each output that causes a planned action, which are then its causes too.
func (n *network) traceEdits(roots []*Root) {
	byDir := map[string]*Root{}
	for _, root := range roots {
		byDir[root.Dir] = root
	}
	for _, root := range roots {
		for _, c := range root.Edits {
			if c.Through != nil && c.Planned {
				c.Through.Edits = n.editsBehind(c, root, byDir, map[*Edit]bool{})
			}
		}
	}
}

func (n *network) editsBehind(c *Edit, reader *Root, roots map[string]*Root, seen map[*Edit]bool) (edits []*Edit) {
	writer := roots[c.Through.Dir]
	isLinked := func(environment string) bool {
		return slices.ContainsFunc(n.links, func(l states.Link) bool {
			return l.Writer.Environment == environment && slices.Contains(c.environments, l.Reader.Environment) &&
				n.name(l.Reader.Dir) == reader.Dir && n.name(l.Writer.Dir) == writer.Dir
		})
	}
	isOutput := func(r *Result) bool { return r.Ref.Object.Compare(c.Through.Output.Object) == 0 }
	for _, edit := range writer.Edits {
		reaches := slices.ContainsFunc(edit.Direct, isOutput) || slices.ContainsFunc(edit.Possible, isOutput)
		if seen[edit] || !reaches || edit.environments != nil && !slices.ContainsFunc(edit.environments, isLinked) {
			continue
		}
		seen[edit], edit.Planned = true, true
		if edit.Through != nil {
			edits = append(edits, n.editsBehind(edit, writer, roots, seen)...)
		} else {
			edits = append(edits, edit)
		}
	}
	return edits
}
