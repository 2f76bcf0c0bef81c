package trace

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/convention"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

// No schema says which arguments a provider opens as local files, as with
// archive_file's source_dir. So an argument counts as a path by the last word
// of its name, or by a value that is written as one, and the linker keeps only the paths at which something exists.

var (
	onePath = []addrs.Path{nil}
	// Also a list of them, or of objects that each have one.
	manyPaths = []addrs.Path{nil, anyElement, anyElement.Join(addrs.Name("path"))}

	pathWords = map[string][]addrs.Path{
		"bundle": onePath, "chart": onePath, "context": onePath, "dir": onePath, "directory": onePath,
		"dockerfile": onePath, "file": onePath, "filename": onePath, "repository": onePath, "source": onePath,
		"files": manyPaths, "path": manyPaths, "paths": manyPaths, "program": manyPaths,
	}
)

// pathsIn returns where the value of an argument may hold a path: by its own
// name, by how it is written, and by the keys of the objects that are written in it.
func (t *Tracer) pathsIn(o *config.Object, name string, e config.Expr) []addrs.Path {
	paths := slices.Clip(pathWords[name[strings.LastIndexByte(name, '_')+1:]])
	mayBeBare := !convention.NamesItsPaths(o.Type) && isFileName(e)
	if len(paths) == 0 && (mayBeBare || t.spellsPath(e, maxLocals)) {
		return onePath
	}
	below := func(step addrs.Step, name string, e config.Expr) {
		for _, path := range t.pathsIn(o, name, e) {
			paths = append(paths, addrs.Path{step}.Join(path...))
		}
	}
	switch e := e.(type) {
	case *hclsyntax.TupleConsExpr:
		for i, element := range e.Exprs {
			below(addrs.Index(i), "", element)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			if key, ok := config.String(item.KeyExpr); ok {
				below(addrs.Name(key), key, item.ValueExpr)
			}
		}
	}
	return paths
}

var fileName = regexp.MustCompile(`^[\w./-]*\w\.[A-Za-z]\w{0,7}$`)

// isFileName reports whether an expression is a literal such as "site.yml".
func isFileName(e config.Expr) bool {
	text, _ := config.String(e)
	return strings.Contains(text, ".") && fileName.MatchString(text)
}

// maxLocals is how many locals are looked through for a path.
const maxLocals = 3

var relativePath = regexp.MustCompile(`(^|[\s"'=@])\.\.?/`)

// spellsPath reports whether an expression makes a text that has path.module,
// one of its kin, "./" or "../" in it.
func (t *Tracer) spellsPath(e config.Expr, locals int) bool {
	if text, isLiteral := config.String(e); isLiteral {
		return strings.Contains(text, "./") && relativePath.MatchString(text)
	}
	spells := func(e config.Expr) bool { return t.spellsPath(e, locals) }
	switch e := config.Unwrap(e).(type) {
	case *hclsyntax.ScopeTraversalExpr:
		ref := t.module.Reference(e.Traversal)
		o := t.module.Lookup(ref.Name)
		isLocal := o != nil && o.Kind == addrs.Local && len(ref.Rest) == 0
		return ref.Root == config.Path || isLocal && locals > 0 && t.spellsPath(o.Value, locals-1)
	case *hclsyntax.TemplateExpr:
		return slices.ContainsFunc(e.Parts, spells)
	case *hclsyntax.TemplateWrapExpr:
		return spells(e.Wrapped)
	case *hclsyntax.ConditionalExpr:
		return spells(e.TrueResult) || spells(e.FalseResult)
	case *callExpr:
		makesPath := functionOf(e).Needs == funcs.Machine || config.FunctionName(e) == "format"
		return makesPath && slices.ContainsFunc(e.Args, spells)
	}
	return false
}

// takesPaths reports whether an object's arguments go to code outside the
// repository. A local module's own resources say what becomes of its inputs.
func takesPaths(o *config.Object) bool {
	if o.Call == nil {
		return o.Kind.HasType() && o.Type != config.DependencyType && convention.OpensFiles(o.Type)
	}
	source, _ := config.String(o.Call.Source)
	return !config.IsLocal(source)
}

// pathFields returns a body's arguments, and types of block, that may hold a path.
func (t *Tracer) pathFields(o *config.Object, body config.Body) (fields []addrs.Step) {
	for _, a := range body.Attrs {
		if len(t.pathsIn(o, a.Name, a.Expr)) > 0 {
			fields = append(fields, addrs.Name(a.Name))
		}
	}
	for _, b := range body.Blocks {
		if len(t.pathFields(o, b.Body)) > 0 {
			fields = append(fields, addrs.Name(b.Type))
		}
	}
	return fields
}

// opens reads the files that the wanted part of an argument may name.
func (c *collector) opens(argument addrs.Step, s source, want addrs.Path) {
	name, isName := argument.(addrs.Name)
	if !isName || !takesPaths(c.object) || slices.Contains(want, addrs.Step(addrs.Shape{})) {
		return
	}
	paths := slices.DeleteFunc(slices.Clone(c.tracer.pathsIn(c.object, string(name), s.expr)), func(p addrs.Path) bool { return !p.Overlaps(want) })
	if len(paths) > 0 {
		c.add(Read{File: &FileCall{Expr: s.expr, Paths: paths, Object: c.object, Env: s.env}, Range: s.expr.Range()})
	}
}
