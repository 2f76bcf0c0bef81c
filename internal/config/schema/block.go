package schema

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
)

// A Block describes the body of a resource, or of one object nested in it.
// Blocks are shared between callers and must not be modified.
type Block struct {
	// Fields holds attributes and block types, which share one namespace.
	Fields map[string]*Field
}

// Field returns the field of that name, or nil if there is none or b is nil.
func (b *Block) Field(name string) *Field {
	if b == nil {
		return nil
	}
	return b.Fields[name]
}

// Nesting says how a field holds the objects that its Block describes.
type Nesting int

// The nesting modes. The mode "group" counts as Single.
const (
	None Nesting = iota
	Single
	List
	SetOf
	Map
)

// A Field is an attribute or a block type.
type Field struct {
	// Type is the type of the field's value: for a block type or a
	// nested_type attribute, the implied one.
	Type cty.Type

	// Nesting is None exactly where Block is nil.
	Nesting Nesting

	// Block describes each object of a block type, a nested_type attribute,
	// or an attribute that is a list or set of objects.
	Block *Block

	// IsBlock is true of a real block type.
	IsBlock bool

	// AsBlocks is true of an attribute that may also be written as blocks.
	AsBlocks bool

	// Argument is true of a field that a configuration may set.
	Argument bool

	// Required is true of an argument that must be set, and of a block type that must have a block.
	Required bool

	// WriteOnly is true of an argument whose value no plan or state holds.
	WriteOnly bool

	// Computed and Sensitive are also true of every field inside an attribute
	// of which they are true.
	Computed, Sensitive bool

	// Facts are known only for the types of package plan/providers.
	Facts

	nestedType bool // declared with nested_type
}

// Nested returns a field that holds, in the manner n, objects that b describes.
func Nested(n Nesting, b *Block, isBlock bool) *Field {
	f := &Field{Type: n.of(b.objectType()), Nesting: n, Block: b, IsBlock: isBlock}
	if isBlock && (n == List || n == Map) && f.Type.HasDynamicTypes() {
		// The blocks may differ in type, so they make a tuple or an object.
		f.Type = cty.DynamicPseudoType
	}
	return f
}

// objectType returns the type of one object that b describes.
func (b *Block) objectType() cty.Type {
	types := make(map[string]cty.Type, len(b.Fields))
	for name, f := range b.Fields {
		types[name] = f.Type
	}
	return cty.Object(types)
}

// of returns the type of a value that holds objects in the manner n.
func (n Nesting) of(object cty.Type) cty.Type {
	switch n {
	case List:
		return cty.List(object)
	case SetOf:
		return cty.Set(object)
	case Map:
		return cty.Map(object)
	}
	return object
}

// FieldAt returns the innermost field on a path, passing over keys and indexes. It is nil for none.
func (b *Block) FieldAt(path addrs.Path) (field *Field) {
	for _, step := range path {
		name, _ := step.(addrs.Name)
		if inner := b.Field(string(name)); inner != nil {
			field = inner
			b = inner.Block
		}
	}
	return field
}
