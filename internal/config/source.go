package config

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A Source is a file system that holds configuration.
type Source struct {
	FS fs.FS
	// Root is the absolute, slash-separated path of the file system's root on
	// this machine. Where it is empty, absolute paths lead nowhere.
	Root string
}

// ErrOutside reports a path that leaves the files that may be read.
var ErrOutside = errors.New("it lies outside the repository")

// Disk returns the volume that holds a directory, and the directory's path in it.
func Disk(dir string) (Source, string, error) {
	abs, err := filepath.Abs(dir)
	if err == nil {
		abs, err = evalSymlinks(abs)
	}
	if err != nil {
		return Source{}, "", err
	}
	root := filepath.VolumeName(abs) + string(filepath.Separator)
	s := Source{FS: os.DirFS(root), Root: filepath.ToSlash(root)}
	return s, path.Clean(filepath.ToSlash(abs[min(len(root), len(abs)):])), nil
}

// evalSymlinks also takes a directory that a Terragrunt stack above has yet to make.
func evalSymlinks(abs string) (string, error) {
	resolved, err := filepath.EvalSymlinks(abs)
	for dir := abs; errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if stack, missing := filepath.EvalSymlinks(dir); missing == nil && isFile(filepath.Join(stack, "terragrunt.stack.hcl")) {
			return filepath.Join(stack, abs[len(dir):]), nil
		}
	}
	return resolved, err
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}

// Join returns the path that name has when seen from dir.
func (s Source) Join(dir, name string) (string, error) {
	name = filepath.ToSlash(name)
	if path.IsAbs(name) || filepath.IsAbs(name) {
		rest, inside := strings.CutPrefix(path.Clean(name)+"/", strings.TrimSuffix(s.Root, "/")+"/")
		if s.Root == "" || !inside {
			return "", ErrOutside
		}
		dir, name = ".", rest
	}
	if joined := path.Join(dir, name); Within(".", joined) {
		return joined, nil
	}
	return "", ErrOutside
}

// Resolve returns name without symbolic links.
func (s Source) Resolve(name string) (string, error) { return s.ResolveIn(".", name) }

// ResolveIn is Resolve for a name that is seen from a directory, which has no links.
func (s Source) ResolveIn(dir, name string) (string, error) {
	done, todo := dir, strings.Split(name, "/")
	for links := 0; len(todo) > 0; {
		next, err := s.Join(done, todo[0])
		if err != nil {
			return "", err
		}
		todo = todo[1:]
		info, err := fs.Lstat(s.FS, next)
		if err != nil {
			return "", err
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			done = next
			continue
		}
		links++
		if links > 40 {
			return "", errors.New("too many levels of symbolic links")
		}
		target, err := fs.ReadLink(s.FS, next)
		if err == nil && filepath.IsAbs(target) {
			target, err = s.Join(".", target)
			done = "."
		}
		if err != nil {
			return "", err
		}
		todo = append(strings.Split(filepath.ToSlash(target), "/"), todo...)
	}
	return done, nil
}

// ReadFile reads a regular file. It never opens a FIFO or a device, and its
// errors do not repeat the name, except for a *LimitError.
func (s Source) ReadFile(name string) ([]byte, error) {
	info, err := fs.Stat(s.FS, name)
	switch {
	case err != nil:
		if link, _ := fs.Lstat(s.FS, name); link != nil && link.Mode()&fs.ModeSymlink != 0 {
			return nil, errors.New("it is a broken symbolic link")
		}
		return nil, Cause(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > MaxFileSize:
		return nil, &LimitError{path.Base(name), "64 MiB a file"}
	}
	data, err := fs.ReadFile(s.FS, name)
	return data, Cause(err)
}

// Cause strips the path from a file system's error, since it differs between machines.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Repository returns the nearest directory at or above dir that holds .git,
// or dir where there is none.
func (s Source) Repository(dir string) string {
	for at := dir; ; at = path.Dir(at) {
		if _, err := fs.Lstat(s.FS, path.Join(at, ".git")); err == nil {
			return at
		}
		if at == "." {
			return dir
		}
	}
}

// Within reports whether the clean path name is dir or lies below it.
func Within(dir, name string) bool {
	if dir == "." {
		return name != ".." && !strings.HasPrefix(name, "../")
	}
	return name == dir || strings.HasPrefix(name, dir+"/")
}

// Rel returns the way from dir to name, both clean paths in one file system.
func Rel(dir, name string) string {
	up := ""
	for ; dir != "." && !Within(dir, name); dir = path.Dir(dir) {
		up += "../"
	}
	if dir != "." {
		name = strings.TrimPrefix(name[len(dir):], "/")
	}
	return path.Clean(up + name)
}
