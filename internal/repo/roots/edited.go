package roots

import (
	"path/filepath"

	"github.com/refgraph/refgraph/internal/repo"
)

// Unchanged returns, as both sides of a pair, the whole repository around the
// request's directory as it is on disk, and that directory's path in it. Outside
// a repository the working directory stands in for one, if it holds the other.
// The settings are the nearest at or above the directory. The caller must call done.
func Unchanged(request Request) (p *Pair, dir string, done func(), err error) {
	revision, done, err := repo.OnDisk(request.Dir)
	if err != nil {
		return nil, "", nil, err
	}
	if !revision.Has(".git") && filepath.IsLocal(request.Dir) {
		done()
		if revision, done, err = repo.OnDisk("."); err != nil {
			return nil, "", nil, err
		}
		revision.Dir, err = revision.Resolve(filepath.ToSlash(filepath.Clean(request.Dir)))
	}
	dir = revision.Dir
	around := newLayout(revision)
	if err == nil {
		request.OneRoot = true
		err = around.readSettings(request)
	}
	revision.Dir = revision.Top
	if err == nil && around.Settings.file == "" {
		request.OneRoot = false
		err = around.readSettings(request)
	}
	if err != nil {
		done()
		return nil, "", nil, err
	}
	revisions := repo.Unchanged(revision)
	whole := newLayout(revisions.Head)
	whole.Settings = around.Settings
	return &Pair{Pair: revisions, Base: whole, Head: whole}, dir, done, nil
}

// Edited is [repo.Pair.Edited]. The settings stay as they were read.
func (p *Pair) Edited(contents map[string][]byte) *Pair {
	edited := *p
	edited.Pair = p.Pair.Edited(contents)
	edited.Head = newLayout(edited.Pair.Head)
	edited.Head.Settings = p.Head.Settings
	return &edited
}
