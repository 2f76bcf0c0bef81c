package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
)

// A Choice is an unknown that picks among things in the source: the branches of
// a conditional, the keys of a map, or the files that fit a name.
type Choice struct {
	// Subject is the unknown.
	Subject cty.Value
	// Options holds its values that pick something, in the order in which they were met.
	Options []Option
	// Named is what the subject is, where it is one named thing, such as the workspace. It is zero otherwise.
	Named unknowns.Unknown

	key       string
	isInput   bool
	isEarlier bool // it is among [Options.EarlierChoices]
}

// An Option is a value that picks something at one place.
type Option struct {
	Value cty.Value
	Among Among
	Range hcl.Range
	// Required says that a value which picks nothing is an error there.
	Required bool
}

func newChoice(key string, subject cty.Value) *Choice {
	c := &Choice{Subject: subject, key: key, isInput: isInput(subject)}
	// One that an evaluator has made is a variable or the workspace.
	if t := TermOf(subject); t.op == opNamed && len(t.unknowns) == 1 && (t.isItself || t.ev != nil) {
		c.Named = t.unknowns[0]
	}
	return c
}

// Split returns what is taken for granted in each case that the choice adds. Unless
// the subject is a condition, the last case is that it has none of the options' values.
func (c *Choice) Split(under Chosen) (cases []Chosen) {
	isEarly := c.isEarlier || c.isInput
	others := chosen{excluded: slices.Clone(under[c.key].excluded), isEarly: isEarly}
	for _, o := range c.Options {
		if !others.excludes(o.Value) {
			others.excluded = append(others.excluded, o.Value)
			cases = append(cases, under.with(c.key, chosen{value: o.Value, isEarly: isEarly}))
		}
	}
	if len(cases) == 0 || c.Options[0].Among == Branches {
		return cases
	}
	return append(cases, under.with(c.key, others))
}

// IsListed reports whether a case of the choice gives its subject a value.
func (c *Choice) IsListed(in Chosen) bool { return in[c.key].value != cty.NilVal }

// maxOptions bounds those of one choice, far above the number that anyone plans.
const maxOptions = 2000

// Choices returns all that were met so far. Their subjects are detached, so goroutines can share them.
func (c *Chooser) Choices() []*Choice {
	all := c.choices(func(fork) bool { return true })
	for _, choice := range all {
		choice.Subject = Detach(choice.Subject)
		choice.isEarlier = true
	}
	return all
}

// choices returns those of which some fork is wanted, inner ones before those that they decide.
func (c *Chooser) choices(wanted func(fork) bool) (all []*Choice) {
	byKey := map[string]*Choice{}
	for _, k := range c.forks {
		if !wanted(k) {
			continue
		}
		if key := c.keyOfFork(k); key != "" && byKey[key] == nil {
			byKey[key] = newChoice(key, k.subject)
			all = append(all, byKey[key])
		}
	}
	if all == nil {
		return nil
	}
	for _, k := range c.forks {
		if choice := byKey[c.keyOfFork(k)]; choice != nil && len(choice.Options) < maxOptions {
			for _, v := range k.values() {
				choice.add(Option{v, k.among, k.at, k.required})
			}
		}
	}
	return all
}

func (c *Choice) add(o Option) {
	isKnown := func(other Option) bool { return other.Required == o.Required && other.Value.RawEquals(o.Value) }
	if len(c.Options) < maxOptions && !slices.ContainsFunc(c.Options, isKnown) {
		c.Options = append(c.Options, o)
	}
}

// Choices returns all that were met so far, those of [Options.EarlierChoices] first.
func (ev *Evaluator) Choices() []*Choice {
	return slices.Concat(ev.EarlierChoices, ev.chooser.Choices())
}

// ChoicesBetween returns the choices that some values of two revisions hang on, each
// with the options of both. It leaves out those that may be known only after apply.
func ChoicesBetween(base, head *Evaluator, values []cty.Value) (all []*Choice) {
	if !base.HasChoices() && !head.HasChoices() {
		return nil
	}
	reached, named := termsIn(values)
	keys := map[string]bool{}
	for _, ev := range []*Evaluator{base, head} {
		for _, c := range ev.EarlierChoices {
			keys[c.key] = keys[c.key] || slices.ContainsFunc(Sources(c.Subject), named.holdsAny)
		}
		for _, k := range ev.chooser.forks {
			if _, isReached := reached[TermOf(narrowed(k.subject))]; isReached {
				keys[ev.chooser.keyOfFork(k)] = true
			}
		}
	}
	among := func(ev *Evaluator) []*Choice {
		earlier := slices.DeleteFunc(slices.Clone(ev.EarlierChoices), func(c *Choice) bool { return !keys[c.key] })
		return append(earlier, ev.chooser.choices(func(k fork) bool { return keys[ev.chooser.keyOfFork(k)] })...)
	}
	before, after := among(base), among(head)
	for _, c := range slices.Concat(before, after) {
		isOther := func(other *Choice) bool { return other.key != c.key }
		old, now := slices.DeleteFunc(slices.Clone(before), isOther), slices.DeleteFunc(slices.Clone(after), isOther)
		isShared := len(old) > 0 && len(now) > 0 && TermOf(old[0].Subject).sum() == TermOf(now[0].Subject).sum()
		if keys[c.key] && (isShared || c.isInput) {
			all = append(all, joined(slices.Concat(old, now)))
		}
		keys[c.key] = false
	}
	return all
}

// HasChoices reports whether an unknown has picked anything so far.
func (ev *Evaluator) HasChoices() bool { return len(ev.EarlierChoices)+len(ev.chooser.forks) > 0 }

func joined(choices []*Choice) *Choice {
	all := &Choice{Subject: choices[0].Subject, key: choices[0].key}
	for _, c := range choices {
		all.isInput = all.isInput || c.isInput
		all.isEarlier = all.isEarlier || c.isEarlier
		for _, o := range c.Options {
			all.add(o)
		}
	}
	return all
}

// isInput reports whether v is made only of what is given to a run, and so is known to its plan.
func isInput(v cty.Value) bool {
	is := true
	isOther := func(u unknowns.Unknown) bool {
		return !slices.Contains([]unknowns.Kind{unknowns.Variable, unknowns.Workspace, unknowns.Environment, unknowns.Command}, u.Kind)
	}
	s := search{found: func(t *Term, _ addrs.Path, _ bool) {
		is = is && t.op == opNamed && t.origins == nil && t.unknowns != nil && !slices.ContainsFunc(t.unknowns, isOther)
	}}
	s.value(v, true)
	return is
}

// unknownNames is a set of unknowns, whatever their places.
type unknownNames map[[2]string]bool

func (n unknownNames) holdsAny(s Source) bool {
	return slices.ContainsFunc(s.Unknowns, func(u unknowns.Unknown) bool { return n[[2]string{string(u.Kind), u.Name}] })
}

// termsIn returns the terms that some values are made of, also through the
// arguments of data sources and unresolved modules, and the unknowns that those name.
func termsIn(values []cty.Value) (map[*Term]bool, unknownNames) {
	named := unknownNames{}
	entered := map[*Instance]bool{}
	var s search
	s.found = func(t *Term, _ addrs.Path, _ bool) {
		for _, u := range t.unknowns {
			named[[2]string{string(u.Kind), u.Name}] = true
		}
		if in := t.attribute.Instance; in != nil && in.Object.Kind != addrs.Resource && !entered[in] {
			entered[in] = true
			s.value(cty.ObjectVal(in.Arguments()), true)
		}
	}
	for _, v := range values {
		s.value(v, true)
	}
	return s.seen, named
}

// HasFailed reports whether a value has met an error that nothing caught.
func (ev *Evaluator) HasFailed() bool { return len(ev.failed) > 0 }

// FindsNothing reports whether the evaluation has failed for want of a key or a file, at a
// place where another evaluation of the same root had an unknown pick among such things.
func (ev *Evaluator) FindsNothing(general *Evaluator, among ...Among) bool {
	return slices.ContainsFunc(ev.failed, func(at hcl.Range) bool {
		here := slices.DeleteFunc(slices.Clone(general.chooser.forks), func(k fork) bool { return k.at != at })
		if len(here) == 0 || slices.ContainsFunc(here, func(k fork) bool { return !k.sure || !slices.Contains(among, k.among) }) {
			return false
		}
		return len(here[0].values()) > 0
	})
}

// OneOf returns an unknown that stands for any of some values, which a subject picks among.
func OneOf(subject cty.Value, values ...cty.Value) cty.Value {
	marks := cty.ValueMarks{}
	for _, v := range values {
		_, deep := v.UnmarkDeep()
		maps.Copy(marks, withoutTerms(deep))
	}
	t := &Term{op: opCall, name: "one of", operands: []cty.Value{subject}, later: func() []cty.Value { return values }}
	return cty.DynamicVal.Mark(t).WithMarks(marks)
}
