package plan

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/inside"
)

// setArguments returns the arguments of an instance that is created.
func setArguments(in *eval.Instance, certain bool) (arguments []Argument) {
	for _, name := range namesIn(in.Arguments(), nil) {
		path := addrs.Path{addrs.Name(name)}
		arguments = append(arguments, Argument{Path: path, Before: null, After: in.Arguments()[name], Certain: certain, Range: in.RangeOf(path)})
	}
	return arguments
}

// compareInstances returns what differs between an instance of the state and
// the one that continues it, whose arguments are after.
func (p *planner) compareInstances(old, in *eval.Instance, after map[string]cty.Value) []Argument {
	c := comparison{head: p.Head, compared: p.compared}
	c.before, c.after = p.compareInherited(&c, old, in, after)
	c.bodies(nil, c.before, p.perhapsConverted(old, in, c.before, c.after), in.Schema())
	c.found = p.byMeaning(in, c.found)
	for _, name := range namesIn(old.Arguments(), after) {
		_, had := old.Arguments()[name]
		_, has := after[name]
		if in.Object.Call != nil && had != has {
			c.perhaps(name, after, Argument{}) // one side may be null
		}
	}
	if in.Object.Call != nil && p.dependsOnChange(in.Tree.Declares(in.Object)) {
		c.perhaps("depends_on", map[string]cty.Value{"depends_on": eval.Unknown("data sources that are read at apply time")}, Argument{})
	}
	for _, name := range p.opens(in) {
		if !p.ignoredBy(in.Object).covers(name) {
			c.perhaps(name, after, Argument{Replaces: schema.Never, Opened: true})
		}
	}
	if slices.ContainsFunc(p.unread, in.Addr.Overlaps) {
		c.perhaps("source", after, Argument{})
	}
	if !p.hasLikeProvider(old, in) {
		c.found = append(c.found, Argument{Path: config.ProviderPath, Before: old.Provider(), After: in.Provider()})
	}
	if old.Object.Type != in.Object.Type {
		// The provider translates the state, in a way that we cannot know.
		c.found = append(c.found, Argument{Path: addrs.Path{addrs.Name("type")}, Before: cty.StringVal(old.Object.Type), After: cty.StringVal(in.Object.Type)})
	}
	for i := range c.found {
		a := &c.found[i]
		a.Range = in.RangeOf(a.Path)
		a.Field = in.Schema().FieldAt(a.Path)
		a.Certain = a.Certain && old.Object.Type == in.Object.Type
	}
	return c.found
}

// perhapsConverted makes unknown those of the arguments that stay the same but for a branch which may convert them.
func (p *planner) perhapsConverted(old, in *eval.Instance, before, after map[string]cty.Value) map[string]cty.Value {
	for name, branch := range eval.UnlikeBranches(old, in) {
		if v := valueIn(after, name); same(valueIn(before, name), v, true) && !p.ignoredBy(in.Object).covers(name) {
			after = maps.Clone(after)
			after[name] = eval.OneOf(branch, v)
		}
	}
	return after
}

func (p *planner) hasLikeProvider(old, in *eval.Instance) bool {
	if old.Evaluator() != p.Base {
		return usesLikeProvider(old, in)
	}
	return eval.Same(old.Provider(), in.Provider())
}

// A comparison gathers the arguments at which two bodies differ.
type comparison struct {
	head *eval.Evaluator
	// before and after are the instance's own arguments.
	before, after map[string]cty.Value
	found         []Argument
	// compared holds what was found between large collections. It may be nil.
	compared map[largePair][]Argument
}

// apart returns a comparison in the same instance that has found nothing.
func (c *comparison) apart() comparison {
	return comparison{head: c.head, before: c.before, after: c.after}
}

// A largePair is an argument that is a large collection on both sides.
type largePair struct {
	before, after inside.Contents
	name          string
	facts         *schema.Block
}

// perhaps records an argument that may differ though its value does not, unless it does.
func (c *comparison) perhaps(name string, values map[string]cty.Value, a Argument) {
	path, v := addrs.Path{addrs.Name(name)}, valueIn(values, name)
	if !slices.ContainsFunc(c.found, func(a Argument) bool { return a.Path.Overlaps(path) }) {
		a.Path = path
		a.Before, a.After = v, v
		c.found = append(c.found, a)
	}
}

func (c *comparison) bodies(path addrs.Path, before, after map[string]cty.Value, facts *schema.Block) {
	for _, name := range namesIn(before, after) {
		old, wasLarge := inside.ContentsOf(before[name])
		now, isLarge := inside.ContentsOf(after[name])
		hasSwitch := facts.Field(name) != nil && facts.Field(name).Switch != ""
		if !wasLarge || !isLarge || len(path) > 0 || c.compared == nil || hasSwitch {
			c.argument(path, name, before, after, facts)
			continue
		}
		pair := largePair{old, now, name, facts}
		if _, done := c.compared[pair]; !done {
			alone := c.apart()
			alone.argument(path, name, before, after, facts)
			c.compared[pair] = alone.found
		}
		c.found = append(c.found, c.compared[pair]...)
	}
}

func (c *comparison) argument(path addrs.Path, name string, before, after map[string]cty.Value, facts *schema.Block) {
	at, old, now, field := path.Join(addrs.Name(name)), valueIn(before, name), valueIn(after, name), facts.Field(name)
	switch isSame := same(old, now, field != nil && field.Type == cty.DynamicPseudoType); {
	case field != nil && field.Inert && (!field.WriteOnly || old.IsNull() == now.IsNull()):
	case !isSame && old.IsNull() && now.IsNull(): // of two types
		c.found = append(c.found, Argument{Path: at, Before: old, After: now, Certain: true, Replaces: schema.Never})
	case !isSame && field != nil && field.Block != nil:
		c.blocks(at, old, now, field)
	case !isSame:
		c.attribute(at, old, now, field, changesNaming(name, before, after, facts))
	case !sameSensitivity(old, now):
		c.found = append(c.found, Argument{Path: at, Before: old, After: now, Replaces: schema.Never})
	}
}

// effective returns an argument as its provider takes it.
func effective(v cty.Value, field *schema.Field) cty.Value {
	if plain, _ := v.UnmarkDeep(); field.ZeroIsAbsent && inside.IsWhollyKnown(plain) && schema.IsZero(plain) {
		v = null
	}
	if v.IsNull() && field.Default != cty.NilVal {
		return field.Default
	}
	return v
}

// unconverted lets a provider of which nothing is known convert an unknown as it likes.
func unconverted(v cty.Value) cty.Value {
	if !v.IsKnown() {
		return cty.DynamicVal.WithSameMarks(v)
	}
	if text := asText(v); text != cty.NilVal && !v.IsNull() {
		return text
	}
	return v
}

// attribute compares two values. With renamed, an absent one is known to have been computed as something else.
func (c *comparison) attribute(path addrs.Path, before, after cty.Value, field *schema.Field, renamed bool) {
	if field == nil {
		if !eval.Same(unconverted(before), unconverted(after)) {
			c.parts(Argument{Path: path, Before: before, After: after, Certain: c.head.Pending(after) || differInAnyType(before, after, true)}, false)
		}
		return
	}
	typed := field.Type == cty.DynamicPseudoType
	old, now := effective(before, field), effective(after, field)
	if same(old, now, typed) {
		return
	}
	// A required argument is absent only with its block, and a collection is filled in only if it is computed.
	hasNoDefault := field.Required || field.Type.IsCollectionType() && !field.Computed
	bothAreSet := !before.IsNull() && !after.IsNull()
	certain := field.Default != cty.NilVal || bothAreSet || hasNoDefault && (schema.IsSomething(before) || schema.IsSomething(after))
	if renamed || c.head.Pending(after) && !field.WriteOnly || before.IsNull() && differsFromFilledIn(after, field) {
		certain = true
	} else if inside.IsWhollyKnown(before) && inside.IsWhollyKnown(after) {
		x, _ := before.UnmarkDeep()
		y, _ := after.UnmarkDeep()
		certain = certain && !field.MayIgnore(x, y)
	}
	c.parts(Argument{Path: path, Before: old, After: now, Certain: certain, Replaces: c.replacement(field, old, now)}, typed)
}

// differsFromFilledIn reports whether a value is sure to be another than the one
// that the API gave a field while it was left out.
func differsFromFilledIn(v cty.Value, field *schema.Field) bool {
	if field == nil || !isPresent(v) {
		return false
	}
	if field.Block == nil {
		plain, _ := v.UnmarkDeep()
		return field.FilledIn != cty.NilVal && differ(field.FilledIn, v, false) && !field.Respells(field.FilledIn, plain)
	}
	for name, member := range membersOf(v) {
		if differsFromFilledIn(member, field.Block.Field(name)) {
			return true
		}
	}
	return slices.ContainsFunc(elementsOf(v), func(object cty.Value) bool { return differsFromFilledIn(object, field) })
}

// replacement says whether a change of an attribute replaces the instance.
func (c *comparison) replacement(field *schema.Field, before, after cty.Value) schema.Replacement {
	if field.Switch == "" || c.after == nil {
		return field.ReplacesBetween(before, after)
	}
	was, _ := valueIn(c.before, field.Switch).Unmark()
	is, _ := valueIn(c.after, field.Switch).Unmark()
	switch {
	case schema.IsZero(was) && schema.IsZero(is):
		return schema.Never
	case was.RawEquals(cty.True) && is.RawEquals(cty.True):
		return schema.Always
	}
	return schema.Sometimes
}

// maxParts is how many parts of one argument are told apart.
const maxParts = 100

// parts records a difference at the members of a map or an object that have it, unless they are many.
func (c *comparison) parts(a Argument, typed bool) {
	before, after := membersOf(a.Before), membersOf(a.After)
	found := len(c.found)
	if isMapping(a.Before) && isMapping(a.After) && !eval.Hidden(a.Before) && !eval.Hidden(a.After) {
		for _, name := range namesIn(before, after) {
			part := a
			part.Path, part.Before, part.After = a.Path.Join(addrs.Name(name)), valueIn(before, name), valueIn(after, name)
			if !same(part.Before, part.After, typed) {
				c.parts(part, typed)
			}
			if len(c.found)-found > maxParts {
				c.found = c.found[:found]
				break
			}
		}
	}
	if slices.ContainsFunc(c.found[found:], func(a Argument) bool { return a.Certain }) {
		return
	}
	sure := a.Certain && (differ(a.Before, a.After, typed) || c.head.Pending(a.After))
	if len(c.found) == found || sure {
		a.Certain = sure
		c.found = append(c.found[:found], a)
	}
}
