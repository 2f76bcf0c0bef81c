package terragrunt

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
)

// A pick is the text of a file whose name is not known: one of some files, or one that is not committed.
type pick struct {
	function string
	// name stands for the call, whatever the files hold.
	name  cty.Value
	files []string
}

// picked returns what a function reads by a name that is not known, and that some files fit.
func (u *Unit) picked(function string, args []cty.Value, files []string) cty.Value {
	v := eval.Derived(function, append(slices.Clip(args), u.digest(files...))...)
	if function == readVars || function == "file" {
		u.picks[eval.TermOf(v)] = pick{function, eval.Derived(function, args...), files}
	}
	return v
}

func isDecoder(function string) bool { return function == "jsondecode" || function == "yamldecode" }

// decodePicked decodes a picked file so that each member hangs on that key of the
// files alone, and an edit to another key leaves it the same. It reports false for
// any other text, and where one of the files holds no object.
func (u *Unit) decodePicked(decoder string, text cty.Value) (_ cty.Value, ok bool) {
	p, isPicked := u.picks[eval.TermOf(text)]
	if !isPicked || eval.Hidden(text) {
		return cty.NilVal, false
	}
	objects := make([]map[string]cty.Value, len(p.files))
	for i, name := range p.files {
		if objects[i] = u.decoded(p.function, decoder, name); objects[i] == nil {
			return cty.NilVal, false
		}
	}
	object := eval.UnknownObject(eval.Derived(decoder, text), func(key string) cty.Value {
		var found []cty.Value
		for i, object := range objects {
			if member, has := object[key]; has {
				found = append(found, cty.StringVal(p.files[i]), member)
			}
		}
		return eval.Derived("member", p.name, cty.StringVal(key), cty.TupleVal(found))
	})
	return object, true
}

// A decoding is a file, and how it is read.
type decoding struct{ function, decoder, stored string }

// decoded returns the members of the object in a file, which all units share, or nil for a file that holds none.
func (u *Unit) decoded(function, decoder, name string) map[string]cty.Value {
	stored := u.stored(name)
	data, err := u.reader(".").Read(stored)
	if err != nil {
		return nil
	}
	return u.repository.decodings.Get(decoding{function, decoder, stored}, func() map[string]cty.Value {
		if function != readVars {
			v, _ := apply(&eval.Context{}, decoder, cty.StringVal(string(data))) // which is unknown on an error
			return members(v)
		}
		parsed, err := u.loader.Values(stored)
		if err != nil || len(parsed.Diagnostics) > 0 {
			return nil
		}
		return members(valuesOf(parsed.Body))
	})
}
