package repo

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/git"
)

// A Revision is the files of a repository at one moment.
type Revision struct {
	*config.Loader
	// Top is the repository's directory, or Dir where there is none.
	Top string
	// Dir is the directory that was asked about. Roots are sought below it.
	Dir string
	// Commit is the revision's commit, or the one that the working tree is on.
	Commit git.Commit

	admitted map[string]string // the path of each absolute name given to [Pair.Admit]
}

// OnDisk returns the files in and around a directory as they are now. Within a
// repository, nothing outside it can be read. The caller must call done.
func OnDisk(dir string) (r *Revision, done func(), err error) {
	source, inSource, err := config.Disk(dir)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", dir, config.Cause(err))
	}
	top := source.Repository(inSource)
	root, err := os.OpenRoot(filepath.FromSlash(path.Join(source.Root, top)))
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", dir, config.Cause(err))
	}
	source = config.Source{FS: root.FS(), Root: path.Join(source.Root, top)}
	r = &Revision{Loader: config.NewLoader(Complete(source, "."), nil), Top: ".", Dir: config.Rel(top, inSource)}
	return r, func() { root.Close() }, nil
}

// Has reports whether anything is at a path, be it a broken link.
func (r *Revision) Has(name string) bool {
	_, err := fs.Lstat(r.FS, name)
	return err == nil
}

// Locate returns the path of a file that the user named, from dir or as it was given to [Pair.Admit].
func (r *Revision) Locate(dir, file string) (string, error) {
	if name, ok := r.admitted[file]; ok && filepath.IsAbs(file) {
		return name, nil
	}
	return r.Join(dir, file)
}
