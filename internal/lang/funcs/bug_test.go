package funcs

import (
	"errors"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestOnlyOurOwnPanicsAreBugs(t *testing.T) {
	for name, c := range map[string]struct {
		impl  impl
		isBug bool
	}{
		"a runtime error":   {func(args []cty.Value) (cty.Value, error) { return args[1], nil }, true},
		"a panic of ours":   {func([]cty.Value) (cty.Value, error) { panic("hunter2") }, true},
		"cty's on the type": {func(args []cty.Value) (cty.Value, error) { return args[0].Negate(), nil }, false},
	} {
		for _, f := range []*Function{{direct: c.impl}, {fn: define(cty.String, c.impl, cty.String)}} {
			_, err := f.call([]cty.Value{cty.StringVal("a")})
			bug, isBug := errors.AsType[*Bug](redact(err))
			if err == nil || isBug != c.isBug {
				t.Errorf("%s: got %v, want a bug: %t", name, err, c.isBug)
			}
			if isBug && (!strings.Contains(bug.Place, "(bug_test.go:") || strings.Contains(bug.Error(), "hunter2")) {
				t.Errorf("%s: got %q, want the place and no value", name, bug)
			}
		}
	}
}
