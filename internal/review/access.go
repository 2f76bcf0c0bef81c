package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/access"
	"github.com/refgraph/refgraph/internal/text"
)

func (r *Report) addAccess(difference access.Difference) {
	r.Access = findings.WithoutRenames(difference.Entries, r.Findings)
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
	// pairs, unless it is 0, counts the pairs of them that it is for, as it is not for all.
	pairs int
}

// accessRows leaves out what a finding says, what is lost only as one of its ends is destroyed,
// and what the cloud gives anything new in a network.
func (r *Report) accessRows() (rows []*accessRow) {
	isGained := map[string]bool{}
	for _, e := range r.Access {
		// Where unknown keys differ, a gain and a loss read the same. One row says that.
		wording := fmt.Sprint(e.Environment, e.From.Root, e.From.Name, e.To.Root, e.To.Name, e.Allows, e.Conditions)
		isEcho := e.Change == access.Lost && isGained[wording] && len(e.Unknowns) > 0
		isGained[wording] = isGained[wording] || e.Change == access.Gained
		if isEcho || findings.IsGrave(e) || goesWithoutSaying(e) {
			continue
		}
		rows = append(rows, &accessRow{e, []access.Party{e.From}, []access.Party{e.To}, runs{r.runOfEntry(e)}, 0})
	}
	rows = mergeRows(rows, func(row *accessRow) string { return namesOf(row.from) + namesOf(row.to) })
	rows = mergeBlocks(rows)
	rows = mergeRows(rows, func(row *accessRow) string { return fmt.Sprint(namesOf(row.from), row.runs) })
	return mergeRows(rows, func(row *accessRow) string { return fmt.Sprint(namesOf(row.to), row.runs) })
}

func goesWithoutSaying(e *access.Entry) bool {
	comesWithIt := len(e.Via) == 0 && (e.From.New || e.To.New)
	return e.From.Gone || e.To.Gone || comesWithIt
}

// unknownsToSay leaves out those that bear only on access which goes without saying.
func (r *Report) unknownsToSay() []change.Unknown {
	isIdle := map[string]bool{}
	for _, e := range r.Access {
		for _, u := range e.Unknowns {
			wasIdle, isMet := isIdle[u.ID]
			isIdle[u.ID] = (wasIdle || !isMet) && goesWithoutSaying(e) && !findings.IsGrave(e)
		}
	}
	for _, root := range r.Roots {
		for _, u := range root.AllUnknowns() {
			isIdle[u.ID] = false
		}
	}
	return slices.DeleteFunc(slices.Clone(r.Unknowns), func(u change.Unknown) bool { return isIdle[u.ID] })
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

// fewPairs is how many pairs of the instances of two blocks are listed one by one.
const fewPairs = 2

// mergeBlocks joins the rows between the instances of two blocks.
func mergeBlocks(rows []*accessRow) (merged []*accessRow) {
	blocks := func(row *accessRow) string { return fmt.Sprint(row.From.Block(), row.To.Block(), row.runs) }
	for _, like := range findings.Grouped(rows, func(row *accessRow) string { return row.allowance() + blocks(row) }) {
		from, to := map[string]bool{}, map[string]bool{}
		for _, row := range like {
			from[row.From.Name], to[row.To.Name] = true, true
		}
		all := len(from) * len(to)
		if maps.Equal(from, to) {
			all -= len(from)
		}
		if len(like) < all && len(like) <= fewPairs {
			merged = append(merged, like...)
			continue
		}
		row := mergeRows(like, blocks)[0]
		if len(like) < all {
			row.pairs = len(like)
		}
		merged = append(merged, row)
	}
	return merged
}

// allowance is equal for rows that allow the same.
func (row *accessRow) allowance() string {
	if row.pairs > 0 {
		return fmt.Sprintf("%p", row)
	}
	return fmt.Sprint(row.Change, row.Kind, row.Allows, row.Conditions, row.Certainty())
}

// mergeRows joins those that allow the same, and have one key.
func mergeRows(rows []*accessRow, key func(*accessRow) string) (merged []*accessRow) {
	for _, like := range findings.Grouped(rows, func(row *accessRow) string { return row.allowance() + key(row) }) {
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

// gainsAndLosses lists who gains and loses access, with all that one party gains on one row, what is certain first,
// and what only the cloud's default rules give last.
func (s *Summary) gainsAndLosses(l Limits) []Section {
	byParty := findings.Grouped(s.access, func(row *accessRow) string {
		return fmt.Sprint(row.Change, row.Certainty(), namesOf(row.from), row.runs)
	})
	slices.SortStableFunc(byParty, func(a, b []*accessRow) int {
		return cmp.Or(cmp.Compare(a[0].Change, b[0].Change), cmp.Compare(a[0].Certainty(), b[0].Certainty()), min(len(b[0].Via), 1)-min(len(a[0].Via), 1))
	})
	return section("Access", byParty, l.Access, func(rows []*accessRow) Entry {
		first := rows[0]
		said := findings.Parties(first.from, l.Names).Then(text.Sentencef(" → ")).Then(text.List(rows, max(l.Names, 1), "; ", func(row *accessRow) text.Sentence {
			target := findings.Allowance(row.to, row.Allows, row.Entry, l.Names)
			if row.pairs > 0 {
				return target.Then(text.Sentencef(", in " + text.Count(row.pairs, "pair")))
			}
			return target
		}))
		isObvious := len(s.report.Roots) == 1 && slices.Equal(first.runs, runs{{dir: s.report.Roots[0].Dir}})
		if first.runs[0].dir != "" && !isObvious {
			said = said.Then(s.report.in(first.runs, min(l.Names, maxRemarked)))
		}
		return Entry{Label: findings.Possibly(first.Entry) + string(first.Change), Text: said}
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
