package funcs

import (
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/refgraph/refgraph/internal/config"
)

// CallIn is [Call] for a call that is written in a module, which may be nil. It
// decodes a text once for all the instances, roots and revisions that share the module.
func CallIn(m *config.Module, name string, args []cty.Value) (cty.Value, error) {
	isPlainText := len(args) == 1 && args[0].Type() == cty.String && present(args[0]) && !args[0].IsMarked()
	if m == nil || !isPlainText || !Lookup(name).decodes {
		return Call(name, args)
	}
	type decoding struct{ function, text string }
	return config.TryDerive(m, decoding{name, args[0].AsString()}, func() (cty.Value, error) { return Call(name, args) })
}

func guardCSV(args []cty.Value) error {
	if !present(args[0]) {
		return nil
	}
	s := args[0].AsString()
	header, _, _ := strings.Cut(s, "\n")
	rows := strings.Count(s, "\n")
	return refuseIf(rows+strings.Count(s, ",") > maxElements || exceeds(rows, len(header), maxBytes))
}

func jsonDecode(args []cty.Value) (cty.Value, error) {
	if isRunawayJSON(args[0].AsString()) {
		return cty.NilVal, ErrTooLarge
	}
	return bounded(stdlib.JSONDecodeFunc.Call(args))
}

// isRunawayJSON allows for cty reading each byte again at every level above it.
func isRunawayJSON(s string) bool {
	var depth, elements, numeral, work int
	inString := false
	for i := 0; i < len(s); i++ {
		work += depth
		switch c := s[i]; {
		case c == '"':
			inString = !inString
		case inString:
			if c == '\\' {
				i++
			}
		case '0' <= c && c <= '9':
			numeral++
		case c == '[' || c == '{':
			depth++
			elements++
		case c == ']' || c == '}':
			depth = max(depth-1, 0)
		case c == ',':
			elements++
			numeral = 0
		}
		if depth > maxDepth || elements > maxElements || numeral > 2*maxDigits || work > 8*maxBytes {
			return true
		}
	}
	return false
}
