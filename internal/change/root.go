package change

import (
	"cmp"
	"context"
	"slices"

	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/git"
	"github.com/refgraph/refgraph/internal/repo/states"
)

// A Comparison is a root's answer, with what that was worked out from. Only the
// [Root] outlives [Options.Inspect]; it holds on to no graph and no evaluation.
type Comparison struct {
	*Root
	Places
	// Base and Head stand for the code, in some environment that can be read.
	Base, Head *Side
	Match      Matching
	// Environments holds all of the root's, reached or not.
	Environments []*Environment
	// Evaluations holds the plans that could be made, in order.
	Evaluations []*Evaluation

	loader   *loader
	former   []*Environment // see [loader.formerEnvironments]
	causes   *causes
	failures failures
}

func (c *Comparison) sides() []*Side { return []*Side{c.Head, c.Base} }

func (c *Comparison) isUnread() bool { return len(c.Base.unread)+len(c.Head.unread) > 0 }

// compareRoot returns a root without reasons where it is not affected. The network may be nil.
func (r *revisions) compareRoot(ctx context.Context, dirs rootDirs, n *network) *Root {
	l := r.newLoader(dirs, n)
	c := &Comparison{Root: &Root{Dir: l.name(), Action: syntaxdiff.Changed}, Places: l.Places, Environments: l.environments(), loader: l}
	if len(c.Environments) == 0 {
		return c.Root
	}
	c.former = l.formerEnvironments()
	c.Base = l.code(c.Environments, func(e *Environment) *Side { return e.Base })
	c.Head = l.code(c.Environments, func(e *Environment) *Side { return e.Head })
	if !c.isUnread() {
		c.findEdits()
	}
	if r.plans && !c.isUnread() && len(c.Reasons) > 0 {
		if err := c.analyse(ctx); err != nil {
			c.Head.unread = c.failure(cmp.Or(dirs.head, dirs.base), err)
		}
	}
	if c.isUnread() {
		c.Root = c.notAnalysed()
	}
	c.conclude()
	return c.Root
}

// analyse adds the results and the plans.
func (c *Comparison) analyse(ctx context.Context) error {
	reached, err := c.findResults()
	if err != nil {
		return err
	}
	c.addReachedConstructs()
	c.splitByKeys(reached.graphs)
	c.Unresolved = findUnresolved(c.Root)
	c.Unknowns = c.unplannable()
	c.causes = newCauses(c.Root, reached)
	if err := (planner{c, reached}).planEnvironments(ctx); err != nil {
		return err
	}
	c.NewDiagnostics = append(c.NewDiagnostics, c.failures.diagnostics(c)...)
	c.Unknowns = append(c.Unknowns, c.leftOut()...)
	if inspect := c.loader.Inspect; inspect != nil {
		inspect(c)
	}
	return nil
}

// conclude keeps what the other roots need to know of this one, and lets go of the rest.
func (c *Comparison) conclude() {
	for _, e := range c.Environments {
		if e.reached || !c.Analysed() {
			c.Reached = append(c.Reached, e.Name)
		}
		if env := e.Head.Environment; env != nil && env.Err() == nil {
			c.settings = append(c.settings, c.Diagnostics(env.Diagnostics)...)
		}
	}
	for _, s := range c.sides() {
		for t := range s.Tree().Resolved() {
			c.moduleDirs = append(c.moduleDirs, t.Module.Dir)
		}
	}
	c.readsState = c.Head.Root != nil && states.ReadsState(c.Head.Root)
	slices.Sort(c.Reasons)
	c.Reasons = slices.Compact(c.Reasons)
	for _, edit := range c.Edits {
		edit.starts = nil
	}
	for _, p := range c.Plans {
		for _, a := range p.Actions() {
			a.detach(c.loader.ShowValues)
		}
	}
}

// notAnalysed returns the answer for a root that cannot be read.
func (c *Comparison) notAnalysed() *Root {
	out := &Root{Dir: c.Dir, Action: c.Action, Reasons: []string{"not analysed: " + c.Dir}}
	out.Unread = whyUnread(c.Base.unread, c.Head.unread)
	out.NewDiagnostics = newDiagnostics(c.Base.unread, c.Head.unread)
	isEdited := slices.ContainsFunc(c.loader.Changed, c.mayTouch) ||
		slices.ContainsFunc(c.Environments, func(e *Environment) bool { return len(e.changedFiles()) > 0 })
	out.Untouched = len(c.Reasons) == 0 && len(out.NewDiagnostics) == 0 && !isEdited
	if !out.Untouched {
		out.Unknowns = []Unknown{notAnalysedUnknown(c.Dir, out.Unread[0])}
	}
	return out
}

// mayTouch reports whether a changed path lies where a broken root may read it.
func (c *Comparison) mayTouch(changed git.Change) bool {
	holds := func(dir string) bool { return dir != "" && c.loader.belongsTo(dir, changed.Path) }
	return slices.ContainsFunc(c.sides(), func(s *Side) bool {
		if s.Root == nil {
			return holds(s.Dir)
		}
		inModule := slices.ContainsFunc(s.Root.Config.Modules, func(m *config.Module) bool { return holds(m.WorkDir()) })
		return holds(s.Dir) || inModule || slices.Contains(s.Root.Files, changed.Path)
	})
}

// ShowValues reports whether the options ask for values.
func (c *Comparison) ShowValues() bool { return c.loader.ShowValues }
