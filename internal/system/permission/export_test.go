package permission

import (
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/system"
)

// A Request is a user's call on a bucket or an object. Its Team, unless it is empty, is the value of the only key of a condition.
type Request struct{ Principal, Action, Resource, Team string }

// Rules are those that some entries are made of.
type Rules []*rule

// Answer returns the rules of a model's entries.
func Answer(m *Model) (all Rules) {
	for _, entry := range m.Accesses().Entries {
		all = append(all, m.entries[entry]...)
	}
	return all
}

// Difference returns the rules that Compare describes.
func Difference(base, head *Model, key system.Key) (gained, lost Rules) {
	d := differenceOf(base, head, key)
	return d.gained, d.lost
}

// Holds reports whether one of the rules has a request.
func (all Rules) Holds(q Request) bool {
	fits := func(s set, text string) bool {
		return !slices.ContainsFunc(s, func(p *pattern) bool { return !globCovers(p.whole(), text) })
	}
	fails := func(c *condition) bool {
		if q.Team == "" {
			return !c.test.negated && !c.test.ifExists
		}
		return c.test.negated == slices.ContainsFunc(c.values, func(v text) bool { return globCovers(v.spelt, q.Team) })
	}
	return slices.ContainsFunc(all, func(r *rule) bool {
		isIn := fits(r.action, strings.ToLower(q.Action)) && fits(r.to, "s3:"+q.Resource) && fits(r.from, "iam:user/"+q.Principal)
		return isIn && !slices.ContainsFunc(r.when, fails) && !Rules(r.except).Holds(q)
	})
}
