package roots

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo"
)

// A Request names a directory on disk, its settings, and for [Open] two revisions of it.
type Request struct {
	Dir, Base, Head, DataDir string // as in [repo.Request]
	// OneRoot says that Dir is a root, whose settings may lie above it.
	OneRoot bool
	// OneSystem says that Dir is a root or a folder of some, whose settings may lie above it.
	OneSystem bool
	// SettingsFile is a file on disk that replaces the revision's own settings.
	SettingsFile string
	Kinds        []string // those that the settings may fail on; nil for any
}

// A Pair is the layouts before and after a change.
type Pair struct {
	*repo.Pair
	Base, Head *Layout
	// SettingsEdits holds what the change does to the settings, but for their layout.
	SettingsEdits []SettingsEdit
}

// Open is [repo.Open] with the settings read. The caller must close the pair.
func Open(ctx context.Context, request Request) (*Pair, error) {
	revisions, err := repo.Open(ctx, repo.Request{Dir: request.Dir, Base: request.Base, Head: request.Head, DataDir: request.DataDir})
	if err != nil {
		return nil, err
	}
	p := &Pair{Pair: revisions, Base: newLayout(revisions.Base), Head: newLayout(revisions.Head)}
	p.Head.base = p.Base
	if err := p.Head.readSettings(request); err != nil {
		p.Close()
		return nil, err
	}
	p.joinSettings(request)
	return p, nil
}

// OnDisk is [repo.OnDisk] with the settings read. The caller must call done.
func OnDisk(request Request) (l *Layout, done func(), err error) {
	revision, done, err := repo.OnDisk(request.Dir)
	if err != nil {
		return nil, nil, err
	}
	l = newLayout(revision)
	if err := l.readSettings(request); err != nil {
		done()
		return nil, nil, err
	}
	return l, done, nil
}

// layoutIn returns the layout of a loader's source, without settings. An empty top is dir's repository.
func layoutIn(loader *config.Loader, top, dir string) *Layout {
	return newLayout(&repo.Revision{Loader: loader, Top: cmp.Or(top, loader.Repository(dir)), Dir: dir})
}

// readSettings fails with one located line for each diagnostic.
func (l *Layout) readSettings(request Request) error {
	settings, diagnostics := l.findSettings(request)
	l.Settings = settings
	var lines []string
	for _, d := range diagnostics {
		place := cmp.Or(request.SettingsFile, config.Rel(l.Dir, d.Subject.Filename))
		lines = append(lines, fmt.Sprintf("%s:%d:%d: %s. %s", place, d.Subject.Start.Line, d.Subject.Start.Column, d.Summary, d.Detail))
	}
	if !diagnostics.HasErrors() {
		return nil
	}
	return errors.New(strings.Join(lines, "\n"))
}

// findSettings reads the settings of the revision's directory. For one root or system it
// goes up to the nearest that has any, and a file given in their place counts
// as lying in the nearest directory from which it names the root.
func (l *Layout) findSettings(request Request) (Settings, hcl.Diagnostics) {
	dirs, looksUp := []string{l.Dir}, request.OneRoot || request.OneSystem
	for dir := l.Dir; looksUp && dir != l.Top && dir != "."; {
		dir = path.Dir(dir)
		dirs = append(dirs, dir)
	}
	var nearest Settings
	for _, dir := range dirs {
		if request.SettingsFile == "" {
			if name := path.Join(dir, SettingsFile); l.Has(name) {
				return loadSettingsAs(name, l.FS, name, request.Kinds)
			}
			continue
		}
		folder, file := filepath.Dir(request.SettingsFile), filepath.Base(request.SettingsFile)
		settings, diagnostics := loadSettingsAs(path.Join(dir, file), os.DirFS(folder), file, request.Kinds)
		if !looksUp || diagnostics.HasErrors() || l.isNamedBy(settings, request.OneSystem) {
			return settings, diagnostics
		}
		if dir == l.Dir && request.OneSystem {
			nearest = settings
		}
	}
	return nearest, nil
}

// isNamedBy reports whether settings have a block for the layout's directory, or with below for one under it.
func (l *Layout) isNamedBy(settings Settings, below bool) (named bool) {
	_ = fs.WalkDir(l.FS, l.Dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // what cannot be listed is reported where roots are found
		}
		named = len(settings.blocksFor(name)) > 0
		if named || !below {
			return fs.SkipAll
		}
		return nil
	})
	return named
}
