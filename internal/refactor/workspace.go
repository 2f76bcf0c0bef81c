package refactor

import (
	"io/fs"
	"path"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// A workspace is a repository in which something is being moved.
type workspace struct {
	*draft
	layout  *roots.Layout
	options change.Options

	names   []string // of all files, but for tools' own
	modules []*module
	byDir   map[string]*module
	tests   []*test
}

// A module is a directory of configuration, or a Terragrunt unit.
type module struct {
	*config.Module
	// files holds its configuration files, without links. Those that a .tofu file hides are among them.
	files  []string
	isRoot bool
	// unit is nil for a directory.
	unit *roots.Definition
}

func newWorkspace(layout *roots.Layout, options change.Options) *workspace {
	w := &workspace{draft: newDraft(layout.Source), layout: layout, options: options, byDir: map[string]*module{}}
	var dirs []string
	_ = fs.WalkDir(layout.FS, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			w.note(config.StartOf(name), "It may hold a reader.", "Cannot read %s: %v", name, config.Cause(err))
		case entry.IsDir() && slices.Contains(toolDirs, entry.Name()):
			return fs.SkipDir
		case !entry.IsDir():
			w.names = append(w.names, name)
			if config.IsConfigFile(entry.Name()) {
				dirs = append(dirs, path.Dir(name))
			}
		}
		return nil
	})
	isRoot := map[string]bool{}
	all, _ := layout.Roots()
	for _, root := range all {
		isRoot[root.Dir] = true
		dirs = append(dirs, root.Dir)
	}
	slices.Sort(dirs)
	for _, m := range repo.InParallel(slices.Compact(dirs), w.read) {
		if m != nil {
			m.isRoot = isRoot[m.Dir]
			w.modules = append(w.modules, m)
			w.byDir[m.Dir] = m
		}
	}
	w.tests = w.findTests()
	return w
}

// withNewDraft returns a copy that has the remarks so far, and no edit.
func (w *workspace) withNewDraft() *workspace {
	other := *w
	other.draft = newDraft(w.source)
	other.all = slices.Clone(w.all)
	return &other
}

// read returns nil for what cannot be read. The proof names that, if it is touched.
func (w *workspace) read(dir string) *module {
	d, err := w.layout.Define(dir, w.layout.Environments(dir)[0], w.rootOptions())
	if err != nil {
		return nil
	}
	m := &module{Module: d.Module}
	if w.layout.Traits(dir).FilesAreObjects {
		m.unit = d
	}
	for _, holder := range slices.Compact([]string{m.WorkDir(), dir}) {
		for _, name := range configFiles(w.source, holder) {
			m.files = append(m.files, w.real(name))
		}
	}
	return m
}

func (w *workspace) rootOptions() roots.Options {
	return roots.Options{Options: w.options.Options, SharedInputs: true}
}

func configFiles(source config.Source, dir string) (names []string) {
	entries, _ := fs.ReadDir(source.FS, dir) // a new module has no directory
	for _, e := range entries {
		if !e.IsDir() && config.IsConfigFile(e.Name()) {
			names = append(names, path.Join(dir, e.Name()))
		}
	}
	return names
}

// real returns a file's name without links, or as it is where a link is broken.
func (w *workspace) real(name string) string {
	if target, err := w.source.Resolve(name); err == nil {
		return target
	}
	return name
}

// body returns what could be parsed of a file.
func (w *workspace) body(name string) config.Body {
	f, _ := w.layout.File(name)
	return f.Body
}

// callee returns the module of the repository that a call, which may be nil, names. It is nil for any other.
func (w *workspace) callee(m *module, call *config.Object) *module {
	if call == nil || call.Call == nil {
		return nil
	}
	source, _ := config.String(call.Call.Source)
	return w.moduleAt(m, source)
}

func (w *workspace) moduleAt(from *module, source string) *module {
	if !config.IsLocal(source) {
		return nil
	}
	dir, _ := w.layout.LocalDir(from.Module, source) // none has the empty name
	return w.byDir[dir]
}

// A declaration is an object of some module.
type declaration struct {
	in *module
	*config.Object
}

// callsOf returns the calls of any of some modules.
func (w *workspace) callsOf(callees ...*module) (calls []declaration) {
	for _, m := range w.modules {
		for _, o := range m.OfKind(addrs.ModuleCall) {
			if slices.Contains(callees, w.callee(m, o)) {
				calls = append(calls, declaration{m, o})
			}
		}
	}
	return calls
}

// isLinked reports whether a file belongs to modules in several directories.
func (w *workspace) isLinked(file string) bool {
	return slices.ContainsFunc(w.modules, func(m *module) bool {
		return slices.Contains(m.files, file) && m.WorkDir() != path.Dir(file) && m.Dir != path.Dir(file)
	})
}

// fileFor returns the file of a module that has a name such as "moved", or one
// like it where that file is hidden or shared. It need not exist.
func (d *draft) fileFor(dir, stem string, isShared func(file string) bool) *draftFile {
	for ; ; stem += "_own" {
		name := path.Join(dir, stem+".tofu")
		info, err := fs.Lstat(d.source.FS, name)
		if err != nil {
			name = path.Join(dir, stem+".tf")
			info, err = fs.Lstat(d.source.FS, name)
		}
		if err != nil || info.Mode().IsRegular() && !isShared(name) {
			return d.file(name)
		}
	}
}
