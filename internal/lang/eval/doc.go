// Package eval says what expressions are worth: enough to count instances, to
// name modules and files, and to compare the arguments of two revisions.
//
// A value that the source does not determine is a cty unknown. Each carries a
// [Term], which says which unknown it is, so that [Same] can tell that two
// spellings must give one value. Known structure stays known around terms.
//
// Evaluation is lazy and remembered. It walks expressions itself, where HCL
// would do, for three reasons: every step is charged to a budget; an operation
// that an unknown blocks must leave a term; and a resource or a module can be
// passed around before any of its attributes is evaluated, though no schema
// lists them.
//
// An [Evaluator] and the values that it gives are not safe for concurrent use.
//
// # Types and unknowns
//
// A conditional takes the type that its branches share, even where its condition is
// unknown, and is sensitive or ephemeral if either branch is. A null keeps its type.
// slice of an unknown list with known bounds has a known length, which is how most
// networks count their zones.
//
// A real plan knows less than this package. Where id is known only after apply, so are
// try({ name = "x", id = id }, {}).name, can(id), compact(["x", id])[0], id != null and
// id == "" ? "a" : "a". A plan must list what reads those. A count or a for_each that
// may be unknown keeps its keys, since otherwise the plan would fail.
package eval
