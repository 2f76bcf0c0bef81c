package terragrunt

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
)

// Terragrunt's functions that run a command, or say what one reads.
const (
	runCommand = "run_cmd"
	markFile   = "mark_as_read"
	markGlob   = "mark_glob_as_read"
)

const (
	maxScripts    = 100      // for one command
	maxScriptSize = 64 << 10 // of one that is searched for the names of others
)

// opaque returns the result of a command, or of a function that is not known.
// It differs where the arguments do, or the files that they name.
func (s scope) opaque(function string, args []cty.Value) cty.Value {
	all := cty.TupleVal(args)
	words := wordsIn(all)
	if !all.IsWhollyKnown() {
		for _, name := range s.mayRead(function) {
			words = append(words, s.unit.absolute(name))
		}
	}
	names := s.unit.scripts(words, s.dir())
	s.noteOpened(function, names...)
	kind := unknowns.Unsupported
	if function == runCommand {
		kind = unknowns.Command
	}
	return s.unknownCall(kind, function, function, all, s.unit.digest(names...))
}

// wordsIn returns what may be a path in the known strings within v.
func wordsIn(v cty.Value) (words []string) {
	if t, known := text(v); known {
		return append(splitWords(t), t)
	}
	inner := slices.AppendSeq(elements(v), maps.Values(members(v)))
	if parts := eval.Parts(v); len(parts) > 1 {
		inner = parts
	}
	for _, part := range inner {
		words = append(words, wordsIn(part)...)
	}
	return words
}

func splitWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`=;,:|&(){}[]$", r) })
}

// scripts returns the files that words name from some directories, those that
// their text names in turn, and those in a directory that either spells as a path, sorted.
func (u *Unit) scripts(words []string, dirs ...string) (names []string) {
	var inDirectories []string
	add := func(dir, word string) {
		name, inside := u.join(dir, word)
		if !inside || len(names) == maxScripts || slices.Contains(names, name) || path.Ext(name) == ".md" {
			return
		}
		if isFile, _ := u.reader(".").Exists(u.stored(name)); isFile { // what cannot be read is no script
			names = append(names, name)
			u.read[u.stored(name)] = true
		} else if strings.Contains(word, "/") {
			inDirectories = append(inDirectories, u.sourcesIn(name)...)
		}
	}
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		for _, dir := range dirs {
			add(dir, word)
		}
	}
	for i := 0; i < len(names); i++ {
		data, _ := u.reader(".").Read(u.stored(names[i]))
		if len(data) > maxScriptSize {
			continue
		}
		for _, word := range datafiles.WordsIn(string(data)) {
			from := append([]string{path.Dir(names[i]), u.top}, dirs...)
			if !strings.Contains(word, "/") {
				from = append(from, ancestors(u.Dir, u.top)...) // a script may search upwards, as Terragrunt does
			}
			for _, dir := range from {
				if !isCode(word) {
					add(dir, word)
				}
			}
		}
	}
	names = append(names, inDirectories...)
	slices.Sort(names)
	return slices.Compact(names)
}

// isCode reports whether a file is configuration, which is compared as such.
func isCode(name string) bool {
	return config.IsConfigFile(path.Base(name)) || IsEntry(path.Base(name))
}

// sourcesIn returns the files in a directory that a command may build from. One that holds the unit gives none.
func (u *Unit) sourcesIn(dir string) []string {
	if info, err := fs.Stat(u.source.FS, u.stored(dir)); err != nil || !info.IsDir() || config.Within(dir, u.Dir) {
		return nil
	}
	names, _ := u.glob(path.Join(datafiles.Escape(dir), "**")) // what cannot be listed is no match
	names = slices.DeleteFunc(names, func(name string) bool { return isCode(name) || path.Ext(name) == ".md" })
	for _, name := range names {
		u.read[u.stored(name)] = true
	}
	return names
}

// markGlob evaluates mark_glob_as_read.
func (s scope) markGlob(args []cty.Value) (cty.Value, error) {
	if len(args) == 0 {
		return cty.NilVal, errArguments(markGlob)
	}
	u := s.unit
	written, known := text(args[len(args)-1]) // a boundary may come before it
	if !known {
		names := s.mayRead(markGlob)
		s.noteOpened(markGlob, names...)
		return eval.Derived(markGlob, append(slices.Clip(args), u.digest(names...))...), nil
	}
	pattern, inside := u.join(u.Dir, asDoublestar(written))
	names, err := u.glob(pattern)
	if isListed := inside && err == nil; !isListed {
		return s.opaque(markGlob, args), nil
	}
	s.noteOpened(markGlob, names...)
	if len(names) == 0 {
		return cty.ListValEmpty(cty.String), nil
	}
	var paths []cty.Value
	for _, name := range names {
		paths = append(paths, cty.StringVal(u.absolute(name)))
	}
	return cty.ListVal(paths), nil
}

var (
	starsBeforeWildcard = regexp.MustCompile(`/\*\*/([^/]*[*?])`)
	starsInName         = regexp.MustCompile(`\*\*([^/,}])`)
)

// asDoublestar respells a pattern in which ** is any text, slashes included,
// and takes the slashes around it along only between literals.
func asDoublestar(pattern string) string {
	return starsInName.ReplaceAllString(starsBeforeWildcard.ReplaceAllString(pattern, "/*/**/$1"), "**/*$1")
}

// matches is what a pattern has found.
type matches struct {
	names []string
	err   error
}

// glob returns the paths of the files that match a pattern, those in the directories that stacks make too.
func (u *Unit) glob(pattern string) ([]string, error) {
	found := ask(u, question{"matches within " + u.boundary, pattern}, func(r *Repository) (m matches) {
		m.names, m.err = r.files(u.boundary).Glob(pattern)
		return m
	})
	names, err := slices.Clone(found.names), found.err
	for _, c := range u.copies {
		if config.Within(c.dir, pattern) {
			originals, _ := u.reader(c.from).Glob(config.Rel(c.dir, pattern)) // a bad pattern has failed above
			for _, name := range originals {
				names = append(names, path.Join(c.dir, name))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}
