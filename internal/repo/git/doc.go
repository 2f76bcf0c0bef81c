// Package git reads a repository through the git program, version 2.31 or
// later: it resolves refs, lists the paths that differ between two revisions,
// and offers a commit as an [io/fs.FS].
//
// Paths are slash-separated and relative to the repository's top directory,
// and they continue into submodules. A submodule is readable where it is
// checked out and holds the commit that its parent records; any other is
// reported as unreadable, never as empty or unchanged.
//
// The package only reads. It uses plumbing commands, which neither lock nor
// refresh the index, and turns off whatever a configuration could have them
// run: the file-system monitor, content filters, and the fetches of a partial
// clone. Hence a file under a content filter, as with Git LFS, reads as it is
// stored, and counts as modified once its time stamp changes.
//
// A file of the working tree reads with the line endings that git would store.
//
// The files that a sparse checkout leaves out are the index's. A partial clone
// needs only the blobs that are read; [Repo.Missing] names those that it lacked.
//
// Errors that a user can mend wrap one of the Err values, and their text says
// how to mend them.
package git
