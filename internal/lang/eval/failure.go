package eval

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

// A Failure is why an expression has no value. It holds no value itself.
type Failure struct {
	Range  hcl.Range
	Reason string
	cause  error
}

func (f *Failure) Error() string { return f.Reason }
func (f *Failure) Unwrap() error { return f.cause }

// A rejection stands for an error that Terraform would give; try recovers from it.
type rejection string

func (r rejection) Error() string { return string(r) }
func (rejection) Is(target error) bool {
	_, is := target.(rejection)
	return is
}

const (
	// errFailed matches every rejection.
	errFailed rejection = "the expression is not valid"
	errType   rejection = "a value has the wrong type"
	errNull   rejection = "a value is null"
	errMember rejection = "there is no such attribute or element"
)

var errBudget = funcs.ErrTooLarge

// outcome turns any error of package funcs but the budget's into a rejection.
func outcome(v cty.Value, err error) (cty.Value, error) {
	abortOnBug(err)
	if err != nil && !errors.Is(err, errBudget) {
		return v, rejection(err.Error())
	}
	return v, err
}

func isBug(err error) bool { return errors.As(err, new(*funcs.Bug)) }

// abortOnBug takes a bug to [Evaluator.budgeted], past all that may ignore an error.
func abortOnBug(err error) {
	if bug, ok := errors.AsType[*funcs.Bug](err); ok {
		panic(bug)
	}
}

// panicked returns the error that a panic stands for, and records a bug.
func (ev *Evaluator) panicked(recovered any, at hcl.Range) error {
	bug := funcs.BugOf(recovered)
	if bug == nil {
		return errFailed
	}
	d := config.Errorf("internal-error", at, "A bug in refgraph stopped the evaluation of this value").
		Because("It is in %s; please report it. The value counts as unknown, and as changed.", bug.Place).Unread()
	if !slices.Contains(ev.bugs, d) {
		ev.bugs = append(ev.bugs, d)
	}
	return bug
}

// located gives an error the first place that is in a file.
func located(err error, at hcl.Range) *Failure {
	if f, ok := errors.AsType[*Failure](err); ok && f.Range.Filename != "" {
		return f
	}
	return &Failure{at, err.Error(), err}
}

// operand evaluates something that may not be needed, and so may fail.
func (f *frame) operand(e config.Expr) (cty.Value, error) {
	v, err := f.eval(e)
	if errors.Is(err, errFailed) {
		return failedOperand, nil
	}
	return v, err
}

// inputs returns all that decides an expression: its syntax, and the whole of
// each object that it names. Two failures are the same only if no edit reaches them.
func (f *frame) inputs(e config.Expr) (values []cty.Value) {
	var syntax strings.Builder
	var walk func(config.Expr)
	walk = func(e config.Expr) {
		e = config.Unwrap(e)
		fmt.Fprintf(&syntax, "(%T", e)
		switch e := e.(type) {
		case *hclsyntax.LiteralValueExpr:
			if config.HugeNumber(e.Val) {
				syntax.WriteString(e.Val.AsBigFloat().Text('p', 0))
			} else {
				values = append(values, e.Val)
			}
		case *hclsyntax.ObjectConsKeyExpr:
			key, _ := config.String(e)
			syntax.WriteString(strconv.Quote(key))
		case *hclsyntax.ScopeTraversalExpr:
			root, rest, _ := f.root(e.Traversal)
			values = append(values, root)
			syntax.WriteString(config.PathOf(rest).String())
		case *hclsyntax.RelativeTraversalExpr:
			syntax.WriteString(config.PathOf(e.Traversal).String())
		case *hclsyntax.ForExpr:
			fmt.Fprint(&syntax, e.KeyVar, ",", e.ValVar, e.Group, e.KeyExpr == nil)
		case *hclsyntax.BinaryOpExpr:
			syntax.WriteString(operators[e.Op])
		case *hclsyntax.UnaryOpExpr:
			syntax.WriteString(operators[e.Op])
		case *hclsyntax.FunctionCallExpr:
			fmt.Fprint(&syntax, e.Name, e.ExpandFinal)
			if funcs.Lookup(config.FunctionName(e)).ReadsFile() {
				values = append(values, f.mayReadEdited(e))
			}
		}
		for operand := range config.Operands(e) {
			walk(operand)
		}
		syntax.WriteByte(')')
	}
	walk(e)
	return append(values, cty.StringVal(syntax.String()))
}
