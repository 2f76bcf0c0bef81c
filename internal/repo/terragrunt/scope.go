package terragrunt

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
)

// A scope is where an expression is evaluated.
type scope struct {
	*file
	// bound holds a template's variables, which replace the file's names.
	bound map[string]cty.Value
	// absent, if set, gathers the files that are missing, whose content is then unknown.
	absent *[]string
	// seen, if set, keeps the outcomes, which the variants of a template share.
	seen map[evaluation]outcome
}

// An outcome is what an evaluation gave.
type outcome struct {
	cty.Value
	err error
}

func (s scope) evaluate(e config.Expr) (cty.Value, error) {
	if s.seen == nil || s.bound != nil {
		return s.evaluateAnew(e)
	}
	key := evaluation{s.file, e, s.absent != nil}
	o, found := s.seen[key]
	if !found {
		o.Value, o.err = s.evaluateAnew(e)
		s.seen[key] = o
	}
	return o.Value, o.err
}

// An evaluation is what decides an outcome, outside a template file.
type evaluation struct {
	in           *file
	expr         config.Expr
	allowsAbsent bool
}

func (s scope) evaluateAnew(e config.Expr) (cty.Value, error) {
	c := &eval.Context{Variable: s.variable, Function: s.function, Chooser: &s.unit.chooser}
	if s.bound == nil && s.absent == nil {
		s.context = cmp.Or(s.context, c)
		c = s.context
	}
	if !s.unit.step() {
		return cty.NilVal, errors.New("the unit's configuration is too large for the evaluation budget")
	}
	return c.Evaluate(e)
}

func (f *file) evaluate(e config.Expr) (cty.Value, error) { return scope{file: f}.evaluate(e) }

func (f *file) value(e config.Expr) cty.Value { return scope{file: f}.value(e) }

// value is evaluate with a diagnostic and an unknown in place of an error. A
// missing file must fail at first, for try to fall back. Where nothing catches
// that, it is taken for one that is not committed.
func (s scope) value(e config.Expr) cty.Value {
	v, err := s.evaluate(e)
	if err == nil {
		return v
	}
	s.absent = new([]string)
	if v, err = s.evaluate(e); err == nil {
		for _, name := range *s.absent {
			s.unit.report(config.Warningf("file-missing", e.Range(), "%s is not in the repository", name).
				Because("What it holds counts as unknown.").Unread())
		}
		return v
	}
	d := explain(err, e)
	// An output that is missing from another unit's plan is a finding of its own.
	if s.unit.options.Outputs == nil || !mentions(e, "dependency") {
		s.unit.report(d)
	}
	return s.failed(cty.StringVal(d.Detail))
}

// explain returns the diagnostic for an expression's error.
func explain(err error, e config.Expr) config.Diagnostic {
	at, reason := e.Range(), strings.TrimSuffix(err.Error(), ".")
	if failure, ok := errors.AsType[*eval.Failure](err); ok && failure.Range.Filename == at.Filename {
		at = failure.Range
	}
	return config.Errorf("invalid-expression", at, "Cannot evaluate this expression").Because("It fails, as %s.", reason).Unread()
}

func mentions(e config.Expr, root string) bool {
	return config.Contains(e, func(e config.Expr) bool { return refersTo(e, root) })
}

func refersTo(e config.Expr, root string) bool {
	t, ok := e.(*hclsyntax.ScopeTraversalExpr)
	return ok && t.Traversal.RootName() == root
}

func (s scope) variable(name string) (cty.Value, bool) {
	if s.bound != nil {
		v, ok := s.bound[name]
		return v, ok
	}
	switch name {
	case "local":
		return s.localValues(), true
	case "include":
		return s.includeValues(), true
	case "dependency":
		return dependencyValues(s.merger().dependencies()), true
	case "feature":
		return s.featureValues(), true
	case "unit", "stack":
		all := map[string]cty.Value{}
		for label, dir := range s.placed[name] {
			all[label] = cty.ObjectVal(map[string]cty.Value{"path": cty.StringVal(s.unit.absolute(dir))})
		}
		return cty.ObjectVal(all), s.placed != nil
	case "values":
		if p := s.top().values; p != nil {
			return p.value(), true
		}
	}
	return cty.NilVal, false
}

// lazy returns an object whose attributes are evaluated when they are read.
func lazy(attributes map[string]func() cty.Value) cty.Value {
	return eval.Lazy(slices.Sorted(maps.Keys(attributes)), func(name string) (cty.Value, error) { return attributes[name](), nil })
}

func (f *file) localValues() cty.Value {
	if len(f.unread) > 0 {
		return f.failed()
	}
	return eval.Lazy(f.localNames, func(name string) (cty.Value, error) { return f.local(name), nil })
}

func (f *file) local(name string) cty.Value {
	if _, done := f.known[name]; !done {
		f.once("local."+name, f.locals[name].Range, func() { f.known[name] = f.value(f.locals[name].Expr) })
	}
	if v, done := f.known[name]; done {
		return v
	}
	return f.failed()
}

func (f *file) includeValues() cty.Value {
	if len(f.includes) < len(f.body.BlocksOf("include")) {
		return f.failed()
	}
	if unlabelled := f.exposed(""); unlabelled != nil {
		return unlabelled.object()
	}
	all := map[string]func() cty.Value{}
	for _, in := range f.includes {
		if in.exposed {
			all[in.label] = in.object
		}
	}
	return lazy(all)
}

// featureValues gives each flag its default.
func (f *file) featureValues() cty.Value {
	all := map[string]func() cty.Value{}
	for _, b := range f.merger().blocks("feature") {
		all[label(b.Block)] = func() cty.Value {
			name := "feature." + label(b.Block)
			v := eval.UnknownOf(unknowns.Unknown{Kind: unknowns.Variable, Name: name, Range: b.Range}, name)
			if e := b.Body.Expr("default"); e != nil {
				b.in.once(name, b.Range, func() { v = b.in.value(e) })
			}
			return cty.ObjectVal(map[string]cty.Value{"value": v})
		}
	}
	return lazy(all)
}

// object returns the file as read_terragrunt_config and an exposed include give it.
func (f *file) object() cty.Value {
	if len(f.unread) > 0 {
		return f.failed()
	}
	all := map[string]func() cty.Value{}
	for _, in := range f.merged() {
		for name := range fields(in.body) {
			all[name] = func() cty.Value {
				v := f.failed()
				in.once(name, config.StartOf(in.stored), func() { v = in.field(in.body, name) })
				return v
			}
		}
	}
	delete(all, "include")
	all["locals"], all["inputs"] = f.localValues, f.inputsObject
	all["dependency"] = func() cty.Value { return dependencyValues(f.merger().dependencies()) }
	return lazy(all)
}

// fields returns the names of a body's arguments and blocks.
func fields(body config.Body) map[string]bool {
	names := map[string]bool{}
	for _, a := range body.Attrs {
		names[a.Name] = true
	}
	for _, b := range body.Blocks {
		names[b.Type] = true
	}
	return names
}

// field returns an argument, a block as an object, or labelled blocks as an object of them.
func (f *file) field(body config.Body, name string) cty.Value {
	if e := body.Expr(name); e != nil {
		return f.value(e)
	}
	labelled := map[string]cty.Value{}
	for _, b := range body.BlocksOf(name) {
		object := map[string]cty.Value{}
		for _, inner := range slices.Sorted(maps.Keys(fields(b.Body))) {
			object[inner] = f.field(b.Body, inner)
		}
		if len(b.Labels) == 0 {
			return cty.ObjectVal(object)
		}
		labelled[label(b)] = cty.ObjectVal(object)
	}
	return cty.ObjectVal(labelled)
}
