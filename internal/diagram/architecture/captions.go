package architecture

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// byTitle counts the cards among some items, the most first.
func byTitle(items []*item) []string {
	return countBy(items, func(it *item) string { return text.If(!it.IsBox() && it.Group != counted, it.title()) })
}

// byWord counts supporting resources by what they are for.
func byWord(items []*item) []string {
	return countBy(items, func(it *item) string {
		switch {
		case it.Group == counted || it.IsBox() && !it.IsManaged():
			return ""
		case it.IsModule():
			return "Modules"
		case it.Is == tables.Support:
			return cmp.Or(it.Aside, it.Group)
		case it.folded:
			return cmp.Or(it.Aside, "Other settings")
		case it.Group == "":
			return cmp.Or(it.Aside, it.family())
		}
		return cmp.Or(it.Aside, it.Title)
	})
}

func countBy(items []*item, wordOf func(*item) string) (parts []string) {
	counts := map[string]int{}
	for _, it := range items {
		counts[wordOf(it)]++
	}
	delete(counts, "")
	words := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(words, func(x, y string) int { return counts[y] - counts[x] })
	for _, word := range words {
		parts = append(parts, word+text.If(counts[word] > 1, fmt.Sprint(" ×", counts[word])))
	}
	return parts
}

// someLines wraps as many parts as fit a card.
func someLines(parts []string) []string {
	const mostLines = 5
	for few := len(parts); ; few-- {
		shown := slices.Clone(parts[:few])
		if few < len(parts) {
			shown = append(shown, text.Count(len(parts)-few, "more kind"))
		}
		if lines := wrap(shown); len(lines) <= mostLines {
			return lines
		}
	}
}

// nounOf returns what to count an item as.
func nounOf(it *item) string {
	words := strings.Split(it.TypeName, "_")
	switch last := words[len(words)-1]; {
	case it.Badge != "":
		return it.Badge
	case !it.folded && it.Group != "":
		return it.Title
	case it.Group == system.Helpers:
		return strings.TrimSuffix(it.TypeName, "_resource") + " resource"
	case len(words) > 2 && (last == "group" || last == "set" || last == "config" || last == "configuration"):
		return words[len(words)-2] + " " + last
	default:
		return last
	}
}

// tally returns "2 roles" and the like, for the items that have a noun. A noun that is there once comes after one.
func tally(items []*item, nounOf func(*item) string, one string) (parts []string) {
	counts := map[string]int{}
	for _, it := range items {
		counts[nounOf(it)]++
	}
	delete(counts, "")
	for _, noun := range slices.Sorted(maps.Keys(counts)) {
		switch n := counts[noun]; {
		case n == 1:
			parts = append(parts, one+noun)
		case strings.HasSuffix(noun, "cy") || strings.HasSuffix(noun, "ty") || strings.HasSuffix(noun, "ry"):
			parts = append(parts, fmt.Sprint(n, " ", noun[:len(noun)-1], "ies"))
		case strings.HasSuffix(noun, "ss") || strings.HasSuffix(noun, "as"):
			parts = append(parts, fmt.Sprint(n, " ", noun, "es"))
		default:
			parts = append(parts, text.Count(n, strings.TrimSuffix(noun, "s")))
		}
	}
	return parts
}

// lineWidth is the most characters that are put together in a line.
const lineWidth = 36

// wrap joins short texts into lines.
func wrap(parts []string) (lines []string) {
	for _, part := range parts {
		if last := len(lines) - 1; last >= 0 && utf8.RuneCountInString(lines[last]+part) <= lineWidth {
			lines[last] += " · " + part
		} else {
			lines = append(lines, part)
		}
	}
	return lines
}
