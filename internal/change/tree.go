package change

import (
	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
)

// compareTrees finds the edits in the root's modules.
func (f finder) compareTrees() {
	old, new := f.base.Tree(), f.head.Tree()
	*f.match = matchObjects(old, new)
	f.compareModules(old, new)
}

func objectsOf(t *config.Tree) []*config.Object {
	if t == nil {
		return nil
	}
	return t.Module.Objects
}

// compareModules compares two modules on disk, of which one may be nil.
func (f finder) compareModules(old, new *config.Tree) {
	if old != nil && new != nil && old.Module == new.Module && !isRelocated(old, new) {
		for _, call := range old.Module.OfKind(addrs.ModuleCall) {
			f.compareCalls(old.Declares(call), new.Declares(call), false)
		}
		return
	}
	d := syntaxdiff.Differ{Schemas: f.Schemas}
	if old != nil && new != nil {
		d = f.differ(old, new)
		f.match.Modules = append(f.match.Modules, ModulePair{old, new})
	}
	for _, o := range objectsOf(old) {
		before := old.Declares(o)
		after, kept := f.match.Became[before]
		if !before.HasState() && new != nil {
			after = new.Declares(new.Module.Lookup(o.Name))
			kept = after.Object != nil
		}
		switch {
		case o.Name == config.SettingsName:
		case !kept:
			f.removed(before)
		case after.Tree == new:
			f.compareObjects(before, after, d)
		default:
			f.compareMoved(before, after)
		}
	}
	for _, o := range objectsOf(new) {
		after := new.Declares(o)
		_, kept := f.match.Was[after]
		if !after.HasState() && old != nil {
			kept = old.Module.Lookup(o.Name) != nil
		}
		if !kept && o.Name != config.SettingsName {
			f.added(after)
		}
	}
	switch {
	case old == nil:
		f.addConstructs(new, config.SettingsName, syntaxdiff.Added)
	case new == nil:
		f.addConstructs(old, config.SettingsName, syntaxdiff.Removed)
	default:
		f.compareSettings(old, new, d)
	}
}

// isRelocated reports whether path.module differs.
func isRelocated(old, new *config.Tree) bool {
	return old.Path() != new.Path()
}

func (f finder) differ(old, new *config.Tree) syntaxdiff.Differ {
	d := syntaxdiff.Differ{Old: old.Module, New: new.Module, Schemas: f.Schemas, Relocated: isRelocated(old, new), Renamed: map[config.Name]config.Name{}}
	for _, m := range new.Module.Moves {
		before := old.Declares(old.Module.Lookup(config.NameOf(m.From)))
		if after := f.match.Became[before]; after.Tree == new && after.Name != before.Name {
			d.Renamed[before.Name] = after.Name
		}
	}
	return d
}

func (f finder) added(after config.Declaration) {
	ref := addrs.Ref{Object: after.Addr()}
	f.addWhole(after, &Edit{Ref: ref, Action: syntaxdiff.Added, Location: f.At(after.Range, false), starts: f.startsOfUnmatched(after, false)})
	if after.HasState() {
		f.match.Came = append(f.match.Came, after)
	}
}

func (f finder) removed(before config.Declaration) {
	ref := addrs.Ref{Object: f.match.Translate(f.base.Tree(), before.Addr())}
	f.addWhole(before, &Edit{Ref: ref, Action: syntaxdiff.Removed, Location: f.At(before.Range, true), starts: f.startsOfUnmatched(before, true)})
	if before.HasState() {
		f.match.Gone = append(f.match.Gone, before)
		f.compareRescued(before)
	}
}

// compareRescued compares what moved blocks take out of a call that is gone.
func (f finder) compareRescued(gone config.Declaration) {
	if gone.Call == nil || gone.Child().Module == nil {
		return
	}
	for _, o := range gone.Child().Module.Objects {
		before := gone.Child().Declares(o)
		if after, kept := f.match.Became[before]; kept {
			f.compareMoved(before, after)
		} else {
			f.compareRescued(before)
		}
	}
}
