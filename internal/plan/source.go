package plan

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// withoutCredentials returns a call's arguments with a source that can be
// printed. They have been compared, so two sources may now look alike.
func withoutCredentials(arguments []Argument) []Argument {
	arguments = slices.Clone(arguments)
	for i, a := range arguments {
		if slices.Equal(a.Path, addrs.Path{addrs.Name("source")}) {
			arguments[i].Before = printableSource(a.Before)
			arguments[i].After = printableSource(a.After)
		}
	}
	return arguments
}

func printableSource(source cty.Value) cty.Value {
	text, marks := source.Unmark()
	switch {
	case !text.IsKnown():
		return eval.Unknown("a computed source") // its own term would show the known parts
	case text.IsNull() || text.Type() != cty.String:
		return source
	}
	return cty.StringVal(config.WithoutCredentials(text.AsString())).WithMarks(marks)
}
