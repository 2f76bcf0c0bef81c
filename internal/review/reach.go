package review

import (
	"fmt"
	"slices"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/system/access"
	"github.com/refgraph/refgraph/internal/text"
)

// A Reach is the answer to a question about access, in the order in which to read it.
type Reach struct{ *access.Answer }

// Verdict returns the one line that sums up. It holds no name.
func (r Reach) Verdict() string {
	exposed, privileged := map[string]bool{}, map[string]bool{}
	for _, e := range r.Entries {
		if subject := findings.SubjectOf(e); e.Exposed {
			exposed[subject.Root+subject.Name] = true
		} else if e.Privileged {
			privileged[subject.Root+subject.Name] = true
		}
	}
	line := "Nothing that could be read allows it"
	switch {
	case len(r.Entries) == 1:
		line = "1 entry"
	case len(r.Entries) > 0:
		line = fmt.Sprint(len(r.Entries), " entries")
	case len(r.Unknowns) == 0 && r.Diagnostics.Complete():
		line = "Nothing in the configuration allows it"
	}
	line += ", in " + text.Count(r.Roots, "root") + "."
	if len(exposed) > 0 {
		line += fmt.Sprint(" ", len(exposed), " exposed.")
	}
	if len(privileged) > 0 {
		line += fmt.Sprint(" ", len(privileged), " privileged.")
	}
	if slices.ContainsFunc(r.Entries, func(e *access.Entry) bool { return e.OnlyAssumed }) {
		line += " That holds if each unit runs the source that is in the repository."
	}
	return line
}

// Sections lists the entries under their targets, with like targets together, and then what is not known.
func (r Reach) Sections() (sections []Section) {
	type target struct {
		access.Party
		sources []Entry
	}
	var targets []target
	for _, entries := range findings.Grouped(r.Entries, func(e *access.Entry) string { return e.To.Root + "\x00" + e.To.Name }) {
		targets = append(targets, target{entries[0].To, r.sources(entries)})
	}
	for _, like := range findings.Grouped(targets, func(t target) string { return t.Root + words(t.sources) }) {
		var parties []access.Party
		for _, t := range like {
			parties = append(parties, t.Party)
		}
		sections = append(sections, Section{findings.Parties(parties, len(parties)).Then(r.where(parties[0], "")), like[0].sources})
	}
	sections = append(sections, section("Not known", findings.Grouped(r.Unknowns, func(u change.Unknown) string { return u.Summary.Words() + u.Remedy.String() }),
		Unlimited.Unknowns, func(like []change.Unknown) Entry {
			return Entry{Text: (&likeUnknowns{all: like}).subject(Limits{Names: maxLikeUnknowns}).Then(text.Sentencef(" ")).Then(like[0].Remedy)}
		})...)
	remark := text.Sentencef("Not weighed: organisation policies, permission boundaries, and whatever lies outside the repository.")
	if r.FromAnyone > 0 {
		remark = text.Sentencef(text.Count(r.FromAnyone, "permission")+" for anyone also: see %s. ", "--from anyone").Then(remark)
	}
	return append(sections, Section{Entries: []Entry{{Text: remark}}})
}

const maxLikeUnknowns = 5

// words is equal for entries that say the same.
func words(entries []Entry) (all string) {
	for _, e := range entries {
		all += e.Label + e.Text.String() + words(e.Below) + "\n"
	}
	return all
}

// sources lists who reaches one thing. What is alike in several environments is said once.
func (r Reach) sources(entries []*access.Entry) (all []Entry) {
	inRanges := map[string][]access.Party{}
	rangeOf := func(e *access.Entry, name string) string { return fmt.Sprint(name, e.Allows, e.Environment) }
	ranges := map[string]bool{}
	for _, e := range entries {
		ranges[rangeOf(e, e.From.Name)] = true
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(e *access.Entry) bool {
		key := rangeOf(e, e.Within)
		isFolded := e.Within != "" && ranges[key] && (len(e.Unknowns) == 0 || e.OnlyAssumed)
		if isFolded {
			inRanges[key] = append(inRanges[key], e.From)
		}
		return isFolded
	})
	for _, like := range findings.Grouped(entries, func(e *access.Entry) string {
		return fmt.Sprint(e.From.Root, e.From.Block(), e.Kind, e.Allows, e.Conditions, e.Certainty(), e.OnlyAssumed, e.Exposed)
	}) {
		var from, via, runAs, inRange []access.Party
		var environments []string
		for _, e := range like {
			from, via, runAs = append(from, e.From), append(via, e.Via...), append(runAs, e.RunAs...)
			inRange = append(inRange, inRanges[rangeOf(e, e.From.Name)]...)
			environments = append(environments, e.Environment)
		}
		entry := r.source(like[0], from, environments)
		entry.Below = slices.Concat(below("used by ", runAs), below("which holds ", inRange), rules(via))
		all = append(all, entry)
	}
	return all
}

func (r Reach) source(e *access.Entry, from []access.Party, environments []string) Entry {
	entry := Entry{Text: text.Sentencef(findings.Possibly(e) + "from ").Then(findings.Parties(from, len(from))).Then(r.where(e.From, e.To.Root))}
	entry.Text = entry.Text.Then(text.Sentencef(": ")).Then(text.Names(e.Allows, len(e.Allows))).Then(findings.Conditions(e, Unlimited.Names))
	slices.Sort(environments)
	if environments = slices.Compact(environments); len(environments) < len(r.Environments) && environments[0] != roots.DefaultEnvironment {
		entry.Text = entry.Text.Then(text.Sentencef(", in ")).Then(text.Names(environments, len(environments)))
	}
	if e.Exposed {
		entry.Label, entry.Grave = string(findings.Exposed), true
	} else if e.Privileged {
		entry.Label, entry.Grave = string(findings.Privileged), true
	}
	return entry
}

// where names a party's root, unless it goes without saying.
func (r Reach) where(p access.Party, obvious string) text.Sentence {
	if r.Roots < 2 || p.Root == "" || p.Root == obvious {
		return text.Sentence{}
	}
	return text.Sentencef(" (%s)", p.Root)
}

func below(lead string, parties []access.Party) []Entry {
	if len(parties) == 0 {
		return nil
	}
	return []Entry{{Text: text.Sentencef(lead).Then(findings.Parties(parties, len(parties)))}}
}

// rules gives each block that an entry rests on, with its line.
func rules(via []access.Party) []Entry {
	if len(via) == 0 {
		return []Entry{{Text: text.Sentencef("via the cloud's default rules")}}
	}
	blocks := findings.Grouped(via, func(p access.Party) string { return p.Root + ":" + p.Block() })
	return []Entry{{Text: text.Sentencef("via ").Then(text.List(blocks, len(blocks), ", ", func(block []access.Party) text.Sentence {
		return findings.Parties(block, 1).Then(at(block[0].Location))
	}))}}
}
