package text

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Sentence keeps the names in it apart from its own words, as names come from
// a configuration and must not be taken for markup.
type Sentence struct {
	format string // with %s for each name
	names  []any
}

// Sentencef returns a sentence whose format has %s for each name, and no other verb.
func Sentencef(format string, names ...any) Sentence { return Sentence{format, names} }

// Then returns the sentence with more at its end.
func (s Sentence) Then(more Sentence) Sentence {
	return Sentence{s.format + more.format, slices.Concat(s.names, more.names)}
}

// Render returns the sentence, with each name as a function writes it.
func (s Sentence) Render(write func(name any) string) string {
	args := make([]any, len(s.names))
	for i, name := range s.names {
		args[i] = write(name)
	}
	return fmt.Sprintf(s.format, args...)
}

// Words is equal for sentences that differ only in their names.
func (s Sentence) Words() string { return s.format }

func (s Sentence) String() string { return s.Render(func(name any) string { return fmt.Sprint(name) }) }

// List is [SomeOf] for sentences.
func List[T any](things []T, limit int, separator string, describe func(T) Sentence) (list Sentence) {
	shown := things[:min(len(things), max(limit, 1))]
	formats := make([]string, len(shown))
	for i, thing := range shown {
		part := describe(thing)
		formats[i] = part.format
		list.names = append(list.names, part.names...)
	}
	list.format = strings.Join(formats, separator)
	if left := len(things) - len(shown); left > 0 {
		list.format += " and " + strconv.Itoa(left) + " more"
	}
	return list
}

// Names lists some names.
func Names(names []string, limit int) Sentence {
	return List(names, limit, ", ", func(name string) Sentence { return Sentencef("%s", name) })
}
