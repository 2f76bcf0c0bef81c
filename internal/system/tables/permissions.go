package tables

import "cmp"

// Permissions is one provider's file in the folder permissions: which of its
// resources let whom do what. It names types as a [Table] does. A template has
// arguments in braces, and "." in place of an argument is the resource itself.
type Permissions struct {
	// Names says how the cloud's policies name the instances of a type.
	Names map[string]*Naming
	// Identities holds the types that can be granted something and be run as.
	Identities string
	// RunsAs leads from what runs to its identity. The last step of a path is the argument that names it.
	RunsAs map[string][]Path `yaml:"runs_as"`
	// StandsIn holds the types of RunsAs that are listed only where nothing else runs as the identity.
	StandsIn string `yaml:"stands_in"`
	// Memberships holds the resources that give members what their group has.
	Memberships []*Membership

	// Definitions holds, by type, the arguments in which a policy or a role says what it allows.
	Definitions map[string]*Definition
	// Attachments holds the resources that give an identity a policy.
	Attachments []*Attachment
	// Policies holds those that give a resource a policy of its own.
	Policies []*Attachment
	// Grants holds those whose arguments name who may do what.
	Grants []*Grant
	// Gates holds the settings that keep a resource's grants to everybody from being for anyone.
	Gates []*Gate

	// Roles holds what is known of the cloud's own roles and managed policies, by patterns for their names.
	Roles map[string]*BuiltInRole
	// Ties holds the keys of the conditions that can tie a wildcard principal to somebody.
	Ties []string
	// Issuers holds the issuers of tokens that anybody can sign up with, and the claims that can tie one to somebody.
	Issuers map[string][]string
	// Parts names the types and arguments that the cloud's rules of evaluation speak of.
	Parts map[string]*Part
}

// A Naming is how policies name a resource, and what it lies in.
type Naming struct {
	// As is a template. For AWS it is the ARN's service and resource, with a colon between.
	As string
	// ID is the argument that the id repeats.
	ID string
	// Also holds other services whose ARNs may name it by one of its attributes, or other types that its bindings or its data source may be for.
	Also []string
	// HasPaths says that its own policy's * is also all that lies below it.
	HasPaths bool `yaml:"has_paths"`
	// IsScope says that it holds resources of every kind.
	IsScope bool `yaml:"is_scope"`
	// In holds the arguments that name what it lies in and takes grants from, each with that one's type.
	In map[string]string
}

// A Membership names the arguments that hold groups and their members.
type Membership struct{ On, Groups, Members string }

// A Definition has a policy document, or else lists of actions in each block of some type.
type Definition struct {
	Document string
	Each     string
	// Actions gives each argument that lists some the argument that lists its exceptions, if any.
	Actions map[string]string
}

// An Attachment gives its holders a policy.
type Attachment struct {
	On string
	// Holders gives the arguments that name them, each with their type.
	Holders map[string]string
	// Document is the argument that holds the policy, and Managed the one that names some.
	Document, Managed string
}

// A Selector picks resources, or nested blocks, by patterns for the values of
// their arguments. All of When must fit and none of Unless. A [Path] may come before an argument.
type Selector struct{ When, Unless map[string]string }

// A Grant says who the resources of a type let do what.
type Grant struct {
	On string
	// Each names a nested block, each of which is a grant by itself. The other arguments but To are then its own.
	Each     string
	Selector `yaml:",inline"`
	// From holds the arguments that name principals. With none, it is for anyone.
	From []string
	// To gives the arguments that may name the resource, each with its type. With none, the type's name tells.
	To map[string]string
	// Below is a template for the part of the resource that it is for.
	Below string
	// Allows holds the arguments that list actions or roles, and Gives some that are fixed.
	Allows, Gives []string
	// If gives arguments that narrow it, each with the key of the condition that it amounts to, or "".
	If map[string]string
	// Document is an argument whose JSON holds the blocks of Each.
	Document string
}

// A Gate narrows or ends what everybody is granted on a resource.
type Gate struct {
	On       string
	Selector `yaml:",inline"`
	// For holds patterns for the kinds of grant that it bears on: "policy", or the type that grants. With none it bears on all.
	For string
	// Only says who is left, and Through how anyone still gets in. With neither, nobody is left.
	Only, Through string
	// Assumes says what is taken for granted where it leaves nobody, with %s for the resource. That is named as an unknown.
	Assumes string
}

// A BuiltInRole is a role or a policy that the cloud defines.
type BuiltInRole struct {
	// Is is "administrator", or "service" for all of one service's actions.
	Is string
	// ID is another name for it.
	ID string
	// Includes holds patterns for the actions and roles that it surely has.
	Includes []string
}

// A Part is some types, and their arguments by the word that the rules use.
type Part struct {
	On        string
	Arguments map[string]string `yaml:",inline"`
}

var permissions = readAll[Permissions]("permissions")

// PermissionsOf returns the table of a type's provider, which is empty where it has none.
func PermissionsOf(typ string) *Permissions { return cmp.Or(permissions.of(typ), new(Permissions)) }

// Types returns patterns for the types whose arguments can change who may do what.
func (p *Permissions) Types() (patterns []string) {
	paths := func(all ...Path) {
		for _, path := range all {
			for _, step := range path.Steps() {
				patterns = append(patterns, step.Reader)
			}
		}
	}
	selector := func(on string, s Selector) {
		patterns = append(patterns, on)
		for _, conditions := range []map[string]string{s.When, s.Unless} {
			for reference := range conditions {
				paths(Path(reference))
			}
		}
	}
	for types := range p.Names {
		patterns = append(patterns, types)
	}
	for types, all := range p.RunsAs {
		patterns = append(patterns, types)
		paths(all...)
	}
	for types := range p.Definitions {
		patterns = append(patterns, types)
	}
	for _, m := range p.Memberships {
		patterns = append(patterns, m.On)
	}
	for _, all := range [][]*Attachment{p.Attachments, p.Policies} {
		for _, a := range all {
			patterns = append(patterns, a.On)
		}
	}
	for _, g := range p.Grants {
		selector(g.On, g.Selector)
	}
	for _, g := range p.Gates {
		selector(g.On, g.Selector)
	}
	for _, part := range p.Parts {
		patterns = append(patterns, part.On)
	}
	return append(patterns, p.Identities)
}
