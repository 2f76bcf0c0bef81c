package refactor

import (
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// An argument is one at any depth of a file, or the for_each or the labels of a dynamic block.
type argument struct {
	*config.Attr
	// blocks holds those around it, the outermost first.
	blocks []*config.Block
	// iterators holds those of the dynamic blocks around it.
	iterators []string
}

func argumentsOf(body config.Body) iter.Seq[argument] {
	return slices.Values(argument{}.within(body))
}

func (outer argument) within(body config.Body) (all []argument) {
	for _, a := range body.Attrs {
		outer.Attr = a
		all = append(all, outer)
	}
	for _, b := range body.Blocks {
		inner := argument{blocks: append(slices.Clip(outer.blocks), b), iterators: outer.iterators}
		if d := b.Dynamic; d != nil {
			inner.Attr = &config.Attr{Expr: d.ForEach, Range: d.ForEach.Range()}
			all = append(all, inner)
			inner.iterators = append(slices.Clip(inner.iterators), d.Iterator)
			if d.Labels != nil {
				inner.Attr = &config.Attr{Expr: d.Labels, Range: d.Labels.Range()}
				all = append(all, inner)
			}
		}
		all = append(all, inner.within(b.Body)...)
	}
	return all
}

// isIn reports whether the argument stands directly in a block of one of some types.
func (a argument) isIn(types ...string) bool {
	return len(a.blocks) > 0 && slices.Contains(types, a.blocks[len(a.blocks)-1].Type)
}

func (a argument) isDependsOn() bool {
	return a.Name == "depends_on" && a.isIn("resource", "data", "ephemeral", "module", "output")
}

// addresses returns the expressions in the argument that name an object, perhaps in another module, and read nothing.
func (a argument) addresses() []config.Expr {
	isEnd := a.Name == "from" || a.Name == "to"
	switch {
	case isEnd && len(a.blocks) == 1 && a.isIn("moved", "removed", "import"):
		return []config.Expr{a.Expr}
	case a.Name == "target" && a.isIn("override_resource", "override_data", "override_module"):
		return []config.Expr{a.Expr}
	case a.isIn("plan_options") && a.blocks[0].Type == "run":
		return elementsOf(a.Expr)
	}
	return nil
}

// elementsOf returns those of a list of references, with the quotes of Terraform 0.11 taken off.
func elementsOf(e config.Expr) (elements []config.Expr) {
	if list, ok := e.(*hclsyntax.TupleConsExpr); ok {
		for _, element := range list.Exprs {
			elements = append(elements, config.Unquote(element))
		}
	}
	return elements
}

// uses returns the references of an argument that is written in a module. Of an address, only the keys have any.
func (a argument) uses(m *config.Module) (uses []config.Use) {
	read := []config.Expr{a.Expr}
	switch addresses := a.addresses(); {
	case addresses != nil:
		read = nil
		for _, e := range addresses {
			_, keys := stepsOf(e)
			read = append(read, keys...)
		}
	case a.isDependsOn():
		read = elementsOf(a.Expr)
	case a.Name == "ignore_changes" && a.isIn("lifecycle"):
		read = nil
	}
	for _, e := range read {
		uses = append(uses, m.UsesOf(e, a.iterators)...)
	}
	return slices.DeleteFunc(uses, func(u config.Use) bool { return u.MayBeComment })
}

// stepsOf returns the steps of an address, with nil for each computed key, and those keys.
func stepsOf(e config.Expr) (steps hcl.Traversal, keys []config.Expr) {
	switch e := config.Unwrap(e).(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return e.Traversal, nil
	case *hclsyntax.RelativeTraversalExpr:
		steps, keys = stepsOf(e.Source)
		return slices.Concat(steps, e.Traversal), keys
	case *hclsyntax.IndexExpr:
		steps, keys = stepsOf(e.Collection)
		return append(slices.Clip(steps), nil), append(keys, e.Key)
	}
	return nil, nil
}

// wordOf returns the name in a step that is no key, or "".
func wordOf(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	}
	return ""
}

// nameStep returns where a reference gives the name of what it reads.
func nameStep(u config.Use) hcl.Range { return u.Steps[len(u.Steps)-len(u.Rest)-1].SourceRange() }

// declarationsOf returns the blocks of a file that declare or override an object. Those of a local are its locals blocks.
func declarationsOf(body config.Body, name config.Name) (blocks []*config.Block) {
	typ, labels := string(name.Kind), []string{name.Name}
	if name.Kind.HasType() {
		labels = []string{name.Type, name.Name}
	}
	for _, b := range body.Blocks {
		switch {
		case name.Kind == addrs.Local && b.Type == "locals" && b.Body.Attr(name.Name) != nil:
			blocks = append(blocks, b)
		case b.Type == typ && slices.Equal(b.Labels, labels):
			blocks = append(blocks, b)
		case b.Type == "check" && name.Kind == addrs.Data:
			blocks = append(blocks, declarationsOf(b.Body, name)...)
		}
	}
	return blocks
}

// declarations is declarationsOf for all files of a module.
func (w *workspace) declarations(m *module, name config.Name) (blocks []*config.Block) {
	for _, file := range m.files {
		blocks = append(blocks, declarationsOf(w.body(file), name)...)
	}
	return blocks
}

// argumentsIn returns those of all files of a module.
func (w *workspace) argumentsIn(m *module) (all []argument) {
	for _, file := range m.files {
		all = slices.AppendSeq(all, argumentsOf(w.body(file)))
	}
	return all
}

func itemRange(item hclsyntax.ObjectConsItem) hcl.Range {
	return hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())
}
