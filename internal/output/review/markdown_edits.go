package review

import (
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/text"
)

// writeEdits folds away the edits that cause no planned action.
func (m *markdown) writeEdits() {
	if len(m.rows) == 0 {
		return
	}
	m.fold(true, text.Count(len(m.rows), "other edit"), func() {
		m.printf("\n%s An address that ends in `.#` is a set of instances, keys or blocks.\n\n| Edit | Can also reach |\n|---|---|\n", otherEdits)
		rows := m.rows[:min(len(m.rows), m.budget.rows/2)]
		for i, r := range rows {
			reach := "_the same as above_"
			if i == 0 || !r.reachesAs(rows[i-1]) {
				reach = m.reachCell(r)
			}
			m.printf("| %s | %s |\n", m.editCell(r), reach)
		}
		if left := len(m.rows) - len(rows); left > 0 {
			m.printf("\nLeft out: %s.\n", text.Count(left, "more edit"))
		}
	})
}

func (m *markdown) editCell(r *row) string {
	cell := r.describe(func(name string) string { return m.link(name, r.Location) })
	if len(r.blocks) > 0 || r.shared && r.ref.Object.Kind != addrs.File {
		cell += "<br>in " + code(r.File)
	}
	return cell
}

func (m *markdown) reachCell(r *row) string {
	cell := text.SomeOf(r.reached().items, m.budget.items, "<br>", func(it *item) string {
		if r.reached().hasNamesake(it) {
			return m.link(it.name(), it.Location) + " in " + code(it.File)
		}
		return m.link(it.name(), it.Location)
	})
	if r.isIndirect() {
		return "_only indirectly:_<br>" + cell
	}
	return cell
}

// writePictures draws the first root of each of the gravest plans.
func (m *markdown) writePictures() {
	drawn := map[string]bool{}
	for _, g := range m.plans {
		root := m.Roots[slices.IndexFunc(m.Roots, func(r *change.Root) bool { return r.Dir == g.runs[0].dir })]
		if p := m.pictures.of(root); p.chart != "" && !drawn[root.Dir] && len(drawn) < m.budget.pictures {
			drawn[root.Dir] = true
			m.fold(true, "Picture", func() {
				caption := "Part of what the edits reach in " + code(root.Dir) + ", with the edited objects marked"
				if p.environment != "" {
					caption = "What changes in " + code(root.Dir) + ", and what is next to it"
					if len(root.Plans) > 1 {
						caption += ", in the environment " + code(p.environment)
					}
				}
				m.printf("\n%s:\n\n```mermaid\n%s\n```\n", caption, strings.TrimSpace(p.chart))
			})
		}
	}
}
