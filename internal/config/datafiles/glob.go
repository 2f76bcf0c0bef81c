package datafiles

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refgraph/refgraph/internal/config"
)

// Escape returns a pattern that matches only name.
func Escape(name string) string { return escaper.Replace(name) }

var escaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`)

const (
	// maxAlternatives bounds the braces in a pattern, whose cost is exponential.
	maxAlternatives = 8
	// maxBehindLinks bounds the entries that one pattern visits through links to
	// directories, which can lead to the same ones in exponentially many ways.
	maxBehindLinks = 100_000
)

var errEndless = errors.New("symbolic links lead round in a circle, or to too many files")

// Tame reports whether a pattern is valid, and quick to match.
func Tame(pattern string) bool {
	return doublestar.ValidatePattern(pattern) && strings.Count(pattern, "{")+strings.Count(pattern, "**") <= maxAlternatives
}

// Glob returns the clean names of the files that match a pattern, sorted. As
// fileset does, it follows symbolic links. Where one leaves the boundary or
// makes a circle, more may match: the names then come with an error.
func (r *Reader) Glob(pattern string) ([]string, error) {
	l := r.list(pattern)
	if r.Over == "" {
		return l.names, l.err
	}
	return r.withOverlay(l.names, pattern), l.err
}

// Linked returns those of a pattern's matches that are reached through a symbolic link below its fixed start.
func (r *Reader) Linked(pattern string) []string { return r.list(pattern).linked }

// LinksTo reports whether a symbolic link in a directory leads to any of some paths in the file system.
func (r *Reader) LinksTo(dir string, paths []string) bool {
	return dir != "" && slices.ContainsFunc(r.Linked(Escape(r.Clean(dir))+"/**"), func(name string) bool {
		target, _ := r.Resolve(name)
		return slices.Contains(paths, target)
	})
}

// Matches reports whether a pattern is tame, and matches a name.
func Matches(pattern, name string) bool {
	return Tame(pattern) && doublestar.MatchUnvalidated(pattern, name)
}

// A listing is the matches of one pattern.
type listing struct {
	names, linked []string
	err           error
}

func (r *Reader) list(pattern string) listing {
	return r.globs.Get(pattern, func() listing {
		if !Tame(pattern) {
			return listing{err: doublestar.ErrBadPattern}
		}
		w := &walk{reader: r}
		w.base, w.pattern = doublestar.SplitPattern(path.Clean(pattern))
		dir, err := r.Resolve(w.base)
		if err != nil {
			w.fail(err)
		} else if info, err := fs.Stat(r.Source.FS, dir); err != nil || info.IsDir() {
			w.directory(place{full: dir, below: "."})
		}
		slices.Sort(w.names)
		slices.Sort(w.linked)
		return w.listing
	})
}

// A walk lists what matches a pattern below a base.
type walk struct {
	listing
	reader        *Reader
	base, pattern string
	behindLinks   int
}

// A place is a file or a directory on a walk.
type place struct {
	full  string   // its path in the file system, without links
	below string   // the way to it from the base
	links []string // those that were followed on that way
}

func (w *walk) fail(err error) {
	if !errors.Is(err, fs.ErrNotExist) {
		w.err = cmp.Or(w.err, err)
	}
}

func (w *walk) directory(dir place) {
	entries, err := fs.ReadDir(w.reader.Source.FS, dir.full)
	w.fail(err)
	if len(dir.links) > 0 {
		w.behindLinks += 1 + len(entries)
	}
	for _, entry := range entries {
		at := place{path.Join(dir.full, entry.Name()), path.Join(dir.below, entry.Name()), dir.links}
		if entry.Type()&fs.ModeSymlink != 0 {
			w.link(at)
		} else {
			w.entry(at, entry.Type())
		}
	}
}

func (w *walk) entry(at place, mode fs.FileMode) {
	switch {
	case mode.IsDir() && w.mayHoldMatches(at):
		w.directory(at)
	case mode.IsRegular() && w.matches(at):
		name := w.reader.Clean(path.Join(w.base, at.below))
		w.names = append(w.names, name)
		if len(at.links) > 0 {
			w.linked = append(w.linked, name)
		}
	}
}

func (w *walk) link(at place) {
	if !w.matches(at) && !w.mayHoldMatches(at) {
		return
	}
	isCircle := strings.Contains(w.pattern, "**") && slices.Contains(at.links, at.full)
	if isCircle || w.behindLinks > maxBehindLinks {
		w.fail(errEndless)
		return
	}
	target, err := w.reader.Source.Resolve(at.full)
	if err == nil && !config.Within(w.reader.Boundary, target) {
		err = config.ErrOutside
	}
	if err != nil {
		w.fail(err)
		return
	}
	info, err := fs.Stat(w.reader.Source.FS, target)
	if err != nil {
		w.fail(err)
		return
	}
	w.entry(place{target, at.below, append(slices.Clip(at.links), at.full)}, info.Mode())
}

func (w *walk) matches(at place) bool { return doublestar.MatchUnvalidated(w.pattern, at.below) }

func (w *walk) mayHoldMatches(dir place) bool {
	if name := path.Base(dir.below); name == ".git" || name == ".terraform" {
		return false
	}
	return strings.Contains(w.pattern, "**") || strings.Count(dir.below, "/") < strings.Count(w.pattern, "/")
}
