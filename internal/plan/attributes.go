package plan

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config/convention"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// Stays implements [eval.Planner].
func (p *planner) Stays(a eval.Attribute) bool {
	d := p.decide(a.Instance)
	switch d.Effect {
	case eval.Unchanged:
		return true
	case eval.MaybeUpdated, eval.Updated:
		return survivesUpdate(a) || !slices.ContainsFunc(d.change.Arguments, func(edit Argument) bool { return mayRecompute(edit, a) })
	}
	return false
}

// survivesUpdate reports whether an update in place leaves an attribute as it is.
func survivesUpdate(a eval.Attribute) bool {
	if a.Field == nil {
		return convention.IsIdentity(a.Path)
	}
	isStableIdentity := convention.IsIdentity(a.Path) && a.Field.Stable
	wouldReplace := a.Field.Replaces == schema.Always && a.Field.Block == nil
	return !a.Field.Computed || isStableIdentity || wouldReplace
}

// mayRecompute reports whether the plan for an edit in place may give an attribute another value.
func mayRecompute(edit Argument, a eval.Attribute) bool {
	argument := editedField(edit, a.Instance)
	if argument == nil || !argument.EffectsKnown || a.Field == nil || !a.Field.Kept || eval.Same(edit.Before, edit.After) {
		return true
	}
	// The study does not tell what one argument that may be computed does to another.
	bothComputed := argument.Computed && a.Field.Argument
	name := dotted(a.Path)
	return bothComputed || disturbs(edit, a) || slices.Contains(argument.Recomputes, name) || slices.Contains(argument.MayRecompute, name)
}

// editedField returns the outermost argument of an edit, or nil. Default labels act as the resource's own do.
func editedField(edit Argument, in *eval.Instance) *schema.Field {
	name, _ := edit.Path[0].(addrs.Name)
	if rules := inheritanceOf(in); string(name) == rules.merged {
		return in.Schema().Field(rules.own)
	}
	return in.Schema().Field(string(name))
}

// disturbs reports whether an edit is of an attribute itself, of a block around it, or of a set that holds it.
func disturbs(edit Argument, a eval.Attribute) bool {
	if edit.Path[0] != a.Path[0] {
		return false
	}
	return edit.Path.Overlaps(a.Path) || slices.Contains(edit.Path, addrs.Step(addrs.Wildcard{}))
}

// dotted returns the names in a path, as the facts write them.
func dotted(path addrs.Path) string {
	var names []string
	for _, step := range path {
		if name, ok := step.(addrs.Name); ok {
			names = append(names, string(name))
		}
	}
	return strings.Join(names, ".")
}

// KnownAfterApply implements [eval.Planner].
func (p *planner) KnownAfterApply(a eval.Attribute) bool {
	if a.Instance.Object.Kind != addrs.Resource || !isUnknownAtCreation(a) {
		return false
	}
	d := p.decide(a.Instance)
	if d.Effect != eval.Updated {
		return d.Effect == eval.Created
	}
	_, echoes := convention.Echoed(a.Instance.Addr, a.Path[0])
	return echoes || slices.ContainsFunc(d.change.Arguments, func(edit Argument) bool {
		argument := editedField(edit, a.Instance)
		return edit.Certain && argument != nil && slices.Contains(argument.Recomputes, dotted(a.Path))
	})
}

// isUnknownAtCreation reports whether a plan to create an instance cannot know an attribute.
func isUnknownAtCreation(a eval.Attribute) bool {
	if a.Field == nil {
		return slices.Equal(a.Path, addrs.Path{addrs.Name("id")})
	}
	if !a.Field.Computed || a.Field.KnownAtPlan {
		return false
	}
	// Of an argument that is left out, only the generator's plans tell.
	hasVerdict := a.Field.Replaces == schema.Always || a.Field.Replaces == schema.Never
	wasTried := len(a.Path) == 1 && a.Field.Type == cty.String && hasVerdict
	return !a.Field.Argument || convention.IsIdentity(a.Path) || wasTried
}
