package architecture

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// blockName returns the name of an item's block, or "" where it says nothing.
func blockName(it *item) string {
	name := it.Addr.Name
	if slices.Contains([]string{"this", "main", "default"}, name) || strings.Contains(it.TypeName+"_", "_"+strings.TrimSuffix(name, "s")+"_") && it.Is != tables.Subnet || name == it.TypeName[strings.LastIndex(it.TypeName, "_")+1:] || name == it.TypeName {
		return ""
	}
	return name
}

var pathKey = regexp.MustCompile(`^([\w-]+/)+[a-zA-Z][\w-]*$`)

// keyName returns a for_each key, or the end of one such as "europe-west1/app".
func keyName(key addrs.InstanceKey) string {
	s, _ := key.(addrs.StringKey)
	name := string(s)
	if pathKey.MatchString(name) {
		name = path.Base(name)
	}
	if name == "default" || name == "this" {
		return ""
	}
	return name
}

// nameOf returns an item's for_each key, else its block's name, else its outermost module's.
func (b *builder) nameOf(it *item) string {
	if it.NameIsValue && b.view.NoValues {
		return ""
	}
	if it.Addr.Kind == "" {
		return it.Name
	}
	if key := keyName(it.Addr.Key); key != "" {
		return key
	}
	// The blocks of a published module are not named by its user, but its subnets are told apart by them.
	name := blockName(it)
	if name != "" && it.Is == tables.Subnet {
		return name
	}
	for _, call := range slices.Backward(it.Addr.Module) {
		if key := keyName(call.Key); key != "" {
			return key
		}
	}
	if name == "" && len(it.Addr.Module) == 0 && b.view.severalRoots && !it.IsBox() && it.At != "gateway" && it.Exit == "" {
		return path.Base(it.RootName())
	}
	if len(it.Addr.Module) > 0 && (name == "" || !it.IsModule() && it.Instance.Tree.Installed) {
		return it.Addr.Module[0].Name
	}
	return name
}

// withoutNetwork drops from the start of a name that of the network around it, if that is long.
func (b *builder) withoutNetwork(n *Node, name string) string {
	for box := n.Parent; box != nil; box = box.Parent {
		start := b.nameOf(box.items[0])
		if rest, ok := strings.CutPrefix(name, start); ok && len(start) >= longName && (rest == "" || rest[0] == '-' || rest[0] == '_') && box.items[0].Is == tables.Network {
			return strings.TrimLeft(rest, "-_")
		}
	}
	return name
}

// longName is the length from which a part of a name is not worth repeating.
const longName = 10

// namesOf returns a node's names, less one that only repeats its title or the module of a box around it.
func (b *builder) namesOf(n *Node) (names []string) {
	for _, it := range n.items {
		if name := b.nameOf(it); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for i, name := range names {
		names[i] = b.withoutNetwork(n, name)
	}
	if slices.Contains(names, "") {
		return nil
	}
	if len(names) != 1 {
		return names
	}
	first := n.items[0]
	if slices.Contains(strings.Fields(strings.ToLower(first.title())), names[0]) || first.Is == tables.Scope && first.IsManaged() && strings.HasSuffix(names[0], "_"+strings.ToLower(first.Title)) || names[0] == first.TypeName {
		return nil
	}
	for box := n.Parent; box != nil && first.Is != tables.Network; box = box.Parent {
		if module := box.items[0].Addr.Module; len(module) > 0 && module[0].Name == names[0] {
			return nil
		}
	}
	return names
}

// someNames lists as many names as fit a line.
func someNames(names []string) string {
	names = withoutSharedStart(names)
	if len(names) > 2 && len(names[0]) > lineWidth*2/3 {
		names = slices.SortedStableFunc(slices.Values(names), func(x, y string) int { return len(x) - len(y) })
	}
	few := len(names)
	for few > 1 && utf8.RuneCountInString(text.Some(names, few, ", ")) > lineWidth {
		few = min(few-1, lineWidth/3)
	}
	return text.Some(names, few, ", ")
}

// withoutSharedStart drops the words that all of several names start with, where those are long.
func withoutSharedStart(names []string) []string {
	if len(names) < 2 {
		return names
	}
	start := names[0]
	for slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, start) || name == start }) {
		start = start[:strings.LastIndexAny(start[:len(start)-1], "-_")+1]
		if len(start) < longName {
			return names
		}
	}
	short := make([]string, len(names))
	for i, name := range names {
		short[i] = name[len(start):]
	}
	return short
}

// title returns what an item is. That of an unresolved module has the last words of its source.
func (it *item) title() string {
	if words := it.sourceWords(); words != "" {
		return words + " module"
	}
	return it.Title
}

var (
	sourceEnd      = regexp.MustCompile(`^[\w-]+$`)
	registrySource = regexp.MustCompile(`^([\w.-]+\.\w+/)?[\w-]+/([\w-]+)/[a-z0-9]+$`)
)

func (it *item) sourceWords() string {
	if !it.IsModule() || it.Root == nil || it.Instance.Object.Call.Source == nil {
		return ""
	}
	v := it.Root.Evaluator.Evaluate(it.Instance.Tree, it.Instance.Object.Call.Source)
	source, _ := system.Known(v)
	source, _, _ = strings.Cut(source, "?")
	words := strings.TrimSuffix(path.Base(source), ".git")
	if found := registrySource.FindStringSubmatch(source); found != nil && !strings.HasPrefix(source, "github.com/") {
		words = found[2]
	}
	if !eval.Showable(v) || !sourceEnd.MatchString(words) {
		return ""
	}
	return strings.TrimPrefix(words, "terraform-")
}

// look returns the facts by which an item is coloured and ranked. An unresolved module has those of the type that it looks like.
func (it *item) look() *tables.Type {
	if it.looks != nil {
		return it.looks
	}
	it.looks = it.Type
	if it.Colour != "" {
		it.looks = &tables.Type{Icon: it.Icon, Group: it.Colour}
	}
	words := strings.ToLower(it.sourceWords())
	if words == "" {
		return it.looks
	}
	for _, provider := range tables.Providers() {
		if typ := tables.Entry(tables.Of(provider).Modules, words); typ != "" {
			like := tables.Of(typ).Lookup(typ)
			it.looks = &tables.Type{Icon: like.Icon, Group: like.Group}
			if like.Is == tables.Support {
				it.looks = &tables.Type{Icon: it.Icon, Group: it.Group, Aside: "Modules"}
			}
			break
		}
	}
	return it.looks
}

// family returns the provider of a type that no table has, or its service where the provider has a table.
func (it *item) family() string {
	words := strings.Split(it.TypeName, "_")
	if tables.For(it.TypeName) != nil && len(words) > 1 {
		return system.Capitalised(words[1])
	}
	return words[0]
}
