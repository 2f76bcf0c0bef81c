package network_test

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// A drawnRule is one of any cloud. Its far end is a range, or else a group or a tag.
type drawnRule struct {
	owner, group int
	cidr         string
	egress, deny bool
	priority     int
	protocol     string // or "" for all
	first, last  int
}

func drawRules(t *rapid.T, owners int, hasGroups bool) []drawnRule {
	rules := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) drawnRule {
		r := drawnRule{
			owner: rapid.IntRange(0, owners-1).Draw(t, "owner"), egress: rapid.Bool().Draw(t, "egress"), deny: rapid.IntRange(0, 2).Draw(t, "deny") == 2,
			priority: rapid.IntRange(1, 3).Draw(t, "priority"), protocol: rapid.SampledFrom([]string{"", "tcp", "udp"}).Draw(t, "protocol"),
			first: rapid.SampledFrom([]int{22, 23, 80}).Draw(t, "port"), group: rapid.IntRange(0, 1).Draw(t, "group"),
		}
		r.last = r.first + rapid.SampledFrom([]int{0, 1, 400}).Draw(t, "more")
		if !hasGroups || rapid.IntRange(0, 2).Draw(t, "by group") < 2 {
			r.cidr = rapid.SampledFrom(ranges).Draw(t, "range")
		}
		return r
	}), 2, 8).Draw(t, "rules")
	return rules
}

// fits reports whether a rule is for a packet, given the groups of each machine.
func (r drawnRule) fits(p packet, egress bool, groups [machines][]int) bool {
	far, address := p.from, p.address
	if egress {
		far, address = p.to, addressOf(p.to)
	}
	isPeer := far >= 0 && slices.Contains(groups[far], r.group)
	if r.cidr != "" {
		isPeer = inRange(r.cidr, address)
	}
	isPort := r.protocol == "" || r.protocol == p.protocol && r.first <= p.port && p.port <= r.last
	return r.egress == egress && isPeer && isPort
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// common holds what all clouds have.
type common struct {
	groups [machines][]int
	public [machines]bool
	rules  []drawnRule
}

func drawCommon(t *rapid.T, owners int, hasGroups bool) (c common) {
	for i := range machines {
		c.groups[i] = rapid.SampledFrom([][]int{{0}, {1}, {0, 1}}).Draw(t, "groups")
		c.public[i] = rapid.Bool().Draw(t, "public")
	}
	c.rules = drawRules(t, owners, hasGroups)
	return c
}

func (c common) groupList(i int, format string) string {
	var all []string
	for _, g := range c.groups[i] {
		all = append(all, fmt.Sprintf(format, g))
	}
	return "[" + strings.Join(all, ", ") + "]"
}

type awsUniverse struct {
	common
	acl      []drawnRule // of subnet 0, by their place
	hasRoute bool        // of subnet 0
}

func drawAWS(t *rapid.T) universe {
	u := awsUniverse{common: drawCommon(t, 2, true), hasRoute: rapid.Bool().Draw(t, "route")}
	if rapid.Bool().Draw(t, "acl") {
		u.acl = drawRules(t, 1, false)
	}
	return u
}

func (awsUniverse) machine(i int) string { return fmt.Sprint("aws_instance.m", i) }

func (u awsUniverse) hasWayIn(i int) bool { return u.public[i] && u.hasRoute && subnetOf(i) == 0 }

func (u awsUniverse) allows(p packet) bool {
	byGroups := func(machine int, egress bool) bool {
		return slices.ContainsFunc(u.rules, func(r drawnRule) bool {
			return slices.Contains(u.groups[machine], r.owner) && r.fits(p, egress, u.groups)
		})
	}
	byACL := func(machine int, egress bool) bool {
		if u.acl == nil || subnetOf(machine) != 0 || p.from >= 0 && subnetOf(p.from) == subnetOf(p.to) {
			return true
		}
		i := slices.IndexFunc(u.acl, func(r drawnRule) bool { return r.fits(p, egress, u.groups) })
		return i >= 0 && !u.acl[i].deny
	}
	leaves := p.from < 0 || byGroups(p.from, true) && byACL(p.from, true)
	return leaves && byGroups(p.to, false) && byACL(p.to, false)
}

func (u awsUniverse) source() string {
	var b strings.Builder
	b.WriteString(`resource "aws_vpc" "n" { cidr_block = "10.4.0.0/16" }
resource "aws_internet_gateway" "n" { vpc_id = aws_vpc.n.id }
resource "aws_route_table" "n" { vpc_id = aws_vpc.n.id }
resource "aws_route_table_association" "n" {
  subnet_id      = aws_subnet.s[0].id
  route_table_id = aws_route_table.n.id
}
resource "aws_subnet" "s" {
  count      = 2
  vpc_id     = aws_vpc.n.id
  cidr_block = "10.4.${count.index}.0/24"
}
resource "aws_security_group" "g" {
  count  = 2
  vpc_id = aws_vpc.n.id
}
`)
	if u.hasRoute {
		b.WriteString("resource \"aws_route\" \"n\" {\nroute_table_id = aws_route_table.n.id\ndestination_cidr_block = \"0.0.0.0/0\"\ngateway_id = aws_internet_gateway.n.id\n}\n")
	}
	for i := range machines {
		fmt.Fprintf(&b, "resource \"aws_instance\" \"m%d\" {\nsubnet_id = aws_subnet.s[%d].id\nassociate_public_ip_address = %t\nvpc_security_group_ids = %s\n}\n",
			i, subnetOf(i), u.public[i], u.groupList(i, "aws_security_group.g[%d].id"))
	}
	for i, r := range u.rules {
		far := pick(r.cidr != "", fmt.Sprintf("cidr_blocks = [%q]", r.cidr), fmt.Sprintf("source_security_group_id = aws_security_group.g[%d].id", r.group))
		fmt.Fprintf(&b, "resource \"aws_security_group_rule\" \"r%d\" {\nsecurity_group_id = aws_security_group.g[%d].id\ntype = %q\nprotocol = %q\nfrom_port = %d\nto_port = %d\n%s\n}\n",
			i, r.owner, pick(r.egress, "egress", "ingress"), pick(r.protocol == "", "-1", r.protocol), r.first, r.last, far)
	}
	if u.acl != nil {
		b.WriteString("resource \"aws_network_acl\" \"n\" {\nvpc_id = aws_vpc.n.id\nsubnet_ids = [aws_subnet.s[0].id]\n")
		for i, r := range slices.Backward(u.acl) {
			fmt.Fprintf(&b, "%s {\nrule_no = %d\naction = %q\nprotocol = %q\nfrom_port = %d\nto_port = %d\ncidr_block = %q\n}\n",
				pick(r.egress, "egress", "ingress"), 90+i*5, pick(r.deny, "deny", "allow"), pick(r.protocol == "", "-1", r.protocol), r.first, r.last, r.cidr)
		}
		b.WriteString("}\n")
	}
	return b.String()
}

// In a googleUniverse, groups are tags, and a rule's owner is the tag that it targets, or 2 for all.
type googleUniverse struct{ common }

func drawGoogle(t *rapid.T) universe {
	u := googleUniverse{drawCommon(t, 3, true)}
	for i, r := range u.rules {
		if r.egress && r.cidr == "" {
			u.rules[i].cidr = ranges[0]
		}
	}
	return u
}

func (googleUniverse) machine(i int) string { return fmt.Sprint("google_compute_instance.m", i) }

func (u googleUniverse) hasWayIn(i int) bool { return u.public[i] }

func (u googleUniverse) allows(p packet) bool {
	passes := func(machine int, egress bool) bool {
		for priority := 1; priority <= 3; priority++ {
			these := slices.DeleteFunc(slices.Clone(u.rules), func(r drawnRule) bool {
				return r.priority != priority || r.owner != 2 && !slices.Contains(u.groups[machine], r.owner) || !r.fits(p, egress, u.groups)
			})
			if len(these) > 0 {
				return !slices.ContainsFunc(these, func(r drawnRule) bool { return r.deny })
			}
		}
		return egress
	}
	return (p.from < 0 || passes(p.from, true)) && passes(p.to, false)
}

func (u googleUniverse) source() string {
	var b strings.Builder
	b.WriteString(`resource "google_compute_network" "n" { name = "n" }
resource "google_compute_subnetwork" "s" {
  count         = 2
  name          = "s${count.index}"
  network       = google_compute_network.n.id
  ip_cidr_range = "10.4.${count.index}.0/24"
}
`)
	for i := range machines {
		fmt.Fprintf(&b, "resource \"google_compute_instance\" \"m%d\" {\ntags = %s\nnetwork_interface {\nsubnetwork = google_compute_subnetwork.s[%d].id\n%s\n}\n}\n",
			i, u.groupList(i, `"t%d"`), subnetOf(i), pick(u.public[i], "access_config {}", ""))
	}
	for i, r := range u.rules {
		far := pick(r.cidr != "", fmt.Sprintf("%s_ranges = [%q]", pick(r.egress, "destination", "source"), r.cidr), fmt.Sprintf(`source_tags = ["t%d"]`, r.group))
		ports := pick(r.protocol == "", `protocol = "all"`, fmt.Sprintf("protocol = %q\nports = [\"%d-%d\"]", r.protocol, r.first, r.last))
		fmt.Fprintf(&b, "resource \"google_compute_firewall\" \"r%d\" {\nnetwork = google_compute_network.n.name\ndirection = %q\npriority = %d\n%s\n%s\n%s {\n%s\n}\n}\n",
			i, pick(r.egress, "EGRESS", "INGRESS"), 998+r.priority, far, pick(r.owner == 2, "", fmt.Sprintf(`target_tags = ["t%d"]`, r.owner)), pick(r.deny, "deny", "allow"), ports)
	}
	return b.String()
}

// In an azureUniverse, group 0 is subnet 0's, and group 1 is on the interfaces of the machines that are in it.
type azureUniverse struct{ common }

func drawAzure(t *rapid.T) universe { return azureUniverse{drawCommon(t, 2, false)} }

func (azureUniverse) machine(i int) string { return fmt.Sprint("azurerm_linux_virtual_machine.m", i) }

func (u azureUniverse) hasWayIn(i int) bool { return u.public[i] }

func (u azureUniverse) allows(p packet) bool {
	passes := func(machine int, egress bool) bool {
		has := []bool{subnetOf(machine) == 0, slices.Contains(u.groups[machine], 1)}
		for group, isThere := range has {
			i := slices.IndexFunc(u.rules, func(r drawnRule) bool { return r.owner == group && r.fits(p, egress, u.groups) })
			if isThere && (i >= 0 && u.rules[i].deny || i < 0 && p.from < 0) {
				return false
			}
		}
		return p.from >= 0 || slices.Contains(has, true)
	}
	return (p.from < 0 || passes(p.from, true)) && passes(p.to, false)
}

func (u azureUniverse) source() string {
	var b strings.Builder
	b.WriteString(`resource "azurerm_virtual_network" "n" {
  name          = "n"
  address_space = ["10.4.0.0/16"]
}
resource "azurerm_subnet" "s" {
  count                = 2
  virtual_network_name = azurerm_virtual_network.n.name
  address_prefixes     = ["10.4.${count.index}.0/24"]
}
resource "azurerm_network_security_group" "g" {
  count = 2
  name  = "g${count.index}"
}
resource "azurerm_subnet_network_security_group_association" "s" {
  subnet_id                 = azurerm_subnet.s[0].id
  network_security_group_id = azurerm_network_security_group.g[0].id
}
resource "azurerm_public_ip" "p" { count = 3 }
`)
	for i := range machines {
		fmt.Fprintf(&b, "resource \"azurerm_linux_virtual_machine\" \"m%d\" { network_interface_ids = [azurerm_network_interface.m%[1]d.id] }\n", i)
		fmt.Fprintf(&b, "resource \"azurerm_network_interface\" \"m%d\" {\nip_configuration {\nsubnet_id = azurerm_subnet.s[%d].id\n%s\n}\n}\n",
			i, subnetOf(i), pick(u.public[i], fmt.Sprintf("public_ip_address_id = azurerm_public_ip.p[%d].id", i), ""))
		if slices.Contains(u.groups[i], 1) {
			fmt.Fprintf(&b, "resource \"azurerm_network_interface_security_group_association\" \"m%d\" {\n", i)
			fmt.Fprintf(&b, "network_interface_id = azurerm_network_interface.m%d.id\nnetwork_security_group_id = azurerm_network_security_group.g[1].id\n}\n", i)
		}
	}
	for i, r := range u.rules {
		fmt.Fprintf(&b, "resource \"azurerm_network_security_rule\" \"r%d\" {\nnetwork_security_group_name = azurerm_network_security_group.g[%d].name\npriority = %d\n", 9-i, r.owner, 100+i)
		fmt.Fprintf(&b, "direction = %q\naccess = %q\nprotocol = %q\ndestination_port_range = %q\nsource_address_prefix = %q\ndestination_address_prefix = %q\n}\n",
			pick(r.egress, "Outbound", "Inbound"), pick(r.deny, "Deny", "Allow"), pick(r.protocol == "", "*", r.protocol),
			pick(r.protocol == "", "*", fmt.Sprint(r.first, "-", r.last)), pick(r.egress, "*", r.cidr), pick(r.egress, r.cidr, "*"))
	}
	return b.String()
}
