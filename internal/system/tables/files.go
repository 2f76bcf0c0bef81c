package tables

import (
	"bytes"
	"embed"
	"fmt"
	"path"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed *.yaml */*.yaml
var files embed.FS

// A folder holds one table for each provider, by the prefix of its types. Each is read when first wanted.
type folder[T any] map[string]func() *T

func readAll[T any](dir string, finish ...func(*T)) folder[T] {
	all := folder[T]{}
	entries, _ := files.ReadDir(dir)
	for _, entry := range entries {
		if prefix, isTable := strings.CutSuffix(entry.Name(), ".yaml"); isTable {
			all[prefix] = sync.OnceValue(func() *T {
				t := read[T](path.Join(dir, entry.Name()))
				for _, step := range finish {
					step(t)
				}
				return t
			})
		}
	}
	return all
}

func read[T any](name string) *T {
	data, _ := files.ReadFile(name)
	decoder, t := yaml.NewDecoder(bytes.NewReader(data)), new(T)
	decoder.KnownFields(true)
	if err := decoder.Decode(t); err != nil {
		panic(fmt.Sprintf("the embedded table %s: %v", name, err))
	}
	return t
}

// of returns the table of a type's provider, or nil.
func (f folder[T]) of(typ string) *T {
	prefix, _, _ := strings.Cut(typ, "_")
	if table := f[prefix]; table != nil {
		return table()
	}
	return nil
}

// Entry returns what a section has for a type, or the zero value. The type's own
// name comes before a pattern, and a long pattern before a short one.
func Entry[T any](section map[string]T, typ string) (found T) {
	var best string
	for key, entry := range section {
		for pattern := range strings.SplitSeq(key, ", ") {
			switch {
			case pattern == typ:
				return entry
			case !Matches(pattern, typ):
			case len(pattern) > len(best), len(pattern) == len(best) && pattern < best:
				found, best = entry, pattern
			}
		}
	}
	return found
}

// Matches reports whether text fits one of some patterns with commas between them.
func Matches(patterns, text string) bool {
	for pattern := range strings.SplitSeq(patterns, ", ") {
		if matched, _ := path.Match(pattern, text); matched || pattern == "*" {
			return true
		}
	}
	return false
}
