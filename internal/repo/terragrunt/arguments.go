package terragrunt

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/partial"
)

// extraArguments returns the extra_arguments blocks that count.
func (u *Unit) extraArguments() (found []block) {
	for _, in := range u.main.merged() {
		for _, terraform := range in.body.BlocksOf("terraform") {
			for _, b := range terraform.Body.BlocksOf("extra_arguments") {
				found = replace(found, block{b, in.file})
			}
		}
	}
	return found
}

// An extraBlock is an extra_arguments block that is being read.
type extraBlock struct {
	*variables
	block
	// conditions holds the unknown values that decide whether it applies to a plan.
	conditions []cty.Value
	// onlyInit says that it applies to init alone, so that it sets no variable.
	onlyInit bool
	workDir  string
	files    map[string]workFile
}

// variables returns what the unit passes to a plan, in Terraform's order.
func (u *Unit) variables(files map[string]workFile, workDir string) (x variables) {
	var extras []extraBlock
	for _, b := range u.extraArguments() {
		e := extraBlock{variables: &x, block: b, workDir: workDir, files: files}
		commands := b.Body.Expr("commands")
		e.onlyInit = !b.in.mayList(commands, "plan", "apply")
		if !b.in.lists(commands, "plan", "apply") {
			e.conditions = []cty.Value{b.argument("commands")}
		}
		if b.in.mayList(commands, "plan", "apply", "init") {
			extras = append(extras, e)
			e.addEnvironment()
		}
	}
	x.addAutomaticFiles(u, files)
	for _, e := range extras {
		e.addFlags()
		for _, list := range []string{"required_var_files", "optional_var_files"} {
			for _, item := range e.in.items(e.Body.Expr(list)) {
				texts, _ := item.in.texts(item.expr)
				e.addVarFile(item, texts, list == "required_var_files")
			}
		}
	}
	return x
}

// drop records an item that sets no variable by a known name.
func (e extraBlock) drop(list string, it item) {
	name := "terraform." + e.name() + "." + list
	it.in.dropExpr(name, it.expr.Range(), it.expr, e.workDir)
	if conditions := slices.Concat(e.conditions, it.conditions); conditions != nil {
		e.in.unit.drop(name, it.expr.Range(), conditions...)
	}
}

func (e extraBlock) assignment(it item) assignment {
	return assignment{conditions: slices.Concat(e.conditions, it.conditions), by: e.block, at: it.expr.Range()}
}

// set adds the text of one variable, and reports whether it can be passed.
func (e extraBlock) set(it item, name string, v cty.Value) bool {
	a := e.assignment(it)
	a.values = cty.ObjectVal(map[string]cty.Value{name: v})
	a.asText = true
	written, known := text(v)
	a.passed = known && a.conditions == nil && !strings.Contains(written, anyMachine)
	e.assignments = append(e.assignments, a)
	return a.passed
}

func (e extraBlock) addEnvironment() {
	a := e.Body.Attr("env_vars")
	if a == nil {
		return
	}
	for _, layer := range e.in.layers(a.Expr) {
		if !layer.IsKnown() {
			e.drop("env_vars", item{in: e.in, expr: literal(layer, a.Range)})
		}
		all := members(layer)
		for _, name := range slices.Sorted(maps.Keys(all)) {
			it := item{in: e.in, expr: literal(all[name], a.Range)}
			written, known := text(all[name])
			variable, setsVariable := strings.CutPrefix(name, "TF_VAR_")
			switch {
			case slices.Contains(idleVariables, name), all[name].IsNull():
			case setsVariable && !e.onlyInit:
				if e.set(it, variable, all[name]) {
					e.environ = append(e.environ, name+"="+written)
				}
			case name == "TF_WORKSPACE" && known && e.conditions == nil:
				e.environ = append(e.environ, name+"="+written)
			default:
				e.drop("env_vars."+name, it)
			}
		}
	}
}

// addFlags takes -var and -var-file, each with its value in the same word or the next.
func (e extraBlock) addFlags() {
	waiting := "" // a flag whose value is the next word
	for _, it := range e.in.items(e.Body.Expr("arguments")) {
		texts, _ := it.in.texts(it.expr)
		flag := waiting
		waiting = ""
		if flag == "" {
			written, _, joined := strings.Cut(texts[0], "=")
			flag = strings.TrimLeft(written, "-")
			if !joined && (flag == "var" || flag == "var-file") && len(texts) == 1 {
				waiting = flag
				continue
			}
			if texts = withoutPrefix(texts, written+"="); texts == nil && joined {
				flag = "" // its branches are of several flags
			}
		}
		var name string
		if len(texts) > 0 {
			name, _, _ = strings.Cut(texts[0], "=")
		}
		values := withoutPrefix(texts, name+"=")
		switch {
		case slices.Contains(idleFlags, flag) && (texts != nil || it.value().IsKnown()):
		case flag == "var-file" && texts != nil && !e.onlyInit:
			e.addVarFile(it, texts, true)
		case flag == "var" && values != nil && partial.Known(name) && !e.onlyInit:
			v := cty.StringVal(values[0])
			if _, known := text(it.value()); !known {
				v = eval.Derived("-var", it.value())
			}
			if e.set(it, name, v) {
				e.inputs = append(e.inputs, eval.Input{Name: name, Value: values[0]})
			}
		default:
			e.drop("arguments", it)
		}
	}
}

// withoutPrefix returns nil unless all texts have the prefix.
func withoutPrefix(texts []string, prefix string) (rests []string) {
	for _, t := range texts {
		rest, found := strings.CutPrefix(t, prefix)
		if !found {
			return nil
		}
		rests = append(rests, rest)
	}
	return rests
}

// addVarFile takes the file that texts name. Terraform opens it, so a relative name starts where that runs.
func (e extraBlock) addVarFile(it item, texts []string, required bool) {
	u, how := e.in.unit, e.assignment(it)
	if e.onlyInit {
		e.drop("var_files", it)
		return
	}
	if _, known := text(it.value()); !known {
		how.conditions = append(how.conditions, it.value())
		// It may also be a file that is not in the repository.
		u.drop("terraform."+e.name()+".var_files", how.at, how.conditions...)
		for _, name := range slices.Concat(u.matches(texts, u.Dir), u.matches(texts, e.workDir)) {
			e.addFile(u, name, workFile{stored: u.stored(name)}, how)
		}
		for _, name := range slices.Sorted(maps.Keys(e.files)) {
			mayBeMeant := slices.ContainsFunc(texts, func(t string) bool { return t != partial.Hole && partial.MayEqual(t, name) })
			if w := e.files[name]; w.contents != nil && mayBeMeant {
				e.addFile(u, name, w, how)
			}
		}
		return
	}
	written := texts[0]
	inUnit, inside := u.join(u.Dir, written)
	if w := e.files[config.Rel(u.Dir, inUnit)]; inside && w.contents != nil {
		e.addFile(u, written, w, how)
		return
	}
	for _, dir := range []string{u.Dir, e.workDir} {
		if name, inside := u.join(dir, written); inside && u.exists(name) {
			if _, err := u.resolve(name); err == nil {
				e.addFile(u, name, workFile{stored: u.stored(name)}, how)
				return
			}
		}
	}
	if inside {
		u.read[inUnit] = true
		written = config.Rel(u.Dir, inUnit)
	}
	if required || !inside {
		e.drop("var_files", it)
	}
	if required {
		u.report(config.Warningf("file-missing", how.at, "%s is not in the repository", written).Because("What it sets is left out.").Unread())
	}
}
