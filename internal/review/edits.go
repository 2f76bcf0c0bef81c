package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/text"
)

// An otherEdit is one that causes no planned action, and what it can reach under
// every call of its module, in every root.
type otherEdit struct {
	item
	change *change.Edit // the first
	// direct and possible hold what it can reach besides itself.
	direct, possible itemSet
	// blocks holds the lines of the deleted import or moved blocks of one file that the row stands for.
	blocks map[int]bool
}

// otherEdits returns those of the roots that are neither new nor deleted: those
// that can reach more than outputs first, and then in source order.
func otherEdits(report *change.Report) (rows []*otherEdit) {
	byKey, said := map[string]*otherEdit{}, map[string]bool{}
	for _, root := range report.Roots {
		newVersions := map[string]bool{}
		for _, c := range root.Edits {
			newVersions[c.Provider] = newVersions[c.Provider] || c.NewVersion
		}
		for _, c := range root.Edits {
			if c.Planned || c.Unmodelled || newVersions[c.Provider] || root.Action == syntaxdiff.Added || root.Action == syntaxdiff.Removed {
				said[editKey(c)] = true
			}
		}
	}
	for _, root := range report.Roots {
		keys := make([]string, len(root.Results))
		for _, c := range root.Edits {
			key := editKey(c)
			if said[key] {
				continue
			}
			if byKey[key] == nil {
				byKey[key] = &otherEdit{item: itemOf(c), change: c, blocks: map[int]bool{}}
				rows = append(rows, byKey[key])
			}
			byKey[key].add(c, keys)
		}
	}
	interest := func(r *otherEdit) int {
		if items := r.reached().items; len(items) > 0 && items[0].ref.Object.Kind != addrs.Output {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(rows, func(a, b *otherEdit) int {
		return cmp.Or(interest(a)-interest(b), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return rows
}

// editKey is equal for one edit under any call, in any root.
func editKey(c *change.Edit) string {
	if deletedBlock(c) != "" {
		return deletedBlock(c) + " blocks in " + c.File
	}
	it := itemOf(c)
	return it.key() + whatWasDone(c)
}

func (s *Summary) otherEdits(l Limits) []Section {
	if l.Edits == 0 {
		return nil
	}
	return section("Edits that change no resource", s.edits, l.Edits, func(e *otherEdit) Entry { return Entry{Text: e.describe().Then(e.reach(l))} })
}

// describe says what was edited, how and where.
func (r *otherEdit) describe() text.Sentence {
	switch {
	case len(r.blocks) > 0:
		return text.Sentencef(text.Count(len(r.blocks), deletedBlock(r.change)+" block")+" deleted in %s", r.File)
	case r.change.From != nil:
		return text.Sentencef("%s named by a moved block", r.name()).Then(at(r.Location))
	}
	return describeEdit(r.change).Then(at(r.Location))
}

// reach says what else the edit can reach under other values.
func (r *otherEdit) reach(l Limits) text.Sentence {
	if len(r.reached().items) == 0 {
		return text.Sentence{}
	}
	how := "; under other values it can reach "
	if len(r.direct.items) == 0 {
		how = "; through a provider or a variable it can reach "
	}
	return text.Sentencef(how).Then(text.List(r.reached().items, min(l.Names/2, maxReached), ", ", func(it *item) text.Sentence {
		name := text.Sentencef("%s", Linked{strings.TrimSuffix(it.name(), addrs.Shape{}.String()), it.Location})
		if r.reached().hasNamesake(it) {
			return name.Then(text.Sentencef(" in %s", it.File))
		}
		return name
	}))
}

// maxReached is how many of the things that an edit can reach are named.
const maxReached = 10

func (r *otherEdit) reachesResource() bool {
	return slices.ContainsFunc(r.direct.items, func(it *item) bool { return it.ref.Object.Kind == addrs.Resource })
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
func (r *otherEdit) add(c *change.Edit, keys []string) {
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
func (r *otherEdit) reached() *itemSet {
	if len(r.direct.items) > 0 {
		return &r.direct
	}
	return &r.possible
}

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
