package eval

import "github.com/zclconf/go-cty/cty"

// Unmark moves the outermost marks of v to marks, all but its term.
func Unmark(v cty.Value, marks cty.ValueMarks) cty.Value { return unmark(v, marks) }

// Join returns the value of a template of some parts, for a value that is supplied from outside.
func Join(parts []cty.Value) cty.Value {
	ev := &Evaluator{fuel: valueFuel}
	v, err := ev.join(parts, cty.ValueMarks{})
	if err != nil {
		return cty.DynamicVal
	}
	return v
}

// BlockedText returns the string that an operation from outside the language
// would make of an operand, were that known. [Term.Operation] gives both back.
func BlockedText(operation string, operand cty.Value) cty.Value {
	return cty.UnknownVal(cty.String).RefineNotNull().Mark(&Term{op: opCall, name: operation, operands: []cty.Value{operand}})
}
