package eval

import (
	"errors"
	"iter"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

// Rejection returns the error that Terraform would give in place of v, or nil.
// A value that only refers to one that fails gives that one's.
func Rejection(v cty.Value) *Failure {
	if t := TermOf(v); t != nil && t.op == opFailure && errors.Is(t.failure, errFailed) {
		return t.failure
	}
	return nil
}

// Certain reports whether the module's instance exists whatever the unknowns are.
func (s *Scope) Certain() bool { return s.certain }

// Value returns that of a variable, a local or an output.
func (s *Scope) Value(o *config.Object) cty.Value { return s.value(o) }

// IsGivenFromOutside reports whether a variable is the root's, and is given a value.
func (s *Scope) IsGivenFromOutside(variable *config.Object) bool {
	_, isGiven := s.ev.Given[variable.Name.Name]
	return isGiven && s.call == nil
}

// Source returns the expression that a variable is given, or nil.
func (s *Scope) Source(variable *config.Object) config.Expr {
	_, e := s.source(variable)
	return e
}

// Evaluate returns the value of an expression outside any instance.
func (s *Scope) Evaluate(e config.Expr) cty.Value { return (&frame{scope: s}).value(e) }

// EvaluateWithSelf is [Instance.Evaluate] for a postcondition.
func (in *Instance) EvaluateWithSelf(e config.Expr) cty.Value {
	return in.body.frame.binding("self", lazyValue(in.body)).value(e)
}

// Value returns that of count, for_each or enabled.
func (in *Instances) Value() cty.Value { return in.value }

// A Written is an expression in an instance: an argument, or a dynamic block's for_each.
type Written struct {
	Path  addrs.Path
	Expr  config.Expr
	Value cty.Value
	Field *schema.Field // nil where it is not known, and for a for_each
	// Certain is false in a dynamic block whose collection is unknown.
	Certain bool
}

// Written yields the expressions of an instance, and those of each of its blocks.
func (in *Instance) Written() iter.Seq[Written] {
	return func(yield func(Written) bool) { in.body.yieldWritten(true, yield) }
}

func (b *body) yieldWritten(certain bool, yield func(Written) bool) bool {
	for _, a := range b.config.Attrs {
		if !yield(Written{b.path.Join(addrs.Name(a.Name)), a.Expr, b.expression(a.Name, a.Expr), b.schema.Field(a.Name), certain}) {
			return false
		}
	}
	var done map[string]bool
	for _, block := range b.config.Blocks {
		if done[block.Type] {
			continue
		}
		put(&done, block.Type, true)
		for _, r := range b.nested(block.Type).rounds {
			forEach := Written{Path: b.path.Join(addrs.Name(block.Type)), Value: r.collection, Certain: certain}
			if r.dynamic != nil && !r.collection.IsKnown() {
				forEach.Expr = r.dynamic.ForEach
				if !yield(forEach) {
					return false
				}
			}
			if !r.body.yieldWritten(certain && r.domain.IsNull(), yield) {
				return false
			}
		}
	}
	return true
}

// Sensitivity reports whether any part of a value may be sensitive in a real plan, and
// whether one surely is: what an unknown has blocked takes the marks of all its operands.
func Sensitivity(v cty.Value) (may, surely bool) {
	for _, part := range cty.DeepValues(v) {
		if part.HasMark(funcs.Sensitive) {
			may = true
			surely = surely || keepsMarks(part)
		}
	}
	return may, surely
}

// keepsMarks reports whether a value is made of all that it took its marks from.
func keepsMarks(v cty.Value) bool {
	t := TermOf(v)
	switch {
	case t == nil:
		return v.IsKnown()
	case t.op == opNamed:
		return true
	case t.op == opAttribute:
		return t.attribute.Field != nil && t.attribute.Field.Sensitive
	case t.op != opTemplate && t.op != opConversion && (t.op != opCall || !funcs.Lookup(t.name).Propagates):
		return false
	}
	for _, operand := range t.operands {
		if inner := TermOf(operand); inner != nil && inner.op != opAttribute && !keepsMarks(operand) {
			return false
		}
	}
	return true
}
