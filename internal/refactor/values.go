package refactor

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// renameValues renames a variable in the var files and the units' inputs that set it.
// Where another root still needs the old name, the value is given under both.
func (r *renaming) renameValues() {
	for _, file := range r.names {
		if !roots.IsVarFile(file) {
			continue
		}
		values, _ := r.layout.Arguments(file)
		a := values.Attr(r.old.Name)
		isPassed := func(m *module) bool { return r.mayBePassed(m, file) }
		if taken := values.Attr(r.new.Name); taken != nil && slices.ContainsFunc(r.homes, isPassed) {
			r.refuseSet(taken.Range)
		}
		if a == nil || !slices.ContainsFunc(r.homes, isPassed) {
			continue
		}
		isTarget := func(m *module) bool { return isPassed(m) || r.mayBePassed(m, r.real(file)) }
		r.renameValue(a.Range, slices.ContainsFunc(r.keepers(), isTarget))
	}
	for _, m := range r.homes {
		if m.unit != nil {
			r.renameInputs(m)
		}
	}
}

func (r *renaming) refuseSet(at hcl.Range) {
	r.refuse(at, "Remove that value, or choose another name.", "%s is set here already", r.new.Name)
}

// keepers returns the other roots that have a variable of the old name.
func (r *renaming) keepers() []*module {
	return slices.DeleteFunc(slices.Clone(r.modules), func(m *module) bool {
		return !m.isRoot || m.Lookup(r.old) == nil || slices.Contains(r.homes, m)
	})
}

// mayBePassed reports whether a var file gives its values to a module, or may.
func (w *workspace) mayBePassed(m *module, file string) bool {
	if !m.isRoot {
		return w.ownerOf(file) == m
	}
	for _, env := range w.layout.Environments(m.Dir) {
		if slices.Contains(w.layout.Files(m.Dir, env), file) {
			return !slices.Contains(env.BackendFiles, file)
		}
	}
	for _, input := range w.options.Inputs {
		if name, err := w.source.Join(m.Dir, filepath.ToSlash(input.File)); err == nil && name == file {
			return true
		}
	}
	return w.layout.MayRead(m.Dir, file) || w.ownerOf(file) == m
}

// ownerOf returns the nearest module above a file, or nil.
func (w *workspace) ownerOf(file string) *module {
	dir := path.Dir(file)
	for w.byDir[dir] == nil && dir != "." {
		dir = path.Dir(dir)
	}
	return w.byDir[dir]
}

// renameValue renames an argument or an object's item or, to keep it, adds a copy under the new name.
func (r *renaming) renameValue(item hcl.Range, keep bool) {
	if !keep {
		r.renameKey(item, r.old.Name, r.new.Name)
		return
	}
	f := r.file(item.Filename)
	start, end := f.span(item)
	copied := strings.Replace(f.text[start:end], r.old.Name, r.new.Name, 1)
	line := f.lineStartBefore(start)
	indent := f.text[line:start]
	switch {
	case !isBlank(indent):
		f.replace(start, start, copied+", ")
	case f.isJSON():
		f.replace(line, line, indent+copied+",\n")
	default:
		f.replace(line, line, indent+copied+f.eol)
	}
	r.note(item, "It now sets "+r.new.Name+" too.", "%s stays here, as something else still reads it", r.old.Name)
}

// renameInputs renames a variable in the files of a unit.
func (r *renaming) renameInputs(m *module) {
	for _, o := range m.OfKind(addrs.File) {
		file, isObject := o.Value.(*hclsyntax.ObjectConsExpr)
		if !isObject || config.Member(file, "inputs") == nil {
			continue
		}
		inputs := config.Member(file, "inputs").ValueExpr
		items := itemsNamed(m.Module, inputs, r.old.Name)
		for _, taken := range itemsNamed(m.Module, inputs, r.new.Name) {
			r.refuseSet(taken)
		}
		for _, item := range items {
			if !roots.IsVarFile(item.Filename) {
				r.renameValue(item, r.isStillRead(item))
			}
		}
	}
}

// isStillRead reports whether a value in a Terragrunt file may be read under its old
// name: by the variable of another unit, or by a reference such as local.NAME.
func (r *renaming) isStillRead(item hcl.Range) bool {
	file, holder := item.Filename, `(\blocals?|\))`
	if inputs := r.body(file).Attr("inputs"); inputs != nil && inputs.Range.Overlaps(item) {
		holder = `\binputs`
	}
	step := regexp.MustCompile(holder + `(\.[\w-]+)*(\.|\[\s*")` + regexp.QuoteMeta(r.old.Name) + `($|[^\w-])`)
	isReader := func(m *module) bool { return m.holds(file) }
	return slices.ContainsFunc(r.keepers(), isReader) || slices.ContainsFunc(r.modules, func(m *module) bool {
		return m.unit != nil && isReader(m) && slices.ContainsFunc(m.unit.Files, func(name string) bool { return step.MatchString(r.file(name).text) })
	})
}

// itemsNamed returns where the objects that make up a value set a key.
func itemsNamed(m *config.Module, e config.Expr, key string) (items []hcl.Range) {
	seen := map[config.Expr]bool{}
	var search func(e config.Expr, rest hcl.Traversal)
	search = func(e config.Expr, rest hcl.Traversal) {
		e, rest = descendInto(e, rest)
		if seen[e] {
			return
		}
		seen[e] = true
		defer delete(seen, e)
		switch e := e.(type) {
		case *hclsyntax.ObjectConsExpr:
			if item := config.Member(e, key); item != nil && len(rest) == 0 {
				items = append(items, itemRange(*item))
			}
		case *hclsyntax.ScopeTraversalExpr:
			if ref := m.Reference(e.Traversal); isNamedValue(m, ref) {
				search(m.Lookup(ref.Name).Value, slices.Concat(ref.Rest, rest))
			}
		case *hclsyntax.RelativeTraversalExpr:
			search(e.Source, slices.Concat(e.Traversal, rest))
		case *hclsyntax.ConditionalExpr:
			search(e.TrueResult, rest)
			search(e.FalseResult, rest)
		case *hclsyntax.FunctionCallExpr:
			for _, arg := range e.Args {
				if functions[config.FunctionName(e)] == joins {
					search(arg, rest)
				}
			}
		}
	}
	search(e, nil)
	return items
}

// isNamedValue reports whether a reference is to a local, or to a file of a unit.
func isNamedValue(m *config.Module, ref config.Reference) bool {
	return (ref.Name.Kind == addrs.Local || ref.Name.Kind == addrs.File) && m.Lookup(ref.Name) != nil
}

// descendInto takes as many steps into an expression as its object constructors show.
func descendInto(e config.Expr, steps hcl.Traversal) (config.Expr, hcl.Traversal) {
	for ; ; steps = steps[1:] {
		e = config.Unwrap(e)
		object, isObject := e.(*hclsyntax.ObjectConsExpr)
		if !isObject || len(steps) == 0 {
			return e, steps
		}
		name, _ := config.PathOf(steps[:1])[0].(addrs.Name)
		item := config.Member(object, string(name))
		if item == nil {
			return e, steps
		}
		e = item.ValueExpr
	}
}
