package check

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// movesFromDeclared finds the moved blocks whose old address exists under any variables.
func movesFromDeclared(t *config.Tree) (found []config.Diagnostic) {
	for _, move := range t.Module.Moves {
		in := t
		for _, call := range move.From.Module {
			if in == nil || !hasInstance(in.Module.Lookup(config.Name{Kind: addrs.ModuleCall, Name: call.Name}), call.Key) {
				in = nil
				break
			}
			in = in.Children[call.Name]
		}
		if in == nil {
			continue
		}
		// With a key on neither side, the block moves all instances, however many.
		o, whole := in.Module.Lookup(config.NameOf(move.From)), move.From.Key == nil && move.To.Key == nil
		if o != nil && whole || hasInstance(o, move.From.Key) {
			found = append(found, config.Errorf("invalid-move", move.Range, "%s is moved, but still declared", move.From).
				Because("Remove its declaration or this block. To reuse the name, apply the move first."))
		}
	}
	return found
}

// hasInstance reports whether an object, which may be nil, certainly has an instance.
func hasInstance(o *config.Object, key addrs.InstanceKey) bool {
	if o == nil || key == nil {
		return o != nil && o.Expansion() == nil
	}
	index, isIndex := key.(addrs.IntKey)
	count, isLiteral := config.Literal(o.Count)
	return isIndex && isLiteral && count.Type() == cty.Number && count.GreaterThan(cty.NumberIntVal(int64(index))).True()
}
