package plan

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

// compareProviders finds the provider configurations that differ. One that
// comes or goes counts only where it is the default, as no resource names that.
func (p *planner) compareProviders() {
	if p.Base == nil || p.Head == nil {
		return
	}
	before, after := p.configurations(p.Base), p.configurations(p.Head)
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, address := range slices.Sorted(maps.Keys(all)) {
		old, now, in := before[address], after[address], all[address]
		if (old == nil || now == nil) && (len(in.Addr.Module) > 0 || in.Object.Written.Attr("alias") != nil || !p.isUsed(in)) {
			continue
		}
		change := &Change{Address: in.Addr, Action: Update, Before: old, After: now}
		change.Address.Key = nil
		x, y := argumentsOf(old), argumentsOf(now)
		for _, name := range namesIn(x, y) {
			if a, b := valueIn(x, name), valueIn(y, name); !eval.Same(unconverted(a), unconverted(b)) && !p.isAccountedFor(in, name) {
				path := addrs.Path{addrs.Name(name)}
				change.Arguments = append(change.Arguments, Argument{
					Path: path, Before: a.Mark(funcs.Sensitive), After: b.Mark(funcs.Sensitive), Certain: differ(a, b, false), Range: in.RangeOf(path),
				})
			}
		}
		if len(change.Arguments) > 0 {
			why := p.providerChange(in, change.Arguments)
			change.Unknowns, change.Downstream = why.unknowns, why.follows
			p.Providers = append(p.Providers, change)
		}
	}
}

// isUsed reports whether the state holds anything that may be a provider's.
func (p *planner) isUsed(provider *eval.Instance) bool {
	source := provider.Tree.Module.ProviderSource(provider.Object.Name.Name)
	return slices.ContainsFunc(p.state, func(old *prior) bool {
		return old.Object.Call != nil || old.Tree.Module.ProviderSource(old.Object.Provider) == source
	})
}

func argumentsOf(in *eval.Instance) map[string]cty.Value {
	if in == nil {
		return nil
	}
	return in.Arguments()
}

func (p *planner) configurations(ev *eval.Evaluator) map[string]*eval.Instance {
	found := map[string]*eval.Instance{}
	for _, s := range ev.Scopes(p.only) {
		for _, o := range s.Tree().Module.OfKind(addrs.Provider) {
			if o.Name == config.SettingsName || !p.only.Takes(s.Tree(), o) {
				continue
			}
			for _, in := range s.InstancesOf(o) {
				address := in.Addr.String()
				if in.Addr.Key != nil {
					address += in.Addr.Key.String()
				}
				found[address] = in
			}
		}
	}
	return found
}

func (p *planner) compareOutputs() {
	outputs := map[string]Output{}
	for _, ev := range []*eval.Evaluator{p.Base, p.Head} {
		if ev == nil {
			continue
		}
		for _, o := range treeOf(ev).Module.OfKind(addrs.Output) {
			if !p.only.Takes(treeOf(ev), o) {
				continue
			}
			output := outputs[o.Name.Name]
			output.Name, output.Range = o.Name.Name, o.Range
			if v := ev.Output(o); ev == p.Base {
				output.Before = v
			} else {
				output.After = p.detach(output.Before, v)
			}
			outputs[o.Name.Name] = output
		}
	}
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		output := outputs[name]
		output.Before = eval.Detach(output.Before)
		output.Changed = !eval.Same(output.Before, output.After)
		p.Outputs = append(p.Outputs, output)
	}
}
