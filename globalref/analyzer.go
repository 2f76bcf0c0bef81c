package globalref

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/repo"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// An Analyzer answers questions about one root module and all that it calls.
// It is safe for concurrent use.
type Analyzer struct {
	root   *roots.Loaded
	graph  *graph.Graph
	expand bool
}

// Options says what is known beyond the configuration. The zero value is ready.
// Values only count instances and name files; they never remove a dependency.
type Options struct {
	// Inputs gives values to root variables. Later ones win, and all win over
	// the environment and the root module's own tfvars files.
	Inputs []Input
	// Environ is read for TF_VAR_*, TF_DATA_DIR and TF_WORKSPACE. It has the
	// form of [os.Environ], which is not consulted otherwise.
	Environ   []string
	Workspace string
	// Environment names one of the root's environments, whose var files, workspace
	// and environment variables then apply, below those given here.
	Environment string
	// SettingsFile is a file on disk to read in place of .refgraph.hcl.
	SettingsFile string
	// Schema is the output of `tofu providers schema -json`.
	Schema []byte
	// Expand gives each instance of a resource or a module call its own object.
	Expand bool
	// Packages, if set, is asked for each remote module that is not installed,
	// from several goroutines. An error leaves the module unresolved, with a warning.
	Packages interface {
		Open(source, constraint string) (Package, error)
	}
}

// A Package is what a remote source delivers. FS holds all of it, and Subdir is
// the module's directory there. Resolved, which may be empty, says what a branch
// or an open constraint led to, and is reported as a warning.
type Package = config.Package

// An Input is one variable's value, as for -var, or else a File, as for -var-file.
type Input struct {
	Name, Value string
	File        string // absolute, or from the root module's directory
}

// Load reads the root module in a directory on disk.
//
// Errors in the configuration are [Analyzer.Diagnostics], and the analyzer
// works with the rest. An error means that there is no answer at all: no
// configuration, an unreadable input, or input over a limit.
func Load(dir string, options Options) (*Analyzer, error) {
	source, inSource, err := analysis.Disk(dir)
	if err != nil {
		return nil, err
	}
	a, err := load(repo.Complete(source, inSource), inSource, "", options)
	if errors.Is(err, config.ErrNoConfiguration) || errors.Is(err, fs.ErrPermission) {
		err = fmt.Errorf("%s: %w", dir, err)
	}
	return a, err
}

// LoadFS is [Load] for a directory of a file system, which must also hold the
// modules and files that the configuration names.
func LoadFS(fsys fs.FS, dir string, options Options) (*Analyzer, error) {
	source := config.Source{FS: fsys}
	dir, err := source.Resolve(path.Clean(dir))
	if err != nil {
		return nil, err
	}
	return load(source, dir, ".", options)
}

func (o Options) inner() (inner analysis.Options, err error) {
	inner = analysis.Options{Environ: o.Environ, Workspace: o.Workspace, Packages: o.Packages}
	for _, input := range o.Inputs {
		inner.Inputs = append(inner.Inputs, eval.Input(input))
	}
	if o.Schema != nil {
		inner.Schemas, err = schema.Parse(o.Schema)
	}
	return inner, err
}

func load(source config.Source, dir, boundary string, options Options) (*Analyzer, error) {
	inner, err := options.inner()
	if err != nil {
		return nil, err
	}
	inner.Boundary = boundary
	choice := roots.Choice{Environment: options.Environment, SettingsFile: options.SettingsFile}
	loaded, err := roots.LoadOne(config.NewLoader(source, nil), dir, choice, roots.Options{Options: inner})
	if err != nil {
		return nil, err
	}
	a := &Analyzer{root: loaded, expand: options.Expand}
	if a.expand {
		a.graph, err = a.root.Expanded()
	} else {
		a.graph, err = a.root.Graph()
	}
	if err != nil {
		return nil, err
	}
	return a, nil
}

// Graph returns the graph at [graph.AttributeLevel].
func (a *Analyzer) Graph() *graph.Graph { return a.graph }

// Diagnostics returns the errors and warnings in the configuration, and the gaps in the answers.
func (a *Analyzer) Diagnostics() graph.Diagnostics { return a.graph.Diagnostics() }
