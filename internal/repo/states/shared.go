package states

import (
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/lang/partial"
	"github.com/refgraph/refgraph/internal/repo/backend"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// A Sharing is a run that writes the state of another.
type Sharing struct {
	State State
	Other roots.Run
}

// NewlyShared returns the other runs of the head that write a run's state. A state
// that was shared in the base is taken to be told apart outside the repository.
func NewlyShared(pair *roots.Pair, run roots.Run) (found []Sharing) {
	all := writersIn(pair.Head)
	for _, w := range all {
		name := w.state.fullName()
		if w.Run != run || name == "" {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(all), func(other writer) bool {
			return other.Run == run || other.state.fullName() != name || !mustShare(pair.Head, w, other)
		})
		if len(others) == 0 || isShared(pair.Base, name) {
			continue
		}
		for _, other := range others {
			found = append(found, Sharing{w.state, other.Run})
		}
	}
	return found
}

func isShared(l *roots.Layout, name string) bool {
	writers := slices.DeleteFunc(slices.Clone(writersIn(l)), func(w writer) bool { return w.state.fullName() != name })
	return slices.ContainsFunc(writers, func(w writer) bool {
		return slices.ContainsFunc(writers, func(other writer) bool {
			return other.Run != w.Run && (other.Dir == w.Dir || mustShare(l, w, other))
		})
	})
}

// mustShare reports whether two writers of one name cannot be in workspaces of
// their own, as inferred environments are taken to be.
func mustShare(l *roots.Layout, a, b writer) bool {
	isStated := func(w writer) bool {
		env, _ := roots.Choose(l.Environments(w.Dir), w.Environment)
		hasOwnFile := w.state.File != "" && a.state.File != b.state.File
		return env.Origin == roots.Default || env.Origin == roots.FromSettings || env.Workspace != "" || hasOwnFile
	}
	return a.Environment == b.Environment || isStated(a) && isStated(b)
}

// fullName is equal for states that are one object. It is "" where no backend block is written, or part of the name is not known.
func (s State) fullName() string {
	if s.Range.Filename == "" || s.unread != "" || s.object() == "" {
		return ""
	}
	if name := s.store() + "\n" + s.object(); partial.Known(name) {
		return name
	}
	return ""
}

// store names the place in which a backend keeps its objects.
func (s State) store() string {
	kind := s.Backend
	if backend.IsHosted(kind) {
		kind = "cloud"
	}
	return strings.Join(append([]string{kind}, s.where()...), "\n")
}

// InOneStore reports whether two runs keep their states in one bucket or the like, which is known.
func InOneStore(l *roots.Layout, a, b roots.Run) bool {
	storeOf := func(run roots.Run) string {
		env, _ := roots.Choose(l.Environments(run.Dir), run.Environment)
		for _, s := range statesIn(l, run.Dir, env) {
			return s.store()
		}
		return ""
	}
	store := storeOf(a)
	return partial.Known(store) && store == storeOf(b)
}
