package refactor

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// An expectation is what a refactoring means to change. The proof assumes that what
// lies outside the repository follows, as the notes ask: values, and installed modules.
type expectation struct {
	relocations []relocation
	// child is the directory that blocks go into. Where nothing called it, it only seemed to be a root.
	child string
	// newOutputs holds those that it gains.
	newOutputs []string
}

// renamed returns the names of the object of a kind that is renamed in the module of a directory.
func (e expectation) renamed(kind addrs.Kind, dir string) (old, new string, ok bool) {
	for _, r := range e.relocations {
		if r.from.Kind == kind && slices.ContainsFunc(r.modules, func(m *module) bool { return m.Dir == dir }) {
			return r.from.Name, r.to.Name, true
		}
	}
	return "", "", false
}

// isUnexpected reports whether a difference in a value is other than a key that comes or goes with an output.
func (e expectation) isUnexpected(difference addrs.Path) bool {
	if len(difference) == 0 {
		return true
	}
	last := difference[len(difference)-1]
	name, _ := last.(addrs.Name)
	isRenamed := slices.ContainsFunc(e.relocations, func(r relocation) bool {
		return r.from.Kind == addrs.Output && (string(name) == r.from.Name || string(name) == r.to.Name)
	})
	return last != addrs.Shape{} && !isRenamed && !slices.Contains(e.newOutputs, string(name))
}

// carryValues returns options under which a renamed root variable has, by its new name, what it has from outside the repository.
func (e expectation) carryValues(options change.Options) change.Options {
	options.Amend = func(root *roots.Loaded) {
		old, new, isRenamed := e.renamed(addrs.Variable, root.Run.Dir)
		if !isRenamed {
			return
		}
		m := root.Config.Root.Module
		variable := cmp.Or(m.Lookup(config.Name{Kind: addrs.Variable, Name: old}), m.Lookup(config.Name{Kind: addrs.Variable, Name: new}))
		if variable == nil {
			return
		}
		name := variable.Name.Name
		outside := valuesFromOutside(root, options, old, name)
		_, isGiven := root.Values.Given[name]
		switch given, isSet := outside[name]; {
		case isSet && (given.From == "--var" || !isGiven && given.Range.Filename == ""):
			root.Values.Given[name] = given
		case !isGiven && variable.Variable.Default == nil:
			missing := unknowns.Unknown{Kind: unknowns.Variable, Name: "var." + old, Range: variable.Range}
			root.Values.Given[name] = eval.Given{Value: eval.UnknownOf(missing, missing.Name)}
		}
	}
	return options
}

// valuesFromOutside reads the flags and environment variables that set one variable as if they set another.
func valuesFromOutside(root *roots.Loaded, options change.Options, old, new string) map[string]eval.Given {
	var environ []string
	var inputs []eval.Input
	for _, entry := range options.Environ {
		if value, sets := strings.CutPrefix(entry, "TF_VAR_"+old+"="); sets {
			environ = append(environ, "TF_VAR_"+new+"="+value)
		}
	}
	if value, sets := root.Environment.EnvVars["TF_VAR_"+old]; sets {
		environ = append(environ, "TF_VAR_"+new+"="+value)
	}
	for _, input := range options.Inputs {
		if input.Name == old {
			inputs = append(inputs, eval.Input{Name: new, Value: input.Value})
		}
	}
	given, _, _ := eval.ReadInputs(root.Config.Source, root.Config.Root.Module, environ, inputs) // loading has reported the same
	return given
}

// reinstall adds to some contents the lists of installed modules, with those of a moved call under its new address too.
func (e expectation) reinstall(w *workspace, contents map[string][]byte) {
	if !slices.ContainsFunc(e.relocations, func(r relocation) bool { return r.from.Kind == addrs.ModuleCall }) {
		return
	}
	for _, root := range w.modules {
		name := path.Join(root.Dir, ".terraform", "modules", "modules.json")
		var manifest struct{ Modules []map[string]any }
		if data, err := w.source.ReadFile(name); err != nil || json.Unmarshal(config.Text(data), &manifest) != nil {
			continue
		}
		for _, entry := range slices.Clone(manifest.Modules) {
			key, _ := entry["Key"].(string)
			if moved := e.keyAfter(w, root, strings.Split(key, ".")); moved != key {
				entry = maps.Clone(entry)
				entry["Key"] = moved
				manifest.Modules = append(manifest.Modules, entry)
			}
		}
		contents[w.real(name)], _ = json.Marshal(manifest) // it came from JSON
	}
}

// keyAfter returns the names of a chain of calls once they have moved, joined by dots.
func (e expectation) keyAfter(w *workspace, m *module, calls []string) string {
	for i := 0; i < len(calls) && m != nil; i++ {
		name := config.Name{Kind: addrs.ModuleCall, Name: calls[i]}
		for _, r := range e.relocations {
			if r.from == name && slices.Contains(r.modules, m) {
				calls[i] = strings.ReplaceAll(strings.TrimPrefix(r.to.String(), "module."), ".module.", ".")
			}
		}
		m = w.callee(m, m.Lookup(name))
	}
	return strings.Join(calls, ".")
}
