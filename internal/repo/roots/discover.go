package roots

import (
	"path"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo"
)

// A Root is a root module's directory, and why it counts as one.
type Root struct {
	Dir     string
	Reasons []string
}

// Roots returns the roots at or below the revision's directory, sorted: the
// modules that no other there calls, and those with a backend, as the settings
// amend them. The errors are for what could not be read, which may hide a root or a call.
func (l *Layout) Roots() ([]Root, []config.Diagnostic) { return l.roots() }

func (l *Layout) findRoots() (roots []Root, diagnostics []config.Diagnostic) {
	found := l.inventory()
	dirs := slices.DeleteFunc(slices.Clone(found.modules), func(dir string) bool { return !config.Within(l.Dir, dir) })
	called := l.calledFrom(dirs)
	l.markComputedCalls(dirs, called)
	diagnostics = slices.Clone(found.unread)
	units := slices.DeleteFunc(slices.Clone(l.foundUnits().Units), func(dir string) bool { return !config.Within(l.Dir, dir) })
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(dirs, units)))) {
		if root := (Root{dir, l.reasons(dir, called)}); l.Settings.IsRoot(dir, len(root.Reasons) > 0) {
			roots = append(roots, root)
		}
		if l.Settings.IsRoot(dir, true) {
			diagnostics = append(diagnostics, l.foundUnits().Errors[dir]...)
		}
		if has(dirs, dir) && l.Settings.IsRoot(dir, true) {
			m, err := l.Module(dir)
			diagnostics = append(diagnostics, unreadIn(dir, m, err)...)
		}
	}
	for _, name := range found.terragrunt {
		if dir := path.Dir(name); config.Within(l.Dir, dir) && !has(units, dir) && l.Settings.IsRoot(dir, true) {
			diagnostics = append(diagnostics, l.foundUnits().Errors[dir]...) // a stack's
		}
	}
	return roots, append(diagnostics, l.Settings.unmatchedBlocks(roots)...)
}

func (l *Layout) reasons(dir string, called map[string]bool) (reasons []string) {
	if has(l.foundUnits().Units, dir) {
		reasons = append(reasons, "unit")
	} else if !has(l.inventory().linkedOnly, dir) && !l.servesUnits(dir) {
		if !called[dir] {
			reasons = append(reasons, "no caller")
		}
		if m, err := l.Module(dir); err == nil && m.HasBackend() {
			reasons = append(reasons, "backend")
		}
	}
	if l.Settings.IsRoot(dir, false) {
		reasons = append(reasons, "included")
	}
	return reasons
}

// nameRoots returns the roots that var files may be named for: those of the
// whole repository, ignored ones too.
func (l *Layout) nameRoots() map[string][]string {
	dirs, named := l.inventory().modules, map[string][]string{}
	called := l.calledFrom(dirs)
	for _, dir := range dirs {
		if len(l.reasons(dir, called)) > 0 {
			named[l.NameOf(dir)] = append(named[l.NameOf(dir)], dir)
		}
	}
	return named
}

// NameOf returns a root's name. That of a repository's top is ".", as the
// checkout's own differs between machines.
func (l *Layout) NameOf(dir string) string { return path.Base(config.Rel(l.Top, dir)) }

// Holds reports whether a directory holds something to plan. One that cannot be read may.
func (l *Layout) Holds(dir string) bool { return l.kindOf(dir).exists() }

func unreadIn(dir string, m *config.Module, err error) []config.Diagnostic {
	if err != nil {
		return []config.Diagnostic{config.Unreadable(dir, err)}
	}
	return slices.DeleteFunc(slices.Clone(m.Diagnostics), func(d config.Diagnostic) bool { return !IsUnparsed(d) })
}

// IsUnparsed reports whether a diagnostic says that a file could not be read or
// parsed, and not just that one of its blocks is invalid.
func IsUnparsed(d config.Diagnostic) bool {
	return d.Incomplete && !d.Warning && d.Code != "duplicate" && d.Code != "invalid-block"
}

// calledFrom returns the directories that the modules in dirs call, at any
// depth. Modules that only call each other in a ring count as not called, or
// nothing would look at them.
func (l *Layout) calledFrom(dirs []string) map[string]bool {
	repo.InParallel(dirs, func(dir string) error {
		_, err := l.Module(dir) // the loader remembers it
		return err
	})
	called := map[string]bool{}
	for _, dir := range dirs {
		l.markCalls(dir, called)
	}
	reached := map[string]bool{}
	for _, dir := range dirs {
		if !called[dir] {
			l.markCalls(dir, reached)
		}
	}
	for _, dir := range dirs {
		if called[dir] && !reached[dir] {
			ring := map[string]bool{}
			l.markCalls(dir, ring)
			called[dir] = !ring[dir]
		}
	}
	return called
}

func (l *Layout) markCalls(dir string, called map[string]bool) {
	m, err := l.Module(dir)
	if err != nil {
		return
	}
	for _, call := range m.OfKind(addrs.ModuleCall) {
		if source, _ := config.String(call.Call.Source); config.IsLocal(source) {
			if child, err := l.LocalDir(m, source); err == nil && !called[child] {
				called[child] = true
				l.markCalls(child, called)
			}
		}
	}
}

// markComputedCalls adds what a computed source leads to in some environment of
// a root. A module that only other values would reach stays a root, or a change
// to it would be seen nowhere.
func (l *Layout) markComputedCalls(dirs []string, called map[string]bool) {
	computing := slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		m, err := l.Module(dir)
		return err != nil || !ComputesSource(m)
	})
	if len(computing) == 0 {
		return
	}
	for _, dir := range dirs {
		reached := map[string]bool{dir: true}
		l.markCalls(dir, reached)
		if !l.Settings.IsRoot(dir, len(l.reasons(dir, called)) > 0) || !slices.ContainsFunc(computing, func(d string) bool { return reached[d] }) {
			continue
		}
		for _, env := range l.Environments(dir) {
			if root, err := l.Load(dir, env, Options{}); err == nil {
				for _, m := range root.Config.Modules[1:] {
					called[m.Dir] = true
				}
			}
		}
	}
}

// ComputesSource reports whether a module calls one whose source is no literal.
func ComputesSource(m *config.Module) bool {
	return slices.ContainsFunc(m.OfKind(addrs.ModuleCall), func(call *config.Object) bool {
		_, literal := config.String(call.Call.Source)
		return call.Call.Source != nil && !literal
	})
}
