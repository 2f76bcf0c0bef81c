package funcs

import (
	"bytes"
	"errors"
	"log"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func with(args []cty.Value, i int, v cty.Value) []cty.Value {
	args = slices.Clone(args)
	args[i] = v
	return args
}

func TestMarksAreNeverLost(t *testing.T) {
	const mark = Mark("other")
	for name, calls := range succeedingCalls(t) {
		for _, args := range calls {
			for i, arg := range args {
				if name == "lookup" && i == 2 {
					continue // a default that is not used decides nothing
				}
				variants := [][]cty.Value{
					with(args, i, arg.Mark(mark)),
					with(args, i, cty.UnknownVal(arg.Type()).Mark(mark)),
					with(args, i, cty.DynamicVal.Mark(mark)),
					with(args, i, cty.NullVal(arg.Type()).Mark(mark)),
				}
				if other := (i + 1) % len(args); other != i {
					variants = append(variants, with(variants[0], other, cty.DynamicVal))
				}
				for _, args := range variants {
					if got, _ := Call(name, args); !got.HasMark(mark) {
						t.Errorf("%s(%#v) = %#v", name, args, got)
					}
				}
			}
		}
	}
}

func TestUnknownArgumentsDoNotFail(t *testing.T) {
	for name, calls := range succeedingCalls(t) {
		for _, args := range calls {
			for i, arg := range args {
				for _, unknown := range []cty.Value{cty.DynamicVal, cty.UnknownVal(arg.Type())} {
					if _, err := Call(name, with(args, i, unknown)); err != nil {
						t.Errorf("%s(%#v): %v", name, with(args, i, unknown), err)
					}
				}
			}
		}
	}
}

func TestShortcutsAgreeWithTheLibrary(t *testing.T) {
	for name, calls := range succeedingCalls(t) {
		b := table()[name]
		if b == nil || b.shortcut == nil {
			continue
		}
		for _, args := range calls {
			got, _ := b.call(args)
			if want, err := (&Function{fn: b.fn}).call(args); err != nil || !got.RawEquals(want) {
				t.Errorf("%s(%#v)\n got %#v\nwant %#v, %v", name, args, got, want, err)
			}
		}
	}
}

func TestOddArgumentsNeitherPanicNorLeak(t *testing.T) {
	var logged bytes.Buffer
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)

	secret := cty.StringVal("hunter2(")
	odd := []cty.Value{
		secret, cty.StringVal("aHVudGVyMv8="), cty.TupleVal([]cty.Value{secret, cty.NullVal(cty.String)}),
		cty.ObjectVal(map[string]cty.Value{"hunter2": secret}), cty.NullVal(cty.DynamicPseudoType),
		cty.DynamicVal, cty.NumberIntVal(-1), cty.PositiveInfinity, cty.NilVal,
	}
	calls := [][]cty.Value{nil}
	for _, a := range odd {
		calls = append(calls, []cty.Value{a})
		for _, b := range odd {
			calls = append(calls, []cty.Value{a, b}, []cty.Value{a, b, b}, []cty.Value{a, a, b})
		}
	}
	for name := range table() {
		for _, args := range calls {
			v, err := Call(name, args)
			hasNilVal := slices.ContainsFunc(args, func(arg cty.Value) bool { return arg == cty.NilVal })
			if bug, ok := errors.AsType[*Bug](err); ok && !hasNilVal {
				t.Errorf("%s(%#v): %v", name, args, bug)
			}
			if err != nil && (v.IsKnown() || strings.Contains(err.Error(), "hunter2")) {
				t.Errorf("%s(%#v) = %#v, %v", name, args, v, err)
			}
		}
	}
	if logged.Len() > 0 {
		t.Errorf("logged %q", &logged)
	}
}
