package review

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/review"
	"github.com/refgraph/refgraph/internal/text"
)

// A row is one edit that causes no planned action, and what it can reach under
// every call of its module, in every root.
type row struct {
	item
	change *change.Edit // the first
	// direct and possible hold what it can reach besides itself.
	direct, possible itemSet
	// blocks holds the lines of the deleted import or moved blocks of one file that the row stands for.
	blocks map[int]bool
}

// rowsOf returns the rows of the roots that are neither new nor deleted: those
// that can reach more than outputs first, and then in source order.
func rowsOf(report *review.Report) (rows []*row) {
	byKey, said := map[string]*row{}, map[string]bool{}
	for _, root := range report.Roots {
		newVersions := map[string]bool{}
		for _, c := range root.Edits {
			newVersions[c.Provider] = newVersions[c.Provider] || c.NewVersion
		}
		for _, c := range root.Edits {
			if c.Planned || newVersions[c.Provider] || root.Action == syntaxdiff.Added || root.Action == syntaxdiff.Removed {
				said[rowKey(c)] = true
			}
		}
	}
	for _, root := range report.Roots {
		keys := make([]string, len(root.Results))
		for _, c := range root.Edits {
			key := rowKey(c)
			if said[key] {
				continue
			}
			if byKey[key] == nil {
				byKey[key] = &row{item: itemOf(c), change: c, blocks: map[int]bool{}}
				rows = append(rows, byKey[key])
			}
			byKey[key].add(c, keys)
		}
	}
	interest := func(r *row) int {
		if items := r.reached().items; len(items) > 0 && items[0].ref.Object.Kind != addrs.Output {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(rows, func(a, b *row) int {
		return cmp.Or(interest(a)-interest(b), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return rows
}

// rowKey is equal for one edit under any call, in any root.
func rowKey(c *change.Edit) string {
	if deletedBlock(c) != "" {
		return deletedBlock(c) + " blocks in " + c.File
	}
	it := itemOf(c)
	return it.key() + verbOf(c)
}

// verbOf says what was done.
func verbOf(c *change.Edit) string {
	if c.Part == "value" { // in a var file, which its place shows
		return string(c.Action)
	}
	if c.Part == "" || strings.HasSuffix(c.Part, "ed") {
		return cmp.Or(c.Part, string(c.Action))
	}
	if c.Action != syntaxdiff.Changed {
		return string(c.Action) + " in " + c.Part
	}
	return c.Part + " changed"
}

// describe says what was edited, and how.
func (r *row) describe(quote func(name string) string) string {
	if len(r.blocks) > 0 {
		return text.Count(len(r.blocks), deletedBlock(r.change)+" block") + " deleted"
	}
	if r.change.Through != nil {
		return describeThrough(r.change, quote)
	}
	if r.change.From != nil {
		return quote(r.name()) + " named by a moved block"
	}
	return quote(r.name()) + " " + verbOf(r.change)
}

// deletedBlock returns "import" or "moved" for the deletion of such a block, which has done its work.
func deletedBlock(c *change.Edit) string {
	switch {
	case c.Ref.Object.Kind == addrs.Import && c.Action == syntaxdiff.Removed && len(c.Ref.Path) == 0:
		return "import"
	case c.Part == "moved block deleted":
		return "moved"
	}
	return ""
}

// add takes in one more change of the row. That it reaches the argument that it
// edits, and the parts of what it declares, goes without saying. Keys caches those of a root's results.
func (r *row) add(c *change.Edit, keys []string) {
	if deletedBlock(c) != "" {
		r.blocks[c.Line] = true
		return
	}
	r.absorb(new(itemOf(c)))
	gather := func(into *itemSet, results []*change.Result) {
		for _, result := range slices.SortedStableFunc(slices.Values(results), byInterest) {
			if c.Declares(result.Ref.Object) || c.Ref.Object.Overlaps(result.Ref.Object) {
				continue
			}
			it := item{Location: result.Location, ref: result.Ref, depth: len(result.Ref.Object.Module)}
			if result.Opaque && result.Ref.Object.Kind != addrs.ModuleCall {
				it.depth--
			}
			if keys[result.Index] == "" && result.Ref.Object.Kind == addrs.Output {
				keys[result.Index] = result.Ref.String() // many roots pass on the same
			} else if keys[result.Index] == "" {
				keys[result.Index] = it.key()
			}
			into.add(keys[result.Index], it)
		}
	}
	gather(&r.direct, c.Direct)
	// Nearly all that is downstream of a resource can be reached through what its provider computes.
	if len(c.Direct) == 0 {
		gather(&r.possible, c.Possible)
	}
}

// reached returns what the row can reach directly or, where that is nothing, possibly.
func (r *row) reached() *itemSet {
	if len(r.direct.items) > 0 {
		return &r.direct
	}
	return &r.possible
}

func (r *row) isIndirect() bool { return len(r.direct.items) == 0 && len(r.possible.items) > 0 }

// byInterest puts resources that have instances first, and of those the nearest to a change.
func byInterest(a, b *change.Result) int { return cmp.Or(rank(a)-rank(b), a.Hops-b.Hops) }

func rank(r *change.Result) int {
	switch {
	case len(r.Ref.Path) > 1 && r.Ref.Path[0] == addrs.Name("lifecycle") && !slices.Equal(r.Ref.Path, config.ReplacePath):
		return 2 // a condition
	case (r.Ref.Object.Kind == addrs.Resource || r.Opaque) && r.Instances != 0:
		return 0
	case r.Ref.Object.Kind == addrs.Resource || r.Opaque:
		return 1
	}
	return 2
}

// reachesAs reports whether two rows have one long list of what they reach.
func (r *row) reachesAs(other *row) bool {
	return len(r.reached().items) > 2 && r.isIndirect() == other.isIndirect() &&
		maps.EqualFunc(r.reached().byKey, other.reached().byKey, func(a, b *item) bool { return a.name() == b.name() })
}
