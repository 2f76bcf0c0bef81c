package trace

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
)

// A layout says where an object's declaration sets which path.
type layout struct {
	object *config.Object
	schema *schema.Block
	body   *slot // nil for an object that is one value

	once  sync.Once
	parts []*Node
}

func (t *Tracer) layoutOf(o *config.Object) *layout {
	state := &t.objects[o.Index]
	state.once.Do(func() {
		l := &layout{object: o, schema: t.module.SchemaOf(o, t.schemas)}
		if !IsValue(o.Kind) {
			l.body = &slot{at: o.Range}
			if o.Kind != addrs.ModuleCall {
				l.body.fill(o.Args, l.schema, nil)
			}
		}
		state.layout = l
	})
	return state.layout
}

// IsValue reports whether objects of a kind are one value, and not a body of arguments.
func IsValue(kind addrs.Kind) bool {
	return kind == addrs.Variable || kind == addrs.Local || kind == addrs.Output || kind == addrs.File
}

// HasInstances reports whether the object's own declaration decides whether, or
// as what, it exists. A module's computed source counts.
func HasInstances(o *config.Object) bool {
	return o.Expansion() != nil || o.Call != nil && o.HasMeta(config.Setting)
}

// metaAt returns the meta-arguments whose node is at a path.
func (l *layout) metaAt(path addrs.Path) (found []*config.Meta) {
	for i, m := range l.object.Meta {
		if slices.Equal(m.Path, path) {
			found = append(found, &l.object.Meta[i])
		}
	}
	return found
}

// declares counts a resource's instances, provider and depends_on even where
// they are not written, since its module may set them.
func (l *layout) declares(path addrs.Path) bool {
	switch {
	case l.body == nil:
		return len(path) == 0
	case len(path) == 0:
		return false
	case isShape(path), len(l.metaAt(path)) > 0:
		return true
	case (l.object.Kind.HasType() || l.object.Call != nil) && (slices.Equal(path, config.ProviderPath) || slices.Equal(path, config.DependsOnPath)):
		return true
	}
	s, rest := l.body.find(path)
	return len(rest) == 0 && len(s.sources) > 0
}

func (l *layout) declaredPaths() (paths []addrs.Path) {
	if l.body == nil {
		return nil
	}
	if HasInstances(l.object) {
		paths = append(paths, shape)
	}
	for _, s := range l.body.declared(nil) {
		paths = append(paths, s.path)
	}
	for _, m := range l.object.Meta {
		paths = append(paths, m.Path)
	}
	return paths
}

func (t *Tracer) rangeOf(l *layout, side Side, path addrs.Path) hcl.Range {
	o := l.object
	switch {
	case o.Kind == addrs.File:
		return t.memberRange(o.Value, path, o.Range)
	case len(path) == 0 || l.body == nil || side == Outputs:
		return o.Range
	case side == Inputs:
		if a := o.Args.Attr(string(path[0].(addrs.Name))); a != nil {
			return a.Range
		}
		return o.Range
	case isShape(path) && o.Expansion() != nil:
		return o.Expansion().Range()
	}
	if meta := l.metaAt(path); len(meta) > 0 {
		return meta[0].Range
	}
	s, _ := l.body.find(path)
	return s.at
}

// memberRange returns where a value spells out most of a path, or else at.
func (t *Tracer) memberRange(e config.Expr, path addrs.Path, at hcl.Range) hcl.Range {
	object, isObject := config.Unwrap(e).(*hclsyntax.ObjectConsExpr)
	if !isObject || len(path) == 0 {
		return at
	}
	name, _ := path[0].(addrs.Name)
	for i, key := range slices.Backward(t.keysOf(object)) {
		if written, ok := key.(addrs.Name); ok && written == name {
			item := object.Items[i]
			return t.memberRange(item.ValueExpr, path[1:], hcl.RangeOver(item.KeyExpr.Range(), item.ValueExpr.Range()))
		}
	}
	return at
}
