package plan

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

type importing struct {
	ID string `json:"id,omitempty"`
}

// importOf gives the id only where one import alone may name the instance, and that may be shown.
func importOf(head *eval.Evaluator, address addrs.Object) *importing {
	var ids []cty.Value
	for _, o := range head.Root.Tree().Module.OfKind(addrs.Import) {
		if !o.Target.Overlaps(address) || o.Args.Expr("id") == nil {
			continue
		}
		for _, in := range head.Root.InstancesOf(o) {
			if mayHaveKey(in, address.Key) {
				ids = append(ids, in.Evaluate(o.Args.Expr("id")))
			}
		}
	}
	if len(ids) != 1 || !eval.Showable(ids[0]) || ids[0].IsNull() || ids[0].Type() != cty.String {
		return &importing{}
	}
	return &importing{ids[0].AsString()}
}

func mayHaveKey(in *eval.Instance, key addrs.InstanceKey) bool {
	index, isComputed := in.Object.Written.Expr("to").(*hclsyntax.IndexExpr)
	if !isComputed || key == nil {
		return true
	}
	computed, _ := in.Evaluate(index.Key).Unmark()
	return addrs.Path{config.StepOf(computed)}.Overlaps(addrs.Path{key.Step()})
}
