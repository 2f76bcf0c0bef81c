package review

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/text"
)

// A run is a root, and some of its environments.
type run struct {
	dir          string
	environments []string // none where the root has only its default
}

func runOf(root *change.Root, environments ...string) run {
	if len(root.Plans) < 2 && slices.Equal(environments, []string{roots.DefaultEnvironment}) {
		environments = nil
	}
	return run{root.Dir, environments}
}

// addRun appends a run, or adds its environments to the last one of the same root.
func addRun(runs []run, r run) []run {
	last := len(runs) - 1
	if last < 0 || runs[last].dir != r.dir {
		return append(runs, r)
	}
	for _, name := range r.environments {
		if !slices.Contains(runs[last].environments, name) {
			runs[last].environments = append(slices.Clip(runs[last].environments), name)
		}
	}
	return runs
}

// maxEnvironments is how many environments of one root are named in one place.
const maxEnvironments = 12

func nameRuns(runs []run, limit int, quote func(string) string) string {
	return text.SomeOf(runs, limit, ", ", func(r run) string {
		switch environments := text.SomeOf(r.environments, maxEnvironments, ", ", quote); {
		case len(r.environments) == 0:
			return quote(r.dir)
		case r.dir == "." && len(r.environments) == 1:
			return "environment " + environments
		case r.dir == ".":
			return "environments " + environments
		default:
			return quote(r.dir) + " (" + environments + ")"
		}
	})
}

// A planGroup is the roots and environments that have the same plan.
type planGroup struct {
	runs   []run
	action syntaxdiff.Action
	lines  []*line // the gravest first
}

// A line is one action, on one instance or on many of one resource.
type line struct {
	*change.Planned // the first
	addresses       []addrs.Object
	// otherPrevious holds where the instances after the first moved from.
	otherPrevious []addrs.Object
	causes        []*change.Edit // in any of the group's runs
	// abandoned says that no plan will do it, as its root or environment is gone.
	abandoned bool
	// remote says that it is possible only because something else changes in place, or may.
	remote     bool
	Finding    findings.Kind
	showValues bool
}

// planGroupsOf returns the plans that hold an action, the gravest first, and the runs whose plans hold none.
func planGroupsOf(r *review.Report) (groups []*planGroup, unchanged []run) {
	byAnswer := map[string]*planGroup{}
	for _, root := range r.Roots {
		for _, p := range root.Plans {
			lines, answer := linesOf(r, root, p)
			if len(lines) == 0 {
				if len(p.Unread) == 0 {
					unchanged = addRun(unchanged, runOf(root, p.Environment))
				}
				continue
			}
			g := byAnswer[answer]
			if g == nil {
				g = &planGroup{action: p.Action, lines: lines}
				byAnswer[answer], groups = g, append(groups, g)
			}
			for i, l := range lines {
				if p.Action == syntaxdiff.Changed && l.Action != plan.Move { // else the heading or the line says why
					g.lines[i].addCauses(l.Causes)
				}
			}
			g.runs = addRun(g.runs, runOf(root, p.Environment))
		}
	}
	for _, g := range groups {
		g.lines = foldKeys(g.lines)
	}
	slices.SortStableFunc(groups, func(a, b *planGroup) int { return a.lines[0].gravity() - b.lines[0].gravity() })
	return groups, unchanged
}

// linesOf returns a line for each action, and a text that is equal for equal plans.
func linesOf(r *review.Report, root *change.Root, p *change.Plan) (lines []*line, answer string) {
	var b strings.Builder
	unknownKeys, renewed := map[string]bool{}, map[string]bool{}
	for _, c := range p.Changes {
		if c.Certain && (c.Action == plan.Replace || c.Action == plan.Create) {
			renewed[c.Address.String()] = true
		}
		if c.Reason == plan.UnknownKeys && c.Action == plan.Delete {
			unknownKeys[c.Address.String()] = true
		}
	}
	for _, c := range slices.Concat(p.Changes, p.Others) {
		if c.Action == plan.Create && unknownKeys[c.Address.String()] {
			continue // the line of its deletion says both
		}
		l := &line{Planned: c, addresses: []addrs.Object{c.Address}, abandoned: p.Action == syntaxdiff.Removed}
		l.Finding, l.showValues = r.FindingAbout(root, p, c), r.ShowValues
		l.remote = l.Finding != findings.Protected && isRemote(c, renewed)
		lines = append(lines, l)
		fmt.Fprintln(&b, c.Address, c.Previous, l.signature())
	}
	slices.SortStableFunc(lines, func(a, b *line) int { return a.gravity() - b.gravity() })
	return lines, string(p.Action) + b.String()
}

func isRemote(c *change.Planned, renewed map[string]bool) bool {
	switch {
	case c.Certain || c.Action == plan.Delete:
		return false
	case len(c.Follows) > 0:
		return !slices.ContainsFunc(c.Follows, func(o addrs.Object) bool { return renewed[o.String()] })
	}
	return len(c.Causes) > 0 && !slices.ContainsFunc(c.Causes, func(edit *change.Edit) bool { return edit.Through == nil })
}

func (l *line) signature() string {
	return fmt.Sprint(l.verb(), l.remote, l.Reason, l.Finding, l.arguments(math.MaxInt, plain), l.IfPassed, l.Previous != nil)
}

func (l *line) addCauses(causes []*change.Edit) {
	known := map[string]bool{}
	for _, c := range slices.Concat(l.causes, causes) {
		if place := fmt.Sprint(c.Range, c.InBase); !known[place] {
			if len(known) >= len(l.causes) {
				l.causes = append(l.causes, c)
			}
			known[place] = true
		}
	}
	slices.SortStableFunc(l.causes, func(a, b *change.Edit) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
}

// The fewest instances that share a line.
const (
	minFolded          = 3
	minFoldedDestroyed = 5
)

// foldKeys makes one line of many that differ in their keys alone.
func foldKeys(lines []*line) (folded []*line) {
	alike, keys := map[string][]*line{}, make([]string, len(lines))
	for i, l := range lines {
		keys[i] = l.Address.Unkeyed().String() + l.signature()
		if l.Previous != nil {
			keys[i] += l.Previous.Unkeyed().String()
		}
		if l.Action.Destroys() && !l.remote { // each keeps its own cause
			keys[i] += fmt.Sprint(each(l.causes, func(c *change.Edit) string { return c.String() }))
		}
		alike[keys[i]] = append(alike[keys[i]], l)
	}
	for i, l := range lines {
		switch group := alike[keys[i]]; {
		case len(group) < minFolded || l.Action.Destroys() && l.Certain && len(group) < minFoldedDestroyed:
			folded = append(folded, l)
		case group[0] == l:
			var causes []*change.Edit
			for _, other := range group[1:] {
				l.addresses, causes = append(l.addresses, other.Address), append(causes, other.causes...)
				if other.Previous != nil {
					l.otherPrevious = append(l.otherPrevious, *other.Previous)
				}
			}
			l.addCauses(causes)
			folded = append(folded, l)
		}
	}
	return folded
}

// verbs holds what a line can say of its instances, the gravest first.
var verbs = []string{
	"destroy", "replace", "may destroy", "may replace", "abandon", "may destroy or create", "forget", "may forget", "may change",
	"reconfigure", "update", "create", "may update", "may create", "move", "may move",
}

func (l *line) verb() string {
	verb := string(l.Action)
	switch {
	case l.abandoned:
		return "abandon"
	case l.Address.Kind == addrs.Provider:
		return "reconfigure"
	case l.Action == plan.Update && l.Address.Kind == addrs.ModuleCall:
		return "may change"
	case l.Action == plan.Delete && l.Reason == plan.UnknownKeys:
		return "may destroy or create"
	case l.Action == plan.Delete:
		verb = "destroy"
	}
	if l.Certain {
		return verb
	}
	return "may " + verb
}

// gravity orders lines. Remote ones come last, as they can outnumber what the edits do by far.
func (l *line) gravity() int {
	if l.remote {
		return len(verbs) + slices.Index(verbs, l.verb())
	}
	return slices.Index(verbs, l.verb())
}

// isGrave reports whether the line is one that a reader must not miss.
func (l *line) isGrave() bool { return l.gravity() < slices.Index(verbs, "update") }

// maxKeys is how many instances a folded line names.
const maxKeys = 6

// name returns the line's instances: the first in full, and the others by the keys that differ.
func (l *line) name(first, quote func(string) string) string {
	name, last := first(l.Address.String()), l.addresses[len(l.addresses)-1]
	if len(l.addresses) == 1 {
		return name
	}
	steps := func(o addrs.Object) addrs.Module { return o.Module.Child(o.Name, o.Key) }
	var levels []int
	for level, step := range steps(l.Address) {
		if slices.ContainsFunc(l.addresses, func(o addrs.Object) bool { return steps(o)[level].Key != step.Key }) {
			levels = append(levels, level)
		}
	}
	keys := func(o addrs.Object) string {
		return quote(strings.Join(each(levels, func(level int) string { return keyText(steps(o)[level].Key) }), "…"))
	}
	from, isIndex := l.Address.Key.(addrs.IntKey)
	switch {
	case len(levels) > 0 && levels[0] < len(l.Address.Module):
		return name + ", and likewise for " + text.SomeOf(l.addresses[1:], maxKeys-1, ", ", keys)
	case isIndex && last.Key == from+addrs.IntKey(len(l.addresses)-1) && slices.IsSortedFunc(l.addresses, addrs.Object.Compare):
		return name + " to " + keys(last)
	}
	return name + ", " + text.SomeOf(l.addresses[1:], maxKeys-1, ", ", keys)
}

func keyText(key addrs.InstanceKey) string {
	if key == nil {
		return "no key"
	}
	return key.String()
}

// details returns what is to be said of a line besides its causes.
func (l *line) details(limit int, quote func(string) string) (details []string) {
	if l.Finding != "" && (l.Finding != findings.Replaced || l.Reason == plan.ByTrigger) {
		details = append(details, findingNotes[l.Finding])
	}
	if l.Previous != nil {
		from := &line{Planned: &change.Planned{Change: plan.Change{Address: *l.Previous}}, addresses: append([]addrs.Object{*l.Previous}, l.otherPrevious...)}
		details = append(details, "moved from "+from.name(quote, quote))
	}
	details = append(details, l.arguments(limit, quote)...)
	if note := reasonNotes[l.Reason]; note != "" && (l.Reason != plan.ByTrigger || l.Finding != findings.Replaced) {
		details = append(details, note)
	}
	if l.Address.Kind == addrs.ModuleCall {
		details = append(details, "an unresolved module: anything in it")
	}
	if l.Reason == plan.NoFacts && len(l.Arguments) == 0 {
		details = append(details, "update or replace")
	}
	if slices.ContainsFunc(l.Arguments, func(a plan.Argument) bool { return a.Opened }) {
		details = append(details, "from a file that a provider opens")
	}
	if l.IfPassed != "" {
		details = append(details, "if "+quote(l.IfPassed)+" is passed to the root")
	}
	return details
}

var findingNotes = map[findings.Kind]string{
	findings.Protected: "protected by prevent_destroy", findings.Renamed: "renamed with no moved block", findings.Removed: "removed from the configuration",
	findings.Rekeyed: "rekeyed", findings.Replaced: "replaced by replace_triggered_by", findings.Dropped: "dropped from its count or for_each",
}

var reasonNotes = map[plan.Reason]string{
	plan.ByTrigger: "by replace_triggered_by", plan.UnknownKeys: "its keys are not known",
	plan.Imported: "imported",
}

// arguments puts those that force a replacement first, and gives each value a line of its own.
func (l *line) arguments(limit int, quote func(string) string) (lines []string) {
	var byEffect [schema.Always + 1][]plan.Argument
	for _, a := range l.Arguments {
		effect := schema.Never
		if l.Action == plan.Replace {
			effect = max(effect, a.Replaces)
		}
		byEffect[effect] = append(byEffect[effect], a)
	}
	notes := map[schema.Replacement]string{schema.Always: " (forces replacement)", schema.Sometimes: " (may force replacement)"}
	if l.Reason == plan.NoFacts {
		notes[schema.Never] = " (update or replace)"
	}
	for effect, arguments := range slices.Backward(byEffect[:]) {
		note := notes[schema.Replacement(effect)]
		switch {
		case len(arguments) == 0:
		case !l.showValues:
			lines = append(lines, text.SomeOf(arguments, limit, ", ", func(a plan.Argument) string { return quote(a.Name()) })+note)
		default:
			lines = append(lines, strings.Split(text.SomeOf(arguments, limit, "\n", func(a plan.Argument) string {
				before, after := eval.Show(a.Before), eval.Show(a.After)
				if before == after { // unknown or sensitive in both
					return quote(a.Name()) + ": " + quote(after) + note
				}
				return quote(a.Name()) + ": " + quote(before) + " -> " + quote(after) + note
			}), "\n")...)
		}
	}
	return lines
}

// maxCauses is how many edits a line names.
const maxCauses = 3

// why returns the line's causes. Where an update only follows another instance's, it names that one.
func (l *line) why(separator string, quote func(string) string, place func(change.Location) string) (follows string) {
	if len(l.Follows) > 0 {
		follows = "follows " + text.SomeOf(l.Follows, maxCauses-1, ", ", func(o addrs.Object) string { return quote(o.String()) })
		if len(l.causes) == 0 || (!l.Action.Destroys() || l.remote) && !slices.ContainsFunc(l.causes, l.isOwn) {
			return follows
		}
		follows += separator
	}
	return follows + text.SomeOf(l.causes, maxCauses, separator, func(c *change.Edit) string {
		if c.Through != nil {
			return whyThrough(c, quote, place)
		}
		verb := verbOf(c)
		if !l.isOwn(c) {
			verb = quote(editName(c)) + " " + verb
		}
		return verb + " at " + place(c.Location)
	})
}

// isOwn reports whether an edit is in the block of the line's instances.
func (l *line) isOwn(c *change.Edit) bool { return c.Ref.Object.Overlaps(l.Address) }

// editName returns what was edited, as its own module names it.
func editName(c *change.Edit) string {
	it := itemOf(c)
	if last := len(it.ref.Path) - 1; last >= 0 && it.ref.Path[last] == (addrs.Shape{}) {
		it.ref.Path = it.ref.Path[:last]
	}
	it.shared = true
	return it.name()
}
