package findings

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/text"
)

// Handovers finds the resources that leave one root for another, and what their hand-over still lacks.
type Handovers struct {
	Places change.Places
	// NoValues keeps ids out of the import blocks.
	NoValues bool
	// OneEnvironment says that the review leaves out the others.
	OneEnvironment bool

	found map[string][]*Finding // by the root that each is about
}

// Match is a [change.Matcher].
func (h *Handovers) Match(leaving, entering []*change.Candidate) (all []*change.Handover) {
	h.found = map[string][]*Finding{}
	matched := match(leaving, entering)
	for _, x := range matched {
		all = append(all, &change.Handover{From: x.old.End, To: x.new.End, Complete: x.isComplete(), IDFits: x.id == idFits})
	}
	staying := newLeftBehind(leaving, matched)
	for _, between := range Grouped(matched, func(x *pairing) string { return x.old.Dir + "\x00" + x.new.Dir }) {
		giver, taker := between[0].old.Dir, between[0].new.Dir
		if open := keep(between, (*pairing).lacksBlock); len(open) > 0 {
			h.found[giver] = append(h.found[giver], h.unannounced(open, staying))
		}
		if wrong := keep(between, (*pairing).hasWrongID); len(wrong) > 0 {
			h.found[taker] = append(h.found[taker], h.wrongIDs(wrong))
		}
	}
	return all
}

func keep[T any](all []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !test(item) })
}

func (x *pairing) isComplete() bool   { return x.isAnnounced() && !x.hasWrongID() && !x.isOneOfSeveral }
func (x *pairing) hasWrongID() bool   { return x.id == idIsOther || x.id == idIsEmpty }
func (x *pairing) lacksRemoved() bool { return !x.old.Announced && x.old.Action.Action != plan.Forget }
func (x *pairing) lacksImport() bool  { return x.new.Action.Reason != plan.Imported }
func (x *pairing) lacksBlock() bool   { return x.lacksRemoved() || x.lacksImport() }

// about starts a finding about one end of some pairings.
func (h *Handovers) about(pairs []*pairing, end func(*pairing) *profile) *Finding {
	f := &Finding{Kind: Renamed, Object: end(pairs[0]).Address.Unkeyed(), Location: h.Places.At(pairs[0].new.Instance.Object.Range, false), crossesRoots: true}
	for _, x := range pairs {
		f.Instances = append(f.Instances, end(x).Address)
		f.Environments = append(f.Environments, end(x).Environment)
	}
	f.Instances = distinct(f.Instances)
	slices.Sort(f.Environments)
	f.Environments = slices.Compact(f.Environments)
	return f
}

func oldEnd(x *pairing) *profile { return x.old }
func newEnd(x *pairing) *profile { return x.new }

// some names the first of some instances, and counts the others.
func some(instances []addrs.Object) text.Sentence {
	return text.List(instances, 2, ", ", func(o addrs.Object) text.Sentence { return text.Sentencef("%s", o) })
}

// unannounced is the one finding about all that goes between two roots and lacks a block.
func (h *Handovers) unannounced(open []*pairing, staying leftBehind) *Finding {
	f := h.about(open, oldEnd)
	giver, taker := open[0].old.Dir, open[0].new.Dir
	seem, them := "seem", "them"
	if len(f.Instances) == 1 {
		seem, them = "seems", "it"
	}
	f.Summary = some(f.Instances).Then(text.Sentencef(" "+seem+" to go from the root %s to %s, with no ", giver, taker))
	destroyed, created := keep(open, (*pairing).lacksRemoved), keep(open, (*pairing).lacksImport)
	switch {
	case len(created) == 0:
		f.Summary = f.Summary.Then(text.Sentencef("removed block"))
		f.Advice = text.Sentencef("An apply of %s destroys what %s imports.", giver, taker)
	case len(destroyed) == 0:
		f.Summary = f.Summary.Then(text.Sentencef("import block"))
		f.Advice = text.Sentencef("An apply of %s creates "+them+" a second time, or fails.", taker)
	default:
		f.Summary = f.Summary.Then(text.Sentencef("removed and import blocks"))
		f.Advice = text.Sentencef("The plans destroy " + them + " and create " + them + " anew.")
	}
	f.Advice = f.Advice.Then(differences(open))
	if slices.ContainsFunc(open, func(x *pairing) bool { return x.isOneOfSeveral }) {
		f.Advice = f.Advice.Then(text.Sentencef(" Nothing says in which environments %s is run: give it var files, or name them in %s.", taker, roots.SettingsFile))
	}
	imports, lacksID := h.importBlocks(created)
	f.Fix = slices.Concat(h.removedBlocks(destroyed, staying), imports)
	f.Advice = f.Advice.Then(text.Sentencef(" To hand " + them + " over, add these blocks"))
	if lacksID {
		f.Advice = f.Advice.Then(text.Sentencef(", and fill in each empty id from the state of %s", giver))
	}
	f.Advice = f.Advice.Then(text.Sentencef("."))
	return f
}

// differences warns of the instances that no import would keep.
func differences(pairs []*pairing) text.Sentence {
	others := Grouped(keep(pairs, func(x *pairing) bool { return len(x.otherObject) > 0 }), func(x *pairing) string { return x.new.Address.String() })
	if len(others) == 0 {
		return text.Sentence{}
	}
	list := text.List(others, maxListed, "; ", func(same []*pairing) text.Sentence {
		return text.Sentencef("%s has another ", same[0].new.Address).Then(text.Names(same[0].otherObject, maxListed))
	})
	return text.Sentencef(" In %s, ", pairs[0].new.Dir).Then(list).Then(text.Sentencef(": mend that, or it is replaced even so."))
}

func (h *Handovers) wrongIDs(wrong []*pairing) *Finding {
	f := h.about(wrong, newEnd)
	giver := wrong[0].old.Dir
	f.Location = h.Places.At(wrong[0].new.Import, false)
	f.Summary = text.Sentencef("What %s hands over has another id than the import of ", giver).Then(some(f.Instances))
	f.Advice = text.Sentencef("The import fails, or takes another object and leaves this one unmanaged. Take the id from the state of %s.", giver)
	if !slices.ContainsFunc(wrong, func(x *pairing) bool { return x.id != idIsEmpty }) {
		f.Summary = text.Sentencef("The id is empty in the import of ").Then(some(f.Instances))
		f.Advice = text.Sentencef("The plan fails. Take each id from the state of %s.", giver)
	} else if id := wrong[0].printableID(); id != "" && len(wrong) == 1 && !h.NoValues {
		f.Advice = text.Sentencef("The import fails, or takes another object and leaves this one unmanaged. Its id is %s.", id)
	}
	return f
}

// AddTo puts the findings in the place of those that take the same instances for lost.
func (h *Handovers) AddTo(affected []*change.Root, found map[*change.Root][]*Finding) {
	if len(h.found) == 0 && !slices.ContainsFunc(affected, handsOver) {
		return
	}
	for _, root := range affected {
		found[root] = slices.DeleteFunc(found[root], func(f *Finding) bool { return f.Kind != Protected && f.isOnlyAboutHandovers(root) })
		for _, f := range found[root] {
			if f.isOnlyAboutHandovers(root) {
				f.Fix = nil
				f.Advice = text.Sentencef("It seems to go to another root, and is kept once it is handed over.")
			}
		}
		found[root] = append(found[root], h.found[root.Dir]...)
		slices.SortStableFunc(found[root], gravestFirst)
	}
}

func handsOver(root *change.Root) bool {
	return slices.ContainsFunc(root.Plans, func(p *change.Plan) bool { return slices.ContainsFunc(p.Changes, (*change.Planned).IsHandedOn) })
}

// isOnlyAboutHandovers reports whether a finding is about deletions, and all of those go to another root.
func (f *Finding) isOnlyAboutHandovers(root *change.Root) bool {
	isAboutAny := false
	for _, p := range root.Plans {
		if !slices.Contains(f.Environments, p.Environment) {
			continue
		}
		isAboutEnvironment := f.Kind == Removed && f.Object.Kind == addrs.File
		for _, a := range p.Actions() {
			if !f.Explains(a) && !isAboutEnvironment {
				continue
			}
			if a.Handover == nil || a.Action != plan.Delete {
				return false
			}
			isAboutAny = true
		}
	}
	return isAboutAny
}
