package terragrunt

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
)

// anyMachine stands for the repository's directory in the absolute paths that
// Terragrunt's functions give, so that they are the same wherever it lies.
const anyMachine = "/<repository>"

// paths converts between the names that a configuration uses and paths in the
// file system.
type paths struct {
	source config.Source
	// top is the repository's directory, else the file system's.
	top string
	// boundary is the directory outside which no data file is read.
	boundary string
	// copies holds the directories that stacks generate, outermost first.
	copies []copied
}

// A copied directory is not in the file system, but has the files of one that is.
type copied struct{ dir, from string }

func newPaths(source config.Source, top string) paths {
	p := paths{source: source, top: top, boundary: top}
	if p.has(path.Join(top, ".git")) {
		return p
	}
	// Outside a repository, the repository ends at its highest shared file.
	p.top = "."
	for _, above := range ancestors(top, ".") {
		if slices.ContainsFunc([]string{"root.hcl", unitFile, jsonUnitFile, stackFile}, func(name string) bool { return p.has(path.Join(above, name)) }) {
			p.boundary = above
		}
	}
	return p
}

// ancestors returns the directories above dir as far as top, the nearest first.
func ancestors(dir, top string) (above []string) {
	for dir != top && dir != "." {
		dir = path.Dir(dir)
		above = append(above, dir)
	}
	return above
}

func (p *paths) has(name string) bool {
	_, err := fs.Lstat(p.source.FS, name)
	return err == nil
}

// absolute returns a path as Terragrunt's functions give it.
func (p *paths) absolute(name string) string { return path.Join(anyMachine, config.Rel(p.top, name)) }

// join returns the path that a name has from dir. It reports false for one
// that leaves the repository.
func (p *paths) join(dir, name string) (string, bool) {
	name = strings.ReplaceAll(name, `\`, "/")
	if rest, ok := strings.CutPrefix(name+"/", anyMachine+"/"); ok {
		dir = p.top
		name = "./" + rest
	}
	joined := path.Join(dir, name)
	return joined, !path.IsAbs(name) && !strings.HasPrefix(name, "~") && config.Within(p.top, joined)
}

// stored returns where the file system keeps what a path names.
func (p *paths) stored(name string) string {
	for _, c := range slices.Backward(p.copies) {
		if original := path.Join(c.from, config.Rel(c.dir, name)); config.Within(c.dir, name) && p.has(original) {
			return original
		}
	}
	return name
}

func (p *paths) exists(name string) bool { return p.has(p.stored(name)) }

// reader returns a reader of the data files that are named from dir.
func (p *paths) reader(dir string) *datafiles.Reader {
	return &datafiles.Reader{Source: p.source, Root: dir, Boundary: p.boundary}
}

// resolve returns the path of a configuration file, or of a module, without
// symbolic links.
func (p *paths) resolve(name string) (string, error) {
	resolved, err := (&datafiles.Reader{Source: p.source, Root: ".", Boundary: p.top}).Resolve(p.stored(name))
	return resolved, config.Cause(err)
}
