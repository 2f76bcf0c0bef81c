// Package check finds the errors and warnings in one configuration and its graph.
//
// It gives an error only where `tofu validate` would give one too, with two
// exceptions: an undeclared name is an error even where validate does not look,
// and so is a move from what is still declared, which every plan refuses.
package check

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// Errors returns what is wrong with a configuration's files, references and
// module calls, with the warnings that come up on the way. Cycles are apart.
func Errors(c *config.Config) []config.Diagnostic {
	found := slices.Clone(c.Diagnostics)
	for _, m := range c.Modules {
		found = append(found, m.Diagnostics...)
		found = append(found, Module(m)...)
	}
	type use struct {
		call  *config.Object
		child *config.Module
	}
	seen := map[use]bool{}
	for t := range c.Root.Resolved() {
		found = append(found, movesFromDeclared(t)...)
		if t.Parent != nil && !seen[use{t.Call, t.Module}] {
			seen[use{t.Call, t.Module}] = true
			found = append(found, arguments(t.Call, t.Module)...)
			found = append(found, outputsRead(t.Parent.Module, t.Call, t.Module)...)
		}
	}
	return found
}

// Module returns the diagnostics of the references of one module.
func Module(m *config.Module) []config.Diagnostic {
	type key struct{}
	return config.Derive(m, key{}, func() []config.Diagnostic {
		c := &moduleChecker{module: m}
		for _, o := range m.Objects {
			// What the parser recovers after an error is not what was meant. A file
			// is checked by what reads it.
			if !m.IsAfterSyntaxError(o) && o.Kind != addrs.File {
				c.object(o)
			}
		}
		return c.found
	})
}
