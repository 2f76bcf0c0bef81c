package findings

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/text"
)

// A Kind is a kind of finding.
type Kind string

// The kinds. Of those about instances, the gravest come first.
const (
	Protected  Kind = "protected"  // deleted or replaced, though it has or had prevent_destroy
	Renamed    Kind = "renamed"    // renamed or moved without a moved block
	Removed    Kind = "removed"    // removed without a removed block
	Rekeyed    Kind = "rekeyed"    // its instances have other keys
	Replaced   Kind = "replaced"   // by a trigger, or by its provider
	Dropped    Kind = "dropped"    // some of its instances are gone
	Cycle      Kind = "cycle"      // one that the base lacks
	Undeclared Kind = "undeclared" // a name that the base did not miss
	Conflict   Kind = "conflict"   // two things claim one state, name, range or setting
	Interface  Kind = "interface"  // an output or a variable removed, or a new required variable
	Backend    Kind = "backend"    // the root's state is now another
	Exposed    Kind = "exposed"    // the Internet or anyone gains access
	Privileged Kind = "privileged" // somebody gains every action, or an administrator's role
)

var kinds = []Kind{Protected, Renamed, Removed, Rekeyed, Replaced, Dropped, Cycle, Undeclared, Conflict, Interface, Backend, Exposed, Privileged}

// AnyChange is what to fail on for any planned action but a move. It is no kind of finding.
const AnyChange = "change"

// Kinds returns all that a review can fail on: the kinds of finding, and [AnyChange].
func Kinds() (names []string) {
	for _, kind := range kinds {
		names = append(names, string(kind))
	}
	return append(names, AnyChange)
}

// A Finding is a consequence of a change that its author may not have meant.
type Finding struct {
	Kind   Kind
	Object addrs.Object
	// Summary says what happened to the object, and Advice what follows and what to do.
	Summary, Advice text.Sentence
	// Environments names those whose plans show it. It is empty for a finding about the code alone.
	Environments []string
	// Instances holds those that are lost or replaced, where the object itself stays.
	Instances []addrs.Object
	Fix       Fix // may be empty
	// LostAnyway says that a moved block would not keep it, so the two may well be different things.
	LostAnyway bool
	change.Location

	trial        *moveTrial    // the search for moved blocks, where some may help
	blocks       []MovedBlock  // those in Fix
	consequence  text.Sentence // Advice, less what it says of them
	crossesRoots bool          // it is about a hand-over of its instances
	onlyReplaced bool          // what is protected is not deleted
}

// IsOf reports whether --fail-on with these kinds matches the finding.
func (f *Finding) IsOf(kinds []string) bool {
	asked := func(kind Kind) bool { return slices.Contains(kinds, string(kind)) }
	isDeletion := f.Kind == Protected && !f.onlyReplaced
	return asked(f.Kind) || isDeletion && asked(Removed) || f.Kind == Backend && asked(AnyChange)
}

// Explains reports whether the finding is about an instance that an action destroys.
func (f *Finding) Explains(a *change.Planned) bool {
	if f.crossesRoots {
		return false // the action names its hand-over
	}
	isAboutInstances := f.Kind.Rank() <= Dropped.Rank()
	fits := f.Kind != Replaced
	if a.Action == plan.Replace {
		fits = f.Kind == Replaced || f.Kind == Protected
	}
	return isAboutInstances && a.Action.Destroys() && fits && change.Covers(f.Object, a.Address)
}

// Rank orders kinds, the gravest first.
func (k Kind) Rank() int { return slices.Index(kinds, k) }
