package change

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/states"
	"github.com/refgraph/refgraph/internal/review/syntaxdiff"
)

// An estate carries plans from the roots that write states to those that read
// them. It works out each run's outputs when a reader first asks, and is safe
// for concurrent use.
type estate struct {
	*comparison
	dirs  map[string]rootDirs // by the directory in either revision
	alone map[string]*Root    // what the change does to each root by itself
	links []states.Link       // in the head
	// lost holds the base's links to states that are still read, and no longer written.
	lost []states.Link

	flow *states.Flow[struct{}, []plan.Output]
}

// maxSteps bounds how far a change is followed within one circle of roots.
const maxSteps = 16

// newEstate returns nil where no change can cross from one root to another.
func (c *comparison) newEstate(dirs []rootDirs, all []*Root) *estate {
	es := &estate{comparison: c, dirs: map[string]rootDirs{}, alone: map[string]*Root{}}
	var readers []string
	for i, pair := range dirs {
		es.dirs[pair.base], es.dirs[pair.head], es.alone[pair.head] = pair, pair, all[i]
		if all[i].readsState {
			readers = append(readers, pair.head)
		}
	}
	if len(readers) == 0 || c.Environment == "" && !needsLinks(all) {
		return nil
	}
	var unmatched []states.Link
	for _, l := range states.LinksFrom(c.Head, readers, roots.Options{Options: c.Options.Options}) {
		if l.Writer.Dir == "" {
			unmatched = append(unmatched, l)
			continue
		}
		es.links = append(es.links, l)
	}
	es.findLost(unmatched)
	es.flow = states.NewFlow(es.links, func(circle int) int { return min(circle, maxSteps) }, es.planOutputs)
	return es
}

// needsLinks reports whether there is an order to find, or a root whose outputs or state may change.
func needsLinks(roots []*Root) bool {
	affected := slices.DeleteFunc(slices.Clone(roots), func(r *Root) bool { return len(r.Reasons) == 0 || r.Untouched })
	if len(affected) != 1 {
		return len(affected) > 1
	}
	root := affected[0]
	return root.Plans == nil || root.changesOutputs || root.Action != syntaxdiff.Changed ||
		slices.ContainsFunc(root.Plans, func(p *Plan) bool { return p.Action != syntaxdiff.Changed }) ||
		slices.ContainsFunc(root.Findings, func(f Finding) bool { return f.Kind == Backend })
}

func (es *estate) findLost(unmatched []states.Link) {
	var readers []string
	for _, l := range unmatched {
		if dir := es.dirs[l.Reader.Dir].base; dir != "" && !slices.Contains(readers, dir) {
			readers = append(readers, dir)
		}
	}
	for _, was := range states.LinksFrom(es.Base, readers, roots.Options{Options: es.Options.Options}) {
		i := slices.IndexFunc(unmatched, func(l states.Link) bool {
			return es.dirs[l.Reader.Dir].base == was.Reader.Dir && l.Reader.Environment == was.Reader.Environment && l.State == was.State && l.Source.Overlaps(was.Source)
		})
		if i >= 0 && was.Writer.Dir != "" && !was.Possible {
			lost := unmatched[i]
			lost.Writer = was.Writer
			es.lost = append(es.lost, lost)
		}
	}
}

// seenBy returns a writer's outputs as they reach a reader, or nil where none
// changes. What comes round a circle is not certain.
func (es *estate) seenBy(reader states.Reader, writer roots.Run) []plan.Output {
	outputs, circled := es.flow.Ask(reader, writer, struct{}{})
	if !circled {
		return outputs
	}
	outputs = slices.Clone(outputs)
	for i, o := range outputs {
		label := "output." + o.Name + " of " + es.name(writer.Dir)
		outputs[i].Before, outputs[i].After = doubt(label, o.Before), doubt(label, o.After)
	}
	return outputs
}

// doubt is [states.AnyOf] for an output that may be absent.
func doubt(label string, v cty.Value, others ...cty.Value) cty.Value {
	if v == cty.NilVal {
		return v
	}
	return states.AnyOf(label, append([]cty.Value{v}, others...))
}

// isFed reports whether any output of the runs that one reads changes.
func (es *estate) isFed(run states.Reader) bool {
	return slices.ContainsFunc(es.flow.Links(run.Run), func(l states.Link) bool { return es.seenBy(run, l.Writer) != nil })
}

// planOutputs plans a run anew, since keeping every root's evaluation for a reader that may never ask would fill memory.
func (es *estate) planOutputs(run states.Reader, _ struct{}) []plan.Output {
	alone := es.alone[run.Dir]
	if alone == nil || !alone.Analysed() {
		return nil
	}
	wasLeftOut := es.Environment != "" && es.Environment != run.Environment
	mayChange := slices.Contains(alone.Environments, run.Environment) && (alone.Plans == nil || alone.changesOutputs)
	if !mayChange && !wasLeftOut && !es.isFed(run) {
		return nil
	}
	p := &rootPair{comparison: es.comparison, dirs: es.dirs[run.Dir], places: link.NewPlaces(es.Head.Dir), out: alone, estate: es, steps: run.Steps}
	pairs := roots.PairEnvironments(p.Base, p.dirs.base, p.Head, p.dirs.head)
	i := slices.IndexFunc(pairs, func(pair roots.EnvironmentPair) bool { return pair.Name == run.Environment })
	if i < 0 {
		return nil
	}
	outputs := p.outputsIn(pairs[i], run.Workspace, "")
	for _, file := range alone.sharedFiles {
		for _, other := range p.outputsIn(pairs[i], run.Workspace, file) {
			j := slices.IndexFunc(outputs, func(o plan.Output) bool { return o.Name == other.Name })
			if j >= 0 && other.Changed && !outputs[j].Changed {
				o, label := &outputs[j], "output."+other.Name+" of "+alone.Dir
				o.Before, o.After, o.Changed = doubt(label, other.Before, o.Before), doubt(label, other.After, o.After), true
			}
		}
	}
	if !slices.ContainsFunc(outputs, func(o plan.Output) bool { return o.Changed }) {
		return nil
	}
	return outputs
}

// outputsIn plans an environment in the workspace that a reader asks for, and with a shared var file. Either may be empty.
func (p *rootPair) outputsIn(pair roots.EnvironmentPair, workspace, sharedFile string) []plan.Output {
	adapt := func(env *roots.Environment, revision *roots.Layout) *roots.Environment {
		if env == nil {
			return nil
		}
		adapted := *env
		if sharedFile != "" && revision.Has(sharedFile) {
			adapted = env.With(sharedFile)
		}
		if workspace == states.AnyWorkspace {
			adapted.UnknownWorkspace = true
		} else {
			adapted.Workspace = cmp.Or(workspace, env.Workspace)
		}
		return &adapted
	}
	e := &environment{EnvironmentPair: roots.EnvironmentPair{Name: pair.Name, Base: adapt(pair.Base, p.Base), Head: adapt(pair.Head, p.Head)}}
	p.load(e)
	if len(p.inputErrors(e.base))+len(p.inputErrors(e.head)) > 0 {
		return nil
	}
	return p.planWith(e, nil).Outputs
}

// asked returns one of the root's environments as a reader.
func (p *rootPair) asked(e *environment) states.Reader {
	run := p.estate.flow.Start(roots.Run{Dir: p.dirs.head, Environment: cmp.Or(e.standsFor, e.Name)})
	run.Steps = min(run.Steps, p.steps)
	return run
}

// upstream returns what one side of an environment reads from other roots, or nil.
func (p *rootPair) upstream(e *environment, inBase bool) func(roots.Run) (cty.Value, bool) {
	if p.estate == nil {
		return nil
	}
	return func(writer roots.Run) (cty.Value, bool) {
		writer.Dir = p.estate.dirs[writer.Dir].head
		outputs, members := p.estate.seenBy(p.asked(e), writer), map[string]cty.Value{}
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
func (es *estate) concerns(dirs rootDirs) bool {
	isReader := func(l states.Link) bool { return l.Reader.Dir == dirs.head }
	return slices.ContainsFunc(es.lost, isReader) ||
		slices.ContainsFunc(es.links, func(l states.Link) bool { return isReader(l) && es.seenBy(es.flow.Start(l.Reader), l.Writer) != nil })
}

// order returns the stages in which to apply the affected roots that read each other, and warns of circles among them.
func (es *estate) order(all []*Root) (stages [][]string, warnings []config.Diagnostic) {
	affected := map[string]*Root{}
	for _, root := range all {
		if len(root.Reasons) > 0 && !root.Untouched {
			affected[root.Dir] = root
		}
	}
	isAffected := func(run roots.Run) bool {
		root := affected[es.name(run.Dir)]
		return root != nil && slices.Contains(root.Environments, run.Environment)
	}
	var dirs []string
	var links []states.Link
	for _, l := range es.links {
		if l.Reader.Dir != l.Writer.Dir && isAffected(l.Reader) && isAffected(l.Writer) {
			dirs, links = append(dirs, l.Reader.Dir, l.Writer.Dir), append(links, l)
		}
	}
	stages, circles := states.Order(dirs, links)
	for s, stage := range stages {
		for i, dir := range stage {
			stage[i] = es.name(dir)
		}
		stages[s] = slices.DeleteFunc(stage, func(dir string) bool { return !affected[dir].needsApply() })
	}
	stages = slices.DeleteFunc(stages, func(stage []string) bool { return len(stage) == 0 })
	return stages, states.CircleWarnings(es.Head, circles, links)
}

// needsApply reports whether an apply of an affected root may do anything.
func (r *Root) needsApply() bool {
	return r.Plans == nil || r.changesOutputs || slices.ContainsFunc(r.Plans, func(p *Plan) bool { return !p.Empty() || len(p.Changes) > 0 })
}
