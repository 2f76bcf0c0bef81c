package change

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// given returns what some files give the root's variables, the later winning.
func (s *Side) given(files []string) map[string]eval.Given {
	files = slices.DeleteFunc(slices.Clone(files), func(name string) bool { return !s.Layout.Has(name) })
	given, _ := eval.ReadVarFiles(s.Layout.Source, s.Tree().Module, files) // loading reports what is wrong with them
	return given
}

// compareAutomaticValues compares the var files that are loaded unasked by
// themselves, since a run need not pass the files that override them.
func (f finder) compareAutomaticValues() {
	automatic := func(s *Side) map[string]eval.Given { return s.given(eval.AutomaticFiles(s.Layout.Source, s.Dir)) }
	f.compareGiven(automatic(f.base), automatic(f.head))
}

// compareSharedValues finds the changes in var files that no environment of
// the root reads, but that may be passed to it.
func (f finder) compareSharedValues() {
	for _, c := range f.Changed {
		if !roots.IsVarFile(c.Path) || !f.Base.MayRead(f.base.Dir, c.Path) && !f.Head.MayRead(f.head.Dir, c.Path) {
			continue
		}
		_, invalid := eval.ReadVarFiles(f.Head.Source, f.head.Tree().Module, []string{c.Path})
		if f.compareGiven(f.base.given([]string{c.Path}), f.head.given([]string{c.Path})) || f.Head.Has(c.Path) && len(f.parseErrors(invalid)) > 0 {
			f.because("tfvars", c.Path)
			f.out.sharedFiles = append(f.out.sharedFiles, c.Path)
		}
	}
}

// compareGiven reports whether any value from a var file differs.
func (f finder) compareGiven(old, new map[string]eval.Given) (differs bool) {
	d := f.rootDiffer()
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
		variable := func(s *Side) config.Declaration {
			return s.Tree().Declares(cmp.Or(s.Tree().Module.Lookup(variableName(name)), &config.Object{Name: variableName(name)}))
		}
		for _, e := range edits {
			e.Part, differs = "value", true
			f.out.Edits = append(f.out.Edits, f.edited(variable(f.base), variable(f.head), e))
			f.because("tfvars", e.Range.Filename)
		}
	}
	return differs
}

// compareEnvironments finds the edits in each environment's own values and state.
func (f finder) compareEnvironments(environments []*Environment) {
	for _, e := range environments {
		if !e.mayDiffer() {
			continue
		}
		reasons, edits := len(f.out.Reasons), len(f.out.Edits)
		e.Load()
		f.compareEnvironment(e)
		for _, edit := range f.out.Edits[edits:] {
			edit.environments = []string{e.Name}
		}
		e.reached = len(f.out.Reasons) > reasons
	}
}

func (f finder) compareEnvironment(e *Environment) {
	varFiles := slices.DeleteFunc(e.changedFiles(), func(name string) bool { return !roots.IsVarFile(name) })
	switch {
	case len(e.Base.invalid)+len(e.Head.invalid) > 0:
		f.out.Reasons = append(f.out.Reasons, "environment not analysed: "+e.Name)
	case e.Action() == syntaxdiff.Added:
		f.environmentEdited(e, e.Head)
		f.compareGiven(nil, e.Head.given(varFiles))
	case e.Action() == syntaxdiff.Removed:
		f.environmentEdited(e, e.Base)
		f.compareGiven(e.Base.given(varFiles), nil)
	default:
		// A flag may hide a value that the team's own runs do not override.
		f.compareGiven(e.Base.given(e.Base.Environment.VarFiles), e.Head.given(e.Head.Environment.VarFiles))
		if !e.isRunAlike() {
			f.environmentEdited(e, e.Head)
		}
		f.compareBackendFiles(e)
		f.compareGiven(e.Base.Root.Values.Given, e.Head.Root.Values.Given)
	}
}

// environmentEdited notes that an environment came, went or is run in another
// way. That is placed in its last var file, or else in the settings.
func (f finder) environmentEdited(e *Environment, s *Side) {
	file := path.Join(s.Layout.Dir, roots.SettingsFile)
	if files := s.Environment.VarFiles; len(files) > 0 && e.Action() != syntaxdiff.Changed {
		file = files[len(files)-1]
	}
	e.edit = &Edit{Ref: s.fileRef(file), Action: e.Action(), Part: "environment " + string(e.Action()), Location: f.At(config.StartOf(file), s.InBase)}
	if edits := f.SettingsEditsOf(s.Dir); len(edits) > 0 && !roots.IsVarFile(file) {
		e.edit.Location = f.At(edits[0].Range, edits[0].InBase)
	}
	f.out.Reasons = append(f.out.Reasons, e.edit.Part+": "+e.Name)
}

// compareBackendFiles finds the backend settings files that differ.
func (f finder) compareBackendFiles(e *Environment) {
	backendFiles := slices.Concat(e.Base.Environment.BackendFiles, e.Head.Environment.BackendFiles)
	for _, name := range e.changedFiles() {
		if slices.Contains(backendFiles, name) && !f.sameSettings(name) {
			f.because("backend settings", name)
		}
	}
}

// sameSettings reports whether a file of arguments differs in layout alone.
func (f finder) sameSettings(name string) bool {
	old, isOldWhole := f.Base.Arguments(name)
	new, isNewWhole := f.Head.Arguments(name)
	return isOldWhole && isNewWhole && len(f.rootDiffer().Bodies(old, new)) == 0
}

func (f finder) rootDiffer() syntaxdiff.Differ {
	return syntaxdiff.Differ{Old: f.base.Tree().Module, New: f.head.Tree().Module}
}
