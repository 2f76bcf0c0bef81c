package architecture

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/apparentlymart/go-cidr/cidr"

	"github.com/refgraph/refgraph/internal/diagram"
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
		guests = slices.DeleteFunc(guests, func(it *item) bool { return first.Is == tables.Scope || it.Group == iam || len(it.members) == 0 })
	}
	switch {
	case first.Group == counted && first.Title == footnoteTitle:
		n.Heading, guests = first.Title, nil
		n.Captions = someLines(byWord(n.contents()))
		if few := slices.DeleteFunc(n.contents(), func(it *item) bool { return it.Group == counted }); len(few) <= 2 && len(few) == len(n.Resources) {
			n.Captions = wrap(tally(few, nounOf, "1 "))
		}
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
	case n.Box && len(n.items) == 1:
		n.Heading = strings.TrimSpace(first.title() + times(n) + " " + someNames(names))
	default:
		n.Heading = first.title() + times(n)
		values = slices.Insert(values, 0, someNames(names))
	}
	n.Captions = slices.Concat(n.Captions, n.openings, someLines(byTitle(n.counted())), wrap(tally(guests, badgeOf, "")))
	if first.WayOut == system.NoWay {
		values = append(values, "no internet route")
	}
	b.writeOut(n, values)
}

// counted returns the cards that a box holds and only counts, but for those that are an aside.
func (n *Node) counted() []*item {
	if !n.Box {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(n.closed, n.hidden), func(it *item) bool { return it.look().Aside != "" })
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

// nameNetworks replaces the arrows from what serves whole networks, such as a
// private DNS zone, by a caption. In a hub and spoke they would cross everything.
func (b *builder) nameNetworks() {
	served := map[*Node][]string{}
	b.edges = slices.DeleteFunc(b.edges, func(e Edge) bool {
		network := e.To.items[0]
		if e.Kind != Uses || network.Is != tables.Network {
			return false
		}
		served[e.From] = append(served[e.From], cmp.Or(b.nameOf(network), "the "+network.Title)+text.If(e.Possible, "?"))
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
	return text.Some(distinct, 3-oneIf(len(distinct) > 3), ", ")
}
