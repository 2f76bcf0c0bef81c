package datafiles

import (
	"slices"
	"strings"
)

// PathsIn returns the words of a command line, or of a like text, that may be paths. A text of one word has none.
func PathsIn(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'=@;|&<>()", r) })
	return slices.DeleteFunc(words, func(word string) bool { return word == text || !strings.Contains(word, "/") })
}
