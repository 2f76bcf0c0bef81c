package change

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/states"
)

// A network carries plans from the roots that write states to those that read
// them. It works out each run's outputs when a reader first asks, and is safe
// for concurrent use.
type network struct {
	*revisions
	dirs  map[string]rootDirs // by the directory in either revision
	alone map[string]*Root    // what the change does to each root by itself
	links []states.Link       // in the head
	// lost holds the base's links to states that are still read, and no longer written.
	lost []states.Link

	flow *states.Flow[struct{}, []plan.Output]
}

// maxSteps bounds how far a change is followed within one circle of roots.
const maxSteps = 16

// newNetwork returns nil where no change can cross from one root to another.
func (r *revisions) newNetwork(dirs []rootDirs, all []*Root) *network {
	n := &network{revisions: r, dirs: map[string]rootDirs{}, alone: map[string]*Root{}}
	var readers []string
	for i, pair := range dirs {
		n.dirs[pair.base], n.dirs[pair.head], n.alone[pair.head] = pair, pair, all[i]
		if all[i].readsState {
			readers = append(readers, pair.head)
		}
	}
	if len(readers) == 0 || r.Environment == "" && !needsLinks(all) {
		return nil
	}
	var unmatched []states.Link
	for _, l := range states.LinksFrom(r.Head, readers, roots.Options{Options: r.Options.Options}) {
		if l.Writer.Dir == "" {
			unmatched = append(unmatched, l)
			continue
		}
		n.links = append(n.links, l)
	}
	n.findLost(unmatched)
	n.flow = states.NewFlow(n.links, func(circle int) int { return min(circle, maxSteps) }, n.planOutputs)
	return n
}

// needsLinks reports whether there is an order to find, or a root whose outputs or state may change.
func needsLinks(roots []*Root) bool {
	affected := slices.DeleteFunc(slices.Clone(roots), func(r *Root) bool { return len(r.Reasons) == 0 || r.Untouched })
	if len(affected) != 1 {
		return len(affected) > 1
	}
	root := affected[0]
	return root.Plans == nil || root.changesOutputs || root.movesState || root.Action != syntaxdiff.Changed ||
		slices.ContainsFunc(root.Plans, func(p *Plan) bool { return p.Action != syntaxdiff.Changed })
}

func (n *network) findLost(unmatched []states.Link) {
	var readers []string
	for _, l := range unmatched {
		if dir := n.dirs[l.Reader.Dir].base; dir != "" && !slices.Contains(readers, dir) {
			readers = append(readers, dir)
		}
	}
	for _, was := range states.LinksFrom(n.Base, readers, roots.Options{Options: n.Options.Options}) {
		i := slices.IndexFunc(unmatched, func(l states.Link) bool {
			return n.dirs[l.Reader.Dir].base == was.Reader.Dir && l.Reader.Environment == was.Reader.Environment && l.State == was.State && l.Source.Overlaps(was.Source)
		})
		if i >= 0 && was.Writer.Dir != "" && !was.Possible {
			lost := unmatched[i]
			lost.Writer = was.Writer
			n.lost = append(n.lost, lost)
		}
	}
}

// seenBy returns a writer's outputs as they reach a reader, or nil where none
// changes. What comes round a circle is not certain.
func (n *network) seenBy(reader states.Reader, writer roots.Run) []plan.Output {
	outputs, circled := n.flow.Ask(reader, writer, struct{}{})
	if !circled {
		return outputs
	}
	outputs = slices.Clone(outputs)
	for i, o := range outputs {
		label := "output." + o.Name + " of " + n.name(writer.Dir)
		outputs[i].Before, outputs[i].After = uncertain(label, o.Before), uncertain(label, o.After)
	}
	return outputs
}

// uncertain is [states.AnyOf] for an output that may be absent.
func uncertain(label string, v cty.Value, others ...cty.Value) cty.Value {
	if v == cty.NilVal {
		return v
	}
	return states.AnyOf(label, append([]cty.Value{v}, others...))
}

// isFed reports whether any output of the runs that one reads changes.
func (n *network) isFed(run states.Reader) bool {
	return slices.ContainsFunc(n.flow.Links(run.Run), func(l states.Link) bool { return n.seenBy(run, l.Writer) != nil })
}

// planOutputs plans a run anew, since keeping every root's evaluation for a reader that may never ask would fill memory.
func (n *network) planOutputs(run states.Reader, _ struct{}) []plan.Output {
	alone := n.alone[run.Dir]
	if alone == nil || !alone.Analysed() {
		return nil
	}
	wasLeftOut := n.Environment != "" && n.Environment != run.Environment
	mayChange := slices.Contains(alone.Reached, run.Environment) && (alone.Plans == nil || alone.changesOutputs)
	// What a root takes over may read, through the state, what it read directly before.
	isGiver := n.gives(alone)
	if !isGiver && !mayChange && !wasLeftOut && !n.isFed(run) {
		return nil
	}
	l := n.newLoader(n.dirs[run.Dir], n)
	l.steps = run.Steps
	pairs := roots.PairEnvironments(l.Base, l.dirs.base, l.Head, l.dirs.head)
	i := slices.IndexFunc(pairs, func(pair roots.EnvironmentPair) bool { return pair.Name == run.Environment })
	if i < 0 {
		return nil
	}
	e := l.environment(pairs[i])
	outputs := e.outputs(alone, run.Workspace, "")
	for _, file := range alone.sharedFiles {
		for _, other := range e.outputs(alone, run.Workspace, file) {
			j := slices.IndexFunc(outputs, func(o plan.Output) bool { return o.Name == other.Name })
			if j >= 0 && other.Changed && !outputs[j].Changed {
				o, label := &outputs[j], "output."+other.Name+" of "+alone.Dir
				o.Before, o.After, o.Changed = uncertain(label, other.Before, o.Before), uncertain(label, other.After, o.After), true
			}
		}
	}
	if !isGiver && !slices.ContainsFunc(outputs, func(o plan.Output) bool { return o.Changed }) {
		return nil
	}
	return outputs
}

// outputs plans a root's environment in the workspace that a reader asks for, and with a shared var file. Either may be empty.
func (e *Environment) outputs(root *Root, workspace, sharedFile string) []plan.Output {
	e = e.varied(func(s *Side) roots.Environment {
		env := s.with(sharedFile)
		if workspace == states.AnyWorkspace {
			env.UnknownWorkspace = true
		} else {
			env.Workspace = cmp.Or(workspace, env.Workspace)
		}
		return env
	})
	e.Load()
	if len(e.loader.inputErrors(e.Base))+len(e.loader.inputErrors(e.Head)) > 0 {
		return nil
	}
	return e.plan(root, plan.Input{}).Outputs
}

// reader returns one of the root's environments as a reader.
func (l *loader) reader(e *Environment) states.Reader {
	run := l.network.flow.Start(roots.Run{Dir: l.dirs.head, Environment: cmp.Or(e.StandsFor, e.Name)})
	run.Steps = min(run.Steps, l.steps)
	return run
}

// upstream returns what one side of an environment reads from other roots, or nil.
func (l *loader) upstream(e *Environment, inBase bool) func(roots.Run) (cty.Value, bool) {
	if l.network == nil {
		return nil
	}
	return func(writer roots.Run) (cty.Value, bool) {
		writer.Dir = l.network.dirs[writer.Dir].head
		outputs, members := l.network.seenBy(l.reader(e), writer), map[string]cty.Value{}
		for _, o := range outputs {
			v := o.After
			if inBase {
				v = o.Before
			}
			if v != cty.NilVal {
				members[o.Name] = eval.Detach(v)
			}
		}
		return cty.ObjectVal(members), outputs != nil
	}
}

// concerns reports whether a root must be compared again, with what it reads from others.
func (n *network) concerns(dirs rootDirs) bool {
	isReader := func(l states.Link) bool { return l.Reader.Dir == dirs.head }
	return slices.ContainsFunc(n.lost, isReader) ||
		slices.ContainsFunc(n.links, func(l states.Link) bool { return isReader(l) && n.seenBy(n.flow.Start(l.Reader), l.Writer) != nil })
}

// order returns the stages in which to apply the affected roots that read each other, and warns of circles among them.
func (n *network) order(all []*Root) (stages [][]string, warnings []config.Diagnostic) {
	affected := map[string]*Root{}
	for _, root := range all {
		if len(root.Reasons) > 0 && !root.Untouched {
			affected[root.Dir] = root
		}
	}
	isAffected := func(run roots.Run) bool {
		root := affected[n.name(run.Dir)]
		return root != nil && slices.Contains(root.Reached, run.Environment)
	}
	var dirs []string
	var links []states.Link
	for _, l := range n.links {
		if l.Reader.Dir != l.Writer.Dir && isAffected(l.Reader) && isAffected(l.Writer) {
			dirs, links = append(dirs, l.Reader.Dir, l.Writer.Dir), append(links, l)
		}
	}
	stages, circles := states.Order(dirs, links)
	for s, stage := range stages {
		for i, dir := range stage {
			stage[i] = n.name(dir)
		}
		stages[s] = slices.DeleteFunc(stage, func(dir string) bool { return !affected[dir].needsApply() })
	}
	stages = slices.DeleteFunc(stages, func(stage []string) bool { return len(stage) == 0 })
	return stages, states.CircleWarnings(n.Head, circles, links)
}

// needsApply reports whether an apply of an affected root may do anything that it would not without the change.
func (r *Root) needsApply() bool {
	return r.Plans == nil || r.changesOutputs || slices.ContainsFunc(r.Plans, func(p *Plan) bool {
		return len(p.Unread) > 0 || slices.ContainsFunc(p.Actions(), func(a *Planned) bool { return !a.EveryPlan })
	})
}
