package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/memo"
)

// A Cache lets loaders share what they parse: a file with the same path and
// content is parsed once, and a directory of the same files is the same *Module.
// The zero value is ready, and it is safe for concurrent use.
type Cache struct {
	files   memo.Map[[2]string, *file]
	modules memo.Map[string, *Module]
}

// A Loader reads the modules of one source. It is safe for concurrent use.
type Loader struct {
	Source
	cache *Cache
	dirs  memo.Map[string, *Module]
	links memo.Map[string, string]
	ahead sync.Map // directories that are being read ahead
}

// ErrNoConfiguration reports a directory without configuration files.
var ErrNoConfiguration = errors.New("no .tf, .tofu or .tf.json files")

// parsers bounds the files that are open and being parsed at once.
var parsers = make(chan struct{}, runtime.GOMAXPROCS(0)+1)

// NewLoader returns a loader of source. The cache may be nil.
func NewLoader(source Source, cache *Cache) *Loader {
	if cache == nil {
		cache = &Cache{}
	}
	return &Loader{Source: source, cache: cache}
}

// Over returns a loader of another source, with the same cache.
func (l *Loader) Over(source Source) *Loader { return NewLoader(source, l.cache) }

// Module reads one directory, given without symbolic links.
func (l *Loader) Module(dir string) (*Module, error) {
	return l.dirs.Try(dir, func() (*Module, error) { return l.read(dir) })
}

func (l *Loader) read(dir string) (*Module, error) {
	names, err := l.fileNames(dir)
	if err != nil {
		return nil, err
	}
	files := make([]*file, len(names))
	var parsing sync.WaitGroup
	for i, name := range names {
		parsers <- struct{}{}
		parsing.Go(func() {
			defer func() { <-parsers }()
			files[i] = l.file(path.Join(dir, name))
		})
	}
	parsing.Wait()
	var identity strings.Builder
	for _, f := range files {
		if f.err != nil {
			return nil, f.err
		}
		fmt.Fprintf(&identity, "%p", f)
	}
	return l.cache.modules.Get(identity.String(), func() *Module { return newModule(dir, files) }), nil
}

// fileNames lists a module's files in name order.
func (l *Loader) fileNames(dir string) ([]string, error) {
	if info, err := fs.Stat(l.FS, dir); err == nil && !info.IsDir() {
		return nil, errors.New("not a directory")
	}
	entries, err := fs.ReadDir(l.FS, dir)
	if err != nil {
		return nil, Cause(err)
	}
	var names []string
	for _, e := range entries {
		if !e.IsDir() {
			names = append(names, e.Name())
		}
	}
	names = ModuleFiles(names)
	if len(names) == 0 {
		return nil, ErrNoConfiguration
	}
	return names, nil
}

// ModuleFiles returns the configuration files among sorted names, less those that a .tofu file hides.
func ModuleFiles(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		stem, isTF := strings.CutSuffix(strings.TrimSuffix(name, ".json"), ".tf")
		_, hidden := slices.BinarySearch(names, stem+".tofu"+name[min(len(stem)+len(".tf"), len(name)):])
		return !IsConfigFile(name) || isTF && hidden
	})
}

func (l *Loader) file(name string) *file {
	data, err := l.ReadFile(name)
	if _, overLimit := errors.AsType[*LimitError](err); overLimit {
		return &file{name: name, err: err}
	}
	if err != nil {
		return l.cache.files.Get([2]string{"\x00" + name, err.Error()}, func() *file {
			return &file{name: name, diagnostics: []Diagnostic{Unreadable(name, err)}}
		})
	}
	return l.parse(data, name)
}

func (l *Loader) parse(data []byte, name string) *file {
	return l.cache.files.Get([2]string{name, string(data)}, func() *file { return parseFile(data, name, jsonTop) })
}

// Unreadable reports a file that could not be read.
func Unreadable(name string, err error) Diagnostic {
	return Errorf("unreadable", StartOf(name), "Cannot read %s: %v", path.Base(name), err).Unread()
}

// IsLocal reports whether a module source is a path from the calling module.
func IsLocal(source string) bool {
	source = strings.ReplaceAll(source, `\`, "/")
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

// LocalDir returns the directory that a local source names from m.
func (l *Loader) LocalDir(m *Module, source string) (string, error) {
	return l.directory(m.WorkDir(), strings.ReplaceAll(source, `\`, "/"))
}

func (l *Loader) directory(from, name string) (string, error) {
	dir, err := l.Join(from, name)
	if err != nil {
		return "", err
	}
	return l.links.Try(dir, func() (string, error) {
		dir, err := l.Resolve(dir)
		return dir, Cause(err)
	})
}

// readAhead starts reading the local modules that m calls, at any depth.
func (l *Loader) readAhead(m *Module, running *sync.WaitGroup) {
	if _, started := l.ahead.LoadOrStore(m, true); started {
		return
	}
	seen := map[string]bool{}
	for _, call := range m.OfKind(addrs.ModuleCall) {
		if source, _ := String(call.Call.Source); IsLocal(source) && !seen[source] {
			seen[source] = true
			running.Go(func() {
				if dir, err := l.LocalDir(m, source); err == nil {
					if child, err := l.Module(dir); err == nil {
						l.readAhead(child, running)
					}
				}
			})
		}
	}
}
