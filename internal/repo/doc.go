// Package repo finds the root modules of a repository, reads its settings, and
// opens the two revisions of it that a change lies between.
//
// Paths are slash-separated, and run from the repository's top directory.
package repo
