package config

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
)

// An Object is one declaration.
type Object struct {
	Name
	Index int       // in Module.Objects
	Range hcl.Range // the block's header, or the local's whole definition
	// Written is the block as it stands after overrides; it is empty for a local.
	Written Body

	// Value is that of a local, an output or a file. A root variable may have
	// one too, which says what it reads: what it is worth is given apart.
	Value Expr
	// Args is what a provider or a child module receives, and an import's id.
	Args                    Body
	Count, ForEach, Enabled Expr
	Meta                    []Meta
	// Inserted holds, in a generated file, what the text at each path is made from.
	Inserted []Meta

	// Provider is the configuration that a resource uses, such as "aws.east".
	Provider                string
	PreventDestroy, Destroy Expr // of its lifecycle; nil where omitted
	CreateBeforeDestroy     bool
	Sensitive               bool   // of a variable or an output
	Ephemeral               bool   // of a variable, an output or an ephemeral resource
	InCheck                 string // the check that a data source is scoped to

	Variable *Variable
	Call     *Call
	Target   addrs.Object // of an import; computed keys are wildcards

	constraint func() Constraint // nil where there is no such argument
}

// Constraint returns the type that a variable or an output declares. It is dynamic for any other object.
func (o *Object) Constraint() Constraint {
	if o.constraint == nil {
		return ConstraintOf(nil)
	}
	return o.constraint()
}

// Repeated reports whether the object's instances have keys.
func (o *Object) Repeated() bool { return o.Count != nil || o.ForEach != nil }

// Expansion returns count, for_each or enabled, or nil.
func (o *Object) Expansion() Expr { return cmp.Or(o.Count, o.ForEach, o.Enabled) }

// HasMeta reports whether the object has a meta-argument of that role.
func (o *Object) HasMeta(role Role) bool {
	return slices.ContainsFunc(o.Meta, func(m Meta) bool { return m.Role == role })
}

// A Call is what a module block says beyond its inputs.
type Call struct {
	Source, Version Expr // Source is nil only in a broken block
	// Providers maps the child's provider names to the caller's.
	Providers map[string]string
}

// Meta is a part of a block that the language reads, not a provider.
type Meta struct {
	Role  Role
	Path  addrs.Path // names it as a node, such as .lifecycle.precondition[0]
	Body  Body
	Range hcl.Range
}

// A Role is what a [Meta] is for.
type Role int

// The roles.
const (
	DependsOn     Role = iota
	Replace            // replace_triggered_by
	Precondition       // also a validation and an assertion
	Postcondition      // may use self
	Provisioner        // also a connection; may use self
	ProviderKey        // the instance keys in provider and providers
	Setting            // a module's source, an action trigger, prevent_destroy
	Unchecked          // a backend, or something of a newer language: only declared names count
)

// The paths of meta-arguments that other packages look for.
var (
	DependsOnPath = addrs.Path{addrs.Name("depends_on")}
	ProviderPath  = addrs.Path{addrs.Name("provider")}
	ReplacePath   = addrs.Path{addrs.Name("lifecycle"), addrs.Name("replace_triggered_by")}
)
