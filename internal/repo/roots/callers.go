package roots

import (
	"bytes"
	"path"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo"
)

// A Caller is a root that holds the module of another directory.
type Caller struct {
	*Loaded
	// Calls holds the addresses under which it does. An empty one is a unit's source.
	Calls []addrs.Module
}

// Callers returns the roots that call the module in dir, at any depth, or run it as their
// source. Each is loaded in the environment of a name, or else in the first that calls it.
func (l *Layout) Callers(dir, environment string, options Options) []Caller {
	all, _ := l.Roots()
	options.SharedInputs = true
	found := repo.InParallel(all, func(root Root) Caller {
		if root.Dir == dir || !l.mayCall(root.Dir, dir) {
			return Caller{}
		}
		return l.asCaller(root.Dir, dir, environment, options)
	})
	return slices.DeleteFunc(found, func(c Caller) bool { return len(c.Calls) == 0 })
}

// MayBeNamed reports whether any file may spell a source that ends in dir. It parses
// none, so it is far quicker than [Layout.Callers], and misses a source that is put together from values.
func (l *Layout) MayBeNamed(dir string) bool {
	name := "/" + path.Base(dir)
	found := l.inventory()
	if len(found.terragrunt) > 0 {
		return true // units seldom spell theirs
	}
	return slices.ContainsFunc(found.configFiles, func(file string) bool {
		endings := []string{name + `"`, name + `/"`}
		if config.Within(dir, file) {
			endings = append(endings, `.."`, `../"`)
		}
		content, _ := l.ReadFile(file) // what cannot be read calls nothing
		return slices.ContainsFunc(endings, func(ending string) bool { return bytes.Contains(content, []byte(ending)) })
	})
}

// mayCall rules a root out by the sources that are written in it, without loading it.
func (l *Layout) mayCall(root, dir string) bool {
	if l.Traits(root).ModuleVaries {
		return true
	}
	reached := map[string]bool{root: true}
	l.markCalls(root, reached)
	for other := range reached {
		if m, err := l.Module(other); err == nil && ComputesSource(m) {
			return true
		}
	}
	return reached[dir]
}

func (l *Layout) asCaller(root, dir, environment string, options Options) (c Caller) {
	for _, env := range l.Environments(root) {
		isChosen := environment == "" || env.Name == environment || env.Name == DefaultEnvironment
		if !isChosen {
			continue
		}
		loaded, err := l.Load(root, env, options)
		if err != nil {
			continue
		}
		if calls := callsOf(loaded.Config.Root, dir); len(calls) > 0 {
			return Caller{loaded, calls}
		}
	}
	return c
}

func callsOf(root *config.Tree, dir string) (calls []addrs.Module) {
	for t := range root.Resolved() {
		if t.Module.WorkDir() == dir {
			calls = append(calls, t.Addr)
		}
	}
	return calls
}

// Addresses returns what some addresses of the module in dir are in the caller.
func (c Caller) Addresses(dir string, refs []addrs.Ref) (resolved []addrs.Ref) {
	for _, call := range c.Calls {
		for _, ref := range refs {
			if ref.Object.Kind == addrs.File {
				ref.Object.Name = config.Rel(c.Run.Dir, path.Join(dir, ref.Object.Name))
			} else {
				ref.Object.Module = slices.Concat(call, ref.Object.Module)
			}
			ref.Object = ref.Object.Unkeyed()
			found, _ := c.Resolve(ref)
			resolved = append(resolved, found...)
		}
	}
	return resolved
}
