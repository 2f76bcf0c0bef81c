package filerefs

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/partial"
	"github.com/refgraph/refgraph/internal/lang/trace"
)

// ofVariable finds what a variable can hold: its argument, and its defaults.
func (s *sink) ofVariable(o *config.Object, path addrs.Path) {
	constraint := o.Constraint()
	kinds := trace.KindsOfType(constraint.Type, path)
	if kinds == 0 {
		return
	}
	if (s.asks == keys || s.asks == arguments) && kinds.Only(trace.Set) {
		elements := &sink{search: s.asking(names)}
		elements.ofVariable(o, path.Join(anyElement...))
		if s.asks == arguments {
			elements.found = []text{holeFrom(elements.found...)} // conversion reorders them
		}
		s.add(elements.found...)
		return
	}
	var argument config.Expr
	if parent := s.tree.Parent; parent == nil {
		s.ofRootVariable(o, path)
		s.add(s.in(s.tree, o).texts(o.Value, path, nil)...)
	} else {
		argument = s.tree.Call.Args.Expr(o.Name.Name)
		s.add(s.in(parent, s.tree.Call).texts(argument, path, nil)...)
	}
	if argument == nil || !o.Variable.Nullable {
		inDefault := s.search
		inDefault.private = true
		s.add(inDefault.texts(o.Variable.Default, path, nil)...)
	}
	s.ofDefaults(constraint.Defaults, path)
}

// ofRootVariable finds the value that a root variable has, and a hole for those that it may be given.
func (s *sink) ofRootVariable(o *config.Object, path addrs.Path) {
	given := &sink{search: s.search}
	if v := s.variable(o); v.IsKnown() {
		v, _ = v.Unmark()
		given.ofValue(v, path, true)
	}
	texts := slices.DeleteFunc(given.found, func(t text) bool { return !t.isLiteral() })
	if slices.ContainsFunc(texts, func(t text) bool { return !t.argument().IsNull() }) {
		s.add(text{raw: partial.Variant})
	} else {
		s.add(text{raw: partial.Unset})
	}
	s.add(texts...)
}

// ofDefaults finds the defaults of the optional attributes along a path.
func (s *sink) ofDefaults(d *typeexpr.Defaults, path addrs.Path) {
	if d == nil || len(path) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(d.DefaultValues)) {
		if trace.Selects(path[0], addrs.Name(name)) {
			s.ofValue(d.DefaultValues[name], path[1:], true)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.Children)) {
		if name == "" || trace.Selects(path[0], addrs.Name(name)) {
			s.ofDefaults(d.Children[name], path[1:])
		}
	}
}

// ofValue answers the question of the part of a value at a path. Its strings may have holes.
func (s *sink) ofValue(v cty.Value, path addrs.Path, private bool) {
	switch {
	case v.IsMarked() || !v.IsKnown():
		s.add(text{raw: partial.Hole})
	case v.IsNull():
		if s.asks == arguments {
			s.add(null)
		}
	case v.Type() == cty.String:
		if t := textOf(v, private); t.isBare() || len(path) == 0 && s.asks != keys {
			s.add(t)
		}
	case len(path) == 0 && s.asks == arguments:
		s.add(collectionOf(v, private))
	case !v.CanIterateElements():
		if len(path) == 0 && s.asks == names {
			s.add(textOf(v, private))
		}
	default:
		for key, element := range v.Elements() {
			if len(path) == 0 && s.asks == keys {
				s.add(textOf(key, private))
			} else if len(path) > 0 && trace.Selects(path[0], config.StepOf(key)) {
				s.ofValue(element, path[1:], private)
			}
		}
	}
}

// collectionOf returns the text of a value that is no string, as [tupleOf] does.
func collectionOf(v cty.Value, private bool) text {
	t := text{value: &v, private: private}
	for _, part := range cty.DeepValues(v) {
		if part.IsMarked() || !part.IsKnown() {
			return text{raw: partial.Hole}
		}
		if part.Type() == cty.String && !part.IsNull() && !textOf(part, private).isLiteral() {
			t.raw += part.AsString()
		}
	}
	return t
}
