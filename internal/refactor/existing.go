package refactor

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// An object that joins an existing module needs no variable or output to reach its new neighbours.

// absorbArguments replaces each variable that was only given something of a moved
// object by that, and returns where the call set them.
func (x *extraction) absorbArguments() (absorbed []hcl.Range) {
	if x.call == nil {
		return nil
	}
	child := x.byDir[x.dir]
	isTested := slices.ContainsFunc(x.tests, func(t *test) bool { return slices.Contains(t.all(), child) })
	if isTested || len(x.declarations(x.parent, x.callName)) > 1 {
		return nil
	}
	for _, a := range x.call.Args.Attrs {
		uses := x.parent.UsesOf(a.Expr, nil)
		variable := x.child.Lookup(config.Name{Kind: addrs.Variable, Name: a.Name})
		if len(uses) != 1 || !x.moves(uses[0].Name) || !x.isShort(a.Expr) || !x.canAbsorb(child, variable, a) {
			continue
		}
		x.renameStep(nameStep(uses[0]), uses[0].Name.Name, x.inChild(x.parent.Lookup(uses[0].Name)).Name)
		written := x.file(a.Range.Filename).take(a.Expr.Range().Start.Byte, a.Expr.Range().End.Byte)
		for _, in := range x.argumentsIn(child) {
			for _, use := range usesOf(child, []argument{in}, variable.Name) {
				x.inline(in, use.Steps[0], use.Steps[1], a.Expr, written)
			}
		}
		declaring := x.file(variable.Range.Filename)
		declaring.deleteLines(declaring.withComments(declaring.blockAt(variable.Range).Range()))
		declaring.deleteIfEmpty = true
		calling := x.file(a.Range.Filename)
		calling.deleteItem(a.Range)
		at := a.Range
		at.Filename = calling.name
		absorbed = append(absorbed, at)
	}
	return absorbed
}

// canAbsorb reports whether a variable, which may be nil, does nothing but hand an argument to expressions in the child's own files.
func (x *extraction) canAbsorb(child *module, variable *config.Object, a *config.Attr) bool {
	if !x.passesAsItIs(variable, a.Expr) || len(variable.Meta) > 0 || len(x.declarations(child, variable.Name)) > 1 {
		return false
	}
	isEditable := func(file string) bool { return !x.file(file).isJSON() && !x.isLinked(x.real(file)) }
	return isEditable(variable.Range.Filename) && !slices.ContainsFunc(x.argumentsIn(child), func(in argument) bool {
		return len(usesOf(child, []argument{in}, variable.Name)) > 0 && (in.isDependsOn() || !isEditable(in.Range.Filename))
	})
}

// passesAsItIs reports whether a variable of the child, which may be nil, has the very value of its argument.
func (x *extraction) passesAsItIs(variable *config.Object, argument config.Expr) bool {
	if variable == nil || !variable.Variable.Nullable && variable.Variable.Default != nil {
		return false
	}
	steps, _ := stepsOf(argument)
	declared := variable.Variable.TypeExpr
	if len(steps) == 2 && steps.RootName() == "var" {
		same := x.parent.Lookup(x.parent.Reference(steps).Name)
		sameType := same != nil && (declared == nil || x.typeText(same) == x.typeText(variable))
		return sameType && (same.Sensitive || !variable.Sensitive) && same.Ephemeral == variable.Ephemeral
	}
	isText := len(steps) > 2 && slices.Contains([]string{"id", "arn", "name"}, wordOf(steps[len(steps)-1]))
	keepsType := declared == nil || config.Keyword(declared) == "any" || config.Keyword(declared) == "string" && isText
	return keepsType && !variable.Sensitive && !variable.Ephemeral
}

func (x *extraction) typeText(variable *config.Object) string {
	if variable.Variable.TypeExpr == nil {
		return ""
	}
	return strings.Join(strings.Fields(x.textAt(variable.Variable.TypeExpr.Range())), "")
}

// readOwn lets a moved block that read the call name what is in it, and reports whether it could.
func (x *extraction) readOwn(a argument, use config.Use) bool {
	if a.isDependsOn() {
		var names []string
		for _, o := range x.child.Objects {
			if (o.Kind.HasType() && o.Kind != addrs.Action && o.InCheck == "") || o.Call != nil {
				names = append(names, o.String())
			}
		}
		if len(names) > 0 {
			x.replaceSteps(use.Steps[0], use.Steps[len(use.Steps)-1], strings.Join(names, ", "))
		}
		return len(names) > 0
	}
	output := x.child.Lookup(config.Name{Kind: addrs.Output, Name: use.Output(x.call)})
	if output == nil || len(use.Rest) == 0 || output.Sensitive || len(output.Meta) > 0 || output.Written.Attr("type") != nil {
		return false
	}
	mayBeAbsorbed := func(u config.Use) bool { return u.Name.Kind == addrs.Variable }
	if !x.isShort(output.Value) || slices.ContainsFunc(x.child.Uses(output), mayBeAbsorbed) {
		return false
	}
	x.inline(a, use.Steps[0], use.Rest[0], output.Value, x.textAt(output.Value.Range()))
	return true
}

// isShort reports whether an expression, which may be nil, is one line of native syntax.
func (x *extraction) isShort(e config.Expr) bool {
	return e != nil && !config.InJSON(e) && !strings.Contains(x.textAt(e.Range()), "\n")
}

// inline replaces some steps of a reference in an argument by the text of an expression, in parentheses where they may matter.
func (d *draft) inline(in argument, first, last hcl.Traverser, e config.Expr, written string) {
	isAll := in.Expr.Range() == hcl.RangeBetween(first.SourceRange(), last.SourceRange())
	f := d.file(last.SourceRange().Filename)
	_, end := f.stepSpan(last.SourceRange())
	needsParentheses := !isAll
	switch e.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.FunctionCallExpr:
		needsParentheses = false
	case *hclsyntax.SplatExpr:
		needsParentheses = strings.HasPrefix(f.text[end:], "[") || strings.HasPrefix(f.text[end:], ".")
	}
	if needsParentheses {
		written = "(" + written + ")"
	}
	d.replaceSteps(first, last, written)
}
