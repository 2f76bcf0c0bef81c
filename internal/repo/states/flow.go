package states

import (
	"slices"

	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// A Flow carries answers from the runs that write states to those that read
// them. It works out a writer's answer to a question when a reader first asks,
// and is safe for concurrent use where its answer function is.
//
// An answer may rest on other runs' answers. On a circle that could go on for
// ever, so each reader there has a number of steps, and passes on one less.
type Flow[Q comparable, A any] struct {
	answer func(Reader, Q) A
	steps  func(circle int) int

	links   map[string][]Link // by reader; this and the next two are keyed by [keyOf]
	stage   map[string]int
	circle  map[string][]string // the runs that one is on a circle with, itself too
	answers memo.Map[asked[Q], A]
}

// A Reader is a run, and how many more steps an answer may take within its circle.
type Reader struct {
	roots.Run
	Steps int
}

type asked[Q comparable] struct {
	Reader
	question Q
}

// keyOf names a run without its workspace.
func keyOf(r roots.Run) string { return r.Dir + "\x00" + r.Environment }

// NewFlow returns the flow over some links, each of which has a writer. Steps
// says how many an answer may take on a circle of so many runs, or of 0 for a
// run that is on none.
func NewFlow[Q comparable, A any](links []Link, steps func(circle int) int, answer func(Reader, Q) A) *Flow[Q, A] {
	f := &Flow[Q, A]{answer: answer, steps: steps, links: map[string][]Link{}, stage: map[string]int{}, circle: map[string][]string{}}
	var runs []string
	for _, link := range links {
		reader := keyOf(link.Reader)
		f.links[reader] = append(f.links[reader], link)
		runs = append(runs, reader, keyOf(link.Writer))
	}
	// Runs are ordered and not roots, since one environment of a root may read another.
	stages, circles := orderBy(keyOf, runs, links)
	for i, stage := range stages {
		for _, run := range stage {
			f.stage[run] = i
		}
	}
	for _, circle := range circles {
		for _, run := range circle {
			f.circle[run] = circle
		}
	}
	return f
}

// Links returns those of one reader.
func (f *Flow[Q, A]) Links(reader roots.Run) []Link { return f.links[keyOf(reader)] }

// Start returns a run as a reader outside its circle sees it.
func (f *Flow[Q, A]) Start(run roots.Run) Reader {
	return Reader{run, f.steps(len(f.circle[keyOf(run)]))}
}

// Ask returns a writer's answer as it reaches a reader, and whether it came
// round a circle. The answer is zero where the reader has no step left.
func (f *Flow[Q, A]) Ask(reader Reader, writer roots.Run, question Q) (answer A, circled bool) {
	r, w := keyOf(reader.Run), keyOf(writer)
	circled = r == w || slices.Contains(f.circle[r], w)
	next := f.Start(writer)
	switch {
	case f.stage[w] < f.stage[r]:
	case circled && reader.Steps > 0:
		next.Steps = reader.Steps - 1
	default:
		return answer, circled
	}
	return f.answers.Get(asked[Q]{next, question}, func() A { return f.answer(next, question) }), circled
}
