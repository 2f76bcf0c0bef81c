package eval

import (
	"errors"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/inside"
)

func (f *frame) try(args []config.Expr) (cty.Value, error) {
	ev := f.scope.ev
	var candidates []cty.Value
	var failures []error
	for _, arg := range args {
		v, certain, err := f.attempt(arg)
		if errors.Is(err, errFailed) {
			failures = append(failures, err)
			continue
		} else if err != nil {
			return v, err
		}
		candidates = append(candidates, v)
		if certain {
			break
		}
	}
	if len(candidates) == 0 {
		return cty.NilVal, lastOf(failures)
	}
	v := ev.tried(candidates[0])
	if len(candidates) > 1 && !TermOf(v).isCall(awaits) {
		v = ev.blockedCall(cty.DynamicPseudoType, "try", candidates...).WithMarks(marksOf(candidates...))
		v = ev.perhapsIfKnown(v, v)
	}
	for _, err := range failures {
		v = ev.despite(err, v)
	}
	return v, nil
}

func lastOf(failures []error) error {
	if len(failures) == 0 {
		return errFailed
	}
	return failures[len(failures)-1]
}

func (f *frame) can(e config.Expr) (cty.Value, error) {
	ev := f.scope.ev
	v, certain, err := f.attempt(e)
	switch {
	case errors.Is(err, errFailed):
		return ev.despite(err, cty.False), nil
	case err != nil:
		return v, err
	}
	succeeds := cty.True
	if !certain {
		succeeds = ev.blockedCall(cty.Bool, "can", v)
	}
	return typedLike(succeeds, ev.onlyIfKnown(succeeds, v)), nil
}

// attempt also reports whether success is certain: an operation that an unknown
// blocks may yet fail.
func (f *frame) attempt(e config.Expr) (v cty.Value, certain bool, err error) {
	ev := f.scope.ev
	blocked := ev.blocked
	ev.attempts++
	v, err = f.eval(e)
	ev.attempts--
	// After a bug, even a reference may stand for something that fails.
	unblocked := ev.blocked == blocked && len(ev.bugs) == 0
	if err != nil || unblocked {
		return v, err == nil, err
	}
	switch config.Unwrap(e).(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr:
		return v, v.IsKnown(), nil
	}
	if err = ev.weigh(v); err != nil {
		return v, false, err
	}
	return v, inside.IsWhollyKnown(v), nil
}
