package study

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// An update is what one plan in place did to the computed attributes that its
// configuration left out.
type update struct {
	edited  []*field // outermost arguments
	kept    map[*field]bool
	unknown map[*field]bool // some of those that were not kept
	bare    bool            // no other optional argument was set
}

func (u *update) loses(attribute *field) bool {
	kept, seen := u.kept[attribute]
	return seen && !kept
}

// observeEffects notes a plan that does not replace the resource.
func (s *study) observeEffects(base, head cty.Value, c *change, edited []*field, bare bool) {
	u := &update{kept: map[*field]bool{}, unknown: map[*field]bool{}, bare: bare}
	for _, f := range edited {
		if !slices.Contains(u.edited, f.outermost()) {
			u.edited = append(u.edited, f.outermost())
		}
	}
	for _, f := range s.fields {
		if f.computed && f.isAbsent(base) && f.isAbsent(head) {
			u.kept[f] = !f.changedBy(c)
			u.unknown[f] = slices.ContainsFunc(f.in(c.planned), func(v cty.Value) bool { return !v.IsKnown() })
		}
	}
	s.updates = append(s.updates, u)
}

// isLabels reports whether providers derive attributes from an argument in nearly every type that has it.
func isLabels(f *field) bool {
	return f.depth == 1 && f.Type.IsMapType() && (f.name == "tags" || f.name == "labels" || f.name == "annotations")
}

// tryEffects edits only arguments that change in place, to see which computed
// attributes are then planned anew: with all other arguments set and every switch
// on, and with none set, which leaves out those that the provider may compute.
func (s *study) tryEffects() {
	for _, group := range s.groups {
		calm := filter(group, func(f *field) bool { return f.inPlace && !f.replaced && !f.suspected })
		labels := filter(calm, isLabels)
		switches := filter(calm, isSwitch)
		others := filter(calm, func(f *field) bool { return !isSwitch(f) && !isLabels(f) })
		forward, back := between(0, 1), between(1, 0)
		for _, fields := range [][]*field{labels, switches, others} {
			s.findCauses(forward, fields, sampled(group))
		}
		switches = filter(switches, func(f *field) bool { return !f.computed })
		others = filter(others, func(f *field) bool { return !f.computed })
		s.findCauses(forward, labels, nil)
		s.findCauses(back, slices.Concat(others, switches), nil)
		if len(switches) > 0 && slices.ContainsFunc(group, func(f *field) bool { return f.computed && !isInherited(f) }) {
			s.findCauses(forward, others, sampled(switches))
		}
	}
}

// isInherited reports whether an argument is one that the provider's configuration fills in.
func isInherited(f *field) bool {
	return f.path == "region" || f.path == "project" || f.path == "tags_all"
}

// findCauses edits the fields, and then ever fewer of them while some attribute is not kept.
func (s *study) findCauses(t trial, fields []*field, context settings) {
	t = trial{values: t.values, record: func(*field, outcome) {}, context: context}
	seen := len(s.updates)
	if len(fields) == 0 || s.attempt(t, fields) != nil || len(s.updates) == seen {
		return
	}
	u := s.updates[seen]
	// The newer SDK recomputes the same attributes for nearly every edit.
	if !s.legacy || len(u.edited) < 2 || !s.losesForAnEdit(u, t, fields) {
		return
	}
	firstHalf := u.edited[:len(u.edited)/2]
	s.findCauses(t, filter(fields, func(f *field) bool { return slices.Contains(firstHalf, f.outermost()) }), context)
	s.findCauses(t, filter(fields, func(f *field) bool { return !slices.Contains(firstHalf, f.outermost()) }), context)
}

// losesForAnEdit reports whether an update loses an attribute that a plan with no
// edit keeps. The made-up state makes some unknown in every plan.
func (s *study) losesForAnEdit(u *update, t trial, fields []*field) bool {
	lost := filter(s.fields, func(f *field) bool { return u.loses(f) && !f.restless })
	if slices.ContainsFunc(lost, s.wasKept) {
		return true
	}
	if len(lost) == 0 {
		return false
	}
	before, _ := t.settings(fields)
	idle, err := s.idle(s.configuration(before))
	if err != nil {
		return false
	}
	for _, f := range lost {
		f.restless = f.changedBy(idle)
	}
	return slices.ContainsFunc(lost, func(f *field) bool { return !f.restless })
}

func (s *study) wasKept(attribute *field) bool {
	return slices.ContainsFunc(s.updates, func(u *update) bool { return u.kept[attribute] })
}

// concludeEffects gives each outermost argument the attributes that it may recompute.
func (s *study) concludeEffects() {
	attributes := filter(s.fields, func(f *field) bool { return !f.restless && s.wasKept(f) })
	for _, attribute := range attributes {
		attribute.Kept = true
		attribute.Stable = !slices.ContainsFunc(s.updates, func(u *update) bool { return u.loses(attribute) })
	}
	for _, argument := range s.root.members {
		updates := filter(s.updates, func(u *update) bool { return slices.Contains(u.edited, argument) })
		argument.EffectsKnown = len(updates) > 0
		if !argument.EffectsKnown {
			continue
		}
		for _, attribute := range attributes {
			// Readers assume nothing of two arguments that the provider may compute, as few plans have just one.
			untold := argument.computed && attribute.settable() || attribute == argument
			switch {
			case untold:
			case argument.Block == nil && surelyRecomputes(updates, attribute):
				argument.Recomputes = append(argument.Recomputes, attribute.path)
			case s.mayRecompute(argument, updates, attribute):
				argument.MayRecompute = append(argument.MayRecompute, attribute.path)
			}
		}
	}
}

// surelyRecomputes reports whether every one of an argument's updates made an
// attribute unknown, and one of them set nothing else.
func surelyRecomputes(updates []*update, attribute *field) bool {
	return !slices.ContainsFunc(updates, func(u *update) bool { return !u.unknown[attribute] }) &&
		slices.ContainsFunc(updates, func(u *update) bool { return u.bare && len(u.edited) == 1 })
}

// mayRecompute is false only where some update of the argument kept the
// attribute, and each that lost it also edited another argument that is a cause by itself.
func (s *study) mayRecompute(argument *field, updates []*update, attribute *field) bool {
	var causes []*field
	for _, u := range s.updates {
		if len(u.edited) == 1 && u.loses(attribute) {
			causes = append(causes, u.edited[0])
		}
	}
	isUnexplained := func(u *update) bool {
		return u.loses(attribute) && !slices.ContainsFunc(u.edited, func(f *field) bool { return slices.Contains(causes, f) })
	}
	return slices.Contains(causes, argument) || slices.ContainsFunc(updates, isUnexplained) ||
		!slices.ContainsFunc(updates, func(u *update) bool { return u.kept[attribute] })
}
