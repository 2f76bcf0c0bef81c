package review

import (
	"fmt"
	"path"
	"strings"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/output/term"
	"github.com/refgraph/refgraph/internal/review"
	"github.com/refgraph/refgraph/internal/text"
)

// maxAnnotations is as many errors, and as many warnings, as GitHub shows for a step.
const maxAnnotations = 10

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotations returns the workflow commands with which GitHub marks the lines of
// new errors and of findings. A finding of a kind to fail on is an error.
func Annotations(r *review.Report, links Links) string {
	var b strings.Builder
	redact, counts := withoutPrivateKeys(r), map[string]int{}
	for _, a := range r.Annotations() {
		level := "warning"
		if a.Fails {
			level = "error"
		}
		if counts[level]++; counts[level] <= maxAnnotations {
			b.WriteString(links.annotation(level, a.Title, a.Location, each(a.Message, redact.Replace)...))
		}
	}
	for _, level := range []string{"error", "warning"} {
		if more := counts[level] - maxAnnotations; more > 0 {
			fmt.Fprintf(&b, "::notice title=refgraph::%s not marked; refgraph diff --format json lists all.\n", text.Count(more, "more "+level))
		}
	}
	return b.String()
}

// annotation marks only the file for a place in the base, whose line now holds something else.
func (l Links) annotation(level, title string, at change.Location, message ...string) string {
	properties := "title=" + escapeProperty.Replace("refgraph: "+title)
	if at.Range != nil && isCommitted(path.Join(l.Dir, at.File)) {
		place := "file=" + escapeProperty.Replace(term.Safe(path.Join(l.Dir, at.File)))
		if at.InBase {
			message[0] += fmt.Sprintf(" (line %d of the base)", at.Line)
		} else {
			place += fmt.Sprintf(",line=%d", at.Line)
		}
		properties = place + "," + properties
	}
	return fmt.Sprintf("::%s %s::%s\n", level, properties, escapeMessage.Replace(term.Safe(strings.TrimSpace(strings.Join(message, "\n")))))
}
