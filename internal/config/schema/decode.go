package schema

import (
	"encoding/json"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

var nestings = map[tfjson.SchemaNestingMode]Nesting{
	tfjson.SchemaNestingModeSingle: Single,
	tfjson.SchemaNestingModeGroup:  Single,
	tfjson.SchemaNestingModeList:   List,
	tfjson.SchemaNestingModeSet:    SetOf,
	tfjson.SchemaNestingModeMap:    Map,
}

// decode returns the block of one type's schema, or nil if it is malformed.
func decode(raw []byte) (b *Block) {
	// cty panics on some malformed types, such as an optional attribute that
	// the object does not have.
	defer func() {
		if recover() != nil {
			b = nil
		}
	}()
	var s *tfjson.Schema
	if err := json.Unmarshal(raw, &s); err != nil || s == nil {
		return nil
	}
	return NewBlock(s.Block)
}

// NewBlock returns the block that src describes, or nil if it is malformed.
func NewBlock(src *tfjson.SchemaBlock) *Block {
	b := newBlock(src)
	if b != nil {
		allowBlockSyntax(b)
	}
	return b
}

// newBlock, like the functions that it calls, returns nil if any part is
// malformed: half a schema would deny that the other fields exist.
func newBlock(src *tfjson.SchemaBlock) *Block {
	if src == nil {
		src = &tfjson.SchemaBlock{}
	}
	b := attributes(src.Attributes, &Field{})
	if b == nil {
		return nil
	}
	for name, nested := range src.NestedBlocks {
		b.Fields[name] = blockType(nested)
		if b.Fields[name] == nil {
			return nil
		}
	}
	return b
}

func blockType(src *tfjson.SchemaBlockType) *Field {
	if src == nil {
		return nil
	}
	nesting, b := nestings[src.NestingMode], newBlock(src.Block)
	if nesting == None || b == nil {
		return nil
	}
	f := Nested(nesting, b, true)
	f.Argument = true
	f.Required = src.MinItems > 0
	return f
}

func attributes(src map[string]*tfjson.SchemaAttribute, parent *Field) *Block {
	b := &Block{Fields: make(map[string]*Field, len(src))}
	for name, attr := range src {
		b.Fields[name] = attribute(attr, parent)
		if b.Fields[name] == nil {
			return nil
		}
	}
	return b
}

func attribute(src *tfjson.SchemaAttribute, parent *Field) *Field {
	if src == nil {
		return nil
	}
	f := Field{
		Argument:  src.Required || src.Optional,
		Required:  src.Required,
		WriteOnly: src.WriteOnly,
		Computed:  src.Computed || parent.Computed,
		Sensitive: src.Sensitive || parent.Sensitive,
	}
	nested := src.AttributeNestedType
	if nested == nil {
		if src.AttributeType == cty.NilType {
			return nil
		}
		whole := typed(src.AttributeType.WithoutOptionalAttributesDeep(), f)
		whole.Required, whole.WriteOnly = f.Required, f.WriteOnly
		return whole
	}
	f.Nesting, f.Block, f.nestedType = nestings[nested.NestingMode], attributes(nested.Attributes, &f), true
	if f.Block == nil || f.Nesting == None {
		return nil
	}
	f.Type = f.Nesting.of(f.Block.objectType())
	return &f
}

// typed returns an attribute that is described by its type alone. It and its
// members take their flags from like.
func typed(ty cty.Type, like Field) *Field {
	f := &Field{Type: ty, Argument: like.Argument, Computed: like.Computed, Sensitive: like.Sensitive}
	if !holdsObjects(ty) {
		return f
	}
	f.Nesting = List
	if ty.IsSetType() {
		f.Nesting = SetOf
	}
	f.Block = &Block{Fields: map[string]*Field{}}
	for name, member := range ty.ElementType().AttributeTypes() {
		f.Block.Fields[name] = typed(member, like)
	}
	return f
}

// holdsObjects reports whether ty is a list or a set of objects.
func holdsObjects(ty cty.Type) bool {
	return (ty.IsListType() || ty.IsSetType()) && ty.ElementType().IsObjectType()
}
