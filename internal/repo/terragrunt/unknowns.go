package terragrunt

import (
	"cmp"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
)

// unknownCall returns the result of a call in f, as an unknown of a kind and a
// name. The operands must differ wherever the result may.
func (f *file) unknownCall(kind unknowns.Kind, name, function string, operands ...cty.Value) cty.Value {
	return eval.UnknownOf(unknowns.Unknown{Kind: kind, Name: name, Range: f.placeOf(function, name)}, function, operands...)
}

// placeOf returns the first call of a function, or the first whose first argument is a text.
func (f *file) placeOf(function, argument string) (at hcl.Range) {
	var withArgument hcl.Range
	eachExpr(f.body, func(e config.Expr) {
		if c, ok := e.(*hclsyntax.FunctionCallExpr); ok && c.Name == function {
			at = cmp.Or(at, c.Range())
			if len(c.Args) == 0 {
				return
			}
			if first, _ := config.String(c.Args[0]); first == argument {
				withArgument = cmp.Or(withArgument, c.Range())
			}
		}
	})
	return cmp.Or(withArgument, at)
}

// failed stands for what has an error, which is reported where it lies.
func (f *file) failed(operands ...cty.Value) cty.Value {
	return eval.UnknownOf(unknowns.Unknown{Kind: unknowns.File, Name: path.Base(f.stored), Range: config.StartOf(f.stored)}, "an error", operands...)
}

// assumption returns why the source that is followed may not be the one, or nil.
func (l location) assumption() *unknowns.Unknown {
	if !l.assumed || l.isUnresolved() {
		return nil
	}
	for _, source := range eval.Sources(l.value) {
		if len(source.Unknowns) > 0 {
			return &source.Unknowns[0]
		}
	}
	return &unknowns.Unknown{Kind: unknowns.Module, Name: "the unit's source", Range: l.at}
}

// An UnsetVar is an environment variable that get_env reads, and that the options lack.
type UnsetVar struct {
	Name  string
	Range hcl.Range
	// Default is empty where there is none, or it is not known.
	Default string
}

func (u *Unit) noteUnset(variable unknowns.Unknown, fallback []cty.Value) {
	unset := UnsetVar{Name: variable.Name, Range: variable.Range}
	for _, v := range fallback {
		unset.Default, _ = text(v)
	}
	if !slices.Contains(u.unset, unset) {
		u.unset = append(u.unset, unset)
	}
}

// namesNoFile records that an unknown name picks among files, and reports whether it is taken to pick none.
func (f *file) namesNoFile(function string, args []cty.Value) bool {
	u := f.unit
	locate := func(written string) string {
		located, _ := u.join(f.start(function), written) // one outside the repository fits no file
		return u.stored(located)
	}
	files := u.repository.files(u.boundary) // the unit goes on to ask which of them fit
	mayBeMissing := function == "fileexists" || function == readConfig && len(args) == 2
	return u.chooser.IsNoFile(args[0], files, locate, eval.Option{Range: f.placeOf(function, ""), Required: !mayBeMissing})
}
