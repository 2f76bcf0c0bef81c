package tables

import (
	"regexp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/memo"
)

// HoldsData reports whether an object of a type holds something that its
// configuration cannot bring back, and gives a noun that counts such objects.
func HoldsData(typ string) (noun string, ok bool) {
	table := Of(typ)
	for noun, types := range table.Data {
		if Matches(types, table.Canonical(typ)) {
			return noun, true
		}
	}
	return "", false
}

// ImportID returns the form of the id that imports an object of a type, as [Table.ImportIDs] gives it, or "".
func ImportID(typ string) string {
	table := Of(typ)
	for types, form := range table.ImportIDs {
		if Matches(types, table.Canonical(typ)) {
			return form
		}
	}
	return ""
}

// Shows reports whether a review may print, unasked, the value at a path from a
// resource. A listed argument covers its elements, but no map's keys and no
// block's other arguments. The caller still hides a value that is sensitive.
func Shows(typ string, path addrs.Path) bool {
	var names []string
	for _, step := range path {
		if name, ok := step.(addrs.Name); ok {
			names = append(names, string(name))
		}
	}
	return slices.Contains(shownArguments(typ), strings.Join(names, "."))
}

// ownValue matches an argument in [Type.Values] that has no path before it.
var ownValue = regexp.MustCompile(`\{([^} ]+)\}`)

var shownArguments = memo.Func(func(typ string) (arguments []string) {
	table := Of(typ)
	typ = table.Canonical(typ)
	for types, listed := range table.Shows {
		if Matches(types, typ) {
			arguments = append(arguments, listed...)
		}
	}
	if entry := table.Lookup(typ); entry != nil {
		for _, found := range ownValue.FindAllStringSubmatch(strings.Join(entry.Values, ""), -1) {
			arguments = append(arguments, found[1])
		}
	}
	return arguments
})

// IsInert reports whether an argument, or the one that a path starts with, has no bearing on access.
func (t *Table) IsInert(argument string) bool {
	name, _, _ := strings.Cut(strings.ReplaceAll(argument, "[", "."), ".")
	return Matches(t.Inert, name)
}
