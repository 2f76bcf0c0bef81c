package change

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/repo"
	"github.com/refgraph/refgraph/internal/repo/git"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// A Single is the plan of one whole root.
type Single struct {
	*plan.Plan
	// Unknowns holds those of its actions and of the edits that cannot be planned, by id. Files are named from the root.
	Unknowns []Unknown
	// Unplannable holds the second kind.
	Unplannable []Unknown
	places      Places
}

// UnknownsOf returns those of one change.
func (s *Single) UnknownsOf(c *plan.Change) []Unknown { return s.places.unknowns(c.Unknowns) }

// One plans all of one root, which either side may lack. Changed lists the files
// that differ, by their paths in the head. It fails only if ctx ends.
func One(ctx context.Context, base, head *roots.Loaded, changed []git.Change, library *providers.Library) (*Single, error) {
	pair := &roots.Pair{Pair: &repo.Pair{Changed: changed}, Base: cmp.Or(base, head).Layout, Head: cmp.Or(head, base).Layout}
	l := newRevisions(pair, Options{Providers: library}).newLoader(rootDirs{}, nil)
	e := &Environment{Base: sideOf(base, library), Head: sideOf(head, library), loader: l, loaded: true}
	e.Base.InBase = true
	e.Base.filesFrom = e.Head.filesFrom
	c := &Comparison{Root: &Root{}, Places: l.Places, Base: e.Base, Head: e.Head, loader: l}
	if e.Load() {
		c.finder().compareCode()
	}
	if e.rejectsDefaultWorkspace() {
		e.Base.Root = base.InAnyWorkspace()
		e.Head.Root = head.InAnyWorkspace()
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s := &Single{Plan: e.plan(c.Root, plan.Input{}), Unplannable: c.unplannable(), places: c.Places}
	s.Unknowns = slices.Clone(s.Unplannable)
	for _, change := range slices.Concat(s.Changes, s.Modules, s.Providers) {
		s.Unknowns = append(s.Unknowns, s.UnknownsOf(change)...)
	}
	s.Unknowns = Distinct(s.Unknowns)
	return s, nil
}

func sideOf(root *roots.Loaded, library *providers.Library) *Side {
	if root == nil {
		return &Side{}
	}
	dir := root.Run.Dir
	return &Side{Layout: root.Layout, Dir: dir, filesFrom: dir, Environment: &root.Environment, Root: root, Facts: library.For(root.Config)}
}

// FilesBetween lists for [One] the files that either of two roots can read and that differ,
// where no repository says so.
func FilesBetween(base, head *roots.Loaded) (changed []git.Change) {
	addresses := map[string]bool{}
	for _, root := range []*roots.Loaded{base, head} {
		files := root.Values.Files
		for _, n := range fileGraph(&Side{Root: root}, link.Options{}).AllNodes() {
			if n.Object.Addr.Kind != addrs.File {
				continue
			}
			addresses[n.Object.Addr.Name] = true
			matches, _ := files.Glob(files.Named(n.Object.Addr.Name))
			for _, name := range matches {
				addresses[files.Address(name)] = true
			}
		}
	}
	for _, address := range slices.Sorted(maps.Keys(addresses)) {
		before, errBefore := base.Values.Files.Read(base.Values.Files.Named(address))
		after, errAfter := head.Values.Files.Read(head.Values.Files.Named(address))
		c := git.Change{Path: path.Join(head.Run.Dir, address), Action: git.Modified, NewContent: true}
		switch {
		case (errBefore == nil) == (errAfter == nil) && bytes.Equal(before, after):
			continue
		case errBefore != nil:
			c.Action = git.Added
		case errAfter != nil:
			c.Action = git.Removed
		}
		changed = append(changed, c)
	}
	return changed
}
