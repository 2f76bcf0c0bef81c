package architecture

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// The names of the arguments that put a resource in a box.
var (
	subnetArgument  = regexp.MustCompile(`(^|\.)subnet(work)?s?(\.name|\.id)?$|(^|[._])subnet(work)?_ids?$`)
	networkArgument = regexp.MustCompile(`(^|\.)(vpc_id|vpc_uuid|vcn_id|network|network_id|virtual_network_name|virtual_network_id)$`)
	scopeArgument   = regexp.MustCompile(`^(project|project_id|resource_group_name)$`)
)

// placeRole returns the kind of box that an argument names, or Card for none.
func placeRole(it *item, argument string) (role tables.Role) {
	table := tables.For(it.typ)
	switch {
	case freeForm.MatchString(argument):
	case subnetArgument.MatchString(argument):
		role = tables.Subnet
	case networkArgument.MatchString(argument):
		role = tables.Network
	case table != nil && scopeArgument.MatchString(argument):
		role = tables.Scope
	case table != nil:
		role = table.Places[argument[strings.LastIndex(argument, ".")+1:]]
	}
	if it.isBox() && depth(role) >= depth(it.Is) {
		return tables.Card
	}
	return role
}

// A boxKey tells apart the boxes that are defined elsewhere.
type boxKey struct {
	role tables.Role
	from string
}

// boxElsewhere returns the box for a value that names none in this root: one
// from a variable, a data source, another root or an unresolved module, or one
// written out. It returns nil where the value does not say where it is from.
func (b *builder) boxElsewhere(it *item, l leaf, role tables.Role) *item {
	reads := readsOf(l.value)
	if l.value.IsKnown() && (it.isModule() || identity(l.value) == nil) ||
		slices.ContainsFunc(reads, func(r eval.Read) bool {
			return r.Instance.Addr.Kind == addrs.Resource && !helperType.MatchString(r.Instance.Addr.Type)
		}) {
		return nil
	}
	box := &item{Type: b.boxType(it, role), certain: true, connected: true}
	key := boxKey{role: role}
	if l.value.IsKnown() {
		box.origin = "not managed here"
		key.from, box.name = b.writtenOut(it, l, role)
	} else if origins := originsOf(l.value, role); len(origins) > 0 {
		key.from = strings.Join(origins, ", ")
		box.origin, box.name = describeOrigins(origins, role)
	} else {
		return nil
	}
	if found := b.elsewhere[key]; found != nil {
		return found
	}
	// The value may be sensitive, so the box is named for its first reader.
	box.address = it.address + "." + strings.SplitN(l.argument, ".", 2)[0] + ":" + string(role)
	b.elsewhere[key] = box
	for _, read := range reads {
		// A search for subnets is often a search in one network.
		source := b.itemOf(read.Instance)
		if source.isModule() {
			// The box stands for the module.
			source.excluded = source.excluded || role == tables.Network
			continue
		}
		b.connect(source)
		for _, filter := range source.links {
			if role == tables.Subnet && filter.to.Is == tables.Network {
				box.links = append(box.links, &link{from: box, end: filter.end, argument: "network"})
			}
		}
	}
	return box
}

// writtenOut returns what tells a known name from others, and what to show of
// it. The subnets in one argument are one box.
func (b *builder) writtenOut(it *item, l leaf, role tables.Role) (key, shown string) {
	values := []cty.Value{l.value}
	if role == tables.Subnet {
		values = it.values(l.argument, anyBlock)
	}
	var names, fit []string
	for _, v := range values {
		name, _ := known(v)
		names = append(names, name)
		if eval.Showable(v) && !b.view.NoValues {
			fit = append(fit, name[strings.LastIndex(name, "/")+1:])
		}
	}
	slices.Sort(names)
	return strings.Join(names, "\x00"), text.Some(fit, 2, ", ")
}

var listIndex = regexp.MustCompile(`\[(\d+|\*)\]`)

// originsOf returns where an unknown value is from. One list of subnets is one origin.
func originsOf(v cty.Value, role tables.Role) []string {
	origins := eval.Origins(v)
	for i, origin := range origins {
		if role == tables.Subnet {
			origins[i] = listIndex.ReplaceAllString(origin, "")
		}
	}
	slices.Sort(origins)
	return slices.Compact(origins)
}

// describeOrigins returns "from module.vpc", and for subnets the name of the
// output, attribute or variable, which is all that tells them apart.
func describeOrigins(origins []string, role tables.Role) (from, name string) {
	var sources, names []string
	for _, origin := range origins {
		source := origin
		if ref, err := addrs.Parse(origin); err == nil && ref.Object.Kind != addrs.Variable {
			source = config.NameOf(ref.Object).String()
			if ref.Object.Kind == addrs.Output {
				source = ref.Object.Module.String()
			}
		}
		if last := origin[strings.LastIndex(origin, ".")+1:]; role == tables.Subnet && last != "id" && last != "ids" {
			names = append(names, last)
		}
		sources = append(sources, source)
	}
	return "from " + text.Some(slices.Compact(sources), 2, ", "), text.Some(slices.Compact(names), 2, " or ")
}

// boxType returns the facts for a box, in the words of its reader's provider.
func (b *builder) boxType(reader *item, role tables.Role) *tables.Type {
	if table := tables.For(reader.typ); table != nil {
		for _, facts := range table.Types() {
			if facts.Is == role {
				return &tables.Type{Is: role, Title: facts.Title, Icon: facts.Icon, Group: facts.Group}
			}
		}
	}
	return &tables.Type{Is: role, Title: "Network", Group: "network"}
}
