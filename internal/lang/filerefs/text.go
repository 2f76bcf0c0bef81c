package filerefs

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/partial"
)

// A text is a partial text that an expression can give. The kinds of hole differ
// in where a name that starts with one may lead. A text that is just a hole
// stands for a value of any type.
type text struct {
	raw string
	// value replaces raw for what only a function's argument can be: a
	// collection, a number, null, or a file's content.
	value   *cty.Value
	private bool // it comes from a variable or a data file
}

const (
	patternStart = "\x03" // what lies between these two is a fileset's pattern
	patternEnd   = "\x04"

	// maxTexts is how many alternatives are kept apart, and maxLength how long one may be.
	maxTexts  = 200
	maxLength = 4096
)

func (t text) isLiteral() bool { return !strings.ContainsAny(t.raw, partial.Holes+patternStart) }

// isBare reports whether the text is holes, with at most a fileset's pattern after them.
func (t text) isBare() bool {
	start, _, _ := strings.Cut(t.raw, patternStart)
	return strings.ContainsAny(start, partial.Holes) && strings.Trim(start, partial.Holes+"/") == "" &&
		(start == t.raw || strings.HasSuffix(t.raw, patternEnd))
}

// textOf returns a value as text, or as a hole if it is none.
func textOf(v cty.Value, private bool) text {
	raw := partial.Of(v)
	return text{raw: raw, private: private && raw != partial.Hole}
}

// holeFrom returns the hole for something that is made from some texts. It is
// a variable's only if no known part of a name is lost in it.
func holeFrom(texts ...text) text {
	hole := partial.Hole
	for _, t := range texts {
		switch {
		case t.isLiteral():
		case strings.Contains(t.raw, partial.Hole), !t.isBare() && (strings.Contains(t.raw, partial.Unset) || !strings.Contains(t.raw, partial.Variant)):
			return text{raw: partial.Hole}
		case strings.Contains(t.raw, partial.Unset):
			hole = partial.Unset
		case hole != partial.Unset:
			hole = partial.Variant
		}
	}
	return text{raw: hole}
}

// widen returns a text that stands for two: the directory that both start
// with, then a hole.
func widen(a, b text) text {
	same := 0
	for same < min(len(a.raw), len(b.raw)) && a.raw[same] == b.raw[same] && a.raw[same] != patternStart[0] {
		same++
	}
	dir := a.raw[:strings.LastIndexByte(a.raw[:same], '/')+1]
	if len(dir) > maxLength || strings.Contains(a.raw[len(dir):]+"/"+b.raw[len(dir):], "..") {
		return text{raw: partial.Hole}
	}
	return text{raw: dir + holeFrom(a, b).raw, private: dir != "" && (a.private || b.private)}
}

func addText(texts []text, t text) []text {
	switch {
	case len(t.raw) > maxLength:
		return addText(texts, text{raw: partial.Hole})
	case slices.Contains(texts, t):
		return texts
	case len(texts) == maxTexts:
		texts[maxTexts-1] = widen(texts[maxTexts-1], t)
		return texts
	}
	return append(texts, t)
}

func concatenate(heads, tails []text) (joined []text) {
	for _, head := range heads {
		for _, tail := range tails {
			joined = addText(joined, text{raw: head.raw + tail.raw, private: head.private || tail.private})
		}
	}
	return joined
}
