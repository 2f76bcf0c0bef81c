package roots

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/repo"
)

// A Run is a root in one environment.
type Run struct {
	Dir, Environment string
	// Workspace is one that a reader asks for, where the environment names none.
	Workspace string
}

// Compare orders runs.
func (r Run) Compare(other Run) int {
	return cmp.Or(cmp.Compare(r.Dir, other.Dir), cmp.Compare(r.Environment, other.Environment), cmp.Compare(r.Workspace, other.Workspace))
}

// Options says how a root is loaded. Its zero value is ready.
type Options struct {
	// Options holds what the user gave, which wins over the environment.
	analysis.Options
	// SharedInputs says that the inputs are meant for many roots. Each then takes
	// only the variables that it declares, and the var files that exist.
	SharedInputs bool
	// Outputs returns the object of another run's outputs, for the root's
	// dependencies. Where it is nil or returns false, they are unknown.
	Outputs func(writer Run) (cty.Value, bool)
}

// Loaded is a root that has been read in one environment.
type Loaded struct {
	*analysis.Root
	Run         Run
	Environment Environment
	// Files is [Layout.Files], and the var files among the options.
	Files []string
	// These three are as in [Definition].
	Dependencies []Dependency
	Generated    repo.Generated
	Unmodelled   config.Body
	Traits
	Layout *Layout

	options Options
	// readAgain holds the root under some choices, by their identity.
	readAgain *memo.Map[string, *Loaded]
}

// Load reads a root in an environment. It fails as [analysis.Load] does, or with an [*EnvironmentError].
func (l *Layout) Load(dir string, env Environment, options Options) (*Loaded, error) {
	if err := env.Err(); err != nil {
		return nil, err
	}
	inner, given := options.Options, options.Inputs
	if options.SharedInputs {
		given = l.inputsFor(dir, given)
	}
	inner.Inputs = nil
	inner.Environ = slices.Clone(inner.Environ)
	inner.Workspace = cmp.Or(inner.Workspace, env.Workspace)
	inner.Boundary = cmp.Or(inner.Boundary, l.Top)
	for _, file := range env.VarFiles {
		inner.Inputs = append(inner.Inputs, eval.Input{File: config.Rel(dir, file)})
	}
	inner.Inputs = append(inner.Inputs, given...)
	for _, name := range slices.Sorted(maps.Keys(env.EnvVars)) {
		// The others, such as TF_DATA_DIR, would let the settings say what is read on this machine.
		if strings.HasPrefix(name, "TF_VAR_") {
			inner.Environ = append(inner.Environ, name+"="+env.EnvVars[name])
		}
	}
	root, definition, err := l.kindOf(dir).load(env, Options{Options: inner, Outputs: options.Outputs})
	if err != nil {
		return nil, err
	}
	for name, given := range root.Values.Given {
		if _, isSet := env.EnvVars[given.From]; isSet {
			given.Private = false // the settings are in the repository
			root.Values.Given[name] = given
		}
	}
	root.InputDiagnostics = slices.DeleteFunc(root.InputDiagnostics, func(d config.Diagnostic) bool {
		// A file outside the root also serves others.
		return d.Code == "undeclared-input" && slices.Contains(env.VarFiles, d.Range.Filename) && !config.Within(dir, d.Range.Filename)
	})
	r := &Loaded{Root: root, Run: Run{Dir: dir, Environment: env.Name}, Environment: env, Files: l.Files(dir, env), Traits: l.Traits(dir), Layout: l}
	r.options = options
	r.readAgain = new(memo.Map[string, *Loaded])
	r.Dependencies = definition.Dependencies
	r.Generated = definition.Generated
	r.Unmodelled = definition.Unmodelled
	for _, input := range given {
		if name, err := l.Join(dir, input.File); err == nil && input.File != "" {
			r.Files = append(r.Files, name)
		}
	}
	r.Values.UnknownWorkspace = env.UnknownWorkspace
	return r, nil
}

// inputsFor returns those of the inputs that concern one root.
func (l *Layout) inputsFor(dir string, shared []eval.Input) (inputs []eval.Input) {
	for _, input := range shared {
		name, err := l.Locate(dir, input.File)
		switch {
		case input.File == "" && l.declares(dir, input.Name):
			inputs = append(inputs, input)
		case input.File != "" && err == nil && l.Has(name):
			inputs = append(inputs, eval.Input{File: config.Rel(dir, name)})
		}
	}
	return inputs
}

// InputErrors returns why the root cannot be planned in this environment: a
// file of values that does not parse, or a value that does not fit its variable.
func (r *Loaded) InputErrors() []config.Diagnostic {
	found := slices.Concat(r.InputDiagnostics, r.Evaluator().CheckInputs(), r.Layout.BackendErrors(r.Environment))
	return slices.DeleteFunc(found, func(d config.Diagnostic) bool { return d.Warning })
}

// ReadsWorkspace reports whether the configuration reads terraform.workspace, and nothing names one.
func (r *Loaded) ReadsWorkspace() bool {
	return r.Values.Workspace == "" && !r.Values.UnknownWorkspace && slices.ContainsFunc(r.Config.Modules, readsWorkspace)
}

func readsWorkspace(m *config.Module) bool {
	type key struct{}
	return config.Derive(m, key{}, func() bool {
		return slices.ContainsFunc(m.Objects, func(o *config.Object) bool {
			return slices.ContainsFunc(m.Uses(o), func(u config.Use) bool { return u.Root == config.Terraform && u.Attr != "applying" })
		})
	})
}
