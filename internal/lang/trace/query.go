package trace

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// Locate returns the paths under which the graph knows a path that a user gave.
// It returns none where the object cannot have that path.
func (t *Tracer) Locate(o *config.Object, path addrs.Path) []addrs.Path {
	l := t.layoutOf(o)
	switch {
	case len(path) == 0 || isShape(path) && o.Variable == nil || l.declares(path):
		return []addrs.Path{path}
	case hasDeclaredType(o):
		if path, ok := fit(o.Constraint().Type, path); ok {
			return []addrs.Path{path}
		}
		return nil
	case IsValue(o.Kind):
		member := path
		if isShape(path[len(path)-1:]) {
			member = path[:len(path)-1]
		}
		if (&walker{tracer: t, object: o}).kindsOf(o.Value, member, nil) == 0 {
			return nil
		}
		return []addrs.Path{path}
	}
	var paths []addrs.Path
	for _, m := range o.Meta {
		if m.Path.Overlaps(path) {
			paths = append(paths, m.Path)
		}
	}
	name, _ := path[0].(addrs.Name)
	undefined := o.Kind == addrs.Check || o.Call != nil || l.schema != nil && l.schema.Field(string(name)) == nil
	if len(paths) > 0 || undefined && l.body.byStep[name] == nil {
		return paths
	}
	var m match
	l.body.match(path, len(path), &m)
	if len(m.paths) == 0 {
		return []addrs.Path{path}
	}
	return m.paths
}

// Members returns the names that are known to follow a path into an object, sorted.
func (t *Tracer) Members(o *config.Object, path addrs.Path) []string {
	names := map[string]bool{}
	switch l := t.layoutOf(o); {
	case hasDeclaredType(o):
		attributeNames(o.Constraint().Type, path, names)
	case IsValue(o.Kind):
		t.Sources(o, o.Value, path, nil, keySink(names), new(kindFuel))
	default:
		s, rest := l.body.find(path)
		for step := range s.byStep {
			if name, ok := step.(addrs.Name); ok && len(rest) == 0 {
				names[string(name)] = true
			}
		}
		if l.schema != nil && len(path) == 0 {
			for name := range l.schema.Fields {
				names[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func attributeNames(ty cty.Type, path addrs.Path, names map[string]bool) {
	if len(path) > 0 {
		for _, member := range memberTypes(ty, path[0]) {
			attributeNames(member, path[1:], names)
		}
	} else if ty.IsObjectType() {
		for name := range ty.AttributeTypes() {
			names[name] = true
		}
	}
}

// keySink gathers the literal keys of the objects that make a value.
type keySink map[string]bool

func (keySink) Reference(config.Reference, addrs.Path, int, hcl.Range) {}
func (keySink) Key(config.Expr, *Env)                                  {}

func (names keySink) Made(e config.Expr, want addrs.Path, _ *Env) {
	if object, ok := e.(*hclsyntax.ObjectConsExpr); ok && len(want) == 0 {
		for _, item := range object.Items {
			if name, ok := config.String(item.KeyExpr); ok {
				names[name] = true
			}
		}
	}
}
