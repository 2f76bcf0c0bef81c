package link

import (
	"path"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/convention"
	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/lang/filerefs"
	"github.com/refgraph/refgraph/internal/lang/trace"
)

// maxListed is how many files of an opened directory get nodes of their own.
// One with more, as with node_modules in it, is only its pattern.
const maxListed = 1000

// linkOpened returns the node for what a provider would find at a path: a
// file, or all that is in a directory. It is nil where there is nothing, since
// the text may then be no local path at all.
func (l *Linker) linkOpened(name filerefs.FileName, module *config.Module, call *trace.FileCall, at *graph.Range) *graph.Node {
	if name.Path == "" || name.Anywhere || name.Glob && strings.HasPrefix(name.Path, "**") {
		return nil
	}
	pattern := l.Files.Clean(name.Path)
	if !name.Glob {
		if exists, _ := l.Files.Exists(pattern); exists {
			return l.linkName(name, call, at)
		}
		pattern = datafiles.Escape(pattern)
	}
	below := path.Join(strings.TrimSuffix(pattern, "**"), "**")
	if !isArchive(call) && l.holds(strings.TrimSuffix(below, "**"), module) {
		return l.linkUnlisted(below, call, at) // listing would make the configuration's own files data
	}
	matches, _ := l.Files.Glob(below)
	if len(matches) == 0 {
		return nil
	}
	if name.Glob {
		if named, _ := l.Files.Glob(pattern); len(named) == len(matches) {
			below = pattern
		}
	}
	if len(matches) > maxListed || name.Nearby {
		return l.linkUnlisted(below, call, at)
	}
	return l.linkName(filerefs.FileName{Path: below, Glob: true}, call, at)
}

// linkUnlisted returns the node of a pattern that stands for its files. It lists
// only those behind symbolic links, whose own paths it does not match, and for an archive the configuration.
func (l *Linker) linkUnlisted(pattern string, call *trace.FileCall, at *graph.Range) *graph.Node {
	n := l.linkName(filerefs.FileName{Path: pattern, Glob: true, Guess: true}, call, at)
	if n == nil {
		return nil
	}
	isConfig := func(name string) bool { return config.IsConfigFile(path.Base(name)) }
	listed := slices.DeleteFunc(slices.Clone(l.Files.Linked(pattern)), isConfig)
	if isArchive(call) {
		matches, _ := l.Files.Glob(pattern)
		listed = append(listed, slices.DeleteFunc(slices.Clone(matches), func(name string) bool { return !isConfig(name) })...)
	}
	for _, name := range listed {
		l.linkFile(n, name, at)
	}
	return n
}

func isArchive(call *trace.FileCall) bool {
	_, is := convention.Archives[call.Object.Type]
	return is
}

// holds reports whether a directory has the root module or another in it.
func (l *Linker) holds(dir string, module *config.Module) bool {
	full, err := l.Files.Resolve(path.Clean(dir))
	return err == nil && (config.Within(full, l.Files.Root) || config.Within(full, module.Dir))
}
