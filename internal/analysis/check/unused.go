package check

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// Unused warns of the variables, locals and data sources that nothing needs,
// in the root and its local modules.
func Unused(c *config.Config) (found []config.Diagnostic) {
	seen := map[*config.Module]bool{}
	for t := range c.Root.Resolved() {
		if !t.Installed && !seen[t.Module] {
			seen[t.Module] = true
			found = append(found, unusedIn(t.Module, c.QueryUses(t.Module))...)
		}
	}
	return found
}

// needsReader reports whether an object does nothing unless it is read.
func needsReader(m *config.Module, o *config.Object) bool {
	passive := o.Kind == addrs.Variable || o.Kind == addrs.Local ||
		o.Kind == addrs.Data && !o.HasMeta(config.Precondition) && !o.HasMeta(config.Postcondition) && o.InCheck == ""
	return passive && !m.MayHide(o.Name.Name)
}

func unusedIn(m *config.Module, inQueries []config.Use) (found []config.Diagnostic) {
	needed, reader := make([]bool, len(m.Objects)), make([]*config.Object, len(m.Objects))
	var queue []*config.Object
	for _, o := range m.Objects {
		if !needsReader(m, o) || slices.ContainsFunc(inQueries, func(u config.Use) bool { return u.Name == o.Name }) {
			needed[o.Index], queue = true, append(queue, o)
		}
		for _, use := range m.Uses(o) {
			if target := m.Lookup(use.Name); target != nil && target != o {
				reader[target.Index] = o
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, use := range m.Uses(queue[0]) {
			if target := m.Lookup(use.Name); target != nil && !needed[target.Index] {
				needed[target.Index], queue = true, append(queue, target)
			}
		}
	}
	for _, o := range m.Objects {
		if needed[o.Index] {
			continue
		}
		d := config.Warningf("unused", o.Range, "Unused %s %s", nouns[o.Kind], o.Name).Because("Nothing in the module reads it.")
		if by := reader[o.Index]; by != nil {
			d = d.Because("Only what is itself unused reads it, such as %s.", by.Name)
		}
		found = append(found, d)
	}
	return found
}

// UnreadOutputs warns of the outputs of local child modules that no caller in
// any of the configurations reads.
func UnreadOutputs(configs ...*config.Config) (found []config.Diagnostic) {
	type output struct{ dir, name string } // no name: every output
	read := map[output]bool{}
	for _, c := range configs {
		for t := range c.Root.Resolved() {
			if t.Parent != nil {
				for _, use := range usesOfCalls(t.Parent.Module)[t.Call.Name] {
					if use.Meta == nil || use.Meta.Role != config.DependsOn {
						read[output{t.Module.Dir, use.Output(t.Call)}] = true
					}
				}
			}
		}
	}
	for _, c := range configs {
		for t := range c.Root.Resolved() {
			if t.Parent == nil || t.Installed || read[output{t.Module.Dir, ""}] {
				continue
			}
			for _, o := range t.Module.OfKind(addrs.Output) {
				if !read[output{t.Module.Dir, o.Name.Name}] {
					found = append(found, config.Warningf("unused-output", o.Range, "Unused output %s", o.Name).Because("No caller reads it."))
				}
			}
			read[output{t.Module.Dir, ""}] = true
		}
	}
	return found
}
