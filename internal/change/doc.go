// Package change is the one way from two revisions to a plan.
//
// An [Edit] is a path at which a root's configuration, its variables' values or
// a file that it reads differs. A [Result] is something that an edit reaches,
// in the graph of either revision, under any values. A [Plan] is what the
// edits do under one environment's values: a [Planned] action on each instance that
// changes, with the edits that cause it.
//
// [Affected] finds only the edits, for which it builds no graph. [Compare] goes
// on from the same edits, so the two always list the same roots. [One] plans a
// single root from the same edits too.
//
// Files are named from the directory that was asked about, except in addresses,
// which name them from the root's own. No text here holds a value, apart from
// keys that are not sensitive.
package change
