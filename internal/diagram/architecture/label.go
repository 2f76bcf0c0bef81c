package architecture

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/apparentlymart/go-cidr/cidr"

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
		b.list(n)
		b.style(n)
		b.write(n)
		b.mark(n)
	}
	for i, e := range b.edges {
		b.edges[i].Label = diagram.Shorten(text.Some(strings.Split(e.Label, ", "), 4, ", "))
		b.edges[i].was = diagram.Shorten(e.was)
	}
}

// write sets a node's heading, detail and captions.
func (b *builder) write(n *Node) {
	first := n.items[0]
	names, values := b.namesOf(n), b.valuesOf(n)
	isMixed := slices.ContainsFunc(n.items, func(it *item) bool { return it.title() != first.title() })
	var guests []*item
	for _, it := range n.items {
		guests = append(guests, it.guests...)
	}
	guests = distinct(guests)
	if first.IsBox() {
		guests = slices.DeleteFunc(guests, func(it *item) bool { return it.Group == iam || len(it.members) == 0 })
	}
	switch {
	case first.Group == counted && first.Title == footnoteTitle:
		n.Heading, guests = first.Title, nil
		n.Captions = someLines(byWord(n.contents()))
	case first.Group == counted:
		n.Heading, n.Captions, guests = first.Title, wrap(tally(guests, nounOf, "1 ")), nil
	case isMixed:
		n.Heading, values, guests = cmp.Or(groupTitles[first.look().Group], first.family()), nil, nil
		n.Captions = someLines(byTitle(n.items))
	case first.Is == tables.Subnet:
		n.Heading = subnetHeading(n, names)
		if len(names) > 1 && (first.Addr.Key != nil || tierOf(n.items) == "") {
			n.Captions = append(n.Captions, someNames(names))
		}
	case n.Box:
		n.Heading = strings.TrimSpace(first.title() + times(n) + " " + someNames(names))
	default:
		n.Heading = first.title() + times(n)
		values = slices.Insert(values, 0, someNames(names))
	}
	n.Captions = slices.Concat(n.Captions, n.openings, someLines(byTitle(n.closed)), wrap(tally(guests, badgeOf, "")))
	if first.WayOut == system.NoWay {
		values = append(values, "no internet route")
	}
	b.writeOut(n, values)
}

// groupTitles names the cards that hold several types of one colour.
var groupTitles = map[string]string{
	"network": "Networking", "compute": "Compute", "database": "Data", "storage": "Storage", "messaging": "Messaging", "security": "Security", "outside": "Other resources",
}

func badgeOf(it *item) string {
	if it.isStray {
		return ""
	}
	return it.Badge
}

// byTitle counts the cards among some items, the most first.
func byTitle(items []*item) []string {
	return countBy(items, func(it *item) string { return strings.Repeat(it.title(), count(!it.IsBox() && it.Group != counted)) })
}

// byWord counts supporting resources by what they are for.
func byWord(items []*item) []string {
	return countBy(items, func(it *item) string {
		switch {
		case it.Group == counted:
			return ""
		case it.IsModule():
			return "Modules"
		case it.Is == tables.Support:
			return cmp.Or(it.Aside, it.Group)
		case it.folded:
			return "Other settings"
		case it.Group == "":
			return cmp.Or(it.Aside, it.family())
		}
		return cmp.Or(it.Aside, it.Title)
	})
}

func countBy(items []*item, wordOf func(*item) string) (parts []string) {
	counts := map[string]int{}
	for _, it := range items {
		counts[wordOf(it)]++
	}
	delete(counts, "")
	words := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(words, func(x, y string) int { return counts[y] - counts[x] })
	for _, word := range words {
		parts = append(parts, word+strings.Repeat(fmt.Sprint(" ×", counts[word]), count(counts[word] > 1)))
	}
	return parts
}

// someLines wraps as many parts as fit a card.
func someLines(parts []string) []string {
	const mostLines = 5
	for few := len(parts); ; few-- {
		shown := slices.Clone(parts[:few])
		if few < len(parts) {
			shown = append(shown, text.Count(len(parts)-few, "more kind"))
		}
		if lines := wrap(shown); len(lines) <= mostLines {
			return lines
		}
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
	lines := wrap(slices.CompactFunc(slices.DeleteFunc(values, func(s string) bool { return s == "" }), saysTheSame))
	if len(lines) > 0 {
		n.Detail, n.Captions = lines[0], append(lines[1:], n.Captions...)
	}
	origin := n.items[0].Origin
	if slices.ContainsFunc(n.items, func(it *item) bool { return it.Origin != origin }) {
		origin = "defined elsewhere"
	}
	n.Dashed = origin != "" || n.mayNotExist()
	if origin != "" {
		n.Captions = append(n.Captions, origin)
	} else if n.Dashed && !n.isDoubtSaid {
		n.Captions = append(n.Captions, "may not exist")
	}
	n.Heading, n.Detail = diagram.Shorten(n.Heading), diagram.Shorten(n.Detail)
	for i, caption := range n.Captions {
		n.Captions[i] = diagram.Shorten(caption)
	}
}

func saysTheSame(a, b string) bool {
	return strings.ReplaceAll(a, "_", "-") == strings.ReplaceAll(b, "_", "-")
}

// list fills in a node's resources.
func (b *builder) list(n *Node) {
	isOwn := func(it *item) bool { return slices.Contains(n.items, it) || it.inBase && !it.folded }
	var own, folded []Resource
	for _, it := range n.contents() {
		if !it.IsManaged() {
			continue
		}
		it.listed = true
		r := Resource{Address: b.id(it.Thing), Where: b.where(it), Change: it.change, Possible: it.isPossible, Names: b.cloudNames(it), thing: it.Thing}
		if !it.folded && isOwn(it) {
			own = append(own, r)
		} else {
			folded = append(folded, r)
		}
	}
	n.Resources, n.own = append(own, folded...), len(own)
}

// contents returns all the items in a node, in order. Of the base's it gives those that the head lacks.
func (n *Node) contents() []*item {
	all := slices.Concat(n.items, n.hidden, n.closed)
	for _, it := range all {
		all = append(all, it.guests...)
	}
	return distinct(append(all, n.lost...))
}

// distinct sorts items, and drops repeats and those that are not to be listed. It reuses its argument.
func distinct(items []*item) []*item {
	items = slices.DeleteFunc(items, func(it *item) bool { return it.excluded || it.inBase && it.change == Unchanged })
	slices.SortStableFunc(items, func(x, y *item) int { return cmp.Or(x.Compare(y.Thing), count(x.inBase)-count(y.inBase)) })
	return slices.Compact(items)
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

// tierOf returns the name that the blocks of some subnets share but for their zones, or "".
func tierOf(subnets []*item) string {
	tier := func(it *item) string { return zoneSuffix.ReplaceAllString(blockName(it), "") }
	if slices.ContainsFunc(subnets, func(it *item) bool { return tier(it) != tier(subnets[0]) }) {
		return ""
	}
	return tier(subnets[0])
}

func subnetHeading(n *Node, names []string) string {
	noun := "subnet"
	if times(n) != "" {
		noun = "subnets"
	}
	name := strings.Join(names, "")
	if len(names) > 1 {
		name = tierOf(n.items)
	}
	if strings.Contains(strings.ToLower(name), "subnet") {
		return name + times(n)
	}
	if name == "" {
		return "S" + noun[1:] + times(n)
	}
	return name + " " + noun + times(n)
}

// valuesOf returns the known values of a node's items.
func (b *builder) valuesOf(n *Node) (values []string) {
	for _, template := range n.items[0].Type.Values {
		var texts []string
		for _, it := range n.items {
			texts = append(texts, b.fill(it.Thing, system.AnyBlock, template))
		}
		isVarious := !n.Box && len(slices.Compact(slices.Sorted(slices.Values(texts)))) > 2
		if !isVarious && !slices.Contains(texts, "") {
			values = append(values, summarise(texts))
		}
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
	return text.Some(distinct, 3-count(len(distinct) > 3), ", ")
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
const lineWidth = 36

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
