// Package analysis runs the stages for one root module: read, check, evaluate
// and link. Package globalref is its public face; the commands that need the
// module tree as well use it directly.
package analysis

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis/check"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/filerefs"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/trace"
)

// Options is what a root is analysed with. Its zero value is ready.
type Options struct {
	Inputs    []eval.Input
	Environ   []string // for TF_VAR_*, TF_DATA_DIR and TF_WORKSPACE
	Workspace string
	Schemas   *schema.Set
	// Module, if set, is the root module in place of the directory's, and Given
	// holds values for its variables that every other source of values overrides.
	Module *config.Module
	Given  map[string]eval.Given
	// Boundary is the directory outside which no data file is read. By default
	// it is the repository, else the root module's directory.
	Boundary  string
	SkipStale bool            // as in config.TreeOptions
	Packages  config.Packages // likewise
}

// A Root is a root module that has been read. It is safe for concurrent use,
// and does each further stage once, when first asked.
type Root struct {
	Config *config.Config
	// Values is what evaluation knows; eval.New makes an evaluator of it.
	Values eval.Options
	// InputDiagnostics concerns the values that it was given. They join the graph's.
	InputDiagnostics []config.Diagnostic
	// Pruning, if set before the graph is asked for, leaves work out of it.
	Pruning Pruning

	namer    *filerefs.Namer
	whole    func() (*built, error)
	expanded func() (*graph.Graph, error)
}

// A Pruning names the parts of a graph that its reader can do without.
type Pruning struct {
	// Only picks, from a graph with next to no paths, the objects that are traced
	// and counted. Of the others, the graph holds just what these read.
	Only func(*graph.Graph) eval.Filter
	// NoFiles leaves out the files that are read.
	NoFiles bool
	// Uncounted puts off the numbers of instances, and what evaluating them finds wrong, until [Root.Count].
	Uncounted bool
}

type built struct {
	graph *graph.Graph
	// count sets the numbers of instances, once, and returns them with the diagnostics of that.
	count func() (eval.InstanceCounts, []config.Diagnostic)
}

// Load reads the root module in dir, a path without symbolic links. It fails
// on a limit, where there is no configuration, or on an unreadable input file.
func Load(loader *config.Loader, dir string, options Options) (*Root, error) {
	module, err := options.Module, error(nil)
	if module == nil {
		module, err = loader.Module(dir)
	}
	if errors.Is(err, config.ErrNoConfiguration) {
		err = explainEmpty(loader.Source, dir)
	}
	if err != nil {
		return nil, err
	}
	r := &Root{Values: eval.Options{
		Files:     &datafiles.Reader{Source: loader.Source, Root: module.WorkDir(), Boundary: options.Boundary},
		Workspace: cmp.Or(options.Workspace, getenv(options.Environ, "TF_WORKSPACE")),
		Schemas:   options.Schemas,
	}}
	if module.WorkDir() != dir {
		r.Values.Files.Over = dir
	}
	if options.Boundary == "" {
		r.Values.Files.Boundary = loader.Repository(dir)
	}
	r.Values.Given, r.InputDiagnostics, err = eval.ReadInputs(loader.Source, module, options.Environ, options.Inputs)
	if err != nil {
		return nil, err
	}
	for name, given := range options.Given {
		if _, overridden := r.Values.Given[name]; !overridden {
			r.Values.Given[name] = given
		}
	}
	var early *eval.Evaluator
	r.Config, err = loader.LoadFrom(module, config.TreeOptions{
		DataDir:   getenv(options.Environ, "TF_DATA_DIR"),
		SkipStale: options.SkipStale,
		Packages:  options.Packages,
		Evaluate: func(in *config.Tree, e config.Expr) (string, bool) {
			if early == nil {
				early = eval.Early(in.Root(), r.Values)
			}
			return early.Text(in, e)
		},
		Showable: func(in *config.Tree, e config.Expr) bool { return eval.Showable(early.Evaluate(in, e)) },
	})
	if err != nil {
		return nil, err
	}
	r.InputDiagnostics = append(r.InputDiagnostics, early.Bugs()...)
	r.Values.Files.Source = r.Config.Source
	r.namer = filerefs.NewNamer(r.Values.Files, r.Evaluator().Variable)
	r.Values.MayRead = r.namer.MayRead
	r.whole, r.expanded = sync.OnceValues(r.build), sync.OnceValues(r.expand)
	return r, nil
}

func getenv(environ []string, name string) string {
	for _, entry := range slices.Backward(environ) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Dir returns the root module's directory in its file system.
func (r *Root) Dir() string { return r.Config.Root.Module.Dir }

// Graph returns the attribute-level graph, with the numbers of instances and
// all diagnostics. It fails only on a limit.
func (r *Root) Graph() (*graph.Graph, error) {
	b, err := r.whole()
	if err != nil {
		return nil, err
	}
	return b.graph, nil
}

// Count completes a graph that is [Pruning.Uncounted], and returns its diagnostics with those that it lacked.
func (r *Root) Count() graph.Diagnostics {
	b, err := r.whole()
	if err != nil {
		return nil
	}
	_, found := b.count()
	return slices.Concat(b.graph.Diagnostics(), r.Diagnostics(found))
}

// Errors returns the diagnostics that need no graph: those of reading the
// configuration, of its references, and of the values that it is given.
func (r *Root) Errors() graph.Diagnostics {
	ev := r.Evaluator()
	inputs := ev.CheckInputs()
	return r.Diagnostics(slices.Concat(r.InputDiagnostics, check.Errors(r.Config), inputs, ev.Bugs()))
}

// Expanded is Graph with an object for each instance.
func (r *Root) Expanded() (*graph.Graph, error) { return r.expanded() }

// Evaluator returns a new evaluator.
func (r *Root) Evaluator() *eval.Evaluator { return eval.New(r.Config.Root, r.Values) }

// Linker returns a new linker, which evaluates no more than root variables.
func (r *Root) Linker(options link.Options) *link.Linker {
	options.Config, options.Schemas, options.Files, options.Namer = r.Config, r.Values.Schemas, r.Values.Files, r.namer
	return link.New(options)
}

// build links on one core while it evaluates and checks on others.
func (r *Root) build() (*built, error) {
	var b built
	var invalid, evaluation []config.Diagnostic
	var beside sync.WaitGroup
	defer beside.Wait()
	beside.Go(func() { invalid = check.Errors(r.Config) })
	beside.Go(func() {
		// The linker starts at the root, so this meets it coming the other way.
		for _, m := range slices.Backward(r.Config.Modules) {
			trace.For(m, r.Values.Schemas).TraceDeclared()
		}
	})
	options := link.Options{NoFiles: r.Pruning.NoFiles}
	var coarse *graph.Graph
	if r.Pruning.Only != nil {
		l, err := r.linkAll(link.Options{NoFiles: options.NoFiles, Coarse: true})
		if err != nil {
			return nil, err
		}
		coarse = l.Graph()
		options.Only = r.Pruning.Only(coarse)
	}
	evaluate := sync.OnceValues(func() (eval.InstanceCounts, []config.Diagnostic) {
		ev := r.Evaluator()
		inputs := ev.CheckInputs()
		counts := ev.InstanceCounts(options.Only)
		return counts, slices.Concat(inputs, ev.Warnings(), ev.Bugs())
	})
	if !r.Pruning.Uncounted {
		beside.Go(func() { evaluate() })
	}
	l, err := r.linkAll(options)
	if err != nil {
		return nil, err
	}
	g := l.Graph()
	cycles := check.Cycles(cmp.Or(coarse, g))
	beside.Wait()
	b.count = sync.OnceValues(func() (eval.InstanceCounts, []config.Diagnostic) {
		counts, found := evaluate()
		l.Count(counts)
		return counts, found
	})
	if !r.Pruning.Uncounted {
		_, evaluation = b.count()
	}
	b.graph = g.WithDiagnostics(Sorted(append(r.Diagnostics(slices.Concat(r.InputDiagnostics, invalid, evaluation)), cycles...)))
	return &b, nil
}

func (r *Root) linkAll(options link.Options) (*link.Linker, error) {
	l := r.Linker(options)
	l.WantAll()
	return l, l.Link(nil)
}

func (r *Root) expand() (*graph.Graph, error) {
	whole, err := r.Graph()
	if err != nil {
		return nil, err
	}
	ev := r.Evaluator()
	l, err := r.linkAll(link.Options{Expand: ev})
	if err != nil {
		return nil, err
	}
	return l.Graph().WithDiagnostics(Sorted(slices.Concat(whole.Diagnostics(), r.Diagnostics(ev.Bugs())))), nil
}

// Diagnostics names the files of diagnostics from the root module's directory.
func (r *Root) Diagnostics(found []config.Diagnostic) graph.Diagnostics {
	return link.NewPlaces(r.Dir()).Diagnostics(found)
}

// Sorted orders diagnostics by place, and drops repeats. It reuses its argument.
func Sorted(ds graph.Diagnostics) graph.Diagnostics {
	compare := func(a, b graph.Diagnostic) int {
		x, y := cmp.Or(a.Range, &graph.Range{}), cmp.Or(b.Range, &graph.Range{})
		return cmp.Or(cmp.Compare(x.File, y.File), x.Line-y.Line, x.Column-y.Column, cmp.Compare(a.Summary, b.Summary), cmp.Compare(a.Detail, b.Detail))
	}
	slices.SortStableFunc(ds, compare)
	return slices.CompactFunc(ds, func(a, b graph.Diagnostic) bool { return compare(a, b) == 0 })
}

// IsVolatile reports whether a module or a template may call a function that gives another value in every plan.
func (r *Root) IsVolatile() bool {
	for t := range r.Config.Root.Resolved() {
		renders := func(f *trace.FileCall) bool { return r.namer.RendersVolatile(f, t) }
		if slices.ContainsFunc(funcs.Volatile(), t.Module.Calls) {
			return true
		}
		hasTemplates := t.Module.Calls("templatefile") || t.Module.Calls("templatestring")
		if hasTemplates && slices.ContainsFunc(trace.For(t.Module, r.Values.Schemas).FileCalls(), renders) {
			return true
		}
	}
	return false
}
