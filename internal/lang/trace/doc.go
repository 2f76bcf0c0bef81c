// Package trace answers, within one module, what one path of an expression or
// a body reads.
//
// A walk starts with a wanted path and carries it into the parts of an
// expression that can supply it. Where a rule cannot tell which part does, it
// takes the whole. Every rule keeps two promises, on which the others rely:
//
//   - What a path reads includes all that decides whether the path, and each
//     prefix of it, exists or is null.
//   - What a whole value reads includes what any path into it reads.
//
// A [Tracer] belongs to a module's directory, not to a call, and remembers its
// answers. Following them across modules is package link's job.
//
// A path survives indexes, splats, constructors, conditionals, for, for_each and
// dynamic, and the functions whose rows in package funcs say so. The whole is taken at
// any other function, operator or template; at a set, whose elements are its keys; in a
// collection of any, whose elements are converted to one type; and in an argument of
// try that is no plain traversal, since any part of it can fail. Repeated nested blocks
// count as one, unless a label or a literal index picks a static block.
package trace
