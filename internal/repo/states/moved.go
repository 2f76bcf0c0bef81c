package states

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/partial"
	"github.com/refgraph/refgraph/internal/repo/backend"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// A StateChange says that a run writes another state than it did. After's range
// is the setting that makes it so, and is zero where the backend block is gone.
type StateChange struct{ Before, After State }

// Moved returns the states of a run that cannot be the ones it had.
func Moved(base, head *roots.Loaded) (changes []StateChange) {
	for _, c := range pairStates(base, head) {
		if !c.Before.isOtherThan(c.After) {
			continue
		}
		if c.Before.String() == c.After.String() { // only other workspaces differ
			c.Before.workspace, c.After.workspace = partial.Hole, partial.Hole
		}
		changes = append(changes, c)
	}
	return changes
}

// MayHaveMoved returns those of which that cannot be told: what names them
// differs, in a value that is not known or in a file that cannot be read.
func MayHaveMoved(base, head *roots.Loaded) []StateChange {
	return slices.DeleteFunc(pairStates(base, head), func(c StateChange) bool {
		return c.Before.isOtherThan(c.After) || slices.Equal(c.Before.identity(), c.After.identity())
	})
}

// pairStates pairs the states by their backend settings files, then those that are equal, then the rest in order.
func pairStates(base, head *roots.Loaded) (pairs []StateChange) {
	old, new := writtenBy(base), writtenBy(head)
	for _, isPair := range []func(before, after State) bool{
		func(before, after State) bool {
			return config.Rel(before.dir, before.File) == config.Rel(after.dir, after.File) || before.File == after.File
		},
		func(before, after State) bool { return slices.Equal(before.identity(), after.identity()) },
		func(State, State) bool { return true },
	} {
		var unpaired []State
		for _, after := range new {
			i := slices.IndexFunc(old, func(before State) bool { return isPair(before, after) })
			if i < 0 {
				unpaired = append(unpaired, after)
				continue
			}
			if old[i].workspace != after.workspace {
				old[i].Range = cmp.Or(base.Environment.WorkspaceRange, old[i].Range)
				after.Range = cmp.Or(head.Environment.WorkspaceRange, after.Range)
			}
			after.Range = cmp.Or(after.editSince(old[i]), after.Range)
			pairs = append(pairs, StateChange{old[i], after})
			old = slices.Delete(old, i, i+1)
		}
		new = unpaired
	}
	return pairs
}

func (s State) isOtherThan(after State) bool {
	if !sameKind(s.Backend, after.Backend) || fit(s.where(), after.where()) == noMatch {
		return true
	}
	if b := backend.Types[s.Backend]; !partial.MayEqual(b.Endpoint(s.get), b.Endpoint(after.get)) {
		return true
	}
	s.dir = after.dir // a local state moves with its root
	differ := func(a, b string) bool { return a != "" && b != "" && !partial.MayEqual(a, b) }
	anyName := func(s State) string { return cmp.Or(s.object(), s.objectIn(partial.Hole, s.get)) }
	hasOtherWorkspaces := s.workspace == "" && after.workspace == "" && !s.isTagged() && !after.isTagged()
	othersDiffer := hasOtherWorkspaces && differ(s.objectIn("W", s.get), after.objectIn("W", after.get))
	return differ(anyName(s), anyName(after)) || othersDiffer
}

func sameKind(a, b string) bool {
	bothHosted := backend.IsHosted(a) && backend.IsHosted(b)
	return a == b || bothHosted
}

// identity returns texts that are equal where two states are surely one.
func (s State) identity() []string {
	s.dir = "."
	parts := append(s.where(), s.object(), s.objectIn("W", s.get), s.unread)
	_, isKnownType := backend.Types[s.Backend]
	for _, name := range s.naming() {
		if given := s.settings[name]; !isKnownType || !partial.Known(given.pattern) {
			parts = append(parts, name, given.identity)
		}
	}
	return parts
}

// naming returns the settings that may tell the state from another. Of a backend that is not known, all may.
func (s State) naming() []string {
	if b, isKnown := backend.Types[s.Backend]; isKnown {
		return append(b.Settings(), "workspaces.tags")
	}
	return slices.Sorted(maps.Keys(s.settings))
}

// editSince returns where the first setting that names the state differs.
func (s State) editSince(before State) hcl.Range {
	if s.unread != before.unread && s.File != "" {
		return config.StartOf(s.File)
	}
	for _, name := range s.naming() {
		if given, ok := s.settings[name]; ok && sameKind(s.Backend, before.Backend) && given.identity != before.settings[name].identity {
			return given.at
		}
	}
	return hcl.Range{}
}

// IsUnread reports whether the state's backend settings file could not be read whole.
func (s State) IsUnread() bool { return s.unread != "" }
