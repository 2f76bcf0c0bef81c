package terragrunt

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/repo"
)

// A Root is a unit's root module, and what Terragrunt runs it with. It is safe
// for concurrent use.
type Root struct {
	Module *config.Module
	// Files holds what the unit reads besides modules and data files, sorted.
	Files        []string
	Dependencies []Dependency
	// Generated holds the files that are written for the run, but for the root module's own.
	Generated repo.Generated
	// Unmodelled holds what bears on the plan in a way that is not modelled. Two
	// revisions may plan differently wherever it differs. Values are given as digests.
	Unmodelled config.Body
	UnsetVars  []UnsetVar

	unit       *Unit
	repository *Repository // the unit's, or another in which it is the same
	packages   config.Packages
	source     location
	givenOnce  func() map[string]eval.Given
	assumed    *unknowns.Unknown
	choices    []*eval.Choice
	variables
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
	r := &Root{unit: u, repository: u.repository, packages: u.options.Packages, source: source, variables: u.variables(files, workDir), Generated: u.generated(files, workDir)}
	r.assumed = cmp.Or(source.assumption(), u.exclusion())
	u.findUnmodelled(workDir)

	d := &declarer{Unit: u, workDir: workDir, names: map[*file]string{}, keysOf: memo.Func(keysOf)}
	objects := d.objects()
	objects = append(objects, d.generatedObjects(files, objects)...)
	var parts []config.File
	for _, p := range parsed {
		parts = append(parts, p.File)
	}
	r.dropPassedValues()
	if source.isUnresolved() {
		parts = append(parts, source.unresolved(r.variableNames(), parts))
	}
	// A name that is missing may be in what an error hides.
	parts = append(parts, d.dataSources(), config.File{Name: "errors.tf", Partial: slices.ContainsFunc(u.diagnostics, isError)})
	r.Module = config.Compose(u.Dir, workDir, parts, objects)
	for _, p := range parsed {
		d.traceInsertions(r.Module, p)
	}
	for _, variable := range r.Module.OfKind(addrs.Variable) {
		d.connect(variable, r.variables)
	}
	r.givenOnce = sync.OnceValue(func() map[string]eval.Given { return r.given(u) })
	u.setBackend(r.Module)
	if len(parsed) == 0 && source.dir != "" && !slices.ContainsFunc(u.diagnostics, isError) {
		u.report(config.Warningf("module-empty", cmp.Or(source.at, config.StartOf(u.main.stored)), "The unit has no configuration").
			Because("There is no .tf file in its source or beside it, and none is generated.").Unread())
	}
	r.Module.Diagnostics = append(r.Module.Diagnostics, u.diagnostics...)
	r.Files = slices.Sorted(maps.Keys(u.read))
	r.Dependencies = u.dependencies()
	r.Unmodelled = u.allDropped()
	r.UnsetVars = slices.Clone(u.unset)
	r.choices = u.chooser.Choices()
	return r, u.fatal
}

func isError(d config.Diagnostic) bool { return !d.Warning }

// checkValues evaluates what Terragrunt would, read or not, for its errors.
func (u *Unit) checkValues() {
	for _, f := range slices.Concat([]include{{file: u.main}}, u.main.includes, u.main.merged()) {
		for _, name := range f.localNames {
			f.local(name)
		}
		f.ownInputs()
	}
}

// Packages returns what supplies the modules that the root calls, or nil.
func (r *Root) Packages() config.Packages {
	if r.source.isUnresolved() {
		return nil // they have been asked
	}
	return r.packages
}

// Load reads the modules that the root calls. What options give wins over the unit's own.
func (r *Root) Load(options analysis.Options) (*analysis.Root, error) {
	u := r.unit
	options.Module = r.Module
	options.Given = r.givenOnce()
	callers := options.Inputs
	options.Inputs = slices.Concat(r.inputs, options.Inputs)
	options.Environ = slices.Concat(options.Environ, r.environ)
	if options.Boundary == "" || config.Within(u.boundary, options.Boundary) {
		options.Boundary = u.boundary
	}
	options.Packages = r.Packages()
	root, err := analysis.Load(r.loader(), u.Dir, options)
	if err != nil {
		return nil, err
	}
	// The unit has its own message for a source that is not at hand.
	root.Config.Diagnostics = slices.DeleteFunc(root.Config.Diagnostics, func(d config.Diagnostic) bool {
		return r.source.isUnresolved() && d.Range == r.source.at
	})
	root.Values.Assumed = r.assumed
	root.Values.EarlierChoices = r.choices
	r.assign(root, callers)
	return root, nil
}

// loader returns that of the repository, with what is downloaded and generated for the unit.
func (r *Root) loader() *config.Loader {
	loader := r.repository.Loader
	if downloaded := r.unit.source.Mounts(); len(downloaded) > 0 {
		loader = loader.Over(loader.Mount(downloaded))
	}
	if len(r.Generated) > 0 {
		loader = loader.Over(r.Generated.Over(loader.Source))
	}
	return loader
}
