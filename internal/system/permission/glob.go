package permission

import (
	"strings"
)

func hasWildcard(glob string) bool { return strings.ContainsAny(glob, "*?") }

// globCovers reports whether all that fits inner fits outer. A symbol is covered only by itself and by *.
func globCovers(outer, inner string) bool {
	if outer == inner || outer == "*" {
		return true
	}
	first := strings.IndexAny(outer, "*?")
	if first < 0 || !strings.HasPrefix(inner, outer[:first]) {
		return false
	}
	a, b := []rune(outer[first:]), []rune(inner[first:])
	i, j, star, resume := 0, 0, -1, 0
	for j < len(b) {
		isOneCharacter := b[j] != '*' && !isSymbol(b[j])
		switch {
		case i < len(a) && a[i] == '*':
			star = i
			resume = j
			i++
		case i < len(a) && (a[i] == b[j] || a[i] == '?' && isOneCharacter):
			i++
			j++
		case star >= 0:
			resume++
			i = star + 1
			j = resume
		default:
			return false
		}
	}
	return strings.Trim(string(a[i:]), "*") == ""
}

// globsMeet reports whether some text fits both.
func globsMeet(x, y string) bool {
	if !hasWildcard(x) {
		return globCovers(y, x)
	}
	if !hasWildcard(y) {
		return globCovers(x, y)
	}
	a, b := []rune(x), []rune(y)
	// row[j] says that a[i:] and b[j:] meet, and below the same of a[i+1:].
	row, below := make([]bool, len(b)+1), make([]bool, len(b)+1)
	for i := len(a); i >= 0; i-- {
		for j := len(b); j >= 0; j-- {
			inA, inB := i < len(a), j < len(b)
			switch {
			case inA && a[i] == '*' || inB && b[j] == '*':
				row[j] = inA && below[j] || inB && row[j+1]
			case inA && inB:
				row[j] = below[j+1] && (a[i] == b[j] || a[i] == '?' || b[j] == '?')
			default:
				row[j] = !inA && !inB
			}
		}
		row, below = below, row
	}
	return below[0]
}

// anyForUnknown returns a glob for all that a spelt text may be.
func anyForUnknown(spelt string) string {
	return strings.Map(func(c rune) rune {
		if isSymbol(c) {
			return '*'
		}
		return c
	}, spelt)
}
