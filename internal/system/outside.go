package system

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// Unidentified is the group of the outside things whose type cannot be told.
const Unidentified = "unidentified"

// An outsideKey tells apart the things, other than boxes, that no root declares.
type outsideKey struct {
	typ, name string
	root      *Root // for one from an unknown value, which is its root's own
}

// writtenOutside returns the thing that a value of a known form names, such as
// igw-0abc or a queue's ARN. It returns nil for any other value, and for a pattern.
func (s *System) writtenOutside(reader *Thing, l Leaf) *Thing {
	m, ok := mentionIn(reader, l.Value)
	if !ok || m.name() == "" || strings.ContainsAny(m.name(), "*?") || readsResource(l.Value) {
		return nil
	}
	key := outsideKey{typ: m.typ, name: m.groups[1]}
	if s.elsewhere[key] == nil {
		it := s.newOutside(reader, l.Argument, m.typ)
		it.Origin, it.NameIsValue = "not managed here", true
		if isPlain(m.name()) && !eval.Hidden(l.Value) && !slices.ContainsFunc(eval.Parts(l.Value), eval.Hidden) {
			it.Name = m.name()
		}
		s.elsewhere[key] = it
	}
	return s.elsewhere[key]
}

// Outside returns the thing that a value names where it names none in the system:
// one of a known form, or one from a variable, a data source or another root, or an unresolved module. It
// returns nil where the value does not say what it is or where it is from.
func (s *System) Outside(reader *Thing, l Leaf) *Thing {
	if _, hasForm := mentionIn(reader, l.Value); hasForm {
		return s.writtenOutside(reader, l)
	}
	if reads := readsOf(l.Value); len(reads) == 1 && reads[0].Instance.Addr.Kind == addrs.ModuleCall {
		return s.ThingOf(reads[0].Instance)
	}
	origins := originsOf(l.Value, tables.Card)
	if len(origins) != 1 || readsResource(l.Value) || !isOneName(l.Value) {
		return nil
	}
	return s.outsideFrom(reader, l.Argument, origins[0])
}

// isOneName reports whether an unknown value is a name as it was given, or a path below
// one. Otherwise its origin is only a part, such as a prefix or an account.
func isOneName(v cty.Value) bool {
	parts := eval.Parts(v)
	if _, isDocument := documentIn(v); isDocument || parts[0].IsKnown() {
		return false
	}
	return len(parts) == 1 || strings.HasPrefix(spelling(parts[1]), "/") || strings.HasPrefix(spelling(parts[1]), ":")
}

func (s *System) outsideFrom(reader *Thing, argument, origin string) *Thing {
	key := outsideKey{name: origin, root: reader.Root}
	if s.elsewhere[key] == nil {
		last := lastName.FindString(listIndex.ReplaceAllString(origin, ""))
		it := s.newOutside(reader, argument, cmp.Or(typeCalled(reader, argument), typeCalled(reader, last)))
		it.Origin, _ = describeOrigins([]string{origin}, tables.Card)
		if subject(last) != "" {
			it.Name = last
		}
		s.elsewhere[key] = it
	}
	return s.elsewhere[key]
}

// hostNamed returns the thing for a host's name, or nil where that is not known or may not be printed.
func (s *System) hostNamed(reader *Thing, l Leaf) *Thing {
	name, _ := Known(l.Value)
	if name == "" || !eval.Showable(l.Value) {
		return nil
	}
	key := outsideKey{name: name}
	if s.elsewhere[key] == nil {
		it := s.newOutside(reader, l.Argument, "")
		it.Type = &tables.Type{Title: "Host", Icon: "server", Group: "outside"}
		it.Origin, it.Name, it.NameIsValue = "not managed here", name, true
		s.elsewhere[key] = it
	}
	return s.elsewhere[key]
}

var lastName = regexp.MustCompile(`\w*$`)

func (s *System) newOutside(reader *Thing, argument, typ string) *Thing {
	it := &Thing{Root: reader.Root, Address: s.addressFor(reader, argument, "outside"), Certain: true, connected: true}
	if typ == "" {
		it.Type = &tables.Type{Title: "Outside resource", Icon: "box", Group: Unidentified}
	} else {
		it.TypeName, it.Type = s.describe(typ)
	}
	return it
}

// typeCalled returns the type with a written form that the name of an argument or a variable fits best, or "" where none or several do.
func typeCalled(reader *Thing, name string) (typ string) {
	table, most := tables.Of(reader.TypeName), 0
	noun := subject(name)
	for candidate, forms := range table.Written {
		if strings.Contains(forms[0], "{id}") && !strings.HasSuffix(name, "_id") {
			continue
		}
		other := Thing{TypeName: candidate, Type: table.Lookup(candidate)}
		switch words := other.fit(noun); {
		case words > most:
			typ, most = candidate, words
		case words == most:
			typ = ""
		}
	}
	return typ
}

// readsResource reports whether a value is made of an attribute of something that a root builds.
func readsResource(v cty.Value) bool {
	return slices.ContainsFunc(readsOf(v), func(r eval.Read) bool {
		return r.Instance.Addr.Kind == addrs.Resource && !helperType.MatchString(r.Instance.Addr.Type)
	})
}

// linkOutside gives an end to each argument of a flow, a route, a peering or an arrow to hosts that names nothing in the system.
func (s *System) linkOutside(it *Thing, arrow *tables.Arrow) {
	if !slices.Contains([]string{"flow", route, "peering"}, arrow.Kind) && !arrow.Hosts {
		return
	}
	for _, path := range slices.Concat(arrow.From, arrow.To) {
		for _, l := range it.Leaves {
			isLinked := func(found *Link) bool { return found.Argument == l.Argument && found.Block == l.Block }
			if l.Argument != string(path) || slices.ContainsFunc(it.Links, isLinked) {
				continue
			}
			outside := s.Outside(it, l)
			if outside == nil && arrow.Hosts {
				outside = s.hostNamed(it, l)
			}
			if outside != nil {
				it.link(l, End{To: outside})
			}
		}
	}
}
