package datafiles

import (
	"slices"
	"strings"
	"unicode"
)

// PathsIn returns the words of a command line, or of a like text, that may be paths. A text of one word has none.
func PathsIn(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'=@;|&<>()", r) })
	return slices.DeleteFunc(words, func(word string) bool { return word == text || !strings.Contains(word, "/") })
}

// WordsIn returns the words of a script that have a dot or a slash, and so may be paths.
// As the start is often a variable, as in $HERE/lib.sh, what follows the first slash is one too.
func WordsIn(script string) (words []string) {
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`=;,:|&<>(){}[]", r) }
	for _, word := range strings.FieldsFunc(script, isBreak) {
		if strings.ContainsAny(word, "./") {
			words = append(words, word)
		}
		if start, rest, _ := strings.Cut(word, "/"); rest != "" && (start == "" || start[0] == '$') {
			words = append(words, rest)
		}
	}
	return words
}
