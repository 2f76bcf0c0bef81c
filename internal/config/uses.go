package config

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
)

// A Use is a reference as it is written, whether or not its value flows anywhere.
type Use struct {
	Reference
	Word string // the first word
	// Steps is all of the reference, of which Rest is the end.
	Steps hcl.Traversal
	Range hcl.Range
	// Then continues Rest through computed indexes and splats, as wildcards.
	Then addrs.Path
	// Guarded says that a missing attribute need not be an error here: inside
	// try or can, or where evaluation may never come, such as a branch.
	Guarded bool
	// Generated says that it is in the content of a dynamic block whose
	// collection comes from elsewhere, and so may be empty.
	Generated bool
	// MayBeComment says that it is under a "//" key in JSON, which is a comment
	// if the object is a block.
	MayBeComment bool
	// Meta is the part of the block that holds it, or nil for an argument.
	Meta *Meta
	// InExpansion says that it is in count, for_each or enabled.
	InExpansion bool
}

// Uses returns the references in an object's declaration.
func (m *Module) Uses(o *Object) []Use {
	return m.usage().byObject[o.Index]
}

// Calls reports whether any of a module's declarations calls a function.
func (m *Module) Calls(function string) bool { return m.usage().functions[function] }

type usage struct {
	byObject  [][]Use
	functions map[string]bool
}

func (m *Module) usage() usage {
	type key struct{}
	return Derive(m, key{}, func() usage {
		u := usage{make([][]Use, len(m.Objects)), map[string]bool{}}
		for i, o := range m.Objects {
			u.byObject[i] = m.findUses(o, u.functions)
		}
		return u
	})
}

func (m *Module) findUses(o *Object, functions map[string]bool) []Use {
	var uses []Use
	in := useFinder{module: m, found: &uses, functions: functions}
	expansion := in
	expansion.template.InExpansion = true
	for _, e := range []Expr{o.Count, o.ForEach, o.Enabled} {
		expansion.expr(e, nil)
	}
	in.expr(o.Value, nil)
	in.body(o.Args)
	for i := range o.Meta {
		in.template.Meta = &o.Meta[i]
		in.body(o.Meta[i].Body)
	}
	return uses
}

// Callers returns the resources that trigger an action.
func (m *Module) Callers(action *Object) (callers []*Object) {
	for _, o := range m.OfKind(addrs.Resource) {
		if action.Kind == addrs.Action && slices.ContainsFunc(m.Uses(o), func(u Use) bool { return u.Name == action.Name }) {
			callers = append(callers, o)
		}
	}
	return callers
}

// QueryUses returns the references in the .tfquery.hcl files beside a module,
// which only `terraform query` reads.
func (s Source) QueryUses(m *Module) (uses []Use) {
	entries, _ := fs.ReadDir(s.FS, m.Dir) // it was listed once, to read the module
	for _, e := range entries {
		if name := path.Join(m.Dir, e.Name()); strings.HasSuffix(name, ".tfquery.hcl") || strings.HasSuffix(name, ".tfquery.json") {
			data, _ := s.ReadFile(name)
			uses = append(uses, m.UsesIn(parseFile(data, name, jsonNested).body)...)
		}
	}
	return uses
}

// UsesIn returns the references in a body that belongs to no object.
func (m *Module) UsesIn(body Body) (uses []Use) {
	useFinder{module: m, found: &uses}.body(body)
	return uses
}

// UsesOf returns the references in an expression, around which some names are bound.
func (m *Module) UsesOf(e Expr, bound []string) (uses []Use) {
	useFinder{module: m, found: &uses, bound: bound}.expr(e, nil)
	return uses
}

// Output returns the output of a module call that the use names, or "" where
// it does not name one.
func (u Use) Output(call *Object) string {
	path := PathOf(u.Rest).Join(u.Then...)
	if call.Repeated() && len(path) > 0 {
		path = path[1:]
	}
	if len(path) == 0 {
		return ""
	}
	name, _ := path[0].(addrs.Name)
	return string(name)
}

// A useFinder is passed by value, so that what it learns holds only further in.
type useFinder struct {
	module    *Module
	found     *[]Use
	functions map[string]bool // may be nil
	template  Use
	bound     []string
}

func (f useFinder) binding(names ...string) useFinder {
	f.bound, f.template.Guarded = slices.Concat(f.bound, names), true
	return f
}

func (f useFinder) body(body Body) {
	for _, a := range body.Attrs {
		f.expr(a.Expr, nil)
	}
	for _, b := range body.Blocks {
		inner := f
		if b.Dynamic != nil {
			before := len(*f.found)
			f.expr(b.Dynamic.ForEach, nil)
			inner = f.binding(b.Dynamic.Iterator)
			inner.template.Generated = f.template.Generated || len(*f.found) > before
			inner.expr(b.Dynamic.Labels, nil)
		}
		inner.body(b.Body)
	}
}

func (f useFinder) expr(e Expr, then addrs.Path) {
	switch e := e.(type) {
	case nil:
	case *hclsyntax.ScopeTraversalExpr:
		if use := f.template; !slices.Contains(f.bound, e.Traversal.RootName()) {
			use.Reference, use.Word, use.Range, use.Then = f.module.Reference(e.Traversal), e.Traversal.RootName(), e.SrcRange, then
			use.Steps = e.Traversal
			*f.found = append(*f.found, use)
		}
	case *hclsyntax.RelativeTraversalExpr:
		f.expr(e.Source, PathOf(e.Traversal))
	case *hclsyntax.IndexExpr:
		f.expr(e.Collection, addrs.Path{addrs.Wildcard{}}.Join(then[:min(len(then), 1)]...))
		f.expr(e.Key, nil)
	case *hclsyntax.SplatExpr:
		then = addrs.Path{addrs.Wildcard{}}
		if each, ok := e.Each.(*hclsyntax.RelativeTraversalExpr); ok && each.Source == e.Item {
			then = then.Join(PathOf(each.Traversal)...)
		}
		f.expr(e.Source, then)
		f.expr(e.Each, nil)
	case *hclsyntax.ForExpr:
		f.expr(e.CollExpr, nil)
		inner := f.binding(e.KeyVar, e.ValVar)
		for _, part := range []Expr{e.KeyExpr, e.ValExpr, e.CondExpr} {
			inner.expr(part, nil)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			inner := f
			if InJSON(e) && Keyword(item.KeyExpr) == "//" {
				inner.template.MayBeComment = true
			}
			f.expr(item.KeyExpr, nil)
			inner.expr(item.ValueExpr, nil)
		}
	case *hclsyntax.ConditionalExpr:
		f.expr(e.Condition, nil)
		f.template.Guarded = true
		f.expr(e.TrueResult, nil)
		f.expr(e.FalseResult, nil)
	default:
		if call, ok := e.(*hclsyntax.FunctionCallExpr); ok && f.functions != nil {
			f.functions[FunctionName(call)] = true
		}
		f.template.Guarded = f.template.Guarded || guards(e)
		for operand := range Operands(e) {
			f.expr(operand, nil)
		}
	}
}

func guards(e Expr) bool {
	switch e := e.(type) {
	case *hclsyntax.FunctionCallExpr:
		return FunctionName(e) == "try" || FunctionName(e) == "can"
	case *hclsyntax.BinaryOpExpr:
		return e.Op == hclsyntax.OpLogicalAnd || e.Op == hclsyntax.OpLogicalOr
	}
	return false
}
