package review

import (
	"unicode/utf8"

	"github.com/refgraph/refgraph/internal/review"
)

// maxInView is how many characters fit a screen.
const maxInView = 3600

// views holds ever smaller limits. What needs a look is the last to go.
var views = []review.Limits{
	{Looks: 10, Access: 10, Rows: 20, Unknowns: 6, Edits: 5, Names: 6, FixLines: 24},
	{Looks: 8, Access: 7, Rows: 14, Unknowns: 5, Edits: 4, Names: 4, FixLines: 12},
	{Looks: 6, Access: 5, Rows: 10, Unknowns: 4, Edits: 3, Names: 3, FixLines: 8},
	{Looks: 5, Access: 4, Rows: 7, Unknowns: 3, Edits: 2, Names: 3, FixLines: 4},
	{Looks: 5, Access: 4, Rows: 7, Unknowns: 3, Edits: 2, Names: 2, FixLines: 4},
	{Looks: 4, Access: 3, Rows: 5, Unknowns: 3, Edits: 1, Names: 2},
	{Looks: 4, Access: 2, Rows: 4, Unknowns: 2, Edits: 1, Names: 2},
	{Looks: 3, Access: 2, Rows: 3, Unknowns: 2, Edits: 1, Names: 2},
	{Looks: 2, Access: 1, Rows: 2, Unknowns: 1, Names: 1},
	{Looks: 1, Access: 1, Rows: 1, Unknowns: 1, Names: 1},
	{},
}

// fit returns the widest limits under which what is in view has at most some characters.
func fit(s *review.Summary, room int, write func([]review.Section) string) review.Limits {
	for _, limits := range views {
		if utf8.RuneCountInString(write(s.InView(limits))) <= room {
			return limits
		}
	}
	return review.Limits{}
}
