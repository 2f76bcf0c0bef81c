package network

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Traffic is a set of protocols and ports. It is never altered.
type traffic struct {
	spans   []span // sorted, with gaps between them
	unknown []unknownPort
}

// A span is a range of points, each of which is a protocol's number and a port.
type span struct{ first, last int }

// An unknownPort stands for some of a span, and is told from others by its id.
type unknownPort struct {
	within    span
	id, label string
}

const (
	ports     = 1 << 16
	protocols = 256

	anyProtocol = -1
	tcp         = 6
	udp         = 17
	sctp        = 132
)

var everything = traffic{spans: []span{wholeOf(anyProtocol)}}

// protocolNames holds the names that are printed.
var protocolNames = map[int]string{1: "icmp", 4: "ipip", tcp: "tcp", udp: "udp", 50: "esp", 51: "ah", 58: "icmpv6", sctp: "sctp"}

// protocolsNamed returns the protocols that a rule or a listener means by some text, or nil.
func protocolsNamed(name string) []int {
	switch name = strings.ToLower(name); name {
	case "-1", "all", "*", "l3_default":
		return []int{anyProtocol}
	case "", "tls", "ssl", "http", "https":
		return []int{tcp}
	case "tcp_udp":
		return []int{tcp, udp}
	}
	for number, known := range protocolNames {
		if name == known {
			return []int{number}
		}
	}
	if number, err := strconv.ParseUint(name, 10, 8); err == nil {
		return []int{int(number)}
	}
	return nil
}

func hasPorts(protocol int) bool { return protocol == tcp || protocol == udp || protocol == sctp }

func wholeOf(protocol int) span {
	if protocol == anyProtocol {
		return span{0, protocols*ports - 1}
	}
	return span{protocol * ports, (protocol+1)*ports - 1}
}

// portsOf returns a range of a protocol's ports, or all of a protocol that has none.
func portsOf(protocol, first, last int) traffic {
	whole := wholeOf(protocol)
	switch {
	case !hasPorts(protocol) || first < 0:
		return traffic{spans: []span{whole}}
	case last < first || first >= ports:
		return traffic{}
	}
	return traffic{spans: []span{{whole.first + first, min(whole.first+last, whole.last)}}}
}

func (t traffic) isEmpty() bool { return len(t.spans)+len(t.unknown) == 0 }

func (t traffic) covers(s span) bool {
	return slices.ContainsFunc(t.spans, func(own span) bool { return own.first <= s.first && s.last <= own.last })
}

// widened returns all that the traffic may be.
func (t traffic) widened() traffic {
	wide := traffic{spans: t.spans}
	for _, u := range t.unknown {
		wide = wide.union(traffic{spans: []span{u.within}})
	}
	return wide
}

func (t traffic) union(other traffic) (all traffic) {
	if t.isEmpty() {
		return other
	} else if other.isEmpty() {
		return t
	}
	spans := slices.Concat(t.spans, other.spans)
	slices.SortFunc(spans, func(a, b span) int { return a.first - b.first })
	for _, s := range spans {
		if last := len(all.spans) - 1; last >= 0 && s.first <= all.spans[last].last+1 {
			all.spans[last].last = max(all.spans[last].last, s.last)
		} else {
			all.spans = append(all.spans, s)
		}
	}
	for _, u := range slices.Concat(t.unknown, other.unknown) {
		if !all.covers(u.within) && !slices.Contains(all.unknown, u) {
			all.unknown = append(all.unknown, u)
		}
	}
	return all
}

// minus keeps an unknown port unless the other surely holds it.
func (t traffic) minus(other traffic) (rest traffic) {
	for _, s := range t.spans {
		for _, gone := range other.spans {
			if gone.last < s.first || gone.first > s.last {
				continue
			}
			if gone.first > s.first {
				rest.spans = append(rest.spans, span{s.first, gone.first - 1})
			}
			s.first = gone.last + 1
		}
		if s.first <= s.last {
			rest.spans = append(rest.spans, s)
		}
	}
	for _, u := range t.unknown {
		if !other.covers(u.within) && !slices.Contains(other.unknown, u) {
			rest.unknown = append(rest.unknown, u)
		}
	}
	return rest
}

// intersect takes an unknown port to be any that the other has.
func (t traffic) intersect(other traffic) traffic {
	common := func(a, b traffic) traffic {
		return traffic{spans: a.spans}.minus(traffic{spans: a.spans}.minus(traffic{spans: b.spans}))
	}
	both := common(t, other)
	for i, pair := range [2][2]traffic{{t, other}, {other, t}} {
		for _, u := range pair[0].unknown {
			meetsUnknown := i == 0 && slices.ContainsFunc(pair[1].unknown, func(v unknownPort) bool { return v.within.first <= u.within.last && u.within.first <= v.within.last })
			if pair[1].covers(u.within) || meetsUnknown {
				both = both.union(traffic{unknown: []unknownPort{u}})
			} else {
				both = both.union(common(pair[1], traffic{spans: []span{u.within}}))
			}
		}
	}
	return both
}

func (t traffic) overlaps(other traffic) bool { return !t.intersect(other).isEmpty() }

// texts returns the traffic as "all", or as "tcp/22", "icmp" and the like.
func (t traffic) texts() (texts []string) {
	if t.covers(wholeOf(anyProtocol)) {
		return []string{"all"}
	}
	unnamed := 0
	for protocol := range protocols {
		if protocolNames[protocol] == "" && t.covers(wholeOf(protocol)) {
			unnamed++
		}
	}
	hasRest := unnamed == protocols-len(protocolNames)
	if hasRest {
		return []string{"all but " + strings.Join(everything.minus(t).texts(), ", ")}
	}
	for _, s := range t.spans {
		for protocol := s.first / ports; protocol <= s.last/ports; protocol++ {
			whole := wholeOf(protocol)
			texts = append(texts, portsText(protocol, max(s.first, whole.first)%ports, min(s.last, whole.last)%ports))
		}
	}
	for _, u := range t.unknown {
		texts = append(texts, u.label)
	}
	return texts
}

func protocolText(protocol int) string {
	return cmp.Or(protocolNames[protocol], "protocol "+strconv.Itoa(protocol))
}

func portsText(protocol, first, last int) string {
	switch {
	case !hasPorts(protocol):
		return protocolText(protocol)
	case first == last:
		return fmt.Sprintf("%s/%d", protocolText(protocol), first)
	}
	return fmt.Sprintf("%s/%d-%d", protocolText(protocol), first, last)
}
