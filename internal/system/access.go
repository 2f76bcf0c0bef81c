package system

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/unknowns"
)

// An Access says that the configuration lets From reach or use To.
type Access struct {
	Kind     AccessKind
	From, To Party
	// FromValue and ToValue are what a policy writes for a party that is only named, and else cty.NilVal. They may be hidden.
	FromValue, ToValue cty.Value
	// Allows holds ports, such as tcp/5432 or all; or actions, roles and managed policies' names as written.
	Allows []string
	// Conditions holds, in words, what narrows it: a statement's conditions, a Deny
	// that may apply, or the path below To that it is for.
	Conditions []string
	// Unknowns names what leaves it only possible. It is empty where it is certain.
	Unknowns []Unknown
	// Via holds the rules, policies, routes and attachments that it rests on, the deciding one first.
	Via []*Thing
	// Within is the range that holds From, where a rule lets it in only by its address.
	Within string
	// RunAs holds what runs as From, where that is an identity.
	RunAs []*Thing

	// Exposed says that it is from the Internet or from anyone, and not merely to
	// the cloud's own endpoint, which asks for the cloud's credentials.
	Exposed bool
	// Privileged says that it is of every action, of all of a service's on every resource, or of an administrator's role.
	Privileged bool
}

// An AccessKind says whether an access is of packets or of calls to the cloud.
type AccessKind string

// The kinds, spelt as in the JSON format.
const (
	Network    AccessKind = "network"
	Permission AccessKind = "permission"
)

// A Party is one end of an access.
type Party struct {
	// Thing is nil for what is only named.
	Thing *Thing
	// Name is the thing's address, or else [Internet], [Anyone], or a range, a
	// principal or a pattern as written. It holds nothing that may not be printed.
	Name string
}

// The names of the parties that are everybody.
const (
	Internet = "internet"
	Anyone   = "anyone"
)

// Party returns a thing as one end of an access.
func (it *Thing) Party() Party { return Party{it, it.Address} }

// Accesses is what one kind of rule allows, and what could not be told of it.
type Accesses struct {
	Entries []*Access
	// Unknowns holds the rules and policies that could not be read whole, beside those of the entries.
	Unknowns []Unknown
}

// An AccessChange is what the head allows and the base did not, and the reverse.
// Its unknowns are only those that the change touches.
type AccessChange struct {
	Gained, Lost []*Access
	Unknowns     []Unknown
}

// A Key is equal for a thing in the base and what it is in the head, wherever it has moved.
type Key func(*Thing) string

// An Unknown is something that cannot be told of a thing's argument. Its range is as the thing's root names files.
type Unknown struct {
	unknowns.Unknown
	Of       *Thing
	Argument string
}
