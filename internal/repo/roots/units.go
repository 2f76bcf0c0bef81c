package roots

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/repo/terragrunt"
)

// A unit is a root that Terragrunt runs.
type unit struct {
	*Layout
	dir string
	// kept holds it as it is without other units' outputs, which differ between callers.
	kept memo.Map[unitKey, *terragrunt.Root]
}

type unitKey struct {
	envVars  string
	packages config.Packages
}

func (*unit) traits() Traits {
	return Traits{ModuleVaries: true, FilesAreObjects: true, NamesVarFiles: true}
}
func (*unit) exists() bool     { return true }
func (u *unit) isShared() bool { return u.foundUnits().Shared[u.dir] }

func (u *unit) define(env Environment, options Options) (*Definition, error) {
	root, err := u.read(env, options)
	if err != nil {
		return nil, err
	}
	return definitionOf(root), nil
}

func definitionOf(r *terragrunt.Root) *Definition {
	return &Definition{Module: r.Module, Files: r.Files, Dependencies: r.Dependencies, Packages: r.Packages(), Generated: r.Generated, Unmodelled: r.Unmodelled, UnsetVars: r.UnsetVars}
}

func (u *unit) load(env Environment, options Options) (*analysis.Root, *Definition, error) {
	root, err := u.read(env, options)
	if err != nil {
		return nil, nil, err
	}
	loaded, err := root.Load(options.Options)
	return loaded, definitionOf(root), err
}

func (u *unit) read(env Environment, options Options) (*terragrunt.Root, error) {
	inner := terragrunt.Options{EnvVars: env.EnvVars, Chosen: env.chosen, Packages: options.Packages}
	if options.Outputs != nil {
		inner.Outputs = func(writer string) (cty.Value, bool) { return options.Outputs(u.runBeside(writer, env.Name)) }
	}
	if env.chosen == nil {
		root, err := u.alone(env.EnvVars, options.Packages)
		if err != nil || options.Outputs == nil || len(root.Dependencies) == 0 {
			return root, err
		}
		if fed, ok := root.WithOutputs(inner); ok {
			return fed, nil
		}
	}
	return u.units.Read(u.dir, inner).Root()
}

// alone returns the unit without other units' outputs.
func (u *unit) alone(envVars map[string]string, packages config.Packages) (*terragrunt.Root, error) {
	return u.kept.Try(unitKey{fmt.Sprintf("%q", envVars), packages}, func() (*terragrunt.Root, error) {
		if root, isSame := u.alike(envVars, packages); isSame {
			return root, nil
		}
		return u.units.SharedRoot(u.dir, terragrunt.Options{EnvVars: envVars, Packages: packages})
	})
}

// alike returns the unit as it is without packages or in the base, where that makes no difference.
func (u *unit) alike(envVars map[string]string, packages config.Packages) (*terragrunt.Root, bool) {
	if packages != nil {
		if root, err := u.alone(envVars, nil); err == nil && !root.WantsPackage() {
			return root.With(packages), true
		}
	}
	earlier := u.earlier()
	if earlier == nil {
		return nil, false
	}
	root, err := earlier.alone(envVars, packages)
	if err != nil {
		return nil, false
	}
	return root.In(u.units)
}

// earlier returns the unit in the base, or nil.
func (u *unit) earlier() *unit {
	if u.base == nil {
		return nil
	}
	earlier, _ := u.base.kindOf(u.dir).(*unit)
	return earlier
}

// runBeside returns the run of a unit that its readers in an environment mean.
func (l *Layout) runBeside(dir, environment string) Run {
	if all := l.Environments(dir); !slices.ContainsFunc(all, func(e Environment) bool { return e.Name == environment }) {
		environment = all[0].Name
	}
	return Run{Dir: dir, Environment: environment}
}

// RunOf returns the run that a dependency means in an environment. It is zero where that is none of the roots.
func (l *Layout) RunOf(d Dependency, environment string) Run {
	if has(l.foundUnits().Units, d.Dir) && config.Within(l.Dir, d.Dir) && l.Settings.IsRoot(d.Dir, true) {
		return l.runBeside(d.Dir, environment)
	}
	return Run{}
}

// servesUnits reports whether a directory is there for Terragrunt's units, and
// so is no root. That includes a module beside their sources that none uses,
// if it cannot run by itself: it reads a variable that only they generate.
func (l *Layout) servesUnits(dir string) bool {
	shared := l.foundUnits().Shared
	if shared[dir] {
		return true
	}
	m, err := l.Module(dir)
	isBeside := func(other string) bool { return path.Dir(other) == path.Dir(dir) }
	if err != nil || m.HasBackend() || !slices.ContainsFunc(slices.Collect(maps.Keys(shared)), isBeside) {
		return false
	}
	return slices.ContainsFunc(m.Objects, func(o *config.Object) bool {
		return slices.ContainsFunc(m.Uses(o), func(use config.Use) bool {
			return use.Name.Kind == addrs.Variable && m.Lookup(use.Name) == nil && !m.MayHide(use.Name.Name)
		})
	})
}
