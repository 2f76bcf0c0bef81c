package terragrunt

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// respell returns an expression that reads, in the unit's module, what e reads in a file.
func (d *declarer) respell(f *file, e config.Expr) config.Expr {
	return rewriter{replace: func(r rewriter, e config.Expr) config.Expr {
		switch e := e.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			if !slices.Contains(r.bound, e.Traversal.RootName()) {
				return d.traversal(f, e)
			}
		case *hclsyntax.FunctionCallExpr:
			return d.call(f, r, e)
		}
		return nil
	}}.expr(e)
}

func reference(at hcl.Range, root string, path ...addrs.Step) *hclsyntax.ScopeTraversalExpr {
	t := hcl.Traversal{hcl.TraverseRoot{Name: root, SrcRange: at}}
	for _, step := range path {
		t = append(t, hcl.TraverseAttr{Name: string(step.(addrs.Name)), SrcRange: at})
	}
	return &hclsyntax.ScopeTraversalExpr{Traversal: t, SrcRange: at}
}

func (d *declarer) fileReference(f *file, at hcl.Range, path ...addrs.Step) *hclsyntax.ScopeTraversalExpr {
	if f.outer != nil {
		return d.fileReference(f.outer, at, f.within.Join(path...)...)
	}
	return reference(at, string(addrs.File), addrs.Path{addrs.Name(d.nameOf(f))}.Join(path...)...)
}

// dependency respells dependency.NAME and some steps into it.
func (d *declarer) dependency(dep *dependency, at hcl.Range, steps hcl.Traversal) config.Expr {
	var candidates, conditions []config.Expr
	withOutputs := func(outputs config.Expr) {
		object := &hclsyntax.ObjectConsExpr{SrcRange: at}
		add(object, "outputs", at, outputs)
		candidates = append(candidates, extend(object, steps))
	}
	byUnit := &hclsyntax.ObjectConsExpr{SrcRange: at}
	for _, t := range dep.targets {
		source := reference(at, "data", addrs.Name(config.DependencyType), addrs.Name(t.Source.Name))
		if !dep.isStack {
			candidates = append(candidates, extend(source, steps))
		} else if t.name != "" {
			add(byUnit, t.name, at, extend(source, hcl.Traversal{hcl.TraverseAttr{Name: "outputs", SrcRange: at}}))
		}
	}
	if dep.isStack {
		withOutputs(byUnit)
	}
	mocksCount := dep.disabled || dep.skipped || dep.mayBeOff || dep.usesMocks
	for _, b := range dep.blocks {
		for _, a := range b.Body.Attrs {
			argument := d.fileReference(b.in, at, addrs.Name(b.Type), addrs.Name(dep.label), addrs.Name(a.Name))
			switch {
			case a.Name == "config_path" && dep.conditions == nil, a.Name != "config_path" && !mocksCount:
			case a.Name == "mock_outputs":
				withOutputs(argument)
			default:
				conditions = append(conditions, argument)
			}
		}
	}
	return oneOf(at, candidates, conditions...)
}

// thisBlock is a name that no file can write, by which an insertion reads its file's generate blocks.
const thisBlock = "generate block"

// traversal respells a reference.
func (d *declarer) traversal(f *file, e *hclsyntax.ScopeTraversalExpr) config.Expr {
	at, rest := e.SrcRange, e.Traversal[1:]
	named := &hclsyntax.ObjectConsExpr{SrcRange: at} // what the root holds
	switch e.Traversal.RootName() {
	case "local":
		for f.outer != nil {
			f = f.outer
		}
		return extend(d.fileReference(f, at, addrs.Name("locals")), rest)
	case "unit", "stack":
		return d.path(f, e)
	case thisBlock:
		return extend(d.fileReference(f, at, addrs.Name("generate")), rest)
	case "values":
		if p := f.top().values; p != nil {
			return extend(d.fileReference(p.in, at, p.path...), rest)
		}
	case "include":
		if unlabelled := f.exposed(""); unlabelled != nil {
			return extend(d.fileReference(unlabelled, at), rest)
		}
		for _, in := range f.includes {
			add(named, in.label, at, d.fileReference(in.file, at))
		}
	case "dependency":
		for _, dep := range f.merger().dependencies() {
			if nameAt(config.PathOf(rest), 0) == dep.label {
				return d.dependency(dep, at, rest[1:])
			}
			add(named, dep.label, at, d.dependency(dep, at, nil))
		}
	case "feature":
		for _, b := range f.merger().blocks("feature") {
			name := label(b.Block)
			add(member(named, name, at), "value", at, d.fileReference(b.in, at, addrs.Name("feature"), addrs.Name(name), addrs.Name("default")))
		}
	}
	return extend(named, rest)
}

// extend returns e and then some steps, as one reference where it can.
func extend(e config.Expr, steps hcl.Traversal) config.Expr {
	if len(steps) == 0 {
		return e
	}
	switch e := e.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return &hclsyntax.ScopeTraversalExpr{Traversal: slices.Concat(e.Traversal, steps), SrcRange: e.SrcRange}
	case *hclsyntax.ObjectConsExpr:
		if item := config.Member(e, nameAt(config.PathOf(steps), 0)); item != nil {
			return extend(item.ValueExpr, steps[1:])
		}
	}
	return unknown(e.Range())
}

func unknown(at hcl.Range) config.Expr { return literal(cty.DynamicVal, at) }

// oneOf returns an expression that may be any of some others, as conditions decide.
func oneOf(at hcl.Range, candidates []config.Expr, conditions ...config.Expr) config.Expr {
	if len(candidates) == 0 {
		return call("one_of", at, conditions...)
	}
	e := candidates[0]
	if len(candidates) > 1 {
		e = call("try", at, candidates...)
	}
	if len(conditions) == 0 {
		return e
	}
	return &hclsyntax.ConditionalExpr{Condition: call("one_of", at, conditions...), TrueResult: e, FalseResult: unknown(at), SrcRange: at}
}

// call respells a call of a function that Terraform lacks, or gives other paths.
func (d *declarer) call(f *file, r rewriter, e *hclsyntax.FunctionCallExpr) config.Expr {
	at := e.Range()
	_, takesText := arities[e.Name]
	switch {
	case e.Name == runCommand || !isKnownFunction(config.FunctionName(e)):
		return d.command(f, r, e)
	case e.Name == markGlob && len(e.Args) > 0:
		return d.glob(f, r, e)
	case e.Name == "jsondecode" && len(e.Args) == 1:
		if inner, ok := config.Unwrap(e.Args[0]).(*hclsyntax.FunctionCallExpr); ok && inner.Name == readVars && len(inner.Args) > 0 {
			return d.declared(f, r, inner)
		}
	case len(e.Args) == 0 && takesText:
		return d.path(f, e)
	case len(e.Args) == 0:
	case e.Name == "find_in_parent_folders":
		return oneOf(at, []config.Expr{d.path(f, e)}, r.all(e.Args)...)
	case e.Name == "get_parent_terragrunt_dir" || strings.HasPrefix(e.Name, "path_relative_"):
		return d.path(f, e)
	case e.Name == readVars:
		return call("jsonencode", at, d.declared(f, r, e))
	case e.Name == readConfig:
		return d.declared(f, r, e)
	case readsFile(e.Name):
		return d.data(f, r, e)
	}
	return nil
}

// command respells a call that may read the files which its arguments name.
func (d *declarer) command(f *file, r rewriter, e *hclsyntax.FunctionCallExpr) config.Expr {
	names := f.opened[e.Name]
	if args, err := f.evaluate(&hclsyntax.TupleConsExpr{Exprs: e.Args, SrcRange: e.Range()}); err == nil && args.IsWhollyKnown() {
		names = d.scripts(wordsIn(args), f.dir())
	}
	return call("one_of", e.Range(), append(r.all(e.Args), literal(cty.StringVal(e.Name), e.Range()), d.contentOf(e.Range(), names))...)
}

// glob respells mark_glob_as_read.
func (d *declarer) glob(f *file, r rewriter, e *hclsyntax.FunctionCallExpr) config.Expr {
	at := e.Range()
	read := r.all(e.Args)
	if texts, exact := f.texts(e.Args[len(e.Args)-1]); !exact {
		read = append(read, d.contentOf(at, f.opened[markGlob]))
	} else if pattern, inside := d.join(d.Dir, asDoublestar(texts[0])); inside {
		dir, rest := doublestar.SplitPattern(pattern)
		read = append(read, call("fileset", at, d.dataName(dir, at), literal(cty.StringVal(rest), at)))
	}
	return call("one_of", at, read...)
}

// path returns what a function of paths gives, as the module would name it.
func (d *declarer) path(f *file, e config.Expr) config.Expr {
	texts, exact := f.texts(e)
	if !exact {
		return unknown(e.Range())
	}
	if name, inside := d.join(".", texts[0]); inside && strings.HasPrefix(texts[0], anyMachine) {
		texts[0] = config.Rel(d.workDir, d.stored(name))
	}
	return literal(cty.StringVal(texts[0]), e.Range())
}

// named returns the files that a call can read. Where a loop names them, that
// is all that its function has read.
func (f *file) named(e *hclsyntax.FunctionCallExpr) []string {
	names, exact := f.candidates(e.Args[0], f.start(e.Name))
	if !exact {
		names = append(names, f.opened[e.Name]...)
		slices.Sort(names)
	}
	return slices.Compact(names)
}

// declared respells a call that reads a file which has an object of its own.
func (d *declarer) declared(f *file, r rewriter, e *hclsyntax.FunctionCallExpr) config.Expr {
	at := e.Range()
	var candidates []config.Expr
	for _, name := range f.named(e) {
		switch {
		case !d.exists(name):
		case e.Name == readVars && config.Within(d.boundary, name):
			candidates = append(candidates, d.fileReference(d.peek(name, nil, d.parseValues), at))
		case e.Name == readConfig:
			// The tracer reads a path of each, which serves for any way to merge them.
			read := d.peek(d.configurationAt(name), nil, d.parseConfiguration)
			read.readIncludes()
			for _, in := range slices.Backward(read.merged()) {
				candidates = append(candidates, d.fileReference(in.file, at))
			}
		}
	}
	return oneOf(at, append(candidates, r.all(e.Args[1:])...), r.expr(e.Args[0]))
}

// data respells a call that reads a data file, as one call for each that it can read.
func (d *declarer) data(f *file, r rewriter, e *hclsyntax.FunctionCallExpr) config.Expr {
	function, rest := e.Name, r.all(e.Args[1:])
	if function == decrypt {
		function = "file"
	}
	var calls []config.Expr
	for _, name := range f.named(e) {
		c := *e
		c.Name = function
		c.Args = slices.Concat([]config.Expr{d.dataName(name, e.Args[0].Range())}, rest)
		calls = append(calls, &c)
	}
	return oneOf(e.Range(), calls, append(rest, r.expr(e.Args[0]))...)
}

func (d *declarer) dataName(name string, at hcl.Range) config.Expr {
	return literal(cty.StringVal(config.Rel(d.workDir, d.stored(name))), at)
}

// contentOf returns an expression that reads some data files.
func (d *declarer) contentOf(at hcl.Range, names []string) config.Expr {
	all := &hclsyntax.TupleConsExpr{SrcRange: at}
	for _, name := range names {
		all.Exprs = append(all.Exprs, call("file", at, d.dataName(name, at)))
	}
	return all
}
