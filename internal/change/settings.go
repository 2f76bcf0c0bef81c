package change

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/repo/git"
)

// compareSettings compares what two modules hold beside their objects.
func (f finder) compareSettings(old, new *config.Tree, d syntaxdiff.Differ) {
	f.compareRequirements(old, new, d)
	oldBlocks, newBlocks := old.Module.OtherBlocks(), new.Module.OtherBlocks()
	settings := d.Settings(sortedBlocks(old.Module, old.Module.Settings), sortedBlocks(new.Module, new.Module.Settings))
	others := d.OtherBlocks(sortedBlocks(old.Module, oldBlocks), sortedBlocks(new.Module, newBlocks))
	for _, e := range slices.Concat(settings, others) {
		f.add(new, f.setting(new, e))
	}
	f.compareRefactorings(old, new, oldBlocks, newBlocks)
	// A block that the language rejects declares nothing, so only its error shows it.
	for _, found := range new.Module.Diagnostics {
		isOld := slices.ContainsFunc(old.Module.Diagnostics, func(d config.Diagnostic) bool { return d.Summary == found.Summary })
		mayDiffer := found.Incomplete && slices.ContainsFunc(f.Changed, func(c git.Change) bool { return c.Path == found.Range.Filename })
		if (!isOld || mayDiffer) && !found.Warning {
			f.because("invalid", found.Range.Filename)
		}
	}
}

// setting returns a change that no value depends on, under the object that
// stands for the terraform block.
func (f finder) setting(in *config.Tree, e syntaxdiff.Edit) *Edit {
	return &Edit{
		Ref: addrs.Ref{Object: config.SettingsName.In(in.Addr), Path: e.Path}, Action: e.Action, Location: f.At(e.Range, e.InOld),
		Unmodelled: e.Unmodelled, effect: syntaxdiff.Inert,
	}
}

// sortedBlocks puts blocks, which may come from several files, in a fixed order.
func sortedBlocks(m *config.Module, body config.Body) config.Body {
	text := memo.Func(func(b *config.Block) string { return fingerprint(m, b) })
	body.Blocks = slices.SortedStableFunc(slices.Values(body.Blocks), func(a, b *config.Block) int { return cmp.Compare(text(a), text(b)) })
	return body
}

func fingerprint(m *config.Module, b *config.Block) string {
	return b.Type + syntaxdiff.Fingerprints(m, config.Body{Blocks: []*config.Block{b}})[b.Type]
}

func (f finder) compareRequirements(old, new *config.Tree, d syntaxdiff.Differ) {
	for _, e := range d.Bodies(old.Module.Requirements(), new.Module.Requirements()) {
		name := string(e.Path[0].(addrs.Name))
		// An entry that comes or goes with no constraint, and the aliases of any, choose no version.
		onlyNames := len(e.Path) == 1 && e.Action != syntaxdiff.Changed && !isConstrained(old.Module, name) && !isConstrained(new.Module, name)
		onlyAliases := len(e.Path) > 1 && e.Path[1] == addrs.Name("configuration_aliases")
		keepsVersion := (onlyNames || onlyAliases) && old.Module.ProviderSource(name) == new.Module.ProviderSource(name)
		isNewName := onlyNames && e.Action == syntaxdiff.Added && !usesProviderName(old.Module, name)
		e.Path = addrs.Path{addrs.Name("required_providers")}.Join(e.Path...)
		c := f.setting(new, e)
		if !keepsVersion && !isNewName {
			f.constrains(c, old.Module, new.Module, name)
		}
		f.add(new, c)
	}
}

func isConstrained(m *config.Module, provider string) bool {
	for name := range m.VersionConstraints() {
		if name == provider {
			return true
		}
	}
	return false
}

// usesProviderName reports whether anything in a module may mean a provider by its local name.
func usesProviderName(m *config.Module, name string) bool {
	return slices.ContainsFunc(m.Objects, func(o *config.Object) bool {
		isBlock := o.Kind == addrs.Provider && strings.HasPrefix(o.Name.Name+".", name+".")
		return isBlock || strings.HasPrefix(o.Provider+".", name+".") || o.Call != nil && len(o.Call.Providers) > 0
	})
}

// constrains makes an edit one that may choose another version of the provider of a name.
func (f finder) constrains(c *Edit, old, new *config.Module, name string) {
	c.effect, c.starts = syntaxdiff.MayFlow, f.usersOf(old.ProviderSource(name), new.ProviderSource(name))
	c.Provider, c.NewVersion = new.ProviderSource(name), true
	c.oldVersion = maps.Collect(old.VersionConstraints())[name]
	c.newVersion = maps.Collect(new.VersionConstraints())[name]
}

// usersOf starts from the resources of some providers. A root has one version
// of each, so a module's constraint concerns them all, and those in unresolved modules too.
func (f finder) usersOf(sources ...string) starter {
	return wholeObjects(func(o addrs.Object, inBase bool) bool {
		if inBase || !o.Kind.HasType() && o.Kind != addrs.ModuleCall {
			return false
		}
		d, ok := f.head.Tree().Find(o)
		if ok && d.Call != nil {
			return d.Child().Module == nil
		}
		return ok && slices.Contains(sources, d.Tree.Module.ProviderSource(d.Provider))
	})
}
