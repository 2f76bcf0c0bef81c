// Package globalref follows references across the modules of a Terraform or
// OpenTofu configuration, with no init, provider, state or network.
//
// [Load] returns an [Analyzer]. Its [Analyzer.Graph] holds every path and what
// it reads; [Analyzer.Impact], [Analyzer.Deps] and [Analyzer.Why] answer
// questions about it; and [Analyzer.MetaReferences] takes one hop at a time.
//
// An answer never misses a dependency that the source shows: where a flow
// cannot be narrowed, it takes the whole value. Where part of the source could
// not be read, the diagnostics are not [graph.Diagnostics.Complete]. An address
// that names nothing is an [UnknownAddressError], never an empty answer.
package globalref
