package plan

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// markCreateBeforeDestroy says of each replacement whether the new object comes first.
func (p *planner) markCreateBeforeDestroy() {
	if !slices.ContainsFunc(p.Changes, func(c *Change) bool { return c.Action == Replace }) {
		return
	}
	createdFirst := createdBeforeDestroyed(p.headTree)
	for _, c := range p.Changes {
		c.CreateBeforeDestroy = c.Action == Replace && c.After != nil && createdFirst[c.After.Tree.Declares(c.After.Object)]
	}
}

// createdBeforeDestroyed returns the resources that set create_before_destroy and
// all that they come after, which inherit it whatever they say themselves. As in
// Terraform, blocks count and not their instances.
func createdBeforeDestroyed(root *config.Tree) map[config.Declaration]bool {
	var queue []config.Declaration
	for t := range root.Resolved() {
		for _, o := range t.Module.OfKind(addrs.Resource) {
			if o.CreateBeforeDestroy {
				queue = append(queue, t.Declares(o))
			}
		}
	}
	return withAllBefore(queue)
}

// ComesAfter reports whether Terraform orders one instance's block after another's.
func ComesAfter(later, earlier *eval.Instance) bool {
	return withAllBefore(comesAfter(later.Tree.Declares(later.Object)))[earlier.Tree.Declares(earlier.Object)]
}

func withAllBefore(queue []config.Declaration) map[config.Declaration]bool {
	found := map[config.Declaration]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if d := queue[0]; !found[d] {
			found[d] = true
			queue = append(queue, comesAfter(d)...)
		}
	}
	return found
}

// comesAfter returns what Terraform orders directly before an object. A call
// stands for the end of its module.
func comesAfter(d config.Declaration) (before []config.Declaration) {
	t, o := d.Tree, d.Object
	before = used(t, t.Module.Uses(o))
	for inner := t; inner.Parent != nil; inner = inner.Parent {
		uses := slices.DeleteFunc(slices.Clone(inner.Parent.Module.Uses(inner.Call)), func(u config.Use) bool { return !holdsUpModule(u) })
		before = append(before, used(inner.Parent, uses)...)
	}
	switch {
	case o.Kind == addrs.Variable && t.Parent != nil:
		before = append(before, used(t.Parent, t.Parent.Module.UsesOf(t.Call.Args.Expr(o.Name.Name), nil))...)
	case o.Kind.HasType():
		if holder, provider := t.ResolveProvider(o.Provider); provider != nil {
			before = append(before, holder.Declares(provider))
		}
	case o.Call != nil && t.Children[o.Name.Name].Module != nil:
		child := t.Children[o.Name.Name]
		for _, inner := range child.Module.Objects {
			before = append(before, child.Declares(inner))
		}
	}
	return before
}

// holdsUpModule reports whether a reference in a call comes before all that is in the module.
func holdsUpModule(u config.Use) bool {
	return u.InExpansion || u.Meta != nil && u.Meta.Role == config.DependsOn
}

func used(t *config.Tree, uses []config.Use) (found []config.Declaration) {
	for _, u := range uses {
		if d := referenced(t, u.Reference, false); d.Object != nil {
			found = append(found, d)
		}
	}
	return found
}
