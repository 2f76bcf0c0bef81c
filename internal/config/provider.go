package config

import (
	"iter"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
)

// Requirements returns the entries of required_providers.
func (m *Module) Requirements() Body {
	for _, b := range m.Settings.BlocksOf("required_providers") {
		return b.Body
	}
	return Body{}
}

// VersionConstraints yields the local names of providers with each constraint on their
// versions, from required_providers and from the provider blocks of older modules.
func (m *Module) VersionConstraints() iter.Seq2[string, string] {
	return func(yield func(name, constraint string) bool) {
		for _, a := range m.Requirements().Attrs {
			e := a.Expr
			if entry, ok := e.(*hclsyntax.ObjectConsExpr); ok {
				e = member(entry, "version")
			}
			if text, ok := String(e); ok && !yield(a.Name, text) {
				return
			}
		}
		for _, o := range m.OfKind(addrs.Provider) {
			if text, ok := String(o.Written.Expr("version")); ok && !yield(o.Name.Name, text) {
				return
			}
		}
	}
}

// member returns the value of a key of an object, or nil.
func member(object *hclsyntax.ObjectConsExpr, name string) Expr {
	for _, item := range object.Items {
		if key, _ := String(item.KeyExpr); key == name {
			return item.ValueExpr
		}
	}
	return nil
}

// ProviderSource returns the source address, without a default registry, of
// the provider that the module calls name, which may have an alias.
func (m *Module) ProviderSource(name string) string {
	local, _ := splitProvider(name)
	if entry, ok := m.Requirements().Expr(local).(*hclsyntax.ObjectConsExpr); ok {
		if source, ok := String(member(entry, "source")); ok {
			source = WithoutRegistry(strings.ToLower(source))
			if strings.Contains(source, "/") {
				return source
			}
			local = source
		}
	}
	if local == "terraform" {
		return "terraform.io/builtin/terraform"
	}
	return "hashicorp/" + local
}

// WithoutRegistry returns a provider's source address without the host of a default registry.
func WithoutRegistry(source string) string {
	return strings.TrimPrefix(strings.TrimPrefix(source, "registry.opentofu.org/"), "registry.terraform.io/")
}

// ResolveProvider finds the provider block that a name such as "aws.east" means
// in t, and the module that holds it. A default configuration may have no block.
func (t *Tree) ResolveProvider(name string) (*Tree, *Object) {
	_, alias := splitProvider(name)
	return t.resolveProvider(t.Module.ProviderSource(name), alias)
}

func (t *Tree) resolveProvider(source, alias string) (*Tree, *Object) {
	matches := func(name string) bool {
		_, itsAlias := splitProvider(name)
		return itsAlias == alias && t.Module.ProviderSource(name) == source
	}
	var proxy *Object
	for _, o := range t.Module.OfKind(addrs.Provider) {
		if o.Name != SettingsName && matches(o.Name.Name) {
			// An empty block in a child is the old way to say that one is passed in.
			if t.Parent == nil || len(o.Args.Attrs)+len(o.Args.Blocks) > 0 {
				return t, o
			}
			proxy = o
		}
	}
	if t.Parent == nil {
		return nil, nil
	}
	passed := ""
	for inChild, inParent := range t.Call.Call.Providers {
		if matches(inChild) {
			passed = max(passed, inParent)
		}
	}
	switch {
	case passed != "":
		return t.Parent.ResolveProvider(passed)
	case alias == "":
		return t.Parent.resolveProvider(source, "")
	}
	return t, proxy
}
