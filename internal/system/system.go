package system

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// A System is the things of some roots, and their relations.
type System struct {
	Roots     []*Root
	Resources []*Thing // the managed instances, by root and address
	Modules   []*Thing // the calls of unresolved modules
	Nested    []*Thing // those that are blocks in a resource
	Internet  *Thing
	Relations []*Relation
	// Diagnostics holds what [Load] met in reading the roots.
	Diagnostics []config.Diagnostic

	things    map[*eval.Instance]*Thing
	elsewhere map[any]*Thing      // what is defined outside the roots, by what tells it apart
	named     map[string][]*Thing // by the spelling of a name
	tagged    map[tag][]*Thing
	byType    map[string][]*Thing // those that are declared
	found     map[*Thing][]End    // what each data source stands for
	passing   map[*Thing]bool     // those through whose arguments a link is being followed
	addresses map[[2]string]int   // how often each was given to what is defined elsewhere, by root
	facts     map[string]*tables.Type
}

// A Root is one root module, evaluated as if it were applied.
type Root struct {
	// Name is its directory, from the one that was asked about.
	Name      string
	Evaluator *eval.Evaluator
	// Assumed, if set, is why the root module may be another, or may not be run. Its things are as certain as they would be without that.
	Assumed *unknowns.Unknown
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
		named:     map[string][]*Thing{},
		tagged:    map[tag][]*Thing{},
		byType:    map[string][]*Thing{},
		found:     map[*Thing][]End{},
		passing:   map[*Thing]bool{},
		addresses: map[[2]string]int{},
		facts:     map[string]*tables.Type{},
	}
	for _, root := range members {
		s.collect(root)
	}
	slices.SortFunc(s.Resources, (*Thing).Compare)
	for _, it := range slices.Concat(s.Resources, s.Modules, s.Nested) {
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

// Granting is [Of] with the root taken to be run as it seems to be. See [Root.Assumed].
func Granting(ev *eval.Evaluator) *System {
	if ev == nil || ev.Assumed == nil {
		return Of(ev)
	}
	return New(rootAsItSeems(".", ev.Root.Tree(), ev.Options))
}

// rootAsItSeems returns a root as if it were applied, and keeps what is assumed of it out of its instances.
func rootAsItSeems(name string, tree *config.Tree, values eval.Options) *Root {
	assumed := values.Assumed
	values.Assumed = nil
	values.Planner = nil
	return &Root{Name: name, Evaluator: eval.New(tree, values), Assumed: assumed}
}

// collect makes the things of a root's resources and unresolved modules.
func (s *System) collect(root *Root) {
	ev := root.Evaluator
	for _, in := range ev.Resources() {
		it := s.ThingOf(in)
		if it.IsManaged() {
			s.Resources = append(s.Resources, it)
			s.collectNested(it)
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

// collectNested makes the things that a resource's blocks declare.
func (s *System) collectNested(holder *Thing) {
	for _, blockType := range slices.Sorted(maps.Keys(holder.Inline)) {
		for _, block := range holder.Blocks(blockType) {
			it := &Thing{Root: holder.Root, Holder: holder, Provider: holder.Provider, Certain: holder.Certain, whereabouts: holder.whereabouts}
			it.Address = fmt.Sprintf("%s.%s[%d]", holder.Address, blockType, block)
			it.TypeName, it.Type = s.describe(holder.Inline[blockType])
			for _, l := range holder.Leaves {
				if argument, ok := strings.CutPrefix(l.Argument, blockType+"."); ok && l.Block == block {
					it.Leaves = append(it.Leaves, Leaf{Argument: argument, Value: l.Value})
				}
			}
			if it.Leaves == nil {
				continue // the blocks are not known
			}
			it.Name, it.NameIsValue = it.Fill(AnyBlock, "{name}"), true
			it.Links = []*Link{{From: it, End: End{To: holder}, Argument: "network"}}
			holder.Readers = append(holder.Readers, it.Links[0])
			s.Nested = append(s.Nested, it)
			s.register(it)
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
