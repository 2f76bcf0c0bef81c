package repo

import (
	"io/fs"
	"strings"
)

// An overlay is a commit's files, with those from disk that no commit holds.
type overlay struct {
	commit fs.FS
	*uncommitted
}

// uncommitted is what both revisions take from disk.
type uncommitted struct {
	workTree fs.FS
	base     fs.FS
	dataDir  string            // the name of the directories that hold installed modules
	admitted map[string]onDisk // by the name that each has in the overlay
}

type onDisk struct {
	dir  fs.FS
	name string
}

// isInstalled reports whether name lies in a data directory, unless the
// repository keeps that directory under version control.
func (u *uncommitted) isInstalled(name string) bool {
	parent, _, found := strings.Cut("/"+name+"/", "/"+u.dataDir+"/")
	if !found {
		return false
	}
	_, err := fs.Lstat(u.base, (parent + "/" + u.dataDir)[1:])
	return err != nil
}

func (o overlay) route(name string) (fs.FS, string) {
	if file, ok := o.admitted[name]; ok {
		return file.dir, file.name
	}
	if o.isInstalled(name) {
		return o.workTree, name
	}
	return o.commit, name
}
