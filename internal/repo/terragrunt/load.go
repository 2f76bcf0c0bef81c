package terragrunt

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// A Root is a unit's root module, and what Terragrunt runs it with. It is safe
// for concurrent use.
type Root struct {
	Module *config.Module
	// Files holds what the unit reads besides modules and data files, sorted.
	Files        []string
	Dependencies []Dependency

	unit   *Unit
	source location
	given  func() map[string]eval.Given
	extras
}

// Root makes the unit's module. It fails only on a limit or an interrupt, and may be called once.
func (u *Unit) Root() (*Root, error) {
	source := u.moduleSource()
	source.check(u)
	u.checkValues()
	u.checkDependencies()
	workDir := cmp.Or(source.dir, u.Dir)
	files := u.workFiles(workDir)
	parsed, err := u.parse(files)
	if err != nil {
		return nil, err
	}
	r := &Root{unit: u, source: source, extras: u.extras(workDir)}
	generated := r.addAutomaticFiles(files)

	d := &declarer{Unit: u, workDir: workDir, names: map[*file]string{}}
	objects := d.objects()
	var parts []config.File
	for _, p := range parsed {
		parts = append(parts, p.File)
	}
	if source.isUnresolved() {
		parts = append(parts, source.unresolved(r.variableNames(generated), parts))
	}
	// A name that is missing may be in what an error hides.
	parts = append(parts, d.dataSources(), config.File{Name: "errors.tf", Partial: slices.ContainsFunc(u.diagnostics, isError)})
	r.Module = config.Compose(u.Dir, workDir, parts, objects)
	for _, p := range parsed {
		if p.rendering != nil {
			d.traceInsertions(r.Module, p)
		}
	}
	for _, variable := range r.Module.OfKind(addrs.Variable) {
		d.connect(variable, generated)
	}
	r.given = sync.OnceValue(func() map[string]eval.Given { return u.given(r.Module, generated) })
	u.setBackend(r.Module)
	if len(parsed) == 0 && source.dir != "" && !slices.ContainsFunc(u.diagnostics, isError) {
		u.report(config.Warningf("module-empty", cmp.Or(source.at, config.StartOf(u.main.stored)), "The unit has no configuration").
			Because("There is no .tf file in its source or beside it, and none is generated.").Unread())
	}
	r.Module.Diagnostics = append(r.Module.Diagnostics, u.diagnostics...)
	r.Files = slices.Sorted(maps.Keys(u.read))
	r.Dependencies = u.dependencies()
	return r, u.fatal
}

func isError(d config.Diagnostic) bool { return !d.Warning }

// checkValues evaluates what Terragrunt would, read or not, for its errors.
func (u *Unit) checkValues() {
	for _, f := range append([]include{{file: u.main}}, u.main.includes...) {
		for _, name := range f.localNames {
			f.local(name)
		}
		f.ownInputs()
	}
}

// A generatedValue is what a generated var file gives a variable.
type generatedValue struct {
	cty.Value
	workFile
}

// addAutomaticFiles passes the var files that Terraform reads unasked, of which
// it would otherwise see only the unit's own. It returns what the generated ones set.
func (r *Root) addAutomaticFiles(files map[string]workFile) map[string]generatedValue {
	generated := map[string]generatedValue{}
	var inputs []eval.Input
	for _, name := range eval.Automatic(slices.Sorted(maps.Keys(files))) {
		if w := files[name]; w.stored != "" {
			r.unit.read[w.stored] = true
			inputs = append(inputs, eval.Input{File: config.Rel(r.unit.Dir, w.stored)})
		} else {
			for variable, v := range r.unit.generatedValues(name, w) {
				generated[variable] = generatedValue{v, w}
			}
		}
	}
	r.inputs = append(inputs, r.inputs...)
	return generated
}

// variableNames returns the names of all variables that the unit gives a value.
func (r *Root) variableNames(generated map[string]generatedValue) []string {
	u := r.unit
	names, unknown := u.main.inputNames()
	if len(unknown) > 0 {
		names = append(names, otherInputs)
	}
	names = slices.AppendSeq(names, maps.Keys(generated))
	for _, input := range r.inputs {
		if input.File == "" {
			names = append(names, input.Name)
		} else if name, inside := u.join(u.Dir, input.File); inside {
			body, _, _ := u.parseValues(name) // its errors are reported where it is passed
			names = slices.AppendSeq(names, maps.Keys(fields(body)))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func variableName(name string) config.Name { return config.Name{Kind: addrs.Variable, Name: name} }

// connect makes a variable read its input.
func (d *declarer) connect(variable *config.Object, generated map[string]generatedValue) {
	variable.Value = d.inputOf(variable)
	if g, ok := generated[variable.Name.Name]; ok {
		variable.Value = call("one_of", g.contents.Range(), d.respell(g.by.in, g.contents))
	}
}

// given returns the values that the unit hands to a module's variables.
func (u *Unit) given(m *config.Module, generated map[string]generatedValue) map[string]eval.Given {
	all := map[string]eval.Given{}
	for _, variable := range m.OfKind(addrs.Variable) {
		name := variable.Name.Name
		if g, ok := generated[name]; ok {
			all[name] = eval.Given{Value: u.portable(g.Value, m.WorkDir()), From: "a generated file", Range: g.by.Range}
		} else if v := u.main.input(name).valueFor(variable.Variable); v != cty.NilVal {
			all[name] = eval.Given{Value: u.portable(v, m.WorkDir()), From: "inputs", Range: cmp.Or(variable.Value, unknown(variable.Range)).Range()}
		}
	}
	return all
}

// Packages returns what supplies the modules that the root calls, or nil.
func (r *Root) Packages() config.Packages {
	if r.source.isUnresolved() {
		return nil // they have been asked
	}
	return r.unit.options.Packages
}

// Load reads the modules that the root calls. What options give wins over the unit's own.
func (r *Root) Load(options analysis.Options) (*analysis.Root, error) {
	u := r.unit
	options.Module = r.Module
	options.Given = r.given()
	options.Inputs = slices.Concat(r.inputs, options.Inputs)
	options.Environ = slices.Concat(options.Environ, r.environ)
	if options.Boundary == "" || config.Within(u.boundary, options.Boundary) {
		options.Boundary = u.boundary
	}
	options.Packages = r.Packages()
	root, err := analysis.Load(u.loader, u.Dir, options)
	if err != nil {
		return nil, err
	}
	// The unit has its own message for a source that is not at hand.
	root.Config.Diagnostics = slices.DeleteFunc(root.Config.Diagnostics, func(d config.Diagnostic) bool {
		return r.source.isUnresolved() && d.Range == r.source.at
	})
	root.Values.Assumed = r.source.assumed && !r.source.isUnresolved()
	r.passPossibleFiles(root)
	return root, nil
}
