package roots

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/repo"
	"github.com/refgraph/refgraph/internal/repo/git"
	"github.com/refgraph/refgraph/internal/repo/terragrunt"
)

// A Layout is a revision's roots and environments. It
// works each thing out once, when first asked, and is safe for concurrent use.
type Layout struct {
	*repo.Revision
	Settings Settings

	base         *Layout // of a change whose head this is; else nil
	units        *terragrunt.Repository
	foundUnits   func() terragrunt.Found
	kindOf       func(dir string) kind
	inventory    func() *inventory
	roots        func() ([]Root, []config.Diagnostic)
	rootsByName  func() map[string][]string
	derived      memo.Map[any, any]
	environments func(dir string) []Environment
	values       func(file string) valuesFile
	filesRead    func(dir string) map[string]bool
}

func newLayout(r *repo.Revision) *Layout {
	l := &Layout{Revision: r}
	l.units = &terragrunt.Repository{Loader: l.Loader, Top: l.Top, EnvVars: func(dir string) map[string]string { return l.Environments(dir)[0].EnvVars }}
	l.foundUnits = sync.OnceValue(func() terragrunt.Found { return l.units.Find(l.inventory().terragrunt) })
	l.kindOf = memo.Func(l.findKind)
	l.inventory = sync.OnceValue(l.walk)
	l.roots = sync.OnceValues(l.findRoots)
	l.rootsByName = sync.OnceValue(l.nameRoots)
	l.environments = memo.Func(l.findEnvironments)
	l.values = memo.Func(l.readValues)
	l.filesRead = memo.Func(l.findFilesRead)
	return l
}

// Derive computes something from a layout once. Keys work as a context's do.
func Derive[T any](l *Layout, key any, compute func() T) T {
	return l.derived.Get(key, func() any { return compute() }).(T)
}

// An inventory is what the names of a repository's files say. Its lists are sorted.
type inventory struct {
	modules      []string            // the directories of configuration
	linkedOnly   []string            // those of them that only hold files which others link to
	linkers      map[string][]string // the other directories that link to each file
	terragrunt   []string            // the files that may define units
	configFiles  []string
	varFiles     []string
	backendFiles []string            // by their extension alone
	unread       []config.Diagnostic // within the revision's directory
}

// walk lists the whole repository, since the var files of a folder of roots may
// lie beside it. It enters no hidden directory and follows no link.
func (l *Layout) walk() *inventory {
	found := inventory{linkers: map[string][]string{}}
	ownFiles := map[string][]string{}
	_ = fs.WalkDir(l.FS, l.Top, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist), err != nil && !config.Within(l.Dir, name):
			return nil
		case err != nil:
			d := config.Unreadable(name, config.Cause(err))
			d.Warning = errors.Is(err, git.ErrSubmodule)
			found.unread = append(found.unread, d)
			return nil
		case entry.IsDir() && strings.HasPrefix(entry.Name(), ".") && !config.Within(name, l.Dir):
			return fs.SkipDir
		case entry.IsDir():
			return nil
		case config.IsConfigFile(entry.Name()):
			found.modules = append(found.modules, path.Dir(name))
			found.configFiles = append(found.configFiles, name)
		case terragrunt.IsEntry(entry.Name()):
			found.terragrunt = append(found.terragrunt, name)
		case IsVarFile(name):
			found.varFiles = append(found.varFiles, name)
		case slices.Contains(backendExtensions, path.Ext(name)):
			found.backendFiles = append(found.backendFiles, name)
		}
		if config.IsConfigFile(entry.Name()) || isAutomatic(name) || entry.Name() == lockFile {
			ownFiles[path.Dir(name)] = append(ownFiles[path.Dir(name)], name)
			if entry.Type() == fs.ModeSymlink {
				if target, err := l.Resolve(name); err == nil && path.Dir(target) != path.Dir(name) {
					found.linkers[target] = append(found.linkers[target], path.Dir(name))
				}
			}
		}
		return nil
	})
	slices.Sort(found.modules)
	slices.Sort(found.configFiles)
	slices.Sort(found.varFiles)
	slices.Sort(found.backendFiles)
	found.modules = slices.Compact(found.modules)
	for _, dir := range found.modules {
		if !slices.ContainsFunc(ownFiles[dir], func(name string) bool { return found.linkers[name] == nil }) {
			found.linkedOnly = append(found.linkedOnly, dir)
		}
	}
	return &found
}

const lockFile = ".terraform.lock.hcl"

// ownerOf returns the nearest directory of configuration above a file, or "".
func (in *inventory) ownerOf(file string) string {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if has(in.modules, dir) && !has(in.linkedOnly, dir) {
			return dir
		}
		if dir == "." {
			return ""
		}
	}
}

func has(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// A valuesFile is a var file or a backend settings file.
type valuesFile struct {
	config.Body
	diagnostics []config.Diagnostic
}

func (l *Layout) readValues(name string) valuesFile {
	file, err := l.Values(name)
	if err != nil {
		return valuesFile{file.Body, []config.Diagnostic{config.Unreadable(name, err)}}
	}
	return valuesFile{file.Body, slices.Clip(file.Diagnostics)}
}

// Arguments returns those in a var file or a backend settings file, and whether it could be read whole.
func (l *Layout) Arguments(file string) (_ config.Body, isWhole bool) {
	values := l.values(file)
	return values.Body, len(values.diagnostics) == 0
}
