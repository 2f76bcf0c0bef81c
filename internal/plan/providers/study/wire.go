package study

import (
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"google.golang.org/protobuf/encoding/protowire"
)

// A message is an encoded protocol buffer. The plugin protocol's generated code
// is in no importable package, and only a few of its fields are needed, so they
// are read by number. Versions 5 and 6 number them alike, but where noted.
type message []byte

func (m message) with(number protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, number, protowire.BytesType), value)
}

// all returns the values of a repeated field. An integer is left as a varint.
func (m message) all(number protowire.Number) []message {
	var values []message
	for len(m) > 0 {
		n, kind, size := protowire.ConsumeField(m)
		if size < 0 {
			break
		}
		if n == number {
			value := m[protowire.SizeTag(n):size]
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			values = append(values, value)
		}
		m = m[size:]
	}
	return values
}

func (m message) get(number protowire.Number) message {
	if values := m.all(number); len(values) > 0 {
		return values[0]
	}
	return nil
}

func (m message) integer(number protowire.Number) uint64 {
	value, _ := protowire.ConsumeVarint(m.get(number))
	return value
}

// path reads an AttributePath as names between dots, without its keys.
func (m message) path() string {
	var names []string
	for _, step := range m.all(1) {
		if name := step.get(1); len(name) > 0 {
			names = append(names, string(name))
		}
	}
	return strings.Join(names, ".")
}

// A complaint is an error diagnostic from a provider.
type complaint struct{ path, text string }

func (c complaint) Error() string { return c.text }

// complaints returns the errors among the diagnostics in a field of m.
func (m message) complaints(number protowire.Number) []complaint {
	const severityError = 1
	var list []complaint
	for _, d := range m.all(number) {
		if d.integer(1) == severityError {
			list = append(list, complaint{d.get(4).path(), string(d.get(2)) + ": " + string(d.get(3))})
		}
	}
	return list
}

var nestingModes = map[uint64]tfjson.SchemaNestingMode{
	1: tfjson.SchemaNestingModeSingle,
	2: tfjson.SchemaNestingModeList,
	3: tfjson.SchemaNestingModeSet,
	4: tfjson.SchemaNestingModeMap,
	5: tfjson.SchemaNestingModeGroup,
}

// block reads a Schema.Block.
func (m message) block(protocol int) *tfjson.SchemaBlock {
	b := &tfjson.SchemaBlock{Attributes: attributes(m.all(2), protocol), NestedBlocks: map[string]*tfjson.SchemaBlockType{}}
	for _, nested := range m.all(3) {
		b.NestedBlocks[string(nested.get(1))] = &tfjson.SchemaBlockType{
			Block:       nested.get(2).block(protocol),
			NestingMode: nestingModes[nested.integer(3)],
			MinItems:    nested.integer(4),
			MaxItems:    nested.integer(5),
		}
	}
	return b
}

func attributes(list []message, protocol int) map[string]*tfjson.SchemaAttribute {
	byName := map[string]*tfjson.SchemaAttribute{}
	for _, m := range list {
		a := &tfjson.SchemaAttribute{
			Required:  m.integer(4) != 0,
			Optional:  m.integer(5) != 0,
			Computed:  m.integer(6) != 0,
			Sensitive: m.integer(7) != 0,
		}
		if protocol == 5 {
			a.WriteOnly = m.integer(10) != 0
		} else {
			a.WriteOnly = m.integer(11) != 0
			if nested := m.get(10); nested != nil {
				a.AttributeNestedType = &tfjson.SchemaNestedAttributeType{
					Attributes:  attributes(nested.all(1), protocol),
					NestingMode: nestingModes[nested.integer(3)],
				}
			}
		}
		// What is written only must not be printed, whatever its schema says.
		a.Sensitive = a.Sensitive || a.WriteOnly
		// A type that cannot be read stays nil, which schema.NewBlock refuses.
		_ = a.AttributeType.UnmarshalJSON(m.get(2))
		byName[string(m.get(1))] = a
	}
	return byName
}
