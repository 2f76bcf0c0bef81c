package change

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// Options says how roots are read.
type Options struct {
	// Options holds what every root is given. Each takes only the variables that
	// it declares, and the var files that exist; these may have absolute names.
	analysis.Options
	// Providers holds the facts from which each root takes those of its providers.
	Providers *providers.Library
	// Environment, if set, leaves out all others.
	Environment string
	// ShowValues keeps, in the arguments of actions, where each unknown value comes from.
	ShowValues bool
	// RouteLength asks for Result.Via, of at most so many ids.
	RouteLength int
	// Amend, if set, is given each root of either revision as it is loaded, and may give its variables values.
	Amend func(*roots.Loaded)
	// Inspect, if set, is given each affected root once it is planned. It is called
	// from several goroutines, and also for answers that a later one replaces.
	Inspect func(*Comparison)
	// Match, if set, finds the instances that go from one root to another.
	Match    Matcher
	Progress *Progress // may be nil
}

// Affected returns the roots that differ between two revisions, with their
// reasons and edits but without results or plans. It fails only if ctx ends.
func Affected(ctx context.Context, pair *roots.Pair, options Options) (*Report, error) {
	return newRevisions(pair, options).compare(ctx)
}

// Compare is [Affected], and adds what the edits reach and the plans.
func Compare(ctx context.Context, pair *roots.Pair, options Options) (*Report, error) {
	r := newRevisions(pair, options)
	r.plans = true
	return r.compare(ctx)
}

// revisions is what all roots share.
type revisions struct {
	*roots.Pair
	Options
	plans     bool
	isChanged map[string]bool
	// rootDirs returns those of either revision.
	rootDirs  func() map[string]bool
	edits     memo.Map[editKey, []syntaxdiff.Edit]
	dataDiffs memo.Map[string, dataDiff]
	// handovers holds those that are found once each root is planned by itself.
	handovers  []*Handover
	dirsByName map[string]rootDirs
}

func newRevisions(pair *roots.Pair, options Options) *revisions {
	options.Progress = cmp.Or(options.Progress, &Progress{})
	options.Boundary = "."
	options.SkipStale = true
	r := &revisions{Pair: pair, Options: options, isChanged: map[string]bool{}, dirsByName: map[string]rootDirs{}}
	r.rootDirs = sync.OnceValue(r.findRootDirs)
	for _, input := range options.Inputs {
		if filepath.IsAbs(input.File) {
			pair.Admit(input.File)
		}
	}
	for _, changed := range pair.Changed {
		r.isChanged[changed.Path] = true
	}
	return r
}

func (r *revisions) compare(ctx context.Context) (*Report, error) {
	dirs := r.pairRoots()
	_, unread := r.Head.Roots()
	r.Progress.begin("Comparing roots", len(dirs))
	all := make([]*Root, len(dirs))
	err := analysis.OnEachCore(ctx, len(dirs), func(i int) {
		all[i] = r.compareRoot(ctx, dirs[i], nil)
		r.Progress.done.Add(1)
	})
	if err != nil {
		return nil, err
	}
	r.Progress.begin("Following the change between roots", len(dirs))
	if err := r.findHandovers(ctx, dirs, all); err != nil {
		return nil, err
	}
	n := r.newNetwork(dirs, all)
	err = analysis.OnEachCore(ctx, len(dirs), func(i int) {
		isFed := n != nil && n.concerns(dirs[i])
		if isFed || r.takesOver(all[i]) {
			all[i] = r.compareRoot(ctx, dirs[i], n)
		}
		r.Progress.done.Add(1)
	})
	if err != nil {
		return nil, err
	}
	r.markHandovers(all)
	report := &Report{Total: len(dirs)}
	if n != nil {
		n.traceEdits(all)
		stages, circles := n.order(all)
		report.Order = stages
		unread = slices.Concat(unread, circles)
	}
	report.Diagnostics = r.places().Diagnostics(slices.Concat(unread, r.settingsWarnings()))
	r.addUnaccounted(report, all)
	for _, root := range all {
		report.Diagnostics = append(report.Diagnostics, root.settings...)
		if len(root.Reasons) > 0 {
			report.Roots = append(report.Roots, root)
			report.Unknowns = append(report.Unknowns, root.AllUnknowns()...)
			report.Diagnostics = append(report.Diagnostics, slices.Concat(root.Unread, root.NewDiagnostics, root.gaps)...)
		}
	}
	slices.SortFunc(report.Roots, func(a, b *Root) int { return cmp.Compare(a.Dir, b.Dir) })
	report.Diagnostics = analysis.Sorted(report.Diagnostics)
	report.Unknowns = Distinct(report.Unknowns)
	return report, nil
}

// belongsTo reports whether a file lies below dir, and in no other root on the way.
func (r *revisions) belongsTo(dir, file string) bool {
	if !config.Within(dir, file) {
		return false
	}
	for at := path.Dir(file); at != dir && at != "."; at = path.Dir(at) {
		if r.rootDirs()[at] {
			return false
		}
	}
	return true
}
