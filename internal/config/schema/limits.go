package schema

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
)

// Limits are the values that a provider was seen to allow for a string or a
// number, or for each element of a list or set of them. The zero value allows all.
type Limits struct {
	// Choices holds all the allowed values, sorted, where they are few.
	Choices []string `json:"choices,omitempty"`
	// AnyCase is true where a choice may be written in any letter case.
	AnyCase bool `json:"anyCase,omitempty"`
	// MinLength and MaxLength bound a string. They are zero where none is known.
	MinLength int `json:"minLength,omitempty"`
	MaxLength int `json:"maxLength,omitempty"`
}

// RefusesChoice reports whether a known string or number is surely none of the choices.
func (l *Limits) RefusesChoice(v cty.Value) bool {
	text, ok := textOf(v)
	if !ok || len(l.Choices) == 0 || l.isChoice(text) {
		return false
	}
	// Older providers print their choices between spaces, so one of several words was read as several.
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool { return !l.isChoice(word) })
}

func (l *Limits) isChoice(text string) bool {
	return slices.ContainsFunc(l.Choices, func(choice string) bool {
		return choice == text || l.AnyCase && strings.EqualFold(choice, text)
	})
}

// RefusesLength reports whether a known string is too long or too short,
// whether the provider counts bytes or characters.
func (l *Limits) RefusesLength(v cty.Value) bool {
	text, ok := textOf(v)
	if !ok || text == "" {
		return false
	}
	tooLong := l.MaxLength > 0 && utf8.RuneCountInString(text) > l.MaxLength
	return tooLong || len(text) < l.MinLength
}
