package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/text"
)

// A moveTrial is the search for moved blocks that keep some deleted instances.
type moveTrial struct {
	old, new     addrs.Object   // without keys, as the head would name them
	lost, gained []addrs.Object // their instances
	// inModule says that the blocks hold for every caller, as the old addresses
	// can no longer exist. Other blocks go in the root.
	inModule bool
	// byInstance says that other blocks move some of the instances, so that none can move them all.
	byInstance bool

	pairs []config.Move
	// destroyed is an instance that is destroyed although it was moved.
	destroyed *plan.Change
}

// A MovedBlock is a block for the module in a directory.
type MovedBlock struct {
	Dir string
	config.Move
}

func (b MovedBlock) String() string {
	return fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", b.From, b.To)
}

// Equal reports whether two blocks say the same, in one module.
func (b MovedBlock) Equal(other MovedBlock) bool {
	return b.Dir == other.Dir && b.String() == other.String()
}

// MovedBlocks returns those that some findings suggest, each once.
func MovedBlocks(all []*Finding) []MovedBlock { return distinctBlocks(blocksOf(all)) }

// maxRounds bounds the plans that are made to pair instances, and again to prove the pairs.
const maxRounds = 4

// suggestMoves gives findings the blocks under which, by a new plan, what they
// move is no longer destroyed. It pairs in rounds, since instances that differ
// only in what they read can be told apart once that is moved.
func suggestMoves(p *pass) {
	var trials []*moveTrial
	for _, f := range p.Found {
		if f.trial != nil {
			trials = append(trials, f.trial)
		}
	}
	result := p.Plan.Result
	replan := func() {
		var blocks []MovedBlock
		for _, t := range trials {
			blocks = append(blocks, t.blocks(p.Plan.Head.Tree())...)
		}
		result = p.Replan(p.Plan.Environment, byDir(blocks))
	}
	anyTrial := func(step func(*moveTrial) bool) (some bool) {
		for _, t := range trials {
			some = step(t) || some
		}
		return some
	}
	for range maxRounds {
		if !anyTrial(func(t *moveTrial) bool { return t.pair(result, nil) }) {
			usual := usualKeys(trials)
			if !anyTrial(func(t *moveTrial) bool { return t.pair(result, usual) }) {
				break
			}
		}
		replan()
	}
	for round := 0; anyTrial(func(t *moveTrial) bool { return t.dropDestroyed(result) }); round++ {
		if round == maxRounds {
			anyTrial(func(t *moveTrial) bool { t.pairs = nil; return false })
			break
		}
		replan()
	}
	for _, f := range p.Found {
		if f.trial != nil {
			conclude(p, f)
		}
	}
}

// usualKeys returns what became of each key so far. It is never nil.
func usualKeys(trials []*moveTrial) keyMap {
	usual := keyMap{}
	for _, t := range trials {
		for _, m := range t.pairs {
			usual[m.From.Key] = m.To.Key
		}
	}
	return usual
}

type keyMap map[addrs.InstanceKey]addrs.InstanceKey

func distinctBlocks(blocks []MovedBlock) []MovedBlock {
	seen := map[string]bool{}
	return slices.DeleteFunc(blocks, func(b MovedBlock) bool {
		repeated := seen[b.Dir+b.String()]
		seen[b.Dir+b.String()] = true
		return repeated
	})
}

func conclude(p *pass, f *Finding) {
	t := f.trial
	f.trial = nil // it holds on to a plan
	f.blocks = t.blocks(p.Plan.Head.Tree())
	switch {
	case len(f.blocks) > 0:
		for _, b := range f.blocks {
			f.Fix = append(f.Fix, p.addBlock(b.Dir, "moved", b.String()))
		}
		f.consequence = f.Advice
		if len(t.lost) == 1 || len(f.blocks) == 1 && len(t.pairs) == len(t.lost) {
			f.Advice = f.Advice.Then(text.Sentencef(" If it is the same thing, add this block, which keeps it."))
		} else {
			f.Advice = f.Advice.Then(text.Sentencef(" Where they are the same things, add these blocks, which keep them."))
		}
		if left := t.unpaired(t.lost, func(m config.Move) addrs.Object { return m.From }); len(left) > 0 {
			f.Advice = f.Advice.Then(text.Sentencef(" That leaves %s to be destroyed.", text.SomeOf(left, maxListed, ", ", addrs.Object.String)))
		}
	case t.destroyed != nil:
		f.LostAnyway = true
		if forcing := forcingArguments([]*plan.Change{t.destroyed}); len(forcing) > 0 {
			f.Advice = f.Advice.Then(text.Sentencef(" To keep %s, add a moved block and leave its %s unchanged.", t.destroyed.Address, text.Some(forcing, maxListed, ", ")))
		} else {
			f.Advice = f.Advice.Then(text.Sentencef(" Even with a moved block %s is destroyed; to keep it, take it out of the state first.", t.destroyed.Address))
		}
	default:
		f.Advice = f.Advice.Then(text.Sentencef(" Where they are the same things, add a moved block for each instance."))
	}
}

func (t *moveTrial) unpaired(instances []addrs.Object, end func(config.Move) addrs.Object) []addrs.Object {
	paired := map[string]bool{}
	for _, m := range t.pairs {
		paired[end(m).String()] = true
	}
	return slices.DeleteFunc(slices.Clone(instances), func(o addrs.Object) bool { return paired[o.String()] })
}

// depth counts the calls that the old and the new address share.
func (t *moveTrial) depth() (n int) {
	for n < len(t.old.Module) && n < len(t.new.Module) && t.old.Module[n] == t.new.Module[n] {
		n++
	}
	return n
}

// maxWeighed bounds the pairs of instances whose values are compared, in one instance of a module.
const maxWeighed = 40_000

// pair adds pairs within each instance of the shared module, and reports
// whether it found any. Given the usual keys, it also takes instances that no
// value tells apart: as their neighbours went, or else in order.
func (t *moveTrial) pair(result *plan.Plan, usual keyMap) bool {
	known, depth := len(t.pairs), t.depth()
	lost := t.unpaired(t.lost, func(m config.Move) addrs.Object { return m.From })
	gained := t.unpaired(t.gained, func(m config.Move) addrs.Object { return m.To })
	if len(lost) == 0 || len(gained) == 0 {
		return false
	}
	candidates := map[string][]addrs.Object{}
	for _, o := range gained {
		candidates[o.Module[:depth].String()] = append(candidates[o.Module[:depth].String()], o)
	}
	before, after := valuesOf(result, t.old, plan.Delete), valuesOf(result, t.new, plan.Create)
	for len(lost) > 0 {
		module, end := lost[0].Module[:depth], 1
		for end < len(lost) && lost[end].Module[:depth].Compare(module) == 0 {
			end++
		}
		from, to := lost[:end], candidates[module.String()]
		pairs := pairByKey(from, to, depth)
		if len(pairs) == 0 && len(from)*len(to) <= maxWeighed {
			pairs = pairByValue(from, to, before, after, usual)
		}
		t.pairs, lost = append(t.pairs, pairs...), lost[end:]
	}
	return len(t.pairs) > known
}

// pairByKey pairs the instances whose keys, below some depth, are the same.
func pairByKey(from, to []addrs.Object, depth int) (pairs []config.Move) {
	keysOf := func(o addrs.Object) (keys string) {
		for level := depth; level <= len(o.Module); level++ {
			if key := plan.CallAt(o, level).Key; key != nil {
				keys += key.String()
			}
		}
		return keys
	}
	byKeys := map[string]addrs.Object{}
	for _, o := range to {
		byKeys[keysOf(o)] = o
	}
	for _, o := range from {
		if other, ok := byKeys[keysOf(o)]; ok {
			pairs = append(pairs, config.Move{From: o, To: other})
			delete(byKeys, keysOf(o))
		}
	}
	return pairs
}

// pairByValue pairs two instances where each shares more values with the other than with any third.
func pairByValue(from, to []addrs.Object, before, after map[string]leaves, usual keyMap) (pairs []config.Move) {
	scores := make([][]int, len(from))
	for i, old := range from {
		for _, new := range to {
			scores[i] = append(scores[i], before[old.String()].shared(after[new.String()]))
		}
	}
	taken := make([]bool, len(to))
	for i, row := range scores {
		for j, score := range row {
			isBest := func() bool {
				for k, other := range row {
					if k != j && other >= score {
						return false
					}
				}
				for k, other := range scores {
					if k != i && other[j] >= score {
						return false
					}
				}
				return true
			}
			isEqual := score == len(before[from[i].String()]) && score == len(after[to[j].String()])
			key, isUsual := usual[from[i].Key]
			if !taken[j] && (usual != nil && isEqual && (!isUsual || key == to[j].Key) || isBest()) {
				taken[j], pairs = true, append(pairs, config.Move{From: from[i], To: to[j]})
				break
			}
		}
	}
	return pairs
}

// valuesOf returns the values in each instance of an object, as far as the plan deletes or creates them.
func valuesOf(result *plan.Plan, object addrs.Object, action plan.Action) map[string]leaves {
	values := map[string]leaves{}
	for _, c := range result.Changes {
		part, ok := partOf(object, c.Address)
		if !ok || c.Action != action {
			continue
		}
		id := part.String()
		if values[id] == nil {
			values[id] = leaves{}
		}
		for path, v := range leavesOf(cmp.Or(c.After, c.Before)) {
			values[id][strings.TrimPrefix(c.Address.String(), id)+" "+path] = v
		}
	}
	return values
}

// dropDestroyed gives up the pairs that a plan with their blocks still destroys, and reports whether there were any.
func (t *moveTrial) dropDestroyed(result *plan.Plan) bool {
	destroyed := map[string]*plan.Change{}
	note := func(c *plan.Change) {
		// What may as well be updated is better off with the block.
		isDestroyed := c.Action.Destroys() && c.Reason != plan.NoFacts
		for _, object := range []addrs.Object{t.old, t.new} {
			if part, ok := partOf(object, c.Address); ok && isDestroyed {
				destroyed[part.String()] = c
			}
		}
	}
	for _, c := range result.Changes {
		note(c)
	}
	for _, m := range result.Modules {
		note(&plan.Change{Address: m.Address, Action: m.Action})
	}
	known := len(t.pairs)
	t.pairs = slices.DeleteFunc(t.pairs, func(m config.Move) bool {
		t.destroyed = cmp.Or(t.destroyed, destroyed[m.To.String()])
		return destroyed[m.From.String()] != nil || destroyed[m.To.String()] != nil
	})
	return len(t.pairs) < known
}

// blocks writes the pairs for the innermost module that can hold them: one of
// the repository's own, whose instances all need the same.
func (t *moveTrial) blocks(root *config.Tree) []MovedBlock {
	keepsKeys := !t.byInstance && len(t.pairs) == len(t.lost) && !slices.ContainsFunc(t.pairs, func(m config.Move) bool { return m.From.Key != m.To.Key })
	depth := 0
	if t.inModule {
		depth = t.depth()
	}
	for ; depth >= 0; depth-- {
		home := root.Descend(t.new.Module[:depth])
		var blocks []MovedBlock
		for _, m := range t.pairs {
			m.From.Module, m.To.Module = m.From.Module[depth:], m.To.Module[depth:]
			if keepsKeys {
				m.From.Key, m.To.Key = nil, nil
			}
			blocks = append(blocks, MovedBlock{home.Module.Dir, m})
		}
		blocks = distinctBlocks(blocks)
		if !home.Installed && len(conflicts(blocks)) == 0 && !slices.ContainsFunc(blocks, MovedBlock.hasUnknownKey) {
			return blocks
		}
	}
	return nil
}

func (b MovedBlock) hasUnknownKey() bool {
	return plan.HasUnknownKey(b.From) || plan.HasUnknownKey(b.To)
}
