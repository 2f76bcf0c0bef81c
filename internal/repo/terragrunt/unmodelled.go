package terragrunt

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	words "github.com/refgraph/refgraph/internal/text"
)

// drop records something that bears on the plan in a way that is not modelled.
// The values must differ wherever its effect may.
func (u *Unit) drop(name string, at hcl.Range, values ...cty.Value) {
	digest := fmt.Sprintf("%x", eval.Identity(cty.TupleVal(values)))
	u.dropSyntax(name, at, literal(cty.StringVal(digest), at))
}

// dropSyntax is drop for what has no value. All of one name is one argument, at the last one's place.
func (u *Unit) dropSyntax(name string, at hcl.Range, e config.Expr) {
	a := u.unmodelled.Attr(name)
	if a == nil {
		u.unmodelled.Attrs = append(u.unmodelled.Attrs, &config.Attr{Name: name, Expr: e, Range: at})
		return
	}
	isKnown := func(old config.Expr) bool { return reflect.DeepEqual(old, e) }
	if !config.Contains(a.Expr, isKnown) {
		a.Expr = call("all", at, a.Expr, e)
		a.Range = at
	}
}

// dropExpr drops an expression, and the files that it names from the unit or from some other directories.
func (f *file) dropExpr(name string, at hcl.Range, e config.Expr, dirs ...string) {
	u := f.unit
	v, err := f.evaluate(e)
	if err != nil {
		var read []cty.Value
		for _, t := range e.Variables() {
			if v, err := f.evaluate(&hclsyntax.ScopeTraversalExpr{Traversal: t, SrcRange: at}); err == nil {
				read = append(read, v)
			}
		}
		v = cty.TupleVal(read)
		u.dropSyntax(name, at, e)
	}
	u.drop(name, at, v, u.digest(u.scripts(wordsIn(v), append(dirs, f.dir())...)...))
}

// leaveOut drops code that cannot be read.
func (u *Unit) leaveOut(name string, at hcl.Range, code ...cty.Value) {
	u.drop(name, at, code...)
	u.leftOut = at
}

// PassedValues names, in [Root.Unmodelled], all that a unit passes to a module of which some code is left out.
const PassedValues = "passed values"

// dropPassedValues drops them, as code which is left out may be the only one to read some.
func (r *Root) dropPassedValues() {
	u := r.unit
	if u.leftOut == (hcl.Range{}) {
		return
	}
	values := []cty.Value{u.main.inputsObject()}
	for _, a := range r.assignments {
		values = append(values, a.values)
	}
	u.drop(PassedValues, u.leftOut, values...)
}

// allDropped returns what has been dropped. What timestamp() and its like give
// would differ each time, so a unit that calls one is read again without them.
func (u *Unit) allDropped() config.Body {
	if !u.isVolatile || len(u.unmodelled.Attrs) == 0 {
		return u.unmodelled
	}
	options := u.options
	options.isTimeless = true
	if twin, err := u.repository.Read(u.Dir, options).Root(); err == nil {
		return twin.Unmodelled
	}
	return u.unmodelled
}

// findUnmodelled drops all that the unit's files hold and the tables lack.
func (u *Unit) findUnmodelled(workDir string) {
	for _, in := range u.main.merged() {
		survey{in.file, inUnit, []string{workDir}}.body(in.body, "", "")
	}
	for _, c := range u.madeBy {
		survey{c.in, inStack, nil}.body(config.Body{Blocks: []*config.Block{c.Block}}, "", "")
		survey{c.stack, inStack, nil}.body(c.stack.body.Without("unit", "stack"), "", "")
		if inner := c.autoinclude(); inner != nil && c.Type == "stack" {
			survey{inner, inStack, nil}.body(inner.body.Without("unit", "stack"), "", "")
		}
	}
	for _, f := range slices.Clone(u.files) {
		f.dropCalls()
	}
	u.dropMarked()
}

// A survey goes through a file with one of the tables.
type survey struct {
	*file
	table map[string]treatment
	dirs  []string // in which a command may run
}

// body takes the prefix of its names in the table, and in what is dropped, where they have labels.
func (s survey) body(body config.Body, listed, named string) {
	blocks := body.Blocks
	if e := body.Expr("working_dir"); e != nil {
		written, _ := s.texts(e)
		dir, _ := s.unit.join(s.dir(), written[0])
		s.dirs = []string{dir}
	}
	for _, a := range body.Attrs {
		switch treatment := s.table[listed+a.Name]; {
		case treatment == nested && slices.Contains(assignable, listed+a.Name):
			blocks = slices.Concat(blocks, s.assigned(a.Name))
		case treatment == nested || treatment == unmodelled:
			s.dropExpr(named+a.Name, a.Range, a.Expr, s.dirs...)
		}
	}
	for _, b := range blocks {
		name := named + strings.TrimSuffix(b.Type+"."+strings.Join(b.Labels, "."), ".")
		treatment := s.table[listed+b.Type]
		if b.Dynamic != nil {
			s.dropExpr(name, b.Range, b.Dynamic.ForEach)
		}
		if treatment == unmodelled && len(b.Body.Attrs)+len(b.Body.Blocks) == 0 {
			s.unit.drop(name, b.Range)
		}
		if treatment == unmodelled || treatment == nested {
			s.body(b.Body, listed+b.Type+".", name+".")
		}
	}
}

// dropCalls drops the calls of functions that are not known, and the commands
// that are run for their effect: those in a local that nothing reads.
func (f *file) dropCalls() {
	eachExpr(f.body, func(e config.Expr) {
		if isUnknownCall(e) {
			f.dropExpr(e.(*hclsyntax.FunctionCallExpr).Name+"()", e.Range(), e)
		}
		if t, ok := e.(*hclsyntax.ScopeTraversalExpr); ok && t.Traversal.RootName() == "dependency" {
			f.dropInputsOf(config.PathOf(t.Traversal[1:]), t.SrcRange)
		}
	})
	isCommand := func(e config.Expr) bool {
		c, ok := e.(*hclsyntax.FunctionCallExpr)
		return ok && c.Name == runCommand
	}
	for _, name := range f.localNames {
		if a := f.locals[name]; config.Contains(a.Expr, isCommand) && !f.unit.mentionsLocal(name) {
			f.dropExpr("locals."+name, a.Range, a.Expr)
		}
	}
}

func isUnknownCall(e config.Expr) bool {
	c, isCall := e.(*hclsyntax.FunctionCallExpr)
	return isCall && !isKnownFunction(config.FunctionName(c))
}

// dropInputsOf drops the inputs of a dependency where a path leads into them, as it could before Terragrunt 1.0.
func (f *file) dropInputsOf(p addrs.Path, at hcl.Range) {
	if nameAt(p, 1) != "inputs" {
		return
	}
	u := f.unit
	for _, d := range f.merger().dependencies() {
		if name := u.unitFileIn(d.targets[0].Dir); d.label == nameAt(p, 0) && u.exists(name) {
			other := u.repository.Read(d.targets[0].Dir, Options{EnvVars: u.options.EnvVars, isOutline: true, inquiry: u.options.inquiry})
			u.drop("dependency."+d.label+".inputs", at, other.main.inputsObject())
		}
	}
}

// mentionsLocal reports whether a reference in any of the unit's files has a name among its steps.
func (u *Unit) mentionsLocal(name string) (found bool) {
	for _, f := range u.files {
		eachExpr(f.body, func(e config.Expr) {
			switch e := e.(type) {
			case *hclsyntax.ScopeTraversalExpr:
				found = found || slices.Contains(config.PathOf(e.Traversal[1:]), addrs.Step(addrs.Name(name)))
			case *hclsyntax.RelativeTraversalExpr:
				found = found || slices.Contains(config.PathOf(e.Traversal), addrs.Step(addrs.Name(name)))
			}
		})
	}
	return found
}

// dropMarked drops the files that are marked as read, where a command may be what reads them.
func (u *Unit) dropMarked() {
	var marked, opened []string
	runsCommand := slices.ContainsFunc(u.unmodelled.Attrs, func(a *config.Attr) bool { return strings.HasSuffix(a.Name, ".execute") })
	at := config.StartOf(u.main.stored)
	for _, f := range u.files {
		for function, names := range f.opened {
			runsCommand = runsCommand || function == runCommand
			if function == markFile || function == markGlob {
				marked = append(marked, names...)
				at = config.StartOf(f.stored)
			} else {
				opened = append(opened, names...)
			}
		}
	}
	marked = slices.DeleteFunc(marked, func(name string) bool { return slices.Contains(opened, name) })
	if runsCommand && len(marked) > 0 {
		slices.Sort(marked)
		u.drop("files that are marked as read", at, u.digest(slices.Compact(marked)...))
	}
}

// exclusion returns nil unless an exclude block may keep the unit from being
// planned or applied. What that leaves undone is not known, so the block is dropped.
func (u *Unit) exclusion() *unknowns.Unknown {
	for _, b := range u.main.blocks("exclude") {
		actions := b.Body.Expr("actions")
		coversPlan := actions == nil || b.in.mayList(actions, "plan", "apply", "all", "all_except_output")
		if !coversPlan || b.in.isSet(b.Body, "if", cty.False) {
			continue
		}
		for _, a := range b.Body.Attrs {
			b.in.dropExpr("exclude", b.Range, a.Expr)
		}
		return &unknowns.Unknown{
			Kind: unknowns.Unsupported, Name: "exclude", Range: b.Range,
			Summary: words.Sentencef("Whether the unit is run is not known, as %s may leave it out", "exclude"),
		}
	}
	return nil
}
