package repo

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/git"
)

// Complete returns a source on disk with the files added that a sparse checkout
// of dir's repository leaves out. Git is run only for such a checkout, and where
// it fails the disk is all there is.
func Complete(source config.Source, dir string) config.Source {
	top := source.Repository(dir)
	onDisk := filepath.FromSlash(path.Join(source.Root, top))
	if !git.MayBeSparse(onDisk) {
		return source
	}
	repository, err := git.Open(context.Background(), onDisk)
	if err != nil {
		return source
	}
	tracked, err := repository.Tracked()
	if err != nil {
		repository.Close()
		return source
	}
	// Files are read for as long as a caller keeps an answer.
	runtime.AddCleanup(tracked, (*git.Repo).Close, repository)
	source.FS = union{source.FS, top, tracked}
	return source
}

// A union is one file system, and under top, the files of another that it lacks.
type union struct {
	first  fs.FS
	top    string
	second fs.FS
}

func either[T any](s union, name string, read func(fs.FS, string) (T, error)) (T, error) {
	result, err := read(s.first, name)
	if errors.Is(err, fs.ErrNotExist) && config.Within(s.top, name) {
		return read(s.second, config.Rel(s.top, name))
	}
	return result, err
}

func (s union) Open(name string) (fs.File, error)      { return either(s, name, fs.FS.Open) }
func (s union) ReadFile(name string) ([]byte, error)   { return either(s, name, fs.ReadFile) }
func (s union) ReadLink(name string) (string, error)   { return either(s, name, fs.ReadLink) }
func (s union) Stat(name string) (fs.FileInfo, error)  { return either(s, name, fs.Stat) }
func (s union) Lstat(name string) (fs.FileInfo, error) { return either(s, name, fs.Lstat) }

func (s union) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := either(s, name, fs.ReadDir)
	if err != nil || !config.Within(s.top, name) {
		return entries, err
	}
	more, _ := fs.ReadDir(s.second, config.Rel(s.top, name)) // it may lack the directory
	entries = append(entries, more...)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}
