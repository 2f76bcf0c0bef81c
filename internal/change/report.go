package change

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
)

// A Report is what a comparison found.
type Report struct {
	// Roots holds those that are affected or could not be analysed, by directory.
	Roots []*Root
	// Total counts the roots of either revision, affected or not.
	Total int
	// Unaccounted holds the changed Terraform files that no root is known to read.
	Unaccounted []string
	// Unknowns holds those of all roots and actions, and one for each unaccounted file, by id.
	Unknowns []Unknown
	// Order holds the stages in which to apply those of the roots that read each other.
	Order [][]string
	// Diagnostics holds what is new, and what makes the answer incomplete.
	Diagnostics graph.Diagnostics
}

// A Root is what happened to one root module.
type Root struct {
	Dir string
	// Action is Changed, unless the directory itself was added, removed or moved.
	Action syntaxdiff.Action
	// Reasons holds entries of the form "KIND: PATH", sorted.
	Reasons []string
	// Unread says why the root was not analysed. It then has no edits.
	Unread graph.Diagnostics
	// Untouched marks a root that was not analysed, and none of whose files changed.
	Untouched bool

	// Reached names the environments that the change can reach.
	Reached []string
	// Plans holds one for each environment, reached or not.
	Plans       []*Plan
	Edits       []*Edit
	Results     []*Result
	BrokenReads []BrokenRead
	// Unresolved holds the modules that an edit reaches or replaces, and that cannot be looked into.
	Unresolved []Unresolved
	// Unknowns holds what could not be planned at all. Each action has its own.
	Unknowns []Unknown
	// PrivateKeys holds the keys of instances that come from --var or TF_VAR_, and must not be published.
	PrivateKeys []string
	// NewDiagnostics holds the errors and warnings that the base did not have.
	NewDiagnostics graph.Diagnostics

	gaps           graph.Diagnostics // what makes its answer incomplete
	settings       graph.Diagnostics // warnings about its settings, which hold even if it is not affected
	files          editedFiles
	moduleDirs     []string // of either revision
	sharedFiles    []string // the changed var files that may be passed in any environment
	changesOutputs bool     // in any of its plans
	movesState     bool     // likewise
	readsState     bool
	// passesOtherValues says that a unit's values differ, and code that is left out may read them.
	passesOtherValues bool
}

// Analysed reports whether the root could be read in both revisions.
func (r *Root) Analysed() bool { return len(r.Unread) == 0 }

// An Edit is one difference.
type Edit struct {
	Ref    addrs.Ref
	Action syntaxdiff.Action
	// Part names what was edited where Ref alone does not, such as "default".
	Part string
	From *addrs.Object // the old address of what was moved
	// Through is set for an edit in another root's output, which is where it is located.
	Through *Through
	// Depth counts the calls above the module in which the edit is written.
	Depth int
	Location

	// Direct and Possible hold the results that this edit reaches and that are
	// ends: neither variables, locals, nor outputs between modules.
	Direct, Possible []*Result
	// Planned says that it is the cause of an action in some plan.
	Planned bool
	// Provider is the source of one whose requirement or lock is edited, and
	// NewVersion says that it may then run in another version.
	Provider   string
	NewVersion bool

	// Unmodelled says that refgraph cannot tell what it does to a plan.
	Unmodelled bool
	// Unknown, if set, says what it is that cannot be told.
	Unknown *unknowns.Unknown
	// Shifts says that later elements of a list have other indexes now.
	Shifts bool

	oldVersion, newVersion string // of that provider, or its constraints; empty where there is none

	wasUnpinned  bool     // it picks another release of a module, where the base names no one release
	environments []string // those in which it applies; nil for all
	effect       syntaxdiff.Effect
	unresolved   bool // it replaces a module with one that may hold anything
	// starts returns the nodes that differ, in the graph of either revision.
	starts func(g *graph.Graph, inBase bool) []*graph.Node
}

// A Result is a node that an edit reaches, or that is itself changed.
type Result struct {
	Ref       addrs.Ref
	Index     int // in Root.Results
	Certainty graph.Certainty
	Instances int // as in graph.Object
	Hops      int // from the nearest edit
	// Opaque marks the call of a module that is not on disk, and its inputs and outputs.
	Opaque bool
	// Location is in the base only where the new graph does not give the result.
	Location
	// Via is the route from a changed node to this one, less ViaOmitted ids after
	// the first. It is filled in only with Options.RouteLength.
	Via        []string
	ViaOmitted int
}

// IsEnd reports whether the result matters in itself, and does not merely pass a value on.
func (r *Result) IsEnd() bool {
	switch o := r.Ref.Object; o.Kind {
	case addrs.Variable:
		return r.Opaque
	case addrs.Output:
		return len(o.Module) == 0
	case addrs.Local, addrs.File:
		return false
	}
	return true
}

// Unresolved is the call of a module whose inside is not known.
type Unresolved struct {
	Call   addrs.Object
	Inputs []string // those that an edit reaches, sorted
	// Replaced says that its source or version differs.
	Replaced bool
	Location
}

// Affects reports whether the change may touch any root.
func (r *Report) Affects() bool {
	return len(r.Unknowns)+len(r.SettingsEdits()) > 0 || slices.ContainsFunc(r.Roots, func(root *Root) bool { return !root.Untouched })
}
