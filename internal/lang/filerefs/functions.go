package filerefs

import (
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/partial"
	"github.com/refgraph/refgraph/internal/lang/trace"
)

// ofFunction finds the wanted part of what a function returns.
func (s *sink) ofFunction(call *hclsyntax.FunctionCallExpr, want addrs.Path, env *trace.Env) {
	name := config.FunctionName(call)
	switch flow := funcs.Lookup(name).Flow; {
	case flow == funcs.Unwraps: // the walk goes on to its element
	case flow == funcs.Counts || flow == funcs.Succeeds:
		s.add(text{raw: partial.Variant})
	case (len(want) > 0 || s.asks == keys) && s.ofCollection(call, want, env):
	case name == "file" && len(call.Args) == 1:
		s.ofContents(s.asking(names).texts(call.Args[0], nil, env), want)
	case s.asks == templates:
		// It may be decoded or trimmed. Following more would read every data file.
		if len(call.Args) == 1 {
			for _, t := range s.texts(call.Args[0], nil, env) {
				s.apply(call, []text{t}, want)
			}
		}
	default:
		s.eachChoice(call.Args, env, func(args []text) { s.apply(call, args, want) })
	}
}

// ofCollection follows the functions that only regroup the elements, or the
// keys, of their arguments, which then need not be known whole. A set's keys
// are its elements.
func (s *sink) ofCollection(call *hclsyntax.FunctionCallExpr, want addrs.Path, env *trace.Env) bool {
	search, name := s.search, config.FunctionName(call)
	f := funcs.Lookup(name)
	keepsMembers := f.KeepsMembers || f.Result == funcs.Set
	if len(want) == 0 && f.Result == funcs.Set {
		search, want = s.asking(names), anyElement
	}
	switch {
	case len(call.Args) == 0, call.ExpandFinal && f.Flow != funcs.Merges:
		return false
	case name == "fileset" && len(want) > 0:
		s.add(s.patterns(call.Args[len(call.Args)-1], env)...)
	case f.Flow == funcs.ListsKeys && len(want) > 0:
		s.Key(call.Args[0], env)
	case name == "jsonencode": // as data.external's query passes a list of paths
		s.add(s.texts(call.Args[0], want, env)...)
	case f.Flow == funcs.Merges, len(want) > 0 && keepsMembers:
		for i, arg := range call.Args {
			at := trace.Moved(want)
			if call.ExpandFinal && i == len(call.Args)-1 {
				at = anyElement.Join(at...)
			}
			s.add(search.texts(arg, at, env)...)
		}
	default:
		return false
	}
	return true
}

// ofContents finds what is in the files of some names.
func (s *sink) ofContents(names []text, want addrs.Path) {
	for _, t := range names {
		if !t.isLiteral() && strings.ContainsAny(t.raw[:1], partial.Holes) {
			s.add(holeFrom(t))
			continue
		}
		var matches []string
		for _, name := range s.fileNames(t) {
			matches = append(matches, s.match(name)...)
		}
		if len(matches) == 0 && t.isLiteral() && !t.private || len(matches) > maxTexts {
			s.add(text{raw: partial.Hole}) // it may be made before Terraform runs
			continue
		}
		for _, match := range matches {
			switch content := s.content(match); {
			case content == nil:
				s.add(text{raw: partial.Hole})
			case (s.asks == arguments || s.asks == templates) && len(want) == 0:
				s.add(text{value: content, private: true})
			default:
				s.ofValue(*content, want, true)
			}
		}
	}
}

// content returns a file's text, or nil.
func (n *Namer) content(name string) *cty.Value {
	content, ok := n.contents[name]
	if !ok {
		if data, err := n.files.Read(name); err == nil {
			content = new(cty.StringVal(strings.TrimPrefix(string(data), "\ufeff")))
		}
		n.contents[name] = content
	}
	return content
}

// eachChoice visits each way to choose a value for every one of some
// expressions. Where there are too many, it adds a hole instead.
func (s *sink) eachChoice(exprs []config.Expr, env *trace.Env, visit func([]text)) {
	var options [][]text
	count := 1
	for _, e := range exprs {
		texts := s.asking(arguments).texts(e, nil, env)
		if len(texts) == 0 {
			texts = []text{null}
		}
		options, count = append(options, texts), min(count*len(texts), maxChoices+1)
	}
	if count > maxChoices {
		s.add(text{raw: partial.Hole})
		return
	}
	for i := range count {
		choice := make([]text, len(options))
		for j, texts := range options {
			choice[j], i = texts[i%len(texts)], i/len(texts)
		}
		visit(choice)
	}
}

const maxChoices = 5 * maxTexts

var null = text{value: new(cty.NullVal(cty.DynamicPseudoType))}

// argument returns a text as a function takes it.
func (t text) argument() cty.Value {
	if t.value != nil {
		return *t.value
	}
	return cty.StringVal(t.raw)
}

// tupleOf returns the text of a tuple. Its raw part holds those of its
// elements that have holes, so that it is not literal unless they all are.
func tupleOf(elements []text) (tuple text) {
	values := make([]cty.Value, len(elements))
	for i, e := range elements {
		values[i], tuple.private = e.argument(), tuple.private || e.private
		tuple.raw += e.raw
	}
	if tuple.isLiteral() {
		tuple.raw = ""
	}
	tuple.value = new(cty.TupleVal(values))
	return tuple
}

// apply calls a function on one choice of its arguments.
func (s *sink) apply(call *hclsyntax.FunctionCallExpr, args []text, want addrs.Path) {
	name, all := config.FunctionName(call), tupleOf(args)
	f := funcs.Lookup(name)
	switch {
	case len(args) > 0 && args[0].argument().IsNull() && f.Flow != funcs.Merges:
	case name == "abspath" && len(args) == 1 && args[0].isLiteral():
		s.ofValue(cty.StringVal(s.files.Abs(textOf(args[0].argument(), false).raw)), want, all.private)
	case f.Needs == funcs.Machine && len(args) == 1:
		s.ofValue(args[0].argument(), want, all.private)
	case f.CutsEnd && len(args) > 0 && !args[0].isLiteral() && !args[0].isBare():
		s.add(widen(args[0], text{raw: args[0].raw[:strings.IndexAny(args[0].raw, partial.Holes+patternStart)]}))
	case !all.isLiteral() && !f.KeepsHoles:
		s.add(holeFrom(args...))
	default:
		s.ofResult(s.result(call, args), args, want)
	}
}

func (s *sink) ofResult(r result, args []text, want addrs.Path) {
	all := tupleOf(args)
	_, isBug := errors.AsType[*funcs.Bug](r.err)
	switch {
	case isBug:
		s.add(text{raw: partial.Hole})
	case r.err == nil && all.isLiteral():
		s.ofValue(r.value, want, all.private)
	case r.err == nil && r.value.IsWhollyKnown() && (r.value.Type() != cty.String || !textOf(r.value, false).isLiteral()):
		s.ofValue(r.value, trace.Moved(want), all.private) // a hole may stand for several elements
	case slices.ContainsFunc(args, func(t text) bool { return t.argument().IsNull() }):
	case !all.isLiteral() || errors.Is(r.err, funcs.ErrTooLarge):
		s.add(holeFrom(args...))
	}
}

type result struct {
	value cty.Value
	err   error
}

func (s search) result(call *hclsyntax.FunctionCallExpr, args []text) result {
	values := tupleOf(args).value.AsValueSlice()
	if last := len(values) - 1; call.ExpandFinal {
		if v := values[last]; v.IsNull() || !v.CanIterateElements() {
			return result{value: cty.DynamicVal}
		}
		values = append(values[:last], values[last].AsValueSlice()...)
	}
	v, err := funcs.CallIn(s.tree.Module, config.FunctionName(call), values)
	return result{v, err}
}
