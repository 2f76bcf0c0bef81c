package system

import (
	"fmt"
	"math"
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

// unknownMark stands on both sides of each unknown in a spelling.
const unknownMark = "\x00"

// spelling returns what a value is compared by: its text, with a word for each
// unknown part. It is not fit to print.
func spelling(v cty.Value) string {
	if s, ok := Known(v); ok {
		return strings.TrimSuffix(s, ".") // as a DNS name may end
	}
	var b strings.Builder
	for _, part := range eval.Parts(v) {
		s, isKnown := Known(part)
		term := eval.TermOf(part)
		switch in := term.Attribute().Instance; {
		case isKnown:
			b.WriteString(s)
		case term == nil:
			return ""
		case in != nil && in.Addr.Kind == addrs.Data && len(in.Arguments()) == 0:
			// The account or the region, which the roots of a system are taken to share.
			b.WriteString(unknownMark + in.Addr.Type + term.Attribute().Path.String() + unknownMark)
		default:
			fmt.Fprintf(&b, "%s%p%[1]s", unknownMark, term)
		}
	}
	return b.String()
}

var identitySuffix = regexp.MustCompile(`(^|[._])(name|id|identifier|arn|url|self_link)s?$`)

// subject returns what an argument names: "db_subnet_group" for db_subnet_group_name.
func subject(argument string) string {
	stem := identitySuffix.ReplaceAllString(strings.ToLower(argument), "")
	return stem[strings.LastIndex(stem, ".")+1:]
}

// Identifies reports whether an argument holds the thing's own name.
func (it *Thing) Identifies(argument string) bool {
	return slices.Contains(it.Identity, argument) || argument == "name" || argument == "identifier" || argument == "metadata.name" ||
		!strings.Contains(argument, ".") && !strings.HasSuffix(argument, "s") && strings.HasSuffix(it.TypeName, "_"+subject(argument)) && it.PlaceRole(argument) == tables.Card
}

// register lets others find a thing by its names, and a declared one by its type and tags.
func (s *System) register(it *Thing) {
	for _, l := range it.Leaves {
		if !it.Identifies(l.Argument) || l.Value.IsKnown() && l.Value.Type() != cty.String {
			continue
		}
		key := spelling(l.Value)
		if others := s.named[key]; key != "" && (len(others) == 0 || others[len(others)-1] != it) {
			s.named[key] = append(others, it)
		}
	}
	if !it.IsDeclared() {
		return
	}
	for _, label := range it.entriesOf(it.Labels) {
		s.tagged[label] = append(s.tagged[label], it)
	}
	s.byType[it.TypeName] = append(s.byType[it.TypeName], it)
	for _, l := range it.tags() {
		key := tag{it.TypeName, l.Argument, spelling(l.Value)}
		s.tagged[key] = append(s.tagged[key], it)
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
	if l.Value.IsKnown() && l.Value.Type() != cty.String {
		return nil
	}
	written := spelling(l.Value)
	candidates := s.named[written]
	if candidates == nil {
		return s.byPath(it, l.Value, written)
	}
	own, noun, role := it.Identifies(l.Argument), subject(l.Argument), it.PlaceRole(l.Argument)
	ends := best(it, candidates, func(other *Thing) int {
		switch {
		case own && it.IsManaged() && it.Extends(other) && !other.IsBox():
			return 1
		case own:
			return 0
		case role != tables.Card && other.Is == role:
			return max(1, other.fit(noun))
		case len(candidates) == 1 && it.mayConfigure(other, l.Argument, written):
			return 1
		}
		return other.fit(noun)
	})
	if ends != nil {
		return s.declared(ends)
	}
	return s.byPath(it, l.Value, written)
}

// mayConfigure reports whether a setting for a program is taken to name a thing. Far
// from the reader, a plain word such as "test" is more likely to mean something else.
func (it *Thing) mayConfigure(other *Thing, argument, name string) bool {
	isNear := other.Root == it.Root && !it.IsModule()
	return freeForm(argument) && !other.IsBox() && (isNear || other.Is != tables.Support && strings.ContainsAny(name, "-_.") && other.Group != "")
}

// declared puts in the place of each data source what it stands for.
func (s *System) declared(ends []End) (found []End) {
	for _, e := range ends {
		found = append(found, e.Through(s.StandsFor(e.To))...)
	}
	return found
}

// byPath finds names in a value such as an ARN or projects/p/topics/t.
func (s *System) byPath(it *Thing, v cty.Value, written string) (ends []End) {
	if m, ok := mentionIn(it, v); ok {
		return s.declared(best(it, s.named[m.name()], m.fit))
	}
	segments := strings.FieldsFunc(written, func(r rune) bool { return r == '/' || r == ':' })
	for i, segment := range segments {
		ends = append(ends, best(it, s.named[segment], func(other *Thing) (score int) {
			if other.scope != "" && slices.Contains(segments, "projects") && !slices.Contains(segments, other.scope) {
				return 0
			}
			// A project is only where the thing that is named lies.
			if other.Is == tables.Scope && i < len(segments)-1 {
				return 0
			}
			for _, noun := range segments[max(0, i-4):i] {
				score = max(score, other.fit(noun))
			}
			return score
		})...)
	}
	return s.declared(ends)
}

// best returns the candidates with the highest positive score. Of equals it takes
// those in the reader's scope, region and account, then resources before data sources,
// then those in its root or the nearest one, then the nearest in the tree of modules.
func best(reader *Thing, candidates []*Thing, score func(*Thing) int) []End {
	return ranked(reader, candidates, score, func(other *Thing) int { return sharedStart(reader.Addr.Module, other.Addr.Module) })
}

// ranked is best with another way to decide last.
func ranked(reader *Thing, candidates []*Thing, score, last func(*Thing) int) (ends []End) {
	var highest []int
	for _, other := range candidates {
		points := score(other)
		if other == reader || points == 0 {
			continue
		}
		rank := []int{
			points, oneIf(other.scope == reader.scope), oneIf(other.region == reader.region), oneIf(other.account == reader.account),
			oneIf(other.IsDeclared()), reader.Root.nearness(other.Root), last(other),
		}
		switch order := slices.Compare(rank, highest); {
		case order > 0:
			highest, ends = rank, []End{{To: other}}
		case order == 0 && other.IsDeclared():
			ends[0].Doubt = Ambiguous
			ends = append(ends, End{other, Ambiguous})
		}
	}
	return ends
}

// nearness is highest for the root itself, and then grows with the directories that two roots lie in together.
func (r *Root) nearness(other *Root) int {
	switch {
	case r == other:
		return math.MaxInt
	case r == nil || other == nil:
		return 0
	}
	return sharedStart(strings.Split(r.Name, "/"), strings.Split(other.Name, "/"))
}

func sharedStart[T comparable](a, b []T) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
