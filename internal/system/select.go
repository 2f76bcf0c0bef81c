package system

import (
	"cmp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/text/glob"
)

// Select returns the resources, data sources and unresolved modules that an
// address or a glob names in any root, or after ROOT: in one. A root's name alone
// names all that it has, and a module's call all that is in it.
func (s *System) Select(pattern string) (selected []*Thing, err error) {
	among := s.Roots
	for _, root := range s.Roots {
		if rest, ok := strings.CutPrefix(pattern+":", root.Name+":"); ok {
			among, pattern = []*Root{root}, cmp.Or(strings.TrimSuffix(rest, ":"), "*")
			break
		}
	}
	var things []*Thing
	for _, root := range among {
		things = append(things, s.thingsIn(root)...)
	}
	named, err := objectsNamed(pattern, things)
	return slices.DeleteFunc(things, func(it *Thing) bool { return !slices.ContainsFunc(around(it.Addr), named) }), err
}

func (s *System) thingsIn(root *Root) (things []*Thing) {
	for _, in := range root.Evaluator.Resources() {
		things = append(things, s.ThingOf(in))
	}
	for _, it := range s.Modules {
		if it.Root == root {
			things = append(things, it)
		}
	}
	return things
}

// objectsNamed returns the test of whether a pattern names an object.
func objectsNamed(pattern string, things []*Thing) (func(addrs.Object) bool, error) {
	if !glob.Is(pattern) {
		ref, err := addrs.Parse(pattern)
		return func(o addrs.Object) bool { return err == nil && ref.Object.Overlaps(o) }, err
	}
	var objects []addrs.Object
	for _, it := range things {
		objects = append(objects, around(it.Addr)...)
	}
	found := map[string]bool{}
	for _, o := range glob.Objects(objects, pattern) {
		found[o.String()] = true
	}
	return func(o addrs.Object) bool { return found[o.String()] }, nil
}

// around returns an object and the calls of the modules that hold it.
func around(o addrs.Object) []addrs.Object {
	objects := []addrs.Object{o}
	for i, call := range o.Module {
		objects = append(objects, addrs.Object{Module: o.Module[:i], Kind: addrs.ModuleCall, Name: call.Name, Key: call.Key})
	}
	return objects
}

// Addresses returns, for a suggestion, the ids without keys of all that [System.Select] can name, sorted.
func (s *System) Addresses() (addresses []string) {
	for _, root := range s.Roots {
		prefix := ""
		if len(s.Roots) > 1 {
			prefix, addresses = root.Name+":", append(addresses, root.Name)
		}
		for _, it := range s.thingsIn(root) {
			for _, o := range around(it.Addr) {
				addresses = append(addresses, prefix+o.Unkeyed().String())
			}
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}
