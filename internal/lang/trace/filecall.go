package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/convention"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

// A FileCall is a call of a function that reads files, or an argument that a
// provider may open as one. The call of a function that is not known counts as such an argument.
type FileCall struct {
	Expr   config.Expr
	Paths  []addrs.Path // where an argument holds them; nil for a call
	Object *config.Object
	Env    *Env
}

func readsFile(call *callExpr) bool {
	f := functionOf(call)
	return len(call.Args) > 0 && (f.ReadsFile() || f.Needs == funcs.TemplateText)
}

// mayOpenFile reports whether a call is of a function that is not known, such as a provider's.
func mayOpenFile(call *callExpr) bool { return len(call.Args) > 0 && !functionOf(call).IsKnown() }

// isWrittenInTerraform rules out what stands for a unit's files, whose functions are Terragrunt's.
func isWrittenInTerraform(o *config.Object) bool {
	return o.Kind != addrs.File && o.Kind != addrs.Variable && o.Type != config.DependencyType
}

// Operands returns the expressions in which an argument may hold its paths.
func (f *FileCall) Operands() []config.Expr {
	if call, isCall := f.Expr.(*callExpr); isCall && mayOpenFile(call) {
		return call.Args
	}
	return []config.Expr{f.Expr}
}

// RunsProgram reports whether the argument is a command, which may open other files than it names.
func (f *FileCall) RunsProgram() bool {
	program, runs := convention.Programs[f.Object.Type]
	return runs && f.IsArgument() && f.Expr == f.Object.Args.Expr(program.Command)
}

// IsArgument reports whether it is a provider that may open the file.
func (f *FileCall) IsArgument() bool { return f.Paths != nil }

// Function returns the name of the function, or "" for an argument.
func (f *FileCall) Function() string {
	if f.IsArgument() {
		return ""
	}
	return config.FunctionName(f.Expr.(*callExpr))
}

// NamesOnly reports whether the call sees which files exist, and not their content.
func (f *FileCall) NamesOnly() bool { return funcs.Lookup(f.Function()).Needs == funcs.FileNames }

// CallsIn returns the calls that read files in a template that f renders. Its
// variables stand for those that f gives it or, unless given, for anything.
func (f *FileCall) CallsIn(template config.Expr, given bool) []*FileCall {
	call := f.Expr.(*callExpr)
	variables := config.Expr(&hclsyntax.LiteralValueExpr{Val: cty.DynamicVal})
	if given && len(call.Args) == 2 && !call.ExpandFinal {
		variables = call.Args[1]
	}
	var env *Env
	for _, t := range template.Variables() {
		if name := t.RootName(); env.lookup(name, nil) == nil {
			env = &Env{parent: env, name: name, collection: variables, outer: f.Env, at: addrs.Name(name)}
		}
	}
	return f.appendCalls(nil, template, env)
}

func (f *FileCall) appendCalls(calls []*FileCall, e config.Expr, env *Env) []*FileCall {
	if call, ok := e.(*callExpr); ok && readsFile(call) {
		calls = append(calls, &FileCall{Expr: call, Object: f.Object, Env: env})
	}
	loop, isLoop := e.(*hclsyntax.ForExpr)
	for operand := range config.Operands(e) {
		if isLoop && operand != loop.CollExpr {
			calls = f.appendCalls(calls, operand, env.InLoop(loop))
		} else {
			calls = f.appendCalls(calls, operand, env)
		}
	}
	return calls
}

// FileCalls returns the calls through which anything in the module reads a
// file. It traces only the objects that hold one, and arguments named as paths.
func (t *Tracer) FileCalls() []*FileCall { return t.fileCalls() }

func (t *Tracer) findFileCalls() (calls []*FileCall) {
	for _, o := range t.module.Objects {
		var fields []addrs.Step
		if takesPaths(o) {
			fields = t.pathFields(o, o.Args)
		}
		hasCall := hasFileCall(o)
		if !hasCall && len(fields) == 0 {
			continue
		}
		nodes := slices.Clone(t.Parts(o))
		if o.Call != nil {
			for _, a := range o.Args.Attrs {
				nodes = append(nodes, t.Input(o, a.Name, nil))
			}
		}
		for _, n := range nodes {
			if !hasCall && (len(n.Path) == 0 || !slices.Contains(fields, n.Path[0])) {
				continue
			}
			for _, read := range n.Reads(nil) {
				if read.File != nil {
					calls = append(calls, read.File)
				}
			}
		}
	}
	return calls
}

func hasFileCall(o *config.Object) bool {
	return config.Contains(o.Value, isFileCall) || o.Written.Contains(isFileCall) ||
		slices.ContainsFunc(o.Meta, func(m config.Meta) bool { return m.Body.Contains(isFileCall) })
}

func isFileCall(e config.Expr) bool {
	call, ok := e.(*callExpr)
	return ok && (readsFile(call) || mayOpenFile(call))
}
