package change

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/plan"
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
	// ShowValues asks for the values of planned arguments.
	ShowValues bool
	// RouteLength asks for Result.Via, of at most so many ids.
	RouteLength int
	// Draw, if set, makes Root.Picture from a root's answer and its graph in the head.
	Draw func(*Root, *graph.Graph) string
	// DrawPlan, if set, makes Root.PlanPicture from the first plan that changes something.
	DrawPlan func(p *plan.Plan, showValues bool) string
	Progress *Progress // may be nil
}

// Progress counts the roots of a comparison. It is safe for concurrent use.
type Progress struct{ done, total atomic.Int32 }

func (p *Progress) String() string {
	if p.total.Load() == 0 {
		return "Finding roots"
	}
	return fmt.Sprintf("Comparing roots, %d of %d", p.done.Load(), p.total.Load())
}

// Affected returns the roots that differ between two revisions, with their
// reasons and changes but without results, plans or findings.
func Affected(pair *roots.Pair, options Options) *Report {
	return newComparison(pair, options).run(func(*rootPair) error { return nil })
}

// Compare is [Affected], and adds what the changes reach, the plans and the findings.
func Compare(pair *roots.Pair, options Options) *Report {
	return newComparison(pair, options).run((*rootPair).analyse)
}

// A comparison is what all roots share.
type comparison struct {
	*roots.Pair
	Options
	isChanged map[string]bool
	rootDirs  map[string]bool
	edits     sync.Map // editKey to []syntaxdiff.Edit
}

func newComparison(pair *roots.Pair, options Options) *comparison {
	options.Progress = cmp.Or(options.Progress, &Progress{})
	options.Boundary, options.SkipStale = ".", true
	c := &comparison{Pair: pair, Options: options, isChanged: map[string]bool{}, rootDirs: map[string]bool{}}
	for _, input := range options.Inputs {
		if filepath.IsAbs(input.File) {
			pair.Admit(input.File)
		}
	}
	for _, changed := range pair.Changed {
		c.isChanged[changed.Path] = true
	}
	return c
}

// run takes one root on each core, so that few graphs are in memory at once.
func (c *comparison) run(analyse func(*rootPair) error) *Report {
	dirs, unread := c.pairRoots()
	c.Progress.total.Store(int32(len(dirs)))
	roots := make([]*Root, len(dirs))
	onEachCore(len(dirs), func(i int) {
		defer c.Progress.done.Add(1)
		roots[i] = c.compareRoot(dirs[i], nil, analyse)
	})
	var order [][]string
	if es := c.newEstate(dirs, roots); es != nil {
		onEachCore(len(dirs), func(i int) {
			if es.concerns(dirs[i]) {
				roots[i] = c.compareRoot(dirs[i], es, analyse)
			}
		})
		es.traceEdits(roots)
		stages, circles := es.order(roots)
		order, unread = stages, slices.Concat(unread, circles)
	}

	withdrawConflicts(roots)
	files, unaccounted := c.findUnaccounted(roots)
	report := &Report{Total: len(dirs), Unaccounted: files, Order: order}
	report.Diagnostics = link.NewPlaces(c.Head.Dir).Diagnostics(slices.Concat(unread, unaccounted))
	for _, root := range roots {
		report.Diagnostics = append(report.Diagnostics, root.settings...)
		if len(root.Reasons) > 0 {
			report.Roots = append(report.Roots, root)
			report.Diagnostics = append(report.Diagnostics, slices.Concat(root.Unread, root.NewDiagnostics, root.gaps)...)
		}
	}
	slices.SortFunc(report.Roots, func(a, b *Root) int { return cmp.Compare(a.Dir, b.Dir) })
	report.Diagnostics = analysis.Sorted(report.Diagnostics)
	return report
}

func onEachCore(n int, work func(i int)) {
	var working errgroup.Group
	working.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		working.Go(func() error {
			work(i)
			return nil
		})
	}
	_ = working.Wait() // a root that fails is reported as not analysed
}
