package refactor

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// A flow follows an object of outputs through a module's expressions, to the steps that take one output.
//
// The tracer says what may be read, and takes the whole where it is in doubt. An
// edit needs the reverse: the very step, and only where it is sure. So where the
// object is mixed with others, or goes where it cannot be followed, it is lost.
type flow struct {
	*workspace
	in      *module
	origins map[config.Name]routes
	output  string
	found   func(step hcl.Range)
	lost    func(at hcl.Range)

	values map[config.Expr]routes // of locals
}

// routes holds the paths from a value to the objects of outputs in it. A wildcard stands for every element.
type routes []addrs.Path

func (r routes) under(step addrs.Step) (longer routes) {
	for _, p := range r {
		longer = append(longer, addrs.Path{step}.Join(p...))
	}
	return longer
}

// A scope gives the names that blocks and loops bind, and the element of the innermost splat.
type scope struct {
	names map[string]routes
	item  routes
}

func (s scope) with(name string, r routes) scope {
	names := map[string]routes{}
	maps.Copy(names, s.names)
	names[name] = r
	s.names = names
	return s
}

// body takes a nil block for the top of a file.
func (f *flow) body(body config.Body, in *config.Block, s scope) {
	if each := body.Expr("for_each"); each != nil {
		s = s.with("each", f.elements(each, s).under(addrs.Name("value")))
	}
	for _, a := range body.Attrs {
		isLocal := in != nil && in.Type == "locals"
		isAddress := in != nil && argument{Attr: a, blocks: []*config.Block{in}}.addresses() != nil
		if isLocal || isAddress || a.Name == "for_each" || a.Name == "depends_on" {
			f.value(a.Expr, s)
		} else {
			f.use(a.Expr, s)
		}
	}
	for _, b := range body.Blocks {
		inner := s
		if d := b.Dynamic; d != nil {
			inner = s.with(d.Iterator, f.elements(d.ForEach, s).under(addrs.Name("value")))
			f.use(d.Labels, inner)
		}
		f.body(b.Body, b, inner)
	}
}

// use follows an expression whose value is taken whole.
func (f *flow) use(e config.Expr, s scope) {
	if len(f.value(e, s)) > 0 {
		f.lost(e.Range())
	}
}

func (f *flow) elements(e config.Expr, s scope) routes {
	return f.step(f.value(e, s), addrs.Wildcard{}, e.Range())
}

// step takes a key, which is the wildcard where it is computed.
func (f *flow) step(from routes, key addrs.Step, at hcl.Range) (to routes) {
	for _, p := range from {
		switch {
		case len(p) > 0 && (p[0] == addrs.Wildcard{} || p[0] == key):
			to = append(to, p[1:])
		case key == addrs.Wildcard{}:
			f.lost(at)
		case len(p) == 0 && key == addrs.Name(f.output):
			f.found(at)
		}
	}
	return to
}

func (f *flow) steps(from routes, steps hcl.Traversal) routes {
	for i, key := range config.PathOf(steps) {
		from = f.step(from, key, steps[i].SourceRange())
	}
	return from
}

func (f *flow) index(from routes, key config.Expr, s scope) routes {
	f.use(key, s)
	if v, isLiteral := config.Literal(key); isLiteral {
		return f.step(from, config.StepOf(v), key.Range())
	}
	return f.step(from, addrs.Wildcard{}, key.Range())
}

// value takes an expression that may be nil.
func (f *flow) value(e config.Expr, s scope) routes {
	switch e := config.Unwrap(e).(type) {
	case nil:
	case *hclsyntax.ScopeTraversalExpr:
		return f.reference(e.Traversal, s)
	case *hclsyntax.AnonSymbolExpr:
		return s.item
	case *hclsyntax.RelativeTraversalExpr:
		return f.steps(f.value(e.Source, s), e.Traversal)
	case *hclsyntax.IndexExpr:
		return f.index(f.value(e.Collection, s), e.Key, s)
	case *hclsyntax.SplatExpr:
		return f.splat(e, s)
	case *hclsyntax.ForExpr:
		return f.loop(e, s)
	case *hclsyntax.ConditionalExpr:
		f.use(e.Condition, s)
		return f.anyOf(s, e.TrueResult, e.FalseResult)
	case *hclsyntax.TupleConsExpr:
		return f.anyOf(s, e.Exprs...).under(addrs.Wildcard{})
	case *hclsyntax.ObjectConsExpr:
		return f.object(e, s)
	case *hclsyntax.FunctionCallExpr:
		return f.call(e, s)
	case *hclsyntax.BinaryOpExpr:
		f.value(e.LHS, s) // an object can only be compared, as with null
		f.value(e.RHS, s)
	default:
		for operand := range config.Operands(e) {
			f.use(operand, s)
		}
	}
	return nil
}

func (f *flow) reference(t hcl.Traversal, s scope) routes {
	if bound, isBound := s.names[t.RootName()]; isBound {
		return f.steps(bound, t[1:])
	}
	ref := f.in.Reference(t)
	if !isNamedValue(f.in.Module, ref) {
		return f.steps(f.origins[ref.Name], ref.Rest)
	}
	e, rest := descendInto(f.in.Lookup(ref.Name).Value, ref.Rest)
	if _, known := f.values[e]; !known {
		f.values[e] = nil // it may read itself
		f.values[e] = f.value(e, scope{})
	}
	return f.steps(f.values[e], rest)
}

func (f *flow) splat(e *hclsyntax.SplatExpr, s scope) routes {
	var item routes
	for _, p := range f.value(e.Source, s) {
		if len(p) > 0 && p[0] == (addrs.Wildcard{}) {
			p = p[1:] // anything else is its own only element
		}
		item = append(item, p)
	}
	s.item = item
	return f.value(e.Each, s).under(addrs.Wildcard{})
}

func (f *flow) loop(e *hclsyntax.ForExpr, s scope) routes {
	s = s.with(e.ValVar, f.elements(e.CollExpr, s)).with(e.KeyVar, nil)
	f.use(e.KeyExpr, s)
	f.use(e.CondExpr, s)
	result := f.value(e.ValExpr, s).under(addrs.Wildcard{})
	if e.Group {
		return result.under(addrs.Wildcard{})
	}
	return result
}

// anyOf returns the routes of a value that is one of several, if all that are not null or empty have the same.
func (f *flow) anyOf(s scope, choices ...config.Expr) routes {
	choices = slices.DeleteFunc(slices.Clone(choices), func(e config.Expr) bool {
		_, isLiteral := config.Unwrap(e).(*hclsyntax.LiteralValueExpr)
		return isLiteral || config.IsEmpty(e)
	})
	var all []routes
	for _, e := range choices {
		all = append(all, f.value(e, s))
	}
	if areAlike(all) {
		return all[0]
	}
	for i, e := range choices {
		if len(all[i]) > 0 {
			f.lost(e.Range())
		}
	}
	return nil
}

func areAlike(all []routes) bool {
	differs := func(r routes) bool { return !slices.EqualFunc(r, all[0], slices.Equal) }
	return len(all) > 0 && !slices.ContainsFunc(all, differs)
}

func (f *flow) object(e *hclsyntax.ObjectConsExpr, s scope) (named routes) {
	var members []routes
	for _, item := range e.Items {
		f.use(item.KeyExpr, s)
		members = append(members, f.value(item.ValueExpr, s))
	}
	if len(members) > 1 && areAlike(members) {
		return members[0].under(addrs.Wildcard{})
	}
	for i, item := range e.Items {
		if key, isLiteral := config.String(item.KeyExpr); isLiteral {
			named = append(named, members[i].under(addrs.Name(key))...)
		} else if len(members[i]) > 0 {
			f.lost(item.ValueExpr.Range())
		}
	}
	return named
}

// A treatment is what a function does with the objects in its arguments. The zero one takes them whole.
type treatment int

const (
	joins    treatment = iota + 1 // the result is one of its arguments, or has their members
	reorders                      // the result has elements of the first
	picks                         // the result is an element of the first
	looksUp
	flattens
	inspects // the result holds nothing of them
)

var functions = map[string]treatment{
	"try": joins, "coalesce": joins, "coalescelist": joins, "merge": joins, "concat": joins,
	"sensitive": joins, "nonsensitive": joins, "tomap": joins, "tolist": joins, "toset": joins,
	"values": reorders, "slice": reorders, "reverse": reorders, "distinct": reorders,
	"one": picks, "element": picks, "lookup": looksUp, "flatten": flattens,
	"length": inspects, "can": inspects,
	"one_of": inspects, // by which a unit's files say what decides a choice
}

func (f *flow) call(e *hclsyntax.FunctionCallExpr, s scope) (result routes) {
	name, rest := config.FunctionName(e), e.Args
	if len(rest) == 0 {
		return nil
	}
	first := e.Args[0]
	switch how := functions[name]; {
	case how == joins && e.ExpandFinal && len(rest) == 1:
		return f.elements(first, s)
	case e.ExpandFinal:
	case how == joins:
		return f.anyOf(s, e.Args...)
	case how == inspects:
		for _, arg := range e.Args {
			f.value(arg, s)
		}
		return nil
	case name == "keys":
		f.elements(first, s)
		return nil
	case how == reorders:
		result, rest = f.elements(first, s).under(addrs.Wildcard{}), rest[1:]
	case how == picks:
		result, rest = f.elements(first, s), rest[1:]
	case how == looksUp && len(rest) > 1:
		result, rest = f.index(f.value(first, s), rest[1], s), rest[2:]
	case how == flattens:
		for _, p := range f.elements(first, s) {
			for len(p) > 0 && p[0] == (addrs.Wildcard{}) {
				p = p[1:]
			}
			result = append(result, addrs.Path{addrs.Wildcard{}}.Join(p...))
		}
		return result
	}
	for _, arg := range rest {
		f.use(arg, s)
	}
	return result
}
