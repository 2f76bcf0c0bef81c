package change

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
)

// A finder adds to a root's answer the edits between two of its sides.
type finder struct {
	*loader
	out        *Root
	base, head *Side
	match      *Matching
}

func (c *Comparison) finder() finder { return finder{c.loader, c.Root, c.Base, c.Head, &c.Match} }

// findEdits also finds the environments in which they can mean something.
func (c *Comparison) findEdits() {
	f := c.finder()
	switch {
	case c.Base.Root == nil:
		c.Action = syntaxdiff.Added
		f.because("added", c.Head.Dir)
	case c.Head.Root == nil:
		c.Action = syntaxdiff.Removed
		f.because("removed", c.Base.Dir)
	case c.Base.Dir != c.Head.Dir:
		c.Action = syntaxdiff.Moved
		f.because("moved from", c.Base.Dir)
	}
	reachesAll := true
	inBoth := c.Base.Root != nil && c.Head.Root != nil
	if inBoth {
		f.compareCode()
		f.compareOtherCode(c.Environments)
		f.compareAutomaticValues()
		reachesAll = len(c.Reasons) > 0
		f.compareEnvironments(slices.Concat(c.Environments, c.former))
		f.compareSharedValues()
	} else {
		f.compareTrees()
	}
	for _, e := range slices.Concat(c.Environments, c.former) {
		e.reached = e.reached || reachesAll || len(c.sharedFiles) > 0
	}
	for _, e := range c.Environments {
		f.compareStates(e)
	}
	if c.Head.Root != nil {
		f.compareReads(c.Environments)
		c.gaps = c.findGaps()
	}
	if !inBoth {
		c.Reasons = c.Reasons[:1]
	}
	c.Edits = merged(c.Edits)
}

// compareCode finds the edits that do not depend on the values of variables.
func (f finder) compareCode() {
	f.compareTrees()
	f.compareLockFiles()
	f.compareFiles()
	f.compareUnmodelled()
}

// compareOtherCode repeats the comparison of modules and files in the other
// environments, where values may decide which of them are read.
func (f finder) compareOtherCode(environments []*Environment) {
	modulesVary := hasComputedSource(f.base, f.head) || f.head.Root.ModuleVaries
	if !modulesVary && (len(environments) < 2 || !f.mayNameChangedFile()) {
		return
	}
	for _, e := range environments {
		isCompared := e.Base == f.base && e.Head == f.head
		if isCompared || !e.Load() {
			continue
		}
		other := finder{f.loader, f.out, e.Base, e.Head, &Matching{}}
		if modulesVary {
			other.compareTrees()
			other.compareUnmodelled()
		}
		other.compareFiles()
	}
}

func hasComputedSource(base, head *Side) bool {
	isComputed := func(e config.Expr) bool { _, ok := config.Literal(e); return e != nil && !ok }
	return slices.ContainsFunc(slices.Concat(base.Root.Config.Modules, head.Root.Config.Modules), func(m *config.Module) bool {
		return slices.ContainsFunc(m.OfKind(addrs.ModuleCall), func(o *config.Object) bool { return isComputed(o.Call.Source) || isComputed(o.Call.Version) })
	})
}

// add records an edit that is written in a module.
func (f finder) add(in *config.Tree, edit *Edit) {
	edit.Depth = len(in.Addr)
	f.out.Edits = append(f.out.Edits, edit)
	if in.Parent == nil {
		f.out.Reasons = append(f.out.Reasons, "own file: "+edit.File)
	} else {
		f.because("module", in.Module.Dir)
	}
}

func (f finder) because(kind, inRepository string) {
	f.out.Reasons = append(f.out.Reasons, kind+": "+f.Name(inRepository))
}
