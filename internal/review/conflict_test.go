package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
)

func TestConflicts(t *testing.T) {
	for _, v := range variants(t, "conflicts/*") {
		t.Run(v.name, func(t *testing.T) {
			t.Parallel()
			repository := gittest.New(t, v.base)
			repository.Write(v.head)
			report := run(t, open(t, repository.Dir, "HEAD", ""))
			var got strings.Builder
			for _, root := range report.Roots {
				if !root.Analysed() {
					t.Fatalf("%s is not planned: %v", root.Dir, root.Unread)
				}
				for _, f := range report.Findings[root] {
					if f.Kind == findings.Conflict {
						fmt.Fprintf(&got, "%s %v: %s\n", root.Dir, f.Environments, f.Summary)
					}
				}
			}
			if got.String() != v.want {
				t.Errorf("got\n%swant\n%s", &got, v.want)
			}
		})
	}
}
