package refactor

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// passProviders gives the child the provider configurations that the moved blocks use.
func (x *extraction) passProviders() {
	inChild := map[string]string{} // by the parent's names
	for _, o := range x.objects {
		for _, name := range providersOf(o) {
			if block := x.parent.Lookup(config.Name{Kind: addrs.Provider, Name: name}); block != nil && block.Repeated() {
				x.refuse(o.Range, "Move it by hand, and run `refgraph fix`.", "%s picks an instance of %s, and a module can be given only one", o.Name, name)
			}
			if inChild[name] == "" {
				inChild[name] = x.providerInChild(name, inChild)
			}
			if inChild[name] != name {
				x.renameProvider(o, name, inChild[name])
			}
		}
	}
	aliases := x.functionProviders()
	for name, passed := range x.writeProviders(inChild) {
		local, _, isAlias := strings.Cut(name, ".")
		switch {
		case isAlias && passed:
			aliases[local] = append(aliases[local], name)
		case aliases[local] == nil && (passed || x.parent.Requirements().Attr(local) != nil):
			aliases[local] = []string{}
		}
	}
	x.require(aliases)
}

func providersOf(o *config.Object) []string {
	switch {
	case o.Call != nil:
		return slices.Sorted(maps.Values(o.Call.Providers))
	case o.Kind.HasType() && o.Provider != "terraform":
		return []string{o.Provider}
	}
	return nil
}

func (x *extraction) passedProviders() map[string]string {
	if x.call == nil {
		return nil
	}
	return x.call.Call.Providers
}

// providerInChild returns the name under which the child has, or can have, one of the parent's configurations.
func (x *extraction) providerInChild(name string, chosen map[string]string) string {
	local, _, _ := strings.Cut(name, ".")
	passed := x.passedProviders()
	for _, candidate := range slices.Sorted(maps.Keys(passed)) {
		if passed[candidate] == name && strings.HasPrefix(candidate+".", local+".") {
			return candidate
		}
	}
	isTaken := func(candidate string) bool {
		isChosen := slices.Contains(slices.Collect(maps.Values(chosen)), candidate)
		return isChosen || passed[candidate] != "" || x.child.Lookup(config.Name{Kind: addrs.Provider, Name: candidate}) != nil
	}
	for isTaken(name) {
		if name == local {
			name += ".parent"
		} else {
			name += "_parent"
		}
	}
	return name
}

func (x *extraction) renameProvider(o *config.Object, old, new string) {
	passed, _ := o.Written.Expr("providers").(*hclsyntax.ObjectConsExpr)
	switch {
	case o.Call != nil:
		for _, item := range passed.Items {
			if strings.Trim(x.textAt(item.ValueExpr.Range()), `"`) == old {
				x.replaceRange(item.ValueExpr.Range(), new)
			}
		}
	case strings.HasPrefix(o.Type+"_", new+"_") && o.Written.Attr("provider") != nil:
		at := o.Written.Attr("provider").Range
		x.file(at.Filename).deleteItem(at)
	case o.Written.Attr("provider") != nil:
		x.replaceRange(o.Written.Expr("provider").Range(), new)
	default:
		x.addToBlock(o.Range, "", "provider = "+new)
	}
}

// writeProviders adds to the call's providers argument. It returns the child's names, each with whether it is newly passed.
func (x *extraction) writeProviders(inChild map[string]string) map[string]bool {
	isNew := func(name string) bool { return x.passedProviders()[name] == "" }
	needsArgument := len(x.passedProviders()) > 0 || slices.ContainsFunc(slices.Collect(maps.Values(inChild)), func(name string) bool { return strings.Contains(name, ".") })
	var lines []string
	isPassed := map[string]bool{}
	for _, inParent := range slices.Sorted(maps.Keys(inChild)) {
		name := inChild[inParent]
		// A default configuration that the parent only inherits cannot be named, and is inherited again.
		canBeNamed := strings.Contains(name, ".") || x.parent.Lookup(config.Name{Kind: addrs.Provider, Name: inParent}) != nil
		if isPassed[name] = needsArgument && isNew(name) && canBeNamed; isPassed[name] {
			lines = append(lines, name+" = "+inParent)
		}
	}
	switch {
	case len(lines) == 0:
	case x.call != nil && x.call.Written.Attr("providers") != nil:
		x.addToObject(x.call.Written.Expr("providers"), lines...)
	default:
		x.callLines = slices.Insert(x.callLines, 0, "providers = {\n"+strings.Join(lines, "\n")+"\n}")
	}
	return isPassed
}

// functionProviders returns, with no aliases, the providers whose functions the moved blocks call.
func (x *extraction) functionProviders() map[string][]string {
	found := map[string][]string{}
	for _, a := range x.argumentsIn(x.parent) {
		config.Contains(a.Expr, func(e config.Expr) bool {
			if call, isCall := e.(*hclsyntax.FunctionCallExpr); isCall && strings.HasPrefix(call.Name, "provider::") && x.isMoved(a) {
				found[strings.Split(call.Name, "::")[1]] = nil
			}
			return false
		})
	}
	return found
}

// require adds providers to the child's required_providers, each with the aliases that it is given.
// Their versions stay the parent's to choose.
func (x *extraction) require(aliases map[string][]string) {
	var required config.Body
	if x.child != nil {
		required = x.child.Requirements()
	}
	var entries []string
	for _, local := range slices.Sorted(maps.Keys(aliases)) {
		names := strings.Join(slices.Sorted(slices.Values(aliases[local])), ", ")
		if entry := required.Attr(local); entry != nil {
			x.addAliases(entry, names)
			continue
		}
		lines := []string{"source = " + quoted(x.writtenSource(local))}
		if names != "" {
			lines = append(lines, "configuration_aliases = ["+names+"]")
		}
		entries = append(entries, strings.TrimSuffix(block(local+" =", lines...), "\n"))
	}
	switch {
	case len(entries) == 0:
	case len(required.Attrs) > 0:
		x.addToBlock(x.child.Settings.BlocksOf("required_providers")[0].Range, entries...)
	default:
		x.childFile("versions").appendBlock(block("terraform", strings.TrimSuffix(block("required_providers", entries...), "\n")))
	}
}

// writtenSource returns a provider's source as the parent writes it, since a registry's host is part of it.
func (x *extraction) writtenSource(local string) string {
	if entry, ok := x.parent.Requirements().Expr(local).(*hclsyntax.ObjectConsExpr); ok && config.Member(entry, "source") != nil {
		source, _ := config.String(config.Member(entry, "source").ValueExpr)
		return source
	}
	return x.parent.ProviderSource(local)
}

func (x *extraction) addAliases(entry *config.Attr, names string) {
	if x.child.ProviderSource(entry.Name) != x.parent.ProviderSource(entry.Name) {
		x.refuse(entry.Range, "Give one of them another local name.", "%s is %s here, and %s in the calling module", entry.Name, x.child.ProviderSource(entry.Name), x.parent.ProviderSource(entry.Name))
	}
	object, _ := entry.Expr.(*hclsyntax.ObjectConsExpr)
	switch {
	case names == "":
	case object != nil && config.Member(object, "configuration_aliases") != nil:
		x.addToList(config.Member(object, "configuration_aliases").ValueExpr, names)
	default:
		x.addToObject(entry.Expr, "configuration_aliases = ["+names+"]")
	}
}
