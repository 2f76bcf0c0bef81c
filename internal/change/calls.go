package change

import (
	"path"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/git"
)

// widenToCall lets an edit of a call's source, version or providers reach all
// that is in the module. It reports whether the module is another one.
func (f finder) widenToCall(c *Edit, before, after config.Declaration) (replaced bool) {
	switch argument := c.Ref.Path[0]; {
	case argument == addrs.Name("providers"):
	case argument != addrs.Name("source") && argument != addrs.Name("version"):
		return false
	case bothLocal(before, after), f.isFetchedBump(before, after):
		c.wasUnpinned = before.Child().Unpinned
		c.effect = syntaxdiff.Inert // the two directories are compared instead
		return false
	default:
		replaced = true
		c.unresolved = before.Child().Module == nil || after.Child().Module == nil
	}
	c.starts = startsAt([]addrs.Ref{{Object: before.Addr()}}, []addrs.Ref{{Object: after.Addr()}})
	return replaced
}

// compareCalls compares the modules of two calls, as far as they are on disk.
func (f finder) compareCalls(before, after config.Declaration, otherSource bool) {
	old, new := before.Child(), after.Child()
	switch {
	case old.Module != nil && new.Module != nil:
		f.compareModules(old, new)
	case otherSource:
	case old.Module != nil || new.Module != nil || f.inChangedSubmodule(after):
		f.add(after.Tree, &Edit{
			Ref: addrs.Ref{Object: after.Addr()}, Action: syntaxdiff.Changed, Part: unreadModule, Location: f.At(after.Range, false),
			effect: syntaxdiff.MayFlow, unresolved: true,
			starts: startsAt([]addrs.Ref{{Object: before.Addr()}}, []addrs.Ref{{Object: after.Addr()}}),
		})
	}
}

// inChangedSubmodule reports whether a call leads into a submodule that changed and cannot be read.
func (f finder) inChangedSubmodule(call config.Declaration) bool {
	source, _ := config.String(call.Call.Source)
	return config.IsLocal(source) && slices.ContainsFunc(f.Changed, func(c git.Change) bool {
		return c.Err != nil && config.Within(c.Path, path.Join(call.Tree.Module.WorkDir(), source))
	})
}

func sameLocalModule(before, after config.Declaration) bool {
	return after.Call != nil && bothLocal(before, after) && before.Child().Module.Dir == after.Child().Module.Dir && before.Tree.Module.Dir == after.Tree.Module.Dir
}

// isFetchedBump reports whether both calls have their own module in the same
// directory, as two versions of a fetched one do. Their files are compared too.
func (f finder) isFetchedBump(before, after config.Declaration) bool {
	old, new := before.Child(), after.Child()
	if old.Module == nil || new.Module == nil || isRelocated(old, new) {
		return false
	}
	return isFetched(f.base, old) || isFetched(f.head, new)
}

func isFetched(s *Side, t *config.Tree) bool {
	for dir := range s.Root.Config.Mounts() {
		if config.Within(dir, t.Module.Dir) {
			return true
		}
	}
	return false
}

func bothLocal(before, after config.Declaration) bool {
	old, new := before.Child(), after.Child()
	return old.Module != nil && new.Module != nil && !old.Installed && !new.Installed
}

// unreadModule is the part of an edit to the code of a module that one revision cannot read.
const unreadModule = "module"
