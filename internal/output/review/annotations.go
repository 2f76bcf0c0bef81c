package review

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/output/term"
	"github.com/refgraph/refgraph/internal/review"
	"github.com/refgraph/refgraph/internal/review/findings"
)

// maxAnnotations is as many as GitHub shows for a job.
const maxAnnotations = 50

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotations returns the workflow commands with which GitHub marks the lines of
// new errors and of findings. A finding of a kind to fail on is an error.
func Annotations(r *review.Report, links Links, failOn []string) string {
	var errors, warnings []string
	for _, root := range r.Roots {
		for _, d := range root.NewDiagnostics {
			if d.Severity == graph.Error {
				errors = append(errors, links.annotation("error", d.Code, change.Location{Range: d.Range}, d.Summary, d.Detail))
			}
		}
		for _, f := range r.Findings[root] {
			switch {
			case f.Kind == findings.Cycle || f.Kind == findings.Undeclared: // among the errors
			case f.IsOf(failOn):
				errors = append(errors, links.annotation("error", string(f.Kind), f.Location, f.Summary.String(), f.Advice.String(), f.Fix.Text()))
			default:
				warnings = append(warnings, links.annotation("warning", string(f.Kind), f.Location, f.Summary.String(), f.Advice.String(), f.Fix.Text()))
			}
		}
	}
	// Roots that share a module share its findings.
	var lines []string
	for _, line := range slices.Concat(errors, warnings) {
		if len(lines) < maxAnnotations && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "")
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
