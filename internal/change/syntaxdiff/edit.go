package syntaxdiff

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
)

// An Action is what happened to something.
type Action string

// The actions, spelt as in the JSON format.
const (
	Added   Action = "added"
	Removed Action = "removed"
	Changed Action = "changed"
	Moved   Action = "moved"
)

// An Effect is how far an edit can carry.
type Effect int

// The effects, strongest first.
const (
	Flows   Effect = iota // a value differs
	MayFlow               // a provider, or code that cannot be read, decides whether one does
	Orders                // only the order of operations differs
	Stays                 // it concerns its own place, and nothing that reads it
	Inert                 // no value depends on it
)

// A Place is a path into an object or, with Input, into that argument of a module call.
type Place struct {
	Input string
	Path  addrs.Path
}

// An Edit is one difference.
type Edit struct {
	Place
	Action Action
	// Part names what was edited where the place alone does not, such as "default".
	Part   string
	Range  hcl.Range
	InOld  bool // Range is in the old version
	Effect Effect
	// Also holds the other places that change with it, such as its parent's shape.
	Also []Place
	// Unmodelled says that refgraph cannot tell what it does to a plan.
	Unmodelled bool
	// Shifts says that later elements of a list have other indexes now.
	Shifts bool
	// Hidden counts the last steps of the path that lie inside a call of sensitive.
	Hidden int
}

// A walk gathers edits. It is passed by value, so that what it is told holds
// only further in.
type walk struct {
	old, new  printer
	found     *[]Edit
	at        Edit // what an edit found here starts from
	sensitive bool // the walk is inside a call of sensitive
}

func (w walk) into(steps ...addrs.Step) walk {
	w.at.Path = w.at.Path.Join(steps...)
	if w.sensitive {
		w.at.Hidden += len(steps)
	}
	return w
}

func (w walk) as(effect Effect, part string) walk {
	w.at.Effect, w.at.Part = effect, part
	return w
}

func (w walk) note(action Action, at hcl.Range, also ...Place) {
	e := w.at
	e.Action, e.Range, e.InOld, e.Also = action, at, action == Removed, also
	*w.found = append(*w.found, e)
}

func (w walk) shape() Place { return w.into(addrs.Shape{}).at.Place }

// noteChange records that what stands at the walk's place differs, because of
// an edit that has no place of its own.
func (w walk) noteChange(cause Edit, also ...Place) {
	e := w.at
	e.Action, e.Range, e.InOld, e.Also = Changed, cause.Range, cause.InOld, also
	*w.found = append(*w.found, e)
}

// apart returns the edits that compare finds, without keeping them.
func (w walk) apart(compare func(walk)) (edits []Edit) {
	w.found = &edits
	compare(w)
	return edits
}
