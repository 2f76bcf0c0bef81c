package eval

import (
	"maps"
	"math/big"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/inside"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/text"
)

// Instances is what an object's count, for_each or enabled comes to.
type Instances struct {
	Known bool
	Count int

	object *config.Object
	value  cty.Value
	each   map[string]cty.Value
	any    element // where the keys are unknown
	listed []addrs.InstanceKey
}

// Listed reports whether the keys are known, and few enough to be gone through one by one.
func (in *Instances) Listed() bool { return in.Known && in.Count <= maxListed }

// Keys returns the keys in Terraform's order. Those that are not [Instances.Listed]
// are one wildcard, and an object that does not repeat has a nil key.
func (in *Instances) Keys() []addrs.InstanceKey {
	if !in.Listed() {
		return []addrs.InstanceKey{anyInstance(in.object)}
	}
	return in.everyKey()
}

// everyKey is for a caller that has paid for them.
func (in *Instances) everyKey() []addrs.InstanceKey {
	keys := make([]addrs.InstanceKey, in.Count)
	switch {
	case in.object.Count != nil:
		for i := range keys {
			keys[i] = addrs.IntKey(i)
		}
	case in.object.ForEach != nil:
		names := make([]string, 0, in.Count)
		for name := range in.each {
			names = append(names, name)
		}
		slices.Sort(names)
		for i, name := range names {
			keys[i] = addrs.StringKey(name)
		}
	}
	return keys
}

func anyInstance(o *config.Object) addrs.InstanceKey {
	if o.Repeated() {
		return addrs.AnyKey{}
	}
	return nil
}

// Instances evaluates an object's count, for_each or enabled.
func (s *Scope) Instances(o *config.Object) *Instances {
	e := o.Expansion()
	if e == nil {
		return &Instances{Known: true, Count: 1, object: o}
	}
	in := s.instances[o]
	if in != nil {
		return in
	}
	in = &Instances{object: o, value: cty.DynamicVal}
	put(&s.instances, o, in)
	f := &frame{scope: s}
	in.value = s.ev.within(e.Range(), func() []cty.Value { return f.inputs(e) }, func() (cty.Value, error) {
		v, err := f.eval(e)
		if err == nil {
			v = withoutAwaiting(open(inEitherType(v))) // or the plan would fail
			in.Known = in.read(v)
			if v.HasMark(private) {
				s.ev.privateKeys = slices.AppendSeq(s.ev.privateKeys, maps.Keys(in.each))
			}
		}
		if err == nil && !in.Known && inside.IsWhollyKnown(v) && !v.HasMark(machine) && !importsEach(o, v) {
			err = errExpansion
		}
		return v, err
	})
	return in
}

// importsEach reports whether v is the for_each of an import block, which in Terraform takes any collection.
func importsEach(o *config.Object, v cty.Value) bool {
	return o.Kind == addrs.Import && !v.IsNull() && v.CanIterateElements() && !v.HasMark(funcs.Sensitive)
}

const errExpansion rejection = "count needs a whole number, for_each a map or a set of strings that is not sensitive, and enabled a bool"

// domain returns what decides the keys.
func (in *Instances) domain(ev *Evaluator) cty.Value {
	if in.object.Count == nil && in.object.ForEach != nil {
		return ev.selection(in.value, shape)
	}
	return in.value
}

// unlisted is domain for keys that are known, and too many.
func (in *Instances) unlisted(ev *Evaluator) cty.Value {
	u := unknowns.Unknown{Kind: unknowns.Budget, Name: in.object.String(), Range: in.object.Expansion().Range()}
	u.Summary = text.Sentencef("%s takes the root over the limit of 200,000 instances", u.Name)
	return UnknownOf(u, "instances", in.domain(ev))
}

// element returns count.index, or each.key and each.value.
func (s *Scope) element(o *config.Object, key addrs.InstanceKey) element {
	if index, counted := key.(addrs.IntKey); counted {
		return element{key: cty.NumberIntVal(int64(index))}
	}
	in := s.Instances(o)
	if name, named := key.(addrs.StringKey); named {
		marks := marksOf(in.value)
		return element{cty.StringVal(string(name)).WithMarks(marks), in.each[string(name)].WithMarks(marks)}
	}
	if in.any.key == cty.NilVal {
		in.any = s.ev.anyElement(in.value, "instance "+strconv.Itoa(keyedCalls(s.addr)))
		in.any.value = in.any.value.WithMarks(marksOf(in.value))
	}
	return in.any
}

// keyedCalls counts those that repeat. A move into any other leaves the name of an unknown key as it is.
func keyedCalls(module addrs.Module) (n int) {
	for _, call := range module {
		if call.Key != nil {
			n++
		}
	}
	return n
}

// read reports whether v is a valid expansion whose keys can be shown.
func (in *Instances) read(v cty.Value) bool {
	if !v.IsKnown() || v.IsNull() || v.HasMark(machine) {
		return false
	}
	if in.object.Count == nil && in.object.ForEach != nil {
		return in.readEach(v)
	}
	v, _ = v.Unmark()
	if in.object.Count == nil {
		enabled, err := convert.Convert(v, cty.Bool)
		if err == nil && enabled.True() {
			in.Count = 1
		}
		return err == nil
	}
	number, err := convert.Convert(v, cty.Number)
	if err != nil {
		return false
	}
	count, accuracy := number.AsBigFloat().Int64()
	in.Count = int(min(count, 1<<31-1))
	return accuracy == big.Exact && count >= 0
}

func (in *Instances) readEach(v cty.Value) bool {
	v, marks := v.Unmark()
	if ty := v.Type(); marks.Has(funcs.Sensitive) || !ty.IsMapType() && !ty.IsObjectType() && !ty.IsSetType() {
		return false
	}
	each := make(map[string]cty.Value, v.LengthInt())
	for key, value := range v.Elements() {
		if key.Type() != cty.String || !key.IsKnown() || key.IsNull() {
			return false
		}
		each[key.AsString()] = value
	}
	in.each, in.Count = each, len(each)
	return true
}
