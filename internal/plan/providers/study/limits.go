package study

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config/schema"
)

// Values that next to no argument with limits allows.
const (
	excessiveLength = 4100
	excessiveNumber = 987654
)

// findLimits has the provider validate excessive values, and reads its limits
// from the complaints. The older SDK does not look at the value of an argument
// that conflicts with another, so those are tried again, apart.
func (s *study) findLimits() {
	pending := filter(s.attributes, func(f *field) bool { return f.elementType() == cty.String || f.elementType() == cty.Number })
	batch := pending
	const rounds = 4
	for round := 0; round < rounds && len(batch) > 0; round++ {
		excessive := settings{}
		for _, f := range batch {
			excessive[f] = f.holdingText(strings.Repeat("a", excessiveLength))
		}
		complaints := s.complaintsAbout(excessive)
		pending = filter(pending, func(f *field) bool {
			return !slices.Contains(batch, f) || slices.ContainsFunc(complaints[f], combination().MatchString)
		})
		s.confirmLimits(excessive, complaints)
		batch = compatible(pending)
	}
}

// confirmLimits keeps a limit only where it is all that the provider objects
// to, since an argument may be allowed to meet any one of several rules.
func (s *study) confirmLimits(excessive settings, complaints map[*field][]string) {
	claimed, borderline := map[*field]schema.Limits{}, maps.Clone(excessive)
	for f := range excessive {
		if len(complaints[f]) != 1 || combination().MatchString(complaints[f][0]) {
			continue
		}
		limits := limitsIn(complaints[f][0])
		switch {
		case len(limits.Choices) > 0 && f.elementType() == cty.Number:
			f.Limits = limits
		case len(limits.Choices) > 0:
			claimed[f], borderline[f] = limits, f.holdingText(inOtherCase(limits.Choices))
		case limits.MaxLength > 0 && f.elementType() == cty.String:
			claimed[f], borderline[f] = limits, f.holdingText(strings.Repeat("a", limits.MaxLength+1))
		}
	}
	if len(claimed) == 0 {
		return
	}
	complaints = s.complaintsAbout(borderline)
	for f, limits := range claimed {
		limits.AnyCase = len(limits.Choices) > 0 && len(complaints[f]) == 0
		if len(limits.Choices) > 0 || len(complaints[f]) == 1 {
			f.Limits = limits
		}
	}
}

func (s *study) complaintsAbout(given settings) map[*field][]string {
	complaints, _ := s.provider.validate(s.resource, s.configuration(given)) // then no limit is known
	byField := map[*field][]string{}
	for _, c := range complaints {
		f := s.subject(c)
		byField[f] = append(byField[f], c.text)
	}
	return byField
}

// compatible returns as many of the fields as may be set together.
func compatible(fields []*field) (chosen []*field) {
	for _, f := range fields {
		if !slices.ContainsFunc(chosen, func(other *field) bool { return slices.Contains(f.conflicts, other) }) {
			chosen = append(chosen, f)
		}
	}
	return chosen
}

var (
	lengthRange = lazyRegexp(`(?i)length of \S+ to be in the range \((\d+) - (\d+)\)|length must be between (\d+) and (\d+)|between (\d+) and (\d+) (?:\w+ )?characters`)
	longest     = lazyRegexp(`(?i)length must be at most (\d+)|(?:longer than|greater than|more than|exceed|up to) (\d+) characters`)
)

// limitsIn reads the limits that a complaint states.
func limitsIn(complaint string) (limits schema.Limits) {
	if m := oneOf().FindStringSubmatch(complaint); m != nil {
		if isWhole := !strings.ContainsAny(strings.ReplaceAll(m[1], `\"`, ""), `[\`); isWhole {
			limits.Choices = choicesIn(m[1])
		}
	} else if n := numbersIn(lengthRange().FindStringSubmatch(complaint)); len(n) == 2 {
		limits.MinLength, limits.MaxLength = n[0], n[1]
	} else if n := numbersIn(longest().FindStringSubmatch(complaint)); len(n) == 1 {
		limits.MaxLength = n[0]
	}
	if limits.MaxLength >= excessiveLength {
		return schema.Limits{} // the complaint has another cause
	}
	if limits.MinLength == 1 {
		limits.MinLength = 0 // the older SDK takes an empty string for none
	}
	return limits
}

func numbersIn(match []string) (numbers []int) {
	for _, group := range match {
		if n, err := strconv.Atoi(group); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// inOtherCase returns one of the choices in a letter case that none of them has, if there is one.
func inOtherCase(choices []string) string {
	for _, choice := range choices {
		for _, other := range []string{strings.ToUpper(choice), strings.ToLower(choice)} {
			if !slices.Contains(choices, other) {
				return other
			}
		}
	}
	return choices[0]
}

// elementType returns the type of the elements of a list or a set, and else f's own.
func (f *field) elementType() cty.Type {
	if f.Type.IsListType() || f.Type.IsSetType() {
		return f.Type.ElementType()
	}
	return f.Type
}

// holdingText returns a value of f that is or holds the text, or else an excessive number.
func (f *field) holdingText(text string) cty.Value {
	return samples{texts: []string{text}, numbers: []int64{excessiveNumber}}.value(f.Type, 0)
}
