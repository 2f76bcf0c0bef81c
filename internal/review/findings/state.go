package findings

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/text"
)

// otherState reports a backend that now names another state.
func otherState(p *pass) (found []*Finding) {
	for _, c := range p.Plan.MovedStates {
		f := &Finding{Kind: Backend, Object: config.SettingsName.In(nil), Location: p.At(c.After.Range, false)}
		if c.After.Range.Filename == "" {
			f.Location = p.At(c.Before.Range, true)
		}
		switch {
		case p.ShowValues():
			f.Summary = text.Sentencef("The root's state goes from %s to %s", c.Before, c.After)
		case c.Before.Backend != c.After.Backend:
			f.Summary = text.Sentencef("The root's state goes from the %s backend to %s", c.Before.Backend, c.After.Backend)
		default:
			f.Summary = text.Sentencef("The root's state is now another in the %s backend", c.After.Backend)
		}
		f.Advice = text.Sentencef("Unless the state is moved first, with %s, a plan creates everything anew and abandons what exists.", "init -migrate-state")
		found = append(found, f)
	}
	return found
}

// brokenReads reports each read of another root's state once, whatever the number of environments that show it.
func brokenReads(p *pass) (found []*Finding) {
	for _, read := range p.BrokenReads {
		f := &Finding{Kind: Interface, Object: read.Source, Location: read.Location}
		if read.Output == "" {
			f.Summary = text.Sentencef("%s reads the state %s, which %s no longer writes", read.Source, read.State, read.Writer)
			f.Advice = text.Sentencef("It goes on reading what was last applied, or fails once that state is gone. Point it at the new state, or remove it.")
		} else {
			f.Summary = text.Sentencef("%s reads %s, which is removed from %s", read.Source, addrs.Object{Kind: addrs.Output, Name: read.Output}, read.Writer)
			f.Advice = text.Sentencef("Unless it has a fallback, its next plan fails once %s is applied. Keep the output until nothing reads it.", read.Writer)
		}
		if i := slices.IndexFunc(found, f.saysAs); i >= 0 {
			f = found[i]
		} else {
			found = append(found, f)
		}
		if !slices.Contains(f.Environments, read.Environment) {
			f.Environments = append(f.Environments, read.Environment)
		}
	}
	return found
}
