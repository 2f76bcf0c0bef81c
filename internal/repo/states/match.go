package states

import (
	"cmp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/partial"
	"github.com/refgraph/refgraph/internal/repo"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// A writer is a run, and one state that it writes.
type writer struct {
	roots.Run
	state State
	name  string // the root's
}

func writersIn(l *roots.Layout) []writer {
	type key struct{}
	return roots.Derive(l, key{}, func() []writer { return findWriters(l) })
}

// findWriters lists the states of all roots. It loads only those whose backends refer to something.
func findWriters(l *roots.Layout) []writer {
	all, _ := l.Roots()
	return slices.Concat(repo.InParallel(all, func(root roots.Root) (writers []writer) {
		for _, env := range l.Environments(root.Dir) {
			for _, state := range statesIn(l, root.Dir, env) {
				writers = append(writers, writer{roots.Run{Dir: root.Dir, Environment: env.Name}, state, strings.ToLower(l.NameOf(root.Dir))})
			}
		}
		return writers
	})...)
}

func statesIn(l *roots.Layout, dir string, env roots.Environment) []State {
	m, err := l.Module(dir)
	if err == nil && !l.Traits(dir).ModuleVaries && len(m.UsesIn(config.Body{Blocks: backendBlocks(m)})) == 0 {
		return statesOf(l, m, env.BackendFiles, env.Workspace, literal)
	}
	if root, err := l.Load(dir, env, roots.Options{}); err == nil {
		return writtenBy(root)
	}
	return nil
}

// A quality is how well a state fits what a reader asks for. Greater is better.
type quality int

const (
	noMatch   quality = iota
	guessed           // a tagged workspace, named for its directory and then anything
	partly            // some of either name is unknown
	inferred          // a tagged workspace, named for its directory and its environment
	workspace         // the same, in some workspace
	exact
)

// fit compares the places of two states. A part that only one of them sets may be the same.
func fit(a, b []string) quality {
	q := exact
	for i := range a {
		switch {
		case a[i] == b[i] && partial.Known(a[i]), a[i] == anyHost || b[i] == anyHost:
		case a[i] == "" || b[i] == "" || partial.MayEqual(a[i], b[i]):
			q = partly
		default:
			return noMatch
		}
	}
	return q
}

// anyHost is the host that tfe_outputs reads from, which its provider decides.
const anyHost = "*"

// A match is a run whose state a reader may mean.
type match struct {
	roots.Run
	quality  quality
	inferred bool
	rootName string
}

func (w writer) match(wanted State, reader roots.Run) match {
	m := match{Run: w.Run, rootName: w.name}
	if !sameKind(w.state.Backend, wanted.Backend) || w.state.isAnonymous() {
		return m
	}
	name, others := wanted.object(), w.state.objectIn(partial.Hole, w.state.get)
	switch own := w.state.object(); {
	case w.state.isTagged():
		m.quality = w.matchName(name, reader)
		m.inferred = true
	case own == name && partial.Known(name):
		m.quality = exact
	case own != "" && partial.MayEqual(own, name):
		m.quality = partly
	case w.state.workspace == "" && others != "" && partial.MayEqual(others, name):
		m.quality = workspace
		m.Workspace = partial.Filling(others, name)
		if m.Workspace == "" {
			m.quality = partly
			m.Workspace = AnyWorkspace
		}
	}
	m.quality = min(m.quality, fit(w.state.where(), wanted.where()))
	if strings.Contains(m.Workspace, "/") {
		m.quality = noMatch
	}
	return m
}

// AnyWorkspace is the workspace of a [roots.Run] whose reader may ask for any.
const AnyWorkspace = "*"

// matchName guesses a tagged workspace's name from its root's: alone, or before its environment.
func (w writer) matchName(name string, reader roots.Run) quality {
	own := w.name + "-" + strings.ToLower(w.Environment)
	isOnly := w.Environment == roots.DefaultEnvironment
	switch {
	case name == w.name, name == own, isOnly && name == w.name+"-"+strings.ToLower(reader.Environment):
		return inferred
	case partial.MayEqual(name, own), partial.MayEqual(name, w.name):
		return partly
	case isOnly && strings.HasPrefix(name, w.name+"-"):
		return guessed
	}
	return noMatch
}

// writersOf returns the runs whose state a reader may mean, and whether it is
// sure. Where something is unknown, they are of one root or there are none.
func writersOf(l *roots.Layout, wanted State, reader roots.Run) (matches []match, sure bool) {
	if wanted.isAnonymous() || wanted.object() == "" {
		return nil, false
	}
	for _, w := range writersIn(l) {
		if m := w.match(wanted, reader); m.quality != noMatch && !slices.Contains(matches, m) {
			matches = append(matches, m)
		}
	}
	if len(matches) == 0 {
		return nil, false
	}
	rank := func(a, b match) int {
		if a.inferred && b.inferred {
			return cmp.Or(cmp.Compare(a.quality, b.quality), cmp.Compare(len(a.rootName), len(b.rootName)))
		}
		return cmp.Compare(a.quality, b.quality)
	}
	best := slices.MaxFunc(matches, rank)
	matches = slices.DeleteFunc(matches, func(m match) bool { return rank(m, best) < 0 })
	if best.quality <= partly && isSplit(matches) {
		return nil, false
	}
	// Where the environments of a root do not differ in what is known of their states, names decide.
	for _, name := range []string{best.Workspace, reader.Environment} {
		if twins := slices.DeleteFunc(slices.Clone(matches), func(m match) bool { return m.Environment != name }); len(twins) > 0 && !isSplit(matches) {
			matches = twins
		}
	}
	return matches, len(matches) == 1 && best.quality > partly
}

// isSplit reports whether matches are of several roots.
func isSplit(matches []match) bool {
	return slices.ContainsFunc(matches, func(m match) bool { return m.Dir != matches[0].Dir })
}
