package query

import (
	"path"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/text"
)

// Across is the part of an answer beyond its directory. Roots are named from the directory that was searched.
type Across struct {
	Dir   string // the root that was asked about
	Roots []OtherRoot
}

// An OtherRoot is one that a question leads to, by a call or through a state.
type OtherRoot struct {
	Dir     string         `json:"dir"`
	Calls   []string       `json:"calls,omitempty"` // of the directory; "" where it is a unit's source
	Through []Through      `json:"through"`
	Way     string         `json:"-"` // to it from the root that was asked about
	Results []graph.Result `json:"-"`
}

// Through is a part of a root's output.
type Through struct {
	Dir string `json:"dir"`
	ID  string `json:"id"`
}

func (o OtherRoot) jsonResults() (results []JSONResult) {
	for _, r := range o.Results {
		result := NewJSONResult(r)
		result.Dir = o.Dir
		if result.Range != nil {
			moved := *result.Range
			moved.File = path.Join(o.Way, moved.File)
			result.Range = &moved
		}
		results = append(results, result)
	}
	return results
}

// maxNamed is how many outputs, calls or roots a line names.
const maxNamed = 5

// across writes the other roots' parts of an answer, each with list.
func (t *printer) across(a Answer, d direction, all bool) {
	if len(a.Across.Roots) == 0 {
		t.printf("\n%s\n", t.style.Bold("It "+d.verb+" no other root."))
	}
	isListed := map[string]bool{}
	for _, other := range a.Across.Roots {
		isListed[other.Dir] = true
		for _, through := range other.Through {
			isListed[through.Dir] = true
		}
		t.printf("\n%s\n", t.style.Bold(oneLine(other.heading())))
		d.list(t, Answer{Results: other.Results}.sections(d.end), all)
	}
	if idle := slices.DeleteFunc(slices.Clone(a.Callers), func(dir string) bool { return isListed[dir] }); len(idle) > 0 {
		t.printf("\n%s\n", t.style.Faint(oneLine("No result in "+text.Count(len(idle), "caller")+": "+text.Some(idle, maxNamed, ", ")+".")))
	}
}

func (o OtherRoot) heading() string {
	var ways []string
	if slices.Contains(o.Calls, "") {
		ways = append(ways, "whose source it is")
	} else if len(o.Calls) > 0 {
		ways = append(ways, "which calls it as "+text.Some(o.Calls, maxNamed, ", "))
	}
	if len(o.Through) > 0 {
		ways = append(ways, "through "+text.SomeOf(o.Through, maxNamed, ", ", func(th Through) string { return th.ID + " of " + th.Dir }))
	}
	return "In the root " + o.Dir + ", " + strings.Join(ways, ", and ") + ":"
}

// CallersNote says which roots call the directory, where they were not looked into. It is "" otherwise.
func (a Answer) CallersNote() string {
	if len(a.Callers) == 0 || a.Across != nil {
		return ""
	}
	return oneLine("This module is called by " + text.Count(len(a.Callers), "root") + ": " + text.Some(a.Callers, maxNamed, ", ") + ". To follow it there, add --across " + a.Top)
}
