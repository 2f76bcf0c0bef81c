// Package datafiles reads the data files that a configuration names.
//
// Names are as Terraform's file functions take them: from the root module's
// directory. Nothing outside a boundary is read or listed, whether it is
// reached by "..", an absolute path or a symbolic link.
package datafiles

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/memo"
)

// A Reader reads files for one root module. It is safe for concurrent use.
type Reader struct {
	Source   config.Source
	Root     string // the root module's directory
	Boundary string
	// Over, if set, is a Terragrunt unit's directory. Its files are laid over
	// those of Root, as if by links, and addresses name files from it.
	Over string

	globs memo.Map[string, listing]
	dirs  memo.Map[string, string] // without links
}

// inside returns the path that a name has in the file system, as it is written.
func (r *Reader) inside(name string) (string, error) {
	name = r.Relative(name)
	full, err := r.Source.Join(r.Root, name)
	if err != nil || strings.HasPrefix(name, "~") || strings.ContainsAny(name, MachineParts) || !config.Within(r.Boundary, full) {
		return "", config.ErrOutside
	}
	return full, nil
}

// Clean returns the one spelling of a name, or of a pattern.
func (r *Reader) Clean(name string) string {
	if full, err := r.inside(name); err == nil {
		return config.Rel(r.Root, full)
	}
	return path.Clean(r.Relative(name))
}

// Resolve returns the path in the file system of the file itself, after symbolic links.
func (r *Reader) Resolve(name string) (string, error) {
	full, err := r.inside(name)
	if err == nil {
		full, err = r.resolve(r.laidOver(full))
	}
	if err == nil && !config.Within(r.Boundary, full) {
		err = config.ErrOutside
	}
	return full, err
}

// resolve follows the way to each directory once, as a pattern may match thousands of files in it.
func (r *Reader) resolve(full string) (string, error) {
	dir, err := r.dirs.Try(path.Dir(full), func() (string, error) { return r.Source.Resolve(path.Dir(full)) })
	if err != nil {
		return "", err
	}
	return r.Source.ResolveIn(dir, path.Base(full))
}

// Read returns a file's content.
func (r *Reader) Read(name string) ([]byte, error) {
	full, err := r.Resolve(name)
	if err != nil {
		return nil, err
	}
	return r.Source.ReadFile(full)
}

// Exists reports whether name is a regular file.
func (r *Reader) Exists(name string) (bool, error) {
	full, err := r.Resolve(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	info, err := fs.Stat(r.Source.FS, full)
	return err == nil && info.Mode().IsRegular(), err
}

// Rel returns the way from a directory to a name.
func (r *Reader) Rel(dir, name string) string {
	from, _ := r.inside(dir)
	return config.Rel(from, path.Join(r.Root, r.Relative(name)))
}
