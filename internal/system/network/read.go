package network

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// Doubts names what leaves something only possible.
type doubts []system.Unknown

func (d doubts) with(more ...doubts) doubts {
	for _, other := range more {
		if len(d) == 0 {
			d = other
		} else if len(other) > 0 {
			d = slices.Concat(d, other)
		}
	}
	return d
}

// A value is a part of a thing's arguments. With doubts, it may not be there.
type value struct {
	cty.Value
	of       *system.Thing
	argument string
	doubts   doubts
}

// whole returns all of a thing's arguments.
func whole(it *system.Thing) value {
	if it.Instance == nil {
		return value{Value: cty.EmptyObjectVal, of: it}
	}
	return value{Value: cty.ObjectVal(it.Instance.Arguments()), of: it}
}

func (v value) text() (string, bool) { return system.Known(v.Value) }

func (v value) unknowns() doubts { return v.of.UnknownsIn(v.argument, v.Value) }

// members returns a value's elements, or else the value. Of a list that is partly
// unknown it gives the known elements, and an unknown for the rest.
func (v value) members() (all []value) {
	for _, element := range eval.Elements(v.Value) {
		member := value{element, v.of, v.argument, v.doubts}
		for _, proviso := range eval.Provisos(element) {
			member.doubts = member.doubts.with(v.of.UnknownsIn(v.argument, proviso.On))
		}
		if text, known := member.text(); !known || text != "" {
			all = append(all, member)
		}
	}
	return all
}

// at returns the members of an argument below v. An unknown stands for all that is in it.
func (v value) at(argument string) []value {
	dotted, key, hasKey := strings.Cut(strings.TrimSuffix(argument, "]"), "[")
	names := strings.Split(dotted, ".")
	if hasKey {
		names = append(names, key)
	}
	found := []value{v}
	for _, name := range names {
		var next []value
		for _, outer := range found {
			plain, marks := outer.Unmark()
			if !plain.IsKnown() {
				next = append(next, outer)
				continue
			}
			inner := value{cty.NilVal, outer.of, strings.TrimPrefix(outer.argument+"."+name, "."), outer.doubts}
			if plain.Type().IsObjectType() && plain.Type().HasAttribute(name) {
				inner.Value = plain.GetAttr(name).WithMarks(marks)
			} else if plain.Type().IsMapType() && plain.HasIndex(cty.StringVal(name)).True() {
				inner.Value = plain.Index(cty.StringVal(name)).WithMarks(marks)
			}
			next = append(next, inner.members()...)
		}
		found = next
	}
	return found
}

// read returns the values of some references. An argument is looked for in a nested block, and then in its resource.
func (v value) read(references ...tables.Reference) (all []value) {
	for _, reference := range references {
		path, argument := reference.Split()
		switch {
		case reference == "":
		case path != "":
			for _, there := range v.follow(path) {
				if argument == "" {
					all = append(all, there)
				} else {
					all = append(all, there.at(argument)...)
				}
			}
		default:
			found := v.at(argument)
			if len(found) == 0 && v.argument != "" {
				found = whole(v.of).at(argument)
			}
			all = append(all, found...)
		}
	}
	return all
}

// follow returns the arguments of the things that a path leads to.
func (v value) follow(path tables.Path) (all []value) {
	for _, e := range v.of.Follow(system.AnyBlock, path) {
		there := whole(e.To)
		there.doubts = doubtsOf(e, v.of)
		all = append(all, there)
	}
	return all
}

// doubtsOf names what leaves it open whether a thing leads to an end.
func doubtsOf(e system.End, from *system.Thing) doubts {
	if e.Doubt == system.Sure {
		return nil
	}
	if named := e.To.UnknownsOfExistence(); len(named) > 0 {
		return named
	}
	for _, l := range slices.Concat(from.Links, e.To.Links) {
		if l.Doubt != system.Sure && (l.To == e.To || l.To == from) {
			return l.From.UnknownsIn(l.Argument, cty.TupleVal(l.From.Values(l.Argument, system.AnyBlock)))
		}
	}
	return from.UnknownsIn("links", cty.EmptyTupleVal)
}

// isSet is the pattern that fits any value.
const isSet = "?*"

// holds reports whether a condition may hold, and names what leaves that open. A nil one does not hold.
func (v value) holds(c *tables.Condition) (bool, doubts) {
	if c == nil {
		return false, nil
	}
	var all doubts
	for _, reference := range slices.Sorted(maps.Keys(c.When)) {
		fits, open := v.fits(reference, c.When[reference])
		if !fits {
			return false, nil
		}
		all = all.with(open)
	}
	for _, reference := range slices.Sorted(maps.Keys(c.Unless)) {
		fits, open := v.fits(reference, c.Unless[reference])
		if fits && open == nil {
			return false, nil
		}
		all = all.with(open)
	}
	return true, all
}

// fits reports whether some value of a reference may fit some patterns.
func (v value) fits(reference tables.Reference, patterns string) (fits bool, open doubts) {
	found := v.read(reference)
	if len(found) == 0 {
		return tables.Matches(patterns, ""), nil
	}
	for _, one := range found {
		text, known := one.text()
		isThere := one.IsKnown() || one.isSurelySet()
		switch {
		case patterns == isSet && isThere, known && tables.Matches(strings.ToLower(patterns), strings.ToLower(text)):
			if one.doubts == nil {
				return true, nil
			}
			open = open.with(one.doubts)
		case !one.IsKnown():
			open = open.with(one.doubts, one.unknowns())
		}
	}
	return open != nil, open
}

// isSurelySet reports whether an unknown is an attribute of something, which is there whatever it is.
func (v value) isSurelySet() bool {
	return slices.ContainsFunc(eval.Reads(v.Value), func(r eval.Read) bool { return r.Certain })
}

// identity is equal for two ways to read one thing.
func (v value) identity() string {
	if read, ok := eval.ReadOf(v.Value); ok {
		return read.Instance.Evaluator().Name + ":" + read.Instance.Addr.String() + read.Path.String()
	}
	return eval.Identity(v.Value)
}

// shown returns a value as it may be printed, with ${…} for what is not known.
func (v value) shown() string {
	if eval.Hidden(v.Value) {
		return "(sensitive)"
	}
	var b strings.Builder
	for _, part := range eval.Parts(v.Value) {
		if written, known := system.Known(part); known && eval.Showable(part) {
			b.WriteString(written)
		} else if origins := eval.Origins(part); len(origins) > 0 {
			b.WriteString("${" + text.Some(origins, 1, "") + "}")
		} else {
			b.WriteString("(unknown)")
		}
	}
	return b.String()
}
