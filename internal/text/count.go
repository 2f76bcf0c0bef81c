// Package text makes words for people: plurals, shortened lists and suggestions.
package text

import (
	"strconv"
	"strings"
)

// Some joins the first limit items of a list and counts the rest: "a, b and 3 more".
func Some(list []string, limit int, separator string) string {
	return SomeOf(list, limit, separator, func(item string) string { return item })
}

// SomeOf is [Some] for items of any type. It formats only those that are shown.
func SomeOf[T any](list []T, limit int, separator string, format func(T) string) string {
	var shown []string
	for _, item := range list[:min(len(list), limit)] {
		shown = append(shown, format(item))
	}
	joined := strings.Join(shown, separator)
	switch {
	case len(list) <= limit:
		return joined
	case limit == 0:
		return strconv.Itoa(len(list)) + " not shown"
	case separator == ", ":
		separator = " "
	}
	return joined + separator + "and " + strconv.Itoa(len(list)-limit) + " more"
}

// Count returns "1 resource" or "2 resources".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ry"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// If returns words where a condition holds, and else nothing.
func If(holds bool, words string) string {
	if holds {
		return words
	}
	return ""
}
