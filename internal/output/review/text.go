package review

import (
	"fmt"
	"io"
	"strings"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/output/term"
	"github.com/refgraph/refgraph/internal/review"
)

// Text writes a review for a terminal: what fits a screen or, with all, everything.
func Text(w io.Writer, r *review.Report, all bool) error {
	s, t := r.Summary(), textFormat{term.StyleFor(w)}
	lead, rest := s.Verdict()
	out := t.style.Bold(lead) + " " + rest + "\n"
	if all {
		out += t.sections(s.Whole())
	} else {
		view := fit(s, maxInView, textFormat{}.sections)
		out += t.sections(s.InView(view))
		if folds := s.Folds(view, review.Unlimited); len(folds) > 0 {
			out += "\n" + t.style.Faint("With --all: "+strings.ToLower(strings.Join(each(folds, func(f review.Fold) string { return f.Label }), ", "))+".") + "\n"
		}
	}
	_, err := io.WriteString(w, out)
	return err
}

type textFormat struct{ style term.Style }

func (t textFormat) sections(sections []review.Section) string {
	var b strings.Builder
	for _, section := range sections {
		b.WriteString("\n")
		indent := ""
		if heading := section.Heading.Render(t.name); heading != "" {
			b.WriteString(t.style.Bold(heading) + "\n")
			indent = "  "
		}
		t.entries(&b, section.Entries, indent)
	}
	return b.String()
}

func (t textFormat) entries(b *strings.Builder, entries []review.Entry, indent string) {
	for _, e := range entries {
		label := e.Label
		if e.Grave {
			label = t.style.Red(label)
		}
		if label != "" {
			label += "  "
		}
		b.WriteString(indent + label + e.Text.Render(t.name) + "\n")
		t.entries(b, e.Below, indent+"  ")
		for _, fix := range e.Fix.ByDir() {
			b.WriteString(indent + "  In " + plain(fix.Dir()) + ":\n")
			for line := range strings.Lines(term.Safe(fix.Text())) {
				b.WriteString(strings.TrimRight(indent+"    "+line, " \n") + "\n")
			}
		}
	}
}

func (t textFormat) name(name any) string {
	at, isPlace := name.(change.Location)
	switch {
	case !isPlace:
		return plain(fmt.Sprint(name))
	case at.InBase:
		return t.style.Faint(plain(at.String()) + " in the base")
	}
	return t.style.Faint(plain(at.String()))
}
