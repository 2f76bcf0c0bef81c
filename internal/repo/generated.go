package repo

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"testing/fstest"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/repo/git"
)

// Generated holds the content of the files that are written for a run, by their
// paths. One that is not a known string exists, and cannot be read.
type Generated map[string]cty.Value

var errUnknownContent = errors.New("it is generated from a value that is not known")

// Over returns a source with the files laid over it.
func (g Generated) Over(source config.Source) config.Source {
	files := generatedFS{fstest.MapFS{}, map[string]bool{}}
	for name, content := range g {
		files.MapFS[name] = &fstest.MapFile{}
		if eval.Showable(content) && content.Type() == cty.String {
			files.MapFS[name].Data = []byte(content.AsString())
		} else {
			files.isUnknown[name] = true
		}
	}
	packages := source.Mounts()
	source.FS = union{files, ".", source.FS}
	for dir := range packages {
		packages[dir], _ = fs.Sub(source.FS, dir) // the name is valid
	}
	return source.Mount(packages)
}

// ChangesSince returns the files that differ from the base's, sorted.
func (g Generated) ChangesSince(base Generated) (changes []git.Change) {
	all := maps.Collect(maps.All(base))
	maps.Copy(all, g)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		before, existed := base[name]
		after, exists := g[name]
		if !existed || !exists || !eval.Same(before, after) {
			changes = append(changes, changeOf(name, existed, exists))
		}
	}
	return changes
}

type generatedFS struct {
	fstest.MapFS
	isUnknown map[string]bool
}

func (g generatedFS) Open(name string) (fs.File, error) {
	if g.isUnknown[name] {
		return nil, errUnknownContent
	}
	return g.MapFS.Open(name)
}

func (g generatedFS) ReadFile(name string) ([]byte, error) {
	if g.isUnknown[name] {
		return nil, errUnknownContent
	}
	return g.MapFS.ReadFile(name)
}
