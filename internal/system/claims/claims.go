// Package claims finds what resources take for themselves, and which of them cannot both have it.
//
// A claim is an instance's hold on a name, on a range of addresses, or on
// something that it controls, such as a bucket's policy. Its key says which one,
// and its scopes in which account, region or project. The tables say what each
// type claims. Two claims clash only where their keys must be equal, so what is
// not known clashes with nothing but itself.
package claims

import (
	"maps"
	"net/netip"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/partial"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// A Claim holds no value but its addresses, and does not hold on to its evaluator.
type Claim struct {
	tables.ClaimOn
	Holder addrs.Object
	Range  hcl.Range // of the holder's block
	// Certain says that the holder exists whatever the unknowns are.
	Certain bool
	// Key is equal for claims on one thing, with one key, in the same scopes.
	Key Key
	// Known says that the key means the same in any root.
	Known bool
	// Unstated holds the scopes that no argument chooses. They come from where Terraform is run.
	Unstated []string

	prefixes []netip.Prefix
}

// A Key says what a claim is on.
type Key struct {
	thing  tables.Thing
	values string
}

// Things is a set of what is claimed. A nil one holds everything.
type Things map[tables.Thing]bool

// Concern reports whether the objects of a type claim any of the things.
func (t Things) Concern(typ string) bool {
	return slices.ContainsFunc(tables.ClaimsOf(typ), func(on tables.ClaimOn) bool { return t == nil || t[on.Thing] })
}

// In returns a root's claims on some things, and evaluates only the resources that may make one. The evaluator may be nil.
func In(ev *eval.Evaluator, things Things) (found []*Claim) {
	if ev == nil {
		return nil
	}
	for tree := range ev.Root.Tree().Resolved() {
		for _, o := range tree.Module.OfKind(addrs.Resource) {
			if !things.Concern(o.Type) {
				continue
			}
			for _, in := range ev.InstancesOf(tree, o) {
				found = append(found, Of(in, things)...)
			}
		}
	}
	return found
}

// Of returns an instance's claims on some things. The instance may be nil.
func Of(in *eval.Instance, things Things) (found []*Claim) {
	if in == nil {
		return nil
	}
	for _, on := range tables.ClaimsOf(in.Object.Type) {
		isAsked := things == nil || things[on.Thing]
		if !isAsked || !applies(in, on) {
			continue
		}
		key, ok := keyOf(in, on.Claim)
		if !ok {
			continue
		}
		c := &Claim{ClaimOn: on, Holder: in.Addr, Range: in.Object.Range, Certain: in.Certain, prefixes: prefixesOf(in, on.Addresses)}
		for _, scope := range on.In {
			if !hasScope(in, on.Claim, scope) {
				continue
			}
			v, isStated := scopeOf(in, scope)
			key = append(key, v)
			if !isStated {
				c.Unstated = append(c.Unstated, scope)
			}
		}
		whole := cty.TupleVal(key)
		c.Key = Key{on.Thing, eval.Identity(whole)}
		c.Known = whole.IsWhollyKnown()
		found = append(found, c)
	}
	return found
}

// applies reports whether an instance surely makes a claim that its type may make.
func applies(in *eval.Instance, on tables.ClaimOn) bool {
	for name, pattern := range on.When {
		given := ""
		if v := argument(in, name); !v.IsNull() {
			given = partial.Of(v)
		}
		if !tables.Matches(pattern, given) {
			return false
		}
	}
	switch {
	case on.Inline != "":
		v := argument(in, on.Inline)
		mayLackBlocks := !v.IsKnown() && in.Object.Args.Expr(on.Inline) == nil
		return isSet(v) && !mayLackBlocks && !plan.Ignores(in.Object, on.Inline)
	case on.Thing.Section == tables.Controls && !on.Part:
		return !slices.ContainsFunc(slices.Collect(maps.Keys(in.Arguments())), func(name string) bool { return plan.Ignores(in.Object, name) })
	}
	return true
}

// prefixesOf returns those that are known.
func prefixesOf(in *eval.Instance, arguments []string) (prefixes []netip.Prefix) {
	for _, name := range arguments {
		for _, v := range elements(valuesAt(in, name)) {
			if prefix, err := netip.ParsePrefix(partial.Of(v)); err == nil {
				prefixes = append(prefixes, prefix)
			}
		}
	}
	return prefixes
}

// ClashesWith reports whether two holders could not both have what they claim.
func (c *Claim) ClashesWith(other *Claim) bool {
	switch {
	case c.Key != other.Key:
		return false
	case c.Thing.Section == tables.Ranges:
		return slices.ContainsFunc(c.prefixes, func(p netip.Prefix) bool { return slices.ContainsFunc(other.prefixes, p.Overlaps) })
	}
	return !c.Part || !other.Part
}

// IsLike reports whether two claims differ in nothing but their holders.
func (c *Claim) IsLike(other *Claim) bool {
	return c.Key == other.Key && c.Part == other.Part && slices.Equal(c.prefixes, other.prefixes)
}

// An Index holds claims by their keys.
type Index map[Key][]*Claim

// IndexOf keeps the order of the claims.
func IndexOf(all []*Claim) Index {
	index := Index{}
	for _, c := range all {
		index[c.Key] = append(index[c.Key], c)
	}
	return index
}

// Clashing returns the other claims that clash with one.
func (index Index) Clashing(c *Claim) (found []*Claim) {
	for _, other := range index[c.Key] {
		if other != c && c.ClashesWith(other) {
			found = append(found, other)
		}
	}
	return found
}

// Like returns the claims that differ from one in nothing but their holders.
func (index Index) Like(c *Claim) []*Claim {
	return slices.DeleteFunc(slices.Clone(index[c.Key]), func(other *Claim) bool { return !c.IsLike(other) })
}
