package roots

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/repo"
	"github.com/refgraph/refgraph/internal/repo/terragrunt"
)

// Around returns the layout around one root, which is dir in a loader's source.
// Top bounds what is searched; empty, it is the repository. A settings file is as in [Request].
func Around(loader *config.Loader, top, dir string, settingsFile string) (*Layout, error) {
	l := layoutIn(loader, top, dir)
	return l, l.readSettings(Request{OneRoot: true, SettingsFile: settingsFile})
}

// A Choice says which environment of one root is meant.
type Choice struct {
	Environment  string
	SettingsFile string // as in [Request]
	// Required asks for one of the root's environments even where none is named.
	// Otherwise such a root is read as Terraform reads it with no flags.
	Required bool
}

// LoadOne reads the one root that a command is about, as [Around] finds it.
func LoadOne(loader *config.Loader, dir string, choice Choice, options Options) (*Loaded, error) {
	if choice == (Choice{}) {
		return layoutIn(loader, options.Boundary, dir).Load(dir, Environment{Name: DefaultEnvironment, Origin: Default}, options)
	}
	l, err := Around(loader, options.Boundary, dir, choice.SettingsFile)
	if err != nil {
		return nil, err
	}
	return l.LoadChosen(dir, choice, options)
}

// LoadChosen is [Layout.Load] in the environment of a choice.
func (l *Layout) LoadChosen(dir string, choice Choice, options Options) (*Loaded, error) {
	env := Environment{Name: DefaultEnvironment, Origin: Default}
	all := l.candidates(dir, choice.Environment, options)
	mustChoose := choice.Required || choice.Environment != "" || len(all) == 1
	if mustChoose && l.Holds(dir) {
		var err error
		env, err = Choose(all, choice.Environment)
		if err != nil {
			return nil, err
		}
	}
	return l.loadAndWarn(dir, env, options)
}

// candidates returns the environments to choose among. Var files that are given
// with no environment's name say how the root is run, so none is inferred.
func (l *Layout) candidates(dir, name string, options Options) []Environment {
	all := l.Environments(dir)
	isFile := func(input eval.Input) bool { return input.File != "" }
	inferred := all[0].Origin == VarFile || all[0].Origin == Folder
	if inferred && name == "" && slices.ContainsFunc(options.Inputs, isFile) {
		return l.completed(dir, l.Settings.blocksFor(dir), nil)
	}
	return all
}

// loadAndWarn adds the settings' warnings to the root's diagnostics.
func (l *Layout) loadAndWarn(dir string, env Environment, options Options) (*Loaded, error) {
	r, err := l.Load(dir, env, options)
	if err == nil {
		r.InputDiagnostics = append(r.InputDiagnostics, env.Diagnostics...)
	}
	return r, err
}

// LoadOne reads the root in the pair's directory, in the environment of a name,
// or with none in its only one. A side is nil where it lacks either.
func (p *Pair) LoadOne(environment string, options Options) (base, head *Loaded, err error) {
	for _, input := range options.Inputs {
		if filepath.IsAbs(input.File) {
			p.Admit(input.File)
		}
	}
	options.SharedInputs = true
	options.SkipStale = true
	before, after := p.Base, p.Head
	candidates := func(l *Layout) []Environment {
		if !l.Holds(l.Dir) {
			return nil
		}
		return l.candidates(l.Dir, environment, options)
	}
	pairs := before.pairEnvironments(candidates(before), candidates(after))
	if len(pairs) == 0 {
		return nil, nil, config.ErrNoConfiguration
	}
	var environments []Environment
	for _, pair := range pairs {
		environments = append(environments, *cmp.Or(pair.Head, pair.Base))
	}
	env, err := Choose(environments, environment)
	if err != nil {
		return nil, nil, err
	}
	pair := pairs[slices.IndexFunc(pairs, func(p EnvironmentPair) bool { return p.Name == env.Name })]
	if pair.Base != nil {
		base, err = before.Load(before.Dir, *pair.Base, options)
	}
	if pair.Head != nil && err == nil {
		head, err = after.loadAndWarn(after.Dir, *pair.Head, options)
	}
	if base != nil && head != nil {
		head.InputDiagnostics = append(head.InputDiagnostics, repo.FetchingInBase(base.Config, head.Config)...)
	}
	return base, head, err
}

// HasOtherPurpose reports whether a file's name says that it is no data file.
func HasOtherPurpose(name string) bool {
	stem := strings.TrimSuffix(strings.TrimSuffix(name, ".json"), ".hcl")
	return config.IsConfigFile(name) || IsVarFile(name) || name == lockFile || terragrunt.IsEntry(name) || name == SettingsFile || strings.HasPrefix(name, ".git") ||
		slices.Contains([]string{".tftest", ".tofutest"}, strings.ToLower(path.Ext(stem)))
}
