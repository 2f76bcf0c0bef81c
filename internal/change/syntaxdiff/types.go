package syntaxdiff

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// constraint compares two type expressions, at the paths of the value that they describe.
func (w walk) constraint(a, b config.Expr) {
	if w.same(a, b) {
		return
	}
	x, y, ok := both[*hclsyntax.FunctionCallExpr](a, b)
	if !ok || x.Name != y.Name || len(x.Args) != len(y.Args) || len(x.Args) == 0 || len(w.at.Path) > maxDescent {
		w.note(Changed, b.Range())
		return
	}
	old, new, isObject := both[*hclsyntax.ObjectConsExpr](x.Args[0], y.Args[0])
	switch {
	case x.Name == "optional" && len(x.Args) <= 2:
		w.constraint(x.Args[0], y.Args[0])
		if len(x.Args) == 2 {
			w.as(Flows, "optional default").value(x.Args[1], y.Args[1])
		}
	case slices.Contains([]string{"list", "map"}, x.Name) && len(x.Args) == 1:
		w.into(addrs.Wildcard{}).constraint(x.Args[0], y.Args[0])
	case x.Name == "object" && len(x.Args) == 1 && isObject:
		before, _ := membersOf(old)
		after, _ := membersOf(new)
		w.members(before, after, walk.constraint)
	default:
		w.note(Changed, b.Range()) // a set's elements are its keys
	}
}
