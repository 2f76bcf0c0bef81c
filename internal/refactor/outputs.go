package refactor

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/states"
)

// renameOutputReads renames an output where callers and readers of the state take it.
func (r *renaming) renameOutputReads() {
	r.refuseUnreadCallers()
	origins := map[*module]map[config.Name]routes{}
	add := func(d declaration) {
		if origins[d.in] == nil {
			origins[d.in] = map[config.Name]routes{}
		}
		origins[d.in][d.Name] = routesInto(d.Object)
	}
	for _, c := range r.callsOf(r.homes...) {
		add(c)
	}
	for _, source := range r.stateReaders() {
		add(source)
		r.refuseUnread(source.in, r.old.Name)
		r.renameStandIns(source.in, source.Object)
	}
	for _, m := range r.modules {
		if origins[m] != nil {
			r.flowIn(m, origins[m]).module()
		}
	}
	r.renameOutputInTests(origins)
}

// routesInto returns the ways to the outputs from a module call, or from a data source that reads a state.
func routesInto(o *config.Object) (found routes) {
	if o.Call != nil {
		found = routes{{}}
	}
	for _, attribute := range states.OutputAttributes(o.Type) {
		found = append(found, addrs.Path{addrs.Name(attribute)})
	}
	if o.Repeated() {
		return found.under(addrs.Wildcard{})
	}
	return found
}

// stateReaders returns the data sources that read the state of a renamed root.
func (r *renaming) stateReaders() (readers []declaration) {
	if !slices.ContainsFunc(r.homes, func(m *module) bool { return m.isRoot }) {
		return nil
	}
	isSure := map[declaration]bool{}
	var others, unmatched []declaration
	for _, link := range states.Links(r.layout, r.rootOptions()) {
		m, err := r.descend(link.Reader.Dir, link.Source.Module)
		if err != nil || m.Lookup(config.NameOf(link.Source)) == nil {
			continue // the proof finds a reader in a fetched module
		}
		source := declaration{m, m.Lookup(config.NameOf(link.Source))}
		writer := r.byDir[link.Writer.Dir]
		switch {
		case writer == nil:
			unmatched = append(unmatched, source)
		case slices.Contains(r.homes, writer):
			if !slices.Contains(readers, source) {
				readers = append(readers, source)
			}
			isSure[source] = isSure[source] || !link.Possible
		case writer.Lookup(r.old) != nil:
			others = append(others, source)
		}
	}
	for _, source := range readers {
		switch {
		case !r.takesOutput(source):
		case slices.Contains(others, source):
			r.refuse(source.Range, "Name its state in a way that tells them apart, or rename the output by hand.", "%s may also read another root that has %s", source.Name, r.old)
		case !isSure[source]:
			r.note(source.Range, "Check that it does.", "%s is taken to read this state, though its name is not wholly known", source.Name)
		}
	}
	for _, source := range unmatched {
		if !slices.Contains(readers, source) && r.takesOutput(source) {
			r.note(source.Range, "If that is this root's state, change it by hand.", "%s reads %s from a state that no root is known to write", source.Name, r.old)
		}
	}
	return readers
}

// takesOutput reports whether a module takes the output's name from a data source.
func (r *renaming) takesOutput(source declaration) (takes bool) {
	trial := r.flowIn(source.in, map[config.Name]routes{source.Name: routesInto(source.Object)})
	trial.found = func(hcl.Range) { takes = true }
	trial.lost = func(hcl.Range) {}
	trial.module()
	return takes
}

// renameStandIns renames the key that stands in for the output: in defaults, and in a dependency's mock_outputs.
func (r *renaming) renameStandIns(m *module, source *config.Object) {
	standIns := []config.Expr{source.Args.Expr("defaults")}
	for _, file := range m.OfKind(addrs.File) {
		steps := hcl.Traversal{hcl.TraverseAttr{Name: "dependency"}, hcl.TraverseAttr{Name: source.Name.Name}, hcl.TraverseAttr{Name: "mock_outputs"}}
		if e, rest := descendInto(file.Value, steps); len(rest) == 0 && source.Type == config.DependencyType {
			standIns = append(standIns, e)
		}
	}
	for _, e := range standIns {
		for _, item := range itemsNamed(m.Module, e, r.old.Name) {
			r.renameKey(item, r.old.Name, r.new.Name)
		}
	}
}

// flowIn returns a flow that renames the output wherever some objects of a module give it.
func (r *renaming) flowIn(m *module, origins map[config.Name]routes) *flow {
	return &flow{
		workspace: r.workspace, in: m, origins: origins, output: r.old.Name, values: map[config.Expr]routes{},
		found: func(step hcl.Range) { r.renameStep(step, r.old.Name, r.new.Name) },
		lost: func(at hcl.Range) {
			r.note(at, "Whatever reads "+r.old.Name+" from it must now read "+r.new.Name+".", "This takes the whole object that holds %s", r.old)
		},
	}
}

// module follows the outputs through all of a module's files, and those of its unit.
func (f *flow) module() {
	for _, file := range f.in.files {
		f.body(f.workspace.body(file), nil, scope{})
	}
	for _, o := range f.in.OfKind(addrs.File) {
		if file, ok := o.Value.(*hclsyntax.ObjectConsExpr); ok {
			f.value(file, scope{})
			if inputs := config.Member(file, "inputs"); inputs != nil {
				f.use(inputs.ValueExpr, scope{})
			}
		}
	}
}
