package study

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config/schema"
)

// Evidence is what the plans have shown of one field.
type evidence struct {
	inPlace, replaced, suspected bool // the outcomes of its changes

	betweenValues []outcome
	transitions   map[schema.Transition][]outcome // between known primitives

	confirmed  bool // it was planned between two known values
	unfinished bool // a trial was cut short
	declared   bool // it forces a replacement even when created, so whatever its values
	created    bool // the older SDK planned to create it with a value, so it would have been seen declared
	inert      bool
	pinned     bool // the provider planned nothing without it

	ignores    schema.Differences
	zeroNoOps  int // plans between absence and the zero value that changed nothing
	absent     cty.Value
	varies     bool // absent is not all that it was planned as when absent
	removed    bool // it was seen to go back to absent
	filledIn   bool // when absent it was unknown
	knownEarly bool

	restless      bool // it is planned anew even with no edit
	filledChanges int  // plans that added or removed a block with its example, and changed it
}

func (f *field) note(o outcome) {
	f.inPlace = f.inPlace || o == inPlace
	f.replaced = f.replaced || o == replaced
	f.suspected = f.suspected || o == suspected
	f.unfinished = f.unfinished || o == untried
}

func (f *field) recordValues(o outcome) {
	f.betweenValues = append(f.betweenValues, o)
	f.recordCount(o)
	f.noteIgnored(schema.Anything, o)
}

func (f *field) recordCount(o outcome) {
	f.note(o)
	f.confirmed = f.confirmed || o == inPlace || o == replaced
}

func (f *field) recordPresence(o outcome) {
	f.recordCount(o)
	f.noteIgnored(schema.Absence, o)
}

func (f *field) recordAbsence(o outcome) {
	// Removing a computed argument can leave it unknown, which is no edit to it.
	if o != inPlace || !f.computed {
		f.note(o)
	}
	f.noteIgnored(schema.Absence, o)
}

// recordUnknown heeds only a replacement: a provider that decides by the values
// often assumes the worst of an unknown one.
func (f *field) recordUnknown(o outcome) {
	if o != inPlace {
		f.note(o)
	}
}

func (f *field) recordZero(o outcome) {
	switch {
	case o == noOp:
		f.zeroNoOps++
	case o != replaced && f.replaced:
		f.ignores |= schema.Zero // at least it is no certain replacement
	}
}

func (f *field) recordFilled(o outcome) {
	f.recordCount(o)
	if o == inPlace || o == replaced {
		f.filledChanges++
	}
	if f.filledChanges == 2 {
		f.ignores &^= schema.Absence
	}
}

// ignoring records a trial of a difference that the provider may ignore.
func ignoring(kind schema.Differences) func(*field, outcome) {
	return func(f *field, o outcome) {
		if o == untried {
			o = unchanged
		}
		f.noteIgnored(kind, o)
	}
}

func (f *field) noteIgnored(kind schema.Differences, o outcome) {
	if o == unchanged || o == noOp {
		f.ignores |= kind
	}
}

// isAbsent reports whether a configuration has the object around f, but not f.
func (f *field) isAbsent(config cty.Value) bool {
	values := f.in(config)
	return len(values) == 1 && (values[0].IsNull() || f.IsBlock && schema.IsZero(values[0]))
}

func (s *study) observeCreation(config cty.Value, c *change) {
	for _, f := range s.fields {
		if !f.isAbsent(config) {
			f.declared = f.declared || slices.ContainsFunc(c.forcing, f.overlaps)
			f.created = f.created || c.legacy && slices.ContainsFunc(f.in(c.planned), isFilled)
			continue
		}
		for _, v := range f.in(c.planned) {
			f.filledIn = f.filledIn || !v.IsKnown()
			f.knownEarly = f.knownEarly || v.IsKnown() && (!v.IsNull() || !c.legacy)
			s.observeAbsent(f, v)
		}
	}
}

// isFilled allows for unknown parts, as in a block with computed members.
func isFilled(v cty.Value) bool { return v.IsKnown() && !schema.IsZero(v) }

func (s *study) observeAbsent(f *field, v cty.Value) {
	switch {
	case f.absent == cty.NilVal:
		f.absent = v
	case s.legacy && schema.IsZero(v) && schema.IsZero(f.absent):
		if v.IsNull() {
			f.absent = v
		}
	case !v.RawEquals(f.absent):
		f.varies = true
	}
}

// observeRemovals notes what becomes of the computed arguments that a plan leaves out.
func (s *study) observeRemovals(base, head cty.Value, c *change) {
	for _, f := range s.fields {
		if f.computed && f.isAbsent(head) && !f.isAbsent(base) {
			for _, v := range f.in(c.planned) {
				f.removed = true
				s.observeAbsent(f, v)
			}
		}
	}
}

// conclude turns the evidence on everything in f into facts, and reports
// whether all its arguments change in place.
func (s *study) conclude(f *field) (allInPlace bool) {
	allInPlace = true
	for _, m := range f.members {
		membersInPlace := s.conclude(m)
		m.Computed = m.Computed || m.IsBlock && m.filledIn
		m.KnownAtPlan = m.computed && m.knownEarly
		if !m.settable() {
			continue
		}
		m.Replaces, m.Default, m.Ignores = s.replacement(m, membersInPlace), s.defaultOf(m), s.ignores(m)
		m.Inert = m.inert
		if m.Block == nil && (m.replaced || m.suspected) && m.Switch == "" && !isConditional(s.name, m) && agreed(m.betweenValues) == schema.Never {
			m.Edited = schema.Never
		}
		m.ZeroIsAbsent = m.zeroNoOps == 2
		allInPlace = allInPlace && membersInPlace && (m.Replaces == schema.Never || m.WriteOnly || m.required && m.single)
	}
	return allInPlace
}

func (s *study) replacement(f *field, membersInPlace bool) schema.Replacement {
	alwaysReplaced := f.confirmed && f.replaced && !f.inPlace
	// Any member that replaces can make a set's object another one.
	suspect := f.replaced || f.suspected || f.Nesting == schema.SetOf && !membersInPlace
	switch {
	case isConditional(s.name, f) || f.Switch != "":
	case alwaysReplaced && (f.declared || isUnconditional(s.name, f) || !s.legacy && !f.unfinished):
		return schema.Always
	case suspect:
	case f.inert, f.confirmed && !f.unfinished, f.created && !f.declared:
		return schema.Never
	case s.size >= hugeType && s.legacy && f.outermost().isCalm():
		return schema.Never
	}
	return schema.Sometimes
}

// isCalm reports whether a block was created, and nothing in it was seen to force a replacement.
func (f *field) isCalm() bool {
	return f.created && !f.declared && !f.replaced && !f.suspected
}

func (s *study) defaultOf(f *field) cty.Value {
	switch {
	case f.absent == cty.NilVal || f.varies || f.pinned || !f.absent.IsWhollyKnown() || f.Type.HasDynamicTypes() && !f.absent.IsNull():
		return cty.NilVal
	case f.computed && (s.legacy || !f.removed):
		// It keeps its last value when it is removed.
		return cty.NilVal
	case f.Block != nil && schema.IsZero(f.absent):
		return f.holding(nil)
	case !f.absent.IsNull() && holdsDummy(f.absent.GoString()):
		return cty.NilVal
	}
	return f.absent
}

func (s *study) ignores(f *field) schema.Differences {
	switch {
	case f.WriteOnly || f.ignores&schema.Anything != 0:
		return schema.Anything
	case s.legacy && !f.required && f.Block == nil && (f.absent == cty.NilVal || f.absent.IsNull() || f.computed):
		// What the state holds for an absent argument depends on how the
		// provider reads the resource, which no plan shows.
		return f.ignores | schema.Zero
	}
	return f.ignores
}
