package plan

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
)

type importing struct {
	ID string `json:"id,omitempty"`
}

// importingAs gives the id only where it is known, and may be shown.
func importingAs(id cty.Value) *importing {
	if !eval.Showable(id) || id.IsNull() || id.Type() != cty.String {
		return &importing{}
	}
	return &importing{id.AsString()}
}
