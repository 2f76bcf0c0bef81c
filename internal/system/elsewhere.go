package system

import (
	"cmp"
	"fmt"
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
	title, from string
	role        tables.Role
}

// boxElsewhere returns the box for a value that names none in this root: one
// from a variable, a data source, another root or an unresolved module, or one
// written out. It returns nil where the value does not say where it is from.
func (s *System) boxElsewhere(it *Thing, l Leaf, role tables.Role) *Thing {
	reads := readsOf(l.Value)
	namesNothing := l.Value.IsKnown() && (it.IsModule() || l.Value.Type() != cty.String || spelling(l.Value) == "")
	if namesNothing || readsResource(l.Value) {
		return nil
	}
	box := &Thing{Root: it.Root, Type: boxType(it, role), Cluster: it.Cluster, Certain: true, connected: true}
	key := boxKey{role: role}
	if role == tables.Scope {
		key.title = box.Title // a project and a namespace may have one name
	}
	if l.Value.IsKnown() {
		box.Origin = "not managed here"
		box.NameIsValue = true
		key.from, box.Name = writtenOut(it, l.Value)
	} else if origins := originsOf(l.Value, role); len(origins) > 0 {
		key.from = strings.Join(origins, ", ")
		box.Origin, box.Name = describeOrigins(origins, role)
	} else {
		return nil
	}
	box = cmp.Or(s.elsewhere[key], box)
	if makes, _ := it.Holds(AnyBlock, it.MakesBox, "true"); makes && box.NameIsValue {
		box.Origin = ""
	}
	if box.Address != "" {
		return box
	}
	// The value may be sensitive, so the box is named for its first reader.
	box.Address = s.addressFor(it, l.Argument, string(role))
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

var projectPath = regexp.MustCompile(`(?:^|/)projects/([^/]+)/`)

// writtenOut returns what tells a known name from others, and what to show of it.
// A name and a path to it in the reader's own project are the same.
func writtenOut(reader *Thing, v cty.Value) (key, shown string) {
	key, _ = Known(v)
	last := key[strings.LastIndex(key, "/")+1:]
	if project := projectPath.FindStringSubmatch(key); project != nil && (project[1] == reader.scope || reader.scope == "") {
		key = last
	}
	if !eval.Showable(v) {
		return key, ""
	}
	return key, last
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
		source, last := origin, origin[strings.LastIndex(origin, ".")+1:]
		isNamed := role == tables.Subnet
		if ref, err := addrs.Parse(origin); err == nil && ref.Object.Kind != addrs.Variable {
			isNamed = isNamed || role == tables.Scope && len(ref.Path) > 1 && !strings.HasPrefix(last, "name")
			source = config.NameOf(ref.Object).String()
			if ref.Object.Kind == addrs.Output {
				source = ref.Object.Module.String()
			}
		}
		if isNamed && last != "id" && last != "ids" {
			names = append(names, last)
		}
		sources = append(sources, source)
	}
	return "from " + text.Some(slices.Compact(sources), 2, ", "), text.Some(slices.Compact(names), 2, " or ")
}

// boxType returns the facts for a box, in the words of its reader's provider.
func boxType(reader *Thing, role tables.Role) *tables.Type {
	if table := tables.For(cmp.Or(tables.Of(reader.TypeName).Beside, reader.TypeName)); table != nil {
		for _, facts := range table.Types() {
			if facts.Is == role {
				return &tables.Type{Is: role, Title: facts.Title, Icon: facts.Icon, Group: facts.Group}
			}
		}
	}
	return &tables.Type{Is: role, Title: "Network", Group: "network"}
}

// addressFor returns an address for a thing that a reader's argument is the first to name.
func (s *System) addressFor(reader *Thing, argument, noun string) string {
	first, _, _ := strings.Cut(argument, ".")
	address := reader.Address + "." + first + ":" + noun
	key := [2]string{reader.RootName(), address}
	s.addresses[key]++
	if n := s.addresses[key]; n > 1 {
		return fmt.Sprint(address, " ", n)
	}
	return address
}
