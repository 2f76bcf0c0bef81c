package filerefs

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/partial"
	"github.com/refgraph/refgraph/internal/lang/trace"
)

// The bounds on the steps through one value, and on values that lead to others.
// Past any of them, the text is a hole.
const (
	nameFuel  = 2000
	nameDepth = 64
	maxNamed  = 50_000
)

var anyElement = addrs.Path{addrs.Wildcard{}}

// A question is what a search wants of a value.
type question uint8

const (
	names     question = iota // its text; a collection or null has none
	keys                      // its keys
	arguments                 // itself, to give to a function
	templates                 // its text, if that is a template that is worth following
)

// A namedValue is a question about a path of an object.
type namedValue struct {
	tree   *config.Tree
	object *config.Object
	path   string
	asks   question
}

// A search finds the texts that an expression can give, through every branch
// and across modules. It is passed by value.
type search struct {
	*Namer
	fuel    *int
	tree    *config.Tree
	object  *config.Object
	asks    question
	private bool // inside a variable's default
}

func (s search) texts(e config.Expr, want addrs.Path, env *trace.Env) []text {
	found := &sink{search: s}
	trace.For(s.tree.Module, nil).Sources(s.object, e, want, env, found, s.fuel)
	return found.found
}

func (s search) in(tree *config.Tree, o *config.Object) search {
	s.tree, s.object = tree, o
	return s
}

func (s search) asking(q question) search {
	s.asks = q
	return s
}

func (s search) patterns(e config.Expr, env *trace.Env) []text {
	return concatenate(concatenate([]text{{raw: patternStart}}, s.asking(names).texts(e, nil, env)), []text{{raw: patternEnd}})
}

// A sink gathers the texts at the places where a walk ends.
type sink struct {
	search
	found []text
}

func (s *sink) add(texts ...text) {
	for _, t := range texts {
		if s.asks != templates || s.isWorthFollowing(t) {
			s.found = addText(s.found, t)
		}
	}
}

func (s *sink) Key(collection config.Expr, env *trace.Env) {
	if s.asks != templates {
		s.add(s.asking(keys).texts(collection, nil, env)...)
	}
}

func (s *sink) Reference(ref config.Reference, path addrs.Path, _ int, _ hcl.Range) {
	o := s.tree.Module.Lookup(ref.Name)
	switch {
	case ref.Root == config.Path && ref.Attr == "module":
		s.add(text{raw: s.tree.Path()})
	case ref.Root == config.Path && ref.Attr == "cwd":
		s.add(text{raw: s.files.Abs(".")})
	case ref.Root == config.Path:
		s.add(text{raw: "."})
	case ref.Root == config.Each && s.object.ForEach != nil:
		s.Key(s.object.ForEach, nil)
	case ref.Root == config.Count || ref.Root == config.Terraform:
		s.add(text{raw: partial.Variant})
	case o == nil || s.depth > nameDepth || len(s.known) > maxNamed:
		s.add(text{raw: partial.Hole})
	default:
		s.add(s.ofObject(o, path)...)
	}
}

func (s search) ofObject(o *config.Object, path addrs.Path) []text {
	value := namedValue{s.tree, o, path.String(), s.asks}
	if texts, ok := s.known[value]; ok {
		return texts
	}
	s.known[value] = []text{{raw: partial.Hole}} // for a cycle
	s.fuel, s.private = new(nameFuel), false
	found := &sink{search: s.in(s.tree, o)}
	s.depth++
	switch o.Kind {
	case addrs.Local, addrs.Output, addrs.File:
		found.add(found.texts(o.Value, path, nil)...)
		found.ofDefaults(o.Constraint().Defaults, path)
	case addrs.Variable:
		found.ofVariable(o, path)
	default:
		found.ofInstance(o, path)
	}
	s.depth--
	if o.Sensitive {
		for i, t := range found.found {
			found.found[i] = holeFrom(t)
		}
	}
	s.known[value] = found.found
	return found.found
}

// ofInstance finds a module's output, or an argument that a resource sets.
func (s *sink) ofInstance(o *config.Object, path addrs.Path) {
	if o.Repeated() && len(path) == 0 && s.asks == keys && o.ForEach != nil {
		s.Key(o.ForEach, nil)
		return
	}
	if o.Repeated() && len(path) > 0 {
		path = path[1:]
	}
	if len(path) > 0 {
		name, _ := path[0].(addrs.Name)
		if child := s.tree.Children[o.Name.Name]; o.Call != nil && child != nil {
			if output := child.Module.Lookup(config.Name{Kind: addrs.Output, Name: string(name)}); output != nil {
				s.add(s.in(child, output).ofObject(output, path[1:])...)
				return
			}
		} else if texts := s.texts(o.Args.Expr(string(name)), path[1:], nil); len(texts) > 0 {
			s.add(texts...)
			return
		}
	}
	s.add(text{raw: partial.Hole})
}

func (s *sink) Made(e config.Expr, want addrs.Path, env *trace.Env) {
	switch call, isCall := e.(*hclsyntax.FunctionCallExpr); {
	case e == nil || isUnknown(e):
		s.add(text{raw: partial.Hole})
	case isCall:
		s.ofFunction(call, want, env)
	case len(want) > 0:
	case s.asks == keys:
		s.ofKeys(e, env)
	default:
		s.ofConstructor(e, env)
	}
}

func isUnknown(e config.Expr) bool {
	literal, ok := e.(*hclsyntax.LiteralValueExpr)
	return ok && !literal.Val.IsKnown()
}

func (s *sink) ofConstructor(e config.Expr, env *trace.Env) {
	if v, ok := config.Literal(e); ok {
		s.ofValue(v, nil, s.private)
		return
	}
	switch e := e.(type) {
	case *hclsyntax.TemplateExpr:
		if s.asks == templates && !slices.ContainsFunc(e.Parts, startsInterpolation) {
			return
		}
		texts := []text{{}}
		for _, part := range e.Parts {
			texts = concatenate(texts, s.asking(names).texts(part, nil, env))
		}
		s.add(texts...)
	case *hclsyntax.ObjectConsKeyExpr:
		s.add(s.texts(e.Wrapped, nil, env)...)
	case *hclsyntax.TupleConsExpr:
		if s.asks == arguments {
			s.eachChoice(e.Exprs, env, func(elements []text) { s.add(tupleOf(elements)) })
		}
	case *hclsyntax.ObjectConsExpr, *hclsyntax.ForExpr, *hclsyntax.SplatExpr:
		if s.asks == arguments {
			s.add(holeFrom(s.texts(e, anyElement, env)...))
		}
	case *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr:
		s.add(text{raw: partial.Variant})
	default:
		s.add(text{raw: partial.Hole})
	}
}

// ofKeys finds the keys of what e makes.
func (s *sink) ofKeys(e config.Expr, env *trace.Env) {
	values := s.asking(names)
	if object, ok := e.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			s.add(values.texts(item.KeyExpr, nil, env)...)
		}
	} else if loop, ok := e.(*hclsyntax.ForExpr); ok && loop.KeyExpr != nil {
		s.add(values.texts(loop.KeyExpr, nil, env.InLoop(loop))...)
	} else if !config.IsEmpty(e) && !config.IsNull(e) {
		s.add(text{raw: partial.Variant}) // an index
	}
}
