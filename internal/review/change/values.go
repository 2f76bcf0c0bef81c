package change

import (
	"cmp"
	"maps"
	"slices"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review/syntaxdiff"
)

// given returns what some files give the root's variables, the later winning.
func (s *side) given(files []string) map[string]eval.Given {
	files = slices.DeleteFunc(slices.Clone(files), func(name string) bool { return !s.revision.Has(name) })
	given, _ := eval.ReadVarFiles(s.revision.Source, s.tree().Module, files) // loading reports what is wrong with them
	return given
}

// compareAutomaticValues compares the var files that are loaded unasked by
// themselves, since a run need not pass the files that override them.
func (p *rootPair) compareAutomaticValues() {
	automatic := func(s *side) map[string]eval.Given { return s.given(eval.AutomaticFiles(s.revision.Source, s.dir)) }
	if p.compareGiven(automatic(p.base), automatic(p.head)) {
		p.reachesAll = true
	}
}

// compareSharedValues finds the changes in var files that no environment of
// the root reads, but that may be passed to it.
func (p *rootPair) compareSharedValues() {
	for _, c := range p.Changed {
		if !roots.IsVarFile(c.Path) || !p.Base.MayRead(p.base.dir, c.Path) && !p.Head.MayRead(p.head.dir, c.Path) {
			continue
		}
		_, invalid := eval.ReadVarFiles(p.Head.Source, p.head.tree().Module, []string{c.Path})
		if p.compareGiven(p.base.given([]string{c.Path}), p.head.given([]string{c.Path})) || p.Head.Has(c.Path) && len(p.parseErrors(invalid)) > 0 {
			p.because("tfvars", c.Path)
			p.sharedFiles, p.reachesAll = append(p.sharedFiles, c.Path), true
		}
	}
}

// compareGiven reports whether any value from a var file differs.
func (p *rootPair) compareGiven(old, new map[string]eval.Given) (differs bool) {
	d := syntaxdiff.Differ{Old: p.base.tree().Module, New: p.head.tree().Module}
	inFile := func(g eval.Given) bool { return g.Expr != nil && g.Range.Filename != "" }
	all := map[string]eval.Given{}
	maps.Copy(all, old)
	maps.Copy(all, new)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		var edits []syntaxdiff.Edit
		switch a, b := old[name], new[name]; {
		case inFile(a) && inFile(b):
			edits = d.Values(a.Expr, b.Expr)
		case inFile(a):
			edits = []syntaxdiff.Edit{{Action: syntaxdiff.Changed, Range: a.Range, InOld: true}}
		case inFile(b):
			edits = []syntaxdiff.Edit{{Action: syntaxdiff.Changed, Range: b.Range}}
		}
		variable := func(s *side) declared {
			return declared{s.tree(), cmp.Or(s.tree().Module.Lookup(variableName(name)), &config.Object{Name: variableName(name)})}
		}
		for _, e := range edits {
			e.Part, differs = "value", true
			p.out.Changes = append(p.out.Changes, p.edited(variable(p.base), variable(p.head), e))
			p.because("tfvars", e.Range.Filename)
		}
	}
	return differs
}
