package plan

import (
	"maps"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// An inheritance is what resources take from their provider's configuration.
type inheritance struct {
	// location is the argument that a resource takes where it leaves it out. With
	// follows, one that exists takes a new value too, and else keeps its own.
	location string
	follows  bool

	// The provider's defaults, or their member of that name if they are a block, are
	// merged with a resource's own labels into its attribute merged.
	defaults, own, merged string
	// filter is the provider's argument that hides some labels, and override a resource's that refuses the defaults.
	filter, override string
	// isUniform says that the defaults reach no other attribute, and no data source but reader.
	isUniform bool
	reader    string
}

var (
	googleInheritance = inheritance{location: "project", defaults: "default_labels", own: "labels", merged: "terraform_labels"}

	inheritances = map[string]inheritance{
		"hashicorp/aws": {
			location: "region", follows: true,
			defaults: "default_tags", own: "tags", merged: "tags_all", filter: "ignore_tags", override: "override_provider",
			isUniform: true, reader: "aws_default_tags",
		},
		"hashicorp/google":      googleInheritance,
		"hashicorp/google-beta": googleInheritance,
	}
)

func inheritanceOf(in *eval.Instance) inheritance {
	return inheritances[in.Tree.Module.ProviderSource(in.Object.Provider)]
}

// providerArguments returns those of the configuration that a resource uses. It
// reports false where that is one of several instances.
func providerArguments(in *eval.Instance) (map[string]cty.Value, bool) {
	return configurationIn(in.Evaluator(), in.Tree, in.Object.Provider)
}

func configurationIn(ev *eval.Evaluator, t *config.Tree, name string) (map[string]cty.Value, bool) {
	holder, provider := t.ResolveProvider(name)
	if provider == nil {
		return nil, true
	}
	if instances := ev.InstancesOf(holder, provider); len(instances) == 1 && !provider.Repeated() {
		return instances[0].Arguments(), true
	}
	return nil, false
}

// compareInherited compares what an instance takes from its provider, and returns
// its own arguments with the location filled in where a side inherits that.
func (p *planner) compareInherited(c *comparison, old, in *eval.Instance, after map[string]cty.Value) (_, _ map[string]cty.Value) {
	before, rules := old.Arguments(), inheritanceOf(in)
	if in.Object.Kind != addrs.Resource || rules == (inheritance{}) {
		return before, after
	}
	was, wasOne := providerArguments(old)
	is, isOne := providerArguments(in)
	if !wasOne || !isOne {
		return before, after
	}
	ignored := p.ignoredBy(in.Object)
	if own := in.Schema().Field(rules.own); own != nil && in.Schema().Field(rules.merged) != nil {
		mayBeIgnored := ignored.covers(rules.merged) || !valueIn(is, rules.filter).IsNull() || !valueIn(after, rules.override).IsNull()
		c.defaultLabels(rules, rules.defaultsIn(was), rules.defaultsIn(is), before, after, own, mayBeIgnored)
	}

	name := rules.location
	field := in.Schema().Field(name)
	setBefore, setAfter := !valueIn(before, name).IsNull(), !valueIn(after, name).IsNull()
	if field == nil || !field.Argument || !field.KnownAtPlan || !setAfter && !rules.follows {
		return before, after
	}
	if !setBefore && !setAfter && (valueIn(was, name).IsNull() || valueIn(is, name).IsNull() || ignored.covers(name)) {
		return before, after // the provider's change stands for it
	}
	if !setBefore {
		before = with(before, name, valueIn(was, name))
	}
	if !setAfter {
		after = with(after, name, valueIn(is, name))
	}
	return before, after
}

func with(values map[string]cty.Value, name string, v cty.Value) map[string]cty.Value {
	values = maps.Clone(values)
	values[name] = v
	return values
}

// defaultsIn returns the default labels among a provider's arguments.
func (rules inheritance) defaultsIn(arguments map[string]cty.Value) cty.Value {
	v := valueIn(arguments, rules.defaults)
	if !isSequence(v) {
		return v
	}
	block := elementAt(elementsOf(v), 0)
	if !block.IsKnown() {
		return block
	}
	return valueIn(membersOf(block), rules.own)
}

// defaultLabels records the provider's default labels that change, unless the resource has its own of those keys.
func (c *comparison) defaultLabels(rules inheritance, was, is cty.Value, before, after map[string]cty.Value, own *schema.Field, mayBeIgnored bool) {
	if eval.Same(was, is) {
		return
	}
	ownBefore, ownAfter := valueIn(before, rules.own), valueIn(after, rules.own)
	a := Argument{Path: addrs.Path{addrs.Name(rules.merged)}, Before: was, After: is, Replaces: own.Replaces}
	if !was.IsKnown() || !is.IsKnown() {
		c.found = append(c.found, a)
		return
	}
	old, now := membersOf(was), membersOf(is)
	for key := range membersOf(ownAfter) {
		if _, had := membersOf(ownBefore)[key]; had {
			delete(old, key)
			delete(now, key)
		}
	}
	for _, labels := range []map[string]cty.Value{old, now} {
		for key, v := range labels {
			labels[key] = unconverted(v)
		}
	}
	a.Before, a.After = cty.ObjectVal(old).WithSameMarks(was), cty.ObjectVal(now).WithSameMarks(is)
	if !eval.Same(a.Before, a.After) {
		a.Certain = !mayBeIgnored && ownAfter.IsKnown() && eval.Same(ownBefore, ownAfter)
		c.parts(a, false)
	}
}

// isAccountedFor reports whether an argument of a provider's configuration
// changes nothing but what compareInherited finds.
func (p *planner) isAccountedFor(provider *eval.Instance, argument string) bool {
	source := provider.Tree.Module.ProviderSource(provider.Object.Name.Name)
	rules := inheritances[source]
	if !rules.isUniform || argument != rules.defaults || provider.Object.Repeated() {
		return false
	}
	for t := range p.headTree.All() {
		if t.Module == nil {
			return false
		}
		for _, o := range t.Module.Objects {
			isOwn := o.Kind.HasType() && t.Module.ProviderSource(o.Provider) == source
			lacksFacts := isOwn && o.Kind == addrs.Resource && p.Head.Facts(source, o.Type) == nil
			if lacksFacts || isOwn && o.Kind == addrs.Data && o.Type == rules.reader {
				return false
			}
		}
	}
	return true
}
