package change

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// findBrokenInterfaces reports each local module once, under its first call.
// It does so even where every caller here is up to date, as others may exist.
func (p *rootPair) findBrokenInterfaces() {
	seen := map[*config.Module]bool{}
	for _, pair := range p.match.modules {
		old, new := pair[0], pair[1]
		// A call that is pointed at another module breaks neither.
		otherModule := new.Parent != nil && old.Module.Dir != new.Module.Dir && p.Head.Holds(old.Module.Dir)
		if !new.Installed && !old.Installed && !otherModule && !seen[new.Module] {
			seen[new.Module] = true
			p.findBrokenInterface(old, new)
		}
	}
}

func (p *rootPair) findBrokenInterface(old, new *config.Tree) {
	dir := p.name(new.Module.Dir)
	for _, o := range old.Module.Objects {
		f := Finding{Kind: Interface, Object: o.In(new.Addr)}
		switch {
		case new.Module.Lookup(o.Name) != nil:
			continue
		case o.Kind == addrs.Output:
			f.Advice = sentence("Whatever reads it fails. Keep it until no caller or remote state does, or release this as a breaking change.")
		case o.Kind == addrs.Variable:
			f.Advice = sentence("Whatever sets it fails. Keep it until no caller does, or release this as a breaking change.")
		default:
			continue
		}
		f.Summary, f.Location = sentence("%s is removed from %s", o.Name, dir), p.at(o.Range, true)
		p.find(f)
	}
	for _, o := range new.Module.OfKind(addrs.Variable) {
		was := old.Module.Lookup(o.Name)
		if o.Variable.Default == nil && (was == nil || was.Variable.Default != nil) && (new.Parent != nil || !p.isGiven(o.Name.Name)) {
			p.find(Finding{
				Kind: Interface, Object: o.In(new.Addr), Location: p.at(o.Range, false),
				Summary: sentence("%s is newly required by %s", o.Name, dir),
				Advice:  sentence("Whatever does not set it fails. Give it a default, or release this as a breaking change."),
			})
		}
	}
}

// isGiven reports whether a var file sets a root variable, in every environment.
func (p *rootPair) isGiven(name string) bool {
	return !slices.ContainsFunc(p.environments, func(e *environment) bool {
		p.load(e)
		return e.head.Root != nil && e.head.Values.Given[name].Range.Filename == ""
	})
}
