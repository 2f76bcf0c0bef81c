package change

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo/states"
	"github.com/refgraph/refgraph/internal/review/syntaxdiff"
)

// Through is the output of another root by which a change arrives.
type Through struct {
	Dir    string
	Output addrs.Ref
	// Edits holds those in other roots that it comes from, where it causes a planned action.
	Edits []*Change
}

// compareReads finds the changes in what the root reads from other roots.
func (p *rootPair) compareReads() {
	if p.estate == nil {
		return
	}
	g, err := p.head.Graph()
	if err != nil {
		p.head.unread = graph.Diagnostics{p.failure(p.dirs.head, err)}
		return
	}
	for _, e := range p.environments {
		reader := p.asked(e)
		for _, l := range p.estate.flow.Links(reader.Run) {
			for _, o := range p.estate.seenBy(reader, l.Writer) {
				if o.Changed {
					p.compareOutput(g, e, l, o)
				}
			}
		}
		for _, l := range p.estate.lost {
			if l.Reader == reader.Run {
				p.findBrokenRead(e, l, Finding{
					Summary:  sentence("%s reads the state %s, which %s no longer writes", l.Source, l.State, p.name(l.Writer.Dir)),
					Advice:   sentence("It goes on reading what was last applied, or fails once that state is gone. Point it at the new state, or remove it."),
					Location: p.at(l.Range, false),
				})
			}
		}
	}
}

func (p *rootPair) compareOutput(g *graph.Graph, e *environment, l states.Link, o plan.Output) {
	writer, name := p.name(l.Writer.Dir), addrs.Path{addrs.Name(o.Name)}
	if o.Name == states.AllOutputs { // of a unit whose source is not at hand
		name = addrs.Path{addrs.Wildcard{}}
	}
	output := addrs.Object{Kind: addrs.Output, Name: o.Name}
	c := &Change{Action: syntaxdiff.Changed, Location: p.at(o.Range, o.After == cty.NilVal), environments: []string{e.Name}}
	changed := differences(name, o.Before, o.After)
	switch {
	case o.Before == cty.NilVal:
		c.Action, changed = syntaxdiff.Added, append(changed, shape)
	case o.After == cty.NilVal:
		c.Action, changed = syntaxdiff.Removed, append(changed, shape)
		if at := states.FirstReadOf(g, l.Source, o.Name); at != nil {
			p.findBrokenRead(e, l, Finding{
				Summary:  sentence("%s reads %s, which is removed from %s", l.Source, output, writer),
				Advice:   sentence("Unless it has a fallback, its next plan fails once %s is applied. Keep the output until nothing reads it.", writer),
				Location: Location{Range: p.places.Rebased(p.head.dir, at)},
			})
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
	p.because("state", l.Writer.Dir)
	p.out.Changes, e.touched = append(p.out.Changes, c), true
}

// findBrokenRead adds a finding once, whatever the number of environments that show it.
func (p *rootPair) findBrokenRead(e *environment, l states.Link, f Finding) {
	p.because("state", l.Writer.Dir)
	e.touched = true
	i := slices.IndexFunc(p.out.Findings, func(known Finding) bool { return known.Summary.String() == f.Summary.String() })
	if i < 0 {
		f.Kind, f.Object, i = Interface, l.Source, len(p.out.Findings)
		p.find(f)
	}
	if known := &p.out.Findings[i]; !slices.Contains(known.Environments, e.Name) {
		known.Environments = append(known.Environments, e.Name)
	}
}

// differences returns the paths at which two values may differ. None holds a key that may not be shown.
func differences(at addrs.Path, before, after cty.Value) (paths []addrs.Path) {
	if before == cty.NilVal || after == cty.NilVal {
		return []addrs.Path{at}
	}
	if eval.Same(before, after) {
		return nil
	}
	old, new := membersOf(before), membersOf(after)
	if old == nil || new == nil {
		return []addrs.Path{at}
	}
	all := maps.Clone(old)
	maps.Copy(all, new)
	for _, step := range slices.SortedFunc(maps.Keys(all), func(a, b addrs.Step) int { return cmp.Compare(a.String(), b.String()) }) {
		paths = append(paths, differences(at.Join(step), old[step], new[step])...)
	}
	if len(all) > min(len(old), len(new)) {
		paths = append(paths, at.Join(addrs.Shape{}))
	}
	if paths == nil {
		return []addrs.Path{at} // an empty list against an empty map
	}
	return paths
}

// membersOf returns nil for what has no keys or indexes that can be shown.
func membersOf(v cty.Value) map[addrs.Step]cty.Value {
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
func (es *estate) traceEdits(roots []*Root) {
	byDir := map[string]*Root{}
	for _, root := range roots {
		byDir[root.Dir] = root
	}
	for _, root := range roots {
		for _, c := range root.Changes {
			if c.Through != nil && c.Planned {
				c.Through.Edits = es.editsBehind(c, root, byDir, map[*Change]bool{})
			}
		}
	}
}

func (es *estate) editsBehind(c *Change, reader *Root, roots map[string]*Root, seen map[*Change]bool) (edits []*Change) {
	writer := roots[c.Through.Dir]
	isLinked := func(environment string) bool {
		return slices.ContainsFunc(es.links, func(l states.Link) bool {
			return l.Writer.Environment == environment && slices.Contains(c.environments, l.Reader.Environment) &&
				es.name(l.Reader.Dir) == reader.Dir && es.name(l.Writer.Dir) == writer.Dir
		})
	}
	isOutput := func(r *Result) bool { return r.Ref.Object.Compare(c.Through.Output.Object) == 0 }
	for _, edit := range writer.Changes {
		reaches := slices.ContainsFunc(edit.Direct, isOutput) || slices.ContainsFunc(edit.Possible, isOutput)
		if seen[edit] || !reaches || edit.environments != nil && !slices.ContainsFunc(edit.environments, isLinked) {
			continue
		}
		seen[edit], edit.Planned = true, true
		if edit.Through != nil {
			edits = append(edits, es.editsBehind(edit, writer, roots, seen)...)
		} else {
			edits = append(edits, edit)
		}
	}
	return edits
}
