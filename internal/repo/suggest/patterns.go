package suggest

import (
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/refgraph/refgraph/internal/config/datafiles"
)

// patternsFor returns a few globs that match the paths of some roots, and none of the others.
func patternsFor(paths, all []string) (patterns []string) {
	byDepth := map[int][][]string{}
	for _, p := range paths {
		if p == "." {
			patterns = append(patterns, p) // no other pattern matches it
			continue
		}
		segments := strings.Split(p, "/")
		byDepth[len(segments)] = append(byDepth[len(segments)], segments)
	}
	fits := func(pattern string) bool {
		return !slices.ContainsFunc(all, func(p string) bool {
			return p != "." && doublestar.MatchUnvalidated(pattern, p) && !slices.Contains(paths, p)
		})
	}
	for _, depth := range slices.Sorted(maps.Keys(byDepth)) {
		patterns = append(patterns, cover(byDepth[depth], fits)...)
	}
	return patterns
}

// cover tries stars where paths of one depth differ, then lists of names, and then each folder by itself.
func cover(paths [][]string, fits func(string) bool) (patterns []string) {
	var starred, listed []string
	firstVarying := -1
	for i := range paths[0] {
		var names []string
		for _, segments := range paths {
			names = append(names, strings.ReplaceAll(datafiles.Escape(segments[i]), ",", `\,`))
		}
		slices.Sort(names)
		if names = slices.Compact(names); len(names) == 1 {
			starred = append(starred, names[0])
			listed = append(listed, names[0])
			continue
		}
		if firstVarying < 0 {
			firstVarying = i
		}
		starred = append(starred, "*")
		listed = append(listed, "{"+strings.Join(names, ",")+"}")
	}
	for stars := range len(listed) + 1 {
		if pattern := strings.Join(slices.Concat(listed[:stars], starred[stars:]), "/"); fits(pattern) || firstVarying < 0 {
			return []string{pattern}
		}
	}
	byFolder := map[string][][]string{}
	for _, segments := range paths {
		byFolder[segments[firstVarying]] = append(byFolder[segments[firstVarying]], segments)
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		patterns = append(patterns, cover(byFolder[folder], fits)...)
	}
	return patterns
}
