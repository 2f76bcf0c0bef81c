// Package repo opens a repository's files at one revision, or at the two that a
// change lies between. What they hold is for its packages roots and states.
//
// Paths are slash-separated, and start where the revision's file system does.
package repo
