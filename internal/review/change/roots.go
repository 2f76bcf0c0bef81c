package change

import (
	"maps"
	"slices"
	"sync"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review/syntaxdiff"
)

// rootDirs is where one root is in each revision, or "" where it is not.
type rootDirs struct{ base, head string }

// pairRoots returns what is a root in either revision, by the head's settings,
// and what could not be read while looking.
func (c *comparison) pairRoots() (pairs []rootDirs, unread []config.Diagnostic) {
	var before []roots.Root
	var finding sync.WaitGroup
	finding.Go(func() { before, _ = c.Base.Roots() })
	after, unread := c.Head.Roots()
	finding.Wait()
	for _, root := range slices.Concat(before, after) {
		c.rootDirs[root.Dir] = true
	}
	var deleted []string
	for _, dir := range slices.Sorted(maps.Keys(c.rootDirs)) {
		switch was, is := c.Base.Holds(dir), c.Head.Holds(dir); {
		case was && is:
			pairs = append(pairs, rootDirs{dir, dir})
		case is:
			pairs = append(pairs, rootDirs{head: dir})
		default:
			deleted = append(deleted, dir)
		}
	}
	for _, dir := range deleted {
		if i := slices.IndexFunc(pairs, func(p rootDirs) bool { return p.base == "" && c.isMoved(dir, p.head) }); i >= 0 {
			pairs[i].base = dir
		} else {
			pairs = append(pairs, rootDirs{base: dir})
		}
	}
	return pairs, unread
}

// isMoved reports whether a new root is a deleted one in another directory: it
// keeps its state in the same place, and most of its resources and calls.
func (c *comparison) isMoved(from, to string) bool {
	old, errOld := c.Base.RootModule(from)
	new, errNew := c.Head.RootModule(to)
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
