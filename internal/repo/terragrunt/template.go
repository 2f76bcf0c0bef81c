package terragrunt

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// A rendering is the text of a generated file. One unknown part must not hide
// the rest, so a word stands in for each, which is valid in quotes and outside.
type rendering struct {
	strings.Builder
	origins  config.Origins
	unknowns []cty.Value
	// insertions holds the parts of the outermost template that are not literal.
	insertions []insertion
	// gaps says that whole lines are unknown, and left out.
	gaps bool
	// leftOut holds the values of those lines.
	leftOut []cty.Value

	// planned holds the first choices to make. Where it is nil, none is made.
	planned, choices []choice
	// copied is the file that the text starts with, and copyEnd where that ends.
	copied  string
	copyEnd int
}

// An insertion is an expression, and the offsets of the text that it has a say in.
type insertion struct {
	first, last int
	expr        config.Expr
}

const placeholder = "terragrunt_unknown_"

var placeholders = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(placeholder + `(\d+)_`) })

// render writes a template, and notes which of its lines generates each part of the text.
func (s scope) render(e config.Expr, planned []choice) *rendering {
	r := &rendering{planned: planned}
	parts := []config.Expr{e}
	if template, ok := config.Unwrap(e).(*hclsyntax.TemplateExpr); ok && len(template.Parts) > 0 {
		parts = template.Parts
	}
	for _, part := range parts {
		r.insert(s, part)
	}
	return r
}

// isDirective reports whether a part of a template is a %{ if } or a %{ for } over several lines.
func isDirective(part config.Expr) bool {
	_, isIf := part.(*hclsyntax.ConditionalExpr)
	_, isFor := part.(*hclsyntax.TemplateJoinExpr)
	return (isIf || isFor) && part.Range().End.Line > part.Range().Start.Line
}

func (r *rendering) atLineStart() bool {
	rest := strings.TrimRight(r.String(), " \t")
	return rest == "" || strings.HasSuffix(rest, "\n")
}

func (r *rendering) insert(s scope, e config.Expr) {
	start := r.Len()
	r.part(s, e)
	_, isLiteral := config.Literal(e)
	if !isLiteral {
		r.insertions = append(r.insertions, insertion{start, r.Len(), e})
	}
	// Text that is written out runs down its own lines. Any other is all on the one that inserts it.
	line, last := e.Range().Start.Line, e.Range().Start.Line
	if isLiteral || isDirective(e) {
		last = e.Range().End.Line
	}
	for text := range strings.Lines(r.String()[start:]) {
		r.origins = append(r.origins, config.Origin{Byte: start, Line: min(line, last)})
		start += len(text)
		line++
	}
}

// insertionsByLine returns the insertions, with each offset moved to the end of its line.
func (r *rendering) insertionsByLine() (moved []insertion) {
	lineEnd := func(offset int) int {
		rest, _, _ := strings.Cut(r.String()[offset:], "\n")
		return offset + len(rest)
	}
	for _, in := range r.insertions {
		moved = append(moved, insertion{lineEnd(in.first), lineEnd(in.last), in.expr})
	}
	return moved
}

func (r *rendering) part(s scope, e config.Expr) {
	if v, err := s.evaluate(e); err == nil {
		if t, known := text(v); known {
			if s.bound == nil && strings.TrimSpace(r.String()) == "" {
				r.copied = s.copiedFile(e)
				r.copyEnd = r.Len() + len(t)
			}
			r.WriteString(t)
			return
		}
	}
	if s.unit.step() && r.parts(s, e) {
		return
	}
	v := s.value(e)
	standsAlone := isDirective(e) || e.Range().Start.Column <= len("${")+1 || strings.TrimSpace(r.String()) == ""
	if r.atLineStart() && standsAlone {
		r.gaps = true
		r.leftOut = append(r.leftOut, v)
		return
	}
	fmt.Fprintf(r, "%s%d_", placeholder, len(r.unknowns))
	r.unknowns = append(r.unknowns, v)
}

// parts writes an unknown text piece by piece, where it is made of pieces.
func (r *rendering) parts(s scope, e config.Expr) bool {
	if s.bound == nil {
		s.file, e = s.definition(e)
	}
	if r.oneOf(s, config.Unwrap(e)) {
		return true
	}
	switch e := config.Unwrap(e).(type) {
	case *hclsyntax.TemplateExpr:
		for _, part := range e.Parts {
			r.part(s, part)
		}
		return true
	case *hclsyntax.ConditionalExpr:
		condition, _ := text(s.value(e.Condition))
		if branch := map[string]config.Expr{"true": e.TrueResult, "false": e.FalseResult}[condition]; branch != nil {
			r.part(s, branch)
			return true
		}
	case *hclsyntax.FunctionCallExpr:
		return e.Name == "templatefile" && len(e.Args) == 2 && s.bound == nil && r.templateFile(s, e)
	}
	return false
}

func (r *rendering) templateFile(s scope, e *hclsyntax.FunctionCallExpr) bool {
	content, known := text(s.value(call("file", e.Range(), e.Args[0])))
	template, err := config.ParseTemplate(content, s.stored, hcl.InitialPos)
	s.bound = members(s.value(e.Args[1]))
	if !known || err != nil || s.bound == nil {
		return false
	}
	r.part(s, template)
	return true
}

// restore puts the unknown values in the place of their words.
func (r *rendering) restore(body config.Body) config.Body {
	if len(r.unknowns) == 0 {
		return body
	}
	return rewriter{replace: func(_ rewriter, e config.Expr) config.Expr {
		if t, ok := e.(*hclsyntax.ScopeTraversalExpr); ok && strings.Contains(t.Traversal.RootName(), placeholder) {
			// The text is code, so its value is not the text itself.
			return literal(eval.Derived("generated", cty.TupleVal(r.split(t.Traversal.RootName()))), e.Range())
		}
		written, _ := config.String(e)
		if !strings.Contains(written, placeholder) {
			return nil
		}
		template := &hclsyntax.TemplateExpr{SrcRange: e.Range()}
		for _, part := range r.split(written) {
			template.Parts = append(template.Parts, constant(part, e.Range()))
		}
		return template
	}}.body(body)
}

// split returns the literal stretches of a text, and the values between them.
func (r *rendering) split(text string) (parts []cty.Value) {
	done := 0
	for _, at := range placeholders().FindAllStringSubmatchIndex(text, -1) {
		if i, err := strconv.Atoi(text[at[2]:at[3]]); err == nil && i < len(r.unknowns) {
			parts = append(parts, cty.StringVal(text[done:at[0]]), r.unknowns[i])
			done = at[1]
		}
	}
	return append(parts, cty.StringVal(text[done:]))
}
