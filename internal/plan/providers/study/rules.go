package study

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/refgraph/refgraph/internal/config/schema"
)

// tryRules looks for what decides where an argument only sometimes replaces
// the resource: another argument, a number's direction, or the two values.
func (s *study) tryRules() {
	for _, group := range s.groups {
		for _, f := range group {
			if s.legacy && f.replaced && (f.inPlace || !f.declared) && !isUnconditional(s.name, f) {
				f.Switch = s.findSwitch(f, group)
			}
			switch {
			case f.Switch != "" || !f.inPlace:
			case f.Type == cty.Number && (f.replaced || f.ignores&schema.Anything != 0):
				s.tryDirections(f, group)
			case f.hasFewValues() && f.replaced:
				s.repeatTransitions(f)
			}
		}
	}
}

// outcome plans one change of one field, beside the settings of a context.
func (s *study) outcome(f *field, before, after cty.Value, context settings) outcome {
	result := untried
	t := trial{
		values:  func(*field) (cty.Value, cty.Value) { return before, after },
		record:  func(_ *field, o outcome) { result = o },
		context: context,
	}
	_ = s.attempt(t, []*field{f}) // which leaves it untried
	return result
}

// sampled returns settings that give each field its first sample, which is true for a bool.
func sampled(fields []*field) settings {
	given := settings{}
	for _, f := range fields {
		given[f] = f.sample(0)
	}
	return given
}

func isSwitch(f *field) bool { return f.Type == cty.Bool }

// findSwitch returns the name of the argument that alone makes a change of f replace the resource, or "".
func (s *study) findSwitch(f *field, group []*field) string {
	candidates := filter(group, func(b *field) bool { return b != f && b.depth == 1 && isSwitch(b) && !b.required && !b.computed })
	replacesWith := func(on []*field) bool { return s.outcome(f, f.sample(0), f.sample(1), sampled(on)) == replaced }
	if len(candidates) == 0 || replacesWith(nil) || !replacesWith(candidates) {
		return ""
	}
	for len(candidates) > 1 {
		half := len(candidates) / 2
		if replacesWith(candidates[:half]) {
			candidates = candidates[:half]
		} else {
			candidates = candidates[half:]
		}
	}
	edits := [][2]cty.Value{{f.sample(0), f.sample(1)}, {f.sample(1), f.sample(0)}}
	if null := cty.NullVal(f.Type); !f.required && !f.computed {
		edits = append(edits, [2]cty.Value{null, f.sample(0)}, [2]cty.Value{f.sample(0), null})
	}
	allOthers := sampled(filter(group, func(other *field) bool { return other != candidates[0] && !slices.Contains(f.conflicts, other) }))
	for _, edit := range edits {
		if s.outcome(f, edit[0], edit[1], sampled(candidates)) != replaced || s.outcome(f, edit[0], edit[1], allOthers) != inPlace {
			return ""
		}
	}
	return candidates[0].name
}

// tryDirections makes a number larger and smaller, alone and with the other arguments set.
func (s *study) tryDirections(f *field, group []*field) {
	pairs := [][2]int64{{10, 20}, {100, 1000}}
	if f.closed {
		pairs = [][2]int64{{slices.Min(f.numbers), slices.Max(f.numbers)}}
	}
	switchesOff := sampled(group)
	for _, b := range filter(group, isSwitch) {
		switchesOff[b] = cty.False
	}
	for _, context := range []settings{nil, sampled(group), switchesOff} {
		for _, pair := range pairs {
			small, large := cty.NumberIntVal(pair[0]), cty.NumberIntVal(pair[1])
			s.outcome(f, small, large, context)
			s.outcome(f, large, small, context)
		}
	}
	var growing, shrinking []outcome
	for t, outcomes := range f.transitions {
		before, _ := strconv.ParseFloat(t[0], 64) // they were made from numbers
		after, _ := strconv.ParseFloat(t[1], 64)
		if after > before {
			growing = append(growing, outcomes...)
		} else {
			shrinking = append(shrinking, outcomes...)
		}
	}
	// Where a listed rule never replaced, the trials have missed what it looks at.
	if isConditional(s.name, f) && !slices.Contains(slices.Concat(growing, shrinking), replaced) {
		return
	}
	if up, down := agreed(growing), agreed(shrinking); up != down && (up == schema.Never || down == schema.Never) {
		f.Growing, f.Shrinking = up, down
	}
}

// agreed returns what all the outcomes say, or zero.
func agreed(outcomes []outcome) schema.Replacement {
	switch {
	case len(outcomes) < 2 || slices.Min(outcomes) != slices.Max(outcomes):
	case outcomes[0] == inPlace:
		return schema.Never
	case outcomes[0] == replaced:
		return schema.Always
	}
	return 0
}

// hasFewValues reports whether a field takes a bool or one of some strings.
func (f *field) hasFewValues() bool {
	return f.Type == cty.Bool || f.Type == cty.String && f.closed
}

func (f *field) noteTransition(before, after cty.Value, o outcome) {
	t, ok := schema.Between(before, after)
	if !ok || strings.EqualFold(t[0], t[1]) { // a respelling is no valid choice
		return
	}
	if f.transitions == nil {
		f.transitions = map[schema.Transition][]outcome{}
	}
	f.transitions[t] = append(f.transitions[t], o)
}

// repeatTransitions repeats the changes between few values with no other argument set, to
// tell a rule about those values from one about their neighbours'. It keeps what they
// did provided that the values alone decide: no change both replaced and updated.
func (s *study) repeatTransitions(f *field) {
	var replacing, updating []schema.Transition
	for _, t := range slices.SortedFunc(maps.Keys(f.transitions), func(a, b schema.Transition) int { return slices.Compare(a[:], b[:]) }) {
		before, _ := convert.Convert(cty.StringVal(t[0]), f.Type) // they were made from this type
		after, _ := convert.Convert(cty.StringVal(t[1]), f.Type)
		if s.outcome(f, before, after, nil) == untried {
			continue
		}
		outcomes := f.transitions[t]
		switch {
		case slices.Contains(outcomes, replaced) && slices.Contains(outcomes, inPlace):
			return
		case agreed(outcomes) == schema.Always:
			replacing = append(replacing, t)
		case agreed(outcomes) == schema.Never:
			updating = append(updating, t)
		}
	}
	if len(replacing) > 0 && len(updating) > 0 {
		f.Replacing, f.InPlace = replacing, updating
	}
}
