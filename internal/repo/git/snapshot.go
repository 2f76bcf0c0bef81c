package git

import (
	"cmp"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Snapshot returns the files that committing everything would record, given the
// [Repo.WorkTreeChanges] since a commit. So it lacks ignored files, and like any
// [Tree] it follows no link out of the repository.
func (r *Repo) Snapshot(from Commit, changes []Change) (*Tree, error) {
	top, err := r.readTree(from)
	if err != nil {
		return nil, err
	}
	// Removals come first, since a directory may have taken a file's name.
	for _, c := range changes {
		if c.Action == Removed {
			top.put(c.Path, nil)
		}
	}
	for _, c := range changes {
		if c.Action != Removed {
			top.put(c.Path, c.node())
		}
	}
	return &Tree{top}, nil
}

// node returns what is on disk at a changed path, else what a sparse
// checkout leaves in the index, else nil.
func (c Change) node() *node {
	if c.Err != nil {
		return &node{mode: fs.ModeDir | 0o755, load: func() ([]*node, error) { return nil, c.Err }}
	}
	return cmp.Or(c.repo.diskNode(c.inRepo), c.indexed)
}

// diskNode returns nil where nothing is on disk.
func (r *Repo) diskNode(name string) *node {
	info, err := os.Lstat(r.onDisk(name))
	if err != nil {
		return nil
	}
	return &node{repo: r, path: name, mode: info.Mode(), fileSize: info.Size(), file: r.onDisk(name)}
}

// put sets the entry at a path below the directory n, or with nil deletes it.
func (n *node) put(name string, entry *node) {
	n.entries, _ = n.list() // an unreadable submodule is being replaced
	n.load = nil
	first, rest, nested := strings.Cut(name, "/")
	i, found := slices.BinarySearchFunc(n.entries, first, func(e *node, name string) int { return strings.Compare(e.name, name) })
	if nested {
		dir := &node{mode: fs.ModeDir | 0o755}
		if found && n.entries[i].IsDir() {
			dir = n.entries[i]
		}
		dir.put(rest, entry)
		if len(dir.entries) > 0 {
			entry = dir
		}
	}
	if found {
		n.entries = slices.Delete(n.entries, i, i+1)
	}
	if entry != nil {
		entry.name, n.entries = first, slices.Insert(n.entries, i, entry)
	}
}
