package change

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/plan"
)

// A Reach is an edit, and one place in a resource, a call or a provider that it can change.
type Reach struct {
	Edit   *Edit
	Path   addrs.Path
	Direct bool
}

// causes finds the edits behind a root's actions.
type causes struct {
	edits   []*Edit
	reached *reached
	// reaches returns what the graph says can change each object.
	reaches func() map[string][]Reach
}

func newCauses(root *Root, reached *reached) *causes {
	return &causes{root.Edits, reached, sync.OnceValue(func() map[string][]Reach { return reachesIn(root) })}
}

func reachesIn(root *Root) map[string][]Reach {
	byResult := make([][]Reach, len(root.Results))
	for _, edit := range root.Edits {
		for _, r := range edit.Direct {
			byResult[r.Index] = append(byResult[r.Index], Reach{Edit: edit, Direct: true})
		}
		for _, r := range edit.Possible {
			byResult[r.Index] = append(byResult[r.Index], Reach{Edit: edit})
		}
	}
	byObject := map[string][]Reach{}
	for i, reaches := range byResult {
		if len(reaches) == 0 {
			continue
		}
		ref := asArgument(root.Results[i].Ref, root.Results[i].Opaque)
		for j := range reaches {
			reaches[j].Path = ref.Path
		}
		id := ref.Object.String()
		byObject[id] = append(byObject[id], reaches...)
	}
	return byObject
}

// Reaches returns what the graph says can change an object in an environment.
func (c *Comparison) Reaches(o addrs.Object, e *Environment) []Reach { return c.causes.reaching(o, e) }

func (cs *causes) reaching(o addrs.Object, e *Environment) []Reach {
	return slices.DeleteFunc(slices.Clone(cs.reaches()[o.Unkeyed().String()]), func(r Reach) bool { return !r.Edit.appliesIn(e) })
}

// find gives each action the edits that reach what changes in it.
func (cs *causes) find(actions []*Planned, e *Environment, changesByEdits func(addrs.Object) bool) {
	byObject := map[string][]*Planned{}
	for _, a := range actions {
		id := a.Address.Unkeyed().String()
		byObject[id] = append(byObject[id], a)
	}
	moves := slices.DeleteFunc(slices.Clone(cs.edits), func(edit *Edit) bool { return edit.From == nil })
	for _, instances := range byObject {
		reaches := cs.reaching(instances[0].Address, e)
		others := sync.OnceValue(func() []*Edit { return cs.beyondPaths(instances[0].Address, e) })
		keys := map[addrs.Step]bool{}
		for _, a := range instances {
			for _, key := range namedKeys(a.Address) {
				keys[key] = true
			}
		}
		alike := map[string]*candidates{}
		for _, a := range instances {
			kind := a.kindOfChange()
			if alike[kind] == nil {
				alike[kind] = newCandidates(a, reaches, keys)
			}
			edits := alike[kind].forKeys(namedKeys(a.Address))
			isReached := len(edits) > 0 || e.edit != nil
			if a.mayBeInEveryPlan() && a.Previous == nil && (!isReached || !changesByEdits(a.Address)) {
				a.putDownToEveryPlan()
				continue
			}
			a.Causes = withoutImplied(edits)
			if alike[kind].direct && a.Certain {
				a.Follows = nil
			}
			if alike[kind].direct && slices.ContainsFunc(edits, func(edit *Edit) bool { return edit.Through == nil && !edit.unresolved }) {
				a.Downstream = false
			}
			if a.Previous != nil {
				a.addMoves(moves)
			}
			if len(a.Causes) == 0 {
				a.Causes = others()
			}
			if len(a.Causes) == 0 {
				a.Causes = a.noEdit()
			}
			for _, edit := range slices.Concat(edits, a.Causes) {
				edit.Planned = true
			}
		}
	}
}

// beyondPaths returns the causes of an action that no path in the graph leads
// to, as when a conditional converts one member for the sake of another.
func (cs *causes) beyondPaths(o addrs.Object, e *Environment) []*Edit {
	if e.edit != nil {
		return []*Edit{e.edit}
	}
	applying := slices.DeleteFunc(slices.Clone(cs.edits), func(edit *Edit) bool { return !edit.appliesIn(e) })
	return withoutImplied(cs.reached.editsBefore(o, applying))
}

func (c *Edit) appliesIn(e *Environment) bool {
	return c.Provider == "" && (c.environments == nil || slices.Contains(c.environments, cmp.Or(e.StandsFor, e.Name)))
}

// causesAmong takes the edits by the first of these tests that any passes.
func (c *Planned) causesAmong(reaches []Reach) (edits []*Edit, direct bool) {
	declares := func(r Reach) bool { return r.Edit.Declares(c.Address) }
	changes := func(forcing bool) func(Reach) bool {
		return func(r Reach) bool {
			return slices.ContainsFunc(c.Arguments, func(a plan.Argument) bool {
				return (!forcing || a.Replaces > schema.Never) && (len(r.Path) == 0 || len(a.Path) == 0 || r.Path[0] == a.Path[0])
			})
		}
	}
	at := func(path addrs.Path) func(Reach) bool {
		return func(r Reach) bool { return slices.Equal(r.Path, path) }
	}
	var tests []func(Reach) bool
	switch {
	case c.Action == plan.Move:
	case c.Reason == plan.ByTrigger:
		tests = append(tests, at(config.ReplacePath))
	case c.Reason == plan.Imported:
		tests = append(tests, declares, at(shape), changes(false))
	case c.Action == plan.Update || c.Action == plan.Replace:
		tests = append(tests, changes(true), changes(false))
	default:
		tests = append(tests, declares, at(shape))
	}
	for _, test := range tests {
		for _, direct := range []bool{true, false} {
			seen := map[*Edit]bool{}
			for _, r := range reaches {
				if r.Direct == direct && !seen[r.Edit] && test(r) {
					seen[r.Edit], edits = true, append(edits, r.Edit)
				}
			}
			if len(edits) > 0 {
				return edits, direct
			}
		}
	}
	return nil, false
}

// withoutImplied leaves out new and removed variables, locals and the like, where other
// edits remain: they matter only through an edit of what reads them.
func withoutImplied(edits []*Edit) []*Edit {
	isImplied := func(c *Edit) bool {
		kind := c.Ref.Object.Kind
		return c.Action != syntaxdiff.Changed && len(c.Ref.Path) == 0 && (kind == addrs.Local || kind == addrs.Data || kind == addrs.Output || kind == addrs.Variable)
	}
	if rest := slices.DeleteFunc(slices.Clone(edits), isImplied); len(rest) > 0 {
		return rest
	}
	return edits
}

// addMoves accounts for the blocks that moved an instance. They are its cause where nothing else is.
func (c *Planned) addMoves(moves []*Edit) {
	for _, edit := range moves {
		if Covers(edit.Ref.Object, c.Address) {
			edit.Planned = true
			if len(c.Causes) == 0 {
				c.Causes = []*Edit{edit}
			}
		}
	}
}

func namedKeys(o addrs.Object) (keys []addrs.Step) {
	for level := range len(o.Module) + 1 {
		if key, ok := plan.CallAt(o, level).Key.(addrs.StringKey); ok {
			keys = append(keys, key.Step())
		}
	}
	return keys
}

// kindOfChange is equal for the instances of a block that [Planned.causesAmong] answers alike.
func (c *Planned) kindOfChange() string {
	kind := fmt.Sprint(c.Action, c.Reason)
	for _, a := range c.Arguments {
		kind += fmt.Sprint(a.Path[:min(len(a.Path), 1)], a.Replaces > schema.Never)
	}
	return kind
}

// candidates holds the edits that can cause one kind of change to a block's instances.
type candidates struct {
	edits   []*Edit
	direct  bool
	byKey   map[addrs.Step][]*Edit // under the key of some instance
	general []*Edit                // the others
}

func newCandidates(c *Planned, reaches []Reach, keys map[addrs.Step]bool) *candidates {
	found := &candidates{byKey: map[addrs.Step][]*Edit{}}
	found.edits, found.direct = c.causesAmong(reaches)
	for _, edit := range found.edits {
		own := slices.DeleteFunc(slices.Clone(edit.Ref.Path), func(step addrs.Step) bool { return !keys[step] })
		if len(own) == 0 {
			found.general = append(found.general, edit)
		}
		for _, key := range own {
			found.byKey[key] = append(found.byKey[key], edit)
		}
	}
	return found
}

// forKeys narrows the edits by the keys in their paths, which the graph does not
// follow: to those under an instance's own key, or else under no other's.
func (c *candidates) forKeys(own []addrs.Step) (edits []*Edit) {
	for _, key := range own {
		for _, edit := range c.byKey[key] {
			if !slices.Contains(edits, edit) {
				edits = append(edits, edit)
			}
		}
	}
	switch {
	case len(edits) > 0:
		return edits
	case len(own) > 0 && len(c.general) > 0:
		return c.general
	}
	return c.edits
}

// Covers reports whether inner is outer, or lies in the module that it calls.
func Covers(outer, inner addrs.Object) bool {
	return outer.Overlaps(inner) || outer.Kind == addrs.ModuleCall && outer.Module.Child(outer.Name, outer.Key).Contains(inner.Module)
}

// Declares reports whether the edit adds, removes or moves an object, or the call of a module that holds it.
func (c *Edit) Declares(o addrs.Object) bool {
	return c.Action != syntaxdiff.Changed && len(c.Ref.Path) == 0 && c.Ref.Object.Kind != addrs.Variable && Covers(c.Ref.Object, o)
}

var shape = addrs.Path{addrs.Shape{}}
