package system

import (
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// A Link runs from an argument to the thing that it names.
type Link struct {
	From *Thing
	End
	Argument string
	Block    int
	// Explained says that the link is part of a relation, or a policy's mention.
	// It then says neither where a thing lies nor what it uses.
	Explained bool
}

// An End is a thing that links lead to.
type End struct {
	To    *Thing
	Doubt Doubt
}

// A Doubt says how sure a link is.
type Doubt uint8

// The levels, the surest first.
const (
	Sure      Doubt = iota
	Possible        // it is there or not
	Ambiguous       // it is one of several, of which an unknown value picks some
)

func (d Doubt) onlyIf(holds bool) Doubt {
	if holds {
		return d
	}
	return Sure
}

var (
	// noLink matches the arguments that only describe, or hold a script.
	noLink = argumentsLike(`(^|\.)(\w*tags?|tags_all|tag_specifications|\w*labels|annotations|description|comment|\w*user_data\w*|custom_data|metadata_startup_script)(\.|$)`)
	// policy matches those that say who may do what.
	policy = regexp.MustCompile(`^(policy|assume_role_policy|access_policies)$`)
	// freeForm matches those whose keys the user chooses, for a program to read.
	freeForm = argumentsLike(`(^|\.)(environment|environment_variables?|env|app_settings|set|values)(\.|$)`)
)

// argumentsLike returns a test of arguments' names, of which thousands of instances share a few.
func argumentsLike(pattern string) func(argument string) bool {
	return memo.Func(regexp.MustCompile(pattern).MatchString)
}

// connect finds a thing's links.
func (s *System) connect(it *Thing) {
	if it.connected || it.Group == Helpers {
		return
	}
	it.connected = true
	it.Cluster = s.clusterOf(it)
	s.linkSelected(it)
	for _, l := range it.Leaves {
		if it.Ignores(l.Argument) || it.Addr.Kind == addrs.Data && l.Argument == "filter.name" {
			continue
		}
		for _, member := range membersOf(l) {
			for _, e := range Merge(s.targets(it, member), s.inDocument(it, member)...) {
				if e.To != it {
					it.link(l, e)
				}
			}
		}
	}
}

// membersOf returns the members of a set that is unknown only because some of them are, and else the leaf itself.
func membersOf(l Leaf) []Leaf {
	if l.Value.IsKnown() || !l.Value.Type().IsSetType() || !l.Value.Type().ElementType().IsPrimitiveType() {
		return []Leaf{l}
	}
	var set Thing
	for _, member := range eval.Elements(l.Value) {
		for mark := range member.Marks() {
			if _, isChosen := mark.(*eval.Proviso); isChosen {
				return []Leaf{l}
			}
		}
		set.addLeaves(l.Argument, l.Block, member)
	}
	return set.Leaves
}

func (it *Thing) link(l Leaf, e End) {
	found := &Link{From: it, End: e, Argument: l.Argument, Block: l.Block, Explained: policy.MatchString(l.Argument)}
	it.Links = append(it.Links, found)
	if it.Addr.Kind != addrs.Data {
		e.To.Readers = append(e.To.Readers, found)
	}
}

// Ignores reports whether an argument can hold no link.
func (it *Thing) Ignores(argument string) bool {
	isExcepted := slices.ContainsFunc(it.Keep, func(kept string) bool { return Within(argument, kept) })
	return noLink(argument) && !isExcepted || slices.ContainsFunc(it.Ignore, func(ignored string) bool { return Within(argument, ignored) })
}

// Named returns the things that one value in a thing's argument names.
func (s *System) Named(it *Thing, argument string, v cty.Value) []End {
	return s.targets(it, Leaf{Argument: argument, Value: v})
}

// targets returns the things that a leaf names.
func (s *System) targets(it *Thing, l Leaf) []End {
	role := it.PlaceRole(l.Argument)
	ends := s.byName(it, l)
	if len(ends) > 0 && role != tables.Card {
		return ends
	}
	ends = append(ends, s.byReads(l)...)
	if len(ends) == 0 && role == tables.Card && !policy.MatchString(l.Argument) && it.Addr.Kind != addrs.Data {
		if named := s.writtenOutside(it, l); named != nil {
			return []End{{To: named}}
		}
	}
	if role == tables.Card || slices.ContainsFunc(ends, func(e End) bool { return e.To.IsBox() }) {
		return ends
	}
	if box := s.boxElsewhere(it, l, role); box != nil {
		return []End{{To: box}}
	}
	return ends
}

// byReads returns the things whose attributes are in an unknown value.
func (s *System) byReads(l Leaf) (ends []End) {
	reads, uncertain := readsOf(l.Value), map[*eval.Instance]bool{}
	for _, read := range reads {
		if !read.Certain && !helperType.MatchString(read.Instance.Addr.Type) {
			uncertain[read.Instance] = true
		}
	}
	for _, read := range reads {
		level := Sure
		if !read.Certain {
			level = Doubt(min(len(uncertain), int(Ambiguous)))
		}
		for _, e := range s.StandsFor(s.ThingOf(read.Instance)) {
			e.Doubt = max(level, e.Doubt)
			if further := slices.Concat(s.through(e.To, read), e.To.nestedAt(read.Path)); further != nil {
				ends = append(ends, e.Through(further)...)
			} else {
				ends = append(ends, e)
			}
		}
	}
	return ends
}

// through returns what is named by an argument that a data source reads back from a
// resource, as where one root leaves an id in a parameter for another. It returns nil for any other attribute.
func (s *System) through(it *Thing, read eval.Read) (ends []End) {
	if len(read.Path) == 0 || read.Instance == it.Instance || !it.IsDeclared() || s.passing[it] {
		return nil
	}
	s.passing[it] = true
	defer delete(s.passing, it)
	for _, l := range it.Leaves {
		if read.Path[0] == addrs.Step(addrs.Name(l.Argument)) && !it.Identifies(l.Argument) {
			ends = append(ends, s.byReads(l)...)
		}
	}
	return ends
}

// nestedAt returns the things that a path into a resource's blocks may mean.
func (it *Thing) nestedAt(path addrs.Path) (ends []End) {
	if len(path) == 0 {
		return nil
	}
	if name, _ := path[0].(addrs.Name); it.Inline[string(name)] == "" {
		return nil
	}
	for _, l := range it.Readers {
		if l.From.Holder == it {
			ends = Merge(ends, End{To: l.From})
		}
	}
	for i := range ends {
		ends[i].Doubt = Ambiguous.onlyIf(len(ends) > 1)
	}
	return ends
}

// IsFreeForm reports whether the user chooses an argument's keys, for a program to read.
func IsFreeForm(argument string) bool { return freeForm(argument) }
