package permission

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/system"
)

// A condition narrows a rule. It is a test of something in a request, a setting
// that has the same effect, or an unknown on which it hangs whether the rule is there.
type condition struct {
	// key says what is tested. Conditions with no values are the same where their keys are.
	key    string
	test   test
	values []text
	// label comes before the values where it is shown. It is empty for an unknown.
	label string
	// ties says that it keeps a wildcard principal from being anyone.
	ties     bool
	unknowns []system.Unknown
}

// A test is an operator of AWS. Its family is such as "string", or the whole name where no more is known of it.
type test struct {
	family                 string
	negated, ifExists, all bool
}

// addresses is the family of IpAddress. The values of the others are globs.
const addresses = "ipaddress"

func (c *condition) isUnknown() bool { return c.label == "" }

func (c *condition) String() string {
	var values []string
	for _, v := range c.values {
		values = append(values, v.shown)
	}
	slices.Sort(values)
	return strings.TrimSpace(c.label + " " + strings.Join(slices.Compact(values), ", "))
}

// implies reports whether other holds wherever c does.
func (c *condition) implies(other *condition) bool {
	switch {
	case c == other:
		return true
	case c.key != other.key || c.test.family != other.test.family || c.test.negated != other.test.negated:
		return false
	case c.test.negated:
		return c.holdsValuesOf(other) && c.test.all == other.test.all // either holds where the key is absent
	}
	return other.holdsValuesOf(c) && (other.test.all || !c.test.all && (other.test.ifExists || !c.test.ifExists))
}

// excludes reports whether the two never hold together.
func (c *condition) excludes(other *condition) bool {
	if c.test.negated {
		c, other = other, c
	}
	switch {
	case c.key != other.key || c.test.family != other.test.family || len(c.values) == 0 || c.test.family != oneString:
		return false
	case c.test.negated || c.test.ifExists || c.test.all || other.test.all:
		return false
	case other.test.negated:
		return other.holdsValuesOf(c)
	}
	return !slices.ContainsFunc(c.values, func(a text) bool {
		return slices.ContainsFunc(other.values, func(b text) bool { return globsMeet(anyForUnknown(a.spelt), anyForUnknown(b.spelt)) })
	})
}

// oneString is the family of the tests that compare one value with strings, ARNs or bools.
const oneString = "string"

func (c *condition) holdsValuesOf(other *condition) bool {
	for _, inner := range other.values {
		if !slices.ContainsFunc(c.values, func(outer text) bool { return c.valueCovers(outer.spelt, inner.spelt) }) {
			return false
		}
	}
	return true
}

func (c *condition) valueCovers(outer, inner string) bool {
	if c.test.family == addresses {
		a, b := rangeOf(outer), rangeOf(inner)
		return outer == inner || a.IsValid() && b.IsValid() && a.Bits() <= b.Bits() && a.Contains(b.Addr())
	}
	return globCovers(outer, inner)
}

// rangeOf reads a range or an address. It is not valid for anything else.
func rangeOf(written string) netip.Prefix {
	if address, err := netip.ParseAddr(written); err == nil {
		return netip.PrefixFrom(address, address.BitLen())
	}
	prefix, _ := netip.ParsePrefix(written)
	return prefix
}

// isChoice reports whether it holds just where it would with one of its values alone.
func (c *condition) isChoice() bool { return len(c.values) > 1 && !c.test.negated && !c.test.all }

func (c *condition) withValues(values []text) *condition {
	narrower := *c
	narrower.values = values
	return &narrower
}

// conditions hold together.
type conditions []*condition

func (all conditions) imply(others conditions) bool {
	for _, other := range others {
		if !slices.ContainsFunc(all, func(c *condition) bool { return c.implies(other) }) {
			return false
		}
	}
	return true
}

func (all conditions) exclude(others conditions) bool {
	return slices.ContainsFunc(all, func(c *condition) bool { return slices.ContainsFunc(others, c.excludes) })
}

func (all conditions) and(others ...*condition) conditions {
	for _, other := range others {
		if !all.imply(conditions{other}) {
			all = append(slices.DeleteFunc(slices.Clone(all), other.implies), other)
		}
	}
	return all
}

func (all conditions) tie() bool {
	return slices.ContainsFunc(all, func(c *condition) bool { return c.ties })
}

// known leaves out the unknowns.
func (all conditions) known() conditions {
	return slices.DeleteFunc(slices.Clone(all), (*condition).isUnknown)
}

// unknown keeps only the unknowns.
func (all conditions) unknown() conditions {
	return slices.DeleteFunc(slices.Clone(all), func(c *condition) bool { return !c.isUnknown() })
}

func (all conditions) unknowns() (found []system.Unknown) {
	for _, c := range all {
		found = append(found, c.unknowns...)
	}
	return found
}

func (all conditions) words() (shown []string) {
	for _, c := range all.known() {
		shown = append(shown, c.String())
	}
	slices.SortFunc(shown, cmp.Compare)
	return slices.Compact(shown)
}
