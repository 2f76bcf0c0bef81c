package architecture

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// An item is a resource instance, or something that is defined elsewhere.
type item struct {
	*tables.Type
	addr     addrs.Object // zero unless it is declared in this root
	address  string
	typ      string         // as the tables spell it
	instance *eval.Instance // of a resource, a data source or an unresolved module
	certain  bool           // it surely exists
	excluded bool

	// What is defined elsewhere says where it is from, and may have a name.
	origin, name string

	leaves    []leaf
	connected bool
	links     []*link
	readers   []*link

	folded  bool
	into    []end   // what it is folded into, which may be folded too
	part    bool    // it belongs to those, and is not merely used by them
	members []end   // the hosts that own or read it
	guests  []*item // all that is folded into it
	listed  bool    // some node lists it

	routed bool // it is where some route leads
	node   *Node
	placed bool
}

// A leaf is a string, a number, a bool or an unknown value in an argument.
type leaf struct {
	argument string // its path without indexes, such as "ingress.from_port"
	block    int    // which element of the top-level argument holds it
	value    cty.Value
}

// anyBlock selects the leaves and links of every nested block.
const anyBlock = -1

func (it *item) isBox() bool { return depth(it.Is) > 0 }

func (it *item) isManaged() bool { return it.addr.Kind == addrs.Resource }

func (it *item) isModule() bool { return it.addr.Kind == addrs.ModuleCall }

// depth returns how far in a kind of box lies, or 0 for other roles.
func depth(role tables.Role) int {
	return slices.Index([]tables.Role{tables.Scope, tables.Network, tables.Subnet}, role) + 1
}

// collect makes the items of the root's resources and unresolved modules.
func (b *builder) collect() {
	for _, in := range b.ev.Resources() {
		if it := b.itemOf(in); it.isManaged() {
			b.resources = append(b.resources, it)
			b.register(it)
		} else if it.isBox() {
			b.register(it)
		}
	}
	slices.SortFunc(b.resources, func(x, y *item) int { return x.addr.Compare(y.addr) })
	for tree := range b.ev.Root.Tree().All() {
		if tree.Module == nil && tree.Parent != nil {
			for _, in := range b.ev.InstancesOf(tree.Parent, tree.Call) {
				b.modules = append(b.modules, b.itemOf(in))
			}
		}
	}
}

func (b *builder) itemOf(in *eval.Instance) *item {
	if it := b.items[in]; it != nil {
		return it
	}
	it := &item{addr: in.Addr, address: in.Addr.String(), instance: in, certain: in.Certain, excluded: overlapsAny(b.view.Exclude, in.Addr)}
	if it.isModule() {
		it.Type, it.origin = &tables.Type{Title: "Module", Icon: "puzzle", Group: "outside"}, "not on disk"
	} else {
		it.typ, it.Type = b.describe(in.Addr.Type)
	}
	if in.Addr.Kind == addrs.Data {
		it.origin = "from " + config.NameOf(in.Addr).String()
	}
	it.flatten(in.Arguments())
	b.items[in] = it
	return it
}

// overlapsAny reports whether addr is one of some objects, or in a module call among them.
func overlapsAny(objects []addrs.Object, addr addrs.Object) bool {
	return slices.ContainsFunc(objects, func(o addrs.Object) bool {
		return o.Overlaps(addr) || o.Kind == addrs.ModuleCall && o.Module.Child(o.Name, o.Key).Contains(addr.Module)
	})
}

var (
	helperType  = regexp.MustCompile(`^(random|time|null|tls|local|terraform|archive|cloudinit|template)_`)
	typeVersion = regexp.MustCompile(`_v\d+$`)
)

// genericBoxes gives the last word of the types that are boxes, for a provider that has no table.
var genericBoxes = map[string]tables.Role{
	"vpc": tables.Network, "vcn": tables.Network, "network": tables.Network, "subnet": tables.Subnet, "subnetwork": tables.Subnet,
}

// describe returns a type's usual name and its facts, which have no Group where
// no table has the type.
func (b *builder) describe(typ string) (string, *tables.Type) {
	table := tables.For(typ)
	if table != nil {
		typ = table.Canonical(typ)
	} else {
		typ = typeVersion.ReplaceAllString(typ, "")
	}
	facts := b.facts[typ]
	if facts == nil && table != nil {
		facts = table.Lookup(typ)
	}
	switch role := genericBoxes[lastWord(typ)]; {
	case facts != nil:
	case helperType.MatchString(typ):
		facts = &tables.Type{Is: tables.Support, Group: helpers}
	case table == nil && role != tables.Card:
		facts = &tables.Type{Is: role, Title: typ, Group: "network", Values: []string{"{cidr}", "{cidr_block}", "{ip_range}"}}
	case table == nil:
		facts = &tables.Type{Title: typ, Icon: "box"}
	default:
		_, words, _ := strings.Cut(strings.ReplaceAll(typ, "_", " "), " ")
		facts = &tables.Type{Title: cmp.Or(words, typ), Icon: "box"}
	}
	b.facts[typ] = facts
	return typ, facts
}

// helpers is the group of the types that build nothing.
const helpers = "Helpers"

func lastWord(name string) string { return name[strings.LastIndexAny(name, "_.")+1:] }

func (it *item) flatten(arguments map[string]cty.Value) {
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		it.addLeaves(name, anyBlock, arguments[name])
	}
}

// addLeaves gives each leaf the marks of what holds it, so that a part of a
// sensitive value is sensitive.
func (it *item) addLeaves(argument string, block int, v cty.Value) {
	plain, marks := v.Unmark()
	switch {
	case plain == cty.NilVal || plain.IsNull():
		return
	case !plain.IsKnown() || !plain.CanIterateElements():
		it.leaves = append(it.leaves, leaf{argument, max(block, 0), v})
		return
	case plain.Type().IsObjectType() && plain.Type().HasAttribute("effect"):
		// A policy's statement that denies is no link.
		if effect, _ := known(plain.GetAttr("effect")); effect == "Deny" {
			return
		}
	}
	i := 0
	for key, element := range plain.Elements() {
		switch element = element.WithMarks(marks); {
		case plain.Type().IsObjectType() || plain.Type().IsMapType():
			it.addLeaves(argument+"."+key.AsString(), max(block, 0), element)
		case block == anyBlock:
			it.addLeaves(argument, i, element)
		default:
			it.addLeaves(argument, block, element)
		}
		i++
	}
}

// known returns a primitive value as text, which may not be fit to print.
func known(v cty.Value) (string, bool) {
	v, _ = v.Unmark()
	s, err := convert.Convert(v, cty.String)
	if err != nil || !s.IsKnown() || s.IsNull() {
		return "", false
	}
	return s.AsString(), true
}

// values returns the leaves of an argument, and any unknown that holds it.
func (it *item) values(argument string, block int) (values []cty.Value) {
	for _, l := range it.leaves {
		if (block == anyBlock || l.block == block) && (l.argument == argument || !l.value.IsKnown() && within(argument, l.argument)) {
			values = append(values, l.value)
		}
	}
	return values
}

// within reports whether an argument is outer or lies in it.
func within(argument, outer string) bool {
	rest, ok := strings.CutPrefix(argument, outer)
	return ok && (rest == "" || rest[0] == '.')
}
