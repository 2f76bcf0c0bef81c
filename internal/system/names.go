package system

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// A configured name is a plain string by the time that another resource reads
// it, and one root may give all its resources the same name. So a value only
// names a thing whose type the argument, or the rest of the value, speaks of.

// identity returns what a value is compared by: its text or its term, or nil.
func identity(v cty.Value) any {
	if term := eval.TermOf(v); term != nil {
		return term
	}
	if s, _ := Known(v); s != "" && v.Type() == cty.String {
		return s
	}
	return nil
}

var identitySuffix = regexp.MustCompile(`(^|[._])(name|id|identifier|arn|url|self_link)s?$`)

// subject returns what an argument names: "db_subnet_group" for db_subnet_group_name.
func subject(argument string) string {
	stem := identitySuffix.ReplaceAllString(strings.ToLower(argument), "")
	return stem[strings.LastIndex(stem, ".")+1:]
}

// identifies reports whether an argument holds the thing's own name.
func (it *Thing) identifies(argument string) bool {
	return slices.Contains(it.Identity, argument) || argument == "name" || argument == "identifier" || argument == "metadata.name" ||
		!strings.Contains(argument, ".") && !strings.HasSuffix(argument, "s") && strings.HasSuffix(it.TypeName, "_"+subject(argument)) && it.PlaceRole(argument) == tables.Card
}

// register lets others find a thing by its names.
func (s *System) register(it *Thing) {
	for _, l := range it.Leaves {
		if key := identity(l.Value); key != nil && it.identifies(l.Argument) && !slices.Contains(s.named[key], it) {
			s.named[key] = append(s.named[key], it)
		}
	}
}

// fit returns how many last words a noun and the thing's type have in common.
func (it *Thing) fit(noun string) (words int) {
	if slices.ContainsFunc(it.Called, func(word string) bool {
		return strings.HasSuffix("_"+strings.TrimSuffix(noun, "s"), "_"+strings.TrimSuffix(word, "s"))
	}) {
		words = 1
	}
	a, b := strings.Split(strings.TrimSuffix(noun, "s"), "_"), strings.Split(strings.TrimSuffix(it.TypeName, "s"), "_")
	common := 0
	for common < min(len(a), len(b)) && a[len(a)-1-common] == b[len(b)-1-common] {
		common++
	}
	return max(words, common)
}

// Extends reports whether the thing's type starts with the whole of another's.
func (it *Thing) Extends(other *Thing) bool {
	return other.TypeName != "" && strings.HasPrefix(it.TypeName, other.TypeName+"_")
}

// byName returns the things that a leaf names by value.
func (s *System) byName(it *Thing, l Leaf) []End {
	own, noun, candidates := it.identifies(l.Argument), subject(l.Argument), s.named[identity(l.Value)]
	ends := best(it, candidates, func(other *Thing) int {
		switch {
		case own && it.Addr.Kind == addrs.Data:
			return count(other.TypeName == it.TypeName && other.IsManaged())
		case own && it.Extends(other) && !other.IsBox():
			return 1
		case own:
			return 0
		case len(candidates) == 1 && !other.IsBox() && freeForm.MatchString(l.Argument):
			return 1
		}
		return other.fit(noun)
	})
	if ends != nil {
		return ends
	}
	return s.byPath(it, l)
}

// byPath finds names in a value such as an ARN or projects/p/topics/t.
func (s *System) byPath(it *Thing, l Leaf) (ends []End) {
	var segments []any
	for _, part := range eval.Parts(l.Value) {
		s, ok := Known(part)
		if !ok {
			segments = append(segments, identity(part))
		}
		for segment := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '/' || r == ':' }) {
			segments = append(segments, segment)
		}
	}
	for i, segment := range segments {
		ends = append(ends, best(it, s.named[segment], func(other *Thing) (score int) {
			if scope := other.scope(); scope != nil && slices.Contains(segments, "projects") && !slices.Contains(segments, scope) {
				return 0
			}
			// A project is only where the thing that is named lies.
			if other.Is == tables.Scope && i < len(segments)-1 {
				return 0
			}
			for _, before := range segments[max(0, i-4):i] {
				noun, _ := before.(string)
				score = max(score, other.fit(noun))
			}
			return score
		})...)
	}
	return ends
}

// scope returns the identity of the thing's project or resource group, or nil.
func (it *Thing) scope() any {
	for _, l := range it.Leaves {
		if l.Argument == "project" || l.Argument == "resource_group_name" {
			return identity(l.Value)
		}
	}
	return nil
}

func (it *Thing) region() any {
	if values := it.Values("region", AnyBlock); len(values) == 1 {
		return identity(values[0])
	}
	return nil
}

// best returns the candidates with the highest positive score. Of equals it
// takes those in the reader's scope and region, then resources before data sources, then
// those in its root, then the nearest in the tree of modules.
func best(reader *Thing, candidates []*Thing, score func(*Thing) int) (ends []End) {
	var highest []int
	for _, other := range candidates {
		points := score(other)
		if other == reader || points == 0 {
			continue
		}
		rank := []int{points, count(other.scope() == reader.scope()), count(other.region() == reader.region()), count(other.IsManaged()), count(other.Root == reader.Root), 0}
		for near := &rank[len(rank)-1]; *near < min(len(reader.Addr.Module), len(other.Addr.Module)) && reader.Addr.Module[*near] == other.Addr.Module[*near]; {
			*near++
		}
		switch order := slices.Compare(rank, highest); {
		case order > 0:
			highest, ends = rank, []End{{To: other}}
		case order == 0 && other.IsManaged():
			ends[0].Doubt = Ambiguous
			ends = append(ends, End{other, Ambiguous})
		}
	}
	return ends
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
