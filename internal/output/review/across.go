package review

import (
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/text"
)

// describeThrough says by which output of another root a change arrives.
func describeThrough(c *change.Edit, quote func(string) string) string {
	return quote(c.Through.Output.String()) + " of " + quote(c.Through.Dir) + " " + string(c.Action)
}

// whyThrough names the edits in other roots that cause an action, and the output by which they arrive.
func whyThrough(c *change.Edit, quote func(string) string, place func(change.Location) string) string {
	if len(c.Through.Edits) == 0 {
		return describeThrough(c, quote) + " at " + place(c.Location)
	}
	edits := text.SomeOf(c.Through.Edits, maxCauses-1, ", ", func(edit *change.Edit) string {
		return quote(editName(edit)) + " " + verbOf(edit) + " at " + place(edit.Location)
	})
	return "through " + quote(c.Through.Output.String()) + " of " + quote(c.Through.Dir) + ": " + edits
}

// applyOrder returns the sentence that says in which order to apply the roots that read each other, or "".
func (s *summary) applyOrder(limit int, quote func(string) string) string {
	if len(s.Order) < 2 {
		return ""
	}
	var stages []string
	for _, stage := range s.Order {
		stages = append(stages, text.SomeOf(stage, max(limit, 1), ", ", quote))
	}
	return "Apply in this order: " + text.Some(stages, max(2*limit, 2), "; then ") + "."
}
