package system

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/inside"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// A Thing is a resource instance, or something that is defined elsewhere.
type Thing struct {
	*tables.Type
	// Root declares it, or else is the first to name it. It is nil for the Internet.
	Root     *Root
	Addr     addrs.Object // zero unless a root declares it
	Address  string
	TypeName string         // as the tables spell it
	Instance *eval.Instance // of a resource, a data source or an unresolved module
	Certain  bool           // it surely exists

	// Origin says where something that is defined elsewhere is from, and Name what it is called, if anything.
	Origin, Name string
	// NameIsValue says that the name is a value in the configuration, and not an address.
	NameIsValue bool
	// GivesNetwork says that an unresolved module's output is taken as a network, which stands for the module.
	GivesNetwork bool

	// Provider holds the arguments of its provider's configuration. It may be nil.
	Provider *Thing
	// Cluster is where its provider puts it, as with a Kubernetes object. It may be nil, or an unresolved module.
	Cluster *Thing
	// Holder is the resource of which it is a nested block, as a subnet may be of its network.
	Holder *Thing

	Leaves  []Leaf
	Links   []*Link
	Readers []*Link

	// WayOut is a subnet's, and Routed says that some route leads to the thing.
	WayOut WayOut
	Routed bool

	whereabouts
	connected bool
}

// A Leaf is a string, a number, a bool or an unknown value in an argument.
type Leaf struct {
	Argument string // its path without indexes, such as "ingress.from_port"
	Block    int    // which element of the top-level argument holds it
	Value    cty.Value
}

// AnyBlock selects the leaves and links of every nested block.
const AnyBlock = -1

// IsBox reports whether other things can lie in it.
func (it *Thing) IsBox() bool { return Depth(it.Is) > 0 }

// IsManaged reports whether it is an instance of a resource.
func (it *Thing) IsManaged() bool { return it.Addr.Kind == addrs.Resource }

// IsDeclared reports whether one of the roots builds it.
func (it *Thing) IsDeclared() bool { return it.IsManaged() || it.Holder != nil }

// IsModule reports whether it is the call of an unresolved module.
func (it *Thing) IsModule() bool { return it.Addr.Kind == addrs.ModuleCall }

// Depth returns how far in a kind of box lies, or 0 for other roles.
func Depth(role tables.Role) int {
	return slices.Index([]tables.Role{tables.Scope, tables.Network, tables.Subnet}, role) + 1
}

// ThingOf returns the thing that an instance is.
func (s *System) ThingOf(in *eval.Instance) *Thing {
	if it := s.things[in]; it != nil {
		return it
	}
	it := &Thing{Root: s.rootOf(in), Addr: in.Addr, Address: in.Addr.String(), Instance: in, Certain: in.Certain}
	if it.IsModule() {
		it.Type, it.Origin = &tables.Type{Title: "Module", Icon: "puzzle", Group: "outside"}, "not on disk"
	} else {
		it.TypeName, it.Type = s.describe(in.Addr.Type)
		it.Provider = s.providerOf(in)
	}
	if in.Addr.Kind == addrs.Data {
		it.Origin = "from " + config.NameOf(in.Addr).String()
	}
	it.flatten(in.Arguments())
	s.retype(it)
	if it.IsManaged() {
		it.inherit()
	}
	it.findWhereabouts()
	s.things[in] = it
	return it
}

func (it *Thing) flatten(arguments map[string]cty.Value) {
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		it.addLeaves(name, AnyBlock, arguments[name])
	}
}

// addLeaves gives each leaf the marks of what holds it, so that a part of a
// sensitive value is sensitive.
func (it *Thing) addLeaves(argument string, block int, v cty.Value) {
	plain, marks := v.Unmark()
	switch {
	case plain == cty.NilVal || plain.IsNull():
		return
	case !plain.IsKnown() || !plain.CanIterateElements():
		it.Leaves = append(it.Leaves, Leaf{argument, max(block, 0), v})
		return
	case plain.Type().IsObjectType() && plain.Type().HasAttribute("effect"):
		// A policy's statement that denies is no link.
		if effect, _ := Known(plain.GetAttr("effect")); effect == "Deny" {
			return
		}
	}
	i := 0
	for key, element := range plain.Elements() {
		switch element = element.WithMarks(marks); {
		case plain.Type().IsObjectType() || plain.Type().IsMapType():
			it.addLeaves(argument+"."+key.AsString(), max(block, 0), element)
		case block == AnyBlock:
			it.addLeaves(argument, i, element)
		default:
			it.addLeaves(argument, block, element)
		}
		i++
	}
}

// Known returns a primitive value as text, which may not be fit to print.
func Known(v cty.Value) (string, bool) {
	v, _ = inside.Unmark(v)
	s, err := funcs.Convert(v, cty.String)
	if err != nil || !s.IsKnown() || s.IsNull() {
		return "", false
	}
	return s.AsString(), true
}

// Values returns the leaves of an argument, and any unknown that holds it.
func (it *Thing) Values(argument string, block int) (values []cty.Value) {
	for _, l := range it.Leaves {
		if (block == AnyBlock || l.Block == block) && (l.Argument == argument || Within(argument, l.Argument) && !l.Value.IsKnown()) {
			values = append(values, l.Value)
		}
	}
	return values
}

// Within reports whether an argument is outer or lies in it.
func Within(argument, outer string) bool {
	rest, ok := strings.CutPrefix(argument, outer)
	return ok && (rest == "" || rest[0] == '.')
}
