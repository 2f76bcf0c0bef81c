package states

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/text"
)

// Load is [roots.Layout.Load], with the options' outputs also given to the data sources that read a state.
func Load(l *roots.Layout, dir string, env roots.Environment, options roots.Options) (*roots.Loaded, error) {
	r, err := l.Load(dir, env, options)
	if err == nil && options.Outputs != nil {
		r.Values.Read = readOutputs(r, options.Outputs)
	}
	return r, err
}

// readOutputs returns the evaluator's way to what the root reads from other roots.
func readOutputs(r *roots.Loaded, outputs func(roots.Run) (cty.Value, bool)) func(*eval.Instance, string) (cty.Value, bool) {
	return func(in *eval.Instance, attribute string) (cty.Value, bool) {
		if !isStateSource(in.Object) || !slices.Contains(outputAttributes[in.Object.Type], attribute) {
			return cty.NilVal, false
		}
		matches, sure := writersOf(r.Layout, stateReadBy(r, in), r.Run)
		candidates, found := map[string][]cty.Value{}, false
		for _, m := range matches {
			if object, ok := outputs(m.Run); ok {
				found = true
				for name, v := range object.AsValueMap() {
					candidates[name] = append(candidates[name], v)
				}
			}
		}
		if !found {
			return cty.NilVal, false
		}
		members := defaultsOf(in)
		for name, values := range candidates {
			members[name] = values[0]
			if !sure {
				members[name] = AnyOf(in.Addr.String()+"."+attribute+"."+name, values)
			}
		}
		if attribute == "values" {
			return cty.ObjectVal(members).Mark(funcs.Sensitive), true
		}
		return cty.ObjectVal(members), true
	}
}

// defaultsOf returns what a remote state gives for the outputs that are missing.
func defaultsOf(in *eval.Instance) map[string]cty.Value {
	members := map[string]cty.Value{}
	if given, ok := in.Arguments()["defaults"]; ok {
		if v, marks := given.Unmark(); v.IsKnown() && !v.IsNull() && (v.Type().IsObjectType() || v.Type().IsMapType()) {
			for name, member := range v.AsValueMap() {
				members[name] = member.WithMarks(marks)
			}
		}
	}
	return members
}

// AnyOf returns a value that may be any of some others: it is unknown, and
// differs between two revisions only where they do. An object keeps its fields apart.
func AnyOf(label string, values []cty.Value) cty.Value {
	if v := values[0]; len(values) == 1 && !v.IsMarked() && v.IsKnown() && !v.IsNull() && v.Type().IsObjectType() {
		members := map[string]cty.Value{}
		for name, member := range v.AsValueMap() {
			members[name] = AnyOf(label+"."+name, []cty.Value{member})
		}
		return cty.ObjectVal(members)
	}
	if !cty.TupleVal(values).IsWhollyKnown() {
		return eval.Unknown(label, values...)
	}
	u := unknowns.Unknown{Kind: unknowns.State, Name: label, Summary: text.Sentencef("%s comes from a state that is not certain, or round a circle of roots", label)}
	return eval.UnknownOf(u, label, values...)
}
