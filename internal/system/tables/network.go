package tables

import "strings"

// A NetworkTable says what one provider's types mean for packets.
//
// A [Reference] names arguments. Wherever it names groups, subnets or the like,
// it stands for the things that their values name.
type NetworkTable struct {
	// Hosts holds the types that have an address in a network.
	Hosts map[string]*Host
	// Endpoints holds the addresses on the Internet that services have, outside any network.
	Endpoints []*Endpoint
	Rules     []*Rule

	// Groups holds the types that rules name as a peer, or that hold rules.
	Groups string
	// DefaultGroups holds the types that take over a network's default group.
	DefaultGroups string `yaml:"default_groups"`
	// Ranges gives the addresses of subnets, networks and lists of addresses.
	Ranges map[string][]Reference
	// SubnetFilters leads from a subnet to what holds its rules. The first path that leads anywhere counts.
	SubnetFilters []Path `yaml:"subnet_filters"`
	// NetworkFilters leads from a network to the policies whose rules come after its own.
	NetworkFilters []Path `yaml:"network_filters"`
	// InheritedFilters holds the types that attach a policy above projects, with the path to it.
	InheritedFilters map[string]Path `yaml:"inherited_filters"`
	// Defaults holds the networks and subnets that come with a route to the Internet.
	Defaults string
	// Parts holds the other types that the references and the routes lead through.
	Parts string
	// Unmodelled holds the types that filter packets in a way that is not weighed.
	Unmodelled string
}

// A Reference is an argument, which a [Path] may come before. A path whose last
// step goes backwards stands for the resources that it finds. A key with dots goes in brackets.
type Reference string

// Split returns the path and the argument, either of which may be empty.
func (r Reference) Split() (Path, string) {
	cut := strings.LastIndex(string(r), " ")
	if last := string(r[cut+1:]); !strings.HasPrefix(last, "<") {
		return Path(r[:max(cut, 0)]), last
	}
	return Path(r), ""
}

// A Condition gives arguments, each with patterns for its value. What is not set
// is the empty text, and "?*" fits all that is set.
type Condition struct {
	When, Unless map[Reference]string
}

// A Host describes a type that sends or takes packets in a network.
type Host struct {
	Condition `yaml:",inline"`
	// Only is "in" for what starts no connection, and "out" for what takes none.
	Only string

	Subnets, Networks, Addresses []Reference
	// Groups holds those that it is in, and ElseGroups those that count where that gives none.
	Groups     []Reference
	ElseGroups []Reference `yaml:"else_groups"`
	// OwnGroup says that the cloud makes a group for it, which its members may reach each other in.
	OwnGroup bool `yaml:"own_group"`
	// Tags and Identities hold what rules may pick it by, and Parts the resources whose addresses are its own.
	Tags, Identities, Parts []Reference
	// Public holds the ways in which it gets an address on the Internet.
	Public []*PublicAddress
	// Unfiltered says what one with no group takes from all that can reach it, whatever the rules.
	Unfiltered []*Listener
}

// A PublicAddress is one way to be reached from the Internet.
type PublicAddress struct {
	Listener `yaml:",inline"`
	// Subnet is a further condition, on the subnet.
	Subnet Condition
	// Open is the condition under which it takes packets where no rule applies.
	Open *Condition
}

// A Listener says which ports something takes. With none, it takes all.
type Listener struct {
	Condition `yaml:",inline"`
	// Ports holds fixed ones, such as tcp/443.
	Ports []string
	// Listens holds the blocks or resources that each give some.
	Listens []*Ports
}

// Ports names the arguments that give a protocol and its ports.
type Ports struct {
	// At leads to the resources that have them, and Each names the nested block that does.
	// An argument is looked for in that block, and then in the resource.
	At   Path
	Each string
	// Protocol is tcp where it is not named or not set.
	Protocol Reference
	// From and To give one range. Ranges holds texts such as 22, 80-90 and *.
	From, To Reference
	Ranges   []Reference `yaml:"port_ranges"`
}

// An Endpoint is a service's address on the Internet.
type Endpoint struct {
	On       string
	Listener `yaml:",inline"`
	// Of leads to the service, where the type only adds the address to it.
	Of Path
	// Allowed holds the ranges that it is limited to. A list of two references is a first address, and the argument beside it that holds the last.
	Allowed [][]Reference
	// Each names the nested block that holds them, where Deny is the condition under which a block denies them instead.
	Each string
	Deny *Condition
	// Closed is the condition under which it takes nothing but those, even where there is none.
	Closed *Condition
	// Open is the condition under which it ignores them.
	Open *Condition
	// Own says that it is the cloud's own endpoint, which asks for the cloud's credentials.
	Own bool
}

// A Rule describes the resources or nested blocks that allow or deny packets.
type Rule struct {
	On        string
	Condition `yaml:",inline"`
	Ports     `yaml:",inline"`
	// Of names the group, the ACL or the network that it belongs to. Where it is empty, that is the resource itself.
	Of Reference
	// Egress and Deny are the conditions under which it is for packets that leave, and denies. An empty one always holds.
	Egress, Deny *Condition
	// Skip is that under which it passes over the later rules of what it belongs to.
	Skip *Condition
	// Priority names the number that orders it, the lowest first, and Usual is that where it is not set.
	Priority Reference
	Usual    int
	// Peers is the far end, whichever way packets go. Otherwise Source and Destination give the ends, and
	// Target what the rule applies to. An end that names nothing is everything, but for Peers.
	Peers, Source, Destination, Target *Peers
}

// Peers names the arguments that give one end of a rule.
type Peers struct {
	Ranges, Groups, Tags, Identities []Reference
	// Self names the flag that adds the rule's own group.
	Self Reference
}

var networkTables = readAll[NetworkTable]("network")

// NetworkOf returns the network table of a type's provider, or nil.
func NetworkOf(typ string) *NetworkTable { return networkTables.of(typ) }
