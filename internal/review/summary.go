package review

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/text"
)

// A Section is a part of a review. Its heading may be empty.
type Section struct {
	Heading text.Sentence
	Entries []Entry
}

// An Entry is one thing to say. Among the names in its text, a [change.Location]
// is a place, and a [Linked] a name that has one.
type Entry struct {
	// Label comes first, and holds no name. A grave one must stand out.
	Label string
	Grave bool
	Text  text.Sentence
	Below []Entry
	Fix   findings.Fix
}

// A Linked is a name, and where it is written.
type Linked struct {
	Name string
	At   change.Location
}

func (l Linked) String() string { return l.Name }

// A Fold is what does not fit in view, under a label that holds no name.
type Fold struct {
	Label    string
	Sections []Section
}

// Limits says how many of each thing are listed. What is left out is counted.
type Limits struct {
	Looks, Access, Rows, Unknowns, Edits int
	// Names is for each list within an entry.
	Names int
	// FixLines is the length of the longest fix.
	FixLines int
}

// Unlimited leaves nothing out.
var Unlimited = Limits{math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt}

// A Summary is a report in the order in which to read it, with its repeats taken together.
type Summary struct {
	report    *Report
	rows      []*row // the gravest first
	unchanged runs
	errors    []*newError
	findings  []*likeFindings
	access    []*accessRow
	unknowns  []*likeUnknowns
	edits     []*otherEdit
}

// Summary orders the report.
func (r *Report) Summary() *Summary {
	s := &Summary{report: r, errors: r.newErrors(), findings: r.findingsToLookAt(), access: r.accessRows(), unknowns: r.likeUnknowns(), edits: otherEdits(r.Report)}
	s.rows, s.unchanged = r.rows()
	return s
}

// InView returns what a reviewer must know: what needs a look, access, the actions, and what is not known.
// What only follows from an unknown is counted under that, and is no row.
func (s *Summary) InView(l Limits) []Section {
	own := slices.DeleteFunc(slices.Clone(s.rows), func(r *row) bool { return r.Downstream || r.losesData() })
	sections := s.inOrder(own, l)
	if len(s.rows) == 0 {
		return append(sections, s.otherEdits(l)...)
	}
	return sections
}

// inOrder returns all but the other edits. Actions that need no heading of their own get one after another section, lest they seem part of it.
func (s *Summary) inOrder(rows []*row, l Limits) []Section {
	first, actions := slices.Concat(s.looks(l), s.gainsAndLosses(l)), s.actions(rows, l)
	if len(first) > 0 && len(actions) > 0 && actions[0].Heading.String() == "" {
		actions[0].Heading = text.Sentencef("Actions")
	}
	return slices.Concat(s.fixAdvice(), first, actions, s.interfaces(l), s.notKnown(l), s.remarks(l))
}

// Folds returns, within wider limits, the parts of which the view does not hold all.
func (s *Summary) Folds(view, l Limits) (folds []Fold) {
	add := func(label string, sections []Section, isInView bool) {
		if len(sections) > 0 && !isInView {
			folds = append(folds, Fold{label, sections})
		}
	}
	same := func(part func(Limits) []Section) bool { return reflect.DeepEqual(part(view), part(l)) }
	all := func(l Limits) []Section { return s.actions(s.rows, l) }
	hasDownstream := slices.ContainsFunc(s.rows, func(r *row) bool { return r.Downstream })
	add("All that needs a look", s.looks(l), same(s.looks))
	add("All access", s.gainsAndLosses(l), same(s.gainsAndLosses))
	add("All actions", all(l), same(all) && !hasDownstream)
	add("All variables and outputs", s.interfaces(l), same(s.interfaces))
	add("All that is not known", s.notKnown(l), same(s.notKnown))
	add(text.Count(len(s.edits), "other edit"), s.otherEdits(l), len(s.rows) == 0 && same(s.otherEdits))
	return folds
}

// Whole returns everything, once.
func (s *Summary) Whole() []Section {
	return append(s.inOrder(s.rows, Unlimited), s.otherEdits(Unlimited)...)
}

// maxRemarked is how many roots a remark names.
const maxRemarked = 3

// remarks says where nothing changes, and in which order to apply the roots that read each other.
func (s *Summary) remarks(l Limits) (sections []Section) {
	add := func(remark text.Sentence) { sections = append(sections, Section{Entries: []Entry{{Text: remark}}}) }
	names := l.Names
	if l != Unlimited {
		names = min(names, maxRemarked)
	}
	if len(s.rows) > 0 && len(s.unchanged) > 0 && l.Names > 0 {
		add(text.Sentencef("No change in ").Then(s.unchanged.name(names)).Then(text.Sentencef(".")))
	}
	if len(s.report.Order) > 1 && l.Names > 0 {
		stages := text.List(s.report.Order, max(l.Names, 4), "; then ", func(stage []string) text.Sentence { return text.Names(stage, names) })
		add(text.Sentencef("Apply in this order: ").Then(stages).Then(text.Sentencef(".")))
	}
	return sections
}

// section returns one of the first entries, or none where there is nothing to list.
func section[T any](heading string, things []T, limit int, entry func(T) Entry) []Section {
	if len(things) == 0 {
		return nil
	}
	s := Section{Heading: text.Sentencef(heading)}
	for _, thing := range things[:min(len(things), limit)] {
		s.Entries = append(s.Entries, entry(thing))
	}
	if left := len(things) - len(s.Entries); left > 0 {
		s.Entries = append(s.Entries, Entry{Text: text.Sentencef("And " + strconv.Itoa(left) + " more.")})
	}
	return []Section{s}
}

// Warnings returns those that nothing else in a review names: what could not be
// fetched or evaluated, what modules resolved to, and settings that match nothing.
func (s *Summary) Warnings(l Limits) []Section {
	isSaid := func(d graph.Diagnostic) bool {
		if config.IsAboutFetching(d.Code) {
			return false
		}
		isNew := slices.ContainsFunc(s.report.Roots, func(r *change.Root) bool {
			return slices.ContainsFunc(r.NewDiagnostics, func(e graph.Diagnostic) bool { return d.Summary == e.Summary })
		})
		isUnknown := slices.ContainsFunc(s.report.Unknowns, func(u change.Unknown) bool { return u.Range != nil && d.Range != nil && *u.Range == *d.Range })
		return isNew && !d.Incomplete || isUnknown || d.Code == change.SettingsChanged || strings.HasPrefix(d.Code, "module-")
	}
	return section("", slices.DeleteFunc(slices.Clone(s.report.Diagnostics), isSaid), l.Edits, func(d graph.Diagnostic) Entry {
		return Entry{Text: describeDiagnostic(d)}
	})
}

func describeDiagnostic(d graph.Diagnostic) text.Sentence {
	return text.Sentencef("%s", d.Summary).Then(at(change.Location{Range: d.Range}))
}

// at returns the end of a sentence that gives a place, if there is one.
func at(l change.Location) text.Sentence {
	if l.Range == nil {
		return text.Sentence{}
	}
	return text.Sentencef(" at %s", l)
}
