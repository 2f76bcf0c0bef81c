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
		return survivesUpdate(a) || namesPart(a) && onlyTagsDiffer(d.change)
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

// namesPart reports whether an attribute identifies something that comes with
// the resource, such as a VPC's default_route_table_id, and no update was seen to change it.
func namesPart(a eval.Attribute) bool {
	if a.Field == nil || !a.Field.Stable || len(a.Path) != 1 {
		return false
	}
	return strings.HasSuffix(a.Path.String(), "_id") || strings.HasSuffix(a.Path.String(), "_arn")
}

func onlyTagsDiffer(c *Change) bool {
	return !slices.ContainsFunc(c.Arguments, func(a Argument) bool {
		return a.Path[0] != addrs.Name("tags") && a.Path[0] != addrs.Name("labels")
	})
}

// KnownAfterApply implements [eval.Planner].
func (p *planner) KnownAfterApply(a eval.Attribute) bool {
	if a.Instance.Object.Kind != addrs.Resource || !isUnknownAtCreation(a) {
		return false
	}
	effect := p.decide(a.Instance).Effect
	if _, echoes := convention.Echoed(a.Instance.Addr, a.Path[0]); echoes && effect == eval.Updated {
		return true
	}
	return effect == eval.Created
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
