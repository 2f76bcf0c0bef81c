package change

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
)

// maxKeys is how many edits one data file may have. More are named by shorter paths.
const maxKeys = 48

// A dataDiff is how the content of one file differs.
type dataDiff struct {
	first hcl.Range         // the first line that does
	keys  []syntaxdiff.Edit // in JSON or YAML, if they may be named
}

// dataDiffOf compares a file once for all roots.
func (r *revisions) dataDiffOf(name string) dataDiff {
	return r.dataDiffs.Get(name, func() dataDiff {
		before, errBefore := r.Base.ReadFile(name)
		after, errAfter := r.Head.ReadFile(name)
		if errBefore != nil || errAfter != nil {
			return dataDiff{first: config.StartOf(name)}
		}
		diff := dataDiff{first: firstDifference(before, after, name)}
		old, new := config.Outline(before, name), config.Outline(after, name)
		if old != nil && new != nil && !isEncrypted(old) && !isEncrypted(new) {
			diff.keys = atMost(maxKeys, syntaxdiff.Differ{}.Values(old, new))
		}
		return diff
	})
}

// firstDifference returns the start of a line that the later content has. Binary content has only one.
func firstDifference(before, after []byte, name string) hcl.Range {
	same := 0
	for same < min(len(before), len(after)-1) && before[same] == after[same] {
		same++
	}
	at := config.StartOf(name)
	if bytes.IndexByte(after, 0) < 0 {
		at.Start.Line += bytes.Count(after[:same], []byte("\n"))
		at.End.Line = at.Start.Line
	}
	return at
}

// isEncrypted reports whether sops wrote a document, or any of several.
func isEncrypted(outline config.Expr) bool {
	if documents, ok := outline.(*hclsyntax.TupleConsExpr); ok {
		return slices.ContainsFunc(documents.Exprs, isEncrypted)
	}
	object, ok := outline.(*hclsyntax.ObjectConsExpr)
	return ok && config.Member(object, "sops") != nil
}

// atMost joins the deepest edits at the paths that they share, until few enough remain.
func atMost(limit int, edits []syntaxdiff.Edit) []syntaxdiff.Edit {
	for len(edits) > limit {
		deepest := len(slices.MaxFunc(edits, func(a, b syntaxdiff.Edit) int { return len(a.Path) - len(b.Path) }).Path)
		for i, e := range edits {
			if len(e.Path) == deepest {
				edits[i] = syntaxdiff.Edit{Place: syntaxdiff.Place{Path: e.Path[:deepest-1]}, Action: syntaxdiff.Changed, Range: e.Range, InOld: e.InOld}
			}
		}
		edits = slices.CompactFunc(edits, func(a, b syntaxdiff.Edit) bool { return slices.Equal(a.Path, b.Path) })
	}
	return edits
}

// splitByKeys replaces the edit of each JSON or YAML file with one for each key
// that differs. The graph has one node for a file, so they share its results.
func (c *Comparison) splitByKeys(graphs []sideGraph) {
	var edits []*Edit
	for _, whole := range c.Edits {
		var keys []syntaxdiff.Edit
		if name, isData := c.files.modified[whole]; isData {
			keys = c.loader.dataDiffOf(name).keys
		}
		if len(keys) == 0 || slices.ContainsFunc(graphs, func(g sideGraph) bool { return c.becomesSensitive(whole, g) }) {
			edits = append(edits, whole)
			continue
		}
		for _, key := range keys {
			edit := *whole
			edit.Ref.Path = key.Path
			edit.Action = key.Action
			edit.Location = c.At(key.Range, key.InOld)
			edit.Shifts = key.Shifts
			edits = append(edits, &edit)
		}
	}
	c.Edits = edits
}

// becomesSensitive reports whether any of a file's content may be made sensitive on its way to an argument.
func (c *Comparison) becomesSensitive(file *Edit, g sideGraph) bool {
	side := c.Head
	if g.inBase {
		side = c.Base
	}
	w := objectWalk{graph: g.Graph, seen: map[*graph.Node]bool{}}
	w.take(file.starts(g.Graph, g.inBase)...)
	for n := range w.nodes() {
		if side.isSensitive(asArgument(n.Ref(), n.Object.Opaque)) {
			return true
		}
		if n.Object.Addr.Kind == addrs.Resource {
			continue // what a provider makes of it is another value
		}
		for e := range g.ReadBy(n) {
			if e.Kind != graph.Ordering {
				w.take(e.Reader)
			}
		}
	}
	return false
}

// isSensitive reports whether a place is declared sensitive, or is set with a call of sensitive.
func (s *Side) isSensitive(ref addrs.Ref) bool {
	d, isDeclared := s.Tree().Find(ref.Object)
	if !isDeclared {
		return false
	}
	written := d.Written
	if d.Kind == addrs.Variable && d.Tree.Call != nil {
		if given := d.Tree.Call.Args.Attr(d.Name.Name); given != nil {
			written = config.Body{Attrs: []*config.Attr{given}}
		}
	}
	member := syntaxdiff.Edit{Place: syntaxdiff.Place{Path: ref.Path.Join(addrs.Wildcard{})}}
	return shownSteps(d, member, s.Facts) < len(member.Path) || config.Contains(d.Value, isSensitiveCall) || written.Contains(isSensitiveCall)
}

func isSensitiveCall(e config.Expr) bool {
	call, isCall := e.(*hclsyntax.FunctionCallExpr)
	return isCall && config.FunctionName(call) == "sensitive"
}
