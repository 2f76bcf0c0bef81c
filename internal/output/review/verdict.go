package review

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/text"
)

// counts holds how many instances of resources get each verb.
type counts map[string]int

func countsOf(lines []*line) counts {
	c := counts{}
	for _, l := range lines {
		if l.Address.Kind == addrs.Resource {
			c[l.verb()] += len(l.addresses)
		}
	}
	return c
}

// String returns "1 to destroy, 2 to update; possibly 1 to replace", or "" for none.
func (c counts) String() string {
	var certain, possible []string
	for _, verb := range verbs {
		if bare, isPossible := strings.CutPrefix(verb, "may "); c[verb] > 0 && isPossible {
			possible = append(possible, strconv.Itoa(c[verb])+" to "+bare)
		} else if c[verb] > 0 {
			certain = append(certain, strconv.Itoa(c[verb])+" to "+verb)
		}
	}
	if len(possible) == 0 {
		return strings.Join(certain, ", ")
	}
	return strings.TrimPrefix(strings.Join(certain, ", ")+"; possibly "+strings.Join(possible, ", "), "; ")
}

// verdict returns the one line that sums up: the plans, then what else needs attention and how far it goes.
func (s *summary) verdict() (plans, rest string) {
	if len(s.Roots)+len(s.Unaccounted) == 0 {
		return "Nothing is affected.", "Compared " + text.Count(s.Total, "root") + "."
	}
	total, modules, providers := counts{}, 0, 0
	for _, root := range s.Roots {
		for _, p := range root.Plans {
			lines, _ := linesOf(s.Report, root, p)
			for verb, n := range countsOf(lines) {
				total[verb] += n
			}
			for _, other := range p.Others {
				if other.Address.Kind == addrs.Provider {
					providers++
				} else {
					modules++
				}
			}
		}
	}
	var needs []string
	need := func(n int, noun, after string) {
		if n > 0 {
			needs = append(needs, text.Count(n, noun)+after)
		}
	}
	need(len(s.errors), "new error", "")
	need(s.unreadRoots, "root", " not analysed")
	need(len(s.unread)-s.unreadRoots, "environment", " not analysed")
	need(len(s.Unaccounted), "changed file", " that no root is known to read")
	need(modules, "unresolved module", " that may change")
	need(providers, "provider configuration", " changed")
	isBlind := len(needs) > 0 || slices.ContainsFunc(s.findings, isBlocking)
	need(len(s.findings), "finding", "")
	need(len(s.versions), "provider", " with a new version or constraint")

	plans, onlyMoves := total.String(), len(total) == min(total["move"], 1)+min(total["may move"], 1)
	switch {
	case !onlyMoves:
	case isBlind:
		plans, needs = strings.Join(needs, ", "), nil
		rest = "No other change is known. "
		if len(total) > 0 {
			rest = "Besides: " + total.String() + ". "
		}
	default:
		plans = strings.TrimSuffix("No resource changes; "+plans, "; ")
	}
	if len(needs) > 0 {
		rest = strings.Join(needs, ", ") + ". "
	}
	rest += fmt.Sprintf("%d of %s affected.", len(s.Roots)-s.unreadRoots, text.Count(s.Total, "root"))
	return strings.ToUpper(plans[:1]) + plans[1:] + ".", rest
}

// isBlocking reports whether a finding means that no real plan will look like ours.
func isBlocking(f *repeated[*findings.Finding]) bool {
	return slices.Contains([]findings.Kind{findings.Cycle, findings.Undeclared, findings.Backend}, f.first.Kind)
}
