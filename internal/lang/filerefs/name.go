package filerefs

import (
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/lang/partial"
)

// A FileName is a path as a file function would get it, or a pattern of them.
type FileName struct {
	Path string
	Glob bool // Path is a pattern for package doublestar
	// Guess says that not even the directory is known.
	Guess bool
	// Anywhere says that the guess covers the whole repository, and not just
	// the root module's directory.
	Anywhere bool
	// Private says that Path may be shown only where it turns out to name a
	// file, as when it holds a variable's value.
	Private bool
	// Nearby says that a program may open it, or anything in it, unasked.
	Nearby bool
}

// relative returns a text as a path from the root module. What is left of the
// repository's own place differs between machines, so it is a hole.
func (n *Namer) relative(raw string) string {
	raw = n.files.Relative(raw)
	if strings.IndexAny(raw, datafiles.MachineParts) == len("/") {
		raw = strings.TrimPrefix(raw, "/")
	}
	for _, part := range datafiles.MachineParts {
		raw = strings.ReplaceAll(raw, string(part), partial.Hole)
	}
	return raw
}

// fileNames returns the names that a text stands for.
func (n *Namer) fileNames(t text) []FileName {
	if n.names[t] == nil {
		n.names[t] = n.spell(t)
	}
	return n.names[t]
}

func (n *Namer) spell(t text) []FileName {
	t.raw = n.relative(t.raw)
	if t.isLiteral() {
		return []FileName{{Path: t.raw, Private: t.private}}
	}
	start := t.raw[:len(t.raw)-len(strings.TrimLeft(t.raw, partial.Holes))]
	name := FileName{Glob: true, Private: t.private}
	name.Anywhere = strings.Contains(start, partial.Hole) || strings.Contains(start, partial.Unset) && !t.isBare()
	segments := strings.Split(escape(t.raw), "/")
	name.Guess = name.Anywhere || segments[0] == partial.Hole || t.private && slices.Contains(segments, partial.Hole)
	name.Path = glob(segments)
	names := []FileName{name}
	// A hole inside a segment seldom spans directories, so that pattern counts only where it matches.
	name.Path, name.Private = glob(strings.Split(spanning(segments), "/")), true
	if name.Path != names[0].Path {
		names = append(names, name)
	}
	for i := range names {
		if name.Anywhere {
			names[i].Path = config.Rel(n.files.Root, n.files.Boundary) + "/" + names[i].Path
		}
	}
	return names
}

// escape makes a pattern of all but the holes, each run of which becomes one computed hole.
func escape(raw string) string {
	var escaped strings.Builder
	inPattern := false
	for _, r := range raw {
		switch c := string(r); {
		case c == patternStart || c == patternEnd:
			inPattern = c == patternStart
		case strings.Contains(partial.Holes, c):
			if !strings.HasSuffix(escaped.String(), partial.Hole) {
				escaped.WriteString(partial.Hole)
			}
		case inPattern:
			escaped.WriteString(c)
		default:
			escaped.WriteString(datafiles.Escape(c))
		}
	}
	return escaped.String()
}

// glob fills the holes of a path's segments. One that starts a segment may span directories.
func glob(segments []string) string {
	var parts []string
	for _, segment := range segments {
		afterAny := len(parts) > 0 && parts[len(parts)-1] == "**"
		if !afterAny && strings.HasPrefix(segment, partial.Hole) {
			parts = append(parts, "**")
		}
		if segment != partial.Hole && (!afterAny || segment != "**" && segment != "..") {
			parts = append(parts, strings.ReplaceAll(segment, partial.Hole, "*"))
		}
	}
	return strings.Join(parts, "/")
}

// spanning joins segments, and lets the first hole inside each one hold a slash.
func spanning(segments []string) string {
	spread := slices.Clone(segments)
	for i, segment := range segments {
		if len(segment) > 1 {
			spread[i] = segment[:1] + strings.Replace(segment[1:], partial.Hole, partial.Hole+"/"+partial.Hole, 1)
		}
	}
	return strings.Join(spread, "/")
}

func (n *Namer) match(name FileName) []string {
	matches, ok := n.matches[name]
	if ok {
		return matches
	}
	clean := n.files.Clean(name.Path)
	if name.Glob {
		matches, _ = n.files.Glob(clean)
	} else if exists, _ := n.files.Exists(clean); exists {
		matches = []string{clean}
	}
	n.matches[name] = matches
	return matches
}
