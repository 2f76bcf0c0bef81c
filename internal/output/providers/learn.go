package providers

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/output/term"
	"github.com/refgraph/refgraph/internal/plan/providers/learn"
	"github.com/refgraph/refgraph/internal/text"
)

// Bar returns the status of a study that has done some of its types.
func Bar(task *learn.Task, done int) string {
	const width = 20
	full := width * done / max(len(task.Wanted), 1)
	return fmt.Sprintf("%s %s [%s%s] %d of %d types",
		task.Source, task.Version, strings.Repeat("#", full), strings.Repeat("-", width-full), done, len(task.Wanted))
}

// Learnt writes what came of a task.
func Learnt(w io.Writer, task *learn.Task, result learn.Result) {
	line := fmt.Sprintf("%s %s: learnt %s", task.Source, task.Version, text.Count(len(result.Learnt), "type"))
	if len(task.Known) > 0 {
		line += fmt.Sprintf(", knew %d already", len(task.Known))
	}
	fmt.Fprintln(w, term.Safe(line))
	for _, typ := range slices.Sorted(maps.Keys(result.Unplanned)) {
		fmt.Fprintln(w, term.Safe(fmt.Sprintf("  %s: the provider would not plan it offline: %v", typ, result.Unplanned[typ])))
	}
	for _, typ := range result.Lacking {
		fmt.Fprintln(w, term.Safe("  "+typ+": the provider has no such type"))
	}
}

// NotInstalled writes that a root's provider was not found.
func NotInstalled(w io.Writer, m learn.Missing) {
	fmt.Fprintln(w, term.Safe(fmt.Sprintf("%s: %s, version %s, is not installed; run init there", m.Dir, m.Source, versionOf(m.Use))))
}
