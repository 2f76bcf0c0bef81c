package change

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/repo/states"
	"github.com/refgraph/refgraph/internal/repo/terragrunt"
	"github.com/refgraph/refgraph/internal/text"
)

// compareUnmodelled finds the edits to what defines the root and is not modelled.
// Such an edit may lie in a file that no module reads, such as a hook's script.
func (f finder) compareUnmodelled() {
	for _, e := range f.rootDiffer().Bodies(f.base.Root.Unmodelled, f.head.Root.Unmodelled) {
		if e.Path[0] == addrs.Name(terragrunt.PassedValues) {
			f.out.passesOtherValues = true
			f.because("own file", e.Range.Filename)
			continue
		}
		at := f.At(e.Range, e.InOld)
		var isWritten bool
		for _, edit := range f.out.Edits {
			if edit.InBase == at.InBase && overlap(edit.Range, at.Range) {
				edit.Unmodelled = true
				isWritten = true
			}
		}
		if isWritten {
			continue
		}
		edit := &Edit{Ref: f.head.fileRef(e.Range.Filename), Action: e.Action, Location: at, Unmodelled: true, effect: syntaxdiff.Inert}
		name, _ := e.Path[0].(addrs.Name)
		for step := range strings.SplitSeq(string(name), ".") {
			edit.Ref.Path = edit.Ref.Path.Join(addrs.Name(step))
		}
		f.out.Edits = append(f.out.Edits, edit)
		f.because("own file", e.Range.Filename)
	}
}

func overlap(a, b *graph.Range) bool {
	return a != nil && a.File == b.File && a.Line <= b.EndLine && b.Line <= a.EndLine
}

// compareStates finds the states of which it cannot be told whether they are still the same.
func (f finder) compareStates(e *Environment) {
	if !e.reached || !e.Load() {
		return
	}
	for _, c := range states.MayHaveMoved(e.Base.Root, e.Head.Root) {
		why := unknowns.Unknown{
			Kind: unknowns.State, Name: "backend", Range: cmp.Or(c.After.Range, c.Before.Range), InBase: c.After.Range == hcl.Range{},
			Summary: text.Sentencef("What names the state is edited, and whether that is now another is not known"),
		}
		if c.Before.IsUnread() || c.After.IsUnread() {
			why.Kind = unknowns.File
			why.Name = f.Name(cmp.Or(c.After.File, c.Before.File))
			why.Summary = text.Sentencef("%s cannot be read, so whether the state is now another is not known", why.Name)
		}
		f.out.Edits = append(f.out.Edits, &Edit{
			Ref:    addrs.Ref{Object: config.SettingsName.In(nil), Path: addrs.Path{addrs.Name("backend")}},
			Action: syntaxdiff.Changed, Location: f.At(why.Range, why.InBase), Unmodelled: true, Unknown: &why, effect: syntaxdiff.Inert,
		})
	}
}
