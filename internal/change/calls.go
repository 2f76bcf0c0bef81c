package change

import (
	"path"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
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
	submodule := f.changedSubmodule(after)
	switch {
	case old.Module != nil && new.Module != nil:
		f.compareModules(old, new)
	case otherSource:
	case old.Module != nil || new.Module != nil || submodule != "":
		edit := &Edit{
			Ref: addrs.Ref{Object: after.Addr()}, Action: syntaxdiff.Changed, Part: unreadModule, Location: f.At(after.Range, false),
			effect: syntaxdiff.MayFlow, unresolved: true,
			starts: startsAt([]addrs.Ref{{Object: before.Addr()}}, []addrs.Ref{{Object: after.Addr()}}),
		}
		f.add(after.Tree, edit)
		if submodule != "" {
			edit.Location = f.At(config.StartOf(submodule), false) // which all the calls into it share
		}
	}
}

// changedSubmodule returns the one into which a call leads, if it changed and cannot be read, or else "".
func (f finder) changedSubmodule(call config.Declaration) string {
	source, _ := config.String(call.Call.Source)
	for _, c := range f.Changed {
		if c.Err != nil && config.IsLocal(source) && config.Within(c.Path, path.Join(call.Tree.Module.WorkDir(), source)) {
			return c.Path
		}
	}
	return ""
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
