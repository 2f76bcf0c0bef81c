package syntaxdiff

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// A printer gives one text to all the spellings of an expression. The text
// holds values, and is only for comparing.
type printer struct {
	module *config.Module
	// renamed holds the names that objects have in the other version.
	renamed map[config.Name]config.Name
	// scope and dir set apart references, and path.module, that read alike in
	// both versions but mean different things.
	scope, dir string
}

// isPlain reports whether the printer gives what the other version's would.
func (p printer) isPlain() bool { return len(p.renamed) == 0 && p.scope == "" && p.dir == "" }

func (p printer) text(e config.Expr) string {
	var b strings.Builder
	p.write(&b, e)
	return b.String()
}

func (p printer) texts(exprs []config.Expr) []string {
	texts := make([]string, len(exprs))
	for i, e := range exprs {
		texts[i] = p.text(e)
	}
	return texts
}

// unordered is text for a list whose order means nothing.
func (p printer) unordered(e config.Expr) string {
	if list, ok := config.Unwrap(e).(*hclsyntax.TupleConsExpr); ok {
		return "(set " + strings.Join(slices.Sorted(slices.Values(p.texts(list.Exprs))), " ") + ")"
	}
	return p.text(e)
}

func (p printer) write(b *strings.Builder, e config.Expr) {
	if v, ok := config.Literal(e); ok {
		b.WriteString(literal(v))
		return
	}
	switch e := config.Unwrap(e).(type) {
	case nil:
		b.WriteByte('-')
	case *hclsyntax.ScopeTraversalExpr:
		p.writeReference(b, e.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		p.write(b, e.Source)
		writeSteps(b, e.Traversal)
	case *hclsyntax.IndexExpr:
		p.write(b, e.Collection)
		b.WriteByte('[')
		p.write(b, e.Key)
		b.WriteByte(']')
	case *hclsyntax.ObjectConsKeyExpr:
		p.write(b, e.Wrapped)
	case *hclsyntax.TemplateExpr:
		p.writeTemplate(b, e)
	case *hclsyntax.ObjectConsExpr:
		p.writeObject(b, e)
	case *hclsyntax.FunctionCallExpr:
		if config.FunctionName(e) == "toset" && len(e.Args) == 1 && !e.ExpandFinal {
			b.WriteString("(toset " + p.unordered(e.Args[0]) + ")")
		} else {
			p.writeForm(b, fmt.Sprint("call ", config.FunctionName(e), " ", e.ExpandFinal), e.Args...)
		}
	case *hclsyntax.ForExpr:
		p.writeForm(b, loopHeader(e), e.CollExpr, e.KeyExpr, e.ValExpr, e.CondExpr)
	case *hclsyntax.BinaryOpExpr:
		p.writeForm(b, fmt.Sprintf("%p", e.Op), e.LHS, e.RHS)
	case *hclsyntax.UnaryOpExpr:
		// JSON has negative literals, where native syntax has an operator.
		if v, ok := config.Literal(e.Val); ok && e.Op == hclsyntax.OpNegate && v.Type() == cty.Number {
			b.WriteString(literal(v.Negate()))
		} else {
			p.writeForm(b, fmt.Sprintf("%p", e.Op), e.Val)
		}
	default:
		p.writeForm(b, fmt.Sprintf("%T", e), slices.Collect(config.Operands(e))...)
	}
}

func loopHeader(e *hclsyntax.ForExpr) string {
	return fmt.Sprint("for ", e.KeyVar, ",", e.ValVar, " ", e.Group)
}

func (p printer) writeForm(b *strings.Builder, head string, operands ...config.Expr) {
	b.WriteString("(" + head)
	for _, operand := range operands {
		b.WriteByte(' ')
		p.write(b, operand)
	}
	b.WriteByte(')')
}

func literal(v cty.Value) string {
	switch {
	case v.IsNull():
		return "#null"
	case v.Type() == cty.String:
		return strconv.Quote(v.AsString())
	case v.Type() == cty.Number:
		return v.AsBigFloat().Text('p', 0) // quick whatever the exponent
	}
	return v.GoString()
}

func (p printer) writeReference(b *strings.Builder, t hcl.Traversal) {
	ref := p.module.Reference(t)
	if ref.Root == config.Path && ref.Attr == "module" {
		b.WriteString(p.dir)
	} else if p.module.Lookup(ref.Name) != nil {
		b.WriteString(p.scope)
	}
	name, ok := p.renamed[ref.Name]
	if !ok {
		b.WriteString(t.RootName())
		writeSteps(b, t[1:])
		return
	}
	b.WriteString(name.Type)
	if name.Kind == addrs.ModuleCall {
		b.WriteString("module")
	}
	writeSteps(b, append(hcl.Traversal{hcl.TraverseAttr{Name: name.Name}}, ref.Rest...))
}

func writeSteps(b *strings.Builder, steps hcl.Traversal) {
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			b.WriteString("[" + strconv.Quote(step.Name) + "]")
		case hcl.TraverseIndex:
			if step.Key.IsKnown() {
				b.WriteString("[" + literal(step.Key) + "]")
			}
		}
	}
}

// writeTemplate joins adjacent literals, as a heredoc has one for each line.
func (p printer) writeTemplate(b *strings.Builder, e *hclsyntax.TemplateExpr) {
	var parts []string
	var run strings.Builder
	for _, part := range e.Parts {
		if text, ok := config.String(part); ok {
			run.WriteString(text)
			continue
		}
		parts = append(parts, strconv.Quote(run.String()), p.text(part))
		run.Reset()
	}
	if last := strconv.Quote(run.String()); len(parts) == 0 {
		b.WriteString(last)
	} else {
		b.WriteString("(template " + strings.Join(append(parts, last), " ") + ")")
	}
}

// writeObject keeps the order where a key is computed, as the last of equal keys wins.
func (p printer) writeObject(b *strings.Builder, e *hclsyntax.ObjectConsExpr) {
	named, computed := membersOf(e)
	b.WriteByte('{')
	if len(computed) > 0 {
		for _, item := range e.Items {
			p.writeForm(b, "=", item.KeyExpr, item.ValueExpr)
		}
	} else {
		for _, name := range slices.Sorted(maps.Keys(named)) {
			p.writeForm(b, strconv.Quote(name), named[name].Expr)
		}
	}
	b.WriteByte('}')
}

// membersOf returns an object's members that have literal keys, and the others.
func membersOf(e *hclsyntax.ObjectConsExpr) (named map[string]*config.Attr, computed []hclsyntax.ObjectConsItem) {
	named = map[string]*config.Attr{}
	for _, item := range e.Items {
		name, ok := config.String(item.KeyExpr)
		if key, isLiteral := config.Literal(item.KeyExpr); isLiteral {
			if index, isIndex := config.StepOf(key).(addrs.Index); isIndex {
				name, ok = strconv.Itoa(int(index)), true
			}
		}
		if ok {
			named[name] = &config.Attr{Name: name, Expr: item.ValueExpr, Range: hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())}
		} else {
			computed = append(computed, item)
		}
	}
	return named, computed
}

// block returns the text of a whole block.
func (p printer) block(b *config.Block) string {
	text := fmt.Sprintf("%q", b.Labels)
	if d := b.Dynamic; d != nil {
		text += d.Iterator + " " + p.text(d.ForEach) + " " + p.text(d.Labels)
	}
	fields := p.fields(b.Body)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		text += fmt.Sprintf("(%q %s)", name, fields[name])
	}
	return text
}

// fields returns the text of each argument of a body, and of each type of block.
func (p printer) fields(body config.Body) map[string]string {
	parts := map[string][]string{}
	for _, a := range body.Attrs {
		parts[a.Name] = append(parts[a.Name], p.text(a.Expr))
	}
	for _, b := range body.Blocks {
		parts[b.Type] = append(parts[b.Type], "<"+p.block(b)+">")
	}
	fields := make(map[string]string, len(parts))
	for name, texts := range parts {
		fields[name] = strings.Join(texts, " ")
	}
	return fields
}

// Fingerprints returns, for each argument and each type of block in a body of a
// module, a text that is equal where they are. It must not be shown.
func Fingerprints(m *config.Module, body config.Body) map[string]string {
	return printer{module: m}.fields(body)
}
