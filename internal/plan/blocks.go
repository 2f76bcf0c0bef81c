package plan

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// blocks compares the blocks of one type, or an attribute that holds such objects.
func (c *comparison) blocks(path addrs.Path, before, after cty.Value, field *schema.Field) {
	found := len(c.found)
	switch {
	case !before.IsKnown() || !after.IsKnown():
		c.found = append(c.found, Argument{Path: path, Before: before, After: after, Replaces: min(worst(field), schema.Sometimes)})
	case field.Nesting == schema.Single:
		c.object(path, before, after, field, false)
	case field.Nesting == schema.Map:
		old, now := membersOf(before), membersOf(after)
		for _, label := range namesIn(old, now) {
			c.object(path.Join(addrs.Name(label)), valueIn(old, label), valueIn(now, label), field, false)
		}
	case field.Nesting == schema.List:
		old, now := elementsOf(before), elementsOf(after)
		for i := range max(len(old), len(now)) {
			c.object(path.Join(addrs.Index(i)), elementAt(old, i), elementAt(now, i), field, len(old) > 0 && len(now) > 0)
		}
	default:
		c.set(path, elementsOf(before), elementsOf(after), field)
	}
	if len(c.found) == found && field.Computed && before.IsNull() && !after.IsNull() {
		// An empty collection clears what the provider had filled in.
		c.found = append(c.found, Argument{Path: path, Before: before, After: after, Replaces: min(field.Replaces, schema.Sometimes)})
	}
	if parts := c.found[found:]; len(parts) > 0 && field.Nesting == schema.Map && (eval.Hidden(before) || eval.Hidden(after)) {
		action, certain, _ := actionFor(parts)
		whole := Argument{Path: path, Before: before, After: after, Certain: certain, Replaces: schema.Never}
		if action == Replace {
			whole.Replaces = schema.Sometimes
		}
		c.found = append(c.found[:found], whole)
	}
}

func elementAt(elements []cty.Value, i int) cty.Value {
	if i < len(elements) {
		return elements[i]
	}
	return null
}

// worst returns the most that any change within a field can force.
func worst(field *schema.Field) schema.Replacement {
	most := field.Replaces
	if field.Block != nil {
		for _, inner := range field.Block.Fields {
			if inner.Argument || inner.IsBlock {
				most = max(most, worst(inner))
			}
		}
	}
	return most
}

// object compares one block, which either side may lack. With hasOthers, both have some of its type.
func (c *comparison) object(path addrs.Path, before, after cty.Value, field *schema.Field, hasOthers bool) {
	if isMapping(before) && isMapping(after) {
		c.bodies(path, membersOf(before), membersOf(after), field.Block)
		return
	}
	if eval.Same(before, after) {
		return
	}
	whole := Argument{Path: path, Before: before, After: after, Replaces: field.Replaces}
	inner := c.apart()
	inner.bodies(path, membersOf(before), membersOf(after), field.Block)
	// Where a configuration has no block of the type, the state may have some.
	mayBeInState := field.Computed && !hasOthers || !field.Computed && field.Ignores&schema.Absence != 0
	whole.Certain = before.IsNull() && differsFromFilledIn(after, field)
	for _, a := range inner.found {
		whole.Replaces = max(whole.Replaces, min(a.Replaces, schema.Sometimes))
		// A block that only spells out defaults may be as good as none.
		whole.Certain = whole.Certain || a.Certain && !mayBeInState
	}
	if !before.IsKnown() || !after.IsKnown() {
		whole.Certain, whole.Replaces = false, min(worst(field), schema.Sometimes)
	}
	c.found = append(c.found, whole)
}

// maxUnmatched bounds the members of two sets that are each compared with all others.
const maxUnmatched = 40

// set compares blocks that have no order. A member that is edited is another member.
func (c *comparison) set(path addrs.Path, before, after []cty.Value, field *schema.Field) {
	gone, come := unmatched(before, after, field), unmatched(after, before, field)
	found := len(c.found)
	for i := range max(len(gone), len(come)) {
		c.object(path.Join(addrs.Wildcard{}), elementAt(gone, i), elementAt(come, i), field, len(before) > 0 && len(after) > 0)
	}
	// The pairs are a guess, so a difference is sure only if some member is like no other.
	isAlone := func(others []cty.Value, isOld bool) func(cty.Value) bool {
		return func(member cty.Value) bool {
			return len(others) <= maxUnmatched && !slices.ContainsFunc(others, func(other cty.Value) bool {
				old, now := other, member
				if isOld {
					old, now = member, other
				}
				pair := c.apart()
				pair.object(nil, old, now, field, true)
				return !slices.ContainsFunc(pair.found, func(a Argument) bool { return a.Certain })
			})
		}
	}
	sure := slices.ContainsFunc(c.found[found:], func(a Argument) bool { return a.Certain }) &&
		(slices.ContainsFunc(gone[:min(len(gone), maxUnmatched)], isAlone(after, true)) ||
			slices.ContainsFunc(come[:min(len(come), maxUnmatched)], isAlone(before, false)))
	for i := found; i < len(c.found); i++ {
		a := &c.found[i]
		a.Certain = a.Certain && sure
		if len(gone) > 1 || len(come) > 1 || a.Replaces != schema.Always {
			a.Replaces = max(field.Replaces, min(worst(field), schema.Sometimes))
		}
	}
}

// unmatched returns the members that have no equal among others.
func unmatched(members, others []cty.Value, field *schema.Field) (left []cty.Value) {
	seen := map[string]bool{}
	for _, other := range others {
		seen[identity(other, field.Block)] = true
	}
	for _, member := range members {
		if id := identity(member, field.Block); !seen[id] {
			seen[id] = true
			left = append(left, member)
		}
	}
	return left
}

// identity is equal for two blocks that their provider takes alike.
func identity(block cty.Value, facts *schema.Block) string {
	if !isMapping(block) {
		return eval.Identity(block)
	}
	members := membersOf(block)
	for name, v := range members {
		field := facts.Field(name)
		if v.IsNull() || field != nil && eval.Same(effective(v, field), effective(null, field)) {
			delete(members, name)
		}
	}
	return eval.Identity(cty.ObjectVal(members))
}
