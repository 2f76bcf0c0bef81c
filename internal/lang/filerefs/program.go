package filerefs

import (
	"path"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/convention"
	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/lang/trace"
)

// The bounds on the scripts of one command that are searched for paths.
const (
	maxScripts    = 20
	maxScriptSize = 64 << 10
)

// program adds where a command may look for more than it has been found to name:
// its module, the directories of its scripts, and the paths that those spell.
// A command that has no script in the repository may open anything where it runs.
func (r *reader) program(s search, f *trace.FileCall) {
	workDirs := r.workDirs(s, f)
	var words []string
	for _, read := range r.found {
		if !read.Glob {
			words = append(words, read.Path)
			words = append(words, datafiles.WordsIn(read.Path)...)
		}
	}
	scripts := slices.DeleteFunc(joined(workDirs, words), func(name string) bool { return !r.isFile(name) })
	places := []string{r.tree.Path()}
	if len(scripts) == 0 {
		places = append(places, workDirs...)
	}
	for _, script := range scripts {
		places = append(places, path.Dir(script))
	}
	for i := 0; i < min(len(scripts), maxScripts); i++ {
		for _, name := range r.spelledIn(scripts[i], workDirs) {
			places = append(places, name)
			if !slices.Contains(scripts, name) && r.isFile(name) {
				scripts = append(scripts, name)
			}
		}
	}
	slices.Sort(places)
	for _, place := range slices.Compact(places) {
		r.found = append(r.found, Read{FileName: FileName{Path: place, Nearby: true}, Call: f})
	}
}

// workDirs returns the directories in which a command may run, as far as they are known.
func (r *reader) workDirs(s search, f *trace.FileCall) (dirs []string) {
	if e := f.Object.Args.Expr(convention.Programs[f.Object.Type].Dir); e != nil {
		for _, t := range s.texts(e, nil, f.Env) {
			if name := r.fileNames(t)[0]; !name.Glob {
				dirs = append(dirs, name.Path)
			}
		}
	}
	if len(dirs) == 0 {
		return []string{"."}
	}
	return dirs
}

// spelledIn returns the paths that a script's words may be: from its own
// directory, from where it runs, and from the top of the repository.
func (r *reader) spelledIn(script string, workDirs []string) []string {
	content := r.content(script)
	if content == nil || len(content.AsString()) > maxScriptSize || config.IsConfigFile(path.Base(script)) {
		return nil
	}
	var climbing, others []string
	for _, word := range datafiles.WordsIn(content.AsString()) {
		switch word = path.Clean(word); {
		case path.Base(word) == "..":
			climbing = append(climbing, word)
		case word != "." && !path.IsAbs(word):
			others = append(others, word)
		}
	}
	own := []string{path.Dir(script)}
	top := config.Rel(r.files.Root, r.files.Boundary)
	return slices.Concat(joined(own, climbing), joined(slices.Concat(own, workDirs, []string{top}), others))
}

func (r *reader) isFile(name string) bool {
	exists, _ := r.files.Exists(name) // what cannot be read is no script
	return exists
}

// joined returns each relative name as a path from each directory, sorted and once.
func joined(dirs, names []string) (paths []string) {
	for _, name := range names {
		for _, dir := range dirs {
			if !strings.HasPrefix(name, "/") {
				paths = append(paths, path.Join(dir, name))
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
