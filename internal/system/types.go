package system

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system/tables"
)

var (
	helperType  = regexp.MustCompile(`^(random|time|null|tls|local|terraform|archive|cloudinit|template)_`)
	typeVersion = regexp.MustCompile(`_v\d+$`)
)

// Unversioned returns a type's name without an ending such as _v1.
func Unversioned(typ string) string { return typeVersion.ReplaceAllString(typ, "") }

// genericBoxes gives the last word of the types that are boxes, for a provider that has no table.
var genericBoxes = map[string]tables.Role{
	"vpc": tables.Network, "vcn": tables.Network, "network": tables.Network, "subnet": tables.Subnet, "subnetwork": tables.Subnet,
}

// describe returns a type's usual name and its facts, which have no Group where
// no table has the type.
func (s *System) describe(typ string) (string, *tables.Type) {
	table := tables.For(typ)
	if table != nil && !table.Unversioned {
		typ = table.Canonical(typ)
	} else {
		typ = Unversioned(typ)
	}
	facts := s.facts[typ]
	if facts == nil && table != nil {
		facts = table.Lookup(typ)
	}
	switch role := genericBoxes[lastWord(typ)]; {
	case facts != nil:
	case helperType.MatchString(typ):
		facts = &tables.Type{Is: tables.Support, Group: Helpers}
	case table == nil && role != tables.Card:
		facts = &tables.Type{Is: role, Title: typ, Group: "network", Values: []string{"{cidr}", "{cidr_block}", "{ip_range}"}}
	case table == nil:
		facts = &tables.Type{Title: typ, Icon: "box", Aside: tables.Of(typ).Aside}
	default:
		_, words, _ := strings.Cut(strings.ReplaceAll(typ, "_", " "), " ")
		facts = &tables.Type{Title: Capitalised(cmp.Or(words, typ)), Icon: "box"}
	}
	s.facts[typ] = facts
	return typ, facts
}

// Helpers is the group of the types that build nothing.
const Helpers = "Helpers"

func lastWord(name string) string { return name[strings.LastIndexAny(name, "_.")+1:] }

// Capitalised returns words that start with a capital.
func Capitalised(words string) string {
	_, size := utf8.DecodeRuneInString(words)
	return strings.ToUpper(words[:size]) + words[size:]
}

// retype gives a resource of a general type the facts of the kind that one of its arguments names.
func (s *System) retype(it *Thing) {
	table := tables.Of(it.TypeName)
	values := it.Values(table.TypedBy[it.TypeName], AnyBlock)
	if len(values) != 1 || !eval.Showable(values[0]) {
		return
	}
	kind, _, _ := strings.Cut(spelling(values[0]), "@")
	if s.facts[kind] == nil {
		s.facts[kind] = table.Lookup(strings.ToLower(kind))
	}
	if s.facts[kind] == nil {
		words := strings.ReplaceAll(Words(strings.TrimSuffix(path.Base(kind), "s")), "_", " ")
		s.facts[kind] = &tables.Type{Title: Capitalised(words), Icon: "box"}
	}
	it.Type = s.facts[kind]
}
