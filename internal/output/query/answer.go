package query

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/text"
)

// An Answer is what impact or deps found.
type Answer struct {
	Asked       []string // addresses and patterns
	Results     []graph.Result
	Diagnostics graph.Diagnostics
	Across      *Across // nil unless asked for
	// Callers holds the roots that call the directory, named from Top or from what Across searched.
	Callers []string
	Top     string
}

// JSON writes every result.
func (a Answer) JSON(w io.Writer) error {
	results := make([]JSONResult, len(a.Results))
	for i, r := range a.Results {
		results[i] = NewJSONResult(r)
	}
	var across []OtherRoot
	if a.Across != nil {
		for i := range results {
			results[i].Dir = a.Across.Dir
		}
		across = append([]OtherRoot{}, a.Across.Roots...)
		for _, other := range across {
			results = append(results, other.jsonResults()...)
		}
	}
	return JSON(w, struct {
		Header
		Results []JSONResult `json:"results"`
		Across  []OtherRoot  `json:"across,omitzero"`
		Callers []string     `json:"callers,omitempty"`
	}{NewHeader(a.Diagnostics), results, across, a.Callers})
}

// IsTrigger reports whether n is a resource's replace_triggered_by.
func IsTrigger(n *graph.Node) bool {
	return n.Object.Addr.Kind == addrs.Resource && slices.Equal(n.Path, config.ReplacePath)
}

func isRoot(n *graph.Node, kind addrs.Kind) bool {
	return n.Object.Addr.Kind == kind && len(n.Object.Addr.Module) == 0
}

// isIntermediate reports whether n only passes a value on inside the configuration.
func isIntermediate(n *graph.Node) bool {
	switch n.Object.Addr.Kind {
	case addrs.Variable, addrs.Output:
		return len(n.Object.Addr.Module) > 0 && !n.Object.Opaque
	case addrs.Local:
		return true
	case addrs.File:
		return n.Declared // all of a Terragrunt file, whose parts are listed
	}
	return false
}

// sections sorts results by where they are shown.
type sections struct {
	owner        string // "Root", or "Module" for a directory that others call
	byCertainty  [3][]graph.Result
	ends         [3][]graph.Result // the root's outputs, or its variables
	triggers     []graph.Result
	intermediate []graph.Result // direct ones; others are with their certainty
}

func (a Answer) sections(end addrs.Kind) (s sections) {
	s.owner = "Root"
	if len(a.Callers) > 0 {
		s.owner = "Module"
	}
	for _, r := range a.Results {
		if end == addrs.Output && IsTrigger(r.Node) && r.Certainty != graph.OrderOnly {
			s.triggers = append(s.triggers, r)
		}
		switch {
		case isRoot(r.Node, end):
			s.ends[r.Certainty] = append(s.ends[r.Certainty], r)
		case !isIntermediate(r.Node):
			s.byCertainty[r.Certainty] = append(s.byCertainty[r.Certainty], r)
		case r.Certainty == graph.Direct:
			s.intermediate = append(s.intermediate, r)
		}
	}
	return s
}

// A direction is what tells the answer of impact from that of deps.
type direction struct {
	verb, pluralVerb string
	end              addrs.Kind
	endNoun          string
	list             func(t *printer, s sections, all bool)
}

// Impact writes what a change reaches. Unless all, it only counts what is not direct.
func (a Answer) Impact(w io.Writer, all bool) error {
	return a.write(w, direction{"reaches", "reach", addrs.Output, "output", (*printer).reached}, all)
}

// Deps writes what something reads, as Impact does.
func (a Answer) Deps(w io.Writer, all bool) error {
	return a.write(w, direction{"reads", "read", addrs.Variable, "variable", (*printer).read}, all)
}

func (a Answer) write(w io.Writer, d direction, all bool) error {
	t, s := newPrinter(w), a.sections(d.end)
	t.summary(a, s, d)
	if note := a.CallersNote(); note != "" {
		t.printf("%s\n", note)
	}
	d.list(t, s, all)
	if a.Across != nil {
		t.across(a, d, all)
	}
	return t.flush()
}

func (t *printer) reached(s sections, all bool) {
	t.grouped("Direct", s.byCertainty[graph.Direct])
	t.flat(s.owner+" outputs that change", s.ends[graph.Direct], false)
	t.flat("May be replaced, by replace_triggered_by", s.triggers, true)
	t.rest(s, all, s.owner+" outputs")
}

func (t *printer) read(s sections, all bool) {
	t.flat(s.owner+" variables", s.ends[graph.Direct], false)
	t.grouped("Direct", s.byCertainty[graph.Direct])
	t.rest(s, all, s.owner+" variables")
}

func (t *printer) summary(a Answer, s sections, d direction) {
	subject, verb := strings.Join(a.Asked, ", "), d.verb
	if len(a.Asked) > 1 {
		verb = d.pluralVerb
	}
	endNoun := strings.ToLower(s.owner) + " " + d.endNoun
	direct := tally(s.byCertainty[graph.Direct], s.ends[graph.Direct], endNoun, nil)
	if direct == "" {
		direct = "no resource"
	}
	line := fmt.Sprintf("%s %s %s directly", subject, verb, direct)
	goesOn := len(a.Callers) > 0 || a.Across != nil && len(a.Across.Roots) > 0
	if len(a.Results) == 0 && goesOn {
		line = fmt.Sprintf("%s %s no resource in this %s", subject, verb, strings.ToLower(s.owner))
	} else if len(a.Results) == 0 {
		line = fmt.Sprintf("%s %s nothing", subject, verb)
	}
	surer := slices.Concat(s.byCertainty[graph.Direct], s.ends[graph.Direct])
	for _, weaker := range []struct {
		certainty graph.Certainty
		how       string
	}{{graph.Possible, "possibly"}, {graph.OrderOnly, "by ordering only"}} {
		if more := tally(s.byCertainty[weaker.certainty], s.ends[weaker.certainty], endNoun, surer); more != "" {
			line += fmt.Sprintf("; %s %s", more, weaker.how)
		}
		surer = slices.Concat(surer, s.byCertainty[weaker.certainty], s.ends[weaker.certainty])
	}
	line += "."
	if a.Across != nil && len(a.Across.Roots) > 0 {
		line += " It goes on in " + text.Count(len(a.Across.Roots), "other root") + "."
	}
	t.printf("%s\n%s", t.style.Bold(line), incomplete(a.Diagnostics, t.style))
}

var nouns = map[addrs.Kind]string{
	addrs.Resource: "resource", addrs.Data: "data source", addrs.Ephemeral: "ephemeral resource", addrs.Action: "action",
	addrs.ModuleCall: "module call", addrs.Provider: "provider", addrs.Check: "check", addrs.Import: "import", addrs.File: "file",
	addrs.Variable: "input", addrs.Output: "output",
}

var nounOrder = []addrs.Kind{
	addrs.Resource, addrs.Data, addrs.Ephemeral, addrs.Action, addrs.ModuleCall, addrs.Provider, addrs.Check, addrs.Import,
	addrs.File, addrs.Variable, addrs.Output,
}

// tally counts objects by kind, leaving out those that are among surer.
func tally(results, ends []graph.Result, endNoun string, surer []graph.Result) string {
	counted := map[*graph.Object]bool{}
	count := func(results []graph.Result) map[addrs.Kind]int {
		counts := map[addrs.Kind]int{}
		for _, r := range results {
			if o := r.Node.Object; !counted[o] {
				counted[o] = true
				counts[o.Addr.Kind]++
			}
		}
		return counts
	}
	count(surer)
	var parts []string
	counts := count(results)
	for _, kind := range nounOrder {
		if counts[kind] > 0 {
			parts = append(parts, text.Count(counts[kind], nouns[kind]))
		}
	}
	for _, n := range count(ends) {
		parts = append(parts, text.Count(n, endNoun))
	}
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}

func (t *printer) rest(s sections, all bool, ends string) {
	weaker := slices.Concat(s.ends[graph.Possible], s.ends[graph.OrderOnly])
	if all {
		t.flat("Intermediate values: locals, and the variables and outputs of modules", s.intermediate, false)
		t.grouped("Possible", s.byCertainty[graph.Possible])
		t.grouped("Ordering only", s.byCertainty[graph.OrderOnly])
		t.flat(ends+" that are not direct", weaker, true)
		return
	}
	var hidden []string
	for certainty := graph.Possible; certainty <= graph.OrderOnly; certainty++ {
		if n := len(s.byCertainty[certainty]) + len(s.ends[certainty]); n > 0 {
			hidden = append(hidden, text.Count(n, certainty.String()+" result"))
		}
	}
	if len(s.intermediate) > 0 {
		hidden = append(hidden, text.Count(len(s.intermediate), "intermediate value")+" (locals, module variables and outputs)")
	}
	if len(hidden) > 0 {
		t.printf("\n%s\n", t.style.Faint("Not listed: "+strings.Join(hidden, ", ")+". List them with --all."))
	}
}
