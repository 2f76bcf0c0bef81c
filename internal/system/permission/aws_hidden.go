package permission

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system"
)

// One sensitive account number hides a whole ARN, and through jsonencode a whole
// policy. Such a string is shown as the policy's own expression writes it, as in
// arn:aws:sqs:${var.region}:${var.account}:orders. No part of that is a value.

// A form is a string in an expression: its literal pieces, and what is written between each two.
type form struct{ pieces, between []string }

// formsOf returns the strings that an argument writes, and those of the documents that it reads.
func (a *aws) formsOf(it *system.Thing, argument string) (forms []form) {
	seen := map[*eval.Instance]bool{}
	var visit func(in *eval.Instance, argument string)
	visit = func(in *eval.Instance, argument string) {
		seen[in] = true
		for w := range in.Written() {
			if argument != "" && w.Path[0] != addrs.Step(addrs.Name(argument)) {
				continue
			}
			forms = append(forms, formsIn(w.Expr)...)
			for _, read := range eval.Reads(w.Value) {
				if !seen[read.Instance] && a.is("document", a.system.ThingOf(read.Instance)) {
					visit(read.Instance, "")
				}
			}
		}
	}
	first, _, _ := strings.Cut(argument, ".")
	visit(it.Instance, first)
	return forms
}

// formsIn leaves out all that a call of sensitive() holds.
func formsIn(e hcl.Expression) (forms []form) {
	var hidden []hcl.Range
	_ = hclsyntax.VisitAll(e.(hclsyntax.Expression), func(node hclsyntax.Node) hcl.Diagnostics {
		if slices.ContainsFunc(hidden, node.Range().Overlaps) {
			return nil
		}
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			if strings.TrimPrefix(node.Name, "core::") == "sensitive" {
				hidden = append(hidden, node.Range())
			}
		case *hclsyntax.ObjectConsKeyExpr:
			forms = append(forms, form{pieces: []string{hcl.ExprAsKeyword(node)}})
		case *hclsyntax.LiteralValueExpr:
			if node.Val.Type() == cty.Bool {
				forms = append(forms, form{pieces: []string{strconv.FormatBool(node.Val.True())}})
			}
		case *hclsyntax.TemplateExpr:
			forms = append(forms, formsOfTemplate(node)...)
		}
		return nil
	})
	return forms
}

// quoted matches a string in JSON, and gap stands in a template's text for an expression.
var quoted = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"`)

const gap = "\x00"

// formsOfTemplate returns a template's own form, and those of the strings in it where it is JSON.
func formsOfTemplate(template *hclsyntax.TemplateExpr) []form {
	var source strings.Builder
	var between []string
	for _, part := range template.Parts {
		if literal, ok := part.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String {
			source.WriteString(strings.ReplaceAll(literal.Val.AsString(), gap, ""))
			continue
		}
		source.WriteString(gap)
		between = append(between, referenceIn(part))
	}
	whole := source.String()
	forms := []form{{strings.Split(whole, gap), between}}
	for _, at := range quoted.FindAllStringSubmatchIndex(whole, -1) {
		pieces, first := strings.Split(whole[at[2]:at[3]], gap), strings.Count(whole[:at[2]], gap)
		forms = append(forms, form{pieces, between[first : first+len(pieces)-1]})
	}
	return forms
}

// notShown stands for an expression that is more than a reference.
const notShown = "…"

// referenceIn returns the names that a reference starts with.
func referenceIn(e hclsyntax.Expression) string {
	reference, ok := e.(*hclsyntax.ScopeTraversalExpr)
	if !ok {
		return notShown
	}
	names := reference.Traversal.RootName()
	for _, step := range reference.Traversal[1:] {
		if attribute, ok := step.(hcl.TraverseAttr); ok {
			names += "." + attribute.Name
		} else {
			names += "[" + notShown + "]"
		}
	}
	return names
}

// fillings returns what lies between the pieces of a form in a text, if that has the form.
func (f form) fillings(spelt string) (found []string, fits bool) {
	rest, fits := strings.CutPrefix(spelt, f.pieces[0])
	if !fits || len(f.pieces) == 1 {
		return nil, fits && rest == ""
	}
	for _, piece := range f.pieces[1 : len(f.pieces)-1] {
		var filling string
		if filling, rest, fits = strings.Cut(rest, piece); !fits {
			return nil, false
		}
		found = append(found, filling)
	}
	rest, fits = strings.CutSuffix(rest, f.pieces[len(f.pieces)-1])
	return append(found, rest), fits
}

// asInSource returns, for a hidden string, one that is spelt the same and is shown
// by the form that says most of it. It returns any other value as it is.
func (p *policyReader) asInSource(v cty.Value) cty.Value {
	if !eval.Hidden(v) {
		return v
	}
	if p.forms == nil {
		p.forms = append(p.formsOf(p.it, p.argument), form{pieces: []string{""}})
	}
	spelt := p.spell(v)
	var best form
	var fillings []string
	most := 0
	for _, f := range p.forms {
		found, fits := f.fillings(spelt)
		switch length := len(strings.Join(f.pieces, "")); {
		case !fits:
		case length > most:
			best, fillings, most = f, found, length
		case length == most && !slices.Equal(f.between, best.between):
			best.between = slices.Repeat([]string{notShown}, len(best.between))
		}
	}
	if most == 0 {
		return v
	}
	parts := []cty.Value{cty.StringVal(best.pieces[0])}
	for i, filling := range fillings {
		parts = append(parts, p.standIn(v, filling, best.between[i]), cty.StringVal(best.pieces[i+1]))
	}
	shown := eval.Join(parts)
	for _, proviso := range eval.Provisos(v) {
		shown = shown.Mark(proviso)
	}
	return shown
}

// standIn returns an unknown that is spelt as a part of a value, and shown by a label. An attribute of a resource stands for itself.
func (p *policyReader) standIn(whole cty.Value, spelt, label string) cty.Value {
	for _, part := range eval.Parts(whole) {
		read, _ := eval.ReadOf(part)
		if _, isAttribute := onlyStep(read.Path); isAttribute && read.Instance.Addr.Kind != addrs.ModuleCall && p.spellPart(part) == spelt {
			return part
		}
	}
	standIn := eval.Unknown(label)
	p.spelt[eval.TermOf(standIn)] = spelt
	return standIn
}
