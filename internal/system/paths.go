package system

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// Follow returns where a path leads from a thing. The first step keeps to one nested block.
func (it *Thing) Follow(block int, path tables.Path) []End {
	ends := []End{{To: it}}
	for _, step := range path.Steps() {
		var next []End
		for _, at := range ends {
			for _, l := range at.To.stepLinks(step, block) {
				if step.Reader == "" {
					next = Merge(next, End{l.To, max(at.Doubt, l.Doubt)})
				} else {
					next = Merge(next, End{l.From, max(at.Doubt, l.Doubt, l.From.Existence())})
				}
			}
		}
		ends, block = next, AnyBlock
	}
	return ends
}

// FollowAll returns where any of some paths leads.
func (it *Thing) FollowAll(block int, paths []tables.Path) (ends []End) {
	for _, path := range paths {
		ends = Merge(ends, it.Follow(block, path)...)
	}
	return ends
}

func (it *Thing) stepLinks(step tables.Step, block int) (links []*Link) {
	if step.Reader != "" {
		for _, l := range it.Readers {
			if Within(l.Argument, step.Argument) && tables.Matches(step.Reader, l.From.TypeName) {
				links = append(links, l)
			}
		}
		return links
	}
	for _, l := range it.Links {
		if Within(l.Argument, step.Argument) && (block == AnyBlock || l.Block == block) {
			links = append(links, l)
		}
	}
	return links
}

// Existence says how sure it is that the thing exists.
func (it *Thing) Existence() Doubt { return Possible.onlyIf(!it.Certain) }

// Merge adds ends to a list that has each thing once, by its surest route.
func Merge(ends []End, more ...End) []End {
	for _, e := range more {
		if i := slices.IndexFunc(ends, func(other End) bool { return other.To == e.To }); i >= 0 {
			ends[i].Doubt = min(ends[i].Doubt, e.Doubt)
		} else {
			ends = append(ends, e)
		}
	}
	return ends
}

// LookUp returns the values of an argument, which may come after a path.
func (it *Thing) LookUp(block int, reference string) (values []cty.Value) {
	cut := strings.LastIndex(reference, " ")
	if cut < 0 {
		if reference == "region" {
			return it.Setting(reference)
		}
		return it.Values(reference, block)
	}
	for _, e := range it.Follow(block, tables.Path(reference[:cut])) {
		if e.Doubt != Ambiguous {
			values = append(values, e.To.Values(reference[cut+1:], AnyBlock)...)
		}
	}
	return values
}

var placeholder = regexp.MustCompile(`\{[^}]*\}`)

// Fill returns a template of the tables with its arguments' values, or "" where
// one is unknown or may not be printed. A range of one value is that value.
func (it *Thing) Fill(block int, template string) string {
	whole, previous := true, ""
	filled := placeholder.ReplaceAllStringFunc(template, func(reference string) string {
		var texts []string
		for _, v := range it.LookUp(block, strings.Trim(reference, "{}")) {
			if s, _ := Known(v); !eval.Showable(v) {
				whole = false
			} else if s != "" && !slices.Contains(texts, s) {
				texts = append(texts, s)
			}
		}
		s := strings.Join(texts, ", ")
		whole = whole && s != ""
		if s == previous && strings.Contains(template, "–"+reference) {
			return "\x00"
		}
		previous = s
		return s
	})
	if !whole {
		return ""
	}
	return strings.ReplaceAll(filled, "–\x00", "")
}

// Holds reports whether some value of an argument fits a pattern, and whether that is known.
func (it *Thing) Holds(block int, argument, pattern string) (fits, certain bool) {
	certain = true
	for _, v := range it.LookUp(block, argument) {
		s, ok := Known(v)
		if ok && tables.Matches(pattern, s) {
			return true, true
		}
		// An attribute of a resource is there, whatever it is.
		if !ok && pattern == "*" && slices.ContainsFunc(readsOf(v), func(r eval.Read) bool { return r.Certain }) {
			return true, true
		}
		certain = certain && ok
	}
	return false, certain
}

// Through returns further ends, none of them surer than e.
func (e End) Through(ends []End) (further []End) {
	for _, next := range ends {
		further = append(further, End{next.To, max(e.Doubt, next.Doubt)})
	}
	return further
}
