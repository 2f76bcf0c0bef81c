package review

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/review"
)

// folded holds ever smaller limits for what is behind a click.
var folded = []review.Limits{
	{Looks: 100, Access: 100, Rows: 200, Unknowns: 50, Edits: 50, Names: 40, FixLines: 400},
	{Looks: 50, Access: 40, Rows: 80, Unknowns: 30, Edits: 20, Names: 12, FixLines: 120},
	{Looks: 30, Access: 20, Rows: 40, Unknowns: 15, Edits: 10, Names: 8, FixLines: 40},
	{Looks: 12, Access: 10, Rows: 20, Unknowns: 8, Edits: 5, Names: 6, FixLines: 24},
}

// Markdown returns a review as a comment of at most limit bytes, of which a
// screen is in view. The limit must be a thousand at least.
func Markdown(r *review.Report, pictures *Pictures, links Links, limit int) string {
	s, m := r.Summary(), markdownFormat{links, withoutPrivateKeys(r)}
	// The start of a link is not seen, and differs from forge to forge.
	short := markdownFormat{Links{Dir: links.Dir, Head: "./", Base: "./"}, m.redact}
	view := fit(s, maxInView, short.sections)
	lead, rest := s.Verdict()
	top := fmt.Sprintf("**refgraph: %s** %s\n", lead, rest)
	for _, l := range folded {
		comment := top + m.sections(s.InView(view))
		for _, f := range append(s.Folds(view, l), review.Fold{Label: "Warnings", Sections: s.Warnings(l)}) {
			comment += fold(f.Label, m.sections(f.Sections))
		}
		comment += fold("Picture", pictures.first(r))
		if len(comment) <= limit {
			return comment
		}
	}
	const cut = "\nThis comment was cut to fit its size limit. `refgraph diff --all` lists everything.\n"
	room := min(maxInView, (limit-len(top)-len(cut))/utf8.UTFMax)
	return top + m.sections(s.InView(fit(s, room, m.sections))) + cut
}

// fold hides something behind a label, which is HTML and must hold no name.
func fold(label, content string) string {
	if content == "" {
		return ""
	}
	return "\n<details><summary>" + label + "</summary>\n" + content + "\n</details>\n"
}

type markdownFormat struct {
	Links
	redact *strings.Replacer
}

// withoutPrivateKeys hides the keys of instances that come from outside the repository.
func withoutPrivateKeys(r *review.Report) *strings.Replacer {
	var keys []string
	for _, root := range r.Roots {
		keys = append(keys, root.PrivateKeys...)
	}
	return hidingKeys(keys)
}

func hidingKeys(keys []string) *strings.Replacer {
	var pairs []string
	for _, key := range keys {
		pairs = append(pairs, addrs.StringKey(key).String(), "[(not shown)]")
	}
	return strings.NewReplacer(pairs...)
}

func (m markdownFormat) sections(sections []review.Section) string {
	var b strings.Builder
	for _, section := range sections {
		heading := section.Heading.Render(m.name)
		isRemark := heading == "" && len(section.Entries) == 1 && section.Entries[0].Label == "" && section.Entries[0].Below == nil
		switch {
		case isRemark:
			// A line must not start with a name, which could be a command.
			b.WriteString("\n" + section.Entries[0].Text.Render(m.name) + "\n")
			continue
		case heading != "":
			b.WriteString("\n#### " + heading + "\n")
		}
		b.WriteString("\n")
		m.entries(&b, section.Entries, "")
	}
	return b.String()
}

func (m markdownFormat) entries(b *strings.Builder, entries []review.Entry, indent string) {
	for _, e := range entries {
		label := e.Label
		if e.Grave {
			label = "**" + label + "**"
		}
		b.WriteString(indent + "- " + strings.TrimLeft(label+" "+e.Text.Render(m.name), " ") + "\n")
		m.entries(b, e.Below, indent+"  ")
		for _, fix := range e.Fix.ByDir() {
			// No line of it starts with a name, so none can end the fence.
			fmt.Fprintf(b, "\n  ```hcl\n  # in %s\n", plain(strings.ReplaceAll(fix.Dir()+"/", "`", "'")))
			for line := range strings.Lines(m.redact.Replace(fix.Text())) {
				b.WriteString(strings.TrimRight("  "+line, " \n") + "\n")
			}
			b.WriteString("  ```\n")
		}
	}
}

func (m markdownFormat) name(name any) string {
	switch name := name.(type) {
	case change.Location:
		return m.place(name)
	case review.Linked:
		return m.link(m.redact.Replace(name.Name), name.At)
	}
	return code(m.redact.Replace(fmt.Sprint(name)))
}
