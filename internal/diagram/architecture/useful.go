package architecture

import (
	"cmp"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// useful returns the accesses that tell how a system works. Rules allow more than is
// used, above all where many things share a group, and `refgraph access` lists it all.
func useful(all []*system.Access) []*system.Access {
	all = slices.DeleteFunc(slices.Clone(all), func(a *system.Access) bool {
		switch {
		case a.Exposed:
			return isThroughAnother(a)
		case a.Kind == system.Permission:
			return false
		}
		return a.To.Thing == nil || isIdle(a)
	})
	all = narrowed(all)
	joins := map[[2]*system.Thing]bool{}
	for _, a := range all {
		if isBetweenHosts(a) {
			joins[[2]*system.Thing{a.From.Thing, a.To.Thing}] = true
		}
	}
	// What runs in a cluster speaks for it.
	return slices.DeleteFunc(all, func(a *system.Access) bool {
		from, to := a.From.Thing, a.To.Thing
		isMembers := func(e system.End) bool { return e.To == to || joins[[2]*system.Thing{e.To, to}] }
		isForMember := func(e system.End) bool { return e.To == from || joins[[2]*system.Thing{from, e.To}] }
		return isBetweenHosts(a) && (slices.ContainsFunc(membersOf(from), isMembers) || slices.ContainsFunc(membersOf(to), isForMember))
	})
}

func isBetweenHosts(a *system.Access) bool { return a.Kind == system.Network && !a.Exposed }

// narrowed keeps of each access between hosts the ports that its target may serve. A rule
// that opens a database's port is for the database, and not for the others in its group.
func narrowed(all []*system.Access) (kept []*system.Access) {
	type purpose struct {
		from    system.Party
		allowed string
		rule    *system.Thing
	}
	isForDatabase := map[purpose]bool{}
	for _, a := range all {
		for _, allowed := range a.Allows {
			if isBetweenHosts(a) && a.To.Thing.Group == "database" && a.To.Thing.Listens != nil && onePort.MatchString(allowed) && serves(a.To.Thing, allowed) {
				for _, rule := range a.Via {
					isForDatabase[purpose{a.From, allowed, rule}] = true
				}
			}
		}
	}
	for _, a := range all {
		if isBetweenHosts(a) {
			a = new(*a)
			a.Allows = slices.DeleteFunc(slices.Clone(a.Allows), func(allowed string) bool {
				isAnothers := a.To.Thing.Group != "database" && isForDatabase[purpose{a.From, allowed, cmp.Or(a.Via...)}]
				return isAnothers || !serves(a.To.Thing, allowed)
			})
		}
		if len(a.Allows) > 0 || !isBetweenHosts(a) {
			kept = append(kept, a)
		}
	}
	return kept
}

var onePort = regexp.MustCompile(`^tcp/\d+$`)

func membersOf(it *system.Thing) []system.End {
	if it == nil {
		return nil
	}
	return it.FollowAll(system.AnyBlock, it.Members)
}

// isThroughAnother reports whether anyone's access is by way of a front door, which has the arrows itself.
func isThroughAnother(a *system.Access) bool {
	return a.Kind == system.Permission && slices.ContainsFunc(a.Via, func(it *system.Thing) bool {
		isDoor := it != a.To.Thing && it.At == "outside" || it.Group == balancing
		return isDoor || slices.ContainsFunc(it.FollowAll(system.AnyBlock, it.Owner), func(e system.End) bool {
			return e.To != a.To.Thing && e.To.At == "outside"
		})
	})
}

// isIdle reports whether the source of a network access has no use for it.
func isIdle(a *system.Access) bool {
	from := a.From.Thing
	_, err := netip.ParsePrefix(a.Within)
	hasRule := slices.ContainsFunc(a.Via, func(it *system.Thing) bool { return it.Group == firewall })
	isFlatNetwork := (!hasRule || a.Within != "" && err != nil) && slices.Contains(a.Allows, "all")
	switch {
	case from == nil:
		return false
	case isFlatNetwork || system.IsDefaultRoute(a.Within):
		return true
	case from.IsModule() && len(a.Allows) > 0 && strings.HasPrefix(a.Allows[0], "all"):
		// It shares a group with many, and is taken to call those that it is told of.
		return !slices.ContainsFunc(from.Links, func(l *system.Link) bool {
			return l.To == a.To.Thing && !strings.Contains(l.Argument, "security_group")
		})
	case from.Forwards:
		return a.Within != "" || a.To.Thing.Group != "compute"
	case from.Is == tables.Support && from.IsManaged():
		// A group with no member sends only what its own rules let out.
		return !slices.ContainsFunc(from.Leaves, func(l system.Leaf) bool { return strings.HasPrefix(l.Argument, "egress") }) &&
			!slices.ContainsFunc(from.Readers, func(l *system.Link) bool { return l.Argument == "security_group_id" && isEgressRule(l.From) })
	}
	return false
}

func isEgressRule(rule *system.Thing) bool {
	isOutward, _ := rule.Holds(system.AnyBlock, "type", "egress")
	return isOutward || strings.Contains(rule.TypeName, "egress")
}

// serves reports whether a thing may listen on some of the ports that are allowed.
func serves(it *system.Thing, allowed string) bool {
	var ports []int
	for _, template := range it.Listens {
		for word := range strings.SplitSeq(it.Fill(system.AnyBlock, template), ", ") {
			if port, err := strconv.Atoi(word); err == nil {
				ports = append(ports, port)
			}
		}
	}
	_, span, _ := strings.Cut(allowed, "/")
	low, high, _ := strings.Cut(span, "-")
	first, err := strconv.Atoi(low)
	last, _ := strconv.Atoi(cmp.Or(high, low))
	isWide := err != nil || strings.HasPrefix(allowed, "all")
	return ports == nil || isWide || slices.ContainsFunc(ports, func(port int) bool { return first <= port && port <= last })
}
