// Package file replaces a file, whole or not at all, or the diagram between two
// markers in it.
package file

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

var (
	mutex   sync.Mutex
	pending = map[string]bool{}
)

// Write gives the named file what write produces. Where write fails, or ctx
// ends first, the file stays as it was. A symbolic link is followed, and a device
// or a pipe is written to directly.
func Write(ctx context.Context, name string, write func(io.Writer) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	info, err := os.Stat(name)
	if err == nil && !info.Mode().IsRegular() {
		return writeAndClose(name, os.O_WRONLY, write)
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	temporary := filepath.Join(filepath.Dir(name), ".refgraph-"+rand.Text()[:10])
	mutex.Lock()
	pending[temporary] = true
	mutex.Unlock()
	defer os.Remove(temporary)

	err = writeAndClose(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, write)
	if err == nil && info != nil {
		err = os.Chmod(temporary, info.Mode().Perm())
	}
	if err == nil {
		err = ctx.Err()
	}
	if err == nil {
		err = os.Rename(temporary, name)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == temporary {
		return fmt.Errorf("writing %s: %w", name, failed.Err)
	}
	return err
}

func writeAndClose(name string, flags int, write func(io.Writer) error) error {
	f, err := os.OpenFile(name, flags, 0o666)
	if err != nil {
		return err
	}
	if err := write(f); err != nil {
		f.Close()
		return err
	}
	return f.Close()
}

// Abandon removes what unfinished writes have made, for a process that is about
// to exit. Any later Write blocks.
func Abandon() {
	mutex.Lock()
	for name := range pending {
		os.Remove(name)
	}
}
