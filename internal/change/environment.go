package change

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/states"
)

// An Environment is one way in which a root is run, in both revisions.
type Environment struct {
	Name       string
	Base, Head *Side
	// StandsFor names the environment that this one is, but for its workspace.
	StandsFor string
	// isOnlyWay says that the environment which it stands for cannot be run, and is not planned.
	isOnlyWay bool
	// IfPassed names a shared var file that is added to the environment's own.
	IfPassed string

	loader  *loader
	loaded  bool
	reached bool  // the change can mean something in it
	edit    *Edit // of how it is run, or nil
}

// A Side is a root in one environment of one revision.
type Side struct {
	Layout      *roots.Layout
	Dir         string             // empty where the revision lacks the root
	Environment *roots.Environment // nil where it lacks the root or the environment
	InBase      bool
	// Root is nil until it is loaded, and where it does not exist or cannot be loaded.
	Root  *roots.Loaded
	Facts *providers.Facts

	// filesFrom is where the root would lie among the changed files, which is Dir in one repository.
	filesFrom string
	// unread says what keeps the root from being read in any environment, and invalid in this one.
	unread, invalid graph.Diagnostics
}

// Tree returns the root module, or nil.
func (s *Side) Tree() *config.Tree {
	if s.Root == nil {
		return nil
	}
	return s.Root.Config.Root
}

// A loader reads one root, in any environment.
type loader struct {
	*revisions
	Places
	dirs    rootDirs
	network *network // nil while the root is compared by itself
	steps   int      // as in [states.Reader]
}

func (r *revisions) newLoader(dirs rootDirs, n *network) *loader {
	return &loader{revisions: r, Places: r.places(), dirs: dirs, network: n, steps: maxSteps}
}

func (l *loader) name() string { return l.Name(cmp.Or(l.dirs.head, l.dirs.base)) }

// environments lists those that were asked for, without loading any.
func (l *loader) environments() (all []*Environment) {
	for _, pair := range roots.PairEnvironments(l.Base, l.dirs.base, l.Head, l.dirs.head) {
		if l.Environment == "" || l.Environment == pair.Name {
			all = append(all, l.environment(pair))
		}
	}
	return all
}

func (l *loader) environment(pair roots.EnvironmentPair) *Environment {
	return &Environment{
		Name: pair.Name, loader: l,
		Base: &Side{Layout: l.Base, Dir: l.dirs.base, filesFrom: l.dirs.base, Environment: pair.Base, InBase: true},
		Head: &Side{Layout: l.Head, Dir: l.dirs.head, filesFrom: l.dirs.head, Environment: pair.Head},
	}
}

// varied returns the environment as it is when each side is run in another way.
func (e *Environment) varied(vary func(*Side) roots.Environment) *Environment {
	of := func(s *Side) *roots.Environment {
		if s.Environment == nil {
			return nil
		}
		return new(vary(s))
	}
	other := e.loader.environment(roots.EnvironmentPair{Name: e.Name, Base: of(e.Base), Head: of(e.Head)})
	other.StandsFor = e.StandsFor
	other.isOnlyWay = e.isOnlyWay
	other.edit = e.edit
	return other
}

// IsAssumed reports whether the root may never be run so.
func (e *Environment) IsAssumed() bool { return e.IfPassed != "" || e.StandsFor != "" && !e.isOnlyWay }

// passesNewFile reports whether a shared var file is added, and the base lacks it.
func (e *Environment) passesNewFile() bool {
	return e.IfPassed != "" && !e.Base.Layout.Has(e.loader.InRepository(e.IfPassed))
}

// with returns the side's environment with one more var file, if its revision has that.
func (s *Side) with(varFile string) roots.Environment {
	if varFile == "" || !s.Layout.Has(varFile) {
		return *s.Environment
	}
	return s.Environment.With(varFile)
}

// Action is Changed, unless the environment or its root was added or removed.
func (e *Environment) Action() syntaxdiff.Action {
	switch {
	case e.Base.Environment == nil:
		return syntaxdiff.Added
	case e.Head.Environment == nil:
		return syntaxdiff.Removed
	}
	return syntaxdiff.Changed
}

// changedFiles returns those of an environment's var, backend and settings files that changed.
func (e *Environment) changedFiles() (files []string) {
	for _, s := range []*Side{e.Base, e.Head} {
		if s.Environment != nil {
			files = append(files, s.Layout.Files(s.Dir, *s.Environment)...)
		}
	}
	return slices.DeleteFunc(files, func(name string) bool { return !e.loader.isChanged[name] })
}

// isRunAlike reports whether both sides have one workspace and the same environment variables.
func (e *Environment) isRunAlike() bool {
	base, head := e.Base.Environment, e.Head.Environment
	return base.Workspace == head.Workspace && maps.Equal(base.EnvVars, head.EnvVars)
}

// mayDiffer reports whether an environment must be loaded to know that its values are the same.
func (e *Environment) mayDiffer() bool {
	base, head := e.Base.Environment, e.Head.Environment
	if base == nil || head == nil || base.Err() != nil || head.Err() != nil || e.Base.Dir != e.Head.Dir {
		return true
	}
	isGivenFile := slices.ContainsFunc(e.loader.Inputs, func(input eval.Input) bool { return input.File != "" })
	return isGivenFile || !e.isRunAlike() || !slices.Equal(base.VarFiles, head.VarFiles) || len(e.changedFiles()) > 0
}

// Load reads both sides, once, and reports whether both have the root.
func (e *Environment) Load() bool {
	if !e.loaded {
		e.loaded = true
		e.loader.load(e, e.Base)
		e.loader.load(e, e.Head)
	}
	return e.Base.Root != nil && e.Head.Root != nil
}

// termsOf returns what tells the unknowns of an environment from those of any other.
func (l *loader) termsOf(e *Environment) string { return l.name() + "@" + e.Name }

func (l *loader) load(e *Environment, s *Side) {
	if s.Environment == nil {
		return
	}
	loaded, err := states.Load(s.Layout, s.Dir, *s.Environment, roots.Options{Options: l.Options.Options, SharedInputs: true, Outputs: l.upstream(e, s.InBase)})
	if settings, ok := errors.AsType[*roots.EnvironmentError](err); ok {
		s.invalid = graph.Diagnostics{l.Diagnostic(settings.Unread())}
		return
	} else if err != nil {
		s.invalid = l.failure(s.Dir, err)
		return
	}
	loaded.Values.Name = l.termsOf(e)
	if l.Amend != nil {
		l.Amend(loaded)
	}
	s.Root = loaded
	s.Facts = l.Providers.For(loaded.Config)
	s.invalid = l.parseErrors(loaded.InputDiagnostics)
	for _, m := range loaded.Config.Modules {
		s.unread = append(s.unread, l.parseErrors(m.Diagnostics)...)
	}
}

// code returns the side whose modules and graph stand for one revision of the
// root: the first that can be read, among those that are loaded anyway.
func (l *loader) code(environments []*Environment, pick func(*Environment) *Side) *Side {
	var differing, alike, oneSided []*Environment
	for _, e := range environments {
		switch {
		case e.Action() != syntaxdiff.Changed:
			oneSided = append(oneSided, e)
		case e.mayDiffer():
			differing = append(differing, e)
		default:
			alike = append(alike, e)
		}
	}
	var s, failed *Side
	for _, e := range slices.Concat(differing, alike, oneSided) {
		e.Load()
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

// inputErrors returns why one side of a loaded environment cannot be planned.
func (l *loader) inputErrors(s *Side) graph.Diagnostics {
	if len(s.unread)+len(s.invalid) > 0 || s.Root == nil {
		return slices.Concat(s.unread, s.invalid)
	}
	found := s.Root.InputErrors()
	for i := range found {
		found[i] = found[i].Unread()
	}
	return l.Diagnostics(found)
}
