// Package tables holds what each provider's resource types mean: how they are
// drawn, and what a review says of them. The facts are in one YAML file for each
// provider, whose format the types here define; a new resource type needs no code.
package tables

import (
	"maps"
	"slices"
	"strings"
)

// A Table is one provider's file. Wherever it names a type, it may give several
// with commas between them, and * stands for any text.
type Table struct {
	// Aliases gives the usual start of the types that have a second name.
	Aliases map[string]string
	// Unversioned says that a type means the same with an ending such as _v1.
	Unversioned bool
	// TypedBy gives, for a type that can be anything, the argument that says what. The
	// entries are then under its values, in lower case and without a version.
	TypedBy map[string]string `yaml:"typed_by"`
	// Endpoint holds the arguments of the provider's configuration that name the cluster that it works in.
	Endpoint []string
	// Beside names the provider whose boxes this one's resources lie in.
	Beside string
	// Aside is [Type.Aside] for all the types of a provider that has no other entries.
	Aside string
	// Modules gives, by a pattern for the last words of its source, the type that a module which is not on disk looks like.
	Modules map[string]string
	// Places adds to the argument names that put a resource in a box.
	Places map[string]Role
	// Services holds the types that are never folded, by colour.
	Services map[string]map[string]*Type
	// Support holds the types that are, by the word under which those with no owner are
	// counted. One with a title gets a card where it has no owner and an arrow needs it.
	Support map[string]map[string]*Type
	Arrows  []*Arrow
	// Inherits holds the arguments that a resource takes from its provider's configuration where it does not set them.
	Inherits []string
	// Written holds, by type, the forms in which a value names one. {name} is its
	// name, {id} hexadecimal digits, and * any text without : or /. Other braces
	// hold an argument, of the resource or its provider, that must not be known to differ.
	Written map[string][]string

	// Data holds the types whose content a destroy or a replacement loses, by
	// the noun that counts them.
	Data map[string]string
	// Shows holds, by type, the arguments that a reviewer needs and that cannot
	// be secrets. Those in [Type.Values] need not be repeated.
	Shows map[string][]string

	// Inert holds the arguments that have no bearing on who can reach or use what, in any type.
	Inert string

	// ImportIDs gives, by type, the id that imports an object. An argument is in braces, and * is what the source does not give.
	ImportIDs map[string]string `yaml:"import_ids"`

	// Scopes gives, for what a provider works in, such as an account, the arguments
	// of its configuration that choose it. A resource's own argument of the scope's name wins.
	Scopes map[string][]string
	// NamedBy gives, by type, the argument that others may take in place of its id.
	NamedBy map[string]string `yaml:"named_by"`
	// Names holds the types of which no two objects have one key.
	Names map[string]*Claim
	// Ranges holds those whose addresses must not overlap where they have one key.
	Ranges map[string]*Claim
	// Controls holds, by the words for it, something that one resource sets as a
	// whole, and the types that set it.
	Controls map[string]map[string]*Claim
}

// A Role is how a type is drawn.
type Role string

// The roles. A service is a card unless it says otherwise.
const (
	Card    Role = ""
	Scope   Role = "scope" // a project or a resource group
	Network Role = "network"
	Subnet  Role = "subnet"
	Cluster Role = "cluster"
	Support Role = "support"
	// Parent, in [Table.Places], is whichever box lies around the resource.
	Parent Role = "parent"
)

// An Exit is where a route to a gateway leads.
type Exit string

// The exits.
const (
	ToInternet Exit = "internet"
	ToNAT      Exit = "nat"
)

// A Type describes a resource type, and the data source of the same name.
type Type struct {
	Is          Role
	Title, Icon string
	// Values is the line of known values. Each has arguments in braces, as in
	// "{min_size}–{max_size}", and is left out unless all are known. A [Path]
	// may come before an argument.
	Values []string
	// At is "outside" or "gateway", for what is drawn at the left.
	At   string
	Exit Exit
	// Members leads from a cluster to what runs in it.
	Members []Path
	// OwnRoutes leads from a subnet to what gives it a route table of its own.
	// Where it is set, a subnet with no route has no way to the Internet.
	OwnRoutes []Path `yaml:"own_routes"`

	// Aside, for what is about the system and no part of it, is the word under which an overview counts it.
	Aside string
	// Minor says that an overview merges the type's cards and leaves out their weak arrows before others'.
	Minor bool
	// Forwards says that it sends only to its own targets, whatever rules and grants allow.
	Forwards bool
	// Listens holds the ports that it may serve, in the form of [Type.Values]. All that are known count.
	Listens []string
	// Selects is the argument that picks things by the labels in their argument Labels.
	Selects, Labels string
	// MakesBox is the argument that, where it is true, has the resource make the box that it names.
	MakesBox string `yaml:"makes_box"`

	// Owner leads from a support type to what it is a part of. The first path
	// that leads anywhere counts.
	Owner []Path
	// Colour is the section of [Table.Services] whose colour a support type has as a card.
	Colour string
	// Badge is the noun that shows a support type on the cards that it is in.
	Badge string

	// Called holds other words for the type that arguments use, and Identity
	// other arguments that name an instance.
	Called, Identity []string
	// Ignore holds the arguments that are no links, and Keep the labels and annotations that are.
	Ignore, Keep []string

	// Inline gives, for a nested block that declares a thing of its own, that thing's type.
	Inline map[string]string

	// Group is the key of the section that the type is in.
	Group string `yaml:"-"`
}

// A Path is steps with spaces between them. The step "a.b" follows the links in
// that argument, "<type.a" goes back to the resources of that type whose
// argument links here, and "." stays. The path "internet" is the Internet.
type Path string

// The paths that follow no link.
const (
	Self     Path = "."
	Internet Path = "internet"
)

// Steps returns the path's steps, of which [Self] has none.
func (p Path) Steps() (steps []Step) {
	for word := range strings.FieldsSeq(string(p)) {
		if reader, back := strings.CutPrefix(word, "<"); back {
			typ, argument, _ := strings.Cut(reader, ".")
			steps = append(steps, Step{typ, argument})
		} else if word != string(Self) {
			steps = append(steps, Step{Argument: word})
		}
	}
	return steps
}

// A Step follows an argument's links, backwards where it names their Reader.
type Step struct{ Reader, Argument string }

// An Arrow says which arrows the resources of a type stand for. An end that is
// folded stands for the cards that it is in.
type Arrow struct {
	On string
	// Each names a nested block, each of which is an arrow by itself.
	Each     string
	Kind     string
	From, To []Path
	Both     bool
	// Maybe says that something outside the configuration decides whether it is there.
	Maybe bool
	// Hosts says that an end which is known text, and names nothing in the system, is a host outside it.
	Hosts bool
	// When and Unless give arguments, each with a pattern for its value.
	When, Unless map[string]string
	// Same names an argument in which the start must agree with the resource.
	Same string
	// Label holds choices in the form of [Type.Values]; the first known one
	// counts. For a route it is the destination.
	Label []string
}

var drawings = readAll(".", (*Table).setGroups)

func (t *Table) setGroups() {
	for colour, types := range t.Services {
		for _, typ := range types {
			typ.Group = colour
		}
	}
	for title, types := range t.Support {
		for _, typ := range types {
			typ.Is, typ.Group = Support, title
		}
	}
}

// Providers returns the prefixes of the types that have a table.
func Providers() []string { return slices.Sorted(maps.Keys(drawings)) }

// Of returns the table of a type's provider, which is empty where it has none.
func Of(typ string) *Table {
	if table := drawings.of(typ); table != nil {
		return table
	}
	return new(Table)
}

// For returns the table that says how a type's provider is drawn, or nil.
func For(typ string) *Table {
	if table := Of(typ); len(table.Services) > 0 {
		return table
	}
	return nil
}

// Types returns every entry of the table by its key.
func (t *Table) Types() map[string]*Type {
	all := map[string]*Type{}
	for _, section := range []map[string]map[string]*Type{t.Services, t.Support} {
		for _, types := range section {
			maps.Copy(all, types)
		}
	}
	return all
}

// Canonical returns the name under which the table has a type.
func (t *Table) Canonical(typ string) string {
	for alias, usual := range t.Aliases {
		if rest, ok := strings.CutPrefix(typ, alias); ok {
			return usual + rest
		}
	}
	return typ
}

// Lookup returns a type's entry, or nil.
func (t *Table) Lookup(typ string) *Type { return Entry(t.Types(), typ) }
