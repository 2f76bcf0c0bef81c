package review

import (
	"math"
	"slices"
	"sync"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/diagram/mermaid"
	"github.com/refgraph/refgraph/internal/plan"
)

// The bounds on a picture. GitLab hides one of over 2,000 characters.
const (
	maxEdited      = 4
	maxDrawn       = 8
	maxPictureSize = 1900
)

// Pictures holds a small picture of each root's change. Its zero value is ready,
// and it is safe for concurrent use.
type Pictures struct {
	ShowValues bool
	byRoot     sync.Map // *change.Root to picture
}

// A picture is a Mermaid flowchart of a plan's architecture or, with no environment, of what the edits reach.
type picture struct{ chart, environment string }

// Draw is for [change.Options.Inspect].
func (p *Pictures) Draw(c *change.Comparison) {
	var drawn picture
	for _, ev := range c.Evaluations {
		if ev.StandsFor+ev.IfPassed != "" || ev.Result.Empty() {
			continue
		}
		whole := ev.Result
		if ev.Pruned {
			whole = c.Replan(ev.Environment, nil)
		}
		drawn = picture{drawPlan(whole, p.ShowValues), ev.Name}
		break
	}
	if drawn.chart == "" && c.Head.Root != nil {
		g, _ := c.Head.Root.Graph() // the comparison has built it
		drawn = picture{chart: drawEdits(c.Root, g)}
	}
	p.byRoot.Store(c.Root, drawn)
}

func (p *Pictures) of(root *change.Root) picture {
	stored, _ := p.byRoot.Load(root)
	drawn, _ := stored.(picture)
	return drawn
}

// drawEdits returns a small Mermaid flowchart of the first edits that cause an action,
// and the resources that they reach, or "" where it would show no link.
func drawEdits(root *change.Root, g *graph.Graph) string {
	var edited, shown []addrs.Object
	var direct, possible []*change.Result
	add := func(to []addrs.Object, o addrs.Object, limit int) []addrs.Object {
		if len(to) == limit || slices.ContainsFunc(to, o.Overlaps) {
			return to
		}
		return append(to, o)
	}
	// What has no instance is drawn only where nothing that has one is reached.
	isShown := func(r *change.Result) bool { return rank(r) == 0 && !r.InBase }
	if !slices.ContainsFunc(root.Results, isShown) {
		isShown = func(r *change.Result) bool { return rank(r) == 1 && !r.InBase }
	}
	// Changes that reach little come first, as they can be drawn whole.
	changes := slices.SortedStableFunc(slices.Values(root.Edits), func(a, b *change.Edit) int { return len(a.Direct) - len(b.Direct) })
	for _, c := range changes {
		if len(edited) < maxEdited && c.Planned && !c.InBase && (slices.ContainsFunc(c.Direct, isShown) || slices.ContainsFunc(c.Possible, isShown)) {
			edited, direct, possible = add(edited, c.Ref.Object, maxEdited), append(direct, c.Direct...), append(possible, c.Possible...)
		}
	}
	shown = slices.Clone(edited)
	slices.SortStableFunc(direct, byInterest)
	slices.SortStableFunc(possible, byInterest)
	for _, r := range slices.Concat(direct, possible) {
		if isShown(r) {
			shown = add(shown, r.Ref.Object, maxDrawn)
		}
	}
	if len(shown) < 2 {
		return ""
	}
	p := diagram.Excerpt(g, shown, edited)
	if len(p.Edges) == 0 {
		return ""
	}
	return mermaid.Within(p, maxPictureSize)
}

// drawPlan returns a Mermaid flowchart of the part of the architecture that a plan
// changes, or "" where it would be too large or say no more than a list does.
func drawPlan(p *plan.Plan, showValues bool) string {
	d := architecture.Compare(p, architecture.View{NoValues: !showValues}).Changed()
	d.Notes, d.Bare = nil, true
	if len(d.Edges) == 0 && !slices.ContainsFunc(d.Nodes, func(n *architecture.Node) bool { return n.Parent != nil }) {
		return ""
	}
	if chart := mermaid.ArchitectureWithin(d, math.MaxInt); len(chart) <= maxPictureSize {
		return chart
	}
	return ""
}
