package change

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/repo/git"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/states"
	"github.com/refgraph/refgraph/internal/review/syntaxdiff"
)

// An environment is one way in which a root is run, in both revisions.
type environment struct {
	roots.EnvironmentPair
	base, head *side // nil until loaded
	// touched says that its own values or files differ.
	touched bool
	// standsFor names the environment that this one is, but for its workspace.
	standsFor string
	// ifPassed names a shared var file that is added to the environment's own.
	ifPassed string
}

// A side is a root in one environment of one revision.
type side struct {
	*analysis.Root // nil where the root or the environment does not exist, or cannot be loaded
	loaded         *roots.Loaded
	facts          *providers.Facts
	revision       *roots.Layout
	dir            string
	inBase         bool
	// unread says what keeps the root from being read in any environment, and invalid in this one.
	unread, invalid graph.Diagnostics
}

func (s *side) tree() *config.Tree {
	if s.Root == nil {
		return nil
	}
	return s.Config.Root
}

// findEnvironments lists the root's environments, without loading any.
func (p *rootPair) findEnvironments() {
	for _, pair := range roots.PairEnvironments(p.Base, p.dirs.base, p.Head, p.dirs.head) {
		if p.Environment == "" || p.Environment == pair.Name {
			p.environments = append(p.environments, &environment{EnvironmentPair: pair})
		}
	}
}

// changedFiles returns those of an environment's var, backend and settings files that changed.
func (p *rootPair) changedFiles(e *environment) (files []string) {
	if e.Base != nil {
		files = p.Base.Files(p.dirs.base, *e.Base)
	}
	if e.Head != nil {
		files = slices.Concat(files, p.Head.Files(p.dirs.head, *e.Head))
	}
	return slices.DeleteFunc(files, func(name string) bool { return !p.isChanged[name] })
}

// mayDiffer reports whether an environment must be loaded to know that its values are the same.
func (p *rootPair) mayDiffer(e *environment) bool {
	return e.Base == nil || e.Head == nil || e.Base.Err() != nil || e.Head.Err() != nil || p.dirs.base != p.dirs.head ||
		!slices.Equal(e.Base.VarFiles, e.Head.VarFiles) || len(p.changedFiles(e)) > 0 ||
		slices.ContainsFunc(p.Inputs, func(input eval.Input) bool { return input.File != "" })
}

// load reads both sides of an environment, once.
func (p *rootPair) load(e *environment) {
	if e.base == nil {
		e.base, e.head = p.loadSide(e, p.Base, p.dirs.base, e.Base), p.loadSide(e, p.Head, p.dirs.head, e.Head)
	}
}

func (p *rootPair) loadSide(e *environment, revision *roots.Layout, dir string, env *roots.Environment) *side {
	s := &side{revision: revision, dir: dir, inBase: revision == p.Base}
	if env == nil {
		return s
	}
	loaded, err := states.Load(revision, dir, *env, roots.Options{Options: p.Options.Options, SharedInputs: true, Outputs: p.upstream(e, s.inBase)})
	if settings, ok := errors.AsType[*roots.EnvironmentError](err); ok {
		s.invalid = graph.Diagnostics{p.places.Diagnostic(settings.Unread())}
		return s
	} else if err != nil {
		s.invalid = graph.Diagnostics{p.failure(dir, err)}
		return s
	}
	loaded.Values.Name = p.out.Dir + "@" + e.Name
	s.Root, s.loaded, s.invalid = loaded.Root, loaded, p.parseErrors(loaded.InputDiagnostics)
	s.facts = p.Providers.For(s.Config)
	for _, m := range s.Config.Modules {
		s.unread = append(s.unread, p.parseErrors(m.Diagnostics)...)
	}
	return s
}

// loadCode returns the side whose modules and graph stand for one revision of
// the root: the first that can be read, among those that are loaded anyway.
func (p *rootPair) loadCode(pick func(*environment) *side) *side {
	rank := func(e *environment) int {
		switch {
		case e.Base == nil || e.Head == nil:
			return 2
		case p.mayDiffer(e):
			return 0
		}
		return 1
	}
	var ranked [3][]*environment
	for _, e := range p.environments {
		ranked[rank(e)] = append(ranked[rank(e)], e)
	}
	var s, failed *side
	for _, e := range slices.Concat(ranked[:]...) {
		p.load(e)
		s = pick(e)
		if len(s.invalid) > 0 {
			failed = cmp.Or(failed, s)
		} else if s.Root != nil {
			return s
		}
	}
	if failed != nil {
		failed.unread = append(failed.unread, failed.invalid...)
	}
	return cmp.Or(failed, s)
}

// in returns the work on the root as one environment sees it.
func (p *rootPair) in(e *environment) *rootPair {
	p.load(e)
	seen := *p
	seen.base, seen.head = e.base, e.head
	return &seen
}

// compareEnvironments finds the changes in each environment's values and state.
func (p *rootPair) compareEnvironments() {
	p.compareAutomaticValues()
	for _, e := range p.environments {
		if !p.mayDiffer(e) {
			continue
		}
		reasons, changes := len(p.out.Reasons), len(p.out.Changes)
		p.load(e)
		p.compareEnvironment(e)
		for _, c := range p.out.Changes[changes:] {
			c.environments = []string{e.Name}
		}
		e.touched = len(p.out.Reasons) > reasons
	}
	p.compareSharedValues()
}

func (p *rootPair) compareEnvironment(e *environment) {
	var old, new map[string]eval.Given
	switch {
	case len(e.base.invalid)+len(e.head.invalid) > 0:
		p.out.Reasons = append(p.out.Reasons, "environment not analysed: "+e.Name)
		return
	case e.Base == nil:
		p.out.Reasons = append(p.out.Reasons, "environment added: "+e.Name)
		new = e.head.given(slices.DeleteFunc(p.changedFiles(e), func(name string) bool { return !roots.IsVarFile(name) }))
	case e.Head == nil:
		p.out.Reasons = append(p.out.Reasons, "environment removed: "+e.Name)
		old = e.base.given(slices.DeleteFunc(p.changedFiles(e), func(name string) bool { return !roots.IsVarFile(name) }))
	default:
		// A flag may hide a value that the team's own runs do not override.
		p.compareGiven(e.base.given(e.Base.VarFiles), e.head.given(e.Head.VarFiles))
		old, new = e.base.Values.Given, e.head.Values.Given
		if e.Base.Workspace != e.Head.Workspace || !maps.Equal(e.Base.EnvVars, e.Head.EnvVars) {
			p.out.Reasons = append(p.out.Reasons, "environment changed: "+e.Name)
		}
		p.compareBackendFiles(e)
	}
	p.compareGiven(old, new)
}

// compareBackendFiles finds the backend settings files that differ.
func (p *rootPair) compareBackendFiles(e *environment) {
	for _, name := range p.changedFiles(e) {
		isBackend := slices.Contains(e.Base.BackendFiles, name) || slices.Contains(e.Head.BackendFiles, name)
		if isBackend && !p.sameSettings(name) {
			p.because("backend settings", name)
		}
	}
}

// sameSettings reports whether a file of arguments differs in layout alone.
func (p *rootPair) sameSettings(name string) bool {
	old, invalidOld, errOld := p.Base.ReadValues(name)
	new, invalidNew, errNew := p.Head.ReadValues(name)
	d := syntaxdiff.Differ{Old: p.base.tree().Module, New: p.head.tree().Module}
	return errOld == nil && errNew == nil && len(invalidOld)+len(invalidNew) == 0 && len(d.Bodies(old, new)) == 0
}

// compareOtherCode repeats the comparison of modules and files in the other
// environments, where values may decide which of them are read.
func (p *rootPair) compareOtherCode() {
	sources, files := p.hasComputedSource() || p.head.loaded.ModuleVaries, p.mayNameChangedFile()
	for _, e := range p.environments {
		if !sources && !files || e.base == p.base && e.head == p.head {
			continue
		}
		if q := p.in(e); q.base.Root != nil && q.head.Root != nil {
			if sources {
				q.compareTrees()
			}
			q.compareFiles()
		}
	}
}

func (p *rootPair) hasComputedSource() bool {
	isComputed := func(e config.Expr) bool { _, ok := config.Literal(e); return e != nil && !ok }
	return slices.ContainsFunc(slices.Concat(p.base.Config.Modules, p.head.Config.Modules), func(m *config.Module) bool {
		return slices.ContainsFunc(m.OfKind(addrs.ModuleCall), func(o *config.Object) bool { return isComputed(o.Call.Source) || isComputed(o.Call.Version) })
	})
}

// mayNameChangedFile reports whether a data file changed, and the root reads one whose name is not fixed.
func (p *rootPair) mayNameChangedFile() bool {
	return len(p.environments) > 1 && slices.ContainsFunc(p.Changed, func(c git.Change) bool { return !roots.HasOtherPurpose(path.Base(c.Path)) }) &&
		slices.ContainsFunc(fileGraph(p.head, link.Options{}).AllNodes(), func(n *graph.Node) bool { return n.Object.Glob })
}

// reaches reports whether the change can mean anything in an environment.
func (p *rootPair) reaches(e *environment) bool {
	return e.touched || p.reachesAll
}
