package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// An Expr is an expression of either syntax, as a native syntax tree.
type Expr = hclsyntax.Expression

// A Body holds arguments and blocks, each in source order.
type Body struct {
	Attrs  []*Attr
	Blocks []*Block
}

// An Attr is an argument.
type Attr struct {
	Name  string
	Expr  Expr
	Range hcl.Range
	// AsBlocks reads the same JSON property as blocks. It is nil in native
	// syntax, and for a value that cannot be blocks. Only a schema can choose.
	AsBlocks func(labels int) []*Block
}

// A Block is a block. For dynamic "x", Type is x and Body is the content.
type Block struct {
	Type    string
	Labels  []string
	Body    Body
	Range   hcl.Range // the header
	Dynamic *Dynamic
}

// Dynamic is how a dynamic block repeats.
type Dynamic struct {
	ForEach  Expr
	Iterator string
	Labels   Expr // may be nil
}

// Attr returns the argument of that name, or nil.
func (b Body) Attr(name string) *Attr {
	for _, a := range b.Attrs {
		if a.Name == name {
			return a
		}
	}
	return nil
}

// Expr returns the expression of the argument of that name, or nil.
func (b Body) Expr(name string) Expr {
	if a := b.Attr(name); a != nil {
		return a.Expr
	}
	return nil
}

// BlocksOf returns the blocks of one type.
func (b Body) BlocksOf(typ string) []*Block {
	var blocks []*Block
	for _, block := range b.Blocks {
		if block.Type == typ {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// Without returns b less the arguments and blocks with those names.
func (b Body) Without(names ...string) Body {
	return Body{
		Attrs:  slices.DeleteFunc(slices.Clone(b.Attrs), func(a *Attr) bool { return slices.Contains(names, a.Name) }),
		Blocks: slices.DeleteFunc(slices.Clone(b.Blocks), func(c *Block) bool { return slices.Contains(names, c.Type) }),
	}
}

// Contains is [Contains] for every expression in b, at any depth.
func (b Body) Contains(match func(Expr) bool) bool {
	inBlock := func(block *Block) bool {
		d := block.Dynamic
		return block.Body.Contains(match) || d != nil && (Contains(d.ForEach, match) || Contains(d.Labels, match))
	}
	return slices.ContainsFunc(b.Attrs, func(a *Attr) bool { return Contains(a.Expr, match) }) || slices.ContainsFunc(b.Blocks, inBlock)
}

func (b Body) join(more Body) Body {
	return Body{slices.Concat(b.Attrs, more.Attrs), slices.Concat(b.Blocks, more.Blocks)}
}

func (f *file) nativeBody(native *hclsyntax.Body) Body {
	var body Body
	for _, a := range native.Attributes {
		body.Attrs = append(body.Attrs, &Attr{Name: a.Name, Expr: a.Expr, Range: a.SrcRange})
	}
	slices.SortFunc(body.Attrs, func(a, b *Attr) int { return a.Range.Start.Byte - b.Range.Start.Byte })
	for _, b := range native.Blocks {
		block := &Block{Type: b.Type, Labels: b.Labels, Range: b.DefRange()}
		if b.Body != nil {
			block.Body = f.nativeBody(b.Body)
		}
		body.Blocks = append(body.Blocks, f.foldDynamic(block))
	}
	return body
}

// foldDynamic turns dynamic "x" { content {…} } into a block of type x. A
// malformed one stays as it is, so that its references still count.
func (f *file) foldDynamic(b *Block) *Block {
	if b.Type != "dynamic" {
		return b
	}
	forEach, content := b.Body.Expr("for_each"), b.Body.BlocksOf("content")
	if len(b.Labels) != 1 || forEach == nil || len(content) != 1 {
		f.diagnostics = append(f.diagnostics, Errorf("invalid-block", b.Range, "Invalid dynamic block").
			Because("A dynamic block has one label, a for_each argument and exactly one content block."))
		return b
	}
	dynamic := &Dynamic{ForEach: forEach, Iterator: b.Labels[0], Labels: b.Body.Expr("labels")}
	if name := Keyword(b.Body.Expr("iterator")); name != "" {
		dynamic.Iterator = name
	}
	return &Block{Type: b.Labels[0], Body: content[0].Body, Range: b.Range, Dynamic: dynamic}
}
