// Package funcs holds the table of the built-in functions of Terraform and
// OpenTofu. A row says how a function's arguments flow to its result and, if
// it needs only their values, implements it.
//
// It is made for source that nobody has vetted. No call panics, runs away or
// puts a value in an error.
package funcs

import (
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Call applies the function of that name, with or without "core::", converting
// args to its parameter types. An impure or unknown function gives
// cty.DynamicVal and no error.
//
// A result has the marks of every part of args that decided it, and marks
// inside a collection stay on their elements where the language keeps them
// there. With an error comes cty.DynamicVal, marked likewise. The error wraps
// ErrTooLarge if the call was refused, or a *[Bug], and otherwise means that
// the language rejects it.
func Call(name string, args []cty.Value) (cty.Value, error) {
	f := Lookup(strings.TrimPrefix(name, "core::"))
	if f == unknownFunction || f.Needs != Nothing {
		return unknownFrom(cty.DynamicPseudoType, args...), nil
	}
	v, err := f.call(args)
	if err != nil {
		return unknownFrom(cty.DynamicPseudoType, args...), fmt.Errorf("%s: %w", name, redact(err))
	}
	return v, nil
}

func (f *Function) call(args []cty.Value) (v cty.Value, err error) {
	defer rescue(&err)
	if f.direct != nil {
		return f.direct(args)
	}
	args, outer := unmarkEach(args)
	if f.shortcut != nil {
		if v, ok := f.shortcut(args); ok {
			return v.WithMarks(outer...), nil
		}
	}
	if v, err = f.callFn(args); err != nil {
		return cty.NilVal, err
	}
	return v.WithMarks(outer...), nil
}

// callFn converts args in place.
func (f *Function) callFn(args []cty.Value) (cty.Value, error) {
	given := measure(args...)
	if given.tooLarge() {
		return cty.NilVal, ErrTooLarge
	}
	if err := f.convertArgs(args); err != nil {
		return cty.NilVal, err
	}
	if err := f.check(args, len(given.marks) > 0); err != nil {
		return cty.NilVal, err
	}
	v, err := f.fn.Call(args)
	if err == nil && !v.IsKnown() {
		// cty drops the marks of some arguments when it gives up early.
		v = v.WithMarks(given.marks)
	}
	return v, err
}

func (f *Function) convertArgs(args []cty.Value) error {
	params, rest := f.fn.Params(), f.fn.VarParam()
	if len(args) < len(params) || rest == nil && len(args) > len(params) {
		return errArity
	}
	for i, arg := range args {
		param := rest
		if i < len(params) {
			param = &params[i]
		}
		var err error
		if args[i], err = convertTo(arg, param.Type); err != nil {
			return err
		}
	}
	return nil
}

func (f *Function) check(args []cty.Value, marked bool) error {
	if f.guard == nil {
		return nil
	}
	plain := make([]cty.Value, len(args))
	for i, arg := range args {
		if marked {
			arg, _ = arg.UnmarkDeep()
		}
		plain[i] = arg
	}
	return f.guard(plain)
}

// A reason is an error whose text is fixed, and so holds no value.
type reason string

func (r reason) Error() string { return string(r) }

const (
	errArity   reason = "wrong number of arguments"
	errType    reason = "an argument has the wrong type"
	errNull    reason = "an argument is null"
	errInvalid reason = "the arguments are not valid"
)

// redact drops the text of a library's error, which may quote a secret.
func redact(err error) error {
	if errors.Is(err, ErrTooLarge) {
		return ErrTooLarge
	}
	if bug, ok := errors.AsType[*Bug](err); ok {
		return bug
	}
	if r, ok := errors.AsType[reason](err); ok {
		return r
	}
	if arg, ok := errors.AsType[function.ArgError](err); ok {
		return fmt.Errorf("argument %d is not valid", arg.Index+1)
	}
	return errInvalid
}
