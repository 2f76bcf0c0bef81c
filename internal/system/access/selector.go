package access

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/text"
)

// A selector picks one end of entries, and remembers whether it has named anything in any environment.
type selector struct {
	flag, pattern string
	hasNamed      bool
	addresses     []string // those that it might have meant
}

// things returns the instances that the pattern names.
func (sel *selector) things(s *system.System) (named []*system.Thing) {
	if sel.pattern == "" {
		return nil
	}
	// What is no address may be a range or a principal.
	named, _ = s.Select(sel.pattern)
	sel.hasNamed = sel.hasNamed || len(named) > 0
	if !sel.hasNamed {
		sel.addresses = append(sel.addresses, s.Addresses()...)
	}
	return named
}

// takes reports whether a party is picked, given the things that the pattern names.
func (sel *selector) takes(p system.Party, things []*system.Thing) bool {
	if p.Name == sel.pattern {
		sel.hasNamed = true
		return true
	}
	return sel.pattern == "" || slices.Contains(things, p.Thing)
}

func (sel *selector) err() error {
	if sel.hasNamed || slices.Contains([]string{"", system.Internet, system.Anyone}, sel.pattern) {
		return nil
	}
	nearest := text.Nearest(strings.Trim(sel.pattern, "*"), sel.addresses, 5)
	return fmt.Errorf("%s: %s matches no resource that has an instance, and no range or principal that a rule names; the nearest addresses are:\n  %s",
		sel.flag, sel.pattern, strings.Join(nearest, "\n  "))
}
