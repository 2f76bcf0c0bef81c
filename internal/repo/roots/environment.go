package roots

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/text"
)

// DefaultEnvironment is the name of the one environment of a root that has no other.
const DefaultEnvironment = "default"

const maxEnvironments = 1000

// An Environment is one way in which a root is run.
type Environment struct {
	Name   string
	Origin Origin
	// VarFiles holds those that are passed to the root. They exist, and later ones win.
	VarFiles []string
	// BackendFiles holds backend settings files, each of them one way to run init.
	BackendFiles []string
	// Workspace is empty where nothing names it.
	Workspace        string
	WorkspaceRange   hcl.Range // in the settings
	UnknownWorkspace bool
	EnvVars          map[string]string
	// Diagnostics concerns the settings. With an error among them, the environment cannot be loaded.
	Diagnostics []config.Diagnostic

	chosen       eval.Chosen // see [Loaded.Under]
	settingsRead []string    // the files that the settings' expressions read
}

// An Origin is how an environment was found.
type Origin string

// The origins, spelt as in the JSON format.
const (
	Default      Origin = "default"
	VarFile      Origin = "var file" // under the root
	Folder       Origin = "folder"   // of var files that are named for roots
	FromSettings Origin = "settings"
)

// With returns the environment with one more var file, which wins over the others.
func (e Environment) With(varFile string) Environment {
	e.VarFiles = slices.Concat(e.VarFiles, []string{varFile})
	return e
}

// AnyWorkspace returns the environment with its workspace unknown, under a name of its own.
func (e Environment) AnyWorkspace() Environment {
	e.Name = strings.TrimPrefix(e.Name+", any workspace", DefaultEnvironment+", ")
	e.UnknownWorkspace = true
	return e
}

// Err returns why the environment cannot be loaded, or nil.
func (e Environment) Err() error {
	for _, d := range e.Diagnostics {
		if !d.Warning {
			return &EnvironmentError{d}
		}
	}
	return nil
}

// An EnvironmentError says that it is not known how a root is run.
type EnvironmentError struct{ config.Diagnostic }

func (e *EnvironmentError) Error() string {
	message := e.Summary + ". " + e.Detail
	if e.Range.Filename == "" {
		return message
	}
	return fmt.Sprintf("%s:%d: %s", path.Base(e.Range.Filename), e.Range.Start.Line, message)
}

// Environments returns a root's environments by name. There is at least one.
// Callers must not alter them.
func (l *Layout) Environments(dir string) []Environment { return l.environments(dir) }

func (l *Layout) findEnvironments(dir string) []Environment {
	return l.environmentsBy(dir, l.Settings.blocksFor(dir))
}

// environmentsBy returns a root's environments under some blocks of the settings.
func (l *Layout) environmentsBy(dir string, blocks []rootBlock) []Environment {
	settings := l.settingsOf(dir, blocks)
	environments, named := settings.environments()
	if !named && !l.Traits(dir).NamesVarFiles {
		environments = l.infer(dir)
	}
	if len(environments) > maxEnvironments {
		tooMany := config.Errorf("too-many-environments", settings.namedAt(), "%s has more than the limit of 1,000 environments", config.Rel(l.Dir, dir)).
			Because("Name those that matter with `environments` in %s.", SettingsFile)
		environments = []Environment{{Name: DefaultEnvironment, Origin: environments[0].Origin, Diagnostics: []config.Diagnostic{tooMany.Unread()}}}
	}
	return l.completed(dir, blocks, environments)
}

// completed sorts environments, and adds what the settings and the backend
// settings files say of each. With none, it returns the default one.
func (l *Layout) completed(dir string, blocks []rootBlock, environments []Environment) []Environment {
	if len(environments) == 0 {
		environments = []Environment{{Name: DefaultEnvironment, Origin: Default}}
	}
	settings := l.settingsOf(dir, blocks)
	slices.SortFunc(environments, func(a, b Environment) int { return cmp.Compare(a.Name, b.Name) })
	for i := range environments {
		settings.complete(&environments[i])
	}
	l.assignBackendFiles(dir, environments)
	return environments
}

// Files returns what a root reads in an environment besides configuration and
// data files, sorted. A link is listed together with what it leads to.
func (l *Layout) Files(dir string, env Environment) []string {
	files := slices.Concat(eval.AutomaticFiles(l.Source, dir), env.VarFiles, env.BackendFiles, env.settingsRead)
	env.chosen = nil // which only narrows what is read
	if d, err := l.Define(dir, env, Options{}); err == nil {
		files = append(files, d.Files...)
	}
	for _, file := range files {
		if target, err := l.Resolve(file); err == nil {
			files = append(files, target)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// Choose returns the environment of a name. No name chooses the only one.
func Choose(environments []Environment, name string) (Environment, error) {
	var names []string
	for _, env := range environments {
		isImplied := len(environments) == 1 && (name == "" || env.Err() != nil)
		if env.Name == name || isImplied {
			return env, env.Err()
		}
		names = append(names, env.Name)
	}
	list := listNames(names)
	if name == "" {
		return Environment{}, errors.New("this root has several environments; choose one with --env: " + list)
	}
	return Environment{}, fmt.Errorf("this root has no environment %q; choose from %s", name, list)
}

// EnvironmentNames returns the names of all roots' environments, sorted.
func (l *Layout) EnvironmentNames() (names []string) {
	roots, _ := l.Roots()
	for _, root := range roots {
		for _, env := range l.Environments(root.Dir) {
			names = append(names, env.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// CheckEnvironment fails where a name is given that no root of any of the layouts has.
func CheckEnvironment(name string, layouts ...*Layout) error {
	if name == "" {
		return nil
	}
	var names []string
	for _, l := range layouts {
		names = append(names, l.EnvironmentNames()...)
	}
	if slices.Contains(names, name) {
		return nil
	}
	slices.Sort(names)
	return fmt.Errorf("no root has an environment %q; choose from %s", name, listNames(slices.Compact(names)))
}

func listNames(names []string) string { return text.SomeOf(names, 50, ", ", strconv.Quote) }
