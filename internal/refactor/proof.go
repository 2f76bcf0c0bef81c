package refactor

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/text"
)

// prove plans what some files touch, and makes an obstacle of all that is no move. It returns what the plans show.
func (w *workspace) prove(ctx context.Context, pair *roots.Pair, files []File, expected expectation) (string, error) {
	contents := contentsOf(files)
	expected.reinstall(w, contents)
	options := expected.carryValues(w.options)
	var keeping sync.Mutex
	inspected := map[*change.Root]outcome{}
	options.Inspect = func(c *change.Comparison) {
		in := &inspection{Comparison: c, expected: expected, options: options}
		in.run(ctx)
		keeping.Lock()
		defer keeping.Unlock()
		inspected[c.Root] = in.outcome
	}
	report, err := change.Compare(ctx, pair.Edited(contents), options)
	if err != nil {
		return "", err
	}
	var planned, plans, moves int
	var dirs []string
	for _, root := range report.Roots {
		if root.Dir == expected.child {
			continue
		}
		found := inspected[root]
		w.refuseErrors(root, slices.DeleteFunc(found.known, func(d graph.Diagnostic) bool { return d.Incomplete }))
		w.all = append(w.all, found.all...)
		planned += min(found.plans, 1)
		plans += found.plans
		moves += found.moves
		dirs = append(dirs, found.dirs...)
		for _, u := range root.Unknowns {
			if root.Analysed() {
				w.all = append(w.all, obstacle(u.Range, "Its effect cannot be planned, so it cannot be proved.", "%s", u.Summary))
			}
		}
		for _, read := range root.BrokenReads {
			w.all = append(w.all, obstacle(read.Range, "Read it by its name, where mv can rename it.", "%s would no longer find the output %s", read.Source, read.Output))
		}
	}
	w.noteUnproved(files, report.Unaccounted, dirs)
	if plans == 0 {
		return "No root reads these files, so no plan proves the edits.", nil
	}
	shown := "nothing changes"
	if moves > 0 {
		shown += " but for " + text.Count(moves, "move")
	}
	return fmt.Sprintf("Proved by %s of %s: %s.", text.Count(plans, "plan"), text.Count(planned, "root"), shown), nil
}

// noteUnproved names the edited files that no plan read, given the directories of the modules that were planned.
func (w *workspace) noteUnproved(files []File, unaccounted, planned []string) {
	for _, f := range files {
		holders := slices.DeleteFunc(slices.Clone(w.modules), func(m *module) bool { return !slices.Contains(m.files, f.Name) })
		isPlanned := slices.ContainsFunc(holders, func(m *module) bool { return slices.Contains(planned, m.Dir) })
		if slices.Contains(unaccounted, f.Name) || len(holders) > 0 && !isPlanned && !w.hasObstacle() {
			w.note(config.StartOf(f.Name), "Check the edit by hand.", "No root is known to read this file, so no plan proves it")
		}
	}
}

func obstacle(at *graph.Range, remedy, summary string, args ...any) graph.Diagnostic {
	return graph.Diagnostic{Severity: graph.Error, Code: "obstacle", Summary: fmt.Sprintf(summary, args...), Detail: remedy, Range: at}
}

// refuseErrors makes obstacles of a root's new errors, and of what keeps it from being planned, unless they are known.
func (r *remarks) refuseErrors(root *change.Root, known graph.Diagnostics) {
	if root.Untouched {
		return
	}
	refuse := func(d graph.Diagnostic, prefix string) {
		if !slices.ContainsFunc(known, func(old graph.Diagnostic) bool { return old.Summary == d.Summary && old.Severity == d.Severity }) {
			r.all = append(r.all, obstacle(d.Range, d.Detail, "%s%s", prefix, d.Summary))
		}
	}
	for _, d := range whyUnplanned(root) {
		refuse(d, "No plan can prove it: ")
	}
	for _, d := range root.NewDiagnostics {
		// Under try, or in what may have no instance, these are only warnings.
		breaks := d.Severity == graph.Error || d.Code == "undeclared" || d.Code == plan.PlanFails
		if breaks && root.Analysed() {
			refuse(d, "After the edits: ")
		}
	}
}

func whyUnplanned(root *change.Root) graph.Diagnostics {
	reasons := slices.Clone(root.Unread)
	for _, p := range root.Plans {
		reasons = append(reasons, p.Unread...)
	}
	return reasons
}
