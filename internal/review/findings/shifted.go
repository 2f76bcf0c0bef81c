package findings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/text"
)

// shifts reports the objects whose instances are numbered by their places
// in a list, where the plan hands one the values that another gives up.
func shifts(p *pass) (found []*Finding) {
	first := map[config.Declaration]int{}
	note := func(address addrs.Object, level, index int) {
		d, ok := p.Plan.Head.Tree().Find(plan.CallAt(address, level))
		if known, seen := first[d]; ok && (!seen || index < known) {
			first[d] = index
		}
	}
	for _, changes := range p.byObject(func(c *plan.Change) bool {
		return c.Action != plan.Move && c.Action != plan.Forget && c.Previous == nil
	}) {
		for level := range len(changes[0].Address.Module) + 1 {
			if index, ok := firstShift(changes, level); ok {
				note(changes[0].Address, level, index)
			}
		}
	}
	// An entry that is mixed with its index is found only by the edit.
	for _, c := range p.Plan.Actions {
		if c.Address.Kind != addrs.Resource || len(c.Arguments) == 0 || !slices.ContainsFunc(c.Causes, func(edit *change.Edit) bool { return edit.Shifts }) {
			continue
		}
		for level := range len(c.Address.Module) + 1 {
			step := plan.CallAt(c.Address, level)
			if index, ok := indexOf(step.Key); ok && isResizedByShift(p, step) {
				note(c.Address, level, index)
			}
		}
	}
	for d, index := range first {
		f := aboutKeys(p, d)
		f.Summary = text.Sentencef("%s has its list entries shifted, from index "+strconv.Itoa(index)+" on", d.Name)
		f.Advice = text.Sentencef("Instances take over their neighbours' arguments, so a plan changes or replaces each. " +
			"Add and remove entries only at the end, or key the instances by name with for_each.")
		found = append(found, f)
	}
	slices.SortFunc(found, func(a, b *Finding) int { return a.Object.Compare(b.Object) })
	return found
}

// isResizedByShift reports whether an entry that joins or leaves the middle of a list reaches an object's instances.
func isResizedByShift(p *pass, o addrs.Object) bool {
	return slices.ContainsFunc(p.Reaches(o, p.Plan.Environment), func(r change.Reach) bool {
		return r.Edit.Shifts && r.Direct && slices.Equal(r.Path, addrs.Path{addrs.Shape{}})
	}) && len(p.planned(o.Unkeyed(), plan.Create))+len(p.planned(o.Unkeyed(), plan.Delete)) > 0
}

func indexOf(key addrs.InstanceKey) (int, bool) {
	switch key := key.(type) {
	case addrs.IntKey:
		return int(key), true
	case addrs.StringKey:
		index, err := strconv.Atoi(string(key))
		return index, err == nil && index < maxIndexKey
	}
	return 0, false
}

// maxIndexKey tells a key that is a list's index from a port or an account's number.
const maxIndexKey = 20

// firstShift returns the least index, at one level of a resource's address,
// from or to which the value of an argument passes between instances.
func firstShift(changes []*plan.Change, level int) (first int, found bool) {
	type holder struct {
		index int
		stays bool
		value cty.Value
	}
	givers, takers := map[string][]holder{}, map[string][]holder{}
	for _, c := range changes {
		step := plan.CallAt(c.Address, level)
		index, ok := indexOf(step.Key)
		if !ok || len(changes) < 2 {
			continue
		}
		siblings := strings.Replace(c.Address.String(), step.String(), step.Module.String(), 1)
		before, after := leavesOf(c.Before), leavesOf(c.After)
		record := func(holders map[string][]holder, these, others leaves) {
			for path, v := range these {
				if other, ok := others[path]; (!ok || !eval.Same(v, other)) && v.Type() != cty.Bool {
					id := fmt.Sprint(siblings, path, eval.Show(v))
					holders[id] = append(holders[id], holder{index, c.Before != nil && c.After != nil, v})
				}
			}
		}
		record(givers, before, after)
		record(takers, after, before)
	}
	for id, from := range givers {
		// A value that many instances share tells nothing of where one went.
		to := takers[id]
		if len(from) != 1 || len(to) != 1 || from[0].index == to[0].index || !from[0].stays && !to[0].stays || !eval.Same(from[0].value, to[0].value) {
			continue
		}
		if index := min(from[0].index, to[0].index); !found || index < first {
			first, found = index, true
		}
	}
	return first, found
}

// leaves holds the primitive and the unknown values in an instance's arguments, by path.
type leaves map[string]cty.Value

// leavesOf takes nil for an instance without arguments.
func leavesOf(instance *eval.Instance) leaves {
	all := leaves{}
	if instance != nil {
		for name, v := range instance.Arguments() {
			all.add(name, v)
		}
	}
	return all
}

func (l leaves) add(path string, v cty.Value) {
	plain, marks := v.Unmark()
	switch {
	case plain.IsKnown() && plain.IsNull():
	case !plain.IsKnown() || !plain.CanIterateElements() || len(marks) > 0 || plain.Type().IsSetType():
		l[path] = v
	default:
		for key, element := range plain.Elements() {
			l.add(path+config.StepOf(key).String(), element)
		}
	}
}

// shared counts the values that are the same in both.
func (l leaves) shared(other leaves) (n int) {
	for path, v := range l {
		if w, ok := other[path]; ok && eval.Same(v, w) {
			n++
		}
	}
	return n
}
