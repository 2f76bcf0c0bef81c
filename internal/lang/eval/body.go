package eval

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/convention"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

// A body is an instance, or one of its blocks, as a value: the configured
// arguments are as written, and what the provider may fill in is a term.
type body struct {
	frame    *frame
	instance *Instance
	path     addrs.Path // from the instance
	config   config.Body
	schema   *schema.Block // may be nil
	// exact says that the schema is of the very version in use, so that an
	// attribute which it lacks does not exist.
	exact bool

	written    map[string]*memo
	attributes map[string]*memo
	blocks     map[string]*blocks
	whole      cty.Value
	unset      *Term // see term
}

func newBody(f *frame, in *Instance, path addrs.Path, b config.Body, s *schema.Block, exact bool) *body {
	return &body{frame: f, instance: in, path: path, config: b.WithSchema(s), schema: s, exact: exact && s != nil}
}

func (b *body) attr(name string) (cty.Value, error) {
	ev, field := b.frame.scope.ev, b.schema.Field(name)
	if b.exact && field == nil {
		return cty.NilVal, errMember
	}
	v := memoIn(&b.attributes, name).get(ev, b.frame.object.Range, nil, func() (cty.Value, error) { return b.attribute(name, field), nil })
	if a := TermOf(v).Attribute(); a.Instance != nil && a.Field == nil && !convention.IsIdentity(a.Path) {
		ev.blocked++ // it may not exist
	}
	return b.asRead(field, v), nil
}

func sensitiveBy(field *schema.Field, v cty.Value) cty.Value {
	if field != nil && field.Sensitive {
		return v.Mark(funcs.Sensitive)
	}
	return v
}

func (b *body) attribute(name string, field *schema.Field) cty.Value {
	ev, in := b.frame.scope.ev, b.instance
	if v, ok := b.supplied(name); ok {
		return v
	}
	if ev.Cautious && (field == nil || field.Block != nil) {
		return b.computed(name, field)
	}
	v := none
	if kept, ok := b.kept(name); ok {
		v = kept
	} else if e := b.config.Expr(name); e != nil {
		v = b.throughProvider(b.expression(name, e))
	} else if nested := b.nested(name); nested != nil {
		return nested.read(field)
	}
	switch {
	case v.IsNull() && field != nil && field.Default != cty.NilVal && !field.Default.IsNull():
		return field.Default
	case v.IsNull() && (!b.exact || field.Computed || field.IsBlock):
		return b.computed(name, field)
	case v.IsNull() || field == nil:
		return v
	case field.Block != nil && !field.AsBlocks:
		// The provider may fill in any of its attributes.
		return ev.blockedCall(cty.DynamicPseudoType, "filled", v, b.computed(name, field)).WithMarks(marksOf(v))
	case field.Computed && !neverNull(v) && !v.IsKnown() && in.outcome().Effect >= MaybeCreated:
		return ev.orDefault(v, b.computed(name, field))
	}
	return v
}

// throughProvider allows for a provider that gives an unknown back without what was known of it.
func (b *body) throughProvider(v cty.Value) cty.Value {
	if v.IsKnown() || !neverNull(v) || convention.IsBuiltIn(b.instance.Object.Type) {
		return v
	}
	return b.frame.scope.ev.perhapsIfKnown(v, v)
}

// supplied returns an attribute of an instance whose value is not its configuration's.
func (b *body) supplied(name string) (cty.Value, bool) {
	ev, in := b.frame.scope.ev, b.instance
	if len(b.path) > 0 {
		return cty.NilVal, false
	}
	if in.Object.Kind == addrs.Data && ev.Read != nil {
		return ev.Read(in, name)
	}
	argument, echoes := convention.Echoed(in.Addr, addrs.Name(name))
	if !echoes {
		return cty.NilVal, false
	}
	v, _ := b.attr(argument)
	effect := in.outcome().Effect
	createdWithout := effect == Created && v.IsNull()
	if effect == Unchanged || createdWithout {
		return v, true
	}
	computed := b.computed(name, b.schema.Field(name))
	if effect == Updated || effect == Created {
		computed = retyped(computed, v.Type())
	}
	return computed.WithMarks(marksOf(v)), true
}

func (b *body) kept(name string) (cty.Value, bool) {
	if planner := b.frame.scope.ev.Planner; planner != nil && len(b.path) == 0 && b.instance.Object.Kind == addrs.Resource {
		return planner.Kept(b.instance, name)
	}
	return cty.NilVal, false
}

// computed returns the term of an attribute that the provider sets.
func (b *body) computed(name string, field *schema.Field) cty.Value {
	ty, path := cty.DynamicPseudoType, b.path.Join(addrs.Name(name))
	if field != nil && (b.exact || field.Block == nil) {
		ty = field.Type
	}
	v := b.frame.scope.ev.unknown(ty, Term{op: opAttribute, attribute: Attribute{b.instance, path, field}})
	if convention.IsIdentity(path) && b.instance.Object.Kind == addrs.Resource && ty == cty.String {
		return cty.UnknownVal(cty.String).RefineNotNull().WithSameMarks(v)
	}
	return v
}

// expression evaluates an argument that is written with "=".
func (b *body) expression(name string, e config.Expr) cty.Value {
	ev := b.frame.scope.ev
	return memoIn(&b.written, name).get(ev, e.Range(), func() []cty.Value { return b.frame.inputs(e) }, func() (cty.Value, error) {
		v, err := b.frame.whole(e)
		if err != nil {
			return v, err
		}
		field, l := b.schema.Field(name), ev.large(v)
		if l == nil || !l.isKnown() {
			return b.typed(v, field)
		}
		if _, done := l.converted[field]; !done {
			if v, err = b.typed(v, field); err != nil {
				return v, err
			}
			put(&l.converted, field, v)
		}
		return l.converted[field], nil
	})
}

// typed converts a value to a field's type, and marks its sensitive parts.
func (b *body) typed(v cty.Value, field *schema.Field) (_ cty.Value, err error) {
	if field == nil {
		return v, nil
	}
	if field.Block == nil {
		converted, err := b.frame.scope.ev.convert(v, config.Constraint{Type: field.Type})
		if err == nil || b.exact {
			return converted, err
		}
		return v, nil // another version of the provider may take it
	}
	each := func(v cty.Value, f func(addrs.Step, cty.Value) cty.Value) cty.Value {
		if !v.IsKnown() || v.IsNull() || !v.CanIterateElements() {
			return v
		}
		v, marks := v.Unmark()
		return mapElements(v, f).WithMarks(marks)
	}
	object := func(_ addrs.Step, v cty.Value) cty.Value {
		return each(v, func(step addrs.Step, member cty.Value) cty.Value {
			if name, ok := step.(addrs.Name); ok && err == nil {
				inner := field.Block.Field(string(name))
				if member, err = b.typed(member, inner); err != nil {
					return none
				}
				return sensitiveBy(inner, member)
			}
			return member
		})
	}
	if field.Nesting == schema.Single {
		v = object(nil, v)
	} else {
		v = each(v, object)
	}
	return v, err
}

func (b *body) all() cty.Value {
	if b.schema == nil {
		ev := b.frame.scope.ev
		if b.whole == cty.NilVal {
			b.whole = cty.DynamicVal.Mark(&Term{ev: ev, op: opAttribute, attribute: Attribute{Instance: b.instance, Path: b.path}, later: func() []cty.Value {
				return []cty.Value{cty.ObjectVal(b.arguments())}
			}})
		}
		return b.whole
	}
	object := map[string]cty.Value{}
	for name := range b.schema.Fields {
		object[name], _ = b.attr(name)
	}
	for _, a := range b.config.Attrs {
		if v, err := b.attr(a.Name); err == nil {
			object[a.Name] = v
		}
	}
	return cty.ObjectVal(object)
}

// arguments returns what is configured, and nothing that the provider adds.
func (b *body) arguments() map[string]cty.Value {
	values := make(map[string]cty.Value, len(b.config.Attrs))
	for _, a := range b.config.Attrs {
		values[a.Name] = sensitiveBy(b.schema.Field(a.Name), b.expression(a.Name, a.Expr))
	}
	for _, block := range b.config.Blocks {
		if _, done := values[block.Type]; !done && len(b.nested(block.Type).rounds) > 0 {
			values[block.Type] = b.nested(block.Type).configured(b.schema.Field(block.Type))
		}
	}
	for name, v := range values {
		values[name] = b.frame.scope.ev.asPlanned(b.noteUntyped(name, v))
	}
	maps.DeleteFunc(values, func(_ string, v cty.Value) bool { return b.isAbsent(v) })
	return values
}

// isAbsent reports whether a value is the same as no argument. To a module no null
// is, and to terraform_data only one without a type.
func (b *body) isAbsent(v cty.Value) bool {
	o := b.instance.Object
	keepsType := convention.IsBuiltIn(o.Type) && v.Type() != cty.DynamicPseudoType
	return v.IsNull() && o.Call == nil && !keepsType
}

// RangeOf returns where an argument, or the first block of a type, is written.
func (in *Instance) RangeOf(path addrs.Path) hcl.Range {
	at, b := in.Object.Range, in.body
	for len(path) > 0 {
		name, _ := path[0].(addrs.Name)
		if a := b.config.Attr(string(name)); a != nil {
			return a.Range
		}
		nested := b.nested(string(name))
		if nested == nil {
			break
		}
		at, path = b.config.BlocksOf(string(name))[0].Range, path[1:]
		i := addrs.Index(0)
		if len(path) > 0 {
			if index, ok := path[0].(addrs.Index); ok {
				i, path = index, path[1:]
			}
		}
		if int(i) >= len(nested.rounds) || nested.rounds[i].body == nil {
			break
		}
		b = nested.rounds[i].body
	}
	return at
}
