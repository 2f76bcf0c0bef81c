package change

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/text"
)

// An Unknown is one thing that refgraph cannot tell, and that bears on the change.
type Unknown struct {
	// ID is the same in every root and environment that has it.
	ID              string
	Kind            unknowns.Kind
	Name            string
	Summary, Remedy text.Sentence
	Location        // its range is nil where it has no place
	// EveryPlan says that it has another value in every plan, and NewVersion that it is a provider's version.
	EveryPlan, NewVersion bool
}

// Unknown returns an unknown as a report holds it.
func (p Places) Unknown(u unknowns.Unknown) Unknown {
	u = u.Worded()
	out := Unknown{ID: string(u.Kind) + ":" + u.Name, Kind: u.Kind, Name: u.Name, Summary: u.Summary, Remedy: u.Remedy, EveryPlan: u.EveryPlan}
	if u.Range.Filename != "" {
		out.Location = p.At(u.Range, u.InBase)
	}
	isShared := u.Kind == unknowns.Environment || u.Kind == unknowns.Workspace
	if out.Range != nil && !isShared && path.Dir(out.File) != "." && out.File != u.Name {
		out.ID = string(u.Kind) + ":" + path.Dir(out.File) + ":" + u.Name
	}
	return out
}

func (p Places) unknowns(all []unknowns.Unknown) (named []Unknown) {
	for _, u := range all {
		named = append(named, p.Unknown(u))
	}
	return named
}

// Distinct sorts unknowns by their ids, and keeps the first of each. It reuses its argument.
func Distinct(all []Unknown) []Unknown {
	slices.SortStableFunc(all, func(a, b Unknown) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(all, func(a, b Unknown) bool { return a.ID == b.ID })
}

// unplannable returns the edits whose effect no plan shows.
func (c *Comparison) unplannable() (all []Unknown) {
	for _, edit := range c.Edits {
		u := unknowns.Unknown{Range: edit.source(c.Places), InBase: edit.InBase}
		switch {
		case edit.Unknown != nil:
			u = *edit.Unknown
		case edit.Unmodelled:
			u.Kind, u.Name = unknowns.Unsupported, edit.LocalName()
			if edit.Part != "" {
				u.Name += " " + edit.Part
			}
			u.Summary = text.Sentencef("%s is "+string(edit.Action)+", and refgraph does not model it", u.Name)
		case edit.NewVersion && usesProvider(c.Base.Tree(), edit.Provider):
			all = append(all, edit.versionUnknown())
			continue
		case edit.wasUnpinned:
			u.Kind, u.Name = unknowns.Module, config.NameOf(edit.Ref.Object).String()+" version"
			u.Summary = text.Sentencef("The base does not pin %s, so the version that is deployed is not known", config.NameOf(edit.Ref.Object))
			u.Remedy = text.Sentencef("Pin the deployed version first, or run a real plan.")
		default:
			continue
		}
		all = append(all, c.Unknown(u))
	}
	return Distinct(all)
}

// versionUnknown is one for each provider, in however many roots and lock files.
func (c *Edit) versionUnknown() Unknown {
	what := text.Sentencef("%s may run in another version", c.Provider)
	if c.oldVersion != "" && c.newVersion != "" && c.oldVersion != c.newVersion {
		what = text.Sentencef("%s goes from %s to %s", c.Provider, c.oldVersion, c.newVersion)
	}
	return Unknown{
		ID: "provider:" + c.Provider + " version", Kind: unknowns.Provider, Name: c.Provider, Location: c.Location, NewVersion: true,
		Summary: what.Then(text.Sentencef(", which may plan differences that the source does not show")),
		Remedy:  text.Sentencef("Run a real plan."),
	}
}

// leftOut names the parts of a root that could not be read or evaluated, where an edit
// seems to change nothing. They may be what reads it.
func (c *Comparison) leftOut() (all []Unknown) {
	hasActions := slices.ContainsFunc(c.Plans, func(p *Plan) bool { return !p.Empty() })
	seemsIdle := func(edit *Edit) bool {
		isUnread := edit.Action == syntaxdiff.Changed && len(edit.Direct)+len(edit.Possible) == 0
		return edit.canBeRead() && !edit.Planned && !edit.Unmodelled && (isUnread || !hasActions)
	}
	if !slices.ContainsFunc(c.Edits, seemsIdle) && (hasActions || !c.passesOtherValues) {
		return nil
	}
	for _, d := range c.gaps {
		// A module that is not on disk reads only its inputs, and a file of values reads nothing.
		readsNoEdit := strings.HasPrefix(d.Code, "module-") || d.Code == "file-missing" || config.IsAboutFetching(d.Code)
		if d.Incomplete && !readsNoEdit && d.Range != nil {
			all = append(all, Unknown{
				ID: string(unknowns.Unsupported) + ":" + d.Range.String(), Kind: unknowns.Unsupported, Name: d.Range.String(), Location: Location{Range: d.Range},
				Summary: text.Sentencef("What is left out may read the edits: %s", d.Summary), Remedy: text.Sentencef("Run a real plan."),
			})
		}
	}
	return all
}

// canBeRead reports whether other code can tell the edit by a value. A resource without an action keeps its attributes.
func (c *Edit) canBeRead() bool {
	o := c.Ref.Object
	isRootOutput := o.Kind == addrs.Output && len(o.Module) == 0
	return c.effect <= syntaxdiff.MayFlow && c.Provider == "" && o.Kind != addrs.Resource && !isRootOutput
}

func (c *Edit) source(p Places) hcl.Range {
	if c.Range == nil {
		return hcl.Range{}
	}
	return hcl.Range{Filename: p.InRepository(c.File), Start: hcl.Pos{Line: c.Line, Column: c.Column}, End: hcl.Pos{Line: c.EndLine, Column: c.EndColumn}}
}

// LocalName returns what was edited, as its own module names it.
func (c *Edit) LocalName() string {
	ref := c.Ref
	ref.Object.Module = ref.Object.Module[min(c.Depth, len(ref.Object.Module)):]
	if last := len(ref.Path) - 1; last >= 0 && ref.Path[last] == shape[0] {
		ref.Path = ref.Path[:last]
	}
	switch inner := strings.TrimPrefix(ref.Path.String(), "."); {
	case config.NameOf(ref.Object) == config.SettingsName && inner != "":
		return inner
	case ref.Object.Kind != addrs.File:
		return ref.String()
	case inner == "":
		return c.File
	default:
		return inner
	}
}

// usesProvider reports whether a root, which may be nil, can have anything of a provider in its state.
func usesProvider(root *config.Tree, source string) bool {
	for t := range root.Resolved() {
		for _, o := range t.Module.Objects {
			isUnresolved := o.Call != nil && t.Declares(o).IsLeaf()
			if isUnresolved || o.Kind.HasType() && strings.HasSuffix(t.Module.ProviderSource(o.Provider), source) {
				return true
			}
		}
	}
	return false
}

// notAnalysedUnknown names a root or an environment that could not be planned.
func notAnalysedUnknown(name string, why graph.Diagnostic) Unknown {
	remedy := text.Sentencef("Mend that, or run a real plan.")
	if strings.HasPrefix(why.Summary, inTheBase) {
		remedy = text.Sentencef("Give %s a revision from before it broke, or run a real plan.", "--base")
	}
	return Unknown{
		ID: string(unknowns.File) + ":" + name, Kind: unknowns.File, Name: name, Location: Location{Range: why.Range},
		Summary: text.Sentencef("%s is not analysed: %s", name, why.Summary),
		Remedy:  remedy,
	}
}

// assumption names what an environment assumes beyond the one that it stands for.
func (c *Comparison) assumption(e *Environment) Unknown {
	if e.IfPassed != "" {
		return c.Unknown(unknowns.Unknown{
			Kind: unknowns.File, Name: e.IfPassed, Range: config.StartOf(c.InRepository(e.IfPassed)),
			Summary: text.Sentencef("Nothing says which roots are run with %s", e.IfPassed), Remedy: adviceOn(e.IfPassed),
		})
	}
	return c.Unknown(unknowns.OfWorkspace(hcl.Range{}))
}

// AllUnknowns returns those of a root's edits and of all its actions.
func (r *Root) AllUnknowns() []Unknown {
	all := slices.Clone(r.Unknowns)
	var downstream []Unknown // last, so that one with no place of its own is put where the edits meet it
	for _, p := range r.Plans {
		for _, a := range p.Actions() {
			if a.Downstream {
				downstream = append(downstream, a.Unknowns...)
			} else {
				all = append(all, a.Unknowns...)
			}
		}
	}
	return Distinct(append(all, downstream...))
}

// RunName names a root in an environment.
func RunName(dir, environment string) string {
	if environment == roots.DefaultEnvironment {
		return dir
	}
	return dir + " (" + environment + ")"
}
