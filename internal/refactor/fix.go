package refactor

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/text"
)

// maxRounds bounds the reviews that a fix makes. With one round's blocks in place, a review may find more.
const maxRounds = 4

// Fix adds the moved blocks that a review suggests, to a pair whose head is the
// working tree. They are proved where they keep what they move, and bring no
// new error. The notes name what a plan still destroys.
func Fix(ctx context.Context, pair *roots.Pair, options change.Options) (*Result, error) {
	disk, done, err := repo.OnDisk(pair.Head.Root)
	if err != nil {
		return nil, err
	}
	defer done()
	f := &fix{draft: newDraft(disk.Source), dir: pair.Head.Dir}
	before, err := review.Run(ctx, pair, options, review.Options{})
	if err != nil {
		return nil, err
	}
	var keeping sync.Mutex
	options.Inspect = func(c *change.Comparison) {
		keeping.Lock()
		defer keeping.Unlock()
		f.refuseAmbiguousMoves(c.Base.Tree(), c.Head.Tree())
	}
	result, after := &Result{}, before
	for round := 0; round < maxRounds && f.addBlocks(after); round++ {
		result.Files = f.changes()
		if after, err = review.Run(ctx, pair.Edited(contentsOf(result.Files)), options, review.Options{}); err != nil {
			return nil, err
		}
	}
	result.Summary = "The review suggests no moved block."
	if len(f.blocks) > 0 {
		result.Summary = "Add " + text.Count(len(f.blocks), "moved block") + "."
		result.Proof = f.prove(before, after)
	}
	f.noteLosses(after)
	result.Diagnostics = f.sorted()
	return result, nil
}

type fix struct {
	*draft
	dir    string // from which a report names files
	blocks []findings.MovedBlock
}

// addBlocks reports whether a review suggests any that is new.
func (f *fix) addBlocks(r *review.Report) bool {
	known := len(f.blocks)
	for _, b := range r.MovedBlocks() {
		if !slices.ContainsFunc(f.blocks, b.Equal) {
			f.blocks = append(f.blocks, b)
			// Where other roots link to the file, the proof covers them.
			f.fileFor(b.Dir, "moved", func(string) bool { return false }).appendBlock(b.String())
		}
	}
	return len(f.blocks) > known
}

// fromTop returns a place of a report as named from the top of the repository.
func (f *fix) fromTop(r *graph.Range) *graph.Range {
	if r == nil {
		return nil
	}
	moved := *r
	moved.File = path.Join(f.dir, r.File)
	return &moved
}

// prove compares the reviews before and after the blocks are added.
func (f *fix) prove(before, after *review.Report) string {
	var found remarks
	kept := 0
	for _, root := range after.Roots {
		was := &change.Root{}
		if i := slices.IndexFunc(before.Roots, func(r *change.Root) bool { return r.Dir == root.Dir }); i >= 0 {
			was = before.Roots[i]
		}
		found.refuseErrors(root, slices.Concat(was.NewDiagnostics, whyUnplanned(was)))
		for _, p := range root.Plans {
			kept += found.comparePlans(change.RunName(describeDir(root.Dir), p.Environment), actionsByOrigin(was, p.Environment), p)
		}
	}
	for _, d := range found.all {
		d.Range = f.fromTop(d.Range)
		f.all = append(f.all, d)
	}
	if kept == 0 {
		f.all = append(f.all, obstacle(nil, "", "No plan shows that the moved blocks keep anything"))
	}
	return fmt.Sprintf("Proved by new plans, which keep %s.", text.Count(kept, "instance"))
}

// comparePlans refuses what a plan loses that an earlier one did not, and what is
// lost although it is now moved. It counts the deleted instances that are now kept.
func (r *remarks) comparePlans(where string, earlier map[string]*change.Planned, p *change.Plan) (kept int) {
	lost := map[string]bool{}
	for _, a := range p.Actions() {
		// What may as well be updated is better off with the block.
		if !a.Action.Destroys() || a.Reason == plan.NoFacts {
			continue
		}
		lost[origin(a)] = true
		old := cmp.Or(earlier[origin(a)], &change.Planned{})
		isMovedAnew := a.Previous != nil && old.Address.Compare(a.Address) != 0
		staysDeleted := a.Action == plan.Delete && old.Action == plan.Delete
		if !staysDeleted && (isMovedAnew || !old.Action.Destroys()) {
			r.all = append(r.all, obstacle(a.Range, "", "With the moved blocks, the plan of %s would %s %s", where, a.Action, a.Address))
		}
	}
	for address, old := range earlier {
		if old.Action == plan.Delete && !lost[address] {
			kept++
		}
	}
	return kept
}

// origin returns the address that an instance has in the state.
func origin(a *change.Planned) string { return cmp.Or(a.Previous, &a.Address).String() }

func actionsByOrigin(root *change.Root, environment string) map[string]*change.Planned {
	actions := map[string]*change.Planned{}
	for _, p := range root.Plans {
		for _, a := range p.Actions() {
			if p.Environment == environment && a.Action != plan.Create {
				actions[origin(a)] = a
			}
		}
	}
	return actions
}

// noteLosses names what no moved block keeps. Whether to destroy or to forget it is the user's to say.
func (f *fix) noteLosses(r *review.Report) {
	lost := []findings.Kind{findings.Protected, findings.Renamed, findings.Removed, findings.Rekeyed}
	for _, root := range r.Roots {
		for _, finding := range r.Findings[root] {
			if slices.Contains(lost, finding.Kind) {
				f.warn(finding.Range, "No moved block keeps it. `refgraph diff` says what can be done.", finding.Summary.String())
			}
		}
		for _, d := range whyUnplanned(root) {
			if !root.Untouched {
				f.warn(d.Range, "It may lack moved blocks too.", "Cannot plan "+describeDir(root.Dir)+": "+d.Summary)
			}
		}
	}
}

func (f *fix) warn(at *graph.Range, remedy, summary string) {
	f.all = append(f.all, graph.Diagnostic{Severity: graph.Warning, Code: "not-reached", Summary: summary, Detail: remedy, Range: f.fromTop(at)})
}
