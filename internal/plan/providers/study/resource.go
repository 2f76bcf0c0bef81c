package study

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config/schema"
)

// A resource is a resource type under study.
type resource struct {
	name   string
	root   *field
	fields []*field // those studied, each before its members
	size   int      // how many it has in all
}

// A field is an attribute or a block type, at one place in a resource.
type field struct {
	*schema.Field
	name, path string
	depth      int
	parent     *field
	members    []*field

	required bool // by its declaration, or since the provider plans nothing without it
	computed bool // by its own declaration, unlike Field.Computed
	single   bool // it holds one object at most
	merged   bool // its members are declared one by one, so prior values show through

	example settings // of a member, to a value that is not its default

	samples
	evidence
}

// Some types nest their blocks in themselves, to a hundred thousand fields and
// more, and take seconds to plan. Only their outermost fields are studied.
const (
	hugeType   = 1500
	hugeFields = 150
)

func newResource(name string, src *tfjson.SchemaBlock) (*resource, error) {
	b := schema.NewBlock(src)
	if b == nil {
		return nil, fmt.Errorf("the schema of %s is malformed", name)
	}
	r := &resource{name: name, root: &field{Field: schema.Nested(schema.Single, b, true), merged: true}}
	var atDepth []int
	r.root.addMembers(src)
	r.root.walk(func(f *field) {
		if f.depth > len(atDepth) {
			atDepth = append(atDepth, 0)
		}
		atDepth[f.depth-1]++
		r.size++
	})
	if r.size == 0 {
		return r, nil
	}
	depth := 1
	for n := atDepth[0]; depth < len(atDepth) && (r.size < hugeType || n+atDepth[depth] < hugeFields); depth++ {
		n += atDepth[depth]
	}
	r.root.walk(func(f *field) {
		if f.depth <= depth {
			r.fields = append(r.fields, f)
		}
	})
	return r, nil
}

// addMembers describes the fields of f.Block. src is nil where they are only
// the attributes of an object type.
func (f *field) addMembers(src *tfjson.SchemaBlock) {
	for _, name := range slices.Sorted(maps.Keys(f.Block.Fields)) {
		m := &field{Field: f.Block.Fields[name], name: name, path: strings.TrimPrefix(f.path+"."+name, "."), depth: f.depth + 1, parent: f}
		f.members = append(f.members, m)
		var inner *tfjson.SchemaBlock
		switch {
		case src == nil:
		case m.IsBlock:
			b := src.NestedBlocks[name]
			m.required, m.single, inner = b.MinItems > 0, b.MaxItems == 1, b.Block
		default:
			a := src.Attributes[name]
			m.required, m.computed = a.Required, a.Computed
			if a.AttributeNestedType != nil {
				inner = &tfjson.SchemaBlock{Attributes: a.AttributeNestedType.Attributes}
			}
		}
		m.single, m.merged = m.single || m.Nesting == schema.Single, inner != nil
		if m.Block != nil {
			m.addMembers(inner)
		}
	}
}

// walk visits everything inside f.
func (f *field) walk(visit func(*field)) {
	for _, m := range f.members {
		visit(m)
		m.walk(visit)
	}
}

// settable reports whether trials may set f. The older SDK declares every id
// optional, though none is.
func (f *field) settable() bool {
	return f.parent == nil || f.Argument && (f.path != "id" || !f.computed) && f.parent.settable()
}

// outermost returns the field of the resource's own body that is or holds f.
func (f *field) outermost() *field {
	for f.depth > 1 {
		f = f.parent
	}
	return f
}

// overlaps reports whether path names f, something in it, or something around it.
func (f *field) overlaps(path string) bool {
	return strings.HasPrefix(f.path+".", path+".") || strings.HasPrefix(path, f.path+".")
}

// Settings stand for a configuration: the values of some attributes and, for
// fields with members, the number of objects. The blocks around these, and
// whatever is required, are implied.
type settings map[*field]cty.Value

func (r *resource) configuration(s settings) cty.Value {
	implied := map[*field]bool{}
	for f := range s {
		for p := f.parent; p != nil; p = p.parent {
			implied[p] = true
		}
	}
	return r.root.object(s, implied, 0)
}

// object returns the nth object of f, whose required members have their nth samples.
func (f *field) object(s settings, implied map[*field]bool, n int) cty.Value {
	attrs := make(map[string]cty.Value, len(f.members))
	for _, m := range f.members {
		v, given := s[m]
		switch {
		case m.Block != nil:
			var objects []cty.Value
			if given && v.RawEquals(two) {
				objects = []cty.Value{m.object(s, implied, 0), m.object(s, implied, 1)}
			} else if given && v.RawEquals(filled) {
				objects = []cty.Value{m.object(m.example, nil, n)}
			} else if given && v.RawEquals(one) || !given && (m.required || implied[m]) {
				objects = []cty.Value{m.object(s, implied, n)}
			}
			v = m.holding(objects)
		case !given && m.required:
			v = m.sample(n)
		case !given:
			v = cty.NullVal(m.Type)
		}
		attrs[m.name] = v
	}
	return cty.ObjectVal(attrs)
}

// The settings of a field with members: so many objects, or one that has its example.
var one, two, filled = cty.NumberIntVal(1), cty.NumberIntVal(2), cty.True

// holding returns the value of f when a configuration gives it these objects.
func (f *field) holding(objects []cty.Value) cty.Value {
	switch {
	case len(objects) == 0 && (!f.IsBlock || !f.Type.IsCollectionType()):
		return cty.NullVal(f.Type)
	case f.Nesting == schema.Single:
		return objects[0]
	case !f.Type.IsCollectionType():
		return cty.TupleVal(objects)
	}
	return collection(f.Type, objects...)
}

// propose returns one object of the proposed new state: the configuration's,
// with prior values for the computed attributes that it leaves out.
func (f *field) propose(prior, config cty.Value) cty.Value {
	if prior.IsNull() {
		return config
	}
	attrs := config.AsValueMap()
	for _, m := range f.members {
		old, v := prior.GetAttr(m.name), attrs[m.name]
		switch {
		case m.WriteOnly:
			attrs[m.name] = cty.NullVal(m.Type)
		case m.computed && v.IsNull():
			attrs[m.name] = old
		case m.merged && !schema.IsZero(v) && !schema.IsZero(old):
			attrs[m.name] = m.proposeAll(m.objects(old), m.objects(v))
		}
	}
	return cty.ObjectVal(attrs)
}

func (f *field) proposeAll(prior, config []cty.Value) cty.Value {
	for i, object := range config {
		if f.Nesting != schema.SetOf && i < len(prior) {
			config[i] = f.propose(prior[i], object)
			continue
		}
		// A set's object has no identity but its value.
		for _, old := range prior {
			if f.propose(old, object).RawEquals(old) {
				config[i] = old
			}
		}
	}
	return f.holding(config)
}

// objects returns those in v, a known value of f.
func (f *field) objects(v cty.Value) []cty.Value {
	switch {
	case v.IsNull():
		return nil
	case f.Nesting == schema.Single:
		return []cty.Value{v}
	}
	return v.AsValueSlice()
}

// in returns the values that f has in a resource: one for each object around it.
func (f *field) in(resource cty.Value) []cty.Value {
	if f.parent == nil {
		return []cty.Value{resource}
	}
	var values []cty.Value
	for _, outer := range f.parent.in(resource) {
		if !outer.IsKnown() {
			return []cty.Value{cty.DynamicVal}
		}
		for _, object := range f.parent.objects(outer) {
			if !object.IsNull() {
				values = append(values, object.GetAttr(f.name))
			}
		}
	}
	return values
}

// changedBy reports whether c gives f another value.
func (f *field) changedBy(c *change) bool {
	return !slices.EqualFunc(f.in(c.prior), f.in(c.planned), cty.Value.RawEquals)
}

// find returns the innermost field on a path, which is f itself for none.
func (f *field) find(path string) *field {
	name, rest, _ := strings.Cut(path, ".")
	for _, m := range f.members {
		if m.name == name {
			return m.find(rest)
		}
	}
	return f
}
