package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// A newError is one that the base did not have, and that nothing else names.
type newError struct {
	graph.Diagnostic
	runs runs
}

func (r *Report) newErrors() (all []*newError) {
	byPlace := map[string]*newError{}
	for _, root := range r.Roots {
		for _, d := range root.NewDiagnostics {
			isFinding := d.Code == string(findings.Cycle) || d.Code == string(findings.Undeclared)
			if d.Severity != graph.Error || isFinding {
				continue
			}
			key := fmt.Sprint(d.Range, d.Summary)
			if byPlace[key] == nil {
				byPlace[key] = &newError{Diagnostic: d}
				all = append(all, byPlace[key])
			}
			byPlace[key].runs = byPlace[key].runs.with(run{dir: root.Dir})
		}
	}
	return all
}

// likeFindings holds findings of one kind and with one advice, each once.
type likeFindings struct {
	all  []*findings.Finding
	runs runs
}

// findingsToLookAt leaves out those that say no more than a row, unless they fail the review.
func (r *Report) findingsToLookAt() (all []*likeFindings) {
	byAdvice, seen := map[string]*likeFindings{}, map[string]bool{}
	for _, root := range r.Roots {
		for _, f := range r.Findings[root] {
			if saysWhatARowDoes(f) && !f.IsOf(r.FailOn) {
				continue
			}
			key := fmt.Sprint(f.Kind, f.Advice, f.Fix.Dir())
			if byAdvice[key] == nil {
				byAdvice[key] = &likeFindings{}
				all = append(all, byAdvice[key])
			}
			like := byAdvice[key]
			if id := fmt.Sprint(key, f.Range, f.Summary, f.Fix); !seen[id] {
				seen[id] = true
				like.all = append(like.all, f)
			}
			for _, environment := range f.Environments {
				like.runs = like.runs.with(runOf(root, environment))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *likeFindings) int { return a.kind().Rank() - b.kind().Rank() })
	return all
}

func saysWhatARowDoes(f *findings.Finding) bool {
	_, holdsData := tables.HoldsData(f.Object.Type)
	return f.LostAnyway && !holdsData || f.Kind == findings.Dropped || f.Kind == findings.Replaced || f.Kind == findings.Removed
}

func (like *likeFindings) kind() findings.Kind { return like.all[0].Kind }

// stopsThePlan reports whether the findings mean that no real plan or apply will go as ours does.
func (like *likeFindings) stopsThePlan() bool {
	return slices.Contains([]findings.Kind{findings.Cycle, findings.Undeclared, findings.Backend, findings.Conflict}, like.kind())
}

func (like *likeFindings) isAboutAccess() bool {
	return like.kind() == findings.Exposed || like.kind() == findings.Privileged
}

// looks lists what needs a look: a plan that fails, data that is lost, what opens up, and then the other findings.
func (s *Summary) looks(l Limits) []Section {
	var first, opened, rest []Entry
	for _, e := range s.errors {
		first = append(first, Entry{Label: "error", Grave: true, Text: describeDiagnostic(e.Diagnostic).Then(s.report.in(e.runs, l.Names))})
	}
	for _, like := range s.findings {
		if like.stopsThePlan() {
			first = append(first, s.entryOf(like, l))
		} else if like.isAboutAccess() {
			opened = append(opened, s.entryOf(like, l))
		} else if !s.canWait(like) {
			rest = append(rest, s.entryOf(like, l))
		}
	}
	for _, r := range s.rows {
		if r.losesData() {
			first = append(first, s.lossOf(r, l))
		}
	}
	if edits := s.report.SettingsEdits(); len(edits) > 0 {
		rest = append(rest, Entry{Label: "settings", Text: text.List(edits, l.Names, "; ", describeDiagnostic), Below: []Entry{{Text: text.Sentencef("They say what is reviewed, and how.")}}})
	}
	return section("Needs a look", slices.Concat(first, opened, rest), l.Looks, func(e Entry) Entry { return e })
}

// canWait reports whether some findings concern only callers and readers elsewhere, and there are actions to read first.
func (s *Summary) canWait(like *likeFindings) bool {
	return like.kind() == findings.Interface && len(s.rows) > 0 && !like.all[0].IsOf(s.report.FailOn)
}

// interfaces lists the findings that can wait.
func (s *Summary) interfaces(l Limits) []Section {
	waiting := slices.DeleteFunc(slices.Clone(s.findings), func(like *likeFindings) bool { return !s.canWait(like) })
	return section("Variables and outputs", waiting, l.Looks, func(like *likeFindings) Entry {
		e := s.entryOf(like, l)
		e.Grave = false
		return e
	})
}

func (s *Summary) lossOf(r *row, l Limits) Entry {
	label := "data loss"
	if !r.Certain {
		label = "possible data loss"
	}
	return Entry{Label: label, Grave: true, Text: text.Sentencef(string(r.verb) + " ").Then(r.subject(l)).Then(r.why(l)).Then(s.report.in(r.runs, l.Names))}
}

func (s *Summary) entryOf(like *likeFindings, l Limits) Entry {
	e := Entry{Label: string(like.kind()), Grave: true}
	e.Text = text.List(like.all, max(l.Names/2, 1), "; ", func(f *findings.Finding) text.Sentence { return f.Summary.Then(at(f.Location)) })
	e.Text = e.Text.Then(s.report.in(like.runs, l.Names)).Then(text.Sentencef("."))
	for _, f := range like.all {
		for _, edit := range f.Fix {
			if !slices.Contains(e.Fix, edit) {
				e.Fix = append(e.Fix, edit)
			}
		}
	}
	advice := like.all[0].Advice
	if strings.Count(e.Fix.Text(), "\n") > l.FixLines {
		advice = advice.Then(text.Sentencef(" %s prints the "+text.Count(len(e.Fix), "block")+".", "refgraph diff --all"))
		e.Fix = nil
	}
	if advice.String() != "" {
		e.Below = []Entry{{Text: advice}}
	}
	return e
}

// An Annotation marks the line of a new error or of a finding.
type Annotation struct {
	Fails bool
	Title string
	// Message holds the paragraphs, some of which may be empty.
	Message []string
	change.Location
}

// Annotations returns the new errors and then the findings, the gravest first and each once.
// A replacement that only follows from an unknown, or from a lack of facts, has none, unless it fails the review.
func (r *Report) Annotations() (all []Annotation) {
	for _, root := range r.Roots {
		for _, d := range root.NewDiagnostics {
			if d.Severity == graph.Error {
				all = append(all, Annotation{true, d.Code, []string{d.Summary, d.Detail}, change.Location{Range: d.Range}})
			}
		}
	}
	var marked []*findings.Finding
	for _, root := range r.Roots {
		for _, f := range r.Findings[root] {
			isError := f.Kind == findings.Cycle || f.Kind == findings.Undeclared
			if !isError && (f.IsOf(r.FailOn) || f.Kind != findings.Replaced || !isOnlyUnknown(root, f)) {
				marked = append(marked, f)
			}
		}
	}
	slices.SortStableFunc(marked, func(a, b *findings.Finding) int { return a.Kind.Rank() - b.Kind.Rank() })
	for _, f := range marked {
		all = append(all, Annotation{f.IsOf(r.FailOn), string(f.Kind), []string{f.Summary.String(), f.Advice.String(), f.Fix.Text()}, f.Location})
	}
	var distinct []Annotation
	for _, same := range findings.Grouped(all, func(a Annotation) string { return fmt.Sprint(a.Title, a.Message, a.Range) }) {
		distinct = append(distinct, same[0])
	}
	return distinct
}

func isOnlyUnknown(root *change.Root, f *findings.Finding) bool {
	return !slices.ContainsFunc(root.Plans, func(p *change.Plan) bool {
		return slices.ContainsFunc(p.Changes, func(a *change.Planned) bool { return !a.Downstream && a.Reason != plan.NoFacts && f.Explains(a) })
	})
}
