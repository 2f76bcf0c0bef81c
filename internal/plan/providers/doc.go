// Package providers knows how providers plan their resources: each argument's
// type and default, and whether changing it forces a replacement.
//
// Package study finds these facts by asking a real provider for plans. A [Table]
// holds those of one version. A [Library] has the tables that are embedded and
// those that the user has learnt, and [Facts] are its choice for one root.
//
// A table is a zip archive with a text entry for each type; format.go explains the
// text. A provider's newest version is stored whole, and an older one is compressed
// against it. A type takes the facts of the exact version, else of the same major
// version. Of another major version only the schema is used.
//
// inplace.txt lists fields that no offline plan can edit, and for which the provider's
// source never replaces. It is model-written from that source.
//
// The tables leave out three things. Two spellings of a protocol, a port range, an
// address range, a duration, an instant or a quantity are a possible change in any
// argument. What an API fills in is in filled.txt, which is model-written. What a
// resource inherits from its provider's configuration is in package plan.
package providers
