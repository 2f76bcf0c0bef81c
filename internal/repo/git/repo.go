package git

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/refgraph/refgraph/internal/memo"
)

// A Repo is an open repository with a working tree. It and its trees are safe
// for concurrent use.
type Repo struct {
	// Top is the working tree's absolute path, with symbolic links resolved.
	Top string
	// Dir is the path under Top of the directory that was opened, "." for Top.
	Dir string

	// The context is held because the methods of fs.FS take none.
	ctx      context.Context
	cancel   context.CancelFunc
	children *children
	missing  *missingFiles // shared with submodules, like children

	blobs       blobStore
	submodules  sync.Map               // path to *Repo
	conversions memo.Map[string, bool] // whether git converts the line endings of each path
}

// Open opens the innermost repository that holds the directory dir. The end
// of ctx closes it.
func Open(ctx context.Context, dir string) (*Repo, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("open repository: %w", err)
	} else if !info.IsDir() {
		return nil, fmt.Errorf("open repository: %s is not a directory", dir)
	}
	return open(ctx, dir, new(children), new(missingFiles))
}

func open(ctx context.Context, dir string, children *children, missing *missingFiles) (*Repo, error) {
	r := &Repo{Top: dir, children: children, missing: missing}
	r.ctx, r.cancel = context.WithCancel(ctx)

	// Two calls, since either answer may hold a newline.
	var prefix string
	top, err := r.line("rev-parse", "--show-toplevel")
	if err == nil {
		prefix, err = r.line("rev-parse", "--show-prefix")
	}
	if err != nil {
		r.cancel()
		return nil, err
	}
	r.Top, r.Dir = filepath.FromSlash(top), path.Clean(prefix)
	return r, nil
}

// Close ends every git process of r and waits for them. Whatever needs git
// afterwards fails with [context.Canceled].
func (r *Repo) Close() {
	r.cancel()
	r.children.wait()
}
