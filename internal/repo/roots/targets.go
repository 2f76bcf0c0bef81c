package roots

import (
	"errors"
	"path"
	"path/filepath"
	"slices"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/analysis/check"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo"
)

// Targets returns the function that finds what [analysis.Check] is to check in
// a directory on disk: the root that it is, or else the roots below it. With an
// environment, those are the ones that have it.
func Targets(choice Choice, options Options) func(dir string) []analysis.Target {
	cache := &config.Cache{}
	target := func(dir string, load func() (*Loaded, error)) analysis.Target {
		return analysis.Target{Dir: dir, Load: func() (*analysis.Root, check.Sharers, error) {
			root, err := load()
			if err != nil {
				return nil, nil, err
			}
			return root.Root, root.Layout.sharers, nil
		}}
	}
	return func(dir string) (targets []analysis.Target) {
		failure := func(err error) []analysis.Target {
			return []analysis.Target{target(dir, func() (*Loaded, error) { return nil, err })}
		}
		source, inSource, err := analysis.Disk(dir)
		if err != nil {
			return failure(errors.Unwrap(err)) // the check names the directory
		}
		loader := config.NewLoader(repo.Complete(source, inSource), cache)
		itself := []analysis.Target{target(dir, func() (*Loaded, error) { return LoadOne(loader, inSource, choice, options) })}
		l := layoutIn(loader, "", inSource)
		if l.Holds(inSource) && !l.kindOf(inSource).isShared() {
			return itself
		}
		if err := l.readSettings(Request{SettingsFile: choice.SettingsFile}); err != nil {
			return failure(err)
		}
		roots, _ := l.Roots()
		if len(roots) == 0 {
			return itself
		}
		if err := CheckEnvironment(choice.Environment, l); err != nil {
			return failure(err)
		}
		shared := options
		shared.SharedInputs = true
		for _, root := range roots {
			if choice.Environment == "" || slices.ContainsFunc(l.Environments(root.Dir), func(e Environment) bool { return e.Name == choice.Environment }) {
				name := filepath.Join(dir, filepath.FromSlash(config.Rel(inSource, root.Dir)))
				targets = append(targets, target(name, func() (*Loaded, error) { return l.LoadChosen(root.Dir, choice, shared) }))
			}
		}
		return targets
	}
}

// sharers is a [check.Sharers].
func (l *Layout) sharers(name string) (file string, modules []*config.Module) {
	file, err := l.Resolve(name)
	found := l.inventory()
	dirs := found.linkers[file]
	if own := path.Dir(file); has(found.modules, own) && !has(found.linkedOnly, own) {
		dirs = append(slices.Clone(dirs), own)
	}
	if err != nil || len(dirs) < 2 {
		return name, nil
	}
	for _, dir := range dirs {
		if m, err := l.Module(dir); err == nil {
			modules = append(modules, m)
		}
	}
	return file, modules
}
