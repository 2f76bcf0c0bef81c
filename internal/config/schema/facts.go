package schema

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Facts say how a provider plans a field, which no schema tells. The zero
// value claims nothing.
type Facts struct {
	// Default stands in for an absent argument. It is a null where the argument
	// stays null, and cty.NilVal where it is not known or is computed.
	Default cty.Value

	// FilledIn is what the cloud's API gives a computed argument that is left out, or cty.NilVal.
	FilledIn cty.Value

	// Replaces says whether a change replaces the resource. Of a field with a
	// Block it speaks of adding or removing an object; members have their own.
	Replaces Replacement

	// Ignores holds the differences for which the provider may plan no change.
	Ignores Differences

	// ZeroIsAbsent is true where going between an absent argument and its type's
	// zero value ("", 0, false, an empty collection) is no change, either way.
	ZeroIsAbsent bool

	// Inert is true where a change plans nothing by itself, as of most timeouts.
	Inert bool

	// KnownAtPlan is true of a computed attribute whose value the provider may
	// give when it plans to create the resource.
	KnownAtPlan bool

	// Stable is true of a computed attribute that kept its value in the plan of
	// every update in place.
	Stable bool

	// Kept is true of a computed attribute that keeps its value in the plan of an
	// update, unless an edited argument may recompute it or its effects are not known.
	Kept bool

	// EffectsKnown is true of an outermost argument that was seen to change in
	// place, so that its Recomputes and MayRecompute are complete.
	EffectsKnown bool

	Rules
}

// Rules are the facts that few fields have.
type Rules struct {
	// Replacing and InPlace hold the changes that are confirmed to replace the
	// resource and to update it, for an argument whose few values decide.
	Replacing []Transition `json:"replacing,omitempty"`
	InPlace   []Transition `json:"inPlace,omitempty"`

	// Growing and Shrinking take the place of Replaces for a positive number whose direction decides.
	Growing   Replacement `json:"growing,omitempty"`
	Shrinking Replacement `json:"shrinking,omitempty"`

	// Edited takes the place of Replaces between two known values, where only adding or removing the argument replaces.
	Edited Replacement `json:"edited,omitempty"`

	// Switch names an outermost argument. A change replaces the resource while
	// that is true, and updates it otherwise.
	Switch string `json:"switch,omitempty"`

	// Recomputes holds the computed attributes, as names between dots, that are known only
	// after apply once this argument changes. MayRecompute holds those that may differ then.
	Recomputes   []string `json:"recomputes,omitempty"`
	MayRecompute []string `json:"mayRecompute,omitempty"`

	Limits
}

// A Transition is a primitive's value before and after a change, as text.
type Transition [2]string

// Between returns the transition from one value to another, if both are known primitives.
func Between(before, after cty.Value) (t Transition, ok bool) {
	for i, v := range []cty.Value{before, after} {
		if t[i], ok = textOf(v); !ok {
			return t, false
		}
	}
	return t, true
}

func textOf(v cty.Value) (string, bool) {
	v, _ = v.Unmark()
	text, err := convert.Convert(v, cty.String)
	if err != nil || !text.IsKnown() || text.IsNull() {
		return "", false
	}
	return text.AsString(), true
}

// ReplacesBetween is Replaces for a change from one value to another.
func (f *Facts) ReplacesBetween(before, after cty.Value) Replacement {
	if directed := f.byDirection(before, after); directed != 0 {
		return directed
	}
	if f.Edited != 0 && IsSomething(before) && IsSomething(after) {
		return f.Edited
	}
	if len(f.Replacing)+len(f.InPlace) == 0 {
		return f.Replaces
	}
	switch t, ok := Between(before, after); {
	case ok && slices.Contains(f.Replacing, t):
		return Always
	case ok && slices.Contains(f.InPlace, t):
		return Never
	}
	return f.Replaces
}

// byDirection returns Growing or Shrinking for a change between positive numbers, and else zero.
func (f *Facts) byDirection(before, after cty.Value) Replacement {
	before, _ = before.Unmark()
	after, _ = after.Unmark()
	switch {
	case f.Growing == 0 && f.Shrinking == 0, !isPositive(before), !isPositive(after):
		return 0
	case after.GreaterThan(before).True():
		return f.Growing
	}
	return f.Shrinking
}

func isPositive(v cty.Value) bool {
	return v.Type() == cty.Number && v.IsKnown() && !v.IsNull() && v.GreaterThan(cty.Zero).True()
}

// A Replacement says whether a change to an argument replaces its resource.
// The zero value means that nothing is known.
type Replacement int

// The answers.
const (
	Never     Replacement = iota + 1 // updated in place
	Sometimes                        // depends on the values, or is not confirmed
	Always                           // confirmed between known values
)
