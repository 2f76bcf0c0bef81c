package refactor

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/internal/config"
)

// textAt returns the text of a range as it is written.
func (d *draft) textAt(r hcl.Range) string {
	f := d.file(r.Filename)
	start, end := f.span(r)
	return f.text[start:end]
}

// renameStep replaces a name in one step of a reference.
func (d *draft) renameStep(step hcl.Range, old, new string) {
	f := d.file(step.Filename)
	start, end := f.stepSpan(step)
	d.replaceWord(step, start, strings.Index(f.text[start:end], old), old, new)
}

// renameKey replaces the name with which an argument or an object's item starts.
func (d *draft) renameKey(item hcl.Range, old, new string) {
	d.replaceWord(item, item.Start.Byte, strings.Index(d.textAt(item), old), old, new)
}

// renameLabel replaces the last label of a block's header.
func (d *draft) renameLabel(header hcl.Range, old, new string) {
	d.replaceWord(header, header.Start.Byte, strings.LastIndex(d.textAt(header), old), old, new)
}

func (d *draft) replaceWord(at hcl.Range, start, index int, old, new string) {
	if index < 0 {
		d.refuse(at, "Write it without escapes.", "Cannot find the name %s here", old)
		return
	}
	d.file(at.Filename).replace(start+index, start+index+len(old), new)
}

func (d *draft) replaceRange(r hcl.Range, text string) {
	f := d.file(r.Filename)
	start, end := f.span(r)
	f.replace(start, end, text)
}

// replaceSteps replaces a reference from one step to another.
func (d *draft) replaceSteps(first, last hcl.Traverser, text string) {
	f := d.file(first.SourceRange().Filename)
	start, end := f.stepSpan(hcl.RangeBetween(first.SourceRange(), last.SourceRange()))
	f.replace(start, end, text)
}

// addToBlock adds lines at the end of the block that has a header.
func (d *draft) addToBlock(header hcl.Range, lines ...string) {
	f := d.file(header.Filename)
	if b := f.blockAt(header); b != nil {
		f.addLines(hcl.RangeBetween(b.OpenBraceRange, b.CloseBraceRange), lines...)
	} else {
		d.refuse(header, "Write it in native syntax first.", "This block is in JSON syntax, to which mv adds no argument")
	}
}

// addToObject adds items at the end of an object constructor.
func (d *draft) addToObject(e config.Expr, lines ...string) {
	if _, isObject := e.(*hclsyntax.ObjectConsExpr); isObject && !config.InJSON(e) {
		d.file(e.Range().Filename).addLines(e.Range(), lines...)
	} else {
		d.refuse(e.Range(), "Write it so first.", "This must gain %s, and is no object in native syntax", lines[0])
	}
}

// addToList adds elements at the start of a tuple constructor.
func (d *draft) addToList(e config.Expr, elements string) {
	list, isList := e.(*hclsyntax.TupleConsExpr)
	if !isList || config.InJSON(e) {
		d.refuse(e.Range(), "Write it so first.", "This must gain %s, and is no list in native syntax", elements)
		return
	}
	f := d.file(e.Range().Filename)
	start := list.OpenRange.End.Byte
	switch {
	case isBlank(f.text[start:f.lineEndAfter(start)]):
		elements = "\n" + indentation.FindString(f.text[f.lineStartBefore(start):]) + "  " + elements + ","
	case len(list.Exprs) > 0:
		elements += ", "
	}
	f.replace(start, start, elements)
}
