package repo

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/git"
)

// A Request names two revisions of a directory.
type Request struct {
	Dir string // on disk
	// Base's merge base with Head is the earlier revision. An empty Head is the
	// working tree, without the files that git ignores.
	Base, Head string
	DataDir    string // replaces .terraform
}

// A Pair is the revisions before and after a change. They share one cache, so a
// directory that did not change is the same *config.Module in both, and both
// see the modules that are installed in the working tree.
type Pair struct {
	Base, Head *Revision
	Changed    []git.Change

	git      *git.Repo
	top      *os.Root
	disk     *uncommitted
	admitted map[string]string
}

// Open reads two revisions from git, without touching the checkout. The caller
// must close the pair.
func Open(ctx context.Context, request Request) (*Pair, error) {
	existing, below := splitAtMissing(request.Dir)
	repository, err := git.Open(ctx, existing)
	if err != nil {
		return nil, err
	}
	repository.Dir = path.Join(repository.Dir, below)
	p := &Pair{git: repository, admitted: map[string]string{}}
	p.top, err = os.OpenRoot(repository.Top)
	if err == nil {
		err = p.read(request)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close ends the git processes. The revisions cannot be read after it.
func (p *Pair) Close() {
	p.git.Close()
	if p.top != nil {
		p.top.Close()
	}
}

// Missing returns an error if a file was needed that a partial clone lacks. What
// was made of the revisions is then no answer.
func (p *Pair) Missing() error { return p.git.Missing() }

func (p *Pair) read(request Request) error {
	head, err := p.git.Resolve(cmp.Or(request.Head, "HEAD"))
	if err != nil {
		return err
	}
	base, err := p.git.Resolve(request.Base)
	if err == nil {
		base, err = p.git.MergeBase(base, head)
	}
	if err != nil {
		return err
	}
	var before, after *git.Tree
	var reading errgroup.Group
	reading.Go(func() (err error) {
		before, err = p.git.Tree(base)
		return err
	})
	reading.Go(func() (err error) {
		if request.Head == "" {
			after, err = p.readWorkTree(base)
			return err
		}
		p.Changed, err = p.git.Changes(base, head)
		if err == nil {
			after, err = p.git.Tree(head)
		}
		return err
	})
	if err := reading.Wait(); err != nil {
		return err
	}

	dataDir := filepath.Base(cmp.Or(request.DataDir, ".terraform"))
	p.disk = &uncommitted{workTree: p.top.FS(), base: before, dataDir: dataDir, admitted: map[string]onDisk{}}
	p.Changed = slices.DeleteFunc(p.Changed, func(c git.Change) bool { return p.disk.isInstalled(c.Path) })
	cache := &config.Cache{}
	revision := func(commit git.Commit, files fs.FS) *Revision {
		source := config.Source{FS: config.Router(overlay{files, p.disk}.route), Root: filepath.ToSlash(p.git.Top)}
		return &Revision{Loader: config.NewLoader(source, cache), Top: ".", Dir: p.git.Dir, Commit: commit, admitted: p.admitted}
	}
	p.Base = revision(base, before)
	p.Head = revision(head, after)
	return nil
}

func (p *Pair) readWorkTree(base git.Commit) (_ *git.Tree, err error) {
	p.Changed, err = p.git.WorkTreeChanges(base)
	if err != nil {
		return nil, err
	}
	return p.git.Snapshot(base, p.Changed)
}

// Admit returns the path in both revisions of a file that the user named by its
// absolute path. One that neither holds, as it is ignored or lies elsewhere, is
// read from disk. Admit must not run beside any other use of the pair.
func (p *Pair) Admit(file string) string {
	given := file
	if dir, err := filepath.EvalSymlinks(filepath.Dir(file)); err == nil {
		file = filepath.Join(dir, filepath.Base(file))
	}
	name, err := p.Head.Join(".", file)
	if err != nil {
		name = path.Join(".git", "outside", strconv.Itoa(len(p.disk.admitted)), filepath.Base(file))
	}
	if !p.Base.Has(name) && !p.Head.Has(name) {
		p.disk.admitted[name] = onDisk{os.DirFS(filepath.Dir(file)), filepath.Base(file)}
	}
	p.admitted[given] = name
	return name
}

// splitAtMissing divides a directory on disk that a stack has yet to make into
// the part that exists and the rest. Any other has no rest.
func splitAtMissing(dir string) (existing, below string) {
	if _, _, err := config.Disk(dir); err != nil {
		return dir, ""
	}
	for existing = dir; existing != filepath.Dir(existing); existing = filepath.Dir(existing) {
		if _, err := os.Stat(existing); err == nil {
			break
		}
		below = path.Join(filepath.Base(existing), below)
	}
	return existing, below
}
