package plan

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
)

// narrowTo puts what some cases do in the place of the plan's possible changes. The cases must cover every run.
func (p *Plan) narrowTo(cases []choiceCase) {
	p.narrowChanges(cases)
	inSome := func(has func(*Plan) bool) bool {
		return slices.ContainsFunc(cases, func(c choiceCase) bool { return c.Base == nil || has(c.Plan) })
	}
	isInNone := func(m *Change) bool {
		overlaps := func(other *Change) bool { return other.Address.Overlaps(m.Address) }
		return !inSome(func(c *Plan) bool { return slices.ContainsFunc(slices.Concat(c.Modules, c.Providers), overlaps) })
	}
	p.Modules = slices.DeleteFunc(p.Modules, isInNone)
	p.Providers = slices.DeleteFunc(p.Providers, isInNone)
	for i, o := range p.Outputs {
		p.Outputs[i].Changed = o.Changed && inSome(func(c *Plan) bool {
			return slices.ContainsFunc(c.Outputs, func(other Output) bool { return other.Name == o.Name && other.Changed })
		})
	}
	for _, c := range cases {
		for _, d := range c.Diagnostics {
			if !slices.Contains(p.Diagnostics, d) {
				p.Diagnostics = append(p.Diagnostics, d)
			}
		}
	}
}

// An action is what tells the changes of a plan apart.
type action struct {
	address string
	Action
}

func actionOf(c *Change) action { return action{c.Address.String(), c.Action} }

func (p *Plan) narrowChanges(cases []choiceCase) {
	isDecided := map[string]bool{}
	for _, in := range p.Instances {
		isDecided[in.Addr.String()] = in.Certain && in.Change == nil
	}
	general := map[action]*Change{}
	var kept []*Change
	for _, c := range p.Changes {
		general[actionOf(c)] = c
		if c.Certain {
			isDecided[c.Address.String()] = true
			kept = append(kept, c)
		}
	}
	var added []Planned
	for _, u := range unitedChanges(cases, isDecided) {
		if c := general[actionOf(&u.Change)]; c != nil && u.cases == len(cases) {
			u.trim(c)
			kept = append(kept, c)
			continue
		}
		c := u.possible(p)
		kept = append(kept, c)
		if c.After != nil {
			added = append(added, Planned{Instance: c.After, Prior: c.Before, Change: c, Values: u.values})
		}
	}
	slices.SortStableFunc(kept, compareChanges)
	p.Changes = kept
	p.relist(added)
}

// relist makes the instances agree with the changes, of which some are those of added instances.
func (p *Plan) relist(added []Planned) {
	isKept := map[*Change]bool{}
	for _, c := range p.Changes {
		isKept[c] = true
	}
	isAdded := map[string]bool{}
	for _, in := range added {
		isAdded[in.Addr.String()] = true
	}
	for _, in := range p.Instances {
		switch {
		case isKept[in.Change]:
		case isAdded[in.Addr.String()]:
			continue
		default:
			in.Change = nil
		}
		added = append(added, in)
	}
	slices.SortStableFunc(added, func(a, b Planned) int { return a.Addr.Compare(b.Addr) })
	p.Instances = added
}

// A united is one action, as all the cases that have it do.
type united struct {
	Change
	values   map[string]cty.Value
	cases    int
	subjects []cty.Value
}

// unitedChanges takes an update and a replacement of one instance for a replacement.
func unitedChanges(cases []choiceCase, isDecided map[string]bool) (all []*united) {
	byAction := map[action]*united{}
	for _, from := range cases {
		values := map[*Change]map[string]cty.Value{}
		for _, in := range from.Instances {
			values[in.Change] = in.Values
		}
		for _, c := range from.Changes {
			key := actionOf(c)
			if key.Action == Replace || key.Action == Move {
				key.Action = Update
			}
			switch u := byAction[key]; {
			case isDecided[key.address]:
			case u == nil:
				byAction[key] = &united{Change: *c, values: maps.Clone(values[c]), cases: 1, subjects: slices.Clone(from.subjects)}
				byAction[key].Arguments = slices.Clone(c.Arguments)
				all = append(all, byAction[key])
			default:
				u.add(c, values[c], from.subjects)
			}
		}
	}
	return all
}

var gravity = map[Action]int{Update: 1, Replace: 2}

func (u *united) add(c *Change, values map[string]cty.Value, subjects []cty.Value) {
	u.cases++
	u.subjects = append(u.subjects, subjects...)
	arguments, named := u.Arguments, slices.Concat(u.Unknowns, c.Unknowns)
	if gravity[c.Action] > gravity[u.Action] {
		u.Change = *c
	}
	u.Unknowns = named
	either := func(a, b cty.Value) cty.Value {
		if eval.Same(a, b) && sameSensitivity(a, b) {
			return a
		}
		return eval.OneOf(cty.TupleVal(subjects), a, b)
	}
	for _, a := range c.Arguments {
		i := slices.IndexFunc(arguments, func(other Argument) bool { return slices.Equal(other.Path, a.Path) })
		if i < 0 {
			arguments = append(arguments, a)
			continue
		}
		arguments[i].Before = either(arguments[i].Before, a.Before)
		arguments[i].After = either(arguments[i].After, a.After)
		arguments[i].Replaces = max(arguments[i].Replaces, a.Replaces)
	}
	u.Arguments = arguments
	for _, name := range namesIn(u.values, values) {
		u.values[name] = either(valueIn(u.values, name), valueIn(values, name))
	}
}

// trim takes from a change that every case has the arguments that none changes.
func (u *united) trim(c *Change) {
	if c.Before == nil || c.After == nil {
		return
	}
	c.Arguments = slices.DeleteFunc(c.Arguments, func(a Argument) bool {
		return !slices.ContainsFunc(u.Arguments, func(other Argument) bool { return other.Path[0] == a.Path[0] })
	})
}

// possible returns the action as one that hangs on the unknowns that choose.
func (u *united) possible(general *Plan) *Change {
	c := &u.Change
	c.Certain = false
	c.SurelyChanges = false
	for i := range c.Arguments {
		c.Arguments[i].Certain = false
	}
	for _, in := range []*eval.Instance{c.Before, c.After} {
		if in != nil {
			in.Certain = false
		}
	}
	sources := eval.Sources(cty.TupleVal(u.subjects))
	c.Unknowns = unknowns.Distinct(slices.Concat(c.Unknowns, general.planner.between(sources, sources).unknowns))
	return c
}
