package review

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/text"
)

// counts holds how many instances get each verb, over all runs.
type counts struct {
	resources map[verb]int
	// data holds, of those that are certain to be lost, the ones that hold data, by their noun.
	data               map[verb]map[string]int
	modules, providers int
}

func countsOf(rows []*row) counts {
	c := counts{resources: map[verb]int{}, data: map[verb]map[string]int{}}
	for _, r := range rows {
		n := len(r.instances) * len(r.runs)
		switch r.Address.Kind {
		case addrs.ModuleCall:
			c.modules += n
		case addrs.Provider:
			c.providers += n
		default:
			c.resources[r.verb] += n
		}
		if r.losesData() {
			if c.data[r.verb] == nil {
				c.data[r.verb] = map[string]int{}
			}
			c.data[r.verb][r.dataHeld()] += n
		}
	}
	return c
}

// String returns "2 disks and 4 more to destroy, 2 to update; possibly 1 to replace", or "" for none.
func (c counts) String() string {
	var certain, possible, parts []string
	for _, v := range verbs {
		if bare, isPossible := strings.CutPrefix(string(v), "may "); c.resources[v] > 0 && isPossible {
			possible = append(possible, c.amount(v)+" to "+bare)
		} else if c.resources[v] > 0 {
			certain = append(certain, c.amount(v)+" to "+string(v))
		}
	}
	if c.modules > 0 {
		possible = append(possible, "changes in "+text.Count(c.modules, "unresolved module"))
	}
	if c.providers > 0 {
		possible = append(possible, "changes through "+text.Count(c.providers, "provider configuration"))
	}
	if len(certain) > 0 {
		parts = append(parts, strings.Join(certain, ", "))
	}
	if len(possible) > 0 {
		parts = append(parts, "possibly "+strings.Join(possible, ", "))
	}
	return strings.Join(parts, "; ")
}

// maxNouns is how many kinds of data the first line names for one verb.
const maxNouns = 3

func (c counts) amount(v verb) string {
	var parts []string
	rest := c.resources[v]
	nouns := slices.Sorted(maps.Keys(c.data[v]))
	for _, noun := range nouns[:min(len(nouns), maxNouns)] {
		parts = append(parts, text.Count(c.data[v][noun], noun))
		rest -= c.data[v][noun]
	}
	switch {
	case len(parts) == 0:
		return strconv.Itoa(rest)
	case rest > 0:
		return strings.Join(parts, ", ") + " and " + strconv.Itoa(rest) + " more"
	}
	return strings.Join(parts, " and ")
}

// Verdict returns the one line that sums up: what is certain, worst first, and what
// the edits themselves may do; then what else needs attention, and how far it goes. It holds no name.
func (s *Summary) Verdict() (lead, rest string) {
	r := s.report
	if len(r.Roots)+len(r.Unknowns)+len(r.SettingsEdits()) == 0 {
		return "Nothing is affected.", "Compared " + text.Count(r.Total, "root") + "."
	}
	own := slices.DeleteFunc(slices.Clone(s.rows), func(r *row) bool { return r.Downstream })
	onlyMoves := !slices.ContainsFunc(own, func(r *row) bool { return r.Action != plan.Move })
	obstacles, gaps := s.obstacles(), s.gaps()
	parts := slices.Concat(obstacles, s.accessCounts(), []string{countsOf(own).String()}, gaps)
	switch {
	case !onlyMoves || len(obstacles)+len(gaps) > 0:
	case r.hasUnknowns():
		parts = append([]string{"no change is certain"}, parts...)
	default:
		parts = append([]string{"no resource changes"}, parts...)
		if len(s.rows) == 0 && slices.ContainsFunc(s.edits, (*otherEdit).reachesResource) {
			rest = "That holds for the values in the repository; under others, the edits can reach resources. "
		}
	}
	lead = strings.Join(withoutEmpty(parts...), "; ")
	return strings.ToUpper(lead[:1]) + lead[1:] + ".", rest + s.extent()
}

// obstacles counts what keeps a real plan from going as ours does.
func (s *Summary) obstacles() []string {
	found := map[findings.Kind]int{}
	for _, like := range s.findings {
		found[like.kind()] += len(like.all)
	}
	return withoutEmpty(
		counted(len(s.errors)+found[findings.Cycle]+found[findings.Undeclared], "new error", ""),
		counted(found[findings.Conflict], "conflict", ""),
		counted(found[findings.Backend], "state", " to migrate"),
	)
}

// gaps counts what a real plan may hold more than ours for.
func (s *Summary) gaps() []string {
	var providers, roots, environments int
	for _, u := range s.report.Unknowns {
		if u.NewVersion {
			providers++
		}
	}
	for _, root := range s.report.Roots {
		if !root.Analysed() {
			roots++
		}
		for _, p := range root.Plans {
			environments += min(len(p.Unread), 1)
		}
	}
	return withoutEmpty(
		counted(providers, "provider version", " edited"),
		counted(roots, "root", " not analysed"),
		counted(environments, "environment", " not analysed"),
		counted(len(s.report.Unaccounted), "changed file", " that no root is known to read"),
	)
}

// counted returns "" for none.
func counted(n int, noun, after string) string {
	if n == 0 {
		return ""
	}
	return text.Count(n, noun) + after
}

func withoutEmpty(parts ...string) []string {
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

func (s *Summary) extent() string {
	var parts []string
	found, affected := 0, 0
	for _, like := range s.findings {
		if !like.stopsThePlan() && !like.isAboutAccess() {
			found += len(like.all)
		}
	}
	for _, root := range s.report.Roots {
		if !root.Untouched {
			affected++
		}
	}
	if found > 0 {
		parts = append(parts, text.Count(found, "finding")+".")
	}
	if n := len(s.unknowns); n > 0 {
		parts = append(parts, text.Count(n, "unknown")+".")
	}
	return strings.Join(append(parts, fmt.Sprintf("%d of %s affected.", affected, text.Count(s.report.Total, "root"))), " ")
}
