package roots

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/output/term"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/states"
	"github.com/refgraph/refgraph/internal/text"
)

// JSON writes the list as a document.
func (l List) JSON(w io.Writer) error {
	return query.JSON(w, struct {
		query.Header
		Roots   []Root     `json:"roots"`
		Order   [][]string `json:"order"`
		Circles [][]string `json:"circles"`
	}{query.NewHeader(l.Diagnostics), append([]Root{}, l.Roots...), l.Order, l.Circles})
}

// How many items a line of text gives.
const (
	maxReasons      = 5
	maxOutputs      = 5
	maxEnvironments = 20
)

// Text writes a line for each root: its directory and, if asked, a tab and its reasons.
func (l List) Text(w io.Writer, withReasons bool) error {
	var b strings.Builder
	style := term.StyleFor(w)
	for _, root := range l.Roots {
		b.WriteString(term.Line(root.Dir))
		if withReasons {
			fmt.Fprintf(&b, "\t%s", style.Faint(text.SomeOf(root.Reasons, maxReasons, ", ", term.Line)))
		}
		b.WriteByte('\n')
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// Notes writes for people what [List.Text] leaves out, so that scripts can go
// on reading that line by line. It writes nothing where there is nothing to say.
func (l List) Notes(w io.Writer) {
	var environments, reads, unmatched, order []string
	inferred := false
	for _, root := range l.Roots {
		environments, unmatched = append(environments, root.environmentLines()...), append(unmatched, root.unmatchedLines()...)
		if len(root.Reads) > 0 {
			reads = append(reads, root.Dir)
		}
		for _, read := range root.Reads {
			reads, inferred = append(reads, "  "+read.line()), inferred || read.Inferred
		}
	}
	if inferred {
		reads = append(reads, "An inferred link takes a workspace to be named after its root's directory.")
	}
	for i, stage := range l.Order {
		if len(l.Order) > 1 {
			order = append(order, fmt.Sprintf("%d. %s", i+1, strings.Join(stage, ", ")))
		}
	}
	section := func(heading string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(w, "\n%s\n", term.StyleFor(w).Bold(heading))
		}
		for _, line := range lines {
			fmt.Fprintf(w, "  %s\n", term.Line(line))
		}
	}
	section("Environments", environments)
	section("Reads from other roots", reads)
	section("Reads that match no root", unmatched)
	section("Order to apply in", order)
}

func (r Root) environmentLines() []string {
	if !slices.ContainsFunc(r.Runs, func(run Run) bool { return run.Origin != roots.Default || run.Workspace != "" }) {
		return nil
	}
	lines := []string{r.Dir}
	for _, run := range r.Runs[:min(len(r.Runs), maxEnvironments)] {
		lines = append(lines, "  "+run.line())
	}
	if more := len(r.Runs) - maxEnvironments; more > 0 {
		lines = append(lines, fmt.Sprintf("  --format json has all %d.", len(r.Runs)))
	}
	return lines
}

var origins = map[roots.Origin]string{
	roots.Default: "no var file", roots.VarFile: "from its var file", roots.Folder: "from its folder", roots.FromSettings: "from the settings",
}

func (r Run) line() string {
	parts := slices.Concat(r.VarFiles, r.BackendFiles)
	if r.Workspace != "" {
		parts = append(parts, "workspace "+r.Workspace)
	}
	how := origins[r.Origin]
	if r.Deleted {
		how = "deleted"
	}
	return strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", r.Environment, how, strings.Join(parts, ", ")), ": ")
}

func (r Read) line() string {
	line := r.Dir
	if r.Certainty != "certain" {
		line += " (possibly)"
	} else if r.Inferred {
		line += " (inferred)"
	}
	switch {
	case slices.Contains(r.Outputs, states.AllOutputs):
		return line + ": any output"
	case len(r.Outputs) == 0:
		return line + ": no output is used"
	case len(r.Outputs) == 1:
		return line + ": output " + r.Outputs[0]
	}
	return line + ": outputs " + text.Some(r.Outputs, maxOutputs, ", ")
}

func (r Root) unmatchedLines() (lines []string) {
	var objects []string
	states := map[string][]string{}
	for _, u := range r.Unmatched {
		object := fmt.Sprintf("%s: %s", u.Range.String(), u.Object)
		if states[object] == nil {
			objects = append(objects, object)
		}
		if !slices.Contains(states[object], u.State) {
			states[object] = append(states[object], u.State)
		}
	}
	for _, object := range objects {
		lines = append(lines, object+" reads "+text.Some(states[object], 3, ", "))
	}
	return lines
}

// Estate returns what a picture of the list shows.
func (l List) Estate() diagram.Estate {
	var e diagram.Estate
	for _, root := range l.Roots {
		drawn := diagram.Root{Dir: root.Dir, Reads: map[string]diagram.Stroke{}}
		if !slices.Equal(root.Environments, []string{roots.DefaultEnvironment}) {
			drawn.Environments = root.Environments
		}
		for _, read := range root.Reads {
			drawn.Reads[read.Dir] = diagram.Possible
			if read.Certainty == "certain" {
				drawn.Reads[read.Dir] = diagram.Direct
			}
		}
		if len(root.Unmatched) > 0 {
			e.Unmatched++
		}
		e.Roots = append(e.Roots, drawn)
	}
	return e
}
