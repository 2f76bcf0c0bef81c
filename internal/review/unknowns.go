package review

import (
	"cmp"
	"math"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// likeUnknowns holds unknowns that differ only in what they name, and what hangs on them.
type likeUnknowns struct {
	all []change.Unknown
	// own counts the instances that the edits themselves may change, and downstream holds those that only follow.
	own int
	// sure counts those of them that are certain to change in some way.
	sure       int
	downstream []*change.Planned
	runs       runs // of the second kind
	// isNamedBefore says that those all hang on an earlier unknown too.
	isNamedBefore bool
}

// likeUnknowns puts first those that no action names, as nothing else shows them, and then those on which most hangs.
func (r *Report) likeUnknowns() (all []*likeUnknowns) {
	byID := map[string]*likeUnknowns{}
	for _, group := range findings.Grouped(r.unknownsToSay(), likeness) {
		all = append(all, &likeUnknowns{all: group})
		for _, u := range group {
			byID[u.ID] = all[len(all)-1]
		}
	}
	hang := func(actions func(*change.Plan) []*change.Planned, takes func(*likeUnknowns, *change.Planned) bool) {
		for _, root := range r.Roots {
			for _, p := range root.Plans {
				for _, a := range actions(p) {
					for _, same := range findings.Grouped(a.Unknowns, func(u change.Unknown) string { return byID[u.ID].all[0].ID }) {
						if like := byID[same[0].ID]; takes(like, a) {
							like.add(a, runOf(root, p.Environment))
						}
					}
				}
			}
		}
	}
	hang(func(p *change.Plan) []*change.Planned { return p.Changes }, func(*likeUnknowns, *change.Planned) bool { return true })
	// A module or a provider that only follows is named where no resource is.
	hang(func(p *change.Plan) []*change.Planned { return p.Others }, func(like *likeUnknowns, a *change.Planned) bool {
		return a.Downstream && like.own == 0 && (len(like.downstream) == 0 || like.downstream[0].Address.Kind != addrs.Resource)
	})
	slices.SortStableFunc(all, func(a, b *likeUnknowns) int { return cmp.Compare(b.weight(), a.weight()) })
	named := map[*change.Planned]bool{}
	for _, like := range all {
		like.isNamedBefore = !slices.ContainsFunc(like.downstream, func(a *change.Planned) bool { return !named[a] })
		for _, a := range like.downstream {
			named[a] = true
		}
	}
	return all
}

// likeness is equal for unknowns of which one sentence holds.
func likeness(u change.Unknown) string {
	if u.NewVersion {
		return u.ID
	}
	return u.Summary.Words() + u.Remedy.String()
}

func (like *likeUnknowns) add(a *change.Planned, in run) {
	if a.Downstream {
		like.downstream = append(like.downstream, a)
		like.runs = like.runs.with(in)
		return
	}
	like.own++
	if a.SurelyChanges {
		like.sure++
	}
}

func (like *likeUnknowns) weight() int { return cmp.Or(like.own+len(like.downstream), math.MaxInt) }

func (s *Summary) notKnown(l Limits) []Section {
	sections := section("Not known", s.unknowns, l.Unknowns, func(like *likeUnknowns) Entry {
		return Entry{Text: like.subject(l).Then(like.consequence(l)).Then(text.Sentencef(" ")).Then(like.all[0].Remedy)}
	})
	broken := slices.DeleteFunc(slices.Clone(s.report.Roots), func(root *change.Root) bool { return !root.Untouched })
	if len(broken) > 0 {
		names := text.List(broken, max(l.Names, 1), ", ", func(root *change.Root) text.Sentence { return text.Sentencef("%s", root.Dir) })
		sections = append(sections, Section{Entries: []Entry{{Text: text.Sentencef("Broken before this change, and not analysed: ").Then(names).Then(text.Sentencef("."))}}})
	}
	return sections
}

func (like *likeUnknowns) subject(l Limits) text.Sentence {
	subject := like.all[0].Summary
	if like.all[0].Range != nil {
		subject = subject.Then(text.Sentencef(" (%s)", like.all[0].Location))
	}
	if len(like.all) > 1 {
		subject = subject.Then(text.Sentencef("; likewise ")).Then(text.List(like.all[1:], max(l.Names-1, 1), ", ", func(u change.Unknown) text.Sentence {
			if u.Name == like.all[0].Name && u.Range != nil {
				return text.Sentencef("at %s", u.Location)
			}
			return text.Sentencef("%s", Linked{u.Name, u.Location})
		}))
	}
	return subject.Then(text.Sentencef("."))
}

// consequence says how much hangs on the unknowns. It names the instances that no row shows, the gravest first.
func (like *likeUnknowns) consequence(l Limits) (s text.Sentence) {
	if n := like.own - like.sure; n > 0 || like.isNamedBefore && len(like.downstream) > 0 {
		s = text.Sentencef(" That leaves " + text.Count(cmp.Or(n, len(like.downstream)), "action") + " only possible.")
	}
	if like.isNamedBefore {
		return s
	}
	gravity := func(a *change.Planned) int {
		_, holdsData := tables.HoldsData(a.Address.Type)
		switch {
		case a.Action.Destroys() && holdsData:
			return 0
		case a.Action.Destroys():
			return 1
		}
		return 2
	}
	var blocks []string
	for _, block := range findings.Grouped(slices.SortedStableFunc(slices.Values(like.downstream), func(a, b *change.Planned) int { return gravity(a) - gravity(b) }),
		func(a *change.Planned) string { return a.Address.Unkeyed().String() }) {
		blocks = append(blocks, block[0].Address.Unkeyed().String())
	}
	where := ""
	if n := len(like.runs.byRoot()); n > 1 {
		where = " in " + text.Count(n, "root")
	}
	how := " may change with it"
	if !slices.ContainsFunc(like.downstream, func(a *change.Planned) bool { return !a.EveryPlan }) {
		how = " may change with or without these edits"
	}
	s = s.Then(text.Sentencef(" " + text.Count(len(like.downstream), "instance") + where + how))
	if named := min(l.Names/2, len(blocks)); named == len(blocks) {
		s = s.Then(text.Sentencef(": ")).Then(text.Names(blocks, named))
	} else if named > 0 {
		s = s.Then(text.Sentencef(", such as ")).Then(text.Names(blocks[:named], named))
	}
	return s.Then(text.Sentencef("."))
}
