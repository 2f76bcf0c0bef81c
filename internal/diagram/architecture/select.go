package architecture

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/text"
)

// A Selection is a set of things, for a [View].
type Selection map[*system.Thing]bool

// Select returns what addresses and globs name in any of some systems. One that
// names nothing is an error, which starts with the flag.
func Select(flag string, patterns []string, systems ...*system.System) (Selection, error) {
	selected := Selection{}
	for _, pattern := range patterns {
		var found []*system.Thing
		var errs []error
		for _, s := range systems {
			things, err := s.Select(pattern)
			found, errs = append(found, things...), append(errs, err)
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s: %w", flag, cmp.Or(cmp.Or(errs...), noMatch(pattern, systems)))
		}
		for _, it := range found {
			selected[it] = true
		}
	}
	return selected, nil
}

func noMatch(pattern string, systems []*system.System) error {
	var addresses []string
	for _, s := range systems {
		addresses = append(addresses, s.Addresses()...)
	}
	nearest := text.Nearest(strings.Trim(pattern, "*"), addresses, 5)
	return fmt.Errorf("%s matches no resource or module that has an instance; the nearest addresses are:\n  %s", pattern, strings.Join(nearest, "\n  "))
}
