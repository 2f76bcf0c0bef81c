package eval

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/funcs"
)

func TestNothingRecoversFromABug(t *testing.T) {
	c := &Context{Function: func(name string, args []cty.Value) (cty.Value, bool, error) {
		switch name {
		case "panics":
			return args[0], true, nil
		case "returns":
			return cty.NilVal, true, &funcs.Bug{Place: "a function"}
		}
		return cty.StringVal("a").Negate(), true, nil
	}}
	for _, call := range []string{"panics()", "returns()"} {
		for _, source := range []string{call, "try(" + call + ", 1)", "can(" + call + ")", call + " || true", "true ? 1 : " + call} {
			if v, err := c.Evaluate(parse(t, source)); !isBug(err) {
				t.Errorf("%s = %#v, %v; want a bug", source, v, err)
			}
		}
	}
	if _, err := c.Evaluate(parse(t, "rejected()")); err == nil || isBug(err) {
		t.Errorf("cty's panic gave %v; want a rejection", err)
	}
}
