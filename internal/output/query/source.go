package query

import (
	"path"
	"strings"
	"unicode/utf8"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
)

// A Quoter finds the source lines of ranges. The nil Quoter finds none.
type Quoter struct {
	loader *config.Loader
	facts  config.ResourceFacts
	dir    string
	lines  map[string][]string
}

// NewQuoter returns a quoter of ranges whose files are named from dir. The
// facts say which arguments are not sensitive, and so can be quoted whole.
func NewQuoter(source config.Source, dir string, facts config.ResourceFacts) *Quoter {
	return &Quoter{config.NewLoader(source, nil), facts, dir, map[string][]string{}}
}

// maxQuoted is how many characters of a line are shown.
const maxQuoted = 160

// Quote returns the line on which r starts, without its indentation, and a line
// that underlines r. Both are empty for a line that may not be quoted.
func (q *Quoter) Quote(r *graph.Range) (line, underline string) {
	if q == nil || r == nil {
		return "", ""
	}
	lines, ok := q.lines[r.File]
	if !ok {
		lines = q.loader.QuotableLines(path.Join(q.dir, r.File), q.facts)
		q.lines[r.File] = lines
	}
	if r.Line < 1 || r.Line > len(lines) {
		return "", ""
	}
	whole := []rune(strings.ReplaceAll(lines[r.Line-1], "\t", " "))
	start, end := min(max(r.Column-1, 0), len(whole)), len(whole)
	if r.EndLine == r.Line {
		end = min(r.EndColumn-1, end)
	}
	from := len(whole) - len([]rune(strings.TrimLeft(string(whole), " ")))
	if from == len(whole) {
		return "", ""
	}
	if start-from > maxQuoted/2 && len(whole)-from > maxQuoted {
		from = start - maxQuoted/2
	}
	to := min(len(whole), from+maxQuoted)
	start = min(max(start, from), to)
	end = max(min(end, to), start)
	shown := func(upTo int) string { return config.ShowHidden(string(whole[from:upTo])) }
	indent := utf8.RuneCountInString(shown(start))
	width := utf8.RuneCountInString(shown(end)) - indent
	return shown(to), strings.Repeat(" ", indent) + strings.Repeat("^", max(width, 1))
}
