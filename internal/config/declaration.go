package config

import (
	"iter"

	"github.com/refgraph/refgraph/addrs"
)

// A Declaration is an object under one chain of calls.
type Declaration struct {
	Tree *Tree
	*Object
}

// Find returns what an address names, whatever its keys. The tree may be nil.
func (t *Tree) Find(o addrs.Object) (d Declaration, found bool) {
	if t != nil {
		d.Tree = t.Descend(o.Module)
	}
	if d.Tree != nil {
		d.Object = d.Tree.Module.Lookup(NameOf(o))
	}
	return d, d.Object != nil
}

// Resolved yields the modules at and below t that could be read. The tree may be nil.
func (t *Tree) Resolved() iter.Seq[*Tree] {
	return func(yield func(*Tree) bool) {
		if t != nil {
			t.walk(func(inner *Tree) bool { return inner.Module == nil || yield(inner) })
		}
	}
}

// Addr returns the object's address, without keys.
func (d Declaration) Addr() addrs.Object { return d.In(d.Tree.Addr) }

// Child returns the module that d calls, or nil.
func (d Declaration) Child() *Tree {
	if d.Call == nil {
		return nil
	}
	return d.Tree.Children[d.Name.Name]
}

// Caller returns the call of the module that holds d. It is zero in the root.
func (d Declaration) Caller() Declaration { return Declaration{d.Tree.Parent, d.Tree.Call} }

// HasState reports whether the object is a resource or a call, which moved and
// removed blocks can name.
func (d Declaration) HasState() bool { return d.Kind == addrs.Resource || d.Call != nil }

// IsLeaf reports whether d is a resource, or the call of an unresolved module.
func (d Declaration) IsLeaf() bool {
	return d.Kind == addrs.Resource || d.Call != nil && d.Child().Module == nil
}

// Within yields d and, for a call, the resources and calls below it.
func (d Declaration) Within() iter.Seq[Declaration] {
	return func(yield func(Declaration) bool) {
		if !yield(d) {
			return
		}
		for t := range d.Child().Resolved() {
			for _, o := range t.Module.Objects {
				if inner := t.Declares(o); inner.HasState() && !yield(inner) {
					return
				}
			}
		}
	}
}

// Declares returns an object of t's module, under t's chain of calls.
func (t *Tree) Declares(o *Object) Declaration { return Declaration{t, o} }
