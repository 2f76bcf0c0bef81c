package terragrunt

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// extras is what extra_arguments blocks add to a plan.
type extras struct {
	inputs  []eval.Input // with files named from the unit
	environ []string
	// possible holds what each variable gets from the var files that may be
	// passed, by a name that is not known.
	possible map[string][]cty.Value
}

// extraArguments returns the blocks that apply to a plan.
func (u *Unit) extraArguments() (found []block) {
	for _, in := range u.main.merged() {
		for _, terraform := range in.body.BlocksOf("terraform") {
			for _, b := range terraform.Body.BlocksOf("extra_arguments") {
				found = replace(found, block{b, in.file})
			}
		}
	}
	return slices.DeleteFunc(found, func(b block) bool {
		return !slices.ContainsFunc(b.in.items(b.Body.Expr("commands")), func(command config.Expr) bool {
			name, known := text(b.in.value(command))
			return !known || name == "plan" || name == "apply"
		})
	})
}

// items returns an expression for each element of a list, which may be nil. One
// that is unknown as a whole is its own only item.
func (f *file) items(e config.Expr) (items []config.Expr) {
	if e == nil {
		return nil
	}
	if list, ok := config.Unwrap(e).(*hclsyntax.TupleConsExpr); ok {
		return list.Exprs
	}
	v := f.value(e)
	if !v.IsKnown() {
		return []config.Expr{e}
	}
	for _, element := range elements(v) {
		items = append(items, literal(element, e.Range()))
	}
	return items
}

func (u *Unit) extras(workDir string) (x extras) {
	x.possible = map[string][]cty.Value{}
	for _, b := range u.extraArguments() {
		x.addFlags(b, workDir)
		for _, list := range []string{"required_var_files", "optional_var_files"} {
			for _, e := range b.in.items(b.Body.Expr(list)) {
				if texts, exact := b.in.texts(e); exact {
					x.addFile(b, e, texts[0], workDir, list == "required_var_files")
				}
			}
		}
		for _, name := range b.possibleVarFiles() {
			for variable, v := range members(u.peek(name, nil, u.parseValues).arguments()) {
				x.possible[variable] = append(x.possible[variable], v)
			}
		}
		if e := b.Body.Expr("env_vars"); e != nil {
			variables := members(b.in.value(e))
			for _, name := range slices.Sorted(maps.Keys(variables)) {
				if value, known := text(variables[name]); known && (strings.HasPrefix(name, "TF_VAR_") || name == "TF_WORKSPACE") {
					x.environ = append(x.environ, name+"="+value)
				}
			}
		}
	}
	return x
}

// addFlags takes -var and -var-file, each with its value in the same word or the next.
func (x *extras) addFlags(b block, workDir string) {
	waiting := ""
	for _, e := range b.in.items(b.Body.Expr("arguments")) {
		word, known := text(b.in.value(e))
		flag, value, joined := strings.Cut(word, "=")
		if waiting != "" {
			flag = waiting
			value = word
			joined = true
		}
		waiting = ""
		switch flag = strings.TrimLeft(flag, "-"); {
		case !known:
		case !joined && (flag == "var" || flag == "var-file"):
			waiting = flag
		case flag == "var-file":
			x.addFile(b, e, value, workDir, true)
		case flag == "var":
			name, value, _ := strings.Cut(value, "=")
			x.inputs = append(x.inputs, eval.Input{Name: name, Value: value})
		}
	}
}

// addFile takes a var file. Terraform opens it, so a relative name starts where that runs.
func (x *extras) addFile(b block, e config.Expr, written, workDir string, required bool) {
	u := b.in.unit
	for _, dir := range []string{u.Dir, workDir} {
		if name, inside := u.join(dir, written); inside && u.exists(name) {
			if _, err := u.resolve(name); err == nil {
				u.read[u.stored(name)] = true
				x.inputs = append(x.inputs, eval.Input{File: config.Rel(u.Dir, u.stored(name))})
				return
			}
		}
	}
	if name, inside := u.join(u.Dir, written); inside {
		u.read[name] = true
		written = config.Rel(u.Dir, name)
	}
	if required {
		u.report(config.Warningf("file-missing", e.Range(), "%s is not in the repository", written).Because("What it sets is left out.").Unread())
	}
}

// possibleVarFiles returns the files that an extra_arguments block may pass by names that are not known.
func (b block) possibleVarFiles() (names []string) {
	for _, list := range []string{"arguments", "required_var_files", "optional_var_files"} {
		for _, e := range b.in.items(b.Body.Expr(list)) {
			if texts, exact := b.in.texts(e); !exact {
				for i, t := range texts {
					texts[i] = strings.TrimPrefix(t, "-var-file=")
				}
				names = append(names, b.in.unit.matches(texts, b.in.unit.Dir)...)
			}
		}
	}
	return names
}

// passPossibleFiles makes unknown the variables that a file which may be passed sets.
func (x extras) passPossibleFiles(root *analysis.Root) {
	ev := root.Evaluator()
	for _, name := range slices.Sorted(maps.Keys(x.possible)) {
		if o := root.Config.Root.Module.Lookup(variableName(name)); o != nil {
			v := eval.Unknown("a var file", cty.TupleVal(x.possible[name]), ev.Variable(o))
			root.Values.Given[name] = eval.Given{Value: v, From: "extra_arguments"}
		}
	}
}
