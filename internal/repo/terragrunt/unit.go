package terragrunt

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/memo"
)

// The names of Terragrunt's own files.
const (
	unitFile        = "terragrunt.hcl"
	jsonUnitFile    = "terragrunt.hcl.json"
	autoincludeFile = "terragrunt.autoinclude.hcl"
	stackFile       = "terragrunt.stack.hcl"
	valuesFile      = "terragrunt.values.hcl"
)

// A Repository is the units in one file system. It is safe for concurrent use.
type Repository struct {
	Loader *config.Loader
	// Top is the repository's directory. Outside a repository it is any that
	// holds the units, and files above it that they share are found too.
	Top string
	// EnvVars returns what get_env reads in a unit, where the caller of
	// [Repository.Find] or another unit asks about it. It may be nil.
	EnvVars func(dir string) map[string]string

	// These are by directory.
	outlines         memo.Map[string, outline]
	stacks           memo.Map[string, []stackUnit]
	generatesOutputs memo.Map[string, bool]
	readers          memo.Map[string, *datafiles.Reader]

	decodings  memo.Map[decoding, map[string]cty.Value]
	agreements memo.Map[agreement, bool]
}

// Options is what one run of a unit is given.
type Options struct {
	EnvVars map[string]string
	// Chosen says what some unknowns are taken to be.
	Chosen eval.Chosen
	// Packages supplies remote sources. It may be nil.
	Packages config.Packages
	// Outputs returns the outputs of the unit in a directory, as an object.
	// Where it is nil or reports false, they are unknown.
	Outputs func(dir string) (cty.Value, bool)

	// isOutline and isListing say that other units, and stacks too, must not be asked
	// about, since they may be what is asking.
	isOutline, isListing bool
	isTimeless           bool     // see [Unit.allDropped]
	inquiry              *inquiry // may be nil
}

// A Unit is a directory that Terragrunt runs. It is not safe for concurrent use.
type Unit struct {
	Dir string

	repository *Repository // whose answers come by way of [ask]
	loader     *config.Loader
	options    Options
	paths
	main *file
	// values is what a stack hands the unit; nil without one.
	values *passed
	// madeBy holds the blocks of the stacks that make it, its own first.
	madeBy []component

	files       []*file // in the order in which they were met
	read        map[string]bool
	picks       map[*eval.Term]pick // by the term of each text
	sources     []*target           // those that the graph has a data source for
	unmodelled  config.Body
	leftOut     hcl.Range // of some code that cannot be read
	isVolatile  bool      // it has called a function that gives another value each time
	diagnostics []config.Diagnostic
	fatal       error // a limit, or an interrupted download
	fuel        int
	chooser     eval.Chooser
	unset       []UnsetVar
}

// maxSteps bounds the evaluations for one unit, and the walks from one
// definition to the next, which locals can make exponential.
const maxSteps = 200_000

// Read reads the unit in dir as far as its includes.
func (r *Repository) Read(dir string, options Options) *Unit {
	u := r.newUnit(dir, options)
	if !u.enterStack("unit") {
		u.values = u.valuesBeside(dir)
	}
	u.main = u.open(u.unitFileIn(dir), nil)
	u.main.values = u.values
	u.main.readIncludes()
	if len(u.madeBy) > 0 && u.madeBy[0].Type == "unit" {
		u.main.autoinclude = u.madeBy[0].autoinclude()
	}
	if name := path.Join(dir, autoincludeFile); u.main.autoinclude == nil && u.exists(name) {
		u.main.autoinclude = u.open(name, u.main)
	}
	return u
}

func (r *Repository) newUnit(dir string, options Options) *Unit {
	loader := r.Loader
	if options.inquiry != nil {
		loader = loader.Over(config.Source{FS: witness{loader.FS, options.inquiry}, Root: loader.Root})
	}
	return &Unit{
		Dir: dir, repository: r, loader: loader, options: options, paths: newPaths(loader.Source, r.Top),
		read: map[string]bool{}, picks: map[*eval.Term]pick{}, fuel: maxSteps, chooser: eval.Chooser{Chosen: options.Chosen},
	}
}

// Holds reports whether dir has a unit's file, or a stack makes a unit there.
// Where stacks put their units does not depend on EnvVars, which may ask.
func (r *Repository) Holds(dir string) bool {
	u := r.newUnit(dir, listing)
	return u.exists(u.unitFileIn(dir)) || u.enterStack("unit")
}

var listing = Options{isOutline: true, isListing: true}

// unitFileIn returns the name that a unit's file in dir has, or would have. JSON wins.
func (p *paths) unitFileIn(dir string) string {
	if name := path.Join(dir, jsonUnitFile); p.exists(name) {
		return name
	}
	return path.Join(dir, unitFile)
}

func isUnitFile(name string) bool {
	return path.Base(name) == unitFile || path.Base(name) == jsonUnitFile
}

// files returns a reader of the repository's files, which remembers what it has listed.
func (r *Repository) files(boundary string) *datafiles.Reader {
	return r.readers.Get(boundary, func() *datafiles.Reader {
		return &datafiles.Reader{Source: r.Loader.Source, Root: ".", Boundary: boundary}
	})
}

func (r *Repository) envVars(dir string) map[string]string {
	if r.EnvVars == nil {
		return nil
	}
	return r.EnvVars(dir)
}

func (u *Unit) report(d config.Diagnostic) {
	if !slices.Contains(u.diagnostics, d) {
		u.diagnostics = append(u.diagnostics, d)
	}
}

// step reports whether a walk may go on.
func (u *Unit) step() bool {
	u.fuel--
	return u.fuel > 0
}
