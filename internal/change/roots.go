package change

import (
	"maps"
	"slices"
	"sync"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// rootDirs is where one root is in each revision, or "" where it is not.
type rootDirs struct{ base, head string }

func (r *revisions) findRootDirs() map[string]bool {
	var before []roots.Root
	var finding sync.WaitGroup
	finding.Go(func() { before, _ = r.Base.Roots() })
	after, _ := r.Head.Roots()
	finding.Wait()
	dirs := map[string]bool{}
	for _, root := range slices.Concat(before, after) {
		dirs[root.Dir] = true
	}
	return dirs
}

// pairRoots returns what is a root in either revision.
func (r *revisions) pairRoots() (pairs []rootDirs) {
	var deleted []string
	for _, dir := range slices.Sorted(maps.Keys(r.rootDirs())) {
		switch was, is := r.Base.Holds(dir), r.Head.Holds(dir); {
		case was && is:
			pairs = append(pairs, rootDirs{dir, dir})
		case is:
			pairs = append(pairs, rootDirs{head: dir})
		default:
			deleted = append(deleted, dir)
		}
	}
	for _, dir := range deleted {
		if i := slices.IndexFunc(pairs, func(p rootDirs) bool { return p.base == "" && r.isMoved(dir, p.head) }); i >= 0 {
			pairs[i].base = dir
		} else {
			pairs = append(pairs, rootDirs{base: dir})
		}
	}
	return pairs
}

// isMoved reports whether a new root is a deleted one in another directory: it
// keeps its state in the same place, and most of its resources and calls.
func (r *revisions) isMoved(from, to string) bool {
	old, errOld := r.Base.RootModule(from)
	new, errNew := r.Head.RootModule(to)
	if errOld != nil || errNew != nil || len(syntaxdiff.Differ{Old: old, New: new}.Bodies(stateSettings(old), stateSettings(new))) > 0 {
		return false
	}
	managed := slices.Concat(old.OfKind(addrs.Resource), old.OfKind(addrs.ModuleCall))
	kept := 0
	for _, o := range managed {
		if new.Lookup(o.Name) != nil {
			kept++
		}
	}
	return 2*kept > len(managed)
}

func stateSettings(m *config.Module) config.Body {
	return config.Body{Blocks: slices.Concat(m.Settings.BlocksOf("backend"), m.Settings.BlocksOf("cloud"))}
}
