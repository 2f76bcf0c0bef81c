package findings

import (
	"fmt"
	"slices"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/system/access"
)

// WithoutRenames leaves out each gain of something new that is the loss of something which is
// found to be renamed. A moved block is missing there, and nothing more is allowed.
func WithoutRenames(entries []*access.Entry, found map[*change.Root][]*Finding) []*access.Entry {
	renamed := map[string][]*Finding{}
	for root, all := range found {
		renamed[root.Dir] = slices.DeleteFunc(slices.Clone(all), func(f *Finding) bool { return f.Kind != Renamed })
	}
	standIn := func(p access.Party) string {
		isRenamed := p.Gone && slices.ContainsFunc(renamed[p.Root], func(f *Finding) bool { return change.Covers(f.Object, p.Addr) })
		if isRenamed || p.New {
			return p.Root + ":any " + p.Addr.Type
		}
		return p.Root + ":" + p.Name
	}
	isCancelled := map[*access.Entry]bool{}
	for _, like := range Grouped(entries, func(e *access.Entry) string {
		return fmt.Sprint(e.Environment, e.Kind, standIn(e.From), standIn(e.To), e.Allows, e.Conditions)
	}) {
		gains := slices.DeleteFunc(slices.Clone(like), func(e *access.Entry) bool { return e.Change != access.Gained || !e.From.New && !e.To.New })
		// With more gains than losses, which of them is new cannot be told.
		if len(gains) > 0 && len(gains) <= len(like)-len(gains) {
			for _, e := range like {
				isCancelled[e] = true
			}
		}
	}
	return slices.DeleteFunc(entries, func(e *access.Entry) bool { return isCancelled[e] })
}
