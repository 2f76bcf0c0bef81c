package plan

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/text"
)

// A Giver is another root that forgets instances which the head imports. Each
// is then planned as if this root's state had held it.
type Giver struct {
	Name string // as a report names the root
	Base Input
	// Instances gives, by the address in the head, that in the giver's base.
	Instances map[string]addrs.Object
}

// placeHandedOver finds the instances that other roots give to this one.
func (p *planner) placeHandedOver() {
	p.handed = map[string]*prior{}
	for _, giver := range p.head.Givers {
		giver.Base.Values.Other = p.headTree
		giver.Base.Values.Taker = p.Head.Name
		giver.Base.Values.TakerReads = p.readsAlike
		instances := IndexOf(evaluator(giver.Base, nil))
		for to, from := range giver.Instances {
			if old := instances.At(from); old != nil {
				p.handed[to] = &prior{Instance: old, giver: giver.Name}
			}
		}
	}
}

// readsAlike reports whether the head configures the provider of a giver's data source as the giver does.
func (p *planner) readsAlike(data *eval.Instance) bool {
	was, wasOne := providerArguments(data)
	is, isOne := configurationIn(p.Head, p.headTree, data.Object.Provider)
	rules := inheritanceOf(data)
	return wasOne && isOne && data.Object.Type != rules.reader && areAlikeBut(rules.defaults, was, is)
}

// usesLikeProvider reports whether two roots configure an instance's provider alike, but for the default labels, which are compared apart.
func usesLikeProvider(old, in *eval.Instance) bool {
	was, wasOne := providerArguments(old)
	is, isOne := providerArguments(in)
	comparedApart := inheritanceOf(in).defaults
	if in.Schema() == nil {
		comparedApart = ""
	}
	isOneProvider := old.Tree.Module.ProviderSource(old.Object.Provider) == in.Tree.Module.ProviderSource(in.Object.Provider)
	return isOneProvider && wasOne && isOne && areAlikeBut(comparedApart, was, is)
}

func areAlikeBut(exception string, a, b map[string]cty.Value) bool {
	return !slices.ContainsFunc(namesIn(a, b), func(name string) bool {
		return name != exception && !eval.Same(unconverted(valueIn(a, name)), unconverted(valueIn(b, name)))
	})
}

// otherProvider names what leaves a change possible where [usesLikeProvider] fails.
func otherProvider(c *Change) unknowns.Unknown {
	u := unknowns.Unknown{Kind: unknowns.Provider, Name: c.After.Object.Provider + " in " + c.Giver}
	if _, block := c.After.Tree.ResolveProvider(c.After.Object.Provider); block != nil {
		u.Range = block.Range
	}
	u.Summary = text.Sentencef("The provider %s may be configured differently in %s, which may change what comes from there", c.After.Object.Provider, c.Giver)
	return u
}

// An Index finds the instances of an evaluator by their addresses. It lists a block's when it is first asked for one.
type Index struct {
	ev        *eval.Evaluator
	listed    map[config.Declaration]bool
	instances map[string]*eval.Instance
}

// IndexOf returns an empty index.
func IndexOf(ev *eval.Evaluator) Index {
	return Index{ev, map[config.Declaration]bool{}, map[string]*eval.Instance{}}
}

// At returns nil where there is no such instance.
func (index Index) At(address addrs.Object) *eval.Instance {
	if d, ok := treeOf(index.ev).Find(address); ok && !index.listed[d] {
		index.listed[d] = true
		for _, in := range index.ev.InstancesOf(d.Tree, d.Object) {
			index.instances[in.Addr.String()] = in
		}
	}
	return index.instances[address.String()]
}
