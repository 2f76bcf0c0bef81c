package config

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/refgraph/refgraph/addrs"
)

const (
	installAdvice = "Run `tofu get` or `terraform get` in the root module"
	untilResolved = " Until then any of its inputs may reach any of its outputs."
)

var errNotShowable = errors.New("its source or version is made from a value that is sensitive, or from --var or TF_VAR_, and those are sent to no host")

// IsAboutFetching reports whether a diagnostic's code is for a fetch that failed,
// or for what a source resolved to.
func IsAboutFetching(code string) bool {
	return code == "module-not-fetched" || code == "module-resolved"
}

// remoteDir returns the directory of a module whose source is not local: the
// installed copy if that matches the call, else a package, else a stale copy.
// It returns "" for an unresolved module.
func (b *treeBuilder) remoteDir(t *Tree, source string, known bool) (string, error) {
	t.Installed, t.loader = true, b.loader
	at := t.Call.Call.Source.Range()
	entry, listed := b.manifest()[manifestKey(t)]
	dir, err := b.loader.directory(b.config.Root.Module.Dir, strings.ReplaceAll(entry.Dir, `\`, "/"))
	found := listed && entry.Dir != "" && err == nil
	constraint, constraintKnown := b.text(t.Parent, t.Call.Call.Version)
	t.Unpinned = !IsPinned(source, constraint)
	if found && (!known || entry.matches(source, constraint)) {
		return dir, nil
	}
	if !found && !known {
		b.report(Warningf("module-source-unknown", at, "The source of %s depends on an unknown value", t.Addr).
			Because("Give the variables that it reads a value, with --var or --var-file." + untilResolved).Unread())
		return "", nil
	}
	advice := installAdvice + ", or give --fetch."
	if t.Call.Call.Version != nil && !constraintKnown {
		advice = installAdvice + "; it cannot be fetched, since its version is not known."
	} else if b.options.Packages != nil {
		switch p, err := b.openPackage(t, source, constraint); {
		case err == nil:
			return b.mount(t, p)
		case errors.Is(err, context.Canceled):
			return "", err
		case !errors.Is(err, ErrNotFetched):
			b.report(Warningf("module-not-fetched", at, "Cannot fetch %s: %v", t.Addr, err).Because(installAdvice + "." + untilResolved).Unread())
			if !found {
				return "", nil
			}
		}
	}
	if !found {
		b.report(Warningf("module-not-installed", at, "%s is not installed", t.Addr).Because("%s", advice+untilResolved).Unread())
		return "", nil
	}
	b.report(Warningf("module-stale", at, "The installed copy of %s is of another source or version", t.Addr).Because("%s", advice).Unread())
	if b.options.SkipStale {
		return "", nil
	}
	return dir, nil
}

func manifestKey(t *Tree) string {
	names := make([]string, len(t.Addr))
	for i, call := range t.Addr {
		names[i] = call.Name
	}
	return strings.Join(names, ".")
}

func (b *treeBuilder) openPackage(t *Tree, source, constraint string) (Package, error) {
	for _, e := range []Expr{t.Call.Call.Source, t.Call.Call.Version} {
		if _, literal := String(e); e != nil && !literal && (b.options.Showable == nil || !b.options.Showable(t.Parent, e)) {
			return Package{}, errNotShowable
		}
	}
	return b.options.Packages.Open(source, constraint)
}

// mount puts a package where the CLI would, so that path.module has its real
// value, and keeps it across versions. The package gets a loader of its own,
// since another environment may have another version at that path.
func (b *treeBuilder) mount(t *Tree, p Package) (string, error) {
	if p.Resolved != "" {
		t.Unpinned = true // also a branch that is named like a release
		at := cmp.Or(t.Call.Call.Version, t.Call.Call.Source).Range()
		b.report(Warningf("module-resolved", at, "%s resolved to %s", t.Addr, p.Resolved).Because("It is not pinned, so `init` may install another."))
	}
	dir := path.Join(b.modulesDir(), manifestKey(t))
	b.mounts[dir] = p.FS
	t.loader = NewLoader(b.loader.Mount(map[string]fs.FS{dir: p.FS}), b.loader.cache)
	return t.loader.directory(dir, p.Subdir)
}

// modulesDir returns the directory of installed modules, without symbolic links. It need not exist.
func (b *treeBuilder) modulesDir() string {
	dir := b.config.Root.Module.Dir
	for _, name := range []string{".terraform", "modules"} {
		resolved, err := b.loader.directory(dir, name)
		if err != nil {
			resolved = path.Join(dir, name)
		}
		dir = resolved
	}
	return dir
}

// requestPackages starts on the packages that m and its local modules call for,
// so that they are fetched side by side.
func (b *treeBuilder) requestPackages(l *Loader, m *Module) {
	if b.options.Packages == nil || b.requested[m] {
		return
	}
	b.requested[m] = true
	for _, call := range m.OfKind(addrs.ModuleCall) {
		source, known := String(call.Call.Source)
		constraint, constraintKnown := String(call.Call.Version)
		if IsLocal(source) {
			if dir, err := l.LocalDir(m, source); err == nil {
				if child, err := l.Module(dir); err == nil {
					b.requestPackages(l, child)
				}
			}
		} else if known && (constraintKnown || call.Call.Version == nil) && !b.isInstalled(source, constraint) {
			b.reading.Go(func() { _, _ = b.options.Packages.Open(source, constraint) }) // remoteDir asks again
		}
	}
}

func (b *treeBuilder) isInstalled(source, constraint string) bool {
	for _, entry := range b.manifest() {
		if entry.matches(source, constraint) {
			return true
		}
	}
	return false
}
