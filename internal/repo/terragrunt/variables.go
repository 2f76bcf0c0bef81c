package terragrunt

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// nullFile is the var file by which Terragrunt passes the inputs that are null, as no TF_VAR_ variable can.
const nullFile = ".terragrunt-null-vars.auto.tfvars.json"

// An assignment is a var file, a flag or an environment variable, each of which wins over the inputs.
type assignment struct {
	// values is an object by the variables' names. It may be unknown.
	values cty.Value
	// conditions holds the unknown values that decide whether it counts.
	conditions []cty.Value
	// asText says that its values are parsed as the variables' types ask.
	asText bool
	// passed says that the root is loaded with it, so that it needs no further work.
	passed bool
	stored string // the var file, if it is one in the repository

	by block // that it comes from; the Block may be nil
	at hcl.Range
}

// variables is what a unit passes to Terraform besides its inputs.
type variables struct {
	assignments []assignment // the later wins
	inputs      []eval.Input // those that are passed, with files named from the unit
	environ     []string
}

// addAutomaticFiles adds the var files that Terraform reads unasked.
func (x *variables) addAutomaticFiles(u *Unit, files map[string]workFile) {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(files)), func(name string) bool { return !isRootFile(name) })
	for _, name := range eval.Automatic(slices.Sorted(slices.Values(append(names, nullFile)))) {
		if w, exists := files[name]; exists {
			x.addFile(u, name, w, assignment{})
			continue
		}
		x.assignments = append(x.assignments, assignment{values: u.main.nullInputs()})
	}
}

// addFile adds a var file. The assignment says on what condition, and by which block.
func (x *variables) addFile(u *Unit, name string, w workFile, how assignment) {
	add := func(values cty.Value, conditions ...cty.Value) {
		a := how
		a.values = values
		a.conditions = slices.Concat(how.conditions, conditions)
		x.assignments = append(x.assignments, a)
	}
	if w.contents == nil {
		u.read[w.stored] = true
		how.stored = w.stored
		how.passed = how.conditions == nil
		if how.passed {
			x.inputs = append(x.inputs, eval.Input{File: config.Rel(u.Dir, w.stored)})
		}
		parsed, _ := u.loader.Values(w.stored) // its errors are reported where it is passed
		add(valuesOf(parsed.Body))
		return
	}
	how.by, how.at = w.by, w.by.Range
	if in, e := w.by.in.definition(w.contents); w.otherwise == nil {
		if c, ok := e.(*hclsyntax.FunctionCallExpr); ok && c.Name == "jsonencode" && len(c.Args) == 1 {
			for _, layer := range in.layers(c.Args[0]) {
				add(layer)
			}
			return
		}
	}
	variants := w.variants()
	for _, v := range variants {
		parsed, err := u.parseVariant(name, v, u.loader.Values, u.loader.ParseValues)
		fails := err != nil || len(parsed.Diagnostics) > 0
		isPartial := v.rendering != nil && (v.gaps || fails && len(v.unknowns) > 0)
		if fails && !isPartial {
			u.report(invalid(w.by.Range, "The generated %s does not parse", name))
		}
		if len(variants) > 1 {
			add(valuesOf(parsed.Body), eval.Derived("variant", slices.Concat(v.conditions, w.conditions)...))
		} else {
			add(valuesOf(parsed.Body))
		}
		if isPartial {
			add(eval.Derived("object", w.content()))
		}
	}
}

// valuesOf returns the object of a var file's arguments. One that fails is unknown.
func valuesOf(body config.Body) cty.Value {
	values := map[string]cty.Value{}
	var c eval.Context
	for _, a := range body.Attrs {
		v, err := c.Evaluate(a.Expr)
		if err != nil {
			v = eval.Unknown("an error")
		}
		values[a.Name] = v
	}
	return cty.ObjectVal(values)
}

// deciding returns the assignments that may give a variable its value: the last
// that certainly does, and those after it that may.
func (x variables) deciding(name string) (found []assignment, isCertain bool) {
	for _, a := range x.assignments {
		switch in := memberOf(a.values, name); {
		case in.value == cty.NilVal:
		case in.certain && a.conditions == nil:
			found = []assignment{a}
			isCertain = true
		default:
			found = append(found, a)
		}
	}
	return found, isCertain
}

// variableNames returns the names of all variables that the unit gives a value.
func (r *Root) variableNames() []string {
	names, unknown := r.unit.main.inputNames()
	hasOthers := len(unknown) > 0
	for _, a := range r.assignments {
		names = slices.AppendSeq(names, maps.Keys(members(a.values)))
		hasOthers = hasOthers || !a.values.IsKnown()
	}
	if hasOthers {
		names = append(names, otherInputs)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// connect makes a variable read its input, and the blocks and the files that may override it.
func (d *declarer) connect(variable *config.Object, x variables) {
	variable.Value = d.inputOf(variable)
	deciding, _ := x.deciding(variable.Name.Name)
	var read []config.Expr
	for _, a := range deciding {
		switch {
		case a.by.Block == nil:
		case a.by.Type == "generate":
			read = append(read, d.fileReference(a.by.in, a.at, addrs.Name("generate"), addrs.Name(label(a.by.Block))))
		case a.stored == "" || !a.passed:
			read = append(read, d.fileReference(a.by.in, a.at, addrs.Name("terraform"), addrs.Name(a.by.Type), addrs.Name(label(a.by.Block))))
		}
		if a.stored != "" && (len(deciding) > 1 || !a.passed) {
			read = append(read, d.contentOf(cmp.Or(a.at, variable.Range), []string{a.stored}))
		}
	}
	if len(read) == 0 {
		return
	}
	if variable.Value != nil {
		read = append(read, variable.Value)
	}
	variable.Value = call("one_of", read[0].Range(), read...)
}

// given returns the values that a reading of the unit hands to a module's variables, as far
// as they can be told before the var files are read.
func (r *Root) given(u *Unit) map[string]eval.Given {
	m := r.Module
	all := map[string]eval.Given{}
	for _, variable := range m.OfKind(addrs.Variable) {
		name := variable.Name.Name
		at := cmp.Or(variable.Value, unknown(variable.Range)).Range()
		if deciding, isCertain := r.deciding(name); isCertain && !deciding[0].passed {
			all[name] = eval.Given{Value: r.valueFrom(deciding[0], variable), From: deciding[0].origin(), Range: at}
		} else if u.main.hasOnlyUnknownInput(name) {
			all[name] = eval.Given{Unknown: sync.OnceValue(func() cty.Value { return u.main.input(name).valueFor(variable) }), From: "inputs", Range: at}
		} else if v := u.main.input(name).valueFor(variable); v != cty.NilVal {
			all[name] = eval.Given{Value: u.portable(v, m.WorkDir()), From: "inputs", Range: at}
		}
	}
	return all
}

func (a assignment) origin() string {
	switch {
	case a.by.Block == nil:
		return "inputs"
	case a.by.Type == "generate":
		return "a generated file"
	}
	return a.by.Type
}

func (r *Root) valueFrom(a assignment, variable *config.Object) cty.Value {
	v := memberOf(a.values, variable.Name.Name).value
	if a.asText {
		v = received(v, variable)
	}
	return r.unit.portable(v, r.Module.WorkDir())
}

// assign puts the assignments that were not passed in their place among those
// that were. What the caller's own inputs set stays.
func (r *Root) assign(root *analysis.Root, callers []eval.Input) {
	isCallers := func(name string) bool {
		return slices.ContainsFunc(callers, func(input eval.Input) bool {
			return input.Name == name || input.File != "" && path.Join(r.unit.Dir, input.File) == root.Values.Given[name].Range.Filename
		})
	}
	for _, variable := range r.Module.OfKind(addrs.Variable) {
		name := variable.Name.Name
		deciding, isCertain := r.deciding(name)
		if len(deciding) == 0 || isCallers(name) {
			continue
		}
		if isCertain && !deciding[0].passed {
			root.Values.Given[name] = r.givenOnce()[name]
		}
		if isCertain {
			deciding = deciding[1:]
		}
		if len(deciding) == 0 {
			continue
		}
		candidates := []cty.Value{root.Evaluator().Variable(variable)}
		for _, a := range deciding {
			candidates = append(append(candidates, r.valueFrom(a, variable)), a.conditions...)
		}
		root.Values.Given[name] = eval.Given{Value: eval.Derived("one of", candidates...), From: deciding[0].origin()}
	}
}
