package terragrunt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
)

func dependencyValues(dependencies []*dependency) cty.Value {
	all := map[string]func() cty.Value{}
	for _, d := range dependencies {
		all[d.label] = func() cty.Value {
			inputs := func() cty.Value { return eval.Unknown("inputs", d.path()) } // see [file.dropInputsOf]
			return lazy(map[string]func() cty.Value{"outputs": d.outputs, "inputs": inputs, "config_path": d.path})
		}
	}
	return lazy(all)
}

func (d *dependency) outputsName() string { return "dependency." + d.label + ".outputs" }

// outputs returns what dependency.NAME.outputs gives.
func (d *dependency) outputs() cty.Value {
	if slices.ContainsFunc(d.blocks, func(b block) bool { return b.in.entered[d.outputsName()] }) {
		return d.evaluateOutputs() // for a mock, and so without it
	}
	if d.known == cty.NilVal {
		d.known = d.evaluateOutputs()
	}
	return d.known
}

func (d *dependency) evaluateOutputs() cty.Value {
	mocks := d.mocks()
	if d.disabled || d.skipped {
		if mocks == cty.NilVal {
			return eval.Unknown(d.outputsName())
		}
		return mocks
	}
	var candidates []cty.Value
	byUnit := map[string]cty.Value{}
	for _, t := range d.targets {
		if d.isStack && t.name != "" {
			byUnit[t.name] = t.outputs(d.outputsName() + "." + t.name)
		} else if !d.isStack {
			candidates = append(candidates, d.withMocks(t, t.outputs(d.outputsName()), mocks))
		}
	}
	if d.isStack {
		candidates = []cty.Value{cty.ObjectVal(byUnit)}
	}
	if d.conditions == nil {
		return candidates[0]
	}
	if mocks != cty.NilVal && d.mayBeOff {
		candidates = append(candidates, mocks)
	}
	return anyOf(d.outputsName(), candidates, d.conditions)
}

// anyOf returns an unknown that may be any of some objects. Where all are known, their members stay apart.
func anyOf(label string, objects, conditions []cty.Value) cty.Value {
	if slices.ContainsFunc(objects, func(v cty.Value) bool { return !isMapping(v) }) {
		return eval.Derived(label, slices.Concat(objects, conditions)...)
	}
	byName := map[string][]cty.Value{}
	for _, object := range objects {
		for name, member := range members(object) {
			byName[name] = append(byName[name], member)
		}
	}
	all := map[string]cty.Value{}
	for name, candidates := range byName {
		all[name] = eval.Derived(label+"."+name, slices.Concat(candidates, conditions)...)
	}
	return cty.ObjectVal(all)
}

// outputs returns those in the target's state.
func (t *target) outputs(label string) cty.Value {
	if supply := t.of.unit.options.Outputs; supply != nil && t.Dir != "" {
		if v, ok := supply(t.Dir); ok {
			if all, unresolved := members(v)[AllOutputs]; unresolved {
				return all
			}
			return v
		}
	}
	return eval.UnknownOf(unknowns.Unknown{Kind: unknowns.Data, Name: "dependency." + t.of.label, Range: t.Range}, label, t.path())
}

// mocks returns the mock outputs, or NilVal where a plan can have none.
func (d *dependency) mocks() (merged cty.Value) {
	if allowed := d.last(allowedCommands); allowed.Block != nil && !d.disabled && !d.mayBeOff {
		commands := allowed.Body.Expr(allowedCommands)
		if len(allowed.in.items(commands)) > 0 && !allowed.in.mayList(commands, "plan", "apply") {
			return cty.NilVal
		}
	}
	for _, b := range d.blocks {
		e := b.Body.Expr("mock_outputs")
		if e == nil || b.in.entered[d.outputsName()] {
			continue
		}
		b.in.once(d.outputsName(), e.Range(), func() {
			// A mock that fails is an error only where it is used.
			v, err := b.in.evaluate(e)
			switch {
			case err != nil:
				merged = b.in.failed()
			case v.IsNull():
			case merged == cty.NilVal:
				merged = v
			default:
				merged = mergeDeeply(merged, v)
			}
		})
	}
	return merged
}

const allowedCommands = "mock_outputs_allowed_terraform_commands"

// mergeStrategy returns how mocks join the state's outputs. One that is not known is the widest.
func (d *dependency) mergeStrategy() string {
	const name, oldName = "mock_outputs_merge_strategy_with_state", "mock_outputs_merge_with_state"
	if b := d.last(name); b.Block != nil {
		strategy, _ := text(b.argument(name))
		return cmp.Or(strategy, deepMapOnly)
	}
	if b := d.last(oldName); b.Block != nil && !b.in.isSet(b.Body, oldName, cty.False) {
		return shallow
	}
	return noMerge
}

// withMocks adds the mocks that count though the target has been applied: all
// where it has no output, and by a merge strategy those that it lacks.
func (d *dependency) withMocks(t *target, outputs, mocks cty.Value) cty.Value {
	if mocks == cty.NilVal || t.Dir == "" || d.unit.options.isOutline {
		return outputs
	}
	strategy := d.mergeStrategy()
	module := ask(d.unit, question{"outputs", t.Dir}, func(r *Repository) declaredOutputs { return r.declaredOutputs(t.Dir) })
	declared, atHand := module.names, module.atHand
	isSupplied := isMapping(outputs)
	if isSupplied {
		declared, atHand = slices.Collect(maps.Keys(members(outputs))), true
	}
	hasOutputs := len(declared) > 0 || !atHand
	if strategy == noMerge && hasOutputs {
		return outputs
	}
	counting := members(mocks)
	maps.DeleteFunc(counting, func(name string, mock cty.Value) bool {
		fillsKeys := strategy == deepMapOnly && (isMapping(mock) || !mock.IsKnown())
		return slices.Contains(declared, name) && !fillsKeys
	})
	if len(counting) == 0 && mocks.IsKnown() {
		return outputs
	}
	d.usesMocks = true
	if !mocks.IsKnown() {
		return eval.Derived(d.outputsName(), outputs, mocks)
	}
	if applied := members(outputs); applied != nil && strategy == shallow {
		maps.Copy(counting, applied)
		return cty.ObjectVal(counting)
	}
	mayGenerate := func(r *Repository) bool { return r.mayGenerateOutputs(t.Dir) }
	if !atHand || !isSupplied && ask(d.unit, question{"generates outputs", t.Dir}, mayGenerate) {
		return eval.Derived(d.outputsName(), outputs, cty.ObjectVal(counting))
	}
	for _, name := range declared {
		at := d.blocks[0].Range
		output := &hclsyntax.RelativeTraversalExpr{Source: literal(outputs, at), Traversal: hcl.Traversal{hcl.TraverseAttr{Name: name}}, SrcRange: at}
		v, err := new(eval.Context).Evaluate(output)
		if err != nil {
			continue // it is null, and so not in the state
		}
		if mock, fillsKeys := counting[name]; fillsKeys {
			v = eval.Derived(d.outputsName()+"."+name, v, mock)
		}
		counting[name] = v
	}
	return cty.ObjectVal(counting)
}

// declaredOutputs holds the outputs in a unit's source and beside it.
type declaredOutputs struct {
	names  []string
	atHand bool // it has a module that can be read
}

func (r *Repository) declaredOutputs(dir string) (declared declaredOutputs) {
	source := r.outline(dir).source
	if source == "" {
		return declared
	}
	for _, dir := range slices.Compact([]string{source, dir}) {
		if m, err := r.Loader.Module(dir); err == nil {
			declared.names = append(declared.names, m.Names(addrs.Output)...)
			declared.atHand = true
		}
	}
	return declared
}

// mayGenerateOutputs reports whether a unit's generate blocks may declare any.
func (r *Repository) mayGenerateOutputs(dir string) bool {
	return r.generatesOutputs.Get(dir, func() bool {
		u := r.Read(dir, Options{EnvVars: r.envVars(dir), isOutline: true})
		return slices.ContainsFunc(u.main.blocks("generate"), func(b block) bool {
			e := b.Body.Expr("contents")
			return e != nil && slices.ContainsFunc(b.in.renderAll(e), func(r *rendering) bool { return r.gaps || strings.Contains(r.String(), "output") })
		})
	})
}
