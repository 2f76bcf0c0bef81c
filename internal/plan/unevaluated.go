package plan

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

const evaluationFailed = "evaluation-failed"

// warnOfUnevaluated names the errors and spent budgets that leave a change possible.
func (p *planner) warnOfUnevaluated() {
	var before, after []cty.Value
	for _, c := range p.Changes {
		if c.Before != nil && c.After == nil {
			before = append(before, c.Before.Expansion())
		}
		if c.After != nil && c.Before == nil {
			after = append(after, c.After.Expansion())
		}
		// What is written for an instance that may not exist need not be valid.
		if c.After != nil && (c.After.Certain || c.Before != nil) {
			for _, a := range c.Arguments {
				before, after = append(before, a.Before), append(after, a.After)
			}
		}
	}
	before, after = slices.DeleteFunc(before, p.Base.IsLargeAndKnown), slices.DeleteFunc(after, p.Head.IsLargeAndKnown)
	for _, f := range eval.Failures(cty.TupleVal(after)) {
		p.warn(config.Warningf(evaluationFailed, f.Range, "This value cannot be evaluated: %s", f.Reason))
	}
	for _, f := range eval.Failures(cty.TupleVal(before)) {
		p.warn(config.Warningf(evaluationFailed, f.Range, "In the base, the value at this place cannot be evaluated: %s", f.Reason))
	}
	for _, ev := range []*eval.Evaluator{p.Head, p.Base} {
		if ev != nil && !p.Empty() {
			for _, d := range ev.Warnings() {
				p.warn(d)
			}
		}
	}
	p.Diagnostics = slices.Concat(p.Diagnostics, p.Head.Bugs(), p.Base.Bugs())
}

func (p *planner) warn(d config.Diagnostic) {
	if !slices.ContainsFunc(p.Diagnostics, func(other config.Diagnostic) bool { return other.Range == d.Range }) {
		p.Diagnostics = append(p.Diagnostics, d.Because("It counts as unknown, so what depends on it is a possible change."))
	}
}
