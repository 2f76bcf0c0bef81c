package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/text"
)

// firstCauses returns the causes of an action or, where it only follows another instance's, those of that.
func firstCauses(a *change.Planned, byAddress map[string]*change.Planned) []*change.Edit {
	for range len(byAddress) { // a cycle must end
		isOwn := func(edit *change.Edit) bool { return edit.Ref.Object.Overlaps(a.Address) }
		if len(a.Follows) == 0 || slices.ContainsFunc(a.Causes, isOwn) || byAddress[a.Follows[0].String()] == nil {
			break
		}
		a = byAddress[a.Follows[0].String()]
	}
	return a.Causes
}

// byPlace sorts edits, and keeps one for each place. It reuses its argument.
func byPlace(edits []*change.Edit) []*change.Edit {
	slices.SortStableFunc(edits, comparePlaces)
	return slices.CompactFunc(edits, samePlace)
}

func comparePlaces(a, b *change.Edit) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
}

func samePlace(a, b *change.Edit) bool { return comparePlaces(a, b) == 0 }

// isOwn reports whether the row has causes, and all are in the blocks of its instances.
func (r *row) isOwn() bool {
	return len(r.causes) > 0 && !slices.ContainsFunc(r.causes, func(edit *change.Edit) bool {
		return !slices.ContainsFunc(r.instances, func(a *change.Planned) bool { return edit.Ref.Object.Overlaps(a.Address) })
	})
}

// causeKey is equal for rows with one cause. Edits of the instances' own blocks
// in one file are one, and so are those of one object.
func (r *row) causeKey() string {
	if r.isOwn() {
		return fmt.Sprint(r.causes[0].File, r.causes[0].InBase, r.EveryPlan)
	}
	var objects []string
	for _, edit := range r.causes {
		objects = append(objects, edit.File+config.NameOf(edit.Ref.Object).String())
	}
	return fmt.Sprint(slices.Compact(objects))
}

// why returns the end of a row's sentence, which gives its causes.
func (r *row) why(l Limits) text.Sentence {
	switch {
	case len(r.causes) == 0:
		return text.Sentence{}
	case r.isOwn():
		return text.Sentencef(" (%s)", r.causes[0].Location)
	}
	return text.Sentencef(" (").Then(describeCauses(r.causes, l)).Then(text.Sentencef(")"))
}

// maxCauses is how many edits are named for one action.
const maxCauses = 3

func describeCauses(edits []*change.Edit, l Limits) text.Sentence {
	limit := max(min(l.Names-1, maxCauses), 1)
	if l == Unlimited {
		limit = l.Names
	}
	// One value may be edited in the var file of each environment.
	alike := findings.Grouped(withoutEchoes(edits), func(edit *change.Edit) string {
		if isPassedOn(edit) {
			return fmt.Sprintf("%p", edit.Through.Edits[0]) // by however many outputs it arrives
		}
		return describeEdit(edit).String()
	})
	return text.List(alike, limit, "; ", func(same []*change.Edit) text.Sentence {
		edit := same[0]
		if !isPassedOn(edit) {
			places := text.List(same, max(limit, 2), ", ", func(edit *change.Edit) text.Sentence { return text.Sentencef("%s", edit.Location) })
			return describeEdit(edit).Then(text.Sentencef(" at ")).Then(places)
		}
		upstream := describeCauses(byPlace(slices.Clone(edit.Through.Edits)), Limits{Names: 2})
		return upstream.Then(text.Sentencef(", through %s of %s", edit.Through.Output, edit.Through.Dir))
	})
}

// withoutEchoes leaves out what arrives from another root for edits that are among the causes themselves.
func withoutEchoes(edits []*change.Edit) []*change.Edit {
	isNews := func(origin *change.Edit) bool {
		return !slices.ContainsFunc(edits, func(edit *change.Edit) bool { return !isPassedOn(edit) && samePlace(edit, origin) })
	}
	return slices.DeleteFunc(slices.Clone(edits), func(edit *change.Edit) bool { return isPassedOn(edit) && !slices.ContainsFunc(origins(edit), isNews) })
}

func isPassedOn(edit *change.Edit) bool { return edit.Through != nil && len(edit.Through.Edits) > 0 }

// origins returns the edits from which one comes, through however many roots.
func origins(edit *change.Edit) (found []*change.Edit) {
	seen := map[*change.Edit]bool{edit: true}
	for queue := []*change.Edit{edit}; len(queue) > 0; queue = queue[1:] {
		if !isPassedOn(queue[0]) {
			found = append(found, queue[0])
			continue
		}
		for _, upstream := range queue[0].Through.Edits {
			if !seen[upstream] {
				seen[upstream] = true
				queue = append(queue, upstream)
			}
		}
	}
	return found
}

// describeEdit says what was edited, and how.
func describeEdit(edit *change.Edit) text.Sentence {
	if edit.Through != nil {
		return text.Sentencef("%s of %s "+string(edit.Action), edit.Through.Output, edit.Through.Dir)
	}
	return text.Sentencef("%s "+whatWasDone(edit), edit.LocalName())
}

func whatWasDone(edit *change.Edit) string {
	switch {
	case edit.Part == "" || edit.Part == "value": // of a var file, which its place shows
		return string(edit.Action)
	case strings.HasSuffix(edit.Part, "ed"):
		return edit.Part
	case edit.Action != syntaxdiff.Changed:
		return string(edit.Action) + " in " + edit.Part
	}
	return edit.Part + " changed"
}

// sharedCause is equal for rows under one cause that is worth a line of its own.
func (r *row) sharedCause() string {
	if len(r.causes) == 0 || r.isOwn() {
		return fmt.Sprintf("%p", r)
	}
	return fmt.Sprint(r.Downstream, r.causeKey())
}
