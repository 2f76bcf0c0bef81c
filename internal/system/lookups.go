package system

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// StandsFor returns what a link to a thing means. A data source stands for the
// things of any root that it looks up, or as a document for those that it
// mentions. One that finds nothing here stands for itself, if a table has its type.
func (s *System) StandsFor(it *Thing) []End {
	if it.Addr.Kind != addrs.Data {
		return []End{{To: it}}
	}
	ends, seen := s.found[it]
	if !seen {
		s.found[it] = nil // what it looks for may read it in turn
		ends = s.lookUp(it)
		s.found[it] = ends
	}
	return ends
}

// A question is equal for data sources that ask the same, in any root.
type question struct {
	typ, arguments string
	whereabouts
}

func (s *System) lookUp(source *Thing) (ends []End) {
	s.connect(source)
	if strings.HasSuffix(source.TypeName, "_document") {
		for _, l := range source.Links {
			ends = append(ends, l.End)
		}
		return ends
	}
	if ends = s.matches(source); ends != nil || source.Group == "" || source.Group == Helpers {
		return ends
	}
	key := question{source.TypeName, eval.Identity(cty.ObjectVal(source.Instance.Arguments())), source.whereabouts}
	if s.elsewhere[key] == nil {
		s.elsewhere[key] = source
	}
	return []End{{To: s.elsewhere[key]}}
}

var pluralType = regexp.MustCompile(`(_ids|s)$`)

// matches returns the things that a data source's name, id, tags and filters find.
func (s *System) matches(source *Thing) []End {
	typ, isList := source.TypeName, false
	if s.byType[typ] == nil {
		typ, isList = pluralType.ReplaceAllString(typ, ""), true
	}
	if s.byType[typ] == nil {
		return nil
	}
	criteria := criteriaOf(source, typ)
	verdicts := map[*Thing]verdict{}
	ends := ranked(source, s.candidates(source, typ, criteria), func(other *Thing) int {
		if other.TypeName == typ && other.IsDeclared() {
			verdicts[other] = s.judgeAll(source, other, criteria)
		}
		return int(verdicts[other])
	}, func(other *Thing) int { return oneIf(!isList) * sharedStart(source.Addr.Module, other.Addr.Module) })
	for i, e := range ends {
		if isList {
			ends[i].Doubt = Sure
		}
		if verdicts[e.To] == mayMatch {
			ends[i].Doubt = max(ends[i].Doubt, Possible)
		}
	}
	return ends
}

// A criterion asks that an argument have one of some values.
type criterion struct {
	argument string
	leaves   []Leaf
	// byID and byName say that it asks for the thing's own id or name.
	byID, byName bool
}

func (c criterion) isTag() bool { return strings.HasPrefix(c.argument, "tags.") }

func criteriaOf(source *Thing, typ string) (criteria []criterion) {
	places := map[string]int{}
	for _, l := range source.Leaves {
		switch l.Argument {
		case "filter.name":
			continue
		case "filter.values":
			l.Argument = filteredArgument(source.Values("filter.name", l.Block))
		}
		if _, seen := places[l.Argument]; !seen {
			places[l.Argument] = len(criteria)
			c, noun := criterion{argument: l.Argument}, subject(l.Argument)
			if !c.isTag() {
				isOwn := noun == "" && !strings.Contains(l.Argument, ".") || strings.HasSuffix(typ, "_"+noun)
				c.byID = isOwn && idSuffix.MatchString(l.Argument)
				c.byName = !c.byID && (isOwn || source.Identifies(l.Argument))
			}
			criteria = append(criteria, c)
		}
		c := &criteria[places[l.Argument]]
		c.leaves = append(c.leaves, l)
	}
	return criteria
}

var idSuffix = regexp.MustCompile(`(^|_)(id|arn|url|self_link)s?$`)

// filteredArgument returns the argument that a filter such as tag:Name or attachment.vpc-id asks about.
func filteredArgument(names []cty.Value) string {
	if len(names) != 1 {
		return "filter"
	}
	name, _ := Known(names[0])
	if key, isTag := strings.CutPrefix(name, "tag:"); isTag {
		return "tags." + key
	}
	return cmp.Or(strings.ReplaceAll(name[strings.LastIndex(name, ".")+1:], "-", "_"), "filter")
}

// candidates returns the things that are worth judging, from an index where a criterion allows.
func (s *System) candidates(source *Thing, typ string, criteria []criterion) (things []*Thing) {
	for _, c := range criteria {
		hasPattern := slices.ContainsFunc(c.leaves, func(l Leaf) bool { return strings.ContainsAny(spelling(l.Value), "*?") })
		if hasPattern || !c.byID && !c.byName && !c.isTag() {
			continue
		}
		for _, l := range c.leaves {
			things = slices.Concat(things, s.named[spelling(l.Value)], s.tagged[tag{typ, c.argument, spelling(l.Value)}])
			if c.byID {
				for _, e := range s.targets(source, l) {
					things = append(things, e.To)
				}
			}
		}
		slices.SortFunc(things, (*Thing).Compare)
		return slices.Compact(things)
	}
	return s.byType[typ]
}

// A tag is a key of the index of tags.
type tag struct{ typ, argument, value string }

// tags returns the thing's own, and those that its provider gives it, as leaves of "tags".
func (it *Thing) tags() (leaves []Leaf) {
	for _, l := range it.Leaves {
		if strings.HasPrefix(l.Argument, "tags.") {
			leaves = append(leaves, l)
		}
	}
	if it.Provider == nil {
		return leaves
	}
	for _, l := range it.Provider.Leaves {
		argument, isTag := strings.CutPrefix(l.Argument, "default_tags.")
		if isTag && !slices.ContainsFunc(leaves, func(own Leaf) bool { return own.Argument == argument }) {
			leaves = append(leaves, Leaf{Argument: argument, Value: l.Value})
		}
	}
	return leaves
}

// A verdict says whether a thing meets a criterion.
type verdict int

const (
	fails verdict = iota
	mayMatch
	matches
	unstated // the configuration does not have the argument, as with a state
)

// judgeAll requires a match by more than where the thing lies.
func (s *System) judgeAll(source, other *Thing, criteria []criterion) verdict {
	worst, isPicked := matches, false
	for _, c := range criteria {
		found := s.judge(source, other, c)
		isSpecific := c.byID || c.byName || c.isTag()
		if found == fails || isSpecific && found != matches {
			return fails
		}
		isPicked = isPicked || found == matches && (isSpecific || !whereArgument.MatchString(c.argument))
		worst = min(worst, found)
	}
	if !isPicked {
		return fails
	}
	return worst
}

var whereArgument = regexp.MustCompile(`^(project|region|zone|location|resource_group_name|metadata\.namespace)$`)

func (s *System) judge(source, other *Thing, c criterion) verdict {
	theirs := other.Leaves
	if c.isTag() {
		theirs = other.tags()
	}
	theirs = slices.DeleteFunc(slices.Clone(theirs), func(l Leaf) bool {
		isOwnName := (c.byName || c.byID) && other.Identifies(l.Argument)
		return l.Argument != c.argument && !isOwnName
	})
	found := fails
	for _, wanted := range c.leaves {
		if c.byID && slices.ContainsFunc(s.targets(source, wanted), func(e End) bool { return e.To == other }) {
			return matches
		}
		if len(theirs) == 0 && other.Holder != nil {
			// The data source names the holder, or where that lies.
			isHolders := slices.ContainsFunc(other.Holder.Leaves, func(l Leaf) bool { return spelling(l.Value) == spelling(wanted.Value) })
			if isHolders {
				found = max(found, matches)
			}
		} else if len(theirs) == 0 {
			found = max(found, judgeUnset(other, wanted))
		}
		for _, l := range theirs {
			found = max(found, s.judgeValue(source, wanted, other, l))
		}
	}
	return found
}

// judgeUnset takes a bool that is not set to be false.
func judgeUnset(other *Thing, wanted Leaf) verdict {
	value, isKnown := Known(wanted.Value)
	switch {
	case !isKnown:
		return mayMatch
	case value == "true" && other.Instance != nil && other.Instance.Schema().Field(wanted.Argument) != nil, value == "true" && strings.HasPrefix(wanted.Argument, "default"):
		return fails
	}
	return unstated
}

func (s *System) judgeValue(source *Thing, wanted Leaf, other *Thing, l Leaf) verdict {
	pattern, value := spelling(wanted.Value), spelling(l.Value)
	if pattern == value || fitsWildcards(pattern, value) {
		return matches
	}
	if other.Ignores(l.Argument) || other.Identifies(l.Argument) {
		return fails
	}
	ours, theirs := s.targets(source, wanted), s.targets(other, l)
	isShared := slices.ContainsFunc(ours, func(e End) bool {
		return slices.ContainsFunc(theirs, func(their End) bool { return their.To == e.To })
	})
	isDeclared := func(e End) bool { return e.To.IsDeclared() }
	switch {
	case isShared:
		return matches
	case wanted.Value.IsKnown() && l.Value.IsKnown(), slices.ContainsFunc(ours, isDeclared) && slices.ContainsFunc(theirs, isDeclared):
		return fails
	}
	return mayMatch
}

// fitsWildcards reports whether a filter's value has * or ?, and fits some text.
func fitsWildcards(pattern, text string) bool {
	if !strings.ContainsAny(pattern, "*?") {
		return false
	}
	plain := strings.NewReplacer("/", "\x01", "[", "\x02", `\`, "\x03")
	fits, _ := path.Match(plain.Replace(pattern), plain.Replace(text))
	return fits
}
