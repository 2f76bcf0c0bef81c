package states

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/partial"
	"github.com/refgraph/refgraph/internal/repo"
	"github.com/refgraph/refgraph/internal/repo/backend"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// A Link says that one run reads the state of another.
type Link struct {
	Reader roots.Run
	// Writer is zero where no root is known to write the state.
	Writer roots.Run
	// Source is the data source, without keys.
	Source addrs.Object
	Range  hcl.Range
	State  string // what it asks for
	// Possible says that part of either name is unknown, or that several runs fit.
	Possible bool
	// Inferred says that the writer's workspace is taken to be named after its directory.
	Inferred bool
}

// outputAttributes holds, for each type of data source that reads a state, its attributes that hold the outputs.
var outputAttributes = map[string][]string{
	"terraform_remote_state": {"outputs"},
	config.DependencyType:    {"outputs"},
	"tfe_outputs":            {"values", "nonsensitive_values"},
}

// OutputAttributes returns those of a type of data source that hold the outputs of a state, or nil.
func OutputAttributes(typ string) []string { return outputAttributes[typ] }

func isStateSource(o *config.Object) bool {
	return o.Kind == addrs.Data && outputAttributes[o.Type] != nil && o.Type != config.DependencyType // which names a unit
}

func mayReadState(m *config.Module) bool {
	return roots.ComputesSource(m) || slices.ContainsFunc(m.OfKind(addrs.Data), isStateSource)
}

// ReadsState reports whether a root may have a link.
func ReadsState(r *roots.Loaded) bool {
	return len(r.Dependencies) > 0 || slices.ContainsFunc(r.Config.Modules, mayReadState)
}

// Links returns what every run reads, ordered by reader. A root that cannot be loaded reads nothing.
func Links(l *roots.Layout, options roots.Options) []Link {
	all, _ := l.Roots()
	var dirs []string
	for _, root := range all {
		dirs = append(dirs, root.Dir)
	}
	return LinksFrom(l, dirs, options)
}

// LinksFrom is [Links] for some readers.
func LinksFrom(l *roots.Layout, dirs []string, options roots.Options) []Link {
	options.SharedInputs = true
	options.Outputs = nil
	return slices.Concat(repo.InParallel(dirs, func(dir string) (links []Link) {
		for _, env := range l.Environments(dir) {
			run := roots.Run{Dir: dir, Environment: env.Name}
			if d := withOnlyDependencies(l, run, options); d != nil {
				links = append(links, dependencyLinks(l, run, d.Dependencies)...)
				continue
			}
			r, err := l.Load(dir, env, options)
			if err != nil {
				continue
			}
			if !r.ModuleVaries && !ReadsState(r) {
				break // nor does it in another environment
			}
			links = slices.Concat(links, linksOf(r), linksInOtherWorkspaces(r, options))
		}
		return links
	})...)
}

// withOnlyDependencies returns the definition of a run that has dependencies and
// reads no other state, so that its links need no evaluation. Otherwise it returns nil.
func withOnlyDependencies(l *roots.Layout, reader roots.Run, options roots.Options) *roots.Definition {
	env, err := roots.Choose(l.Environments(reader.Dir), reader.Environment)
	if err != nil {
		return nil
	}
	d, err := l.Define(reader.Dir, env, roots.Options{Options: options.Options})
	if err != nil || len(d.Dependencies) == 0 {
		return nil
	}
	c, err := l.LoadFrom(d.Module, config.TreeOptions{Packages: d.Packages})
	if err != nil || slices.ContainsFunc(c.Modules, mayReadState) {
		return nil
	}
	return d
}

// dependencyLinks returns a link for each dependency. One that only states an order has no Source.
func dependencyLinks(l *roots.Layout, reader roots.Run, dependencies []roots.Dependency) (links []Link) {
	for _, d := range dependencies {
		link := Link{Reader: reader, Writer: l.RunOf(d, reader.Environment), Source: d.Source, Range: d.Range, State: "unit:*", Possible: d.Possible}
		if d.Dir != "" {
			link.State = "unit:" + config.Rel(l.Dir, d.Dir)
		}
		links = append(links, link)
	}
	return links
}

// linksInOtherWorkspaces returns what the run may read besides, where nothing names its workspace.
func linksInOtherWorkspaces(r *roots.Loaded, options roots.Options) (links []Link) {
	if !r.ReadsWorkspace() {
		return nil
	}
	other, err := r.Layout.Load(r.Run.Dir, r.Environment.AnyWorkspace(), options)
	if err != nil {
		return nil
	}
	other.Run = r.Run
	return slices.DeleteFunc(linksOf(other), func(link Link) bool { return !link.Possible })
}

func stateSources(r *roots.Loaded) (instances []*eval.Instance) {
	ev := r.Evaluator()
	for tree := range r.Config.Root.Resolved() {
		for _, o := range tree.Module.OfKind(addrs.Data) {
			if isStateSource(o) {
				instances = append(instances, ev.InstancesOf(tree, o)...)
			}
		}
	}
	return instances
}

func linksOf(r *roots.Loaded) []Link {
	links := dependencyLinks(r.Layout, r.Run, r.Dependencies)
	for _, in := range stateSources(r) {
		wanted := stateReadBy(r, in)
		link := Link{Reader: r.Run, Source: in.Addr.Unkeyed(), Range: in.Object.Range, State: wanted.String()}
		matches, sure := writersOf(r.Layout, wanted, r.Run)
		if len(matches) == 0 {
			links = append(links, link)
		}
		for _, m := range matches {
			link.Writer = m.Run
			link.Possible = !sure
			link.Inferred = m.inferred
			links = append(links, link)
		}
	}
	compare := func(a, b Link) int {
		return cmp.Or(a.Source.Compare(b.Source), a.Writer.Compare(b.Writer), cmp.Compare(a.State, b.State))
	}
	slices.SortStableFunc(links, compare)
	return slices.CompactFunc(links, func(a, b Link) bool { return compare(a, b) == 0 })
}

// stateReadBy returns the state that an instance of a data source asks for.
func stateReadBy(r *roots.Loaded, in *eval.Instance) State {
	s := State{Backend: "cloud", Range: in.Object.Range, dir: r.Dir(), workspace: backend.DefaultWorkspace, settings: map[string]setting{}}
	arguments := in.Arguments()
	set := func(name, argument string) {
		if v, ok := arguments[argument]; ok {
			s.set(name, v, s.Range)
		}
	}
	if in.Object.Type == "tfe_outputs" {
		s.settings["hostname"] = setting{pattern: anyHost}
		set("organization", "organization")
		set("workspaces.name", "workspace")
		return s
	}
	set("backend", "backend")
	s.Backend = s.get("backend", partial.Hole)
	set("", "config")
	set("workspace", "workspace")
	s.workspace = cmp.Or(s.get("workspace", ""), backend.DefaultWorkspace)
	return s
}
