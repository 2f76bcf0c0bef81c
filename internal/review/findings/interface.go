package findings

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/text"
)

// brokenInterfaces reports each local module once, under its first call.
// It does so even where every caller here is up to date, as others may exist.
func brokenInterfaces(p *pass) (found []*Finding) {
	seen := map[*config.Module]bool{}
	for _, pair := range p.Match.Modules {
		old, new := pair.Base, pair.Head
		// A call that is pointed at another module breaks neither.
		otherModule := new.Parent != nil && old.Module.Dir != new.Module.Dir && p.Head.Layout.Holds(old.Module.Dir)
		if !new.Installed && !old.Installed && !otherModule && !seen[new.Module] {
			seen[new.Module] = true
			found = append(found, brokenInterface(p, old, new)...)
		}
	}
	return found
}

func brokenInterface(p *pass, old, new *config.Tree) (found []*Finding) {
	dir := p.Name(new.Module.Dir)
	for _, o := range old.Module.Objects {
		f := &Finding{Kind: Interface, Object: o.In(new.Addr)}
		switch {
		case new.Module.Lookup(o.Name) != nil:
			continue
		case o.Kind == addrs.Output:
			f.Advice = text.Sentencef("Whatever reads it fails. Keep it until no caller or remote state does, or release this as a breaking change.")
		case o.Kind == addrs.Variable:
			f.Advice = text.Sentencef("Whatever sets it fails. Keep it until no caller does, or release this as a breaking change.")
		default:
			continue
		}
		f.Summary, f.Location = text.Sentencef("%s is removed from %s", o.Name, dir), p.At(o.Range, true)
		found = append(found, f)
	}
	for _, o := range new.Module.OfKind(addrs.Variable) {
		was := old.Module.Lookup(o.Name)
		wasOptional := was == nil || was.Variable.Default != nil
		if o.Variable.Default == nil && wasOptional && (new.Parent != nil || !isGiven(p, o.Name.Name)) {
			found = append(found, &Finding{
				Kind: Interface, Object: o.In(new.Addr), Location: p.At(o.Range, false),
				Summary: text.Sentencef("%s is newly required by %s", o.Name, dir),
				Advice:  text.Sentencef("Whatever does not set it fails. Give it a default, or release this as a breaking change."),
			})
		}
	}
	return found
}

// isGiven reports whether a var file sets a root variable, in every environment.
func isGiven(p *pass, name string) bool {
	return !slices.ContainsFunc(p.Environments, func(e *change.Environment) bool {
		e.Load()
		return e.Head.Root != nil && e.Head.Root.Values.Given[name].Range.Filename == ""
	})
}
