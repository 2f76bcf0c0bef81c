package review

import (
	"fmt"
	"io"
	"strings"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/output/term"
	"github.com/refgraph/refgraph/internal/review"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/text"
)

// How many items of one list the text names, and how many of what an edit can reach.
const (
	maxListed  = 20
	maxReached = 5
)

type textWriter struct {
	strings.Builder
	*summary
	style term.Style
}

// Text writes a comparison for a terminal.
func Text(w io.Writer, r *review.Report) error {
	t := &textWriter{summary: summarise(r), style: term.StyleFor(w)}
	plans, rest := t.verdict()
	t.printf("%s %s\n", t.style.Bold(plans), rest)
	for _, e := range t.errors {
		t.printf("\n%s %s\n", t.style.Red("error:"), t.diagnostic(e.first))
	}
	blocking, others := t.splitFindings()
	t.writeFindings(blocking)
	t.writePlans()
	if order := t.applyOrder(maxListed, plain); order != "" {
		t.printf("\n%s\n", order)
	}
	t.writeFindings(others)
	section(t, "Not analysed", t.unread, func(u unread) string { return nameRuns([]run{u.run}, 1, plain) + ": " + t.diagnostic(u.why) })
	section(t, "Changed, and no root is known to read them", t.Unaccounted, func(file string) string {
		return plain(file) + ": " + change.AdviceOn(file).Format(plain)
	})
	section(t, "Provider versions. "+versionAdvice, t.versions, func(s *repeated[*change.Edit]) string {
		return plain(s.first.Provider) + "  " + t.place(s.first.Location) + ", for " + nameRuns(s.runs, maxReached, plain)
	})
	t.writeEdits()
	_, err := io.WriteString(w, t.String())
	return err
}

func (t *textWriter) printf(format string, args ...any) { fmt.Fprintf(t, format, args...) }

func (t *textWriter) place(at change.Location) string {
	if at.InBase {
		return t.style.Faint(plain(at.String()) + " in the base")
	}
	return t.style.Faint(plain(at.String()))
}

func (t *textWriter) diagnostic(d graph.Diagnostic) string {
	return strings.TrimSpace(plain(d.Summary) + "  " + t.place(change.Location{Range: d.Range}))
}

func (t *textWriter) writePlans() {
	for _, g := range t.plans {
		t.printf("\n%s\n", t.style.Bold(nameRuns(g.runs, maxListed, plain)+actionNote(g.action)))
		if g.action == syntaxdiff.Removed {
			t.printf("  %s\n", abandonedAdvice)
		}
		for _, l := range g.lines {
			verb := l.verb()
			if l.Action.Destroys() {
				verb = t.style.Red(verb)
			}
			t.printf("  %s %s\n", verb, l.name(plain, plain))
			for _, detail := range l.details(maxListed, plain) {
				t.printf("      %s\n", detail)
			}
			if why := l.why("\n      ", plain, t.place); why != "" {
				t.printf("      %s\n", why)
			}
		}
	}
	if t.hasUnresolved() {
		t.printf("\n%s\n", t.style.Faint(unresolvedAdvice))
	}
	if len(t.unchanged) > 0 && !t.hasOneRun(t.unchanged) {
		t.printf("\nNo change in %s\n", nameRuns(t.unchanged, maxListed, plain))
	}
}

func (t *textWriter) writeFindings(found []*repeated[*findings.Finding]) {
	for _, s := range found {
		f := s.first
		t.printf("\n%s %s\n", t.style.Yellow(string(f.Kind)+":"), f.Summary.Format(plain))
		t.printf("  %s, for %s\n  %s\n", t.place(f.Location), nameRuns(s.runs, maxReached, plain), f.Advice.Format(plain))
		if f.Fix.Text() != "" {
			t.printf("  In %s:\n", plain(f.Fix.Dir()))
		}
		for line := range strings.Lines(term.Safe(f.Fix.Text())) {
			t.printf("%s\n", strings.TrimRight("    "+line, " \n"))
		}
	}
}

// section writes a line for each of some things, under a heading.
func section[T any](t *textWriter, heading string, things []T, format func(T) string) {
	if len(things) > 0 {
		t.printf("\n%s\n", t.style.Bold(heading))
	}
	for _, thing := range things {
		t.printf("  %s\n", format(thing))
	}
}

func (t *textWriter) writeEdits() {
	if len(t.rows) == 0 {
		return
	}
	t.printf("\n%s %s\n", t.style.Bold("Other edits."), otherEdits)
	previous := &row{}
	t.printf("  %s\n", text.SomeOf(t.rows, maxListed, "\n  ", func(r *row) string {
		line := r.describe(func(name string) string { return plain(name) + query.ShapeNote(r.ref) }) + "  " + t.place(r.Location)
		if r.reachesAs(previous) {
			return line + "\n    " + t.style.Faint("the same as above")
		}
		previous = r
		arrow := "-> "
		if r.isIndirect() {
			arrow = "~> "
		}
		return strings.TrimSpace(line + "\n    " + text.SomeOf(r.reached().items, maxReached, "\n    ", func(it *item) string {
			return arrow + plain(it.name()) + query.ShapeNote(it.ref) + "  " + t.place(it.Location)
		}))
	}))
}
