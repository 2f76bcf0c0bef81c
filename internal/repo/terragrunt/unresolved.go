package terragrunt

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/partial"
)

// unresolvedCall stands for a unit's source that is not at hand.
var unresolvedCall = config.Name{Kind: addrs.ModuleCall, Name: "source"}

// AllOutputs is the name of the one output of a unit whose source is not at
// hand. It holds all that the source gives.
const AllOutputs = "*"

// otherInputs is the variable that then takes the inputs whose names are not known.
const otherInputs = "*"

// unresolved returns a file that hands every variable to a module that is not on disk.
func (l location) unresolved(variables []string, files []config.File) config.File {
	source := partial.Fill(l.remote, "*")
	identity := eval.Identity(cty.StringVal(l.remote))
	if l.assumed {
		identity = eval.Identity(l.value)
		texts, _ := l.in.texts(l.expr)
		source = partial.Fill(strings.Join(texts, " or "), "*")
	}
	module := &config.Block{Type: "module", Labels: []string{unresolvedCall.Name}, Range: l.at}
	module.Body.Attrs = []*config.Attr{{Name: "source", Expr: literal(cty.StringVal(source), l.at), Range: l.at}}
	escaped := &config.Block{Type: "_", Range: l.at} // for an input named count or version
	module.Body.Blocks = []*config.Block{escaped}
	value := reference(l.at, "module", addrs.Name(unresolvedCall.Name))
	blocks := []*config.Block{module, {
		Type: "output", Labels: []string{AllOutputs}, Range: l.at,
		Body: config.Body{Attrs: []*config.Attr{{Name: "value", Expr: value, Range: l.at}}},
	}}
	for _, name := range variables {
		escaped.Body.Attrs = append(escaped.Body.Attrs, &config.Attr{Name: name, Expr: reference(l.at, "var", addrs.Name(name)), Range: l.at})
		if !slices.ContainsFunc(files, func(f config.File) bool { return declaresVariable(f, name) }) {
			blocks = append(blocks, untypedVariable(name, l.at))
		}
	}
	return config.File{Name: "source.tf", Body: config.Body{Blocks: blocks}, Partial: true, Unshown: identity}
}

func declaresVariable(f config.File, name string) bool {
	return slices.ContainsFunc(f.Body.BlocksOf("variable"), func(b *config.Block) bool { return label(b) == name })
}

func untypedVariable(name string, at hcl.Range) *config.Block {
	body := config.Body{Attrs: []*config.Attr{{Name: "type", Expr: reference(at, "any"), Range: at}}}
	return &config.Block{Type: "variable", Labels: []string{name}, Range: at, Body: body}
}
