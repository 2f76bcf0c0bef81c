package network_test

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/network"
	"github.com/refgraph/refgraph/internal/testutil"
)

// A packet goes from a machine or an address to a machine.
type packet struct {
	from     int // a machine's number, or -1
	address  netip.Addr
	to       int
	protocol string
	port     int
}

// A universe is a small configuration, and says of each packet by itself whether it arrives.
type universe interface {
	source() string
	machine(i int) string
	allows(p packet) bool
	hasWayIn(machine int) bool
}

const machines = 3

var (
	// No two of these make up most of the Internet, but for the halves.
	ranges = []string{"0.0.0.0/0", "0.0.0.0/1", "128.0.0.0/1", "10.0.0.0/8", "10.4.0.0/24", "10.4.1.0/24", "203.0.113.0/24"}
	// One for each piece that the ranges cut. The first two are of the halves of the Internet.
	strangers = []string{"8.8.8.8", "198.18.0.1", "203.0.113.9", "10.9.9.9"}
)

func subnetOf(machine int) int { return machine % 2 }

func addressOf(machine int) netip.Addr {
	return netip.AddrFrom4([4]byte{10, 4, byte(subnetOf(machine)), byte(10 + machine)})
}

func inRange(cidr string, a netip.Addr) bool { return netip.MustParsePrefix(cidr).Contains(a) }

func eachPacket(visit func(packet)) {
	for to := range machines {
		for _, protocol := range []string{"tcp", "udp"} {
			for _, port := range []int{21, 22, 23, 80, 443} {
				for from := range machines {
					if from != to {
						visit(packet{from, addressOf(from), to, protocol, port})
					}
				}
				for _, a := range strangers {
					visit(packet{-1, netip.MustParseAddr(a), to, protocol, port})
				}
			}
		}
	}
}

func modelOf(t *rapid.T, u universe) *network.Model {
	root, err := analysis.Load(config.NewLoader(config.Source{FS: testutil.FS("-- main.tf --\n" + u.source())}, nil), ".", analysis.Options{Boundary: "."})
	if err != nil || root.Errors().HasErrors() {
		t.Fatalf("%v %v\n%s", err, root.Errors(), u.source())
	}
	return network.Of(system.Of(root.Evaluator()))
}

// covers reads what an entry allows.
func covers(allows []string, p packet) bool {
	return slices.ContainsFunc(allows, func(text string) bool {
		if but, ok := strings.CutPrefix(text, "all but "); ok {
			return !covers(strings.Split(but, ", "), p)
		}
		protocol, span, _ := strings.Cut(text, "/")
		first, last, isRange := strings.Cut(span, "-")
		if !isRange {
			last = first
		}
		low, _ := strconv.Atoi(first)
		high, _ := strconv.Atoi(last)
		return text == "all" || protocol == p.protocol && low <= p.port && p.port <= high
	})
}

// listed returns the entries for a packet's target and port whose source passes a test.
func listed(entries []*system.Access, u universe, p packet, isFrom func(name string) bool) []*system.Access {
	return slices.DeleteFunc(slices.Clone(entries), func(e *system.Access) bool {
		return e.To.Name != u.machine(p.to) || !covers(e.Allows, p) || !isFrom(e.From.Name)
	})
}

func (p packet) isHeldBy(name string) bool {
	prefix, err := netip.ParsePrefix(name)
	return err == nil && prefix.Contains(p.address) || name == system.Internet
}

// fromInternet reports whether both halves of it, or the larger one, arrive.
func fromInternet(u universe, p packet) bool {
	p.from, p.address = -1, netip.MustParseAddr(strangers[0])
	return u.allows(p) && u.hasWayIn(p.to)
}

func checkAnswer(t *rapid.T, u universe, answer system.Accesses) {
	for _, e := range answer.Entries {
		if len(e.Unknowns) > 0 {
			t.Fatalf("%s to %s is only possible: %v\n%s", e.From.Name, e.To.Name, e.Unknowns[0].Name, u.source())
		}
	}
	eachPacket(func(p packet) {
		if p.from >= 0 {
			got := listed(answer.Entries, u, p, func(name string) bool { return name == u.machine(p.from) })
			if len(got) > 0 != u.allows(p) {
				t.Fatalf("%+v: listed %v, arrives %v\n%s", p, len(got) > 0, u.allows(p), u.source())
			}
			return
		}
		got := listed(answer.Entries, u, p, p.isHeldBy)
		isWhole := slices.ContainsFunc(got, func(e *system.Access) bool {
			return e.From.Name != system.Internet && !slices.Contains(e.Conditions, "part of the range is denied")
		})
		if u.allows(p) && len(got) == 0 || isWhole && !u.allows(p) && !p.address.IsPrivate() {
			t.Fatalf("%+v: %d entries, arrives %v\n%s", p, len(got), u.allows(p), u.source())
		}
		exposed := listed(answer.Entries, u, p, func(name string) bool { return name == system.Internet })
		if len(exposed) > 0 != fromInternet(u, p) {
			t.Fatalf("%+v: from the Internet: listed %v\n%s", p, len(exposed) > 0, u.source())
		}
	})
}

func checkGains(t *rapid.T, before, after universe, gains []*system.Access) {
	eachPacket(func(p packet) {
		isNew := after.allows(p) && !before.allows(p)
		isOwn := func(name string) bool { return p.from >= 0 && name == after.machine(p.from) }
		own := listed(gains, after, p, isOwn)
		byRange := listed(gains, after, p, p.isHeldBy)
		// What most of the Internet had, a part of it does not gain.
		hadAsInternet := p.from < 0 && fromInternet(before, p) && fromInternet(after, p)
		if isNew && len(own)+len(byRange) == 0 && !hadAsInternet || !isNew && len(own) > 0 {
			t.Fatalf("%+v: new %v, with %d and %d entries\n%s\n---\n%s", p, isNew, len(own), len(byRange), before.source(), after.source())
		}
		exposed := listed(gains, after, p, func(name string) bool { return name == system.Internet })
		if len(exposed) > 0 != (fromInternet(after, p) && !fromInternet(before, p)) {
			t.Fatalf("%+v: newly exposed: listed %v\n%s\n---\n%s", p, len(exposed) > 0, before.source(), after.source())
		}
	})
}

func TestAgainstEveryPacket(t *testing.T) {
	clouds := map[string]func(*rapid.T) universe{"aws": drawAWS, "google": drawGoogle, "azure": drawAzure}
	for name, draw := range clouds {
		t.Run(name, func(t *testing.T) {
			testutil.Property(t, 60, func(t *rapid.T) {
				before, after := draw(t), draw(t)
				base, head := modelOf(t, before), modelOf(t, after)
				checkAnswer(t, after, head.Accesses())
				key := func(it *system.Thing) string { return it.Address }
				change := network.Compare(base, head, key)
				checkGains(t, before, after, change.Gained)
				checkGains(t, after, before, change.Lost)
				if same := network.Compare(head, modelOf(t, after), key); len(same.Gained)+len(same.Lost)+len(same.Unknowns) > 0 {
					t.Fatalf("it differs from itself: %+v\n%s", same, after.source())
				}
			})
		})
	}
}
