package tables

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/lang/partial"
	"github.com/refgraph/refgraph/internal/memo"
)

// A Claim says what identifies the thing that a resource takes for itself.
type Claim struct {
	// Key holds arguments that must all be set. The last of a name's is the name itself.
	// Within holds more, for which being unset is a value like any other.
	Key, Within []string
	// Or holds a second key of a name, which is unique too.
	Or []string
	// AllBut stands for a key of every argument but these.
	AllBut []string `yaml:"all_but"`
	// In holds the [Table.Scopes] in which the key counts. With none, it counts in the whole world.
	In []string
	// As names the type whose names or ranges this one shares.
	As string
	// Addresses holds the arguments that give a range's CIDR blocks.
	Addresses []string
	// Part says that the type adds to what it controls, and leaves the rest alone.
	Part bool
	// Inline names the argument without which the type leaves the thing alone.
	Inline string
	// When gives arguments, each with a pattern for its value.
	When map[string]string
}

// A Section is the part of a table that a claim is in.
type Section int

// The sections.
const (
	Names Section = iota
	Ranges
	Controls
)

// A Thing is what claims are on. Only claims on one thing can clash.
type Thing struct {
	Section Section
	// Words is the thing's key in [Table.Controls], or tells a type's second name from its first.
	Words string
	// Of is the type that has the name or the range. For a control it is the
	// provider, and what the * in the type's pattern stands for.
	Of string
}

// A ClaimOn is one that the objects of a type make.
type ClaimOn struct {
	*Claim
	Thing Thing
}

// ClaimsOf returns those of a type, in a fixed order. The caller must not change them.
func ClaimsOf(typ string) []ClaimOn { return claimsOf(typ) }

var claimsOf = memo.Func(func(typ string) (found []ClaimOn) {
	table := Of(typ)
	typ = table.Canonical(typ)
	for section, claims := range []map[string]*Claim{Names: table.Names, Ranges: table.Ranges} {
		if claim, _ := claimIn(claims, typ); claim != nil {
			found = append(found, ClaimOn{claim, Thing{Section: Section(section), Of: cmp.Or(claim.As, typ)}})
			if claim.Or != nil {
				found = append(found, ClaimOn{&Claim{Key: claim.Or, In: claim.In}, Thing{Names, strings.Join(claim.Or, " "), typ}})
			}
		}
	}
	provider, _, _ := strings.Cut(typ, "_")
	for _, words := range slices.Sorted(maps.Keys(table.Controls)) {
		if claim, pattern := claimIn(table.Controls[words], typ); claim != nil {
			starred := partial.Filling(strings.Replace(pattern, "*", partial.Hole, 1), typ)
			found = append(found, ClaimOn{claim, Thing{Controls, words, provider + " " + starred}})
		}
	}
	return found
})

// claimIn returns a type's claim, or nil, and the pattern that it is under. A long pattern comes before a short one.
func claimIn(claims map[string]*Claim, typ string) (found *Claim, best string) {
	for key, claim := range claims {
		for pattern := range strings.SplitSeq(key, ", ") {
			if Matches(pattern, typ) && len(pattern) > len(best) {
				found, best = claim, pattern
			}
		}
	}
	return found, best
}
