package study

import (
	"errors"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config/schema"
)

// runTrials gathers the evidence, the most needed first. It fails where the
// provider plans no configuration of the type.
func (s *study) runTrials() error {
	s.findSamples()
	s.findLimits()
	if err := s.findBase(); err != nil {
		return err
	}
	if !s.legacy && s.size > slowType {
		s.budget = min(s.budget, slowPlans)
	}
	s.findGroups()
	s.runAll(between(1, 0))
	// A replacement can hide that another field forces it too.
	for _, group := range s.groups {
		s.run(between(0, 1), filter(group, func(f *field) bool { return !f.replaced && !f.suspected }))
	}
	s.tryAbsence()
	s.tryBlocks()
	s.tryCollections()
	s.runAll(trial{values: func(f *field) (cty.Value, cty.Value) { return f.sample(0), cty.UnknownVal(f.Type) }, record: (*field).recordUnknown})
	s.tryChoices()
	s.trySpellings()
	s.retryIgnored()
	s.tryAlone()
	s.tryTimeouts()
	s.tryWriteOnly()
	s.tryRules()
	s.tryEffects()
	return nil
}

// between is the trial that goes from one sample to another.
func between(from, to int) trial {
	return trial{values: func(f *field) (cty.Value, cty.Value) { return f.sample(from), f.sample(to) }, record: (*field).recordValues}
}

func skip() (cty.Value, cty.Value) { return cty.NilVal, cty.NilVal }

// findBase makes the least configuration one that the provider plans. It may
// want another choice for a required argument, or one of the optional ones.
func (s *study) findBase() error {
	works := func() error {
		s.sparse = false
		_, err := s.idle(s.configuration(nil))
		if err != nil && !errors.Is(err, errLost) {
			// It may be the made-up state that the provider cannot read.
			s.sparse = true
			_, err = s.idle(s.configuration(nil))
		}
		return err
	}
	err := works()
	if err == nil {
		return nil
	}
	named := namedBy(err)
	outermost := filter(slices.Concat(s.attributes, s.blocks), func(f *field) bool { return f.depth == 1 || f.required || f.parent.required })
	const mostTries = 30
	candidates := slices.Concat(filter(outermost, named), filter(outermost, func(f *field) bool { return !named(f) }))
	for _, f := range candidates[:min(len(candidates), mostTries)] {
		if s.crashes >= mostCrashes {
			break
		}
		required, texts := f.required, f.texts
		f.required = true
		for i := range min(len(texts), 4) {
			f.texts = slices.Concat(texts[i:], texts[:i])
			if works() == nil {
				f.pinned = !required
				return nil
			}
			if !f.closed {
				break
			}
		}
		f.required, f.texts = required, texts
	}
	// A retired type can still be updated, and others ask an API only to create.
	s.crashes = 0
	s.uncreatable = s.root.Block.Field("id") != nil
	if works() == nil {
		return nil
	}
	return err
}

// findGroups runs the first trial, and keeps the fewest groups in which it works.
func (s *study) findGroups() {
	t := between(0, 1)
	found := s.run(t, s.attributes)
	if all := slices.Concat(found...); len(found) > 2 && s.attempt(t, all) == nil {
		found = [][]*field{all}
	}
	for _, group := range found {
		i := slices.IndexFunc(s.groups, func(other []*field) bool { return s.attempt(t, slices.Concat(other, group)) == nil })
		if i < 0 {
			s.groups = append(s.groups, group)
		} else {
			s.groups[i] = slices.Concat(s.groups[i], group)
		}
	}
}

// tryAbsence adds and removes optional arguments.
func (s *study) tryAbsence() {
	// Defaults are first seen here, and a value that equals one is no change.
	for _, group := range s.groups {
		absent := settings{}
		for _, f := range filter(group, func(f *field) bool { return !f.required }) {
			absent[f] = cty.NullVal(f.Type)
		}
		_, _ = s.create(s.configuration(absent)) // the trials below meet the same error
	}
	s.bothWays((*field).recordAbsence, func(f *field) (cty.Value, cty.Value) {
		switch {
		case f.required:
			return skip()
		case f.absent != cty.NilVal && f.absent.RawEquals(f.sample(0)):
			return f.sample(1), cty.NullVal(f.Type)
		}
		return f.sample(0), cty.NullVal(f.Type)
	})
	// The older SDK cannot tell an empty string or collection from none, and rules of the newer may not.
	s.bothWays((*field).recordZero, func(f *field) (cty.Value, cty.Value) {
		switch {
		case f.required || f.computed || f.absent == cty.NilVal || !schema.IsZero(f.absent):
		case !s.legacy && !f.replaced:
		case f.Type == cty.String && s.legacy:
			return cty.StringVal(""), cty.NullVal(f.Type)
		case f.Type.IsCollectionType():
			return collection(f.Type), cty.NullVal(f.Type)
		}
		return skip()
	})
}

func (s *study) bothWays(record func(*field, outcome), values func(*field) (cty.Value, cty.Value)) {
	s.runAll(trial{values: values, record: record})
	s.runAll(trial{values: func(f *field) (cty.Value, cty.Value) {
		a, b := values(f)
		return b, a
	}, record: record})
}

// tryBlocks adds and removes objects, a level at a time.
func (s *study) tryBlocks() {
	for depth := 1; ; depth++ {
		level := filter(s.blocks, func(f *field) bool { return f.depth == depth })
		if len(level) == 0 {
			return
		}
		count := func(from, to cty.Value, record func(*field, outcome), fields []*field) {
			s.run(trial{values: func(*field) (cty.Value, cty.Value) { return from, to }, record: record}, fields)
		}
		optional := filter(level, func(f *field) bool { return !f.required })
		count(cty.Zero, one, (*field).recordPresence, optional)
		count(one, cty.Zero, (*field).recordPresence, optional)
		// A provider that ignores an empty block need not ignore one that says something.
		ignored := filter(optional, func(f *field) bool { return f.ignores&schema.Absence != 0 && !f.computed && f.findExample() })
		count(cty.Zero, filled, (*field).recordFilled, ignored)
		count(filled, cty.Zero, (*field).recordFilled, ignored)
		repeated := filter(level, func(f *field) bool { return !f.single })
		count(one, two, (*field).recordCount, repeated)
		count(two, one, (*field).recordCount, repeated)
	}
}

// findExample reports whether a block has a member that changes in place, and makes it the example.
func (f *field) findExample() bool {
	for _, m := range f.members {
		if m.Block == nil && m.inPlace && !m.replaced && !m.suspected && m.ignores&schema.Anything == 0 {
			isDefault := m.absent != cty.NilVal && m.absent.RawEquals(m.sample(0))
			if isDefault && m.Type == cty.Bool {
				continue // false is as good as absent to the older SDK
			}
			f.example = settings{m: m.sample(0)}
			if isDefault {
				f.example[m] = m.sample(1)
			}
			return true
		}
	}
	return false
}

func (f *field) isTimeouts() bool { return f.path == "timeouts" && f.Nesting == schema.Single }

// tryTimeouts adds the block of timeouts, and edits it. The SDK plans it, and
// treats its members alike.
func (s *study) tryTimeouts() {
	block := s.root.find("timeouts")
	if !block.isTimeouts() || len(block.members) == 0 {
		return
	}
	member := block.members[0]
	block.example = settings{member: member.sample(0)}
	added := s.outcome(block, cty.Zero, filled, nil)
	edited := s.outcome(member, member.sample(0), member.sample(1), nil)
	for _, f := range append([]*field{block}, block.members...) {
		f.recordCount(added)
		f.recordValues(edited)
		f.inert = added == noOp && edited == noOp
		f.absent = cty.NullVal(f.Type)
	}
}

// tryWriteOnly edits the arguments that no state holds. Few providers plan anything for that.
func (s *study) tryWriteOnly() {
	for _, f := range s.writeOnly {
		prior, err := s.create(s.configuration(settings{f: f.sample(0)}))
		if err != nil {
			continue
		}
		if c, err := s.plan(prior, s.configuration(settings{f: f.sample(1)})); err == nil {
			f.inert = !slices.ContainsFunc(c.forcing, f.overlaps) && c.planned.RawEquals(c.prior)
		}
	}
}

// tryCollections grows, shrinks and reorders collections.
func (s *study) tryCollections() {
	pair := func(f *field, a, b int) cty.Value {
		return collection(f.Type, f.value(f.Type.ElementType(), a), f.value(f.Type.ElementType(), b))
	}
	s.bothWays((*field).recordValues, func(f *field) (cty.Value, cty.Value) {
		if !f.Type.IsCollectionType() {
			return skip()
		}
		return f.sample(0), pair(f, 0, 1)
	})
	s.runAll(trial{values: func(f *field) (cty.Value, cty.Value) {
		if !f.Type.IsListType() {
			return skip()
		}
		return pair(f, 0, 1), pair(f, 1, 0)
	}, record: ignoring(schema.Order)})
}

// tryChoices goes between the allowed values of arguments that have few:
// between all, where there are at most five and a rule is known or sought.
func (s *study) tryChoices() {
	const rounds, briefRounds = 20, 3
	for round := range rounds {
		s.runAll(trial{values: func(f *field) (cty.Value, cty.Value) {
			n := len(f.texts)
			hasRule := isConditional(s.name, f) || f.replaced && f.inPlace
			enough := round >= n*(n-1) || round >= briefRounds && !hasRule && !s.thorough || f.declared && !hasRule
			// The first change was the first trial's.
			if !f.closed || n < 3 || round == 0 || enough {
				return skip()
			}
			// First each value to the next, then to the one before, then further.
			from, step := round%n, round/n/2+1
			if round/n%2 == 1 {
				step = n - step
			}
			before, after := f.sample(from), f.sample(from+step)
			if before.RawEquals(after) {
				return skip()
			}
			return before, after
		}, record: (*field).recordValues})
	}
}

// respellings are pairs of strings, made from a sample, that may mean the same.
var respellings = []struct {
	kind schema.Differences
	pair func(string) (before, after string)
}{
	{schema.LetterCase, func(s string) (string, string) {
		if upper := strings.ToUpper(s); upper != s {
			return s, upper
		}
		return s, strings.ToLower(s)
	}},
	{schema.Punctuation, func(s string) (string, string) {
		if strings.ContainsAny(s, "{[") {
			return s, strings.ReplaceAll(s, `":`, `": `)
		}
		return ifPlain(s, s, s+"\n")
	}},
	{schema.Punctuation, func(s string) (string, string) { return ifPlain(s, s, s+".") }},
	{schema.Qualifier, func(s string) (string, string) {
		if m := version().FindStringSubmatch(s); m != nil {
			return m[1] + ".5", m[1]
		}
		return ifPlain(s, selfLink, s)
	}},
	{schema.Qualifier, func(s string) (string, string) { // the last is only for google
		return ifPlain(s, selfLink, selfLink[strings.Index(selfLink, "projects/"):])
	}},
}

var version = lazyRegexp(`^(\d+\.\d+)(\.\d+)?$`)

const selfLink = "https://www.googleapis.com/compute/v1/projects/alpha/global/networks/alpha"

// ifPlain returns a pair only for a sample that has no form to break.
func ifPlain(sample, before, after string) (string, string) {
	if sample != plain[0] {
		return "", ""
	}
	return before, after
}

func (s *study) trySpellings() {
	tried := respellings
	if s.provider.name != "google" {
		tried = tried[:len(tried)-1]
	}
	for _, r := range tried {
		s.runAll(trial{values: func(f *field) (cty.Value, cty.Value) {
			before, after := r.pair(f.texts[0])
			holdsStrings := f.Type == cty.String || f.Type.IsCollectionType() && f.Type.ElementType() == cty.String
			// The newer SDK refuses, even in a plan, what is none of the choices.
			if !holdsStrings || before == after || f.closed && !s.legacy && !f.AnyCase {
				return skip()
			}
			both := samples{texts: []string{before, after}}
			return both.value(f.Type, 0), both.value(f.Type, 1)
		}, record: ignoring(r.kind)})
	}
}

// retryIgnored clears the attributes that were ignored beside one that no valid
// configuration has with them.
func (s *study) retryIgnored() {
	for _, f := range filter(s.attributes, func(f *field) bool { return f.ignores&schema.Anything != 0 && f.conflicts != nil }) {
		for _, group := range filter(s.groups, func(group []*field) bool { return slices.Contains(group, f) }) {
			t, changes := between(0, 1), 0
			t.record = func(g *field, o outcome) {
				if g == f && (o == inPlace || o == replaced) {
					f.recordCount(o)
					changes++
				}
			}
			group = filter(group, func(other *field) bool { return !slices.Contains(f.conflicts, other) })
			if s.attempt(t, group) == nil && s.attempt(trial{values: between(1, 0).values, record: t.record}, group) == nil && changes == 2 {
				f.ignores &^= schema.Anything
			}
		}
	}
}

// tryAlone finds which fields force a replacement where the provider names
// only the block around them: each plan changes one field of each such block.
func (s *study) tryAlone() {
	pending := filter(slices.Concat(s.groups...), func(f *field) bool { return f.suspected && !f.inPlace && !f.confirmed })
	slices.SortStableFunc(pending, func(a, b *field) int { return a.depth - b.depth })
	for len(pending) > 0 && s.budget > 0 {
		var round, later []*field
		for _, f := range pending {
			outermost, _, _ := strings.Cut(f.path, ".")
			if slices.ContainsFunc(round, func(other *field) bool { return other.overlaps(outermost) }) {
				later = append(later, f)
			} else {
				round = append(round, f)
			}
		}
		s.run(between(0, 1), round)
		pending = later
	}
}
