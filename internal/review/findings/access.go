package findings

import (
	"fmt"
	"slices"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/access"
	"github.com/refgraph/refgraph/internal/text"
)

// AddAccess adds a finding for each block that a change exposes, and each that it makes privileged.
func AddAccess(entries []*access.Entry, affected []*change.Root, found map[*change.Root][]*Finding) {
	grave := slices.DeleteFunc(slices.Clone(entries), func(e *access.Entry) bool { return !IsGrave(e) })
	for _, group := range Grouped(grave, func(e *access.Entry) string {
		subject := SubjectOf(e)
		return fmt.Sprint(e.Exposed, e.Environment, e.Certainty(), subject.Root, subject.Block(), e.Conditions)
	}) {
		f, root := accessFinding(group), blamed(group[0], affected)
		found[root] = f.addTo(found[root], &change.Environment{Name: group[0].Environment})
		slices.SortStableFunc(found[root], gravestFirst)
	}
}

// IsGrave reports whether an entry is a finding.
func IsGrave(e *access.Entry) bool { return e.Change == access.Gained && (e.Exposed || e.Privileged) }

// SubjectOf returns what is exposed, or who is privileged.
func SubjectOf(e *access.Entry) access.Party {
	if e.Exposed {
		return e.To
	}
	return e.From
}

// blamed returns the affected root that holds the changed rule, or else the subject.
func blamed(e *access.Entry, affected []*change.Root) *change.Root {
	planned := slices.DeleteFunc(slices.Clone(e.Via), func(p access.Party) bool { return !p.Planned })
	for _, p := range slices.Concat(planned, []access.Party{SubjectOf(e), e.From, e.To}, e.Via) {
		if i := slices.IndexFunc(affected, func(r *change.Root) bool { return r.Dir == p.Root }); i >= 0 {
			return affected[i]
		}
	}
	return affected[0]
}

func accessFinding(group []*access.Entry) *Finding {
	first := group[0]
	subject := SubjectOf(first)
	place := subject
	if len(first.Via) > 0 {
		place = first.Via[0]
	}
	f := &Finding{Kind: Privileged, Object: subject.Addr.Unkeyed(), Location: place.Location}
	if subject.Root == "" {
		f.Object = place.Addr.Unkeyed()
	}
	var from, to []access.Party
	var allows []string
	for _, e := range group {
		from, to = append(from, e.From), append(to, e.To)
		allows = append(allows, e.Allows...)
	}
	f.Summary = text.Sentencef(Possibly(first)).Then(Parties(from, namesInAFinding)).Then(text.Sentencef(" → ")).Then(Allowance(to, allows, first, namesInAFinding))
	f.Advice = text.Sentencef("Unless it must administer all that, grant only the actions and resources that it needs.")
	if first.Exposed {
		f.Kind = Exposed
		f.Advice = text.Sentencef("Unless it is meant to be public, narrow who is let in.")
	}
	return f
}

const namesInAFinding = 4

// Possibly returns the start of a sentence about an entry that is not certain, and else nothing.
// An answer to a question says once what it assumes.
func Possibly(e *access.Entry) string {
	isSaidOnce := e.OnlyAssumed && e.Change == ""
	if len(e.Unknowns) == 0 || isSaidOnce {
		return ""
	}
	return "possibly "
}

// Allowance says what is allowed to which things, under the conditions of an entry.
func Allowance(to []access.Party, allows []string, like *access.Entry, limit int) text.Sentence {
	s := Parties(to, limit)
	var distinct []string
	for _, allowed := range allows {
		if !slices.Contains(distinct, allowed) {
			distinct = append(distinct, allowed)
		}
	}
	if len(distinct) > 0 {
		s = s.Then(text.Sentencef(": ")).Then(text.Names(distinct, max(limit, 1)))
	}
	return s.Then(Conditions(like, limit))
}

// Conditions returns the end of a sentence that gives an entry's.
func Conditions(e *access.Entry, limit int) text.Sentence {
	if len(e.Conditions) == 0 {
		return text.Sentence{}
	}
	conditions := text.Names(e.Conditions, max(limit/2, 1))
	if e.Kind == system.Network { // whose conditions are all our own words
		conditions = text.Sentencef(text.Some(e.Conditions, len(e.Conditions), "; "))
	}
	return text.Sentencef(" (").Then(conditions).Then(text.Sentencef(")"))
}

// Parties names some, with the instances of one block counted where they do not fit.
func Parties(all []access.Party, limit int) text.Sentence {
	var distinct []access.Party
	for _, same := range Grouped(all, func(p access.Party) string { return p.Name }) {
		distinct = append(distinct, same[0])
	}
	blocks := Grouped(distinct, func(p access.Party) string { return p.Block() })
	return text.List(blocks, max(limit, 1), ", ", func(block []access.Party) text.Sentence {
		switch name := block[0].Name; {
		case len(block) > 1:
			return text.Sentencef("%s ×"+fmt.Sprint(len(block)), block[0].Block())
		case block[0].Root == "" && name == system.Internet:
			return text.Sentencef("Internet")
		case block[0].Root == "" && name == system.Anyone:
			return text.Sentencef(system.Anyone)
		}
		return text.Sentencef("%s", block[0].Name)
	})
}
