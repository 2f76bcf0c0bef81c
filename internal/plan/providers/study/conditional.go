package study

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// conditional.txt lists the fields for which a provider's code decides on a
// replacement by the values, since trials may miss the values that matter.
// A line holds a resource type and some paths, each with all that is in it.
//
//go:embed conditional.txt
var conditionalText string

var conditional = sync.OnceValue(func() map[string][]string {
	paths := map[string][]string{}
	for line := range strings.Lines(conditionalText) {
		words := strings.Fields(line)
		paths[words[0]] = words[1:]
	}
	return paths
})

func isConditional(typ string, f *field) bool {
	return slices.ContainsFunc(conditional()[typ], func(path string) bool { return strings.HasPrefix(f.path+".", path+".") })
}

// isUnconditional reports whether a provider's code replaces for any change of
// a field, though it decides that while it plans: aws does for the region that it adds to every type.
func isUnconditional(typ string, f *field) bool {
	return strings.HasPrefix(typ, "aws_") && f.path == "region" && f.computed
}
