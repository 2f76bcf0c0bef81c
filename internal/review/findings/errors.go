package findings

import (
	"path"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/text"
)

// newErrors reports the cycles and the undeclared names that are new.
func newErrors(p *pass) (found []*Finding) {
	for _, d := range p.NewDiagnostics {
		if d.Severity != graph.Error || d.Range == nil {
			continue
		}
		f := &Finding{Object: objectAt(p, d.Range), Location: change.Location{Range: d.Range}, Summary: text.Sentencef("%s", d.Summary)}
		switch d.Code {
		case "cycle":
			f.Kind, f.Advice = Cycle, text.Sentencef("No plan can be made. Remove one of these references: %s", strings.ReplaceAll(d.Detail, "\n", "; "))
		case "undeclared":
			f.Kind, f.Advice = Undeclared, text.Sentencef("No plan can be made. Declare the name, or correct the reference.")
			if _, hint, ok := strings.Cut(d.Detail, "Did you mean "); ok {
				f.Advice = f.Advice.Then(text.Sentencef(" Did you mean %s?", strings.TrimSuffix(hint, "?")))
			}
		default:
			continue
		}
		found = append(found, f)
	}
	return found
}

// objectAt returns the declaration in the head that starts last before a place,
// under the first call of its module.
func objectAt(p *pass, r *graph.Range) addrs.Object {
	file := p.InRepository(r.File)
	found, line := addrs.Object{Kind: addrs.File, Name: path.Base(file)}, 0
	for t := range p.Head.Tree().Resolved() {
		for _, o := range t.Module.Objects {
			if start := o.Range.Start.Line; start > line && start <= r.Line && o.Range.Filename == file {
				found, line = o.In(t.Addr), start
			}
		}
	}
	return found
}
