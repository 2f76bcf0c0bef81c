package tables_test

import (
	"maps"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/system/tables"
)

// permissions checks a provider's table of them. Some of its types are only data sources.
func (c checker) permissions(table *tables.Permissions, isData func(typ string) bool) {
	matching := func(key string) (types []string) {
		for pattern := range strings.SplitSeq(key, ", ") {
			if pattern != "" && (c.block(pattern) != nil || !isData(pattern)) {
				types = append(types, c.matching(pattern)...)
			}
		}
		return types
	}
	// The keys of a map, such as annotations, are not in the schema.
	each := func(types []string, block string, arguments ...string) {
		for _, argument := range arguments {
			argument, _, _ = strings.Cut(strings.Trim(block+"."+argument, "."), ".annotations.")
			for _, typ := range types {
				if argument != "" {
					c.argument(typ, []string{typ}, argument, false)
				}
			}
		}
	}
	typed := func(types []string, arguments map[string]string) {
		for argument, named := range arguments {
			each(types, "", argument)
			matching(named)
		}
	}
	braced := func(template string) (arguments []string) {
		for _, found := range placeholder.FindAllStringSubmatch(template, -1) {
			arguments = append(arguments, found[2])
		}
		return arguments
	}
	selector := func(on string, block string, s tables.Selector) {
		for _, reference := range slices.Concat(slices.Collect(maps.Keys(s.When)), slices.Collect(maps.Keys(s.Unless))) {
			if cut := strings.LastIndex(reference, " "); cut >= 0 {
				c.argument(on, c.path(on, matching(on), tables.Path(reference[:cut])), reference[cut+1:], false)
			} else {
				each(matching(on), block, reference)
			}
		}
	}
	matching(table.Identities)
	matching(table.StandsIn)
	for key, naming := range table.Names {
		each(matching(key), "", append(braced(naming.As), naming.ID)...)
		typed(matching(key), naming.In)
	}
	for key, paths := range table.RunsAs {
		for _, path := range paths {
			first, rest, _ := strings.Cut(string(path), " ")
			each(matching(key), "", first)
			if rest != "" {
				c.path(key, matching(key), path)
			}
		}
	}
	for _, m := range table.Memberships {
		each(matching(m.On), "", m.Groups, m.Members)
	}
	for key, d := range table.Definitions {
		each(matching(key), "", d.Document)
		each(matching(key), d.Each, slices.AppendSeq(slices.Collect(maps.Keys(d.Actions)), maps.Values(d.Actions))...)
	}
	for _, a := range slices.Concat(table.Attachments, table.Policies) {
		each(matching(a.On), "", a.Document, a.Managed)
		typed(matching(a.On), a.Holders)
	}
	for _, g := range table.Grants {
		types := matching(g.On)
		typed(types, g.To)
		if g.Document != "" {
			c.argument(g.On, types, g.Document, false)
			continue
		}
		selector(g.On, g.Each, g.Selector)
		for _, argument := range slices.Concat(g.From, g.Allows, braced(g.Below), slices.Collect(maps.Keys(g.If))) {
			c.argument(g.On, types, strings.Trim(g.Each+"."+argument, "."), false)
		}
		if len(g.Allows)+len(g.Gives) == 0 {
			c.Errorf("a grant on %s allows nothing", g.On)
		}
	}
	for _, gate := range table.Gates {
		selector(gate.On, "", gate.Selector)
	}
	for _, part := range table.Parts {
		if !isData(part.On) || c.block(part.On) != nil {
			each(matching(part.On), "", slices.Collect(maps.Values(part.Arguments))...)
		}
	}
	for name, role := range table.Roles {
		if !slices.Contains([]string{"", "administrator", "service"}, role.Is) {
			c.Errorf("%s is %q", name, role.Is)
		}
	}
}
