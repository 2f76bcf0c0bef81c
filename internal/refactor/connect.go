package refactor

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/internal/config"
)

// connect rewrites the references that now cross into the child or out of it.
func (x *extraction) connect() {
	absorbed := x.absorbArguments()
	shared := x.liftDependsOn()
	var files []string
	for _, m := range x.homes {
		for _, file := range m.files {
			if slices.Contains(files, file) {
				continue
			}
			files = append(files, file)
			for a := range argumentsOf(x.body(file)) {
				if !slices.Contains(absorbed, a.Range) && !slices.Contains(shared, a.Range) {
					x.connectArgument(m, a)
				}
			}
		}
	}
	x.writeWaits(shared)
	for _, t := range x.tests {
		for a := range argumentsOf(t.body) {
			if slices.Contains(t.subjectsOf(a), x.parent) {
				x.connectArgument(x.parent, a)
			}
		}
	}
}

func (x *extraction) connectArgument(m *module, a argument) {
	isMoved := x.isMoved(a)
	for _, use := range a.uses(m.Module) {
		target := m.Lookup(use.Name)
		switch {
		case isMoved && use.Root == config.Path && use.Attr == "module":
			x.checkShadows(a, "var")
			x.replaceSteps(use.Steps[0], use.Steps[1], "var."+x.inputs.open("path.module", nil, "parent_dir"))
		case use.Root != config.Declared || target == nil:
		case isMoved && x.moves(use.Name):
			x.renameStep(nameStep(use), use.Name.Name, x.inChild(target).Name)
		case isMoved == x.moves(use.Name):
		case a.Name == "replace_triggered_by" || a.Name == "actions" && a.isIn("action_trigger"):
			x.refuse(use.Range, "Move both, or neither.", "%s names %s, and can only name what is in its own module", a.Name, use.Name)
		case a.Name == "expect_failures":
			x.refuse(use.Range, "Move the test to the module first.", "A test expects %s to fail, and can only name what is in the module that it tests", use.Name)
		case isMoved:
			x.readInput(a, use, target)
		default:
			x.readOutput(a, use, target)
		}
	}
}

// checkShadows refuses to write a word where a loop has given it another meaning.
func (x *extraction) checkShadows(a argument, word string) {
	binds := func(e config.Expr) bool {
		loop, isLoop := e.(*hclsyntax.ForExpr)
		return isLoop && (loop.KeyVar == word || loop.ValVar == word)
	}
	if slices.Contains(a.iterators, word) || config.Contains(a.Expr, binds) {
		x.refuse(a.Range, "Give it another name first.", "A loop variable here is named %s, which the new reference needs", word)
	}
}

// readInput lets a moved block read something of the parent's through a variable.
func (x *extraction) readInput(a argument, use config.Use, target *config.Object) {
	if target == x.call && x.readOwn(a, use) {
		return
	}
	x.checkShadows(a, "var")
	c := x.crossingOf(a, use, target)
	reference := "var." + x.inputs.open(c.value(target.Name), target, c.names(target.Name)...)
	x.rewrite(c, reference)
	x.keepWaiting(a, c, reference)
}

// readOutput lets the parent read a moved object through an output.
func (x *extraction) readOutput(a argument, use config.Use, target *config.Object) {
	if file := x.real(a.Range.Filename); x.isLinked(file) {
		x.refuse(use.Range, "Give this module a copy of its own first.", "%s is read in a file that other modules link to", use.Name)
	}
	x.checkShadows(a, "module")
	c := x.crossingOf(a, use, target)
	if a.isDependsOn() && x.dependOnCall(a, c) {
		return
	}
	name := x.inChild(target)
	reference := x.callName.String() + "." + x.outputs.open(c.value(name), target, c.names(name)...)
	x.rewrite(c, reference)
	x.keepWaiting(a, c, reference)
}
