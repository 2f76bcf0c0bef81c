package architecture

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
// names an item whose type the argument, or the rest of the value, speaks of.

// identity returns what a value is compared by: its text or its term, or nil.
func identity(v cty.Value) any {
	if term := eval.TermOf(v); term != nil {
		return term
	}
	if s, _ := known(v); s != "" && v.Type() == cty.String {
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

// identifies reports whether an argument holds the item's own name.
func (it *item) identifies(argument string) bool {
	return slices.Contains(it.Identity, argument) || argument == "name" || argument == "identifier" || argument == "metadata.name" ||
		!strings.Contains(argument, ".") && !strings.HasSuffix(argument, "s") && strings.HasSuffix(it.typ, "_"+subject(argument)) && placeRole(it, argument) == tables.Card
}

// register lets others find an item by its names.
func (b *builder) register(it *item) {
	for _, l := range it.leaves {
		if key := identity(l.value); key != nil && it.identifies(l.argument) && !slices.Contains(b.named[key], it) {
			b.named[key] = append(b.named[key], it)
		}
	}
}

// fit returns how many last words a noun and the item's type have in common.
func (it *item) fit(noun string) (words int) {
	if slices.ContainsFunc(it.Called, func(word string) bool {
		return strings.HasSuffix("_"+strings.TrimSuffix(noun, "s"), "_"+strings.TrimSuffix(word, "s"))
	}) {
		words = 1
	}
	a, b := strings.Split(strings.TrimSuffix(noun, "s"), "_"), strings.Split(strings.TrimSuffix(it.typ, "s"), "_")
	common := 0
	for common < min(len(a), len(b)) && a[len(a)-1-common] == b[len(b)-1-common] {
		common++
	}
	return max(words, common)
}

// extends reports whether the item's type starts with the whole of another's.
func (it *item) extends(other *item) bool {
	return other.typ != "" && strings.HasPrefix(it.typ, other.typ+"_")
}

// byName returns the items that a leaf names by value.
func (b *builder) byName(it *item, l leaf) []end {
	own, noun, candidates := it.identifies(l.argument), subject(l.argument), b.named[identity(l.value)]
	ends := best(it, candidates, func(other *item) int {
		switch {
		case own && it.addr.Kind == addrs.Data:
			return count(other.typ == it.typ && other.isManaged())
		case own && it.extends(other) && !other.isBox():
			return 1
		case own:
			return 0
		case len(candidates) == 1 && !other.isBox() && freeForm.MatchString(l.argument):
			return 1
		}
		return other.fit(noun)
	})
	if ends != nil {
		return ends
	}
	return b.byPath(it, l)
}

// byPath finds names in a value such as an ARN or projects/p/topics/t.
func (b *builder) byPath(it *item, l leaf) (ends []end) {
	var segments []any
	for _, part := range eval.Parts(l.value) {
		s, ok := known(part)
		if !ok {
			segments = append(segments, identity(part))
		}
		for segment := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '/' || r == ':' }) {
			segments = append(segments, segment)
		}
	}
	for i, segment := range segments {
		ends = append(ends, best(it, b.named[segment], func(other *item) (score int) {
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

// scope returns the identity of the item's project or resource group, or nil.
func (it *item) scope() any {
	for _, l := range it.leaves {
		if l.argument == "project" || l.argument == "resource_group_name" {
			return identity(l.value)
		}
	}
	return nil
}

func (it *item) region() any {
	if values := it.values("region", anyBlock); len(values) == 1 {
		return identity(values[0])
	}
	return nil
}

// best returns the candidates with the highest positive score. Of equals it
// takes those in the reader's scope and region, then resources before data sources, then
// the nearest in the tree of modules.
func best(reader *item, candidates []*item, score func(*item) int) (ends []end) {
	var highest []int
	for _, other := range candidates {
		points := score(other)
		if other == reader || points == 0 {
			continue
		}
		rank := []int{points, count(other.scope() == reader.scope()), count(other.region() == reader.region()), count(other.isManaged()), 0}
		for near := &rank[len(rank)-1]; *near < min(len(reader.addr.Module), len(other.addr.Module)) && reader.addr.Module[*near] == other.addr.Module[*near]; {
			*near++
		}
		switch order := slices.Compare(rank, highest); {
		case order > 0:
			highest, ends = rank, []end{{to: other}}
		case order == 0 && other.isManaged():
			ends[0].doubt = ambiguous
			ends = append(ends, end{other, ambiguous})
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
