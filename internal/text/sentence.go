package text

import (
	"fmt"
	"slices"
)

// A Sentence keeps the names in it apart from its own words, as names come from
// a configuration and must not be taken for markup.
type Sentence struct {
	format string // with %s for each name
	names  []string
}

// Sentencef returns a sentence whose format has %s for each name, and no other verb.
func Sentencef(format string, names ...any) Sentence {
	s := Sentence{format: format}
	for _, name := range names {
		s.names = append(s.names, fmt.Sprint(name))
	}
	return s
}

// Then returns the sentence with more at its end.
func (s Sentence) Then(more Sentence) Sentence {
	return Sentence{s.format + more.format, slices.Concat(s.names, more.names)}
}

// Format returns the sentence, with each name passed through quote.
func (s Sentence) Format(quote func(string) string) string {
	args := make([]any, len(s.names))
	for i, name := range s.names {
		args[i] = quote(name)
	}
	return fmt.Sprintf(s.format, args...)
}

func (s Sentence) String() string { return s.Format(func(name string) string { return name }) }
