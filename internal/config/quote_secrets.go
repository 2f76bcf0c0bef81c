package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config/schema"
)

// secrets collects what may not be quoted from one file. An argument that a
// provider or a module receives counts as sensitive unless it is known not to be.
type secrets struct {
	loader *Loader
	dir    string
	facts  ResourceFacts

	// onlyKnown says that an argument counts as sensitive only where it is known to be.
	onlyKnown bool

	spans []span
	whole []hcl.Range // whose lines are not quoted at all
}

// metaArguments are the language's own. They give keys and addresses, which are printed.
var metaArguments = []string{"count", "for_each", "provider", "providers", "alias", "depends_on", "lifecycle"}

func (s *secrets) inModuleFile(body Body) {
	eachAttr(body, func(a *Attr) { s.inSensitiveCalls(a.Expr) })
	for _, b := range body.Blocks {
		switch b.Type {
		case "variable":
			s.inVariable(b)
		case "output":
			s.inOutput(b)
		case "module":
			s.inCall(b.Body)
		case "resource":
			s.inArguments(b.Body.Without(metaArguments...), s.schemaOf(b))
		case "data", "ephemeral", "action", "provider", "removed":
			s.inArguments(b.Body.Without(metaArguments...), nil)
		case "check":
			s.inArguments(b.Body.Without("assert"), nil)
		case "terraform":
			s.inArguments(b.Body.Without("required_version", "required_providers"), nil)
		}
	}
}

// terragruntValues are the arguments in which Terragrunt hands values on, besides inputs.
var terragruntValues = []string{
	"arguments", "config", "contents", "default", "encryption", "env_vars", "execute", "iam_web_identity_token", "mock_outputs", "values",
}

func (s *secrets) inTerragrunt(body Body) {
	eachAttr(body, func(a *Attr) {
		switch {
		case a.Name == "inputs":
			s.whole = append(s.whole, a.Range)
		case a.Name == "source":
			s.inSource(a.Expr)
		case slices.Contains(terragruntValues, a.Name):
			s.hideLiterals(a.Expr)
		}
		s.inSensitiveCalls(a.Expr)
	})
}

// eachAttr visits the arguments at any depth, a dynamic block's for_each among them.
func eachAttr(body Body, visit func(*Attr)) {
	for _, a := range body.Attrs {
		visit(a)
	}
	for _, b := range body.Blocks {
		if b.Dynamic != nil {
			visit(&Attr{Name: "for_each", Expr: b.Dynamic.ForEach})
		}
		eachAttr(b.Body, visit)
	}
}

func (s *secrets) inSensitiveCalls(e Expr) {
	Contains(e, func(inner Expr) bool {
		if call, ok := inner.(*hclsyntax.FunctionCallExpr); ok && FunctionName(call) == "sensitive" {
			s.hideLiteralsOf(call, e)
		}
		return false
	})
}

func (s *secrets) inVariable(b *Block) {
	if a := b.Body.Attr("default"); a != nil {
		s.whole = append(s.whole, a.Range)
	}
	if a := b.Body.Attr("type"); a != nil && Contains(a.Expr, hasDefault) {
		s.whole = append(s.whole, a.Range)
	}
}

func hasDefault(e Expr) bool {
	call, ok := e.(*hclsyntax.FunctionCallExpr)
	return ok && call.Name == "optional" && len(call.Args) > 1
}

// module returns the module in a directory, or nil.
func (s *secrets) module(dir string) *Module {
	m, _ := s.loader.Module(dir) // whoever loaded the configuration has reported the error
	return m
}

// inOutput asks the module too, since an override may differ from the block.
func (s *secrets) inOutput(b *Block) {
	name := Name{Kind: addrs.Output, Name: strings.Join(b.Labels, ".")}
	if isSecret(b.Body) || !isPlain(s.module(s.dir), name) {
		s.hideLiterals(b.Body.Expr("value"))
	}
}

// isPlain reports whether a module declares a variable or an output, and not as a secret.
func isPlain(m *Module, name Name) bool {
	o := m.Lookup(name)
	return o != nil && !isSecret(o.Written)
}

func isSecret(declaration Body) bool {
	maybeTrue := func(e Expr) bool { return e != nil && !isBool(e, false) }
	return maybeTrue(declaration.Expr("sensitive")) || maybeTrue(declaration.Expr("ephemeral"))
}

func (s *secrets) inCall(body Body) {
	s.inSource(body.Expr("source"))
	child := s.localChild(body.Expr("source"))
	eachAttr(body.Without(metaArguments...).Without("source", "version"), func(a *Attr) {
		if !isPlain(child, Name{Kind: addrs.Variable, Name: a.Name}) {
			s.hideLiterals(a.Expr)
		}
	})
}

// localChild returns nil for a source that is no local path to a module.
func (s *secrets) localChild(source Expr) *Module {
	text, _ := String(source)
	parent := s.module(s.dir)
	if !IsLocal(text) || parent == nil {
		return nil
	}
	dir, err := s.loader.LocalDir(parent, text)
	if err != nil {
		return nil
	}
	return s.module(dir)
}

// inSource hides the pieces of a source that functions put together, as
// credentials can be told only in a whole one.
func (s *secrets) inSource(source Expr) {
	if template, ok := source.(*hclsyntax.TemplateExpr); ok {
		for _, part := range template.Parts {
			s.inSource(part)
		}
	} else if _, isText := String(source); !isText {
		s.hideLiterals(source)
	}
}

func (s *secrets) schemaOf(resource *Block) *schema.Block {
	m := s.module(s.dir)
	if m == nil || len(resource.Labels) != 2 {
		return nil
	}
	o := m.Lookup(Name{Kind: addrs.Resource, Type: resource.Labels[0], Name: resource.Labels[1]})
	if o == nil {
		return nil
	}
	return s.facts(m.ProviderSource(o.Provider), o.Type)
}

// inArguments takes a nil schema for one that is not known.
func (s *secrets) inArguments(body Body, known *schema.Block) {
	for _, a := range body.Attrs {
		if s.hides(known.Field(a.Name)) {
			s.hideLiterals(a.Expr)
		}
	}
	for _, b := range body.Blocks {
		field := known.Field(b.Type)
		if b.Dynamic != nil && s.hides(field) {
			s.hideLiterals(b.Dynamic.ForEach)
		}
		switch {
		case field == nil:
			s.inArguments(b.Body, nil)
		case field.Sensitive:
			eachAttr(b.Body, func(a *Attr) { s.hideLiterals(a.Expr) })
		default:
			s.inArguments(b.Body, field.Block)
		}
	}
}

// hides takes a nil field for one that is not known.
func (s *secrets) hides(f *schema.Field) bool {
	return (f != nil || !s.onlyKnown) && mayHoldSensitive(f)
}

func mayHoldSensitive(f *schema.Field) bool {
	if f == nil || f.Sensitive {
		return true
	}
	if f.Block != nil {
		for _, inner := range f.Block.Fields {
			if mayHoldSensitive(inner) {
				return true
			}
		}
	}
	return false
}

// hideLiterals hides the text, the numbers and the keys in an expression, which may be nil.
func (s *secrets) hideLiterals(e Expr) { s.hideLiteralsOf(e, e) }

// hideLiteralsOf is hideLiterals for a part of an argument. In JSON, escapes
// shift the ranges inside a string, so there the whole argument goes.
func (s *secrets) hideLiteralsOf(part, argument Expr) {
	if part == nil {
		return
	}
	Contains(part, func(e Expr) bool {
		switch {
		case !isLiteral(e):
			return false
		case InJSON(argument):
			s.whole = append(s.whole, argument.Range())
			return true
		}
		s.spans = append(s.spans, spanOf(e.Range()))
		return false
	})
}

func isLiteral(e Expr) bool {
	switch e := e.(type) {
	case *hclsyntax.LiteralValueExpr:
		return !e.Val.IsNull()
	case *hclsyntax.ObjectConsKeyExpr:
		return bareKey(e) != ""
	}
	return false
}
