package addrs

import "cmp"

// A Kind says what sort of thing an object is.
type Kind string

// The kinds, spelt as in the JSON format.
const (
	Resource   Kind = "resource"
	Data       Kind = "data"
	Ephemeral  Kind = "ephemeral"
	Action     Kind = "action"
	Variable   Kind = "variable"
	Local      Kind = "local"
	Output     Kind = "output"
	ModuleCall Kind = "module"
	Provider   Kind = "provider"
	Check      Kind = "check"
	Import     Kind = "import"
	File       Kind = "file"
)

// HasType reports whether objects of this kind are named by a type as well as
// a name, as resources are.
func (k Kind) HasType() bool {
	return k == Resource || k == Data || k == Ephemeral || k == Action
}

// hasKey reports whether a bracket after the object's name is an instance key.
func (k Kind) hasKey() bool { return k.HasType() || k == ModuleCall }

// bracketed reports whether the name is free text, as in file["a.txt"].
func (k Kind) bracketed() bool { return k == Provider || k == Import || k == File }

// keywords holds the words that start an address and so are no resource type.
var keywords = map[string]Kind{
	"resource": Resource, "data": Data, "ephemeral": Ephemeral, "action": Action,
	"var": Variable, "local": Local, "output": Output, "module": ModuleCall,
	"provider": Provider, "check": Check, "import": Import, "file": File,
}

// An Object is something that a module declares, or a file that it reads.
type Object struct {
	Module Module
	Kind   Kind
	Type   string // where Kind.HasType
	// Name is "aws.east" for a provider with an alias, the target's address for
	// an import, and the path from the root module's directory for a file.
	Name string
	Key  InstanceKey // where Kind.HasType, and for module calls
}

func (o Object) String() string { return string(o.appendTo(make([]byte, 0, usualLength))) }

func (o Object) appendTo(b []byte) []byte {
	b = o.Module.appendTo(b)
	if len(o.Module) > 0 {
		b = append(b, '.')
	}
	switch {
	case o.Kind.bracketed():
		return append(append(b, o.Kind...), StringKey(o.Name).String()...)
	case o.Kind == Variable:
		b = append(b, "var."...)
	case o.Kind != Resource || keywords[o.Type] != "":
		b = append(append(b, o.Kind...), '.')
	}
	if o.Kind.HasType() {
		b = append(append(b, label(o.Type)...), '.')
	}
	b = append(b, label(o.Name)...)
	if o.Key != nil {
		b = append(b, o.Key.String()...)
	}
	return b
}

// Compare orders objects by module, kind, type, name and key.
func (o Object) Compare(p Object) int {
	if c := o.Module.Compare(p.Module); c != 0 {
		return c
	}
	return cmp.Or(cmp.Compare(o.Kind, p.Kind), cmp.Compare(o.Type, p.Type),
		cmp.Compare(o.Name, p.Name), compareKeys(o.Key, p.Key))
}

// Overlaps reports whether o and p can name the same instance. A missing key
// stands for all instances.
func (o Object) Overlaps(p Object) bool {
	return o.Name == p.Name && o.Kind == p.Kind && o.Type == p.Type && keysOverlap(o.Key, p.Key) &&
		len(o.Module) == len(p.Module) && o.Module.Contains(p.Module)
}

// Unkeyed returns o as declared, without its own key or those of its modules.
func (o Object) Unkeyed() Object {
	var module Module
	for _, c := range o.Module {
		module = append(module, Call{Name: c.Name})
	}
	o.Module, o.Key = module, nil
	return o
}
