package repo

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/git"
)

// PackageChanges returns the files that differ between the versions of a root's
// fetched modules, which no commit holds. One side's copy may be an installed
// one. Paths are the head's.
func PackageChanges(base, head *config.Config) (changes []git.Change) {
	from, to := base.Root.Module.Dir, head.Root.Module.Dir
	old, new := base.Mounts(), head.Mounts()
	dirs := slices.Collect(maps.Keys(new))
	for dir := range old {
		dirs = append(dirs, path.Join(to, config.Rel(from, dir)))
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		inBase := path.Join(from, config.Rel(to, dir))
		if old[inBase] == new[dir] {
			continue
		}
		before, after := filesIn(base.FS, inBase), filesIn(head.FS, dir)
		if len(before) == 0 || len(after) == 0 {
			continue // the call came or went, or is unresolved
		}
		all := maps.Clone(before)
		maps.Copy(all, after)
		for _, name := range slices.Sorted(maps.Keys(all)) {
			isInBoth := before[name] && after[name]
			if !isInBoth || !sameFile(base.Source, path.Join(inBase, name), head.Source, path.Join(dir, name)) {
				changes = append(changes, changeOf(path.Join(dir, name), before[name], after[name]))
			}
		}
	}
	return changes
}

func changeOf(name string, existed, exists bool) git.Change {
	c := git.Change{Path: name, Action: git.Modified, NewContent: true}
	if !existed {
		c.Action = git.Added
	} else if !exists {
		c.Action = git.Removed
	}
	return c
}

// FetchingInBase returns the base's warnings about fetching that the head lacks.
// They have no place, since the base's lines may be gone.
func FetchingInBase(base, head *config.Config) (warnings []config.Diagnostic) {
	for _, d := range base.Diagnostics {
		if config.IsAboutFetching(d.Code) && !slices.ContainsFunc(head.Diagnostics, func(e config.Diagnostic) bool { return e.Summary == d.Summary }) {
			d.Summary = "In the base: " + d.Summary
			d.Range = hcl.Range{}
			warnings = append(warnings, d)
		}
	}
	return warnings
}

// filesIn returns the names, from dir, of the files below it.
func filesIn(files fs.FS, dir string) map[string]bool {
	names := map[string]bool{}
	_ = fs.WalkDir(files, dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() {
			names[config.Rel(dir, name)] = true
		}
		return nil
	})
	return names
}

// sameFile compares a link to a directory by its target.
func sameFile(a config.Source, nameA string, b config.Source, nameB string) bool {
	x, errA := a.ReadFile(nameA)
	y, errB := b.ReadFile(nameB)
	if errA == nil && errB == nil {
		return bytes.Equal(x, y)
	}
	if errors.Is(errA, errUnknownContent) && errors.Is(errB, errUnknownContent) {
		return true // see [Generated.ChangesSince]
	}
	linkA, errA := fs.ReadLink(a.FS, nameA)
	linkB, errB := fs.ReadLink(b.FS, nameB)
	return errA == nil && errB == nil && linkA == linkB
}
