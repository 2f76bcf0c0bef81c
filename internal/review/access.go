package review

import (
	"fmt"
	"slices"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/access"
	"github.com/refgraph/refgraph/internal/text"
)

func (r *Report) addAccess(difference access.Difference) {
	r.Access = difference.Entries
	if r.Values == NoValues {
		hideValues(r.Access)
	}
	r.Unknowns = change.Distinct(slices.Concat(r.Unknowns, difference.Unknowns))
	findings.AddAccess(r.Access, r.Roots, r.Findings)
}

// An accessRow is like gains or losses, of which all that are from can do the same to all that are to.
type accessRow struct {
	*access.Entry // the first
	from, to      []access.Party
	runs          runs
}

// accessRows leaves out what a finding says, and what is lost only as one of its ends is destroyed.
func (r *Report) accessRows() (rows []*accessRow) {
	for _, e := range r.Access {
		if findings.IsGrave(e) || e.From.Gone || e.To.Gone {
			continue
		}
		rows = append(rows, &accessRow{e, []access.Party{e.From}, []access.Party{e.To}, runs{r.runOfEntry(e)}})
	}
	rows = mergeRows(rows, func(row *accessRow) string { return namesOf(row.from) + namesOf(row.to) })
	rows = mergeRows(rows, func(row *accessRow) string { return fmt.Sprint(namesOf(row.from), row.runs) })
	return mergeRows(rows, func(row *accessRow) string { return fmt.Sprint(namesOf(row.to), row.runs) })
}

// runOfEntry returns where the rule that changes is, or else the target.
func (r *Report) runOfEntry(e *access.Entry) run {
	in := run{environment: e.Environment}
	for _, p := range slices.Concat([]access.Party{e.From, e.To}, e.Via[:min(len(e.Via), 1)]) {
		if p.Root != "" && (p.Planned || in.dir == "") {
			in.dir = p.Root
		}
	}
	if in.environment == roots.DefaultEnvironment {
		in.environment = ""
	}
	return in
}

func namesOf(parties []access.Party) (all string) {
	for _, same := range findings.Grouped(parties, func(p access.Party) string { return p.Name }) {
		all += same[0].Name + "\x00"
	}
	return all + "\x01"
}

// mergeRows joins those that allow the same, and have one key.
func mergeRows(rows []*accessRow, key func(*accessRow) string) (merged []*accessRow) {
	for _, like := range findings.Grouped(rows, func(row *accessRow) string {
		return fmt.Sprint(row.Change, row.Kind, row.Allows, row.Conditions, row.Certainty(), key(row))
	}) {
		first := like[0]
		for _, row := range like[1:] {
			first.from = append(first.from, row.from...)
			first.to = append(first.to, row.to...)
			for _, in := range row.runs {
				first.runs = first.runs.with(in)
			}
		}
		merged = append(merged, first)
	}
	return merged
}

// gainsAndLosses lists who gains and loses access.
func (s *Summary) gainsAndLosses(l Limits) []Section {
	return section("Access", s.access, l.Access, func(row *accessRow) Entry {
		said := findings.Allowance(row.from, row.to, row.Allows, row.Entry, l.Names)
		if row.runs[0].dir != "" {
			said = said.Then(s.report.in(row.runs, min(l.Names, maxRemarked)))
		}
		return Entry{Label: string(row.Change), Text: said}
	})
}

// hideValues takes the ports, actions, ranges and principals out of some entries.
func hideValues(entries []*access.Entry) {
	for _, e := range entries {
		e.Allows, e.Within = nil, ""
		if e.Kind == system.Permission && len(e.Conditions) > 0 {
			e.Conditions = []string{notShown}
		}
		for _, p := range []*access.Party{&e.From, &e.To} {
			if p.Root == "" && p.Name != system.Internet && p.Name != system.Anyone {
				p.Name = notShown
			}
		}
	}
}

const notShown = "(not shown)"

// accessCounts returns "1 exposed" and the like, for the first line.
func (s *Summary) accessCounts() (parts []string) {
	for _, kind := range []findings.Kind{findings.Exposed, findings.Privileged} {
		subjects := map[string]bool{}
		isCertain := false
		for _, e := range s.report.Access {
			if findings.IsGrave(e) && e.Exposed == (kind == findings.Exposed) {
				subjects[findings.SubjectOf(e).Name] = true
				isCertain = isCertain || len(e.Unknowns) == 0
			}
		}
		if len(subjects) == 0 {
			continue
		}
		part := text.Count(len(subjects), "resource") + " exposed"
		if kind == findings.Privileged {
			part = text.Count(len(subjects), "principal") + " made privileged"
		}
		if !isCertain {
			part = "possibly " + part
		}
		parts = append(parts, part)
	}
	return parts
}
