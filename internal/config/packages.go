package config

import (
	"errors"
	"io/fs"
)

// Packages supplies the modules of remote sources. It is safe for concurrent
// use, and gives the same answer each time.
type Packages interface {
	// Open returns what a call's source and version constraint name. An error
	// that is [context.Canceled] ends the load: it says nothing of the source.
	Open(source, constraint string) (Package, error)
}

// A Package is what a remote source delivers: a repository or an archive.
type Package struct {
	FS     fs.FS
	Subdir string // the module's directory in FS
	// Resolved says what a branch or an open constraint led to, as in
	// "version 1.2.0". It is empty where the source leaves no choice.
	Resolved string
}

// ErrNotFetched reports a package that is not at hand, and was not asked for.
var ErrNotFetched = errors.New("not fetched")
