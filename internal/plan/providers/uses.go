package providers

import (
	"maps"
	"slices"

	"github.com/refgraph/refgraph/addrs"
)

// A Use is a provider of which a root declares resources.
type Use struct {
	Source string
	Requirement
	// Types holds the resource types, with where the facts of each come from.
	Types map[string]Basis
}

// Uses returns the root's providers, by source. The built-in one is not among them.
func (f *Facts) Uses() (uses []Use) {
	types := map[string]map[string]Basis{}
	for _, m := range f.config.Modules {
		for _, o := range m.OfKind(addrs.Resource) {
			source := m.ProviderSource(o.Provider)
			basis := f.Basis(source, o.Type)
			if isBuiltIn := basis.Match == Exact && basis.Studied == ""; isBuiltIn {
				continue
			}
			if types[source] == nil {
				types[source] = map[string]Basis{}
			}
			types[source][o.Type] = basis
		}
	}
	for _, source := range slices.Sorted(maps.Keys(types)) {
		uses = append(uses, Use{source, f.requirements()(source), types[source]})
	}
	return uses
}
