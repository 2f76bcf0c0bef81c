package refactor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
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
	x.rewrite(c, "var."+x.inputs.open(c.value(target.Name), target, c.names(target.Name)...))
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
	x.rewrite(c, x.callName.String()+"."+x.outputs.open(c.value(name), target, c.names(name)...))
}

// dependOnCall lets an entry of depends_on name the whole call, and reports whether it could. That would
// be a cycle for what the child reads, and would put off a data source whenever anything in the child changes.
func (x *extraction) dependOnCall(a argument, c crossing) bool {
	holder := a.blocks[len(a.blocks)-1]
	name := config.Name{Kind: addrs.Kind(holder.Type), Name: holder.Labels[len(holder.Labels)-1]}
	if name.Kind.HasType() {
		name.Type = holder.Labels[0]
	}
	if name == x.callName {
		x.refuse(c.use.Range, "Remove that entry, or put it on the blocks that need it.", "%s depends on %s, which would be in it", name, c.use.Name)
		return true
	}
	if name.Kind == addrs.Data || x.childReads(name) {
		return false
	}
	f := x.file(a.Range.Filename)
	entries := elementsOf(a.Expr)
	namesChild := func(e config.Expr) bool {
		uses := x.parent.UsesOf(e, nil)
		return len(uses) > 0 && (x.moves(uses[0].Name) || uses[0].Name == x.callName && len(uses[0].Rest) == 0)
	}
	i := slices.IndexFunc(entries, func(e config.Expr) bool { return e.Range().ContainsOffset(c.use.Steps[0].SourceRange().Start.Byte) })
	if i > 0 && slices.ContainsFunc(entries[:i], namesChild) {
		previous, this := entries[i-1].Range().End.Byte, entries[i].Range()
		if !f.isJSON() && strings.TrimSpace(f.text[previous:this.Start.Byte]) == "," {
			f.replace(previous, this.End.Byte, "")
			return true
		}
	}
	x.rewrite(c, x.callName.String())
	return true
}

// childReads reports whether an object of the parent comes before anything that the child will hold.
func (x *extraction) childReads(name config.Name) bool {
	reached := slices.Clone(x.objects)
	if x.call != nil {
		reached = append(reached, x.call)
	}
	for i := 0; i < len(reached); i++ {
		read := []config.Name{{Kind: addrs.Provider, Name: reached[i].Provider}}
		for _, use := range x.parent.Uses(reached[i]) {
			read = append(read, use.Name)
		}
		for _, n := range read {
			if o := x.parent.Lookup(n); o != nil && !slices.Contains(reached, o) {
				reached = append(reached, o)
			}
		}
	}
	return slices.Contains(reached, x.parent.Lookup(name))
}

// liftDependsOn gives a new call the depends_on that all moved blocks have alike, and returns where they had it.
func (x *extraction) liftDependsOn() (lifted []hcl.Range) {
	var first string
	for _, o := range x.objects {
		if o.Kind == addrs.Local {
			continue
		}
		a := o.Written.Attr("depends_on")
		if a == nil || x.call != nil {
			return nil
		}
		f := x.file(a.Range.Filename)
		start, end := f.withComments(a.Range)
		written := x.textAt(a.Range)
		hasComment := strings.ContainsAny(f.text[start:end], "#/")
		readsMoved := slices.ContainsFunc(argument{Attr: a, blocks: []*config.Block{{Type: "resource"}}}.uses(x.parent.Module), func(u config.Use) bool { return x.moves(u.Name) })
		first = cmp.Or(first, written)
		if hasComment || readsMoved || !slices.Equal(strings.Fields(written), strings.Fields(first)) {
			return nil
		}
		lifted = append(lifted, a.Range)
	}
	for i, at := range lifted {
		f := x.file(at.Filename)
		f.deleteItem(at)
		lifted[i].Filename = f.name
	}
	x.callLines = append(x.callLines, first)
	return lifted
}
