package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// defaultedMembers are those of a document that providers fill in with something
// other than a bool or a zero: of a container's definition, and of a table's schema.
var defaultedMembers = []string{"protocol", "hostPort", "interval", "retries", "timeout", "mode"}

// maxCompared bounds the elements of two arrays that are each compared with all others.
const maxCompared = 200

// mayBeOneDocument reports whether two JSON texts differ only in what a
// provider that normalises them may drop, fill in or reorder.
func mayBeOneDocument(a, b string) bool {
	var x, y any
	return strings.ContainsAny(a, "{[") && json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil && mayBeOne(x, y)
}

func mayBeOne(a, b any) bool {
	switch x := a.(type) {
	case map[string]any:
		y, ok := b.(map[string]any)
		return ok && coversMembers(x, y) && coversMembers(y, x)
	case []any:
		y, ok := b.([]any)
		return ok && len(x) == len(y) && (len(x) > maxCompared || coversElements(x, y) && coversElements(y, x))
	}
	return fmt.Sprint(a) == fmt.Sprint(b)
}

func coversMembers(these, those map[string]any) bool {
	for name, v := range these {
		other := those[name]
		if other == nil && !mayBeDefault(name, v) || other != nil && v != nil && !mayBeOne(v, other) {
			return false
		}
	}
	return true
}

func coversElements(these, those []any) bool {
	return !slices.ContainsFunc(these, func(v any) bool {
		return !slices.ContainsFunc(those, func(other any) bool { return mayBeOne(v, other) })
	})
}

func mayBeDefault(name string, v any) bool {
	switch v := v.(type) {
	case map[string]any:
		return coversMembers(v, nil)
	case []any:
		return len(v) == 0
	case string:
		return v == "" || slices.Contains(defaultedMembers, name)
	case float64:
		return v == 0 || slices.Contains(defaultedMembers, name)
	}
	return true
}
