package terragrunt

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/internal/config"
)

// labelled lists the blocks that have a label.
var labelled = []string{"include", "dependency", "generate", "feature", "extra_arguments", "before_hook", "after_hook", "error_hook"}

// withBlocks returns a body of JSON syntax, in which all is read as arguments,
// with Terragrunt's blocks as blocks. The prefix is that of its names in [inUnit].
func withBlocks(body config.Body, prefix string) (c config.Body) {
	for _, b := range body.Blocks {
		if inUnit[prefix+b.Type] == nested {
			b = edited(b, func(c *config.Block) { c.Body = withBlocks(b.Body, prefix+b.Type+".") })
		}
		c.Blocks = append(c.Blocks, b)
	}
	for _, a := range body.Attrs {
		hasLabel := slices.Contains(labelled, a.Name)
		bodies := bodiesOf(a.Expr)
		isBlock := hasLabel || inUnit[prefix+a.Name] == nested
		if !isBlock || bodies == nil {
			c.Attrs = append(c.Attrs, a)
			continue
		}
		add := func(labels []string, body config.Body, at hcl.Range) {
			c.Blocks = append(c.Blocks, &config.Block{Type: a.Name, Labels: labels, Body: withBlocks(body, prefix+a.Name+"."), Range: at})
		}
		for _, outer := range bodies {
			isBareInclude := a.Name == "include" && outer.Attr("path") != nil && bodiesOf(outer.Expr("path")) == nil
			if !hasLabel || isBareInclude {
				add(nil, outer, a.Range)
				continue
			}
			for _, named := range outer.Attrs {
				inner := bodiesOf(named.Expr)
				if inner == nil {
					c.Attrs = append(c.Attrs, &config.Attr{Name: a.Name + "." + named.Name, Expr: named.Expr, Range: named.Range})
				}
				for _, body := range inner {
					add([]string{named.Name}, body, named.Range)
				}
			}
		}
	}
	return c
}

// bodiesOf reads an object, or an array of them, as bodies. It returns nil for anything else.
func bodiesOf(e config.Expr) (bodies []config.Body) {
	switch e := e.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range e.Exprs {
			bodies = append(bodies, bodiesOf(element)...)
		}
	case *hclsyntax.ObjectConsExpr:
		var body config.Body
		for _, item := range e.Items {
			name, isLiteral := config.String(item.KeyExpr)
			if !isLiteral {
				return nil
			}
			if name != "//" {
				body.Attrs = append(body.Attrs, &config.Attr{Name: name, Expr: item.ValueExpr, Range: itemRange(item)})
			}
		}
		bodies = append(bodies, body)
	}
	return bodies
}

func itemRange(item hclsyntax.ObjectConsItem) hcl.Range {
	return hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())
}
