package system

import (
	"cmp"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// providerOf returns the configuration of an instance's provider, as a thing
// that is in no list. It is nil where there is none, or it is one of several.
func (s *System) providerOf(in *eval.Instance) *Thing {
	configurations := in.Configurations()
	if len(configurations) != 1 {
		return nil
	}
	configuration := configurations[0]
	if s.things[configuration] == nil {
		it := &Thing{Type: new(tables.Type), Root: s.rootOf(configuration), Instance: configuration}
		it.flatten(configuration.Arguments())
		s.things[configuration] = it
	}
	return s.things[configuration]
}

// inherit gives a resource the arguments that it leaves to its provider.
func (it *Thing) inherit() {
	for _, argument := range tables.Of(it.TypeName).Inherits {
		if it.Values(argument, AnyBlock) == nil && it.Instance.Schema().Field(argument) != nil {
			for _, v := range it.Setting(argument) {
				it.Leaves = append(it.Leaves, Leaf{Argument: argument, Value: v})
			}
		}
	}
}

// Setting returns the values of an argument, or else those of the same one in the provider's configuration.
func (it *Thing) Setting(argument string) []cty.Value {
	values := it.Values(argument, AnyBlock)
	if values == nil && it.Provider != nil {
		return it.Provider.Values(argument, AnyBlock)
	}
	return values
}

// A whereabouts tells apart things that have one name. Each part is empty where nothing states it.
type whereabouts struct{ scope, region, account string }

func (it *Thing) findWhereabouts() {
	first := func(values []cty.Value) string {
		if len(values) == 0 {
			return ""
		}
		return spelling(values[0])
	}
	for _, argument := range []string{"project", "resource_group_name", "metadata.namespace"} {
		it.scope = cmp.Or(it.scope, first(it.Setting(argument)))
	}
	it.region = first(it.Setting("region"))
	for _, argument := range tables.Of(it.TypeName).Scopes["account"] {
		it.account += first(it.Setting(argument))
	}
}
