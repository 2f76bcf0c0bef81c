package architecture

import (
	"context"
	"maps"
	"slices"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/system"
)

// A Difference is a system before and after a change.
type Difference struct {
	Before, After *system.System
	// Changes holds what the plans do, by the name of their root.
	Changes map[string][]*plan.Change
	// Unplanned names the roots whose change could not be planned.
	Unplanned []string
}

// DifferenceOf returns that of one root's plan.
func DifferenceOf(p *plan.Plan) Difference {
	return Difference{Before: system.Granting(p.Base), After: system.Granting(p.Head), Changes: map[string][]*plan.Change{".": p.Changes}}
}

// Plan finds the changes between two systems that were loaded from a pair of
// revisions, as a review finds them. It fails only if ctx ends.
func (d *Difference) Plan(ctx context.Context, pair *roots.Pair, options system.Options) error {
	d.Changes = map[string][]*plan.Change{}
	members := map[string][]string{} // by the name of their own environment
	for _, root := range slices.Concat(d.Before.Roots, d.After.Roots) {
		name := root.Loaded.Environment.Name
		members[name] = append(members[name], root.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		report, err := change.Compare(ctx, pair, change.Options{Options: options.Options, Providers: options.Providers, Environment: name})
		if err != nil {
			return err
		}
		for _, root := range report.Roots {
			if slices.Contains(members[name], root.Dir) {
				d.add(root, name)
			}
		}
	}
	return nil
}

func (d *Difference) add(root *change.Root, environment string) {
	isPlanned := root.Analysed()
	for _, p := range root.Plans {
		if p.Environment != environment {
			continue
		}
		isPlanned = isPlanned && len(p.Unread) == 0
		for _, planned := range p.Changes {
			d.Changes[root.Dir] = append(d.Changes[root.Dir], &planned.Change)
		}
	}
	if !isPlanned {
		d.Unplanned = append(d.Unplanned, root.Dir)
	}
}
