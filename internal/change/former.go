package change

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/text"
)

// formerEnvironments lists the root's environments as the base would run them,
// where only the head's settings say how it is run.
func (l *loader) formerEnvironments() (all []*Environment) {
	current := roots.PairEnvironments(l.Base, l.dirs.base, l.Head, l.dirs.head)
	for _, pair := range roots.WithoutNewSettings(l.Base, l.dirs.base, l.Head, l.dirs.head) {
		// One that the settings do not name cannot be asked for, so it always counts.
		canBeAskedFor := slices.ContainsFunc(current, func(p roots.EnvironmentPair) bool { return p.Name == pair.Name })
		if l.Environment == "" || l.Environment == pair.Name || !canBeAskedFor {
			e := l.environment(pair)
			e.StandsFor = e.Name
			all = append(all, e)
		}
	}
	return all
}

// planFormer adds, as possible, what only such an environment's plan destroys.
// New settings could otherwise say that there was nothing to lose.
func (p planner) planFormer(e *Environment) {
	if e.Load(); !e.reached || len(p.loader.inputErrors(e.Base)) > 0 {
		return
	}
	listed := &Plan{}
	for _, other := range p.Plans {
		if slices.ContainsFunc(p.Environments, func(c *Environment) bool { return c.Name == other.Environment && c.succeeds(e) }) {
			listed.Changes = append(listed.Changes, other.Actions()...)
		}
	}
	more := p.planEnvironment(e).additionsTo(listed, p.Unknown(unknowns.Unknown{
		Kind: unknowns.Variable, Name: roots.SettingsFile,
		Summary: text.Sentencef("Only the new %s says that the root is run so; without it, more is destroyed", roots.SettingsFile),
		Remedy:  text.Sentencef("Merge the settings by themselves first."),
	}))
	keeps := func(a *Planned) bool { return a.Action != plan.Delete && a.Action != plan.Replace }
	more.Changes = slices.DeleteFunc(more.Changes, keeps)
	more.Others = slices.DeleteFunc(more.Others, keeps)
	if more.Empty() {
		return
	}
	i := slices.IndexFunc(p.Plans, func(other *Plan) bool { return other.Environment == e.Name })
	if i < 0 {
		p.Plans = append(p.Plans, more)
		return
	}
	own := p.Plans[i]
	if len(own.Unread) == 0 {
		own.Changes = append(own.Changes, more.Changes...)
		own.Others = append(own.Others, more.Others...)
		slices.SortStableFunc(own.Changes, func(a, b *Planned) int { return a.Address.Compare(b.Address) })
	}
}

// succeeds reports whether an environment takes a former one's place: it has its name, or all of its var files.
func (e *Environment) succeeds(former *Environment) bool {
	own := cmp.Or(e.Base.Environment, e.Head.Environment).VarFiles
	lacksFile := slices.ContainsFunc(former.Base.Environment.VarFiles, func(name string) bool { return !slices.Contains(own, name) })
	return e.Name == former.Name || !lacksFile
}

// SettingsChanged is the code of the warning that names an edit to the settings.
const SettingsChanged = "settings-changed"

func (r *revisions) settingsWarnings() (warnings []config.Diagnostic) {
	for _, edit := range r.SettingsEdits {
		at := edit.Range
		if edit.InBase {
			at = hcl.Range{} // its line is gone
		}
		warnings = append(warnings, config.Warningf(SettingsChanged, at, "The change edits %s in %s", edit.Part, r.places().Name(edit.Range.Filename)).
			Because("These settings say what is reviewed, and how. Check that they match how the roots are run."))
	}
	return warnings
}

// SettingsEdits returns the warnings that name them.
func (r *Report) SettingsEdits() graph.Diagnostics {
	return slices.DeleteFunc(slices.Clone(r.Diagnostics), func(d graph.Diagnostic) bool { return d.Code != SettingsChanged })
}
