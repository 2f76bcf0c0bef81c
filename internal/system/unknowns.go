package system

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/text"
)

// UnknownsIn names what keeps the value of one of a thing's arguments from being read. There is at least one.
func (it *Thing) UnknownsIn(argument string, v cty.Value) (named []Unknown) {
	var all []unknowns.Unknown
	for _, source := range eval.Sources(v) {
		all = append(all, source.Unknowns...)
		if in := source.Attribute.Instance; in != nil {
			all = append(all, unknownOf(in))
		}
	}
	if len(all) == 0 {
		name := it.Addr.Unkeyed().String() + "." + argument
		all = append(all, unknowns.Unknown{Kind: unknowns.Unsupported, Name: name, Summary: text.Sentencef("%s cannot be read", name), Range: it.Instance.Object.Range})
	}
	for _, u := range unknowns.Distinct(all) {
		named = append(named, Unknown{u, it, argument})
	}
	return named
}

// UnknownsOfExistence names what decides whether a thing exists, or nothing where it surely does.
func (it *Thing) UnknownsOfExistence() []Unknown {
	if it.Certain || it.Instance == nil {
		return nil
	}
	return it.UnknownsIn("count", it.Instance.Expansion())
}

// UnknownItself names an unresolved module or a data source, as what is not known.
func (it *Thing) UnknownItself() Unknown { return Unknown{Unknown: unknownOf(it.Instance), Of: it} }

// unknownOf returns the unknown for what a provider or an unresolved module gives an instance.
func unknownOf(in *eval.Instance) unknowns.Unknown {
	u := unknowns.Unknown{Kind: unknowns.Computed, Name: in.Object.String(), Range: in.Object.Range}
	switch in.Addr.Kind {
	case addrs.Data:
		u.Kind = unknowns.Data
	case addrs.ModuleCall:
		u.Kind = unknowns.Module
	}
	return u
}
