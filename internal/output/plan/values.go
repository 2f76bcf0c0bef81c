package plan

import (
	"encoding/json"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// valuesOf returns the arguments of an instance or a block, and those that it leaves
// out: as the provider's default, as no blocks or as null. In a new instance, what
// the provider will set is there too, as an unknown.
func valuesOf(arguments map[string]cty.Value, facts *schema.Block, isNew bool) cty.Value {
	values := map[string]cty.Value{}
	if facts != nil {
		for name, field := range facts.Fields {
			switch {
			case field.Default != cty.NilVal && !field.Default.IsNull():
				values[name] = field.Default
			case field.Computed && isNew:
				values[name] = cty.DynamicVal
			case field.Computed:
			case field.IsBlock && (field.Nesting == schema.List || field.Nesting == schema.SetOf):
				values[name] = cty.EmptyTupleVal
			default:
				values[name] = cty.NullVal(cty.DynamicPseudoType)
			}
		}
	}
	for name, v := range arguments {
		values[name] = blocksOf(v, facts.Field(name), isNew)
	}
	return cty.ObjectVal(values)
}

// blocksOf is valuesOf for each object in a field's value.
func blocksOf(v cty.Value, field *schema.Field, isNew bool) cty.Value {
	if field == nil || field.Block == nil || field.Nesting == schema.Map || v.IsMarked() || !v.IsKnown() || v.IsNull() || !v.CanIterateElements() {
		return v
	}
	if v.Type().IsObjectType() || v.Type().IsMapType() {
		return valuesOf(v.AsValueMap(), field.Block, isNew)
	}
	blocks := v.AsValueSlice()
	for i, block := range blocks {
		blocks[i] = blocksOf(block, field, isNew)
	}
	return cty.TupleVal(blocks)
}

// An encoded value has the three parallel forms of the format. What is unknown
// or hidden is true in that form, and null or absent in the value.
type encoded struct{ value, unknown, hidden any }

func encode(v cty.Value) encoded {
	if v == cty.NilVal {
		return encoded{nil, false, false}
	}
	if hidden := eval.Hidden(v); hidden || !v.IsKnown() || v.IsNull() {
		return encoded{nil, !v.IsKnown(), hidden}
	}
	v, _ = v.Unmark()
	switch ty := v.Type(); {
	case ty == cty.String:
		return encoded{v.AsString(), false, false}
	case ty == cty.Bool:
		return encoded{v.True(), false, false}
	case ty == cty.Number && v.AsBigFloat().IsInf():
		return encoded{nil, true, false}
	case ty == cty.Number:
		return encoded{json.Number(v.AsBigFloat().Text('f', -1)), false, false}
	case ty.IsMapType() || ty.IsObjectType():
		return encodeMembers(v)
	}
	values, unknown, hidden := []any{}, []any{}, []any{}
	for _, element := range v.Elements() {
		e := encode(element)
		values, unknown, hidden = append(values, e.value), append(unknown, e.unknown), append(hidden, e.hidden)
	}
	return encoded{values, unknown, hidden}
}

func encodeMembers(v cty.Value) encoded {
	values, unknown, hidden := map[string]any{}, map[string]any{}, map[string]any{}
	for key, member := range v.Elements() {
		name, e := key.AsString(), encode(member)
		if e.unknown != true {
			values[name] = e.value
		}
		if e.unknown != false {
			unknown[name] = e.unknown
		}
		if e.hidden != false {
			hidden[name] = e.hidden
		}
	}
	return encoded{values, unknown, hidden}
}
