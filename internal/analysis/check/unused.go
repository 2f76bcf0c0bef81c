package check

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// Sharers returns the file that a name stands for once links are followed, and where
// several modules hold that file, all of them.
type Sharers func(name string) (file string, modules []*config.Module)

// Unused warns of the variables, locals and data sources that nothing needs,
// in the root and its local modules. Sharers may be nil.
func Unused(c *config.Config, sharers Sharers) (found []config.Diagnostic) {
	seen := map[*config.Module]bool{}
	for t := range c.Root.Resolved() {
		if !t.Installed && !seen[t.Module] {
			seen[t.Module] = true
			found = append(found, unusedIn(t.Module, c.QueryUses(t.Module), sharers)...)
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

// needs says, by their indexes, which objects of a module something needs, and gives a reader of each.
type needs struct {
	needed []bool
	reader []*config.Object
}

func needsOf(m *config.Module, inQueries []config.Use) needs {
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
	return needs{needed, reader}
}

func isNeededIn(m *config.Module, name config.Name) bool {
	type key struct{}
	o := m.Lookup(name)
	return o != nil && config.Derive(m, key{}, func() needs { return needsOf(m, nil) }).needed[o.Index]
}

func unusedIn(m *config.Module, inQueries []config.Use, sharers Sharers) (found []config.Diagnostic) {
	own := needsOf(m, inQueries)
	for _, o := range m.Objects {
		if own.needed[o.Index] {
			continue
		}
		var file string
		var sharing []*config.Module
		if sharers != nil {
			file, sharing = sharers(o.Range.Filename)
		}
		if slices.ContainsFunc(sharing, func(other *config.Module) bool { return isNeededIn(other, o.Name) }) {
			continue
		}
		d := config.Warningf("unused", o.Range, "Unused %s %s", nouns[o.Kind], o.Name).Because("Nothing in the module reads it.")
		if len(sharing) > 0 {
			d.Range.Filename = file
			d = d.Because("None of the %d modules that share this file needs it.", len(sharing))
		} else if by := own.reader[o.Index]; by != nil {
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
