package review

import (
	"cmp"
	"strings"

	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/text"
)

// maxDirs is how many roots a group names.
const maxDirs = 30

func (m *markdown) writePlans() {
	shown, room := m.plans[:min(len(m.plans), m.budget.groups)], openRows
	for _, g := range shown {
		if !m.hasOneRun(g.runs) || g.action != syntaxdiff.Changed {
			m.printf("\n#### %s%s\n", nameRuns(g.runs, maxDirs, code), actionNote(g.action))
		}
		if g.action == syntaxdiff.Removed {
			m.printf("\n%s\n", abandonedAdvice)
		}
		// What is grave is never hidden behind a click, unless there is a lot of it.
		lines, open := g.lines[:min(len(g.lines), m.budget.rows)], 0
		for open < min(len(lines), 2*openRows) && lines[open].isGrave() && !lines[open].abandoned {
			open++
		}
		if len(lines) <= room || open > 0 && len(lines) <= open+2 {
			open = len(lines)
		}
		room -= open
		m.writeLines(lines[:open])
		if open < len(lines) {
			label := cmp.Or(countsOf(lines[open:]).String(), text.Count(len(lines)-open, "change"))
			if open > 0 {
				label = "And " + label
			}
			m.fold(true, label, func() { m.writeLines(lines[open:]) })
		}
		if left := g.lines[len(lines):]; len(left) > 0 {
			m.printf("\nLeft out: %s.\n", cmp.Or(countsOf(left).String(), text.Count(len(left), "change")))
		}
	}
	var left []run
	for _, g := range m.plans[len(shown):] {
		left = append(left, g.runs...)
	}
	if len(left) > 0 {
		m.printf("\nLeft out: the plans of %s.\n", nameRuns(left, 10*m.budget.items, code))
	}
	if m.hasUnresolved() {
		m.printf("\n%s\n", unresolvedAdvice)
	}
	if len(m.unchanged) > 0 && !m.hasOneRun(m.unchanged) {
		m.printf("\nNo change in %s.\n", nameRuns(m.unchanged, m.budget.items, code))
	}
}

func (m *markdown) writeLines(lines []*line) {
	if len(lines) > 0 {
		m.printf("\n| Action | Instance | What changes | Why |\n|---|---|---|---|\n")
	}
	for _, l := range lines {
		verb := l.verb()
		if l.Action.Destroys() && l.Certain && !l.abandoned {
			verb = "**" + verb + "**"
		}
		name := l.name(func(name string) string { return m.link(name, l.Location) }, code)
		m.printf("| %s | %s | %s | %s |\n", verb, name, strings.Join(l.details(m.budget.items, code), "<br>"), l.why("<br>", code, m.place))
	}
}
