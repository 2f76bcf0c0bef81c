package network

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// addService gives a service its endpoint on the Internet, with a filter of the ranges that it allows.
func (m *Model) addService(it *system.Thing, names *tables.Endpoint) {
	v := whole(it)
	t, open := listened(v, &names.Listener)
	if t.isEmpty() {
		return
	}
	services := []value{v}
	if names.Of != "" {
		if found := slices.DeleteFunc(v.follow(names.Of), func(s value) bool { return s.of.IsBox() }); len(found) > 0 {
			services = found
		}
	}
	for _, service := range services {
		h := m.hostOf(service.of)
		h.endpoints = append(h.endpoints, &endpoint{
			host: h, takes: true, isOutside: true, isOwn: names.Own,
			filters:      []*filter{filterOf(m.serviceRules(v, names, t))},
			fromInternet: passing(everything, nil),
			doubts:       open.with(service.doubts, it.UnknownsOfExistence()),
		})
	}
}

func (m *Model) serviceRules(v value, names *tables.Endpoint, t traffic) (rules []*rule) {
	toAll := &rule{thing: v.of, priority: last, traffic: t, far: []*peer{everywhere}}
	isOpen, mayBeOpen := v.holds(names.Open)
	if isOpen && mayBeOpen == nil {
		return []*rule{toAll}
	}
	blocks := []value{v}
	if names.Each != "" {
		blocks = v.at(names.Each)
	}
	// With no range listed, it is open unless it says otherwise. A list that is not known may be empty.
	isLimited, mayBeEmpty := false, doubts(nil)
	for _, block := range blocks {
		denies, unknownEffect := block.holds(names.Deny)
		for _, allowed := range allowedRanges(block, names.Allowed) {
			for _, deny := range either(denies, unknownEffect) {
				rules = append(rules, &rule{thing: allowed.of, deny: deny, traffic: t, far: m.rangesNamed(allowed), doubts: unknownEffect})
			}
			if isSure := allowed.IsKnown() || allowed.Type() == cty.String || allowed.isSurelySet(); isSure && allowed.doubts == nil {
				isLimited = isLimited || !denies
			} else {
				mayBeEmpty = mayBeEmpty.with(allowed.doubts, allowed.unknowns())
			}
		}
	}
	isClosed, mayBeClosed := v.holds(names.Closed)
	switch {
	case isOpen:
		toAll.doubts = mayBeOpen
	case isLimited || isClosed && mayBeClosed == nil:
		return rules
	default:
		toAll.doubts = mayBeEmpty.with(mayBeClosed)
	}
	return append(rules, toAll)
}

// azureServices is the range by which a firewall of Azure lets in all that runs in Azure.
const azureServices = "0.0.0.0-0.0.0.0"

// allowedRanges returns the values of some references, with a first and a last address joined.
func allowedRanges(v value, references [][]tables.Reference) (ranges []value) {
	for _, pair := range references {
		for _, first := range v.read(pair[0]) {
			if len(pair) == 1 {
				ranges = append(ranges, first)
				continue
			}
			for _, end := range whole(first.of).read(pair[1]) {
				joined := first
				joined.Value = eval.Join([]cty.Value{first.Value, cty.StringVal("-"), end.Value})
				if written, _ := joined.text(); written == azureServices {
					joined.Value = cty.StringVal("AzureCloud")
				} else if eval.Same(first.Value, end.Value) {
					joined = first
				}
				ranges = append(ranges, joined)
			}
		}
	}
	return ranges
}
