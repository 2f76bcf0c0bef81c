package access

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/text"
	"github.com/refgraph/refgraph/internal/text/glob"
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
	for _, it := range slices.Concat(s.Resources, s.Modules) {
		pattern, hasRoot := strings.CutPrefix(sel.pattern, it.RootName()+":")
		if names(pattern, it.Addr) {
			named = append(named, it)
		} else if address := it.Addr.Unkeyed().String(); hasRoot || !strings.Contains(sel.pattern, ":") {
			sel.addresses = append(sel.addresses, strings.TrimSuffix(sel.pattern, pattern)+address)
		} else {
			sel.addresses = append(sel.addresses, it.RootName()+":"+address)
		}
	}
	sel.hasNamed = sel.hasNamed || len(named) > 0
	return named
}

func names(pattern string, addr addrs.Object) bool {
	if glob.Is(pattern) {
		return len(glob.Objects([]addrs.Object{addr}, pattern)) > 0
	}
	ref, err := addrs.Parse(pattern)
	return err == nil && len(ref.Path) == 0 && change.Covers(ref.Object, addr)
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
