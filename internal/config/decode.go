package config

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
)

// decode fills in an object from its merged block.
func (m *merger) decode(o *Object) {
	body := o.Written
	o.Ephemeral = o.Kind == addrs.Ephemeral
	switch o.Kind {
	case addrs.Variable:
		o.Variable = newVariable(body)
		o.decodeDeclaredValue()
		o.addBlocks(Precondition, nil, body, "validation")
		m.addUnknown(o, nil, body.Without("type", "default", "description", "sensitive", "nullable", "ephemeral", "deprecated", "const", "validation"))
	case addrs.Output:
		o.Value = m.required(o, "value")
		o.decodeDeclaredValue()
		m.decodeDependsOn(o)
		o.addBlocks(Precondition, nil, body, "precondition")
		m.addUnknown(o, nil, body.Without("value", "type", "description", "sensitive", "ephemeral", "deprecated", "depends_on", "precondition"))
	case addrs.Check:
		o.addBlocks(Precondition, nil, body, "assert")
		m.addUnknown(o, nil, body.Without("assert", "data"))
	case addrs.Provider:
		o.ForEach = body.Expr("for_each")
		o.Args = arguments(body, "alias", "version", "for_each")
	case addrs.ModuleCall:
		m.decodeCall(o)
	case addrs.Resource, addrs.Data, addrs.Ephemeral, addrs.Action:
		m.decodeResource(o)
	}
}

// decodeDeclaredValue reads what a variable and an output can both say of their value.
func (o *Object) decodeDeclaredValue() {
	o.Sensitive = isBool(o.Written.Expr("sensitive"), true)
	o.Ephemeral = isBool(o.Written.Expr("ephemeral"), true)
	if declared := o.Written.Expr("type"); declared != nil {
		o.constraint = sync.OnceValue(func() Constraint { return ConstraintOf(declared) })
	}
}

func (m *merger) required(o *Object, name string) Expr {
	e := o.Written.Expr(name)
	if e == nil && !m.MayHide(name) {
		m.report(Errorf("invalid-block", o.Range, "%s has no %s", o.Name, name).Because("The argument %q is required.", name))
	}
	return e
}

// arguments returns what is left without the meta-arguments, and what a _ block escapes.
func arguments(body Body, meta ...string) Body {
	return body.Without(meta...).Without("_").join(escapedArgs(body))
}

func (m *merger) decodeResource(o *Object) {
	body := o.Written
	m.decodeExpansion(o)
	m.decodeDependsOn(o)
	o.Provider, _, _ = strings.Cut(o.Type, "_")
	m.decodeProvider(o)
	o.Args = arguments(body, "count", "for_each", "provider", "depends_on", "lifecycle")
	switch o.Kind {
	case addrs.Action:
		o.Args = o.Args.Without("config")
		for _, b := range body.BlocksOf("config") {
			o.Args = o.Args.join(b.Body)
		}
	case addrs.Resource:
		o.Args = arguments(body, "count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection")
		o.addBlocks(Provisioner, nil, body, "connection")
		for i, b := range body.BlocksOf("provisioner") {
			o.Meta = append(o.Meta, Meta{Provisioner, addrs.Path{addrs.Name(b.Type), addrs.Index(i)}, arguments(b.Body, "when", "on_failure"), b.Range})
		}
	}
}

func (m *merger) decodeProvider(o *Object) {
	if a := o.Written.Attr("provider"); a != nil {
		if name := m.providerName(o, a.Expr); name != "" {
			o.Provider = name
		}
	}
}

// providerName reads aws.east[key], and records the key as something that o reads.
func (m *merger) providerName(o *Object, e Expr) string {
	e = Unquote(e)
	if index, ok := e.(*hclsyntax.IndexExpr); ok {
		o.addExpr(ProviderKey, ProviderPath, index.Key, e.Range())
		e = index.Collection
	}
	t, diags := hcl.AbsTraversalForExpr(e) // which takes "null" for a name
	if diags.HasErrors() {
		m.report(Errorf("invalid-reference", e.Range(), "Invalid provider reference").Because("Write a provider's name and, optionally, its alias: aws.west."))
		return ""
	}
	name := t.RootName()
	if len(t) > 1 {
		if alias, ok := t[1].(hcl.TraverseAttr); ok {
			name += "." + alias.Name
		}
	}
	return name
}

func (m *merger) decodeCall(o *Object) {
	body := o.Written
	o.Call = &Call{Source: m.required(o, "source"), Version: body.Expr("version")}
	m.decodeExpansion(o)
	m.decodeDependsOn(o)
	for _, name := range []string{"source", "version"} {
		if a := body.Attr(name); a != nil {
			if _, literal := Literal(a.Expr); !literal {
				o.addExpr(Setting, addrs.Path{addrs.Name(name)}, a.Expr, a.Range)
			}
		}
	}
	if providers, ok := body.Expr("providers").(*hclsyntax.ObjectConsExpr); ok {
		o.Call.Providers = map[string]string{}
		for _, item := range providers.Items {
			key := item.KeyExpr
			if wrapper, ok := key.(*hclsyntax.ObjectConsKeyExpr); ok {
				key = wrapper.Wrapped
			}
			o.Call.Providers[m.providerName(o, key)] = m.providerName(o, item.ValueExpr)
		}
	}
	args := arguments(body.Without("source", "version"), callMeta...)
	o.Args.Attrs = args.Attrs
	m.addUnknown(o, nil, Body{Blocks: args.Blocks})
}

// callMeta holds a module call's meta-arguments, but for those that name its module.
var callMeta = []string{"count", "for_each", "providers", "depends_on", "lifecycle", "ignore_nested_deprecations"}

// SourceAndInputs returns a module call's source, version and inputs. Where an
// input has the name of one of the first two, the escaped ones stay in their _ block.
func (o *Object) SourceAndInputs() Body {
	if escaped := escapedArgs(o.Written); escaped.Attr("source") != nil || escaped.Attr("version") != nil {
		return o.Written.Without(callMeta...)
	}
	return arguments(o.Written, callMeta...)
}

func (m *merger) decodeExpansion(o *Object) {
	o.Count, o.ForEach = o.Written.Expr("count"), o.Written.Expr("for_each")
	for _, b := range o.Written.BlocksOf("lifecycle") {
		m.decodeLifecycle(o, b.Body)
	}
	if o.Count != nil && o.ForEach != nil || o.Repeated() && o.Enabled != nil {
		m.report(Errorf("invalid-block", o.Range, "%s has more than one of count, for_each and enabled", o.Name).Because("Keep one of them."))
	}
}

func (m *merger) decodeLifecycle(o *Object, body Body) {
	prefix := addrs.Path{addrs.Name("lifecycle")}
	o.Enabled = body.Expr("enabled")
	o.addBlocks(Precondition, prefix, body, "precondition")
	o.addBlocks(Postcondition, prefix, body, "postcondition")
	if a := body.Attr("replace_triggered_by"); a != nil {
		o.addExpr(Replace, ReplacePath, a.Expr, a.Range)
	}
	for i, b := range body.BlocksOf("action_trigger") {
		o.Meta = append(o.Meta, Meta{Setting, prefix.Join(addrs.Name(b.Type), addrs.Index(i)), b.Body.Without("events", "on_failure"), b.Range})
	}
	constants := []string{"create_before_destroy", "prevent_destroy", "destroy"}
	for _, a := range body.Attrs {
		if _, literal := Literal(a.Expr); !literal && slices.Contains(constants, a.Name) {
			o.addExpr(Setting, prefix.Join(addrs.Name(a.Name)), a.Expr, a.Range)
		}
	}
	o.PreventDestroy = body.Expr("prevent_destroy")
	o.Destroy = body.Expr("destroy")
	o.CreateBeforeDestroy = isBool(body.Expr("create_before_destroy"), true)
	m.addUnknown(o, prefix, body.Without(constants...).
		Without("enabled", "precondition", "postcondition", "replace_triggered_by", "action_trigger", "ignore_changes"))
}

func (m *merger) decodeDependsOn(o *Object) {
	a := o.Written.Attr("depends_on")
	if a == nil {
		return
	}
	e := a.Expr
	if list, ok := e.(*hclsyntax.TupleConsExpr); ok {
		unquoted := *list
		unquoted.Exprs = nil
		for _, item := range list.Exprs {
			unquoted.Exprs = append(unquoted.Exprs, Unquote(item))
		}
		e = &unquoted
	}
	o.addExpr(DependsOn, DependsOnPath, e, a.Range)
}

// Unquote reads the legacy "aws.west" as aws.west.
func Unquote(e Expr) Expr {
	if text, ok := String(e); ok {
		if bare, err := ParseExpr(text, e.Range().Filename, afterQuote(e.Range().Start)); err == nil {
			return bare
		}
	}
	return Unwrap(e)
}

// addUnknown keeps the references of what a newer language may define.
func (m *merger) addUnknown(o *Object, prefix addrs.Path, rest Body) {
	warn := func(name string, at hcl.Range) {
		m.report(Warningf("unknown-argument", at, "Unknown setting %q in %s", name, o.Name).
			Because("It may be from a newer language version. Its references still count."))
	}
	for _, a := range rest.Attrs {
		warn(a.Name, a.Range)
		o.addExpr(Unchecked, prefix.Join(addrs.Name(a.Name)), a.Expr, a.Range)
	}
	for _, b := range rest.Blocks {
		warn(b.Type, b.Range)
		o.Meta = append(o.Meta, Meta{Unchecked, prefix.Join(addrs.Name(b.Type)), Body{Blocks: []*Block{b}}, b.Range})
	}
}

func (o *Object) addExpr(role Role, path addrs.Path, e Expr, at hcl.Range) {
	o.Meta = append(o.Meta, Meta{role, path, Body{Attrs: []*Attr{{Expr: e, Range: at}}}, at})
}

func (o *Object) addBlocks(role Role, prefix addrs.Path, body Body, typ string) {
	for i, b := range body.BlocksOf(typ) {
		o.Meta = append(o.Meta, Meta{role, prefix.Join(addrs.Name(typ), addrs.Index(i)), Body{Blocks: []*Block{b}}, b.Range})
	}
}
