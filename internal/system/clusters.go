package system

import (
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/system/tables"
)

// clusterOf returns the cluster, or the unresolved module, that a thing's provider is pointed at. It may be nil.
func (s *System) clusterOf(it *Thing) *Thing {
	for _, argument := range tables.Of(it.TypeName).Endpoint {
		for _, v := range it.Setting(argument) {
			for _, e := range s.byReads(Leaf{Value: v}) {
				if e.Doubt != Ambiguous && (e.To.Is == tables.Cluster || e.To.IsModule()) {
					return e.To
				}
			}
		}
	}
	return nil
}

// linkSelected links a thing to those in its namespace whose labels have all that it selects by.
func (s *System) linkSelected(it *Thing) {
	wanted := it.entriesOf(it.Selects)
	if len(wanted) == 0 {
		return
	}
	for _, other := range s.tagged[wanted[0]] {
		labels := other.entriesOf(other.Labels)
		if other.scope == it.scope && !slices.ContainsFunc(wanted, func(t tag) bool { return !slices.Contains(labels, t) }) {
			it.link(Leaf{Argument: it.Selects}, End{To: other})
		}
	}
}

// entriesOf returns those of an argument that is a map of labels. There are none for "".
func (it *Thing) entriesOf(argument string) (entries []tag) {
	for _, l := range it.Leaves {
		if key, ok := strings.CutPrefix(l.Argument, argument+"."); ok {
			entries = append(entries, tag{argument: key, value: spelling(l.Value)})
		}
	}
	return entries
}
