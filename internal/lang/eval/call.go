package eval

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/inside"
)

func (f *frame) call(e *hclsyntax.FunctionCallExpr) (cty.Value, error) {
	ev, name := f.scope.ev, config.FunctionName(e)
	switch {
	case name == "try" && !e.ExpandFinal:
		return f.try(e.Args)
	case name == "can" && len(e.Args) == 1:
		return f.can(e.Args[0])
	case name == "convert" && len(e.Args) == 2:
		v, err := f.eval(e.Args[0])
		if err != nil {
			return v, err
		}
		return ev.conform(v, config.ConstraintOf(e.Args[1]))
	}
	if !e.ExpandFinal {
		args, err := f.evalAll(e.Args...)
		if err != nil {
			return cty.NilVal, err
		}
		return f.applyOnce(e, args)
	}
	last, marks := len(e.Args)-1, cty.ValueMarks{}
	args, err := f.evalAll(e.Args[:last]...)
	if err != nil {
		return cty.NilVal, err
	}
	spread, err := f.collection(e.Args[last], marks)
	if err != nil {
		return cty.NilVal, err
	}
	if !spread.IsKnown() {
		return ev.blockedCall(cty.DynamicPseudoType, name+"...", append(args, spread)...).WithMarks(marks, marksOf(args...)), nil
	}
	for _, v := range spread.AsValueSlice() {
		args = append(args, v.WithMarks(marks))
	}
	return f.applyOnce(e, args)
}

func (f *frame) apply(call *hclsyntax.FunctionCallExpr, args []cty.Value) (_ cty.Value, err error) {
	ev := f.scope.ev
	name := config.FunctionName(call)
	function := funcs.Lookup(name)
	if function.Flow == funcs.LooksUp && len(args) > 1 && args[0].Type() == lazyType && args[1].IsKnown() {
		v, err := ev.member(args[0], hcl.TraverseIndex{Key: args[1]})
		if errors.Is(err, errFailed) && len(args) == 3 {
			return args[2], nil
		}
		return v, err
	}
	for i, arg := range args {
		if TermOf(arg).isCall(numberOrText) && function.ConvertsArgument(i) {
			arg = inEitherType(arg)
		}
		hidesBlocks := function.Flow == funcs.Flattens && holdsLoneBlock(arg)
		if function.Shallow && !hidesBlocks {
			args[i] = open(arg)
		} else if args[i], err = ev.force(arg); err != nil {
			return cty.NilVal, err
		}
	}
	if v, ok, err := f.pickingNothing(name, args, call); ok {
		return v, err
	}
	if c := ev.context; c != nil && c.Function != nil {
		if v, ok, err := c.Function(name, args); ok {
			return foreign(v, err)
		}
	}
	switch {
	case function.ReadsFile() || function.Needs == funcs.TemplateText:
		return f.fileFunction(call, args)
	case function.Needs == funcs.Machine && len(args) == 1:
		return ev.localPath(name, args[0])
	case !function.IsKnown() && len(args) > 0 && f.mayReadEdited(call).True():
		return ev.blockedCall(cty.DynamicPseudoType, name, append(args, cty.True)...).WithMarks(marksOf(args...)), nil
	}
	v, err := f.builtin(name, args)
	if err == nil && function.CutsStart && v.HasMark(machine) {
		v = withinRepository(args, v)
	}
	if err != nil || function.Flow == funcs.LooksUp || function.Flow == funcs.Indexes {
		return v, err
	}
	return v, ev.spend(breadth(v))
}

// builtin calls a function of package funcs, and gives the unknowns in the result their terms.
func (f *frame) builtin(name string, args []cty.Value) (cty.Value, error) {
	ev := f.scope.ev
	function := funcs.Lookup(name)
	known := knownWhereItLooks(function, args)
	// An unknown that these only pass on must keep its term.
	passesOneOn := function.Flow == funcs.Unwraps || function.Flow == funcs.FirstPresent
	if !known || function.Shallow && passesOneOn {
		if v, ok := ev.partial(name, args); ok {
			return ev.asCalled(function, args, v), nil
		}
	}
	if function.ReplacesEphemeral && len(args) == 1 {
		args[0] = ev.withoutEphemeral(args[0])
	}
	v, err := outcome(funcs.CallIn(f.module(), name, args))
	switch {
	case err != nil, function.OnlyMarks:
		return v, err
	case known && !misplacedTerm(v) && (v.IsKnown() || function.Flow.Selects()):
		return ev.asCalled(function, args, v), nil
	}
	return ev.asCalled(function, args, ev.resultOf(ev.termOfCall(name, args), v)), nil
}

// asCalled returns a function's result, less what a real plan does not know of it.
func (ev *Evaluator) asCalled(function *funcs.Function, args []cty.Value, v cty.Value) cty.Value {
	switch {
	case function.Converts != cty.NilType && !v.IsKnown() && neverNull(v): // which the call forgets
		return ev.perhapsIfKnown(v, v)
	case !v.IsKnown():
	case function.Strict:
		return typedLike(v, ev.onlyIfKnown(v, args[0]))
	case function.Flow == funcs.Slices && !args[0].IsKnown():
		return ev.perhapsIfKnown(v, args[0])
	}
	return v
}

func knownWhereItLooks(function *funcs.Function, args []cty.Value) bool {
	for i, arg := range args {
		isDefault := function.Flow == funcs.LooksUp && i == 2
		knownAtTop := function.Shallow && arg.IsKnown()
		if !isDefault && !knownAtTop && !inside.IsWhollyKnown(arg) {
			return false
		}
	}
	return true
}

// holdsLoneBlock reports whether flatten could take a list of blocks for a leaf.
func holdsLoneBlock(arg cty.Value) (found bool) {
	if holdsLazy(arg.Type()) {
		for _, v := range cty.DeepValues(arg) {
			if l, _, ok := asLazy(v); ok {
				if _, found = l.(loneBlock); found {
					break
				}
			}
		}
	}
	return found
}

// breadth is the cost of making v from parts that exist.
func breadth(v cty.Value) int {
	v, _ = v.Unmark()
	switch {
	case !v.IsKnown() || v.IsNull():
	case v.Type() == cty.String:
		return 4 + len(v.AsString())/16
	case v.CanIterateElements():
		return 4 + v.LengthInt()
	}
	return 4
}
