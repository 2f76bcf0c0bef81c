package review

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/diagram/mermaid"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/review"
)

// maxPictureSize is in characters. GitLab hides a picture of over 2,000.
const maxPictureSize = 1900

// Pictures holds a small picture of the architecture around each root's change.
// Its zero value is ready, and it is safe for concurrent use.
type Pictures struct {
	ShowValues bool
	byRoot     sync.Map // *change.Root to the Markdown
}

// Draw is for [change.Options.Inspect]. It takes the first plan that is certain to change something.
func (p *Pictures) Draw(c *change.Comparison) {
	i := slices.IndexFunc(c.Evaluations, func(ev *change.Evaluation) bool {
		return !ev.IsAssumed() && slices.ContainsFunc(ev.Actions, func(a *change.Planned) bool { return a.Certain && a.Action != plan.Move })
	})
	if i < 0 {
		return
	}
	ev, whole := c.Evaluations[i], c.Evaluations[i].Result
	if ev.Pruned {
		whole = c.Replan(ev.Environment, nil)
	}
	d := architecture.Compare(architecture.DifferenceOf(whole), architecture.View{NoValues: !p.ShowValues}).Changed()
	d.Notes, d.Bare = nil, true
	saysMoreThanRows := len(d.Edges) > 0 || slices.ContainsFunc(d.Nodes, func(n *architecture.Node) bool { return n.Parent != nil })
	hasPrivateKeys := len(whole.Base.PrivateKeys())+len(whole.Head.PrivateKeys()) > 0
	if chart := mermaid.ArchitectureWithin(d, math.MaxInt); saysMoreThanRows && !hasPrivateKeys && len(chart) <= maxPictureSize {
		p.byRoot.Store(c.Root, fmt.Sprintf("\nWhat changes in %s, and what is next to it:\n\n```mermaid\n%s\n```\n", code(change.RunName(c.Dir, ev.Name)), strings.TrimSpace(chart)))
	}
}

// first returns the picture of the first root that has one, or "".
func (p *Pictures) first(r *review.Report) string {
	for _, root := range r.Roots {
		if drawn, ok := p.byRoot.Load(root); ok {
			return drawn.(string)
		}
	}
	return ""
}
