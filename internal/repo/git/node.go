package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// The modes that git records.
const (
	modeAbsent     = "000000"
	modeTree       = "040000"
	modeFile       = "100644"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
)

// A node is one entry of a commit. It serves as its own fs.FileInfo and
// fs.DirEntry.
type node struct {
	repo *Repo
	id   string
	name string
	mode fs.FileMode
	path string // of a blob, in its repository

	// For a node without an id, where the content is on disk.
	file     string
	fileSize int64

	entries []*node                 // of a directory, sorted by name
	load    func() ([]*node, error) // of a submodule, in place of entries
}

func (n *node) Name() string               { return n.name }
func (n *node) Mode() fs.FileMode          { return n.mode }
func (n *node) Type() fs.FileMode          { return n.mode.Type() }
func (n *node) IsDir() bool                { return n.mode.IsDir() }
func (n *node) ModTime() time.Time         { return time.Time{} }
func (n *node) Sys() any                   { return nil }
func (n *node) Info() (fs.FileInfo, error) { return n, nil }

func (n *node) Size() int64 {
	if n.id == "" || n.IsDir() {
		return n.fileSize
	}
	return n.repo.blobSize(n.id)
}

func (n *node) isLink() bool { return n.mode&fs.ModeSymlink != 0 }

// content returns a file's bytes or a link's target, which the caller must not modify.
func (n *node) content() ([]byte, error) {
	switch {
	case n.file == "":
		data, err := n.repo.blob(n.id)
		n.repo.missing.note(n.path, err)
		return data, err
	case n.isLink():
		target, err := os.Readlink(n.file)
		return []byte(filepath.ToSlash(target)), err
	case !n.mode.IsRegular():
		return nil, fs.ErrInvalid
	}
	data, err := os.ReadFile(n.file)
	if err != nil {
		return nil, errors.Unwrap(err) // without this machine's path
	}
	return n.repo.asCommitted(n.path, data)
}

// list returns a directory's entries, sorted by name.
func (n *node) list() ([]*node, error) {
	if n.load != nil {
		return n.load()
	}
	return n.entries, nil
}

// child returns the entry of that name. A file has none.
func (n *node) child(name string) (*node, error) {
	entries, err := n.list()
	if err != nil {
		return nil, err
	}
	i, ok := slices.BinarySearchFunc(entries, name, func(e *node, name string) int { return strings.Compare(e.name, name) })
	if !ok {
		return nil, fs.ErrNotExist
	}
	return entries[i], nil
}

// readTree returns the top directory of a commit.
func (r *Repo) readTree(commit Commit) (*node, error) {
	out, err := r.output("", "ls-tree", "-r", "-t", "-z", "--end-of-options", string(commit))
	if err != nil {
		return nil, err
	}
	top := &node{name: ".", mode: fs.ModeDir | 0o755}
	dirs := map[string]*node{"": top}
	for _, record := range records(out) {
		meta, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(meta) // the mode, the type and the id
		if len(fields) != 3 {
			return nil, fmt.Errorf("git ls-tree: unexpected entry %q", record)
		}
		n := r.newNode(name, version{fields[0], fields[2]})
		dir, _ := path.Split(name)
		parent := dirs[dir]
		if parent == nil || n.name == "." || n.name == ".." {
			return nil, fmt.Errorf("commit %.12s holds the invalid path %q", commit, name)
		}
		parent.entries = append(parent.entries, n)
		if n.IsDir() {
			dirs[name+"/"] = n
		}
	}
	// Git sorts a directory as if its name ended in a slash.
	for _, dir := range dirs {
		slices.SortFunc(dir.entries, func(a, b *node) int { return strings.Compare(a.name, b.name) })
	}
	return top, nil
}

func (r *Repo) newNode(name string, v version) *node {
	n := &node{repo: r, id: v.id, name: path.Base(name), path: name, mode: 0o644}
	switch v.mode {
	case modeTree:
		n.mode = fs.ModeDir | 0o755
	case modeSubmodule:
		n.mode = fs.ModeDir | 0o755
		n.load = sync.OnceValues(func() ([]*node, error) { return r.readSubmodule(name, Commit(n.id)) })
	case modeLink:
		n.mode = fs.ModeSymlink | 0o777
	case modeExecutable:
		n.mode = 0o755
	}
	return n
}

func (r *Repo) readSubmodule(dir string, commit Commit) ([]*node, error) {
	sub, err := r.submodule(dir, commit)
	if err != nil {
		return nil, err
	}
	top, err := sub.readTree(commit)
	if err != nil {
		return nil, err
	}
	return top.entries, nil
}
