package filerefs

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/trace"
)

var decoders = []string{"csvdecode", "jsondecode", "yamldecode", "provider::terraform::decode_tfvars"}

// IsDecoded reports whether what a call reads goes straight to a decoder, so that it is not prose.
func IsDecoded(f *trace.FileCall) bool {
	decodesIt := func(e config.Expr) bool {
		call, isCall := e.(*hclsyntax.FunctionCallExpr)
		return isCall && len(call.Args) == 1 && config.Unwrap(call.Args[0]) == f.Expr && slices.Contains(decoders, config.FunctionName(call))
	}
	return !f.IsArgument() && (config.Contains(f.Object.Value, decodesIt) || f.Object.Written.Contains(decodesIt))
}
