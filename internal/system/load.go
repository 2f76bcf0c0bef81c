package system

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/analysis/check"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/states"
)

// Options says which roots make up a system, and how they are read.
type Options struct {
	// Options holds what every root is given, of which each takes what it declares.
	analysis.Options
	Providers *providers.Library
	// Environment is one of [Environments].
	Environment string
	// AnyWorkspace leaves the workspace unknown where nothing names it. Otherwise it is the default one.
	AnyWorkspace bool
	// Only, unless it is nil, holds the directories of the roots that are wanted. Those that they read join them.
	Only []string
}

// Environments returns the names of a layout's systems. A root with only the default environment is in each.
func Environments(l *roots.Layout) []string {
	names := l.EnvironmentNames()
	found, _ := l.Roots()
	isOneOfSeveral := slices.ContainsFunc(found, func(r roots.Root) bool {
		all := l.Environments(r.Dir)
		return len(all) > 1 && slices.ContainsFunc(all, func(e roots.Environment) bool { return e.Name == roots.DefaultEnvironment })
	})
	if len(names) > 1 && !isOneOfSeveral {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == roots.DefaultEnvironment })
	}
	return names
}

// EnvironmentOf returns the way in which a root joins the system of some name, if it does.
func EnvironmentOf(l *roots.Layout, dir, name string) (roots.Environment, bool) {
	all := l.Environments(dir)
	for _, env := range all {
		if env.Name == name || len(all) == 1 && env.Name == roots.DefaultEnvironment {
			return env, true
		}
	}
	return roots.Environment{}, false
}

// Load evaluates the roots of a layout in one environment, each with the outputs
// of those that it reads. It fails only if ctx ends.
func Load(ctx context.Context, l *roots.Layout, options Options) (*System, error) {
	found, unread := l.Roots()
	ld := &loader{layout: l, Options: options, runs: map[roots.Run]*run{}, diagnostics: slices.Clone(unread)}
	for _, root := range found {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		isWanted := options.Only == nil || slices.Contains(options.Only, root.Dir)
		if env, joins := EnvironmentOf(l, root.Dir, options.Environment); joins && isWanted {
			ld.load(root.Dir, env)
		}
	}
	// Evaluating a root brings in those whose outputs it reads.
	for i := 0; i < len(ld.members); i++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		ld.members[i].evaluate()
	}
	var members []*Root
	for _, r := range ld.members {
		members = append(members, r.Root)
		ld.diagnostics = append(ld.diagnostics, r.Evaluator.Warnings()...)
	}
	s := New(slices.SortedFunc(slices.Values(members), (*Root).compare)...)
	s.Diagnostics = ld.diagnostics
	return s, ctx.Err()
}

// A loader reads each run once, when it is first wanted.
type loader struct {
	layout *roots.Layout
	Options
	runs        map[roots.Run]*run
	members     []*run // those of the environment
	diagnostics []config.Diagnostic
}

// A run is a root in one environment. Its Root is nil while it is being read, and where it cannot be.
type run struct {
	*Root
	isMember bool
	outputs  cty.Value
	// isAsked says that its outputs are known, or are being evaluated round a circle.
	isAsked bool
}

func (ld *loader) load(dir string, env roots.Environment) *run {
	key := roots.Run{Dir: dir, Environment: env.Name}
	if r := ld.runs[key]; r != nil {
		return r
	}
	joining, joins := EnvironmentOf(ld.layout, dir, ld.Environment)
	r := &run{isMember: joins && joining.Name == env.Name && config.Within(ld.layout.Dir, dir)}
	ld.runs[key] = r
	name := config.Rel(ld.layout.Dir, dir)
	loaded, err := states.Load(ld.layout, dir, env, roots.Options{Options: ld.Options.Options, SharedInputs: true, Outputs: ld.outputsOf})
	if settings, ok := errors.AsType[*roots.EnvironmentError](err); ok {
		ld.diagnostics = append(ld.diagnostics, settings.Unread())
		return r
	} else if err != nil {
		ld.diagnostics = append(ld.diagnostics, config.Errorf("not-analysed", hcl.Range{}, "Cannot analyse %s: %v", name, err).Unread())
		return r
	}
	if ld.AnyWorkspace && loaded.ReadsWorkspace() {
		loaded = loaded.InAnyWorkspace()
	}
	values := loaded.Values
	values.Name = name + "@" + env.Name
	values.Facts = ld.Providers.For(loaded.Config).Resource
	r.Root = rootAsItSeems(name, loaded.Config.Root, values)
	r.Loaded = loaded
	if r.isMember {
		ld.members = append(ld.members, r)
		ld.diagnostics = slices.Concat(ld.diagnostics, loaded.InputDiagnostics, check.Errors(loaded.Config))
	}
	return r
}

func (r *run) evaluate() {
	for _, in := range r.Evaluator.Resources() {
		in.Arguments()
	}
}

// outputsOf returns a writer's outputs. Those of the system's own roots keep their terms.
func (ld *loader) outputsOf(writer roots.Run) (cty.Value, bool) {
	if !ld.layout.Holds(writer.Dir) {
		return cty.NilVal, false
	}
	env, err := roots.Choose(ld.layout.Environments(writer.Dir), writer.Environment)
	if err != nil {
		return cty.NilVal, false
	}
	r := ld.load(writer.Dir, env)
	if r.Root != nil && !r.isAsked {
		r.isAsked = true
		members := map[string]cty.Value{}
		for _, o := range r.Loaded.Config.Root.Module.OfKind(addrs.Output) {
			v := r.Evaluator.Output(o)
			if !r.isMember {
				v = eval.Detach(v)
			}
			members[o.Name.Name] = v
		}
		r.outputs = cty.ObjectVal(members)
	}
	return r.outputs, r.outputs != cty.NilVal
}
