package network

import (
	"maps"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/system/tables"
)

var concerned memo.Map[string, bool]

// Concerns reports whether an instance of a type may bear on who can reach what.
func Concerns(typ string) bool {
	return concerned.Get(typ, func() bool {
		table, drawing := tables.NetworkOf(typ), tables.Of(typ)
		if table == nil {
			return false
		}
		typ = drawing.Canonical(typ)
		all := slices.Concat(
			[]string{table.Groups, table.Unmodelled, table.Defaults, table.Parts},
			slices.Collect(maps.Keys(table.Hosts)), slices.Collect(maps.Keys(table.Ranges)))
		for _, e := range table.Endpoints {
			all = append(all, e.On)
		}
		for _, r := range table.Rules {
			all = append(all, r.On)
		}
		for _, a := range drawing.Arrows {
			if a.Kind == "route" || a.Kind == "peering" {
				all = append(all, a.On)
			}
		}
		return tables.Matches(strings.Join(all, ", "), typ)
	})
}
