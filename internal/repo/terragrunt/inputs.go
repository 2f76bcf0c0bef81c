package terragrunt

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/inside"
)

// layers returns objects that make up e, the later winning. Keeping them apart
// stops one that is unknown, or one member that fails, from hiding the rest.
func (f *file) layers(e config.Expr) (layers []cty.Value) {
	if v, err := f.evaluate(e); err == nil && v.IsKnown() {
		return []cty.Value{v}
	}
	in, defined := f.definition(e)
	switch defined := defined.(type) {
	case *hclsyntax.FunctionCallExpr:
		if defined.Name == "merge" && !defined.ExpandFinal && f.unit.step() {
			for _, arg := range defined.Args {
				layers = append(layers, in.layers(arg)...)
			}
			return layers
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range defined.Items {
			key, value := in.value(item.KeyExpr), in.value(item.ValueExpr)
			if name, known := text(key); known {
				layers = append(layers, cty.ObjectVal(map[string]cty.Value{name: value}))
			} else {
				layers = append(layers, eval.Derived("object", key, value))
			}
		}
		return layers
	}
	v := f.value(e)
	if _, hasMembers := eval.MemberOf(v, ""); !v.IsKnown() && !hasMembers {
		v = eval.Derived("object", v) // which is quick to take many members from
	}
	return []cty.Value{v}
}

func (f *file) ownInputs() []cty.Value {
	if a := f.body.Attr("inputs"); a != nil && f.layered == nil {
		f.once("inputs", a.Range, func() { f.layered = f.layers(a.Expr) })
		if slices.ContainsFunc(f.layered, func(v cty.Value) bool { return v.IsKnown() && !v.IsNull() && !isMapping(v) }) {
			f.unit.report(config.Errorf("invalid-expression", a.Range, "Invalid inputs").Because("They are an object, with a member for each variable.").Unread())
		}
	}
	return f.layered
}

// An input is what inputs hold for one name.
type input struct {
	value cty.Value // NilVal where they certainly have none
	// certain is false where only an unknown object may have it.
	certain bool
}

// over returns i, with under where i is not set.
func (i input) over(under input, strategy string) input {
	switch {
	case i.value == cty.NilVal:
		return under
	case under.value == cty.NilVal || i.certain && strategy != deep:
		return i
	case i.certain:
		return input{mergeDeeply(under.value, i.value), true}
	}
	return input{eval.Derived("coalesce", i.value, under.value), under.certain}
}

// input returns one input of f, with its includes merged in.
func (f *file) input(name string) (merged input) {
	for _, in := range slices.Backward(f.merged()) {
		var own input
		for _, layer := range in.ownInputs() {
			own = memberOf(layer, name).over(own, shallow)
		}
		merged = merged.over(own, in.strategy)
	}
	return merged
}

// hasOnlyUnknownInput reports whether nothing but unknown objects, without marks, may
// hold an input. Those may be asked for hundreds of variables, of which a unit reads a few.
func (f *file) hasOnlyUnknownInput(name string) (has bool) {
	for _, in := range f.merged() {
		for _, layer := range in.ownInputs() {
			if !inside.IsKnown(layer) && !eval.Hidden(layer) {
				has = true
			} else if memberOf(layer, name).value != cty.NilVal {
				return false
			}
		}
	}
	return has
}

func memberOf(layer cty.Value, name string) input {
	if member, ok := eval.MemberOf(layer, name); ok {
		return input{value: member}
	} else if !layer.IsKnown() {
		return input{value: eval.Derived("lookup", layer, cty.StringVal(name))}
	}
	bare, marks := layer.Unmark()
	switch key := cty.StringVal(name); {
	case !isMapping(bare):
	case bare.Type().IsObjectType() && bare.Type().HasAttribute(name):
		return input{bare.GetAttr(name).WithMarks(marks), true}
	case bare.Type().IsMapType() && bare.HasIndex(key).True():
		return input{bare.Index(key).WithMarks(marks), true}
	}
	return input{}
}

// inputNames returns the names that the inputs certainly have, and the unknown
// objects that may hold more.
func (f *file) inputNames() (names []string, unknown []cty.Value) {
	for _, in := range f.merged() {
		for _, layer := range in.ownInputs() {
			names = slices.AppendSeq(names, maps.Keys(members(layer)))
			if !layer.IsKnown() {
				unknown = append(unknown, layer)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), unknown
}

// nullInputs returns an object of those that are.
func (f *file) nullInputs() cty.Value {
	nulls := map[string]cty.Value{}
	for _, in := range f.merged() {
		for _, layer := range in.ownInputs() {
			for name, v := range members(layer) {
				if v.IsNull() && f.input(name).value.IsNull() {
					nulls[name] = v
				}
			}
		}
	}
	return cty.ObjectVal(nulls)
}

func (f *file) inputsObject() cty.Value {
	names, unknown := f.inputNames()
	all := map[string]cty.Value{}
	for _, name := range names {
		all[name] = f.input(name).value
	}
	if len(unknown) > 0 {
		return eval.Derived("merge", append(unknown, cty.ObjectVal(all))...)
	}
	return cty.ObjectVal(all)
}

// valueFor returns what a variable gets, or NilVal. Where the input may be
// absent, that may be the variable's default.
func (i input) valueFor(variable *config.Object) cty.Value {
	if i.value == cty.NilVal {
		return cty.NilVal
	}
	if !i.certain && variable.Variable.Default != nil {
		if fallback, err := (&eval.Context{}).Evaluate(variable.Variable.Default); err == nil {
			return eval.Derived("coalesce", i.value, fallback)
		}
	}
	return received(i.value, variable)
}

// received returns what a variable gets from an input, which travels as the
// text of a TF_VAR_ variable: a string as it is, and anything else as JSON.
func received(v cty.Value, variable *config.Object) cty.Value {
	if !v.IsKnown() || v.IsNull() {
		return v
	}
	converted, err := v, error(nil)
	switch asText := variable.Variable.TypeExpr == nil || variable.Constraint().Type.IsPrimitiveType(); {
	case asText && v.Type() != cty.String:
		converted, err = apply(&eval.Context{}, "jsonencode", v)
	case !asText && v.Type() == cty.String:
		converted, err = parsed(v)
	}
	if err != nil {
		return v
	}
	return converted
}

func parsed(v cty.Value) (cty.Value, error) {
	v, marks := v.Unmark()
	e, err := config.ParseExpr(v.AsString(), "", hcl.InitialPos)
	if err == nil {
		v, err = (&eval.Context{}).Evaluate(e)
	}
	if err != nil {
		return cty.NilVal, err
	}
	return v.WithMarks(marks), nil
}

// portable replaces the absolute paths in v by what abspath gives in workDir:
// a value that names the file, and is never printed.
func (u *Unit) portable(v cty.Value, workDir string) cty.Value {
	v, _ = cty.Transform(v, func(_ cty.Path, v cty.Value) (cty.Value, error) { // which never fails
		bare, marks := v.Unmark()
		if t, known := text(bare); !known || !strings.Contains(t, anyMachine[1:]) {
			return v, nil
		}
		if name, inside := u.join(".", bare.AsString()); inside && strings.HasPrefix(bare.AsString(), anyMachine) {
			here := &eval.Context{Files: u.reader(workDir)}
			if absolute, err := apply(here, "abspath", cty.StringVal(config.Rel(workDir, u.stored(name)))); err == nil {
				return absolute.WithMarks(marks), nil
			}
		}
		return eval.Unknown("an absolute path", v), nil
	})
	return v
}
