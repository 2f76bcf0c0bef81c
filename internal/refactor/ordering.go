package refactor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// dependOnCall lets an entry of depends_on name the whole call, and reports whether it could. That would
// be a cycle for what the child reads, and would put off a data source whenever anything in the child changes.
func (x *extraction) dependOnCall(a argument, c crossing) bool {
	holder := a.blocks[len(a.blocks)-1]
	name := config.Name{Kind: addrs.Kind(holder.Type), Name: holder.Labels[len(holder.Labels)-1]}
	if name.Kind.HasType() {
		name.Type = holder.Labels[0]
	}
	if name == x.callName {
		x.refuse(c.use.Range, "Remove that entry, or put it on the blocks that need it.", "%s depends on %s, which would be in it", name, c.use.Name)
		return true
	}
	if name.Kind == addrs.Data || x.childReads(name) {
		return false
	}
	f := x.file(a.Range.Filename)
	entries := elementsOf(a.Expr)
	namesChild := func(e config.Expr) bool {
		uses := x.parent.UsesOf(e, nil)
		return len(uses) > 0 && (x.moves(uses[0].Name) || uses[0].Name == x.callName && len(uses[0].Rest) == 0)
	}
	i := slices.IndexFunc(entries, func(e config.Expr) bool { return e.Range().ContainsOffset(c.use.Steps[0].SourceRange().Start.Byte) })
	if i > 0 && slices.ContainsFunc(entries[:i], namesChild) {
		previous, this := entries[i-1].Range().End.Byte, entries[i].Range()
		if !f.isJSON() && strings.TrimSpace(f.text[previous:this.Start.Byte]) == "," {
			f.replace(previous, this.End.Byte, "")
			return true
		}
	}
	x.rewrite(c, x.callName.String())
	return true
}

// childReads reports whether an object of the parent comes before anything that the child will hold.
func (x *extraction) childReads(name config.Name) bool {
	reached := slices.Clone(x.objects)
	if x.call != nil {
		reached = append(reached, x.call)
	}
	for i := 0; i < len(reached); i++ {
		read := []config.Name{{Kind: addrs.Provider, Name: reached[i].Provider}}
		for _, use := range x.parent.Uses(reached[i]) {
			read = append(read, use.Name)
		}
		for _, n := range read {
			if o := x.parent.Lookup(n); o != nil && !slices.Contains(reached, o) {
				reached = append(reached, o)
			}
		}
	}
	return slices.Contains(reached, x.parent.Lookup(name))
}

// liftDependsOn gives a new call the depends_on that all moved blocks have alike, and returns where they had it.
func (x *extraction) liftDependsOn() (lifted []hcl.Range) {
	var first string
	for _, o := range x.objects {
		if o.Kind == addrs.Local {
			continue
		}
		a := o.Written.Attr("depends_on")
		if a == nil || x.call != nil {
			return nil
		}
		f := x.file(a.Range.Filename)
		start, end := f.withComments(a.Range)
		written := x.textAt(a.Range)
		hasComment := strings.ContainsAny(f.text[start:end], "#/")
		readsMoved := slices.ContainsFunc(argument{Attr: a, blocks: []*config.Block{{Type: "resource"}}}.uses(x.parent.Module), func(u config.Use) bool { return x.moves(u.Name) })
		first = cmp.Or(first, written)
		if hasComment || readsMoved || !slices.Equal(strings.Fields(written), strings.Fields(first)) {
			return nil
		}
		lifted = append(lifted, a.Range)
	}
	for i, at := range lifted {
		f := x.file(at.Filename)
		f.deleteItem(at)
		lifted[i].Filename = f.name
	}
	x.callLines = append(x.callLines, first)
	return lifted
}

// A wait is what a data source must name in depends_on.
type wait struct {
	data       *config.Block
	references []string
}

// keepWaiting notes a data source that named a resource, and now reads it through a variable or an output.
// Only the first puts off its read until the resource is applied, which matters where the value is known before.
func (x *extraction) keepWaiting(a argument, c crossing, reference string) {
	i := slices.IndexFunc(a.blocks, func(b *config.Block) bool { return b.Type == "data" })
	isKnownEarly := len(c.attributes) == 0 || c.target.Args.Attr(c.attributes[0]) != nil
	if i < 0 || i > 0 && a.blocks[0].Type != "check" || c.target.Kind != addrs.Resource || a.isDependsOn() || !isKnownEarly {
		return
	}
	at := slices.IndexFunc(x.waits, func(w wait) bool { return w.data == a.blocks[i] })
	if at < 0 {
		at = len(x.waits)
		x.waits = append(x.waits, wait{data: a.blocks[i]})
	}
	if w := &x.waits[at]; !slices.Contains(w.references, reference) {
		w.references = append(w.references, reference)
	}
}

// writeWaits takes where the depends_on arguments are that have gone to the call.
func (x *extraction) writeWaits(lifted []hcl.Range) {
	for _, w := range x.waits {
		references := strings.Join(w.references, ", ")
		a := w.data.Body.Attr("depends_on")
		switch {
		case config.IsOverride(w.data.Range.Filename):
			x.refuse(w.data.Range, "Move the reference to the original block.", "This must wait for %s, and an override cannot have depends_on", references)
		case a == nil || slices.Contains(lifted, a.Range):
			x.addToBlock(w.data.Range, "", "depends_on = ["+references+"]")
		default:
			x.addToList(a.Expr, references)
		}
	}
}
