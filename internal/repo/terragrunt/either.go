package terragrunt

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// An either makes one body of two, of which an unknown condition picks one.
type either struct {
	condition cty.Value
	// rest gathers what the second body says and one body cannot.
	rest *config.Body
	// written holds what tells apart the texts of the arguments that have been parsed.
	written map[*config.Attr]string
}

func (e either) sameAttr(a, b *config.Attr) bool {
	return b != nil && e.written[a] != "" && e.written[a] == e.written[b]
}

func (e either) sameBlock(a, b *config.Block) bool {
	return a.Type == b.Type && slices.Equal(a.Labels, b.Labels) && a.Dynamic == nil && b.Dynamic == nil &&
		slices.EqualFunc(a.Body.Attrs, b.Body.Attrs, e.sameAttr) && slices.EqualFunc(a.Body.Blocks, b.Body.Blocks, e.sameBlock)
}

// static lists, by a block's type, the arguments and the blocks that cannot depend on a condition.
var static = map[string][]string{
	"resource": meta, "data": meta, "ephemeral": meta,
	"module":   {"source", "version", "providers", "depends_on", "lifecycle", "_"},
	"provider": {"alias", "version", "for_each", "_"},
	"variable": {"type", "description", "sensitive", "nullable", "ephemeral", "deprecated", "validation"},
	"output":   {"type", "description", "sensitive", "ephemeral", "deprecated", "depends_on", "precondition"},
}

var meta = []string{"provider", "depends_on", "lifecycle", "provisioner", "connection", "_"}

var (
	hasInstances = []string{"resource", "data", "ephemeral", "module"}
	isNamed      = append([]string{"variable", "output", "provider", "locals"}, hasInstances...)
)

// files returns what declares all that either of two files does.
func (e either) files(first, second config.Body) (merged config.Body) {
	others := withOneLocals(second.Blocks)
	for _, b := range withOneLocals(first.Blocks) {
		i := slices.IndexFunc(others, func(other *config.Block) bool { return isTwin(b, other) || e.sameBlock(b, other) })
		switch {
		case i >= 0 && e.sameBlock(b, others[i]):
		case i < 0:
			b = e.onlyIf(b, true)
		case expansionOf(b) != expansionOf(others[i]):
			e.rest.Blocks = append(e.rest.Blocks, others[i])
			b = e.onlyIf(b, true)
		default:
			b = edited(b, func(c *config.Block) { c.Body = e.bodies(b, others[i]) })
		}
		if i >= 0 {
			others = slices.Delete(others, i, i+1)
		}
		merged.Blocks = append(merged.Blocks, b)
	}
	for _, b := range others {
		if slices.Contains(isNamed, b.Type) {
			merged.Blocks = append(merged.Blocks, e.onlyIf(b, false))
		} else {
			e.rest.Blocks = append(e.rest.Blocks, b)
		}
	}
	return merged
}

// withOneLocals returns a copy of blocks, in which all locals are in one.
func withOneLocals(blocks []*config.Block) (joined []*config.Block) {
	var locals *config.Block
	for _, b := range blocks {
		if b.Type != "locals" {
			joined = append(joined, b)
			continue
		}
		if locals == nil {
			locals = &config.Block{Type: b.Type, Range: b.Range}
			joined = append(joined, locals)
		}
		locals.Body.Attrs = append(locals.Body.Attrs, b.Body.Attrs...)
	}
	return joined
}

func isTwin(a, b *config.Block) bool {
	aliasOf := func(b *config.Block) string {
		alias, _ := config.String(b.Body.Expr("alias"))
		return alias
	}
	sameAlias := a.Type != "provider" || aliasOf(a) == aliasOf(b)
	return a.Type == b.Type && slices.Contains(isNamed, a.Type) && slices.Equal(a.Labels, b.Labels) && sameAlias
}

// expansionOf returns "count", "for_each" or "".
func expansionOf(b *config.Block) string {
	for _, name := range []string{"count", "for_each"} {
		if b.Type != "locals" && b.Body.Attr(name) != nil {
			return name
		}
	}
	return ""
}

// bodies returns the arguments and the nested blocks of a block that both files have.
func (e either) bodies(first, second *config.Block) (merged config.Body) {
	isStatic := func(name string) bool {
		return slices.Contains(static[first.Type], name)
	}
	rest := &config.Block{Type: second.Type, Labels: second.Labels, Range: second.Range}
	for _, a := range first.Body.Attrs {
		if !isStatic(a.Name) && !e.sameAttr(a, second.Body.Attr(a.Name)) {
			a = edited(a, func(c *config.Attr) { c.Expr = e.pick(a.Expr, second.Body.Expr(a.Name), a.Range) })
		}
		merged.Attrs = append(merged.Attrs, a)
	}
	for _, a := range second.Body.Attrs {
		if isStatic(a.Name) && !e.sameAttr(a, first.Body.Attr(a.Name)) {
			rest.Body.Attrs = append(rest.Body.Attrs, a)
		} else if first.Body.Attr(a.Name) == nil {
			merged.Attrs = append(merged.Attrs, edited(a, func(c *config.Attr) { c.Expr = e.pick(nil, a.Expr, a.Range) }))
		}
	}
	isShared := func(typ string) bool {
		return slices.EqualFunc(first.Body.BlocksOf(typ), second.Body.BlocksOf(typ), e.sameBlock)
	}
	for _, b := range first.Body.Blocks {
		if !isStatic(b.Type) && !isShared(b.Type) {
			b = e.repeatedIf(b, true)
		}
		merged.Blocks = append(merged.Blocks, b)
	}
	for _, b := range second.Body.Blocks {
		switch {
		case isShared(b.Type):
		case isStatic(b.Type):
			rest.Body.Blocks = append(rest.Body.Blocks, b)
		default:
			merged.Blocks = append(merged.Blocks, e.repeatedIf(b, false))
		}
	}
	if rest.Body = rest.Body.Without("description"); len(rest.Body.Attrs)+len(rest.Body.Blocks) > 0 {
		e.rest.Blocks = append(e.rest.Blocks, rest)
	}
	return merged
}

// pick returns a conditional, in which nil stands for null.
func (e either) pick(first, second config.Expr, at hcl.Range) config.Expr {
	null := literal(cty.NullVal(cty.DynamicPseudoType), at)
	return &hclsyntax.ConditionalExpr{Condition: literal(e.condition, at), TrueResult: cmp.Or(first, null), FalseResult: cmp.Or(second, null), SrcRange: at}
}

// gate returns what is a value in one of the two files, and none in the other.
func (e either) gate(inFirst bool, value config.Expr, none cty.Value) config.Expr {
	at := value.Range()
	if inFirst {
		return e.pick(value, literal(none, at), at)
	}
	return e.pick(literal(none, at), value, at)
}

// noElements stands for an empty collection of any type.
func (e either) noElements() cty.Value { return eval.Derived("no elements", e.condition) }

// repeatedIf returns a nested block that only one of the two files has.
func (e either) repeatedIf(b *config.Block, inFirst bool) *config.Block {
	dynamic := config.Dynamic{ForEach: literal(cty.ListVal([]cty.Value{cty.True}), b.Range), Iterator: placeholder}
	none := cty.ListValEmpty(cty.Bool)
	if b.Dynamic != nil {
		dynamic = *b.Dynamic
		none = e.noElements()
	}
	dynamic.ForEach = e.gate(inFirst, dynamic.ForEach, none)
	return edited(b, func(c *config.Block) { c.Dynamic = &dynamic })
}

// onlyIf returns a block that only one of the two files has.
func (e either) onlyIf(b *config.Block, inFirst bool) *config.Block {
	if !slices.Contains(isNamed, b.Type) {
		e.rest.Blocks = append(e.rest.Blocks, &config.Block{Type: b.Type, Range: b.Range})
	}
	if !slices.Contains(hasInstances, b.Type) {
		return b
	}
	gated := func(body config.Body, name string, none cty.Value) config.Body {
		a := *cmp.Or(body.Attr(name), &config.Attr{Name: name, Expr: literal(cty.True, b.Range), Range: b.Range})
		a.Expr = e.gate(inFirst, a.Expr, none)
		body = body.Without(name)
		body.Attrs = append(body.Attrs, &a)
		return body
	}
	c := *b
	switch expansionOf(b) {
	case "count":
		c.Body = gated(b.Body, "count", cty.Zero)
	case "for_each":
		c.Body = gated(b.Body, "for_each", e.noElements())
	default:
		lifecycle := config.Block{Type: "lifecycle", Range: b.Range}
		for _, own := range b.Body.BlocksOf("lifecycle") {
			lifecycle = *own
		}
		lifecycle.Body = gated(lifecycle.Body, "enabled", cty.False)
		c.Body = b.Body.Without("lifecycle")
		c.Body.Blocks = append(c.Body.Blocks, &lifecycle)
	}
	return &c
}
