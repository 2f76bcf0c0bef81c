package architecture

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/apparentlymart/go-cidr/cidr"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// label fills in the nodes from their items.
func (b *builder) label() {
	ids := map[string]int{}
	for _, n := range b.nodes {
		slices.SortStableFunc(n.items, func(x, y *item) int { return x.Compare(y.Thing) })
		first := n.items[0]
		n.ID = b.id(first.Thing)
		if first.Group == counted && n.Parent != nil {
			n.ID += " in " + n.Parent.ID
		}
		if ids[n.ID]++; ids[n.ID] > 1 {
			n.ID += fmt.Sprint(" ", ids[n.ID])
		}
		guests := b.list(n)
		b.style(n)
		names, values := b.namesOf(n), b.valuesOf(n)
		switch {
		case first.Group == counted:
			n.Heading = first.Title
			n.Captions = wrap(tally(guests, nounOf, "1 "))
		case first.Is == tables.Subnet:
			n.Heading = subnetHeading(n, names)
			if len(names) > 1 {
				n.Captions = append(n.Captions, someNames(names))
			}
		case n.Box:
			n.Heading = strings.TrimSpace(first.Title + " " + someNames(names))
		default:
			n.Heading = first.Title + times(n)
			values = slices.Insert(values, 0, someNames(names))
		}
		if first.Group != counted {
			n.Captions = append(n.Captions, wrap(tally(guests, func(it *item) string { return it.Badge }, ""))...)
		}
		if first.WayOut == system.NoWay {
			values = append(values, "no internet route")
		}
		b.writeOut(n, values)
	}
	b.nameNetworks()
	for i, e := range b.edges {
		b.edges[i].Label = diagram.Shorten(text.Some(strings.Split(e.Label, ", "), 4, ", "))
	}
}

// nameNetworks replaces the arrows from what serves whole networks, such as a
// private DNS zone, by a caption. In a hub and spoke they would cross everything.
func (b *builder) nameNetworks() {
	served := map[*Node][]string{}
	b.edges = slices.DeleteFunc(b.edges, func(e Edge) bool {
		network := e.To.items[0]
		if e.Kind != Uses || network.Is != tables.Network {
			return false
		}
		served[e.From] = append(served[e.From], cmp.Or(b.nameOf(network), "the "+network.Title)+strings.Repeat("?", count(e.Possible)))
		return true
	})
	for n, networks := range served {
		slices.Sort(networks)
		n.Captions = append(n.Captions, diagram.Shorten("serves "+someNames(networks)))
	}
}

// writeOut sets a node's detail, says where it is from, and makes its text fit.
func (b *builder) writeOut(n *Node, values []string) {
	lines := wrap(slices.Compact(slices.DeleteFunc(values, func(s string) bool { return s == "" })))
	if len(lines) > 0 {
		n.Detail, n.Captions = lines[0], append(lines[1:], n.Captions...)
	}
	if origin := n.items[0].Origin; origin != "" {
		n.Dashed, n.Captions = true, append(n.Captions, origin)
	} else if !slices.ContainsFunc(n.items, func(it *item) bool { return it.Certain }) {
		n.Dashed, n.Captions = true, append(n.Captions, "may not exist")
	}
	n.Heading, n.Detail = diagram.Shorten(n.Heading), diagram.Shorten(n.Detail)
	for i, caption := range n.Captions {
		n.Captions[i] = diagram.Shorten(caption)
	}
}

// list fills in a node's resources, and returns those that are folded into it.
func (b *builder) list(n *Node) (guests []*item) {
	for _, it := range n.items {
		guests = append(guests, it.guests...)
	}
	guests = slices.DeleteFunc(guests, func(it *item) bool { return it.excluded })
	slices.SortFunc(guests, func(x, y *item) int { return x.Compare(y.Thing) })
	guests = slices.Compact(guests)
	for _, it := range slices.Concat(n.items, guests) {
		if it.IsManaged() {
			it.listed = true
			n.own += count(!it.folded)
			n.Resources = append(n.Resources, Resource{Address: b.id(it.Thing), Where: b.where(it), Names: b.cloudNames(it), thing: it.Thing})
		}
	}
	return guests
}

// cloudNames returns an item's own names and its ranges.
func (b *builder) cloudNames(it *item) (names []string) {
	if b.view.NoValues || it.Group == "" {
		return nil
	}
	for _, l := range it.Leaves {
		name, _ := system.Known(l.Value)
		_, err := netip.ParsePrefix(name)
		isRange := err == nil && it.IsBox()
		if (isRange || it.Identifies(l.Argument)) && name != "" && eval.Showable(l.Value) {
			names = append(names, diagram.Printable(name))
		}
	}
	return names
}

// where returns the file and line of a resource, from the directory that is drawn.
func (b *builder) where(it *item) string {
	declared := it.Instance.Object.Range
	file, err := filepath.Rel(it.Root.Evaluator.Root.Tree().Module.Dir, declared.Filename)
	if err != nil {
		file = declared.Filename
	} else if b.view.severalRoots {
		file = filepath.Join(it.RootName(), file)
	}
	return diagram.Printable(fmt.Sprint(filepath.ToSlash(file), ":", declared.Start.Line))
}

// times returns the mark for a node's number of instances.
func times(n *Node) string {
	switch {
	case slices.ContainsFunc(n.items, func(it *item) bool { return strings.Contains(it.Address, "[*]") && it.Addr.Kind != "" && !it.Certain }):
		return " ×?"
	case len(n.items) > 1:
		return fmt.Sprint(" ×", len(n.items))
	}
	return ""
}

func subnetHeading(n *Node, names []string) string {
	first, noun := n.items[0], "subnet"
	if times(n) != "" {
		noun = "subnets"
	}
	name := strings.Join(names, "")
	if len(names) > 1 {
		name = blockName(first)
	}
	if strings.Contains(strings.ToLower(name), "subnet") {
		return name + times(n)
	}
	if name == "" {
		return "S" + noun[1:] + times(n)
	}
	return name + " " + noun + times(n)
}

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
	if len(it.Addr.Module) > 0 && (name == "" || !it.IsModule() && it.Instance.Tree.Installed) {
		return it.Addr.Module[0].Name
	}
	return name
}

// namesOf returns a node's names, less one that only repeats its title or the module of a box around it.
func (b *builder) namesOf(n *Node) (names []string) {
	for _, it := range n.items {
		if name := b.nameOf(it); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) != 1 {
		return names
	}
	first := n.items[0]
	if slices.Contains(strings.Fields(strings.ToLower(first.Title)), names[0]) {
		return nil
	}
	for box := n.Parent; box != nil && first.Is != tables.Network; box = box.Parent {
		if module := box.items[0].Addr.Module; len(module) > 0 && module[0].Name == names[0] {
			return nil
		}
	}
	return names
}

// valuesOf returns the known values of a node's items.
func (b *builder) valuesOf(n *Node) (values []string) {
	for _, template := range n.items[0].Type.Values {
		var texts []string
		for _, it := range n.items {
			texts = append(texts, b.fill(it.Thing, system.AnyBlock, template))
		}
		if slices.Contains(texts, "") {
			continue
		}
		values = append(values, summarise(texts))
	}
	return values
}

// fill is [system.Thing.Fill], unless the view has no values.
func (b *builder) fill(it *system.Thing, block int, template string) string {
	if b.view.NoValues && strings.Contains(template, "{") {
		return ""
	}
	return it.Fill(block, template)
}

// summarise lists different values. Ranges that follow each other without a gap are given by their ends.
func summarise(texts []string) string {
	var distinct []string
	for _, s := range texts {
		if !slices.Contains(distinct, s) {
			distinct = append(distinct, s)
		}
	}
	adjacent := len(distinct) > 2
	for i := 1; adjacent && i < len(distinct); i++ {
		_, before, err := net.ParseCIDR(distinct[i-1])
		adjacent = err == nil
		if adjacent {
			size, _ := before.Mask.Size()
			next, _ := cidr.NextSubnet(before, size)
			adjacent = next.String() == distinct[i]
		}
	}
	if adjacent {
		return distinct[0] + " – " + distinct[len(distinct)-1]
	}
	return text.Some(distinct, 3, ", ")
}

// someNames lists as many names as fit a line.
func someNames(names []string) string {
	few := len(names)
	for few > 1 && utf8.RuneCountInString(text.Some(names, few, ", ")) > lineWidth {
		few = min(few-1, lineWidth/3)
	}
	return text.Some(names, few, ", ")
}

// nounOf returns what to count an item as.
func nounOf(it *item) string {
	words := strings.Split(it.TypeName, "_")
	switch last := words[len(words)-1]; {
	case it.Badge != "":
		return it.Badge
	case it.Group == system.Helpers:
		return strings.TrimSuffix(it.TypeName, "_resource") + " resource"
	case len(words) > 2 && (last == "group" || last == "set" || last == "config" || last == "configuration"):
		return words[len(words)-2] + " " + last
	default:
		return last
	}
}

// tally returns "2 roles" and the like, for the items that have a noun. A noun that is there once comes after one.
func tally(items []*item, nounOf func(*item) string, one string) (parts []string) {
	counts := map[string]int{}
	for _, it := range items {
		counts[nounOf(it)]++
	}
	delete(counts, "")
	for _, noun := range slices.Sorted(maps.Keys(counts)) {
		switch n := counts[noun]; {
		case n == 1:
			parts = append(parts, one+noun)
		case strings.HasSuffix(noun, "cy") || strings.HasSuffix(noun, "ty") || strings.HasSuffix(noun, "ry"):
			parts = append(parts, fmt.Sprint(n, " ", noun[:len(noun)-1], "ies"))
		case strings.HasSuffix(noun, "ss") || strings.HasSuffix(noun, "as"):
			parts = append(parts, fmt.Sprint(n, " ", noun, "es"))
		default:
			parts = append(parts, text.Count(n, strings.TrimSuffix(noun, "s")))
		}
	}
	return parts
}

// lineWidth is the most characters that are put together in a line.
const lineWidth = 40

// wrap joins short texts into lines.
func wrap(parts []string) (lines []string) {
	for _, part := range parts {
		if last := len(lines) - 1; last >= 0 && utf8.RuneCountInString(lines[last]+part) <= lineWidth {
			lines[last] += " · " + part
		} else {
			lines = append(lines, part)
		}
	}
	return lines
}
