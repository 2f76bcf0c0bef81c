package config

import (
	"io/fs"
	"maps"
	"path"
)

// Mount returns s with other file systems in the place of some directories,
// which need not exist. Their parents do not list them.
func (s Source) Mount(dirs map[string]fs.FS) Source {
	m := mounts{under: s.FS, dirs: dirs, parents: map[string]fs.FS{}}
	for dir, files := range dirs {
		for dir != "." {
			dir = path.Dir(dir)
			m.parents[dir] = files
		}
	}
	m.Router = m.route
	s.FS = m
	return s
}

// Mounts returns what [Source.Mount] has put in s, by directory.
func (s Source) Mounts() map[string]fs.FS {
	all := map[string]fs.FS{}
	for m, ok := s.FS.(mounts); ok; m, ok = m.under.(mounts) {
		maps.Copy(all, m.dirs)
	}
	return all
}

type mounts struct {
	Router
	under   fs.FS
	dirs    map[string]fs.FS
	parents map[string]fs.FS // each directory above a mount, with one that is below it
}

func (m mounts) route(name string) (fs.FS, string) {
	for dir := name; dir != path.Dir(dir); dir = path.Dir(dir) {
		if files := m.dirs[dir]; files != nil {
			return files, Rel(dir, name)
		}
	}
	return m.under, name
}

// Lstat makes up the directories that lead to a mount.
func (m mounts) Lstat(name string) (fs.FileInfo, error) {
	info, err := m.Router.Lstat(name)
	if below := m.parents[name]; err != nil && below != nil {
		return fs.Lstat(below, ".")
	}
	return info, err
}

// A Router is a file system that hands each name to another, under the name that it has there.
type Router func(name string) (fs.FS, string)

func (r Router) Open(name string) (fs.File, error) {
	files, name := r(name)
	return files.Open(name)
}

func (r Router) ReadFile(name string) ([]byte, error)       { return fs.ReadFile(r(name)) }
func (r Router) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(r(name)) }
func (r Router) ReadLink(name string) (string, error)       { return fs.ReadLink(r(name)) }
func (r Router) Stat(name string) (fs.FileInfo, error)      { return fs.Stat(r(name)) }
func (r Router) Lstat(name string) (fs.FileInfo, error)     { return fs.Lstat(r(name)) }
