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
		if objects[i] = members(u.decoded(p.function, decoder, name)); objects[i] == nil {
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

// decoded returns an unknown for a file that cannot be read or decoded.
func (u *Unit) decoded(function, decoder, name string) cty.Value {
	if function == readVars {
		parsed, err := u.loader.Values(u.stored(name))
		if err != nil || len(parsed.Diagnostics) > 0 {
			return cty.DynamicVal
		}
		return valuesOf(parsed.Body)
	}
	data, err := u.reader(".").Read(u.stored(name))
	if err != nil {
		return cty.DynamicVal
	}
	v, _ := apply(&eval.Context{}, decoder, cty.StringVal(string(data))) // which is unknown on an error
	return v
}
