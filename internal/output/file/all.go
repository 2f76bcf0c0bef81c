package file

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/refgraph/refgraph/internal/config"
)

// A Replacement is what becomes of one file. Before is nil for a new file, and After for one that is deleted.
type Replacement struct {
	Name          string // slash-separated, and without symbolic links
	Before, After []byte
}

// ReplaceAll makes all of some replacements below a directory, or none. It makes
// none where a file is read-only or no longer holds what it did, or where ctx ends.
//
// All that needs room on the disk comes first, and the files are then put in
// place by renaming. [Abandon] waits for it.
func ReplaceAll(ctx context.Context, dir string, replacements []Replacement) error {
	mutex.Lock()
	defer mutex.Unlock()
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	t := &transaction{root: root}
	defer t.cleanUp()
	for _, r := range replacements {
		if err := t.stage(r); err != nil {
			return fmt.Errorf("nothing was written: %s: %w", r.Name, config.Cause(err))
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return t.commit()
}

type transaction struct {
	root   *os.Root
	staged []staged
	made   []string // temporary files and new directories, in order
}

// staged names the temporary files that hold a file's two contents. Each is empty for none.
type staged struct{ name, before, after string }

func (t *transaction) stage(r Replacement) error {
	info, err := t.check(r)
	if err == nil {
		err = t.makeDir(path.Dir(r.Name))
	}
	s := staged{name: r.Name}
	if err == nil && r.Before != nil {
		s.before, err = t.writeBeside(r.Name, r.Before, info)
	}
	if err == nil && r.After != nil {
		s.after, err = t.writeBeside(r.Name, r.After, info)
	}
	t.staged = append(t.staged, s)
	return err
}

// check returns nil for a file that is new.
func (t *transaction) check(r Replacement) (fs.FileInfo, error) {
	info, err := t.root.Lstat(r.Name)
	switch {
	case r.Before == nil && errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Mode().Perm()&0o200 == 0:
		return nil, errors.New("it is read-only")
	}
	now, err := t.root.ReadFile(r.Name)
	if err == nil && (r.Before == nil || !bytes.Equal(now, r.Before)) {
		err = errors.New("it has changed since it was read")
	}
	return info, err
}

func (t *transaction) makeDir(dir string) error {
	if _, err := t.root.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := t.makeDir(path.Dir(dir)); err != nil {
		return err
	}
	t.made = append(t.made, dir)
	return t.root.Mkdir(dir, 0o777)
}

// writeBeside returns the name of a temporary file, which has the mode of like unless that is nil.
func (t *transaction) writeBeside(name string, content []byte, like fs.FileInfo) (string, error) {
	temporary := path.Join(path.Dir(name), ".refgraph-"+rand.Text()[:10])
	f, err := t.root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	t.made = append(t.made, temporary)
	if like != nil {
		err = f.Chmod(like.Mode())
	}
	if err == nil {
		_, err = f.Write(content)
	}
	if err == nil {
		err = f.Sync()
	}
	return temporary, errors.Join(config.Cause(err), config.Cause(f.Close()))
}

func (t *transaction) commit() error {
	for i, s := range t.staged {
		err := t.put(s.name, s.after)
		if err == nil {
			continue
		}
		var undoing error
		for _, done := range t.staged[:i] {
			undoing = errors.Join(undoing, t.put(done.name, done.before))
		}
		if undoing != nil {
			t.made = nil // they hold the only copies
			return fmt.Errorf("writing %s: %w; and restoring the files before it: %w", s.name, err, undoing)
		}
		return fmt.Errorf("nothing was written: %s: %w", s.name, errors.Unwrap(err))
	}
	return nil
}

// put gives a name to a temporary file or, with none, to nothing.
func (t *transaction) put(name, temporary string) error {
	if temporary == "" {
		return t.root.Remove(name)
	}
	return t.root.Rename(temporary, name)
}

// cleanUp leaves the directories that now hold a file.
func (t *transaction) cleanUp() {
	for _, name := range slices.Backward(t.made) {
		_ = t.root.Remove(name)
	}
}
