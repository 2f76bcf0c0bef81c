package system

import (
	"cmp"
	"slices"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// A System is the things of some roots, and their relations.
type System struct {
	Roots     []*Root
	Resources []*Thing // the managed instances, by root and address
	Modules   []*Thing // the calls of unresolved modules
	Internet  *Thing
	Relations []*Relation
	// Diagnostics holds what [Load] met in reading the roots.
	Diagnostics []config.Diagnostic

	things    map[*eval.Instance]*Thing
	elsewhere map[any]*Thing   // what is defined outside the roots, by what tells it apart
	named     map[any][]*Thing // by a string or a term that identifies them
	facts     map[string]*tables.Type
}

// A Root is one root module, evaluated as if it were applied.
type Root struct {
	// Name is its directory, from the one that was asked about.
	Name      string
	Evaluator *eval.Evaluator
	// Loaded is set by [Load].
	Loaded *roots.Loaded
}

func (r *Root) compare(other *Root) int { return cmp.Compare(r.Name, other.Name) }

// New returns what some roots build. An evaluation may hold the terms of
// another's, which is how one root's output stands for its instance.
func New(members ...*Root) *System {
	s := &System{
		Roots:     members,
		Internet:  &Thing{Address: "internet", Type: &tables.Type{Title: "Internet", Icon: "globe", Group: "internet", At: "outside", Exit: tables.ToInternet}, Certain: true},
		things:    map[*eval.Instance]*Thing{},
		elsewhere: map[any]*Thing{},
		named:     map[any][]*Thing{},
		facts:     map[string]*tables.Type{},
	}
	for _, root := range members {
		s.collect(root)
	}
	slices.SortFunc(s.Resources, (*Thing).Compare)
	for _, it := range slices.Concat(s.Resources, s.Modules) {
		s.connect(it)
	}
	s.relate()
	s.findWaysOut()
	return s
}

// Of returns the system of one root, which is empty for nil.
func Of(ev *eval.Evaluator) *System {
	if ev == nil {
		return New()
	}
	return New(&Root{Name: ".", Evaluator: ev})
}

// collect makes the things of a root's resources and unresolved modules.
func (s *System) collect(root *Root) {
	ev := root.Evaluator
	for _, in := range ev.Resources() {
		it := s.ThingOf(in)
		if it.IsManaged() {
			s.Resources = append(s.Resources, it)
		}
		if it.IsManaged() || it.IsBox() {
			s.register(it)
		}
	}
	for tree := range ev.Root.Tree().All() {
		if tree.Module == nil && tree.Parent != nil {
			for _, in := range ev.InstancesOf(tree.Parent, tree.Call) {
				s.Modules = append(s.Modules, s.ThingOf(in))
			}
		}
	}
}

// rootOf returns the root that declares an instance, or nil for one that is not in the system.
func (s *System) rootOf(in *eval.Instance) *Root {
	scope := in.Scope()
	for scope.Parent() != nil {
		scope = scope.Parent()
	}
	for _, root := range s.Roots {
		if root.Evaluator.Root == scope {
			return root
		}
	}
	return nil
}

// OfType returns the managed instances whose type fits some patterns, as the tables write them.
func (s *System) OfType(patterns string) (things []*Thing) {
	fits := map[string]bool{}
	for _, it := range s.Resources {
		if _, seen := fits[it.TypeName]; !seen {
			fits[it.TypeName] = tables.Matches(patterns, it.TypeName)
		}
		if fits[it.TypeName] {
			things = append(things, it)
		}
	}
	return things
}

// ID returns a thing's address, as ROOT:ADDRESS where there are several roots.
func (s *System) ID(it *Thing) string {
	if len(s.Roots) > 1 && it.Root != nil {
		return it.Root.Name + ":" + it.Address
	}
	return it.Address
}

// Compare orders things by root and address.
func (it *Thing) Compare(other *Thing) int {
	return cmp.Or(cmp.Compare(it.RootName(), other.RootName()), it.Addr.Compare(other.Addr), cmp.Compare(it.Address, other.Address))
}

// RootName returns the name of the root that declares or names a thing, or "".
func (it *Thing) RootName() string {
	if it.Root == nil {
		return ""
	}
	return it.Root.Name
}
