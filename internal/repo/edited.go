package repo

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/git"
)

// Unchanged returns a pair of which a revision is both sides. It needs no git, and is not to be closed.
func Unchanged(r *Revision) *Pair {
	p := &Pair{admitted: map[string]string{}}
	p.disk = &uncommitted{workTree: r.FS, base: r.FS, admitted: map[string]onDisk{}}
	source := config.Source{FS: config.Router(overlay{r.FS, p.disk}.route), Root: r.Root}
	p.Base = &Revision{Loader: r.Over(source), Top: r.Top, Dir: r.Dir, admitted: p.admitted}
	p.Head = p.Base
	return p
}

// Edited returns the pair with other content in some files of its head, which
// are named without symbolic links and need not exist. Nothing is written.
func (p *Pair) Edited(contents map[string][]byte) *Pair {
	edited := *p
	edited.Changed = slices.Clone(p.Changed)
	files := fstest.MapFS{}
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		files[name] = &fstest.MapFile{Data: contents[name]}
		edited.Changed = slices.DeleteFunc(edited.Changed, func(c git.Change) bool { return c.Path == name })
		edited.Changed = append(edited.Changed, changeOf(name, p.Base.Has(name), true))
	}
	slices.SortFunc(edited.Changed, func(a, b git.Change) int { return strings.Compare(a.Path, b.Path) })

	source := p.Head.Source
	source.FS = editedFS{union{source.FS, ".", files}, p.Head.Source, files}
	head := *p.Head
	head.Loader = p.Head.Over(source)
	edited.Head = &head
	return &edited
}

// An editedFS gives a file's new content under every name that leads to it.
type editedFS struct {
	union
	under config.Source
	files fstest.MapFS
}

func (e editedFS) route(name string) (fs.FS, string) {
	if target, err := e.under.Resolve(name); err == nil && e.files[target] != nil {
		return e.files, target
	}
	return e.union, name
}

func (e editedFS) Open(name string) (fs.File, error)    { return config.Router(e.route).Open(name) }
func (e editedFS) ReadFile(name string) ([]byte, error) { return fs.ReadFile(e.route(name)) }
