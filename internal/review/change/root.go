package change

import (
	"cmp"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo"
	"github.com/refgraph/refgraph/internal/repo/git"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/states"
	"github.com/refgraph/refgraph/internal/review/syntaxdiff"
)

// A rootPair is one root in both revisions, and the work of comparing them.
type rootPair struct {
	*comparison
	out    *Root
	dirs   rootDirs
	places *link.Places
	// base and head stand for the code, in some environment that can be read.
	base, head *side
	match      matching

	estate *estate // nil while the root is compared by itself
	steps  int     // as in [states.Reader]

	environments []*environment
	reachesAll   bool     // something changed that they share
	sharedFiles  []string // the changed var files that may be passed to any of them

	reached       reached
	resultsOf     map[string][]*Result // by object, on first use
	editsOfResult [][2][]*Change       // by index and certainty
}

func (p *rootPair) sides() []*side { return []*side{p.head, p.base} }

// compareRoot returns a root without reasons where it is not affected.
func (c *comparison) compareRoot(dirs rootDirs, es *estate, analyse func(*rootPair) error) *Root {
	p := &rootPair{comparison: c, dirs: dirs, estate: es, steps: maxSteps, places: link.NewPlaces(c.Head.Dir)}
	p.out = &Root{Dir: p.name(cmp.Or(dirs.head, dirs.base)), Action: syntaxdiff.Changed}
	p.findEnvironments()
	if len(p.environments) == 0 {
		return p.out
	}
	p.base, p.head = p.loadCode(func(e *environment) *side { return e.base }), p.loadCode(func(e *environment) *side { return e.head })
	if len(p.base.unread)+len(p.head.unread) == 0 {
		p.findChanges()
	}
	if len(p.base.unread)+len(p.head.unread) == 0 && len(p.out.Reasons) > 0 {
		if err := analyse(p); err != nil {
			p.head.unread = graph.Diagnostics{p.failure(cmp.Or(dirs.head, dirs.base), err)}
		}
	}
	if len(p.base.unread)+len(p.head.unread) > 0 {
		p.giveUp()
	}
	for _, e := range p.environments {
		if p.reaches(e) || !p.out.Analysed() {
			p.out.Environments = append(p.out.Environments, e.Name)
		}
		if e.Head != nil && e.Head.Err() == nil {
			p.out.settings = append(p.out.settings, p.places.Diagnostics(e.Head.Diagnostics)...)
		}
	}
	for _, s := range p.sides() {
		for t := range trees(s.tree()) {
			p.out.moduleDirs = append(p.out.moduleDirs, t.Module.Dir)
		}
	}
	p.out.readsState, p.out.sharedFiles = p.head.Root != nil && states.ReadsState(p.head.loaded), p.sharedFiles
	slices.Sort(p.out.Reasons)
	p.out.Reasons = slices.Compact(p.out.Reasons)
	return p.out
}

func (p *rootPair) parseErrors(diagnostics []config.Diagnostic) graph.Diagnostics {
	return p.places.Diagnostics(slices.DeleteFunc(slices.Clone(diagnostics), func(d config.Diagnostic) bool { return !roots.IsUnparsed(d) }))
}

func (p *rootPair) failure(dir string, err error) graph.Diagnostic {
	return p.places.Diagnostic(config.Errorf("not-analysed", hcl.Range{}, "Cannot analyse %s: %v", p.name(dir), err).Unread())
}

func (p *rootPair) findChanges() {
	switch {
	case p.base.Root == nil:
		p.out.Action = syntaxdiff.Added
		p.because("added", p.head.dir)
	case p.head.Root == nil:
		p.out.Action = syntaxdiff.Removed
		p.because("removed", p.base.dir)
	case p.base.dir != p.head.dir:
		p.out.Action = syntaxdiff.Moved
		p.because("moved from", p.base.dir)
	}
	p.compareTrees()
	if p.base.Root != nil && p.head.Root != nil {
		p.compareLockFiles()
		p.compareFiles()
		p.compareOtherCode()
		p.reachesAll = len(p.out.Reasons) > 0
		p.compareEnvironments()
	} else {
		p.reachesAll = true
	}
	if p.head.Root != nil {
		p.compareReads()
	}
	if p.out.Action == syntaxdiff.Added || p.out.Action == syntaxdiff.Removed {
		p.out.Reasons = p.out.Reasons[:1]
	}
	if p.head.Root != nil {
		gaps := slices.Clone(p.head.Config.Diagnostics)
		if p.base.Root != nil {
			gaps = append(gaps, repo.FetchingInBase(p.base.Config, p.head.Config)...)
		}
		for _, m := range p.head.Config.Modules {
			gaps = append(gaps, m.Diagnostics...)
		}
		p.out.gaps = p.places.Diagnostics(slices.DeleteFunc(gaps, func(d config.Diagnostic) bool { return !d.Incomplete && !config.IsAboutFetching(d.Code) }))
	}
	p.out.Changes = merged(p.out.Changes)
}

// giveUp reports the root as not analysed.
func (p *rootPair) giveUp() {
	out := &Root{Dir: p.out.Dir, Action: p.out.Action, Unread: whyUnread(p.base.unread, p.head.unread), NewDiagnostics: newDiagnostics(p.base.unread, p.head.unread)}
	out.Reasons = []string{"not analysed: " + out.Dir}
	out.Untouched = len(p.out.Reasons) == 0 && len(out.NewDiagnostics) == 0 && !slices.ContainsFunc(p.Changed, p.mayTouch) &&
		!slices.ContainsFunc(p.environments, func(e *environment) bool { return len(p.changedFiles(e)) > 0 })
	p.out = out
}

// whyUnread returns the head's reasons, or else the base's.
func whyUnread(base, head graph.Diagnostics) (reasons graph.Diagnostics) {
	if len(head) > 0 {
		return head
	}
	// Their places would mislead, as they are in files that have changed since.
	for _, d := range base {
		d.Severity = graph.Warning
		if d.Range != nil {
			d.Summary, d.Range = d.Range.String()+": "+d.Summary, nil
		}
		d.Summary = "In the base, " + d.Summary
		reasons = append(reasons, d)
	}
	return reasons
}

// mayTouch reports whether a changed path lies where a broken root may read it.
func (p *rootPair) mayTouch(c git.Change) bool {
	return slices.ContainsFunc(p.sides(), func(s *side) bool {
		if s.dir != "" && p.belongsTo(s.dir, c.Path) || s.loaded != nil && slices.Contains(s.loaded.Files, c.Path) {
			return true
		}
		return s.Root != nil && slices.ContainsFunc(s.Config.Modules, func(m *config.Module) bool { return p.belongsTo(m.WorkDir(), c.Path) })
	})
}

// belongsTo reports whether a file lies below dir, and in no other root on the way.
func (c *comparison) belongsTo(dir, file string) bool {
	if !config.Within(dir, file) {
		return false
	}
	for at := path.Dir(file); at != dir && at != "."; at = path.Dir(at) {
		if c.rootDirs[at] {
			return false
		}
	}
	return true
}

// name returns a path of the repository as the report names it.
func (c *comparison) name(inRepository string) string { return config.Rel(c.Head.Dir, inRepository) }

func (p *rootPair) because(kind, inRepository string) {
	p.out.Reasons = append(p.out.Reasons, kind+": "+p.name(inRepository))
}

func (p *rootPair) at(r hcl.Range, inBase bool) Location {
	return Location{new(p.places.Range(r)), inBase}
}
