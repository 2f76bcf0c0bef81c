package system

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

// A boxKey tells apart the boxes that are defined elsewhere.
type boxKey struct {
	role tables.Role
	from string
}

// boxElsewhere returns the box for a value that names none in this root: one
// from a variable, a data source, another root or an unresolved module, or one
// written out. It returns nil where the value does not say where it is from.
func (s *System) boxElsewhere(it *Thing, l Leaf, role tables.Role) *Thing {
	reads := readsOf(l.Value)
	if l.Value.IsKnown() && (it.IsModule() || identity(l.Value) == nil) ||
		slices.ContainsFunc(reads, func(r eval.Read) bool {
			return r.Instance.Addr.Kind == addrs.Resource && !helperType.MatchString(r.Instance.Addr.Type)
		}) {
		return nil
	}
	box := &Thing{Root: it.Root, Type: boxType(it, role), Certain: true, connected: true}
	key := boxKey{role: role}
	if l.Value.IsKnown() {
		box.Origin = "not managed here"
		box.NameIsValue = true
		key.from, box.Name = writtenOut(it, l, role)
	} else if origins := originsOf(l.Value, role); len(origins) > 0 {
		key.from = strings.Join(origins, ", ")
		box.Origin, box.Name = describeOrigins(origins, role)
	} else {
		return nil
	}
	if found := s.elsewhere[key]; found != nil {
		return found
	}
	// The value may be sensitive, so the box is named for its first reader.
	box.Address = it.Address + "." + strings.SplitN(l.Argument, ".", 2)[0] + ":" + string(role)
	s.elsewhere[key] = box
	for _, read := range reads {
		// A search for subnets is often a search in one network.
		source := s.ThingOf(read.Instance)
		if source.IsModule() {
			source.GivesNetwork = source.GivesNetwork || role == tables.Network
			continue
		}
		s.connect(source)
		for _, filter := range source.Links {
			if role == tables.Subnet && filter.To.Is == tables.Network {
				box.Links = append(box.Links, &Link{From: box, End: filter.End, Argument: "network"})
			}
		}
	}
	return box
}

// writtenOut returns what tells a known name from others, and what to show of
// it. The subnets in one argument are one box.
func writtenOut(it *Thing, l Leaf, role tables.Role) (key, shown string) {
	values := []cty.Value{l.Value}
	if role == tables.Subnet {
		values = it.Values(l.Argument, AnyBlock)
	}
	var names, fit []string
	for _, v := range values {
		name, _ := Known(v)
		names = append(names, name)
		if eval.Showable(v) {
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
func boxType(reader *Thing, role tables.Role) *tables.Type {
	if table := tables.For(reader.TypeName); table != nil {
		for _, facts := range table.Types() {
			if facts.Is == role {
				return &tables.Type{Is: role, Title: facts.Title, Icon: facts.Icon, Group: facts.Group}
			}
		}
	}
	return &tables.Type{Is: role, Title: "Network", Group: "network"}
}
