package roots

import (
	"errors"
	"io/fs"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo"
	"github.com/refgraph/refgraph/internal/repo/terragrunt"
)

// A kind is what makes a root of one directory: Terraform alone, or Terragrunt.
type kind interface {
	traits() Traits
	// exists reports whether there is something to plan. What cannot be read may be.
	exists() bool
	// isShared reports whether its files are there for other roots to include or copy.
	isShared() bool
	define(Environment, Options) (*Definition, error)
	load(Environment, Options) (*analysis.Root, *Definition, error)
}

// Traits are the ways in which a root can be more than its directory's module.
type Traits struct {
	// ModuleVaries says that its module is put together for each environment, and may differ between them.
	ModuleVaries bool
	// FilesAreObjects says that the files which configure it are objects of its module, and change with it.
	FilesAreObjects bool
	// NamesVarFiles says that it states which var files it takes, so that none is inferred.
	NamesVarFiles bool
}

// A Definition is what is known of a run before the modules that it calls are read.
type Definition struct {
	Module *config.Module
	// Files holds what defines it, besides modules, var files and data files.
	Files        []string
	Dependencies []Dependency
	// Packages supplies the remote modules that it calls. It may be nil.
	Packages config.Packages
	// Generated holds the data files and the child modules' files that are written for it.
	Generated repo.Generated
	// Unmodelled holds what bears on its plan in a way that is not modelled. An
	// edit to it has an effect that is not known.
	Unmodelled config.Body
	// UnsetVars holds the environment variables that it reads by name, and that its environment lacks.
	UnsetVars []terragrunt.UnsetVar
}

// A Dependency is another root that one names by its directory.
type Dependency = terragrunt.Dependency

func (l *Layout) findKind(dir string) kind {
	if l.units.Holds(dir) {
		return &unit{Layout: l, dir: dir}
	}
	return directory{l, dir}
}

// Traits returns those of the root in a directory.
func (l *Layout) Traits(dir string) Traits { return l.kindOf(dir).traits() }

// Define returns a root's definition in an environment.
func (l *Layout) Define(dir string, env Environment, options Options) (*Definition, error) {
	return l.kindOf(dir).define(env, options)
}

// RootModule returns the module that a root runs in its first environment.
func (l *Layout) RootModule(dir string) (*config.Module, error) {
	if !l.Traits(dir).ModuleVaries {
		return l.Module(dir) // from which its environments are inferred
	}
	d, err := l.Define(dir, l.Environments(dir)[0], Options{})
	if err != nil {
		return nil, err
	}
	return d.Module, nil
}

// A directory is a root in which Terraform is run as it stands.
type directory struct {
	*Layout
	dir string
}

func (directory) traits() Traits { return Traits{} }
func (directory) isShared() bool { return false }

func (d directory) exists() bool {
	info, err := fs.Lstat(d.FS, d.dir)
	isFile := err == nil && info.Mode().IsRegular()
	if isFile || errors.Is(err, fs.ErrNotExist) {
		return false
	}
	_, err = d.Module(d.dir)
	return !errors.Is(err, config.ErrNoConfiguration)
}

func (d directory) define(_ Environment, options Options) (*Definition, error) {
	m, err := d.Module(d.dir)
	return &Definition{Module: m, Packages: options.Packages}, err
}

func (d directory) load(_ Environment, options Options) (*analysis.Root, *Definition, error) {
	root, err := analysis.Load(d.Loader, d.dir, options.Options)
	return root, &Definition{}, err
}
