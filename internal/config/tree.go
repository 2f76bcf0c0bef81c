package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"sync"

	"github.com/refgraph/refgraph/addrs"
)

// A Config is a root module and all that it calls.
type Config struct {
	// Source also holds the packages, where `tofu get` would have put them.
	Source
	Root *Tree
	// Modules holds each directory once, the root first.
	Modules []*Module
	// Diagnostics concerns the calls; each module has its own.
	Diagnostics []Diagnostic
}

// Values is [Loader.Values].
func (c *Config) Values(name string) (File, error) { return c.Root.loader.Values(name) }

// A Tree is a module as one chain of calls reaches it.
type Tree struct {
	Module   *Module // nil where it could not be read: an unresolved module
	Addr     addrs.Module
	Parent   *Tree
	Call     *Object // in the parent
	Children map[string]*Tree
	// Installed says that the module, or one above it, is not a local one.
	Installed bool
	// Unpinned says that the call's own source is remote and names no one release,
	// as with an open constraint or a branch. Module may not be what was deployed.
	Unpinned bool

	loader *Loader // the one that reads the module
}

// ErrSubmodule says that a directory lies in a git submodule that cannot be read. It may well hold a module.
var ErrSubmodule = errors.New("cannot read the submodule")

// All yields t and the trees below it, parents first, in source order.
func (t *Tree) All() iter.Seq[*Tree] {
	return func(yield func(*Tree) bool) { t.walk(yield) }
}

func (t *Tree) walk(yield func(*Tree) bool) bool {
	if !yield(t) {
		return false
	}
	if len(t.Children) > 0 {
		for _, call := range t.Module.OfKind(addrs.ModuleCall) {
			if child := t.Children[call.Name.Name]; child != nil && !child.walk(yield) {
				return false
			}
		}
	}
	return true
}

// Root returns the tree of the root module.
func (t *Tree) Root() *Tree {
	for t.Parent != nil {
		t = t.Parent
	}
	return t
}

// Descend returns the tree at the end of a chain of calls, or nil.
func (t *Tree) Descend(calls addrs.Module) *Tree {
	for _, call := range calls {
		t = t.Children[call.Name]
		if t == nil {
			return nil
		}
	}
	return t
}

// TreeOptions says how calls are followed.
type TreeOptions struct {
	// DataDir replaces .terraform.
	DataDir string
	// Evaluate returns the value of a computed source or version written in a
	// module, whose children are not read yet.
	Evaluate func(in *Tree, e Expr) (string, bool)
	// SkipStale leaves an installed module unresolved if it no longer matches its call.
	SkipStale bool
	// Packages, if set, supplies the remote modules that are not installed.
	Packages Packages
	// Showable reports whether the value of what Evaluate has evaluated may be
	// printed. Only then is it sent to a host.
	Showable func(in *Tree, e Expr) bool
}

// Load reads the root module in dir and all that it calls.
func (l *Loader) Load(dir string, options TreeOptions) (*Config, error) {
	root, err := l.Module(dir)
	if err != nil {
		return nil, err
	}
	return l.LoadFrom(root, options)
}

// LoadFrom is [Loader.Load] for a root module that has been read or composed.
func (l *Loader) LoadFrom(root *Module, options TreeOptions) (*Config, error) {
	b := &treeBuilder{loader: l, options: options, seen: map[*Module]bool{}, requested: map[*Module]bool{}, mounts: map[string]fs.FS{}}
	b.config = &Config{Source: l.Source, Root: &Tree{Module: root, loader: l}}
	b.manifest = sync.OnceValue(func() map[string]installed {
		manifest, diagnostics := l.readManifest(root.Dir, cmp.Or(options.DataDir, ".terraform"))
		b.report(diagnostics...)
		return manifest
	})
	defer b.reading.Wait()
	err := b.grow(b.config.Root)
	if len(b.mounts) > 0 {
		b.config.Source = l.Mount(b.mounts)
	}
	return b.config, err
}

type treeBuilder struct {
	loader   *Loader
	options  TreeOptions
	config   *Config
	manifest func() map[string]installed
	seen     map[*Module]bool
	calls    int
	reading  sync.WaitGroup

	requested map[*Module]bool // those whose packages have been asked for
	mounts    map[string]fs.FS // the packages, by directory
}

func (b *treeBuilder) report(diagnostics ...Diagnostic) {
	b.config.Diagnostics = append(b.config.Diagnostics, diagnostics...)
}

func (b *treeBuilder) grow(t *Tree) error {
	if !b.seen[t.Module] {
		b.seen[t.Module] = true
		b.config.Modules = append(b.config.Modules, t.Module)
		t.loader.readAhead(t.Module, &b.reading)
		b.requestPackages(t.loader, t.Module)
	}
	for _, call := range t.Module.OfKind(addrs.ModuleCall) {
		child := &Tree{Addr: t.Addr.Child(call.Name.Name, nil), Parent: t, Call: call, Installed: t.Installed, loader: t.loader}
		b.calls++
		if b.calls > MaxModuleCalls {
			return &LimitError{child.Addr[:1].String(), "100,000 module calls"}
		}
		if len(child.Addr) > MaxModuleDepth {
			return &LimitError{child.Addr[:1].String(), fmt.Sprintf("%d levels of modules", MaxModuleDepth)}
		}
		if t.Children == nil {
			t.Children = map[string]*Tree{}
		}
		t.Children[call.Name.Name] = child
		err := b.open(child)
		if err == nil && child.Module != nil {
			err = b.grow(child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// open finds a call's module. Where it cannot, the module stays unresolved, with a diagnostic.
func (b *treeBuilder) open(t *Tree) error {
	call := t.Call.Call
	if call.Source == nil {
		b.report(Warningf("module-source-unknown", t.Call.Range, "%s has no source", t.Addr).Unread())
		return nil
	}
	at := call.Source.Range()
	source, known := b.text(t.Parent, call.Source)
	var dir string
	var err error
	if IsLocal(source) {
		dir, err = t.loader.LocalDir(t.Parent.Module, source)
	} else {
		dir, err = b.remoteDir(t, source, known)
	}
	if dir == "" && err == nil {
		return nil
	}
	var module *Module
	if err == nil {
		module, err = t.loader.Module(dir)
	}
	if _, overLimit := errors.AsType[*LimitError](err); overLimit || errors.Is(err, context.Canceled) {
		return err
	}
	switch {
	case errors.Is(err, ErrNoConfiguration):
		b.report(Warningf("module-empty", at, "The directory of %s holds no configuration", t.Addr).
			Because("If it is a git submodule, run `git submodule update --init`.").Unread())
	case errors.Is(err, ErrSubmodule):
		b.report(Warningf("module-not-installed", at, "The directory of %s is not at hand", t.Addr).Because("refgraph %v.", err).Unread())
	case err != nil:
		b.report(Errorf("module-missing", at, "Cannot read the directory of %s: %v", t.Addr, err).
			Because("A local source is a path from the directory of the calling module.").Unread())
	case t.Parent.isInside(module):
		b.report(Errorf("module-recursion", at, "%s calls a module that it is inside", t.Addr).
			Because("A module cannot call itself, directly or through others.").Unread())
	default:
		t.Module = module
	}
	return nil
}

func (t *Tree) isInside(m *Module) bool { return t != nil && (t.Module == m || t.Parent.isInside(m)) }

func (b *treeBuilder) text(in *Tree, e Expr) (string, bool) {
	if text, ok := String(e); ok || e == nil || b.options.Evaluate == nil {
		return text, ok
	}
	return b.options.Evaluate(in, e)
}
