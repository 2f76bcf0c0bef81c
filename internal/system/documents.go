package system

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/refgraph/refgraph/internal/lang/eval"
)

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// Words returns a name such as TableName as table_name.
func Words(name string) string { return strings.ToLower(wordStart.ReplaceAllString(name, "${1}_$2")) }

// inDocument returns the things that are named by value in an argument that holds
// JSON, such as a pattern of events or a container's definition.
func (s *System) inDocument(it *Thing, l Leaf) (ends []End) {
	document, ok := documentIn(l.Value)
	if !ok || policy.MatchString(l.Argument) {
		return nil
	}
	var parsed Thing
	parsed.addLeaves("document", AnyBlock, document)
	for _, inner := range parsed.Leaves {
		if inner.Argument = Words(inner.Argument); !it.Ignores(inner.Argument) {
			ends = Merge(ends, s.byName(it, inner)...)
		}
	}
	return slices.DeleteFunc(ends, func(e End) bool { return e.To.IsBox() })
}

func documentIn(v cty.Value) (cty.Value, bool) {
	if operator, operands := eval.TermOf(v).Operation(); operator == "jsonencode" && len(operands) == 1 {
		return operands[0], true
	}
	written, _ := Known(v)
	if written = strings.TrimSpace(written); !strings.HasPrefix(written, "{") && !strings.HasPrefix(written, "[") {
		return cty.NilVal, false
	}
	var document ctyjson.SimpleJSONValue
	err := document.UnmarshalJSON([]byte(written))
	return document.Value, err == nil
}
