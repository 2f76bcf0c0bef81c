package review

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// A row is one action on like instances, in the runs that share it.
type row struct {
	*change.Planned // the first
	verb            verb
	instances       []*change.Planned
	runs            runs
	// environment says what became of the runs' environments.
	environment syntaxdiff.Action
	causes      []*change.Edit // in any of the runs
	details     []text.Sentence
}

// A verb is what a row says of its instances.
type verb string

const (
	abandon         verb = "abandon" // no plan will do it, as its root or environment is gone
	destroyOrCreate verb = "may destroy or create"
	updateOrReplace verb = "update or replace" // one of the two is certain
	mayDoEither     verb = "may update or replace"
	mayChange       verb = "may change"
	reconfigure     verb = "reconfigure"
)

// verbs holds them all: the facts and then the maybes, of each the gravest first.
var verbs = []verb{
	"destroy", "replace", abandon, "forget", updateOrReplace, "update", "create", "may destroy", "may replace",
	destroyOrCreate, mayDoEither, "may forget", mayChange, reconfigure, "may update", "may create", "move", "may move",
}

func verbOf(p *change.Plan, a *change.Planned) verb {
	word := string(a.Action)
	switch {
	case p.Action == syntaxdiff.Removed:
		return abandon
	case a.Address.Kind == addrs.Provider:
		return reconfigure
	case a.Action == plan.Update && a.Address.Kind == addrs.ModuleCall:
		return mayChange
	case a.Action == plan.Replace && !a.Certain && a.SurelyChanges:
		return updateOrReplace
	case a.Reason == plan.NoFacts:
		return mayDoEither
	case a.Action == plan.Delete:
		word = "destroy"
	}
	if a.Certain {
		return verb(word)
	}
	return verb("may " + word)
}

func (v verb) rank() int { return slices.Index(verbs, v) }

// destroys reports whether there is a reason to think that the row may destroy, beyond a lack of facts.
func (r *row) destroys() bool {
	isRisky := r.verb == updateOrReplace && r.Reason != plan.NoFacts
	return isRisky || slices.Contains([]verb{"destroy", "replace", "may destroy", "may replace"}, r.verb)
}

// gravity orders rows. Those downstream of an unknown come last, as they can outnumber what the edits do by far.
func (r *row) gravity() int {
	if r.Downstream {
		return len(verbs) + r.verb.rank()
	}
	return r.verb.rank()
}

func (r *row) dataHeld() string {
	noun, _ := tables.HoldsData(r.Address.Type)
	return noun
}

func (r *row) losesData() bool {
	return r.destroys() && !r.Downstream && !r.ForgetsOld && r.dataHeld() != ""
}

// rows returns the actions of all plans, the gravest first, and the runs whose plans hold none.
func (r *Report) rows() (all []*row, unchanged runs) {
	var single []*row
	for _, root := range r.Roots {
		for _, p := range root.Plans {
			ofPlan := r.rowsOf(root, p)
			if len(p.Actions())+len(p.Unread) == 0 {
				unchanged = unchanged.with(runOf(root, p.Environment))
			}
			single = append(single, ofPlan...)
		}
	}
	var shared []*row
	for _, same := range findings.Grouped(single, func(r *row) string { return fmt.Sprint(r.Address, r.Previous, r.signature()) }) {
		for _, other := range same[1:] {
			same[0].runs = same[0].runs.with(other.runs[0])
			same[0].causes = slices.Concat(same[0].causes, other.causes)
		}
		same[0].causes = byPlace(same[0].causes)
		shared = append(shared, same[0])
	}
	for _, like := range findings.Grouped(shared, func(r *row) string { return fmt.Sprint(r.runs, r.signature(), r.kindOfInstance(), r.causeKey()) }) {
		for _, other := range like[1:] {
			like[0].instances = append(like[0].instances, other.Planned)
			like[0].causes = append(like[0].causes, other.causes...)
		}
		like[0].causes = byPlace(like[0].causes)
		all = append(all, like[0])
	}
	slices.SortStableFunc(all, func(a, b *row) int { return a.gravity() - b.gravity() })
	return all, unchanged
}

// rowsOf returns a row for each action of one plan.
func (r *Report) rowsOf(root *change.Root, p *change.Plan) (rows []*row) {
	byAddress, unknownKeys := map[string]*change.Planned{}, map[string]int{}
	for _, a := range p.Actions() {
		byAddress[a.Address.String()] = a
		if a.Reason == plan.UnknownKeys {
			unknownKeys[a.Address.String()]++
		}
	}
	for _, a := range p.Actions() {
		goesOrComes := a.Reason == plan.UnknownKeys && unknownKeys[a.Address.String()] > 1
		if goesOrComes && a.Action == plan.Create {
			continue // the row of its deletion says both
		}
		if a.IsHandedOn() {
			continue // the row in the root that takes it says both
		}
		one := &row{Planned: a, verb: verbOf(p, a), instances: []*change.Planned{a}, runs: runs{runOf(root, p.Environment)}, environment: p.Action}
		if goesOrComes {
			one.verb = destroyOrCreate
		}
		one.details = r.detailsOf(a, r.findingAbout(root, p, a))
		if p.Action == syntaxdiff.Changed && a.Action != plan.Move { // else the heading or the row says why
			one.causes = slices.Clone(firstCauses(a, byAddress))
		}
		rows = append(rows, one)
	}
	return rows
}

// signature is equal for rows that say the same of their instances.
func (r *row) signature() string {
	return fmt.Sprint(r.verb, r.Downstream, r.environment, r.details, isRenamed(r.Planned))
}

// isRenamed reports whether an instance gets another address, and not just another root.
func isRenamed(a *change.Planned) bool {
	return a.Previous != nil && a.Previous.Compare(a.Address) != 0
}

// kindOfInstance keeps apart those that must not share a row, though it would say the same.
func (r *row) kindOfInstance() string {
	if isRenamed(r.Planned) {
		return r.Address.Unkeyed().String() + r.Previous.Unkeyed().String()
	}
	if r.losesData() {
		return r.dataHeld()
	}
	return string(r.Address.Kind)
}

// actions lists some rows under their runs, and in each what has one cause together.
func (s *Summary) actions(rows []*row, l Limits) (sections []Section) {
	shown, left := pick(rows, l.Rows)
	for _, group := range findings.Grouped(shown, func(r *row) string { return fmt.Sprint(r.runs, r.environment) }) {
		section := Section{Heading: s.heading(group[0], l)}
		if group[0].environment == syntaxdiff.Removed {
			section.Entries = []Entry{{Text: text.Sentencef("No plan will destroy these. If it was ever applied, destroy it or move its state first.")}}
		}
		for _, alike := range findings.Grouped(group, (*row).sharedCause) {
			section.Entries = append(section.Entries, entriesOf(alike, l)...)
		}
		sections = append(sections, section)
	}
	if len(left) > 0 {
		sections = append(sections, Section{Entries: []Entry{{Text: text.Sentencef("Not listed: " + countsOf(left).String() + ".")}}})
	}
	return sections
}

func (s *Summary) heading(first *row, l Limits) text.Sentence {
	if s.report.isOnly(first.runs) && first.environment == syntaxdiff.Changed {
		return text.Sentence{}
	}
	note := map[syntaxdiff.Action]string{syntaxdiff.Added: ", new", syntaxdiff.Removed: ", deleted"}[first.environment]
	return first.runs.name(l.Names).Then(text.Sentencef(note))
}

// pick takes rows from each verb in turn, and more of facts and of what destroys, so
// that many of one kind do not hide all of another. Both lists keep their order.
func pick(rows []*row, limit int) (shown, left []*row) {
	turns, taken := map[*row]int{}, map[int]int{}
	for _, r := range rows {
		turns[r] = taken[r.gravity()]
		if r.Certain || r.SurelyChanges {
			turns[r] /= 2
		}
		if r.destroys() {
			turns[r] /= 2
		}
		taken[r.gravity()]++
	}
	isShown := map[*row]bool{}
	for _, r := range slices.SortedStableFunc(slices.Values(rows), func(a, b *row) int { return turns[a] - turns[b] })[:min(len(rows), limit)] {
		isShown[r] = true
	}
	for _, r := range rows {
		if isShown[r] {
			shown = append(shown, r)
		} else {
			left = append(left, r)
		}
	}
	return shown, left
}

// entriesOf says the cause of some rows once.
func entriesOf(alike []*row, l Limits) (entries []Entry) {
	isShared := len(alike) > 1
	var causes []*change.Edit
	for _, r := range alike {
		entry := Entry{Label: string(r.verb), Grave: r.destroys(), Text: r.subject(l)}
		if !isShared {
			entry.Text = entry.Text.Then(r.why(l))
		}
		entries = append(entries, entry)
		causes = append(causes, r.causes...)
	}
	if isShared {
		return []Entry{{Text: describeCauses(byPlace(causes), l).Then(text.Sentencef(":")), Below: entries}}
	}
	return entries
}

// subject returns the row's instances, and what changes in them.
func (r *row) subject(l Limits) text.Sentence {
	var addresses, previous []addrs.Object
	for _, a := range r.instances {
		addresses = append(addresses, a.Address)
		if isRenamed(a) && !goesUnderItsName(a) {
			previous = append(previous, *a.Previous)
		}
	}
	subject, details := nameInstances(addresses, l.Names), r.details
	if len(previous) > 0 {
		details = append([]text.Sentence{text.Sentencef("moved from ").Then(nameInstances(previous, l.Names))}, details...)
	}
	if len(details) == 0 {
		return subject
	}
	return subject.Then(text.Sentencef(": ")).Then(text.List(details, l.Names, ", ", func(s text.Sentence) text.Sentence { return s }))
}

// goesUnderItsName reports whether an instance that has moved is destroyed, and only its key was another.
func goesUnderItsName(a *change.Planned) bool {
	return a.Action == plan.Delete && a.Previous.Unkeyed().Compare(a.Address.Unkeyed()) == 0
}

// nameInstances names each block once, and its other instances by the keys that differ.
func nameInstances(all []addrs.Object, limit int) text.Sentence {
	var parts []text.Sentence
	named := 0
	for _, block := range findings.Grouped(all, func(o addrs.Object) string { return o.Unkeyed().String() }) {
		if len(parts) >= max(limit, 1) {
			break
		}
		parts = append(parts, text.Sentencef("%s", block[0]))
		if isRange(block) {
			parts[len(parts)-1] = text.Sentencef("%s to %s", block[0], block[len(block)-1].Key)
			named += len(block)
			continue
		}
		others := block[1:min(len(block), max(limit-len(parts), 0)+1)]
		for _, o := range others {
			parts = append(parts, text.Sentencef("%s", keysUnlike(o, block[0])))
		}
		named += 1 + len(others)
	}
	names := text.List(parts, len(parts), ", ", func(s text.Sentence) text.Sentence { return s })
	if named < len(all) {
		return names.Then(text.Sentencef(" and " + strconv.Itoa(len(all)-named) + " more"))
	}
	return names
}

// isRange reports whether three or more instances in one module count up by one.
func isRange(block []addrs.Object) bool {
	first, isIndex := block[0].Key.(addrs.IntKey)
	for i, o := range block {
		isIndex = isIndex && o.Key == first+addrs.IntKey(i) && o.Module.Compare(block[0].Module) == 0
	}
	return isIndex && len(block) > 2
}

// keysUnlike returns an instance's key, after the calls whose keys are not another's.
func keysUnlike(o, other addrs.Object) string {
	var keys string
	for level, call := range o.Module {
		if call.Key != other.Module[level].Key {
			keys += addrs.Module{call}.String() + "…"
		}
	}
	if o.Key == nil {
		return cmp.Or(keys, o.String())
	}
	return keys + o.Key.String()
}
