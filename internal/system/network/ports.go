package network

import (
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// trafficOf returns the protocols and ports that a rule or a listener gives.
func trafficOf(v value, names *tables.Ports) (all traffic, open doubts) {
	numbers := []int{tcp}
	if found := v.read(names.Protocol); len(found) > 0 {
		name, known := found[0].text()
		numbers = protocolsNamed(name)
		if !known || numbers == nil || len(found) > 1 {
			return unknownTraffic(anyProtocol, found)
		}
	}
	first, last, ranges := v.read(names.From), v.read(names.To), v.read(names.Ranges...)
	// Where ports are texts, they narrow any protocol. A range of numbers beside "all" means nothing.
	if numbers[0] == anyProtocol && len(ranges) > 0 && !isAnyPort(ranges[0]) {
		numbers = []int{tcp, udp}
	}
	add := func(t traffic, d doubts) {
		all = all.union(t)
		open = open.with(d)
	}
	for _, protocol := range numbers {
		switch {
		case !hasPorts(protocol) || len(first)+len(ranges) == 0:
			add(portsOf(protocol, -1, -1), nil)
		case len(first) == 1 && len(last) == 1:
			add(between(protocol, first[0], last[0]))
		case len(first) > 0:
			add(unknownTraffic(protocol, append(first, last...)))
		}
		for _, r := range ranges {
			add(portRange(protocol, r))
			open = open.with(r.doubts)
		}
	}
	return all, open
}

func isAnyPort(v value) bool {
	text, _ := v.text()
	return text == "*"
}

func between(protocol int, first, last value) (traffic, doubts) {
	low, isLow := number(first)
	high, isHigh := number(last)
	if !isLow || !isHigh {
		return unknownTraffic(protocol, []value{first, last})
	}
	return portsOf(protocol, low, high), nil
}

// number reads a whole number that may be printed.
func number(v value) (int, bool) {
	text, _ := v.text()
	n, err := strconv.Atoi(text)
	return n, err == nil && !eval.Hidden(v.Value)
}

func portRange(protocol int, v value) (traffic, doubts) {
	text, _ := v.text()
	if t, ok := parsePorts(protocol, text); ok && !eval.Hidden(v.Value) {
		return t, nil
	}
	return unknownTraffic(protocol, []value{v})
}

// parsePorts reads 22, 80-90 or *.
func parsePorts(protocol int, text string) (traffic, bool) {
	if text == "*" {
		return portsOf(protocol, -1, -1), true
	}
	first, last, isRange := strings.Cut(text, "-")
	if !isRange {
		last = first
	}
	low, errLow := strconv.Atoi(strings.TrimSpace(first))
	high, errHigh := strconv.Atoi(strings.TrimSpace(last))
	return portsOf(protocol, low, high), errLow == nil && errHigh == nil
}

// unknownTraffic returns some of a protocol, which values that cannot be read or printed choose.
func unknownTraffic(protocol int, values []value) (_ traffic, open doubts) {
	var parts []cty.Value
	var labels []string
	for _, v := range values {
		parts = append(parts, v.Value)
		if label := v.shown(); len(labels) == 0 || label != labels[0] {
			labels = append(labels, label)
		}
		open = open.with(v.doubts)
		if !v.IsKnown() {
			open = open.with(v.unknowns())
		}
	}
	if open == nil {
		open = values[0].unknowns()
	}
	u := unknownPort{wholeOf(protocol), eval.Identity(cty.TupleVal(parts)), strings.Join(labels, "-")}
	if protocol != anyProtocol {
		u.label = protocolText(protocol) + "/" + u.label
	}
	return traffic{unknown: []unknownPort{u}}, open
}

// listened returns what a listener takes, if its condition may hold.
func listened(v value, l *tables.Listener) (all traffic, open doubts) {
	holds, open := v.holds(&l.Condition)
	if !holds {
		return traffic{}, nil
	}
	for _, fixed := range l.Ports {
		name, text, _ := strings.Cut(fixed, "/")
		t, _ := parsePorts(protocolsNamed(name)[0], text)
		all = all.union(t)
	}
	for _, names := range l.Listens {
		for _, block := range blocksOf(v, names) {
			t, d := trafficOf(block, names)
			all = all.union(t)
			open = open.with(d, block.doubts)
		}
	}
	if all.isEmpty() {
		return everything, open
	}
	return all, open
}

// blocksOf returns the resources or nested blocks that each give some ports.
func blocksOf(v value, names *tables.Ports) (blocks []value) {
	resources := []value{v}
	if names.At != "" {
		resources = v.follow(names.At)
	}
	if names.Each == "" {
		return resources
	}
	for _, resource := range resources {
		blocks = append(blocks, resource.at(names.Each)...)
	}
	return blocks
}
