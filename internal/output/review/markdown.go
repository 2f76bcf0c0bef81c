package review

import (
	"fmt"
	"strings"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/review"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/text"
)

// A budget is how much of each list a comment shows.
type budget struct{ findings, groups, rows, items, pictures int }

// budgets holds ever smaller ones. Findings are the last to go, and plans lose their least grave lines first.
var budgets = []budget{
	{100, 40, 100, 6, 1}, {100, 30, 40, 5, 1}, {60, 20, 20, 4, 1}, {50, 12, 12, 3, 1}, {40, 8, 8, 2, 1},
	{30, 4, 5, 2, 1}, {20, 2, 3, 1, 0}, {5, 1, 1, 1, 0}, {0, 0, 0, 0, 0},
}

// The sizes past which detail is folded.
const (
	openFindings = 5
	openRows     = 12
	maxFixSize   = 4000
)

// Markdown returns a comparison as a comment of at most limit bytes, which
// says what it leaves out. The limit must be a few thousand at least.
func Markdown(r *review.Report, pictures *Pictures, links Links, limit int) (comment string) {
	s := summarise(r)
	for i, b := range budgets {
		m := &markdown{summary: s, Links: links, pictures: pictures, budget: b, cut: i > 0}
		m.write()
		if m.Len() <= limit {
			return m.String()
		}
		comment = m.String()
	}
	return comment
}

type markdown struct {
	strings.Builder
	*summary
	Links
	pictures *Pictures
	budget   budget
	cut      bool
}

func (m *markdown) printf(format string, args ...any) { fmt.Fprintf(m, format, args...) }

func (m *markdown) write() {
	plans, rest := m.verdict()
	m.printf("**refgraph: %s** %s\n", plans, rest)
	list(m, "New errors", "", m.errors, func(s *repeated[graph.Diagnostic]) string { return m.diagnostic(s.first) + m.inRuns(s.runs) })
	blocking, others := m.splitFindings()
	m.writeFindings("", blocking)
	m.writePlans()
	if order := m.applyOrder(m.budget.items, code); order != "" {
		m.printf("\n%s\n", order)
	}
	m.writeFindings("\n### Findings\n", others)
	list(m, "Not analysed", "These could not be read, so they may be affected.", m.unread, func(u unread) string {
		return nameRuns([]run{u.run}, 1, code) + ": " + m.diagnostic(u.why)
	})
	list(m, "Changed, and no root is known to read them", "", m.Unaccounted, func(file string) string {
		return code(file) + ": " + change.AdviceOn(file).Format(code)
	})
	list(m, "Provider versions", versionAdvice, m.versions, func(s *repeated[*change.Edit]) string {
		return code(s.first.Provider) + " at " + m.place(s.first.Location) + m.inRuns(s.runs)
	})
	list(m, "Warnings", "", m.notes(), m.diagnostic)
	m.writeEdits()
	m.writePictures()
	if m.cut {
		m.printf("\nThis comment was cut to fit its size limit, and counts what it leaves out. `refgraph diff --format json` lists everything.\n")
	}
	if len(m.Roots) > 0 {
		m.printf("\n<sub>Planned from the source alone, taking the base as applied. “May” marks what depends on a value that the source does not give.</sub>\n")
	}
}

func (m *markdown) diagnostic(d graph.Diagnostic) string {
	if d.Range == nil {
		return code(d.Summary)
	}
	return code(d.Summary) + " at " + m.place(change.Location{Range: d.Range})
}

// inRuns names roots and environments, unless the repository has only one.
func (m *markdown) inRuns(runs []run) string {
	if m.hasOneRun(runs) {
		return ""
	}
	return ", in " + nameRuns(runs, min(m.budget.items, 3), code)
}

// list writes a section of bullet points, folded if it is long.
func list[T any](m *markdown, heading, preface string, things []T, format func(T) string) {
	if len(things) == 0 {
		return
	}
	m.printf("\n### %s\n", heading)
	if preface != "" {
		m.printf("\n%s\n", preface)
	}
	m.fold(len(things) > openFindings, fmt.Sprintf("Show %d", len(things)), func() {
		m.printf("\n- %s\n", text.SomeOf(things, m.budget.findings, "\n- ", format))
	})
}

// fold writes something that may be hidden behind a label, which is HTML and
// must hold no name.
func (m *markdown) fold(folded bool, label string, write func()) {
	if folded {
		m.printf("\n<details><summary>%s</summary>\n", label)
		defer m.printf("\n</details>\n")
	}
	write()
}

func (m *markdown) writeFindings(heading string, found []*repeated[*findings.Finding]) {
	if len(found) == 0 {
		return
	}
	m.WriteString(heading)
	shown := found[:min(len(found), m.budget.findings)]
	for i, s := range shown {
		if i == 2*openFindings {
			m.fold(true, text.Count(len(shown)-i, "more finding"), func() {
				for _, s := range shown[i:] {
					m.writeFinding(s)
				}
			})
			break
		}
		m.writeFinding(s)
	}
	if left := len(found) - len(shown); left > 0 {
		m.printf("\nLeft out: %s.\n", text.Count(left, "more finding"))
	}
}

func (m *markdown) writeFinding(s *repeated[*findings.Finding]) {
	f := s.first
	m.printf("\n- **%s**: %s (%s%s). %s\n", f.Kind, f.Summary.Format(code), m.place(f.Location), m.inRuns(s.runs), f.Advice.Format(code))
	if len(f.Fix.Text()) > maxFixSize {
		m.printf("  They are too long for this comment; `refgraph diff` prints them.\n")
	} else if f.Fix.Text() != "" {
		// No line of it starts with a name, so none can end the fence.
		m.printf("\n  ```hcl\n  # in %s\n", plain(strings.ReplaceAll(f.Fix.Dir()+"/", "`", "'")))
		for line := range strings.Lines(f.Fix.Text()) {
			m.printf("%s\n", strings.TrimRight("  "+line, " \n"))
		}
		m.printf("  ```\n")
	}
}
